//! ALDEx2's effect sizes, from the instances of two groups.

use rand::seq::SliceRandom;
use statrs::function::gamma::digamma;

use crate::numeric::random::Stream;
use crate::numeric::vector::median;

const MOST_DRAWN: usize = 10_000;
const REFERENCE: usize = 0;
const TEST: usize = 1;

pub const COLUMNS: [&str; 6] =
    ["rab.all", "rab.win.reference", "rab.win.test", "diff.win", "effect", "overlap"];

pub struct EffectSizes {
    /// This is the median difference between the groups, which the R package calls `diff.btw`.
    pub between: f64,
    /// These are the values of [`COLUMNS`].
    pub further: [f64; 6],
}

/// Each pool holds one group's values from all instances. The reference's comes first.
pub fn sizes(mut pools: [Vec<f64>; 2], random: &mut Stream) -> EffectSizes {
    let drawn = pools[REFERENCE].len().min(pools[TEST].len()).min(MOST_DRAWN);
    let mut differences = |from: usize, less: usize| -> Vec<f64> {
        let first = pools[from].partial_shuffle(random, drawn).0.to_vec();
        first.into_iter().zip(pools[less].partial_shuffle(random, drawn).0).map(|(a, b)| a - *b).collect()
    };
    let mut between = differences(TEST, REFERENCE);
    let mut within: Vec<f64> = differences(REFERENCE, REFERENCE)
        .into_iter()
        .zip(differences(TEST, TEST))
        .map(|(a, b)| if a.abs() < b.abs() { b.abs() } else { a.abs() })
        .collect();
    let mut ratios: Vec<f64> = between
        .iter()
        .zip(&within)
        .map(|(&between, within)| if between == 0.0 { 0.0 } else { between / within })
        .collect();
    let overlap = overlap(&between);
    let further = [
        median(&mut pools.concat()),
        median(&mut pools[REFERENCE]),
        median(&mut pools[TEST]),
        median(&mut within),
        median(&mut ratios),
        overlap,
    ];
    EffectSizes { between: median(&mut between), further }
}

/// Gives the share of the differences that have the rarer sign, with the R package's prior on both counts.
fn overlap(differences: &[f64]) -> f64 {
    let weight = |sign: f64| {
        let count = differences.iter().filter(|&&difference| difference * sign > 0.0).count() as f64;
        digamma((count + 0.5).round_ties_even() + 0.5).exp()
    };
    let negative = weight(-1.0);
    let positive = weight(1.0);
    negative.min(positive) / (negative + positive)
}
