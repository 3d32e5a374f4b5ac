//! The true labels and their shuffles, as a matrix of integer weights with a row for each sample.
//!
//! A *subject* is one place of the layout: a lone sample, or repeated samples that are shuffled together. Under one
//! labelling, the weighted sum of a score is the test group's sum of its subjects' mean scores, less a constant.
//!
//! A mean of two samples is noisier than a mean of twelve, so subjects are not exchangeable when one group was
//! sampled more often. A shuffle therefore keeps each group's numbers of samples: a subject that moves to the less
//! sampled group counts with only as many of its samples as that group's subjects have at the same quantile. The
//! true labels always use every sample.

use std::ops::Range;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::labellings;
use crate::numeric::random::{Purpose, stream};
use crate::stats::Layout;

/// So many labellings are summed at once, one in each SIMD lane.
pub const LANES: usize = 8;

const FEWEST_SHUFFLES: usize = 200;
const MOST_SHUFFLES: usize = 10_000;
/// Evidence is pooled over features, so a table with more features needs fewer shuffles.
const FEATURE_SHUFFLES: usize = 500_000;
/// A few features in thousands of samples get fewer shuffles, so that the matrix stays near 8 MB.
const MOST_WEIGHTS: usize = 4_000_000;
/// A design this small is enumerated however many features there are: six against six, or ten pairs.
const ALWAYS_ENUMERATED: usize = 1024;
/// The weight that a subject's repeated samples share. It divides evenly by most small numbers.
const SHARED_WEIGHT: usize = 5040;
/// The integer that stands for a score of 1, unless the sums would overflow.
const FINEST_SCORE_UNIT: usize = 1 << 14;

/// The labellings of one contrast. The same arguments give the same labellings on every platform.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shuffles {
    labellings: usize,
    exhaustive: bool,
    /// Sample by sample, the weight under each labelling, padded with zeros. The true labelling is first.
    weights: Vec<[i16; LANES]>,
    pub(super) samples: Vec<Sample>,
    pub(super) subjects: Vec<Subject>,
    pub(super) blocks: Vec<Block>,
    /// How many samples each stratum has. Pairs are ranked all together, as one stratum.
    pub(super) stratum_sizes: Vec<u32>,
    /// The integer that stands for a score of 1. No weighted sum of such scores overflows 32 bits.
    pub(super) score_unit: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    pub subject: u32,
    pub stratum: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Subject {
    pub samples: Range<usize>,
    pub block: usize,
    /// What a unit of variance among the subject's samples adds to the variance of a weighted sum, because
    /// labellings weigh those samples unequally.
    pub unevenness: f64,
}

/// A stratum or a pair, within which labels are shuffled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Block {
    pub subjects: f64,
    /// A subject's weight in the reference group and in the test group.
    weights: [i16; 2],
    /// A subject's mean weight over all labellings.
    pub mean_weight: f64,
    /// The variance of a subject's weight over all labellings.
    pub weight_variance: f64,
}

impl Block {
    /// The two weights differ by `contrast`, and are centred as nearly as integers allow.
    fn new([test, reference]: &labellings::Block, contrast: f64) -> Self {
        let subjects = (test.len() + reference.len()) as f64;
        let test_share = test.len() as f64 / subjects;
        let centre = (contrast * test_share).round();
        Self {
            subjects,
            weights: [-centre as i16, (contrast - centre) as i16],
            mean_weight: contrast * test_share - centre,
            weight_variance: contrast * contrast * test_share * (1.0 - test_share),
        }
    }
}

impl Shuffles {
    /// Draws enough shuffles for `tested_features`, or takes every labelling where there are few.
    ///
    /// `unit_sizes` says how many samples in turn form each place of the layout, and is empty if each sample stands
    /// alone. `tested_features` counts the whole contrast, not one batch.
    ///
    /// # Panics
    /// If `unit_sizes` is not empty and does not give every place at least one sample.
    pub fn new(layout: &Layout, unit_sizes: &[u32], tested_features: usize, seed: u32) -> Self {
        let sizes = if unit_sizes.is_empty() { vec![1; layout.size()] } else { unit_sizes.to_vec() };
        assert!(sizes.len() == layout.size() && !sizes.contains(&0), "every place needs a sample");
        let mut shuffles = Self::without_labellings(layout, &sizes);
        let wanted = FEATURE_SHUFFLES
            .div_ceil(tested_features.max(1))
            .min(MOST_WEIGHTS / shuffles.samples.len().max(1))
            .clamp(FEWEST_SHUFFLES, MOST_SHUFFLES);
        let all = labellings::count_up_to(&layout.blocks(), (wanted + 1).max(ALWAYS_ENUMERATED) as u64);
        shuffles.exhaustive = all.is_some();
        shuffles.labellings = all.map_or(wanted + 1, |all| all as usize);
        shuffles.fill_weights(layout, &sizes, seed);
        shuffles
    }

    /// How many labellings are used: the shuffles, and the true one.
    pub fn labellings(&self) -> usize {
        self.labellings
    }

    /// Whether the design has no other labellings, so that only more samples could lower [`Self::smallest_q`].
    pub fn is_exhaustive(&self) -> bool {
        self.exhaustive
    }

    /// The q of so many features that differ in one direction more strongly than any feature does in any shuffle.
    ///
    /// With 1, it is the best that a lone marker can get. With all tested features, no data can do better.
    pub fn smallest_q(&self, markers: usize) -> f64 {
        let markers = markers.max(1) as f64;
        super::significance::false_discovery_rate(markers / self.labellings as f64, markers)
    }

    /// One sample's weights, in groups of [`LANES`] labellings.
    pub(super) fn weights_of(&self, sample: u32) -> &[[i16; LANES]] {
        let groups = self.labellings.div_ceil(LANES);
        &self.weights[sample as usize * groups..][..groups]
    }

    fn without_labellings(layout: &Layout, sizes: &[u32]) -> Self {
        let places = layout.blocks();
        let mut block_of = vec![0; sizes.len()];
        for (block, groups) in places.iter().enumerate() {
            groups.iter().for_each(|group| block_of[group.clone()].fill(block));
        }
        let mut samples = Vec::new();
        let mut subjects = Vec::new();
        let mut stratum_sizes = vec![0; if layout.is_paired() { 1 } else { places.len() }];
        for (subject, (&size, block)) in (0..).zip(sizes.iter().zip(block_of)) {
            let stratum = if layout.is_paired() { 0 } else { block };
            let own = samples.len()..samples.len() + size as usize;
            samples.resize(own.end, Sample { subject, stratum: stratum as u32 });
            subjects.push(Subject { samples: own, block, unevenness: 0.0 });
            stratum_sizes[stratum] += size;
        }
        // The range of a sum is divided between weights and scores, of which scores keep at least 8 bits.
        let room = i32::MAX as usize / subjects.len().max(1);
        let contrast = if samples.len() == subjects.len() { 1 } else { (room >> 8).clamp(1, SHARED_WEIGHT) };
        Self {
            labellings: 0,
            exhaustive: false,
            weights: Vec::new(),
            samples,
            subjects,
            blocks: places.iter().map(|block| Block::new(block, contrast as f64)).collect(),
            stratum_sizes,
            score_unit: (room / contrast).min(FINEST_SCORE_UNIT) as f64,
        }
    }

    fn fill_weights(&mut self, layout: &Layout, sizes: &[u32], seed: u32) {
        let places = layout.blocks();
        let tests = layout.sizes()[0];
        let groups = self.labellings.div_ceil(LANES);
        let quotas = Quotas::new(sizes, tests);
        let mut is_test: Vec<bool> = (0..sizes.len()).map(|place| place < tests).collect();
        let mut column = vec![0; self.samples.len()];
        self.weights = vec![[0; LANES]; self.samples.len() * groups];
        for labelling in 0..self.labellings {
            let mut random = stream(seed, Purpose::Shuffle, labelling as u64);
            if self.exhaustive {
                labellings::nth(&places, labelling as u64, &mut is_test);
            } else if labelling > 0 {
                labellings::draw(&places, &mut random, &mut is_test);
            }
            for (place, quota) in quotas.under(&is_test) {
                let subject = &mut self.subjects[place];
                let weight = self.blocks[subject.block].weights[usize::from(is_test[place])];
                if sizes[place] == 1 {
                    column[subject.samples.start] = weight;
                    continue;
                }
                let own = &mut column[subject.samples.clone()];
                subject.unevenness += share_out(weight, quota, own) / self.labellings as f64;
                if quota < sizes[place] {
                    own.rotate_right(random.random_range(0..sizes[place]) as usize);
                }
            }
            for (row, &weight) in self.weights.chunks_exact_mut(groups).zip(&column) {
                row[labelling / LANES][labelling % LANES] = weight;
            }
        }
    }
}

/// How many of its samples each subject counts with.
struct Quotas {
    /// Each subject's place and number of samples, the least sampled first.
    by_size: Vec<(usize, u32)>,
    /// The true reference and test groups' numbers of samples, ascending.
    group_sizes: [Vec<u32>; 2],
}

impl Quotas {
    fn new(sizes: &[u32], tests: usize) -> Self {
        let mut by_size: Vec<(usize, u32)> = sizes.iter().copied().enumerate().collect();
        by_size.sort_by_key(|&(_, size)| size);
        let mut group_sizes = [sizes[tests..].to_vec(), sizes[..tests].to_vec()];
        group_sizes.iter_mut().for_each(|sizes| sizes.sort_unstable());
        Self { by_size, group_sizes }
    }

    /// Each place and its quota. A group's least sampled subject stands in for the true group's, and so on upwards.
    fn under(&self, is_test: &[bool]) -> impl Iterator<Item = (usize, u32)> {
        let mut dealt = [0; 2];
        self.by_size.iter().map(move |&(place, size)| {
            let group = usize::from(is_test[place]);
            dealt[group] += 1;
            (place, size.min(self.group_sizes[group][dealt[group] - 1]))
        })
    }
}

/// Divides a subject's weight among the first `quota` of its samples, so that the parts add up exactly.
/// Returns the parts' sum of squares about their mean.
fn share_out(weight: i16, quota: u32, parts: &mut [i16]) -> f64 {
    let part = i32::from(weight).div_euclid(quota as i32) as i16;
    let remainder = i32::from(weight).rem_euclid(quota as i32) as usize;
    parts[..remainder].fill(part + 1);
    parts[remainder..quota as usize].fill(part);
    parts[quota as usize..].fill(0);
    let squares: i32 = parts.iter().map(|&part| i32::from(part).pow(2)).sum();
    f64::from(squares) - f64::from(i32::from(weight).pow(2)) / parts.len() as f64
}
