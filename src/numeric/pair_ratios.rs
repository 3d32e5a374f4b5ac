//! Order statistics of `(a[i] + a[j]) / (b[i] + b[j])` for `i <= j`, without listing every pair.
//!
//! These ratios form no sorted matrix. But one lies below a factor exactly when its two values of
//! `a - factor * b` sum to less than zero, so one sort counts them, and a search on the factor
//! narrows down the few that must be listed.

use std::collections::BTreeSet;
use std::ops::Range;

/// Selects among the ratios below 1, for values that are not negative. Swap `a` and `b` to get those above 1.
pub struct RatiosBelowOne<'a> {
    a: &'a [f64],
    b: &'a [f64],
    /// The factors tried so far, ascending, each with the number of ratios below it. Only ratios of zero lie below
    /// the first.
    probes: Vec<(f64, u64)>,
    /// The ratios between two probes, kept because the next rank asked for is often among them.
    listed: Vec<f64>,
    listed_ranks: Range<u64>,
}

impl<'a> RatiosBelowOne<'a> {
    /// `count` is the number of ratios below 1, which the caller already knows. A ratio of 0/0 is not among them.
    pub fn new(a: &'a [f64], b: &'a [f64], count: u64) -> Self {
        let pairs_among = |members: usize| members as u64 * (members as u64 + 1) / 2;
        let without_a = a.iter().filter(|&&a| a == 0.0).count();
        let without_either = a.iter().zip(b).filter(|&(&a, &b)| a == 0.0 && b == 0.0).count();
        let least_a = a.iter().copied().filter(|&a| a > 0.0).fold(f64::INFINITY, f64::min);
        let floor = (least_a / b.iter().copied().fold(0.0, f64::max) / 4.0).clamp(f64::MIN_POSITIVE, 0.5);
        let probes = vec![(floor, pairs_among(without_a) - pairs_among(without_either)), (1.0, count)];
        Self { a, b, probes, listed: Vec::new(), listed_ranks: 0..0 }
    }

    /// Returns the ratio at a zero-based rank, which must be less than the number of ratios below 1.
    pub fn nth(&mut self, rank: u64) -> f64 {
        if rank < self.probes[0].1 {
            return 0.0;
        }
        let most_listed = 2 * self.a.len() as u64 + 64;
        for probe in 0.. {
            if self.listed_ranks.contains(&rank) {
                break;
            }
            let above = self.probes.partition_point(|&(_, below)| below <= rank);
            let (low, below_low) = self.probes[above - 1];
            let (high, below_high) = self.probes[above];
            if below_high - below_low <= most_listed {
                self.list(low, high);
                self.listed_ranks = below_low..below_high;
                continue;
            }
            // Interpolation is quick on smooth data, and halving bounds the work on any other.
            let along = ((rank - below_low) as f64 / (below_high - below_low) as f64).clamp(0.08, 0.92);
            let factor = low * (high / low).powf(if probe % 3 == 2 { 0.5 } else { along });
            if !(low < factor && factor < high) {
                return low;
            }
            self.probes.insert(above, (factor, self.count_below(factor).clamp(below_low, below_high)));
        }
        let place = ((rank - self.listed_ranks.start) as usize).min(self.listed.len().saturating_sub(1));
        if self.listed.is_empty() {
            return self.probes[0].0;
        }
        // Rounding must not carry a ratio to the other side of 1, where it would contradict the verdict.
        self.listed.select_nth_unstable_by(place, f64::total_cmp).1.min(1.0_f64.next_down())
    }

    fn excesses(&self, factor: f64) -> Vec<f64> {
        self.a.iter().zip(self.b).map(|(a, b)| a - factor * b).collect()
    }

    fn count_below(&self, factor: f64) -> u64 {
        let mut excesses = self.excesses(factor);
        excesses.sort_unstable_by_key(|&excess| super::sorted::order_key(excess));
        let mut first = 0;
        let mut end = excesses.len();
        let mut count = 0;
        while first < end {
            let is_below = usize::from(excesses[first] + excesses[end - 1] < 0.0);
            count += ((end - first) * is_below) as u64;
            first += is_below;
            end = end + is_below - 1;
        }
        count
    }

    /// Lists the pairs whose sum is negative at `high` and not at `low`.
    fn list(&mut self, low: f64, high: f64) {
        let at_low = self.excesses(low);
        let at_high = self.excesses(high);
        let mut ascending: Vec<usize> = (0..at_low.len()).collect();
        ascending.sort_unstable_by_key(|&index| super::sorted::order_key(at_low[index]));
        let mut descending = ascending.iter().rev().peekable();
        let mut partners = BTreeSet::new();
        self.listed.clear();
        for &i in &ascending {
            while let Some(&j) = descending.next_if(|&&j| at_low[i] + at_low[j] >= 0.0) {
                partners.insert((super::sorted::order_key(at_high[j]), j));
            }
            let crossing = partners.iter().map(|&(_, j)| j).take_while(|&j| at_high[i] + at_high[j] < 0.0);
            let ratio = |j: usize| (self.a[i] + self.a[j]) / (self.b[i] + self.b[j]);
            self.listed.extend(crossing.filter(|&j| i <= j).map(ratio));
        }
    }
}
