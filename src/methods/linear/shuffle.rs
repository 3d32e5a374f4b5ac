//! Shuffling the groups' labels as a model's design allows.
//!
//! Only the labels move. Each sample keeps its reads, its load and its covariates, and the model still adjusts for
//! those, so a shuffled label explains nothing that the model leaves unexplained.
//!
//! Labels stay within the levels of one variable, which keeps that variable's tie to the groups. They are not held
//! within the combinations of several: the model has no term for a combination, so wherever one lay wholly in one
//! group, real differences would outlast the shuffle and be counted as chance.

use rand::seq::SliceRandom;

use crate::design::{Variable, VariableRole};
use crate::numeric::random::{Purpose, stream};

/// Gives the grouping, which is the first variable, as it stands in the shuffle of a given number.
pub fn shuffled_groups(variables: &[Variable], seed: u32, number: usize) -> Variable {
    let mut random = stream(seed, Purpose::Shuffle, number as u64);
    let groups = &variables[0];
    let mut shuffled = groups.clone();
    for block in blocks(variables) {
        let mut donors = block.clone();
        donors.shuffle(&mut random);
        for (sample, donor) in block.into_iter().zip(donors) {
            shuffled.values[sample] = groups.values[donor];
        }
    }
    shuffled
}

/// Gives the sets of samples that exchange their labels. They are the pairs if there are any, or else the levels of
/// the categorical covariate that is most closely tied to the groups, or else all samples together.
fn blocks(variables: &[Variable]) -> Vec<Vec<usize>> {
    let groups = &variables[0];
    if let Some(pairs) = variables.iter().find(|variable| variable.role == VariableRole::Pairs) {
        return samples_by_level(pairs);
    }
    let categorical = variables[1..].iter().filter(|variable| !variable.levels.is_empty());
    categorical
        .map(samples_by_level)
        .max_by(|a, b| labels_kept(groups, a).total_cmp(&labels_kept(groups, b)))
        .unwrap_or_else(|| vec![(0..groups.values.len()).collect()])
}

/// Lists the samples of each level that has any.
fn samples_by_level(variable: &Variable) -> Vec<Vec<usize>> {
    let mut by_level = vec![Vec::new(); variable.levels.len()];
    for (sample, &level) in variable.values.iter().enumerate() {
        by_level[level as usize].push(sample);
    }
    by_level.retain(|samples| !samples.is_empty());
    by_level
}

/// Gives the number of samples that keep their label, on average, in a shuffle within some blocks.
fn labels_kept(groups: &Variable, blocks: &[Vec<usize>]) -> f64 {
    let in_block = |block: &Vec<usize>| {
        let mut sizes = vec![0.0; groups.levels.len()];
        for &sample in block {
            sizes[groups.values[sample] as usize] += 1.0;
        }
        sizes.iter().map(|size| size * size).sum::<f64>() / block.len() as f64
    };
    blocks.iter().map(in_block).sum()
}
