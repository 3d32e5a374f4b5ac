//! Tests of whether a feature is detected more often in one group, and intervals for how much more often.

use std::ops::Range;

use statrs::distribution::{Binomial, DiscreteCDF};

use super::hodges_lehmann::Interval;
use super::layout::within;
use super::tails;

/// In how many of a group's samples a feature was found.
#[derive(Debug, Clone, Copy, Default)]
pub struct Detected {
    pub present: usize,
    pub size: usize,
}

impl Detected {
    /// From the ascending places at which a feature is present.
    pub fn among(group: &Range<usize>, present: &[u32]) -> Self {
        Self { present: within(present, group).len(), size: group.len() }
    }

    pub fn prevalence(self) -> f64 {
        self.present as f64 / self.size as f64
    }
}

/// Fisher's exact test, two-sided: the probability of all tables no likelier than this one.
pub fn fisher([test, reference]: [Detected; 2]) -> f64 {
    let n = test.size;
    let m = reference.size;
    let present = test.present + reference.present;
    let first = present.saturating_sub(m);
    let last = present.min(n);
    let mode = ((present as u64 + 1) * (n as u64 + 1) / (n + m + 2) as u64) as usize;
    // Probabilities relative to the mode's need no factorials and cannot overflow.
    let rise =
        |k: usize| (n - k) as f64 * (present - k) as f64 / ((k + 1) as f64 * (m + k + 1 - present) as f64);
    let mut weights = vec![1.0; last - first + 1];
    for k in mode..last {
        weights[k + 1 - first] = weights[k - first] * rise(k);
    }
    for k in (first..mode).rev() {
        weights[k - first] = weights[k + 1 - first] / rise(k);
    }
    // The slack keeps a mirror-image table that rounding made a little likelier.
    let limit = weights[test.present - first] * (1.0 + 1e-10);
    let extreme: f64 = weights.iter().filter(|&&weight| weight <= limit).sum();
    (extreme / weights.iter().sum::<f64>()).min(1.0)
}

/// The Cochran-Mantel-Haenszel test, with R's continuity correction.
pub fn mantel_haenszel(strata: impl Iterator<Item = [Detected; 2]>) -> f64 {
    let mut excess = 0.0;
    let mut variance = 0.0;
    for [test, reference] in strata {
        let n = test.size as f64;
        let m = reference.size as f64;
        let present = (test.present + reference.present) as f64;
        excess += test.present as f64 - n * present / (n + m);
        variance += n * m * present * (n + m - present) / ((n + m).powi(2) * (n + m - 1.0));
    }
    let corrected = if excess.abs() >= 0.5 { excess.abs() - 0.5 } else { excess.abs() };
    if variance > 0.0 { tails::normal(corrected / variance.sqrt()) } else { 1.0 }
}

/// McNemar's exact test, from the ascending places at which a feature is present in a paired layout.
pub fn mcnemar(pairs: usize, present: &[u32]) -> f64 {
    let (test, reference) = present.split_at(within(present, &(0..pairs)).end);
    let both = present_in_both(pairs, present);
    let only_test = (test.len() - both) as u64;
    let only_reference = (reference.len() - both) as u64;
    Binomial::new(0.5, only_test + only_reference)
        .map_or(1.0, |discordant| (2.0 * discordant.cdf(only_test.min(only_reference))).min(1.0))
}

/// A group's prevalence, and the number of independent observations that it is worth.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub prevalence: f64,
    pub size: f64,
}

impl From<Detected> for Share {
    fn from(detected: Detected) -> Self {
        Self { prevalence: detected.prevalence(), size: detected.size as f64 }
    }
}

/// The log2 of the test group's prevalence over the reference group's, with Katz's interval. Half an observation is
/// added to each count, so that a group without the feature gives a finite ratio.
pub fn log2_ratio(groups: [Share; 2], confidence: f64) -> Interval {
    // The half is shared out by size, so that it cannot turn the ratio against the prevalences themselves.
    let added = 1.0 / (groups[0].size + groups[1].size);
    let [test, reference] = groups.map(|group| (group.prevalence + added) / (1.0 + added));
    let variance = (1.0 / test - 1.0) / groups[0].size + (1.0 / reference - 1.0) / groups[1].size;
    let estimate = (test / reference).log2();
    let reach = tails::normal_critical(1.0 - confidence) * variance.max(0.0).sqrt() / std::f64::consts::LN_2;
    Interval { estimate, low: estimate - reach, high: estimate + reach }
}

/// Newcombe's hybrid score interval for two independent groups (Statistics in Medicine 17:873, method 10).
/// Neither group may be empty.
pub fn newcombe(groups: [impl Into<Share>; 2], confidence: f64) -> Interval {
    square_and_add(groups.map(Into::into), 0.0, confidence)
}

/// Newcombe's interval for pairs (Statistics in Medicine 17:2635, method 10), from the ascending places at which a
/// feature is present in a paired layout.
pub fn newcombe_paired(pairs: usize, present: &[u32], confidence: f64) -> Interval {
    let groups = [0..pairs, pairs..2 * pairs].map(|group| Detected::among(&group, present));
    let [test, reference] = groups.map(|group| group.present as f64);
    let size = pairs as f64;
    let association = size * present_in_both(pairs, present) as f64 - test * reference;
    // Newcombe shrinks a positive association, or pairs that all agree would give an interval of no width.
    let corrected = if association > 0.0 { (association - size / 2.0).max(0.0) } else { association };
    let margins = test * (size - test) * reference * (size - reference);
    let correlation = if margins > 0.0 { corrected / margins.sqrt() } else { 0.0 };
    square_and_add(groups.map(Into::into), correlation, confidence)
}

/// Combines the two groups' Wilson intervals as if their arms were correlated standard errors.
fn square_and_add([test, reference]: [Share; 2], correlation: f64, confidence: f64) -> Interval {
    let z = tails::normal_critical(1.0 - confidence);
    let [test_below, test_above] = wilson_arms(test, z);
    let [reference_below, reference_above] = wilson_arms(reference, z);
    let combined = |a: f64, b: f64| (a * a - 2.0 * correlation * a * b + b * b).max(0.0).sqrt();
    let estimate = test.prevalence - reference.prevalence;
    Interval {
        estimate,
        low: (estimate - combined(test_below, reference_above)).max(-1.0),
        high: (estimate + combined(test_above, reference_below)).min(1.0),
    }
}

/// How far Wilson's score interval reaches below and above the prevalence.
fn wilson_arms(group: Share, z: f64) -> [f64; 2] {
    let size = group.size;
    let prevalence = group.prevalence;
    let centre = (size * prevalence + z * z / 2.0) / (size + z * z);
    let half_width = z * (size * prevalence * (1.0 - prevalence) + z * z / 4.0).sqrt() / (size + z * z);
    [prevalence - (centre - half_width), centre + half_width - prevalence]
}

/// In how many pairs both members have the feature.
fn present_in_both(pairs: usize, present: &[u32]) -> usize {
    let (test, reference) = present.split_at(within(present, &(0..pairs)).end);
    test.iter().filter(|&&place| reference.binary_search(&(place + pairs as u32)).is_ok()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The papers print four decimals.
    fn assert_limits(interval: Interval, [lower, upper]: [f64; 2]) {
        let error = (interval.low - lower).abs().max((interval.high - upper).abs());
        assert!(error < 1e-4, "{interval:?} is not {lower} to {upper}");
    }

    /// Newcombe's examples, with the limits that statsmodels' `confint_proportions_2indep` also gives.
    #[test]
    fn independent_groups_give_the_published_intervals() {
        for (counts, limits) in [
            ([[56, 70], [48, 80]], [0.0524, 0.3339]),
            ([[9, 10], [3, 10]], [0.1705, 0.8090]),
            ([[6, 7], [2, 7]], [0.0582, 0.8062]),
            ([[5, 56], [0, 29]], [-0.0381, 0.1926]),
            ([[0, 10], [0, 20]], [-0.1611, 0.2775]),
            ([[10, 10], [0, 20]], [0.6791, 1.0]),
        ] {
            assert_limits(newcombe(counts.map(|[present, size]| Detected { present, size }), 0.95), limits);
        }
    }

    /// Table III of the paper on paired data.
    #[test]
    fn pairs_give_the_published_intervals() {
        for ([both, only_test, only_reference, neither], limits) in [
            ([36, 12, 2, 0], [0.0569, 0.3404]),
            ([20, 12, 2, 16], [0.0562, 0.3292]),
            ([35, 14, 0, 1], [0.1461, 0.4175]),
            ([2, 97, 1, 0], [0.8721, 0.9854]),
            ([0, 30, 0, 0], [0.8395, 1.0]),
            ([54, 0, 0, 0], [-0.0664, 0.0664]),
            ([30, 0, 0, 24], [-0.0358, 0.0358]),
        ] {
            let pairs: u32 = both + only_test + only_reference + neither;
            let tests = both + only_test;
            let references = (0..both).chain(tests..tests + only_reference).map(|pair| pairs + pair);
            let present: Vec<u32> = (0..tests).chain(references).collect();
            assert_limits(newcombe_paired(pairs as usize, &present, 0.95), limits);
        }
    }
}
