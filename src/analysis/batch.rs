//! The unit of work: some features' values, and every statistic of them.

use serde::{Deserialize, Serialize};

use super::{Spec, Test};
use crate::numeric::Sorted;
use crate::prepare::{Outline, Scale};
use crate::stats::hodges_lehmann::{Interval, Rule, Signs};
use crate::stats::presence::{Detected, fisher};
use crate::stats::pseudo_quartiles::PseudoQuartiles;
use crate::stats::rank_tests::{ExactMannWhitney, Ranking};
use crate::stats::shuffle::{SHUFFLES, Shuffles};
use crate::stats::t_tests::Means;
use crate::stats::{Groups, PValue, Undefined};
use crate::study::{Kind, Sparse};

/// A batch holds about this many values: a few milliseconds of work.
const BATCH_VALUES: usize = 24_000;
/// Each batch draws its own copy of the shuffles, which must cost little beside its features.
const VALUES_PER_SAMPLE: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// A row for each feature; the test group's columns come first.
    values: Sparse,
    test_size: usize,
    confidence: f64,
    seed: u32,
    signed: bool,
    raw_counts: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FeatureResult {
    pub shift: Interval,
    /// NaN where values can be negative.
    pub log2_ratio: Interval,
    pub test: GroupResult,
    pub reference: GroupResult,
    pub cliffs_delta: f64,
    p_values: [PValue; Test::COUNT],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    /// NaN where values can be negative.
    pub prevalence: f64,
    pub quartiles: PseudoQuartiles,
}

impl FeatureResult {
    pub fn is_marker(&self) -> bool {
        self.shift.excludes_zero()
    }

    /// # Errors
    /// Says why the test is undefined for this feature.
    pub fn p_value(&self, test: Test) -> PValue {
        self.p_values[test as usize]
    }
}

impl Batch {
    pub(super) fn cut(values: &Sparse, outline: &Outline, spec: &Spec) -> Vec<Self> {
        let size = BATCH_VALUES.max(VALUES_PER_SAMPLE * values.width());
        let batch = |values| Self {
            values,
            test_size: outline.test_size,
            confidence: spec.confidence,
            seed: spec.seed,
            signed: outline.signed,
            raw_counts: outline.kind == Kind::Counts && outline.scale == Scale::None,
        };
        values.split(size).into_iter().map(batch).collect()
    }

    pub fn features(&self) -> usize {
        self.values.height()
    }

    /// One feature's value in every sample.
    pub fn values_of(&self, row: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.values.width()];
        self.values.cells(row).for_each(|(sample, value)| values[sample as usize] = value);
        values
    }

    fn reference_size(&self) -> usize {
        self.values.width() - self.test_size
    }

    fn rule(&self) -> Rule {
        Rule::two_sample(self.test_size, self.reference_size(), self.confidence)
    }

    pub fn run(&self) -> Vec<FeatureResult> {
        let (rule, exact) = (self.rule(), ExactMannWhitney::default());
        (0..self.features()).map(|row| self.run_feature(row, &rule, &exact)).collect()
    }

    fn run_feature(&self, row: usize, rule: &Rule, exact: &ExactMannWhitney) -> FeatureResult {
        let (samples, values) = self.values.row(row);
        let (test, reference) =
            values.split_at(samples.partition_point(|&sample| (sample as usize) < self.test_size));
        let groups = Groups {
            test: Sorted::padded(test, self.test_size),
            reference: Sorted::padded(reference, self.reference_size()),
        };
        let detected = [(test, &groups.test), (reference, &groups.reference)]
            .map(|(present, all)| Detected { present: present.len(), size: all.len() });
        let unless_signed = if self.signed { Err(Undefined::NegativeValues) } else { Ok(()) };

        let (signs, ranking, means) = (Signs::of(&groups), Ranking::of(&groups), Means::of(&groups));
        let log_means = unless_signed.map(|()| {
            let offset = if self.raw_counts {
                1.0
            } else {
                values.iter().fold(f64::INFINITY, |least, &value| least.min(value)) / 2.0
            };
            Means::of(&groups.map_rising(|value| (value + offset).ln()))
        });
        let p_values = Test::all().map(|test| match test {
            Test::Hle => Ok(rule.p_value(signs)),
            Test::T => means.student(),
            Test::Welch => means.welch(),
            Test::LogT => log_means?.student(),
            Test::LogWelch => log_means?.welch(),
            Test::Mwu => ranking.mann_whitney(exact),
            Test::Bm => ranking.brunner_munzel(),
            Test::Mood => ranking.mood(),
            Test::Presence => unless_signed.map(|()| fisher(detected[0], detected[1])),
        });
        let describe = |values: &Sorted, detected: Detected| GroupResult {
            prevalence: if self.signed { f64::NAN } else { detected.prevalence() },
            quartiles: PseudoQuartiles::of(values),
        };
        FeatureResult {
            shift: rule.shift(&groups, signs),
            log2_ratio: if self.signed { Interval::UNDEFINED } else { rule.log2_ratio(&groups, signs) },
            test: describe(&groups.test, detected[0]),
            reference: describe(&groups.reference, detected[1]),
            cliffs_delta: ranking.cliffs_delta(),
            p_values,
        }
    }

    /// For each shuffle of the labels, how many of these features would be markers.
    pub fn shuffled_markers(&self) -> Vec<u32> {
        let (rule, shuffles) = (self.rule(), Shuffles::new(self.test_size, self.reference_size(), self.seed));
        let mut markers = [0; SHUFFLES];
        for row in 0..self.features() {
            shuffles.tally(
                self.values.cells(row).map(|(sample, value)| (value, sample)).collect(),
                &rule,
                &mut markers,
            );
        }
        markers.to_vec()
    }
}
