//! The verdicts that shuffled group labels would give.
//!
//! A verdict needs only the signs of the pairs, so a feature is sorted once and walked once, with
//! all shuffles advancing together.

use rand::seq::SliceRandom;

use super::hodges_lehmann::{Rule, Signs};
use crate::numeric::random::{Purpose, stream};

pub const SHUFFLES: usize = 200;

/// One number for each shuffle.
pub type PerShuffle<T> = [T; SHUFFLES];

/// For each sample and shuffle, 1 if the sample is put in the test group.
pub struct Shuffles {
    labels: Vec<PerShuffle<u8>>,
    test: usize,
}

impl Shuffles {
    pub fn new(test: usize, reference: usize, seed: u32) -> Self {
        let mut labels = vec![[0; SHUFFLES]; test + reference];
        for shuffle in 0..SHUFFLES {
            let mut order: Vec<usize> = (0..labels.len()).collect();
            order.shuffle(&mut stream(seed, Purpose::Shuffle, shuffle as u64));
            order[..test].iter().for_each(|&sample| labels[sample][shuffle] = 1);
        }
        Self { labels, test }
    }

    /// Adds 1 for each shuffle in which the feature is a marker. Samples not listed have the value 0.
    pub fn tally(&self, mut values: Vec<(f64, u32)>, rule: &Rule, markers: &mut PerShuffle<u32>) {
        let (n, m) = (self.test, self.labels.len() - self.test);
        values.retain(|entry| entry.0 != 0.0);
        let zeros = n + m - values.len();
        let mut listed_tests = [0; SHUFFLES];
        self.count_tests(&values, &mut listed_tests);
        // A zero exceeds nothing, so a feature with too many cannot reach a majority, whatever its order.
        let most_wins = |tests: &u32| {
            (u64::from(*tests) * m as u64).max((values.len() as u64 - u64::from(*tests)) * n as u64)
        };
        if values.iter().all(|entry| entry.0 > 0.0)
            && listed_tests.iter().all(|tests| most_wins(tests) < rule.majority())
        {
            return;
        }
        values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut walk = Walk { seen: 0.0, tests_seen: [0.0; SHUFFLES], signs: [[0.0; SHUFFLES]; 2] };
        let (negatives, positives) = values.split_at(values.partition_point(|entry| entry.0 < 0.0));
        self.walk(negatives, &mut walk);
        walk.pass_run(zeros, &listed_tests.map(|tests| n as u32 - tests));
        self.walk(positives, &mut walk);
        for (shuffle, markers) in markers.iter_mut().enumerate() {
            let signs =
                Signs { negative: walk.signs[0][shuffle] as u64, positive: walk.signs[1][shuffle] as u64 };
            *markers += u32::from(rule.is_marker(signs));
        }
    }

    fn count_tests(&self, entries: &[(f64, u32)], tests: &mut PerShuffle<u32>) {
        for &(_, sample) in entries {
            tests
                .iter_mut()
                .zip(&self.labels[sample as usize])
                .for_each(|(sum, &label)| *sum += u32::from(label));
        }
    }

    fn walk(&self, ascending: &[(f64, u32)], walk: &mut Walk) {
        for run in ascending.chunk_by(|a, b| a.0 == b.0) {
            let mut tests = [0; SHUFFLES];
            self.count_tests(run, &mut tests);
            walk.pass_run(run.len(), &tests);
        }
    }
}

/// Counts are floats, which hold them exactly and multiply faster than 64-bit integers.
struct Walk {
    seen: f64,
    tests_seen: PerShuffle<f64>,
    /// The negative and the positive differences so far.
    signs: [PerShuffle<f64>; 2],
}

impl Walk {
    /// Takes in `len` equal values, of which `tests` are in the test group.
    fn pass_run(&mut self, len: usize, tests: &PerShuffle<u32>) {
        for (shuffle, &tests) in tests.iter().enumerate() {
            let (tests, tests_below) = (f64::from(tests as i32), self.tests_seen[shuffle]);
            self.signs[0][shuffle] += (len as f64 - tests) * tests_below;
            self.signs[1][shuffle] += tests * (self.seen - tests_below);
            self.tests_seen[shuffle] += tests;
        }
        self.seen += len as f64;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stats::Groups;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn tallies_equal_the_intervals_of_relabelled_samples(
            values in prop::collection::vec(prop_oneof![Just(0), 0..9, -1..40], 12..30),
            test in 3..9_usize,
            signed: bool,
        ) {
            let values: Vec<f64> = values.into_iter().map(|v| f64::from(if signed { v } else { v.max(0) })).collect();
            let shuffles = Shuffles::new(test, values.len() - test, 7);
            let rule = Rule::two_sample(test, values.len() - test, 0.6);
            let mut markers = [0; SHUFFLES];
            shuffles.tally(values.iter().copied().zip(0..).collect(), &rule, &mut markers);
            for (shuffle, marker) in markers.into_iter().enumerate() {
                let group = |label| -> Vec<f64> {
                    values.iter().zip(&shuffles.labels).filter(|(_, l)| l[shuffle] == label).map(|(v, _)| *v).collect()
                };
                let groups = Groups::new(&group(1), &group(0));
                prop_assert_eq!(marker == 1, rule.shift(&groups, Signs::of(&groups)).excludes_zero());
            }
        }
    }
}
