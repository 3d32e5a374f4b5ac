//! Counts the markers that appear by chance when the group labels are shuffled within strata, or swapped within
//! pairs.
//!
//! Whether a feature is a marker depends only on the signs of its pairwise differences. So each feature is sorted
//! once and walked once, with all shuffles advancing together.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::Layout;
use super::hodges_lehmann::{Rule, Signs};
use super::layout::within;
use crate::numeric::random::{Purpose, Stream, stream};

pub const SHUFFLES: usize = 200;

/// One number for each shuffle.
pub type PerShuffle<T> = [T; SHUFFLES];

/// The numbers of negative and of positive differences in each shuffle. Floats hold these counts exactly, and
/// multiply faster than `u64`.
type SignCounts = [PerShuffle<f64>; 2];

/// A value that is not zero, and its place.
type PlacedValue = (f64, u32);

/// Draws one shuffle, and returns the places that it puts in the test group.
pub fn shuffled_tests(blocks: &[[Range<usize>; 2]], random: &mut Stream) -> Vec<usize> {
    let mut tests = Vec::new();
    for [test, reference] in blocks {
        let start = tests.len();
        tests.extend(test.clone().chain(reference.clone()));
        tests[start..].shuffle(random);
        tests.truncate(start + test.len());
    }
    tests
}

pub struct Shuffles {
    /// The label of each place in each shuffle: 1 for the test group and 0 for the reference.
    labels: Vec<PerShuffle<u8>>,
    blocks: Vec<[Range<usize>; 2]>,
    paired: bool,
}

impl Shuffles {
    pub fn new(layout: &Layout, seed: u32) -> Self {
        let mut labels = vec![[0; SHUFFLES]; layout.size()];
        let blocks = layout.blocks();
        let draws =
            (0..SHUFFLES as u64).map(|key| shuffled_tests(&blocks, &mut stream(seed, Purpose::Shuffle, key)));
        for (shuffle, tests) in draws.enumerate() {
            tests.into_iter().for_each(|place| labels[place][shuffle] = 1);
        }
        Self { labels, blocks, paired: layout.is_paired() }
    }

    /// Adds 1 for each shuffle in which the feature is a marker. Places not listed have the value 0.
    pub fn tally(&self, places: &[u32], values: &[f64], rule: &Rule, markers: &mut PerShuffle<u32>) {
        let mut counts = [[0.0; SHUFFLES]; 2];
        if self.paired {
            self.count_in_pairs(places, values, rule, &mut counts);
        } else {
            let entries = |block: &[Range<usize>; 2]| -> Vec<PlacedValue> {
                block
                    .iter()
                    .flat_map(|group| within(places, group))
                    .map(|at| (values[at], places[at]))
                    .collect()
            };
            let strata: Vec<_> =
                self.blocks.iter().map(|block| self.stratum(block, entries(block))).collect();
            if values.iter().all(|&value| value > 0.0) && !can_reach_majority(&strata, rule) {
                return;
            }
            strata.into_iter().for_each(|stratum| self.count_in_stratum(stratum, &mut counts));
        }
        for (shuffle, markers) in markers.iter_mut().enumerate() {
            let signs = Signs { negative: counts[0][shuffle] as u64, positive: counts[1][shuffle] as u64 };
            *markers += u32::from(rule.is_marker(signs));
        }
    }

    fn stratum(&self, [test, reference]: &[Range<usize>; 2], entries: Vec<PlacedValue>) -> Stratum {
        Stratum { sizes: [test.len(), reference.len()], non_zero_tests: self.count_tests(&entries), entries }
    }

    /// Counts, for each shuffle, how many of these values are in the test group.
    fn count_tests(&self, entries: &[PlacedValue]) -> PerShuffle<u32> {
        let mut tests = [0; SHUFFLES];
        for &(_, place) in entries {
            tests
                .iter_mut()
                .zip(&self.labels[place as usize])
                .for_each(|(sum, &label)| *sum += u32::from(label));
        }
        tests
    }

    fn count_in_stratum(
        &self,
        Stratum { sizes: [n, m], mut entries, non_zero_tests }: Stratum,
        counts: &mut SignCounts,
    ) {
        entries.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = 0.0;
        let mut tests_seen = [0.0; SHUFFLES];
        // This handles the next `len` equal values, of which `tests` are in the test group. Each exceeds all the
        // values seen so far.
        let mut add_run = |len: usize, tests: &PerShuffle<u32>| {
            for (shuffle, &tests) in tests.iter().enumerate() {
                let tests = f64::from(tests as i32);
                let tests_below = tests_seen[shuffle];
                counts[0][shuffle] += (len as f64 - tests) * tests_below;
                counts[1][shuffle] += tests * (seen - tests_below);
                tests_seen[shuffle] += tests;
            }
            seen += len as f64;
        };
        let (negatives, positives) = entries.split_at(entries.partition_point(|entry| entry.0 < 0.0));
        negatives.chunk_by(|a, b| a.0 == b.0).for_each(|run| add_run(run.len(), &self.count_tests(run)));
        add_run(n + m - entries.len(), &non_zero_tests.map(|tests| n as u32 - tests));
        positives.chunk_by(|a, b| a.0 == b.0).for_each(|run| add_run(run.len(), &self.count_tests(run)));
    }

    /// Counts the signs of the Walsh averages. Each has the sign of the larger in size of its two differences, so
    /// one walk by size is enough.
    fn count_in_pairs(&self, places: &[u32], values: &[f64], rule: &Rule, counts: &mut SignCounts) {
        let pairs = self.blocks.len();
        let mut differences = vec![0.0; pairs];
        for (&place, &value) in places.iter().zip(values) {
            differences[place as usize % pairs] += if (place as usize) < pairs { value } else { -value };
        }
        // An entry holds a difference's size and the place of its pair's larger value. The pair rises in a shuffle
        // that puts that place in the test group.
        let entry = |(pair, difference): (usize, f64)| {
            (difference.abs(), (pair + pairs * usize::from(difference < 0.0)) as u32)
        };
        let mut entries: Vec<PlacedValue> =
            differences.into_iter().enumerate().map(entry).filter(|entry| entry.0 > 0.0).collect();
        let zeros = (pairs - entries.len()) as u64;
        if rule.pairs() - zeros * (zeros + 1) / 2 < rule.majority() {
            return;
        }
        entries.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = zeros as f64;
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            for (shuffle, &rising) in self.count_tests(run).iter().enumerate() {
                let rising = f64::from(rising as i32);
                let len = run.len() as f64;
                counts[0][shuffle] += (len - rising) * (seen + (len - rising + 1.0) / 2.0);
                counts[1][shuffle] += rising * (seen + (rising + 1.0) / 2.0);
            }
            seen += run.len() as f64;
        }
    }
}

struct Stratum {
    sizes: [usize; 2],
    entries: Vec<PlacedValue>,
    non_zero_tests: PerShuffle<u32>,
}

/// Tells whether any shuffle could make a marker of a feature with no negative values. A zero exceeds nothing, so a
/// feature with too many zeros can be skipped without sorting it.
fn can_reach_majority(strata: &[Stratum], rule: &Rule) -> bool {
    (0..SHUFFLES).any(|shuffle| {
        let most_wins = strata.iter().map(|Stratum { sizes: [n, m], entries, non_zero_tests }| {
            let tests = u64::from(non_zero_tests[shuffle]);
            Signs { positive: tests * *m as u64, negative: (entries.len() as u64 - tests) * *n as u64 }
        });
        rule.is_marker(most_wins.sum())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Counts the signs of every pair, or Walsh average, under one shuffle's labels.
    fn enumerated(shuffles: &Shuffles, shuffle: usize, values: &[f64]) -> Signs {
        let mut differences = Vec::new();
        for [test, reference] in &shuffles.blocks {
            let (a, b): (Vec<usize>, Vec<usize>) = test
                .clone()
                .chain(reference.clone())
                .partition(|&place| shuffles.labels[place][shuffle] == 1);
            differences.extend(a.iter().flat_map(|&i| b.iter().map(move |&j| values[i] - values[j])));
        }
        if shuffles.paired {
            let sums =
                differences.iter().enumerate().flat_map(|(i, d)| differences[i..].iter().map(move |e| d + e));
            differences = sums.collect();
        }
        let count =
            |sign: f64| differences.iter().filter(|&&difference| difference * sign > 0.0).count() as u64;
        Signs { negative: count(-1.0), positive: count(1.0) }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 90, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn tallies_equal_the_verdicts_of_relabelled_samples(
            values in prop::collection::vec(prop_oneof![Just(0), 0..9, -1..40], 24),
            layout in prop_oneof![Just(Layout::plain(7, 17)), Just(Layout::Strata(vec![[3, 6], [1, 1], [8, 5]])), Just(Layout::Pairs(12))],
            signed: bool,
        ) {
            let values: Vec<f64> = values.into_iter().map(|v| f64::from(if signed { v } else { v.max(0) })).collect();
            let shuffles = Shuffles::new(&layout, 7);
            let rule = layout.rule(0.6);
            let (places, listed): (Vec<u32>, Vec<f64>) = (0..).zip(values.iter().copied()).filter(|entry| entry.1 != 0.0).unzip();
            let mut markers = [0; SHUFFLES];
            shuffles.tally(&places, &listed, &rule, &mut markers);
            for (shuffle, marker) in markers.into_iter().enumerate() {
                prop_assert_eq!(marker == 1, rule.is_marker(enumerated(&shuffles, shuffle, &values)));
            }
        }
    }
}
