//! The HLE-CI and its baselines for pairs, from the differences within them.

use std::cell::OnceCell;

use super::hodges_lehmann::{Interval, Rule, Signs};
use super::{Groups, PValue, tails};
use crate::numeric::{Pairs, RatiosBelowOne, Sorted};

/// SciPy's signed-rank test is exact up to this many pairs, if there are no ties or zeros.
const MOST_EXACT: usize = 50;
/// With ties or zeros, it is exact only up to this many.
const MOST_EXACT_WITH_TIES: usize = 13;

/// The difference, test minus reference, in each pair. Differences of zero are kept.
pub struct Differences(Sorted);

impl Differences {
    pub fn new(test: &[f64], reference: &[f64]) -> Self {
        Self(Sorted::new(&test.iter().zip(reference).map(|(a, b)| a - b).collect::<Vec<_>>()))
    }

    fn negative_and_positive(&self) -> [usize; 2] {
        [self.0.count_at_most(0.0_f64.next_down()), self.0.len() - self.0.count_at_most(0.0)]
    }

    /// Counts the signs of the Walsh averages. `d[i] + d[j]` is `d[i] - (-d[j])`, so the differences are compared
    /// with their own negation. That counts each average twice, except those with `i == j`, which are added before
    /// halving.
    pub fn signs(&self) -> Signs {
        let twice = Signs::of(&Groups { test: self.0.clone(), reference: self.0.negated() });
        let [negative, positive] = self.negative_and_positive().map(|count| count as u64);
        Signs { negative: (twice.negative + negative) / 2, positive: (twice.positive + positive) / 2 }
    }

    pub fn shift(&self, rule: &Rule, signs: Signs) -> Interval {
        rule.interval_of(signs, || Pairs::walsh_averages(&self.0))
    }

    /// Returns Cliff's delta within pairs, which is the share of pairs that rise minus the share that fall.
    pub fn cliffs_delta(&self) -> f64 {
        let [negative, positive] = self.negative_and_positive();
        (positive as f64 - negative as f64) / self.0.len() as f64
    }

    pub fn t_test(&self) -> PValue {
        super::t_tests::one_sample(&self.0)
    }

    /// Runs Wilcoxon's signed-rank test with SciPy's defaults: it drops zeros, and corrects for ties but not for
    /// continuity.
    pub fn signed_rank(&self, exact: &ExactSignedRank) -> f64 {
        let mut runs: Vec<(f64, u32)> = self.0.runs().filter(|run| run.0 != 0.0).collect();
        runs.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        let is_small = self.0.len() <= MOST_EXACT;
        // Ranks are doubled, so that the mean rank of tied values is a whole number.
        let mut ranks = Vec::new();
        let mut seen = 0;
        let mut positive_sum = 0.0;
        let mut squares = 0.0;
        let mut distinct = 0;
        for tied in runs.chunk_by(|a, b| a.0.abs() == b.0.abs()) {
            let copies: usize = tied.iter().map(|run| run.1 as usize).sum();
            let rank = (2 * seen + copies + 1) as f64;
            positive_sum +=
                tied.iter().filter(|run| run.0 > 0.0).map(|run| f64::from(run.1) * rank).sum::<f64>();
            squares += copies as f64 * rank * rank;
            ranks.extend(std::iter::repeat_n(rank as usize, if is_small { copies } else { 0 }));
            seen += copies;
            distinct += 1;
        }
        let total = seen as f64 * (seen + 1) as f64;
        let smaller = positive_sum.min(total - positive_sum);
        let two_sided = |cdf: &[f64]| (2.0 * cdf[smaller as usize]).min(1.0);
        if is_small && distinct == self.0.len() {
            two_sided(exact.0.get_or_init(|| rank_sum_cdf(&ranks)))
        } else if self.0.len() <= MOST_EXACT_WITH_TIES || seen == 0 {
            two_sided(&rank_sum_cdf(&ranks))
        } else {
            tails::normal((total / 2.0 - smaller) / (squares / 4.0).sqrt())
        }
    }
}

/// The null distribution without ties, worked out on first use. It must be reused only for the same number of
/// pairs.
#[derive(Default)]
pub struct ExactSignedRank(OnceCell<Vec<f64>>);

/// Returns the lower half of the cumulative distribution of a sum that includes each rank with probability one
/// half.
fn rank_sum_cdf(ranks: &[usize]) -> Vec<f64> {
    let mut cdf = vec![1.0; ranks.iter().sum::<usize>() / 2 + 1];
    for &rank in ranks {
        for sum in (0..cdf.len()).rev() {
            cdf[sum] = (cdf[sum] + sum.checked_sub(rank).map_or(0.0, |rest| cdf[rest])) / 2.0;
        }
    }
    cdf
}

/// Estimates the log2 fold change within pairs. Each Walsh average becomes zero when the test group is divided by
/// some factor, and the interval is read off those factors. It therefore excludes zero exactly when the shift's
/// interval does, and needs no pseudocount.
pub fn log2_ratio(test: &[f64], reference: &[f64], rule: &Rule, signs: Signs) -> Interval {
    let mut below = None;
    let mut above = None;
    rule.interval(|rank| {
        let from_top = rule.pairs() - 1 - rank;
        if rank < signs.negative {
            below.get_or_insert_with(|| RatiosBelowOne::new(test, reference, signs.negative)).nth(rank).log2()
        } else if from_top < signs.positive {
            -above
                .get_or_insert_with(|| RatiosBelowOne::new(reference, test, signs.positive))
                .nth(from_top)
                .log2()
        } else {
            0.0
        }
    })
}
