//! The HLE-CI over all samples, with each subject weighing the same.
//!
//! The mean of twelve samples is zero less often, and is typically larger, than the mean of two. So where one group
//! has more samples a subject, subjects' means differ by that alone. Comparing the samples themselves has no such
//! drift. The interval's width follows the number of subjects, as if each gave one sample, which errs on the wide side.

use super::hodges_lehmann::{Rule, Signs};
use super::{Groups, Layout, Observed};
use crate::numeric::Sorted;

/// The weight that a subject's samples share. It divides evenly by every number up to 12.
const SUBJECT_WEIGHT: usize = 27_720;

pub struct WeightedSubjects {
    pub rule: Rule,
    /// Each stratum's test and reference samples, with their weights. A pair counts as a stratum.
    blocks: Vec<[Vec<(usize, u32)>; 2]>,
    samples: usize,
}

impl WeightedSubjects {
    /// `unit_sizes` says how many samples in turn make up each place of the layout.
    pub fn new(layout: &Layout, unit_sizes: &[u32], confidence: f64) -> Self {
        // A group's total weight must fit in 32 bits, and the product of two in 64.
        let weight = SUBJECT_WEIGHT.min((1 << 30) / layout.size()) as u32;
        let mut by_place = Vec::new();
        let mut samples = 0;
        for &size in unit_sizes {
            let share = |nth: u32| weight / size + u32::from(nth < weight % size);
            by_place.push((0..size).map(|nth| (samples + nth as usize, share(nth))).collect::<Vec<_>>());
            samples += size as usize;
        }
        let places = layout.blocks();
        let sizes: Vec<[usize; 2]> =
            places.iter().map(|[test, reference]| [test.len(), reference.len()]).collect();
        Self {
            rule: Rule::weighted(&sizes, u64::from(weight).pow(2), confidence),
            blocks: places.into_iter().map(|block| block.map(|group| by_place[group].concat())).collect(),
            samples,
        }
    }

    /// Sorts a feature's samples by stratum and group, with each repeated by its weight, and counts their signs.
    pub fn strata(&self, by_sample: &Observed) -> (Vec<Groups>, Signs) {
        let values = by_sample.dense(self.samples);
        let group = |samples: &[(usize, u32)]| {
            Sorted::weighted(samples.iter().map(|&(sample, weight)| (values[sample], weight)))
        };
        let strata: Vec<Groups> = self
            .blocks
            .iter()
            .map(|[test, reference]| Groups { test: group(test), reference: group(reference) })
            .collect();
        let signs = strata.iter().map(Signs::of).sum();
        (strata, signs)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_shift_is_the_median_of_samples_listed_by_their_weights(
            subjects in prop::collection::vec(prop::collection::vec(0..6, 1..=4), 11),
        ) {
            let sizes: Vec<u32> = subjects.iter().map(|samples| samples.len() as u32).collect();
            let values: Vec<f64> = subjects.concat().into_iter().map(f64::from).collect();
            let weighted = WeightedSubjects::new(&Layout::plain(5, 6), &sizes, 0.9);
            let (strata, signs) = weighted.strata(&Observed::of_dense(&values));
            let shift = weighted.rule.shift(&strata, signs);

            // Twelve copies of each subject divide evenly among its one to four samples.
            let listed = |subjects: &[Vec<i32>]| -> Vec<i32> { subjects.iter().flat_map(|own| own.repeat(12 / own.len())).collect() };
            let references = listed(&subjects[5..]);
            let mut differences: Vec<i32> = listed(&subjects[..5]).iter().flat_map(|a| references.iter().map(move |b| a - b)).collect();
            differences.sort_unstable();
            let middle = differences.len() / 2;
            prop_assert_eq!(shift.estimate, f64::from(differences[middle - 1] + differences[middle]) / 2.0);
            prop_assert_eq!(shift.excludes_zero(), weighted.rule.p_value(signs) <= 0.1);
        }

        #[test]
        fn single_samples_give_the_plain_interval(values in prop::collection::vec(0..20, 13)) {
            let values: Vec<f64> = values.into_iter().map(f64::from).collect();
            let weighted = WeightedSubjects::new(&Layout::plain(6, 7), &[1; 13], 0.95);
            let (strata, signs) = weighted.strata(&Observed::of_dense(&values));
            let plain = [Groups::new(&values[..6], &values[6..])];
            let expected = Rule::two_sample(6, 7, 0.95).shift(&plain, Signs::of(&plain[0]));
            prop_assert_eq!(weighted.rule.shift(&strata, signs), expected);
        }
    }
}
