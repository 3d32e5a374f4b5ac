//! ANOSIM, PERMANOVA and the test of dispersion, with labels permuted as the design allows.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::Triangle;
use crate::numeric::random::{Purpose, stream};
use crate::numeric::vector::mean;
use crate::prepare::Sample;

pub const PERMUTATIONS: usize = 999;
pub const TESTS: [(&str, &str); 3] =
    [("anosim", "ANOSIM R"), ("permanova", "PERMANOVA F"), ("permdisp", "dispersion F")];

/// So many labellings share one pass over the distances.
const LANES: usize = 8;
type Lanes = [f64; LANES];

/// The places of a block's samples, by subject and group.
type Units = BTreeMap<(usize, usize), Vec<usize>>;

fn blocks(samples: &[Sample]) -> BTreeMap<usize, Units> {
    let mut blocks = BTreeMap::<usize, Units>::new();
    for (index, sample) in samples.iter().enumerate() {
        blocks
            .entry(sample.block)
            .or_default()
            .entry((sample.subject, sample.group))
            .or_default()
            .push(index);
    }
    blocks
}

/// The smallest p-value that any data could give under the design, if every permutation were tried.
pub fn smallest_p(samples: &[Sample], groups: usize) -> f64 {
    let blocks = blocks(samples);
    // This has each group's number of units in each block.
    let mut sizes = vec![vec![0_u32; blocks.len()]; groups];
    let mut chance = 1.0;
    for (block, units) in blocks.values().enumerate() {
        for (labelled, &(_, group)) in units.keys().enumerate() {
            sizes[group][block] += 1;
            chance *= f64::from(sizes[group][block]) / (labelled + 1) as f64;
        }
    }
    // Groups of equal sizes can swap their names, which gives the same statistic again.
    let namings = |group: usize| sizes[..=group].iter().filter(|&own| *own == sizes[group]).count() as f64;
    (0..groups).map(namings).fold(chance, |chance, namings| chance * namings)
}

/// The observed labels, then each permutation. A subject's samples in a group move together, within their block.
fn labellings(samples: &[Sample], seed: u32) -> impl Iterator<Item = Vec<usize>> {
    let blocks = blocks(samples);
    (0..=PERMUTATIONS).map(move |permutation| {
        let mut labels = vec![0; samples.len()];
        let random = &mut stream(seed, Purpose::Permutations, permutation as u64);
        for units in blocks.values() {
            let mut groups: Vec<usize> = units.keys().map(|&(_, group)| group).collect();
            if permutation > 0 {
                groups.shuffle(random);
            }
            units
                .values()
                .zip(groups)
                .for_each(|(unit, group)| unit.iter().for_each(|&sample| labels[sample] = group));
        }
        labels
    })
}

/// The cells' ranks from 1, with ties sharing their mean.
fn ranks(values: &Triangle) -> Triangle {
    let mut order: Vec<(u64, u32)> = values.cells.iter().map(|value| value.to_bits()).zip(0..).collect();
    order.sort_unstable_by_key(|cell| cell.0);
    let mut ranks = values.clone();
    let mut seen = 0;
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        tied.iter()
            .for_each(|&(_, cell)| ranks.cells[cell as usize] = seen as f64 + (tied.len() + 1) as f64 / 2.0);
        seen += tied.len();
    }
    ranks
}

/// For each sample and labelling, the sum of its cells to the members of one group.
fn sums_to(cells: &Triangle, members: &[Lanes], is_whole: bool) -> Vec<Lanes> {
    let mut sums = vec![[0.0; LANES]; members.len()];
    for (sample, own) in members.iter().enumerate() {
        let mut sum = [0.0; LANES];
        for (cell, member) in cells.row(sample).iter().zip(members) {
            sum = std::array::from_fn(|lane| sum[lane] + cell * member[lane]);
        }
        sums[sample] = sum;
        if is_whole {
            for (cell, sum) in cells.row(sample).iter().zip(&mut sums) {
                *sum = std::array::from_fn(|lane| sum[lane] + cell * own[lane]);
            }
        }
    }
    sums
}

/// For each labelling and sample, the sum of its cells within its own group: to all, or only to the samples before it.
/// `totals` has that sum over all groups, which saves a pass for the first.
fn within_groups(
    cells: &Triangle,
    totals: &[Lanes],
    labellings: &[Vec<usize>],
    groups: usize,
    is_whole: bool,
) -> Vec<Vec<f64>> {
    let mut within: Vec<Vec<f64>> =
        labellings.iter().map(|_| totals.iter().map(|total| total[0]).collect()).collect();
    for group in 1..groups {
        let member = |sample: usize| {
            std::array::from_fn(|lane| {
                f64::from(labellings.get(lane).is_some_and(|labels| labels[sample] == group))
            })
        };
        let sums = sums_to(cells, &(0..totals.len()).map(member).collect::<Vec<_>>(), is_whole);
        for (lane, (labels, within)) in labellings.iter().zip(&mut within).enumerate() {
            for ((&label, within), sums) in labels.iter().zip(within).zip(&sums) {
                *within =
                    if label == group { sums[lane] } else { *within - f64::from(label == 0) * sums[lane] };
            }
        }
    }
    within
}

/// For each group, the sum of its samples' values.
fn by_group(labels: &[usize], groups: usize, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut sums = vec![0.0; groups];
    labels.iter().zip(values).for_each(|(&label, value)| sums[label] += value);
    sums
}

/// The statistics of [`TESTS`] for one labelling. Dispersion is each sample's distance to its group's centroid.
fn statistics(labels: &[usize], groups: usize, ranks: &[f64], squares: &[f64], all_squares: f64) -> [f64; 3] {
    let size = labels.len() as f64;
    let sizes = by_group(labels, groups, std::iter::repeat(1.0));
    let f_ratio =
        |total: f64, within: f64| (total - within) / (groups - 1) as f64 / (within / (size - groups as f64));
    let pairs = size * (size - 1.0) / 2.0;
    let pairs_within: f64 = sizes.iter().map(|size| size * (size - 1.0) / 2.0).sum();
    let ranks_within: f64 = ranks.iter().sum();
    let mean_between = (pairs * (pairs + 1.0) / 2.0 - ranks_within) / (pairs - pairs_within);

    let spreads: Vec<f64> = by_group(labels, groups, squares.iter().copied())
        .iter()
        .zip(&sizes)
        .map(|(sum, size)| sum / 2.0 / size)
        .collect();
    let radius = |(&label, sum): (&usize, &f64)| ((sum - spreads[label]) / sizes[label]).abs().sqrt();
    let radii: Vec<f64> = labels.iter().zip(squares).map(radius).collect();
    let overall = mean(&radii);
    let sums = by_group(labels, groups, radii.iter().copied());
    let around = |centre: &dyn Fn(usize) -> f64| {
        labels.iter().zip(&radii).map(|(&label, radius)| (radius - centre(label)).powi(2)).sum::<f64>()
    };
    [
        (mean_between - ranks_within / pairs_within) / (pairs / 2.0),
        f_ratio(all_squares / size, spreads.iter().sum::<f64>().max(0.0)),
        f_ratio(around(&|_| overall), around(&|label| sums[label] / sizes[label])),
    ]
}

/// Both numbers are NaN where the test is undefined.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TestOutcome {
    pub statistic: f64,
    pub p: f64,
}

/// Runs each of [`TESTS`] on squared distances.
pub fn test(squares: &Triangle, samples: &[Sample], groups: usize, seed: u32) -> [TestOutcome; 3] {
    let ranks = ranks(squares);
    let everyone = vec![[1.0; LANES]; samples.len()];
    let all_squares = squares.cells.iter().sum();
    let rank_totals = sums_to(&ranks, &everyone, false);
    let square_totals = sums_to(squares, &everyone, true);
    let mut labellings = labellings(samples, seed);
    let mut found = Vec::new();
    while found.len() <= PERMUTATIONS {
        let batch: Vec<_> = labellings.by_ref().take(LANES).collect();
        let ranks = within_groups(&ranks, &rank_totals, &batch, groups, false);
        let squares = within_groups(squares, &square_totals, &batch, groups, true);
        found.extend(
            (0..batch.len())
                .map(|lane| statistics(&batch[lane], groups, &ranks[lane], &squares[lane], all_squares)),
        );
    }
    [0, 1, 2].map(|test| {
        // The same split under swapped labels must count as a hit, whatever the rounding.
        let observed = found[0][test];
        let least = if observed.is_finite() { observed - 1e-9 * observed.abs().max(1.0) } else { observed };
        let hits = found.iter().filter(|permuted| permuted[test] >= least || permuted[test].is_nan()).count();
        let p = if observed.is_nan() { f64::NAN } else { hits as f64 / found.len() as f64 };
        TestOutcome { statistic: observed, p }
    })
}
