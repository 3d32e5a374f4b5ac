//! The Hodges-Lehmann shift and its confidence interval (HLE-CI).
//!
//! The shift is the median of all pairwise differences, test minus reference. The interval runs
//! from the k-th smallest to the k-th largest of them, with k from the normal approximation to the
//! Mann-Whitney count. There is no tie correction, on purpose: every tie counts against a finding.
//! Unlike the script of the method's paper, the bounds are symmetric, and k is not clamped to 1.

use serde::{Deserialize, Serialize};

use super::{Groups, tails};
use crate::numeric::Pairs;

/// An estimate and its closed interval, which is unbounded when the groups are too small.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const UNDEFINED: Self = Self { estimate: f64::NAN, low: f64::NAN, high: f64::NAN };

    /// Returns the low bound, the estimate and the high bound.
    pub fn ascending(&self) -> [f64; 3] {
        [self.low, self.estimate, self.high]
    }

    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// For an interval of log2 ratios that excludes zero, returns the fold change that would bring its nearer bound
    /// to zero.
    pub fn tipping_point(&self) -> Option<f64> {
        self.excludes_zero().then(|| self.low.abs().min(self.high.abs()).exp2())
    }
}

/// How many pairwise differences fall on each side of zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signs {
    pub negative: u64,
    pub positive: u64,
}

impl std::iter::Sum for Signs {
    fn sum<I: Iterator<Item = Self>>(strata: I) -> Self {
        strata.fold(Self::default(), |sum, signs| Self {
            negative: sum.negative + signs.negative,
            positive: sum.positive + signs.positive,
        })
    }
}

impl Signs {
    /// How many more differences are positive than negative.
    pub fn lead(self) -> f64 {
        self.positive as f64 - self.negative as f64
    }

    /// Counts the signs in one merge of the two sorted groups, without forming the differences.
    pub fn of(Groups { test, reference }: &Groups) -> Self {
        let a = test.distinct();
        let b = reference.distinct();
        let a_below = test.below();
        let b_below = reference.below();
        let mut i = 0;
        let mut j = 0;
        let mut positive = 0;
        let mut tied = 0;
        while i < a.len() && j < b.len() {
            let take_a = usize::from(a[i] <= b[j]);
            let take_b = usize::from(b[j] <= a[i]);
            let copies = u64::from(a_below[i + take_a] - a_below[i]);
            positive += copies * u64::from(b_below[j]);
            tied += copies * u64::from(b_below[j + take_b] - b_below[j]);
            i += take_a;
            j += take_b;
        }
        let n = test.len() as u64;
        let m = reference.len() as u64;
        positive += (n - u64::from(a_below[i])) * m;
        Self { negative: n * m - positive - tied, positive }
    }
}

/// The parts of the HLE-CI that depend only on the group sizes and the confidence level. They are worked out once
/// and used for all features.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pairs: u64,
    /// The standard deviation of the number of positive pairs when the groups do not differ.
    standard_deviation: f64,
    /// The correction for continuity, which is half the weight of one pair.
    continuity: f64,
    /// The interval's bounds are this far from each end, counting from 1. Zero means unbounded.
    critical_rank: u64,
}

impl Rule {
    pub fn two_sample(test: usize, reference: usize, confidence: f64) -> Self {
        Self::stratified(&[[test, reference]], confidence)
    }

    /// Builds the rule for differences that are taken within each stratum and then pooled.
    pub fn stratified(sizes: &[[usize; 2]], confidence: f64) -> Self {
        Self::weighted(sizes, 1, confidence)
    }

    /// As [`Self::stratified`], where each pair of subjects stands for `weight` pairs of values.
    pub fn weighted(sizes: &[[usize; 2]], weight: u64, confidence: f64) -> Self {
        let variance = |&[n, m]: &[usize; 2]| n as f64 * m as f64 * (n + m + 1) as f64 / 12.0;
        let pairs = sizes.iter().map(|&[n, m]| n as u64 * m as u64).sum();
        Self::new(pairs, sizes.iter().map(variance).sum(), weight, confidence)
    }

    /// Builds the rule for the Walsh averages of so many differences within pairs.
    pub fn paired(differences: usize, confidence: f64) -> Self {
        let averages = differences as u64 * (differences as u64 + 1) / 2;
        Self::new(averages, averages as f64 * (2 * differences + 1) as f64 / 12.0, 1, confidence)
    }

    fn new(pairs: u64, variance: f64, weight: u64, confidence: f64) -> Self {
        let pairs = pairs * weight;
        let standard_deviation = variance.sqrt() * weight as f64;
        let continuity = weight as f64 / 2.0;
        let rank = pairs as f64 / 2.0 - tails::normal_critical(1.0 - confidence) * standard_deviation
            + (1.0 - continuity);
        Self { pairs, standard_deviation, continuity, critical_rank: rank.floor().max(0.0) as u64 }
    }

    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    /// Tells whether the interval has bounds. If not, the groups are too small for any feature to be a marker.
    pub fn is_bounded(&self) -> bool {
        self.critical_rank > 0
    }

    /// Returns the p-value of completely separated groups, which is the smallest that these sizes allow.
    pub fn smallest_p(&self) -> f64 {
        self.p_value(Signs { negative: 0, positive: self.pairs })
    }

    /// Returns how many differences must lie on one side of zero for the interval to exclude it.
    pub fn majority(&self) -> u64 {
        self.pairs + 1 - self.critical_rank
    }

    pub fn is_marker(&self, signs: Signs) -> bool {
        signs.negative.max(signs.positive) >= self.majority()
    }

    /// Returns the smallest alpha at which the interval excludes zero.
    pub fn p_value(&self, signs: Signs) -> f64 {
        let against = (self.pairs - signs.negative.max(signs.positive)) as f64;
        tails::normal((self.pairs as f64 / 2.0 - against - self.continuity) / self.standard_deviation)
    }

    /// Reads the interval off the ordered pairwise values, which `nth` gives by zero-based rank.
    pub fn interval(&self, mut nth: impl FnMut(u64) -> f64) -> Interval {
        let lower = nth((self.pairs - 1) / 2);
        let middle = if self.pairs % 2 == 1 { lower } else { (lower + nth(self.pairs / 2)) / 2.0 };
        // Halfway between the two infinities is a tie.
        let estimate = if middle.is_nan() { 0.0 } else { middle };
        match self.critical_rank {
            0 => Interval { estimate, low: f64::NEG_INFINITY, high: f64::INFINITY },
            rank => Interval { estimate, low: nth(rank - 1), high: nth(self.pairs - rank) },
        }
    }

    /// Works like [`Self::interval`], but builds the pairs only if a rank falls outside those tied at zero. For
    /// most sparse features, none does.
    pub(super) fn interval_of(&self, signs: Signs, build: impl Fn() -> Pairs) -> Interval {
        let zeros = signs.negative..self.pairs - signs.positive;
        let mut pairs = None;
        self.interval(
            |rank| if zeros.contains(&rank) { 0.0 } else { pairs.get_or_insert_with(&build).nth(rank) },
        )
    }

    /// Estimates the shift, which is the median of test minus reference, with its interval.
    pub fn shift(&self, strata: &[Groups], signs: Signs) -> Interval {
        self.interval_of(signs, || differences(strata))
    }

    /// Estimates the median of `log2(test / reference)`, with its interval, for values that are not negative. There
    /// is no pseudocount: x/0 is +inf, 0/x is -inf and 0/0 counts as no change.
    pub fn log2_ratio(&self, strata: &[Groups], signs: Signs) -> Interval {
        self.interval_of(signs, || {
            differences(&strata.iter().map(|groups| groups.map_rising(f64::log2)).collect::<Vec<_>>())
        })
    }
}

fn differences(strata: &[Groups]) -> Pairs {
    Pairs::differences(strata.iter().map(|groups| (&groups.test, &groups.reference)))
}

/// Estimates the shift and its interval for each row of unsorted values. In each row the test group comes first.
pub fn shift_intervals(values: &[f64], test: usize, reference: usize, confidence: f64) -> Vec<Interval> {
    let rule = Rule::two_sample(test, reference, confidence);
    let interval = |row: &[f64]| {
        let groups = Groups::new(&row[..test], &row[test..]);
        let signs = Signs::of(&groups);
        rule.shift(&[groups], signs)
    };
    values.chunks_exact(test + reference).map(interval).collect()
}

/// Returns the smallest size of two equal groups at which the interval has bounds at this confidence level.
pub fn samples_needed(paired: bool, confidence: f64) -> usize {
    let rule =
        |size| if paired { Rule::paired(size, confidence) } else { Rule::two_sample(size, size, confidence) };
    (1..1000).find(|&size| rule(size).is_bounded()).unwrap_or(1000)
}

/// Rounds a p-value up as the HLE-CI paper reports it: to the smallest of five levels at which the interval
/// excludes zero.
pub fn paper_level(p_value: f64) -> Option<f64> {
    [0.0001, 0.001, 0.01, 0.05, 0.1].into_iter().find(|&level| p_value <= level)
}
