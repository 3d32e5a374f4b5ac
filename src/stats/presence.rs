//! Tests of whether a feature is detected more often in one group.

use std::ops::Range;

use statrs::distribution::{Binomial, DiscreteCDF};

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
    let (n, m, present) = (test.size, reference.size, test.present + reference.present);
    let (first, last) = (present.saturating_sub(m), present.min(n));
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
    let (mut excess, mut variance) = (0.0, 0.0);
    for [test, reference] in strata {
        let (n, m, present) =
            (test.size as f64, reference.size as f64, (test.present + reference.present) as f64);
        excess += test.present as f64 - n * present / (n + m);
        variance += n * m * present * (n + m - present) / ((n + m).powi(2) * (n + m - 1.0));
    }
    let corrected = if excess.abs() >= 0.5 { excess.abs() - 0.5 } else { excess.abs() };
    if variance > 0.0 { tails::normal(corrected / variance.sqrt()) } else { 1.0 }
}

/// McNemar's exact test, from the ascending places at which a feature is present in a paired layout.
pub fn mcnemar(pairs: usize, present: &[u32]) -> f64 {
    let (test, reference) = present.split_at(within(present, &(0..pairs)).end);
    let both = test.iter().filter(|&&place| reference.binary_search(&(place + pairs as u32)).is_ok()).count();
    let (only_test, only_reference) = ((test.len() - both) as u64, (reference.len() - both) as u64);
    Binomial::new(0.5, only_test + only_reference)
        .map_or(1.0, |discordant| (2.0 * discordant.cdf(only_test.min(only_reference))).min(1.0))
}
