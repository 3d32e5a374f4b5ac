//! One group's values, sorted once, with ties kept as runs.

/// Values in ascending order. Equal values are stored once, so cost follows the distinct ones.
///
/// Infinities are allowed; NaN is not, and the readers never produce it.
#[derive(Debug, Clone, PartialEq)]
pub struct Sorted {
    distinct: Vec<f64>,
    /// `below[i]` values are smaller than `distinct[i]`; the last entry is the total.
    below: Vec<u32>,
}

/// Maps float bits to integers of the same order, and back. Integers sort faster.
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

/// Returns an integer that sorts as the value does. Adding zero turns -0 into 0, so that the two tie.
pub(super) fn order_key(value: f64) -> i64 {
    flip_negative((value + 0.0).to_bits() as i64)
}

impl Sorted {
    pub fn new(values: &[f64]) -> Self {
        let mut non_zero = vec![0.0; values.len()];
        let mut kept = 0;
        for &value in values {
            non_zero[kept] = value;
            kept += usize::from(value != 0.0);
        }
        Self::padded(&non_zero[..kept], values.len())
    }

    /// Sorts `values` together with as many zeros as it takes to have `len` values in all.
    pub fn padded(values: &[f64], len: usize) -> Self {
        debug_assert!(values.len() <= len && !values.iter().any(|value| value.is_nan()));
        let unlisted_zeros = (len - values.len()) as u32;
        let mut keys = Vec::with_capacity(values.len() + 1);
        keys.extend(values.iter().copied().map(order_key));
        if unlisted_zeros > 0 {
            // One key stands for all the unlisted zeros, and the others are added to the counts below.
            keys.push(0);
        }
        keys.sort_unstable();

        let mut below = vec![0; keys.len() + 1];
        let mut runs = 0;
        let mut previous = i64::MIN;
        let extra_zeros = unlisted_zeros.saturating_sub(1);
        for index in 0..keys.len() {
            let key = keys[index];
            runs += usize::from(key != previous);
            keys[runs - 1] = key;
            below[runs] = index as u32 + 1 + if key >= 0 { extra_zeros } else { 0 };
            previous = key;
        }
        keys.truncate(runs);
        below.truncate(runs + 1);
        let distinct = keys.into_iter().map(|key| f64::from_bits(flip_negative(key) as u64)).collect();
        Self { distinct, below }
    }

    /// Each value as many times as its weight says, at a cost that does not grow with the weights.
    pub fn weighted(values: impl Iterator<Item = (f64, u32)>) -> Self {
        let mut values: Vec<(f64, u32)> = values.filter(|&(_, weight)| weight > 0).collect();
        values.sort_unstable_by_key(|&(value, _)| order_key(value));
        let mut sorted = Self { distinct: Vec::new(), below: vec![0] };
        for run in values.chunk_by(|a, b| a.0 == b.0) {
            sorted.below.push(sorted.len() as u32 + run.iter().map(|&(_, weight)| weight).sum::<u32>());
            sorted.distinct.push(run[0].0 + 0.0);
        }
        sorted
    }

    pub fn len(&self) -> usize {
        self.below[self.distinct.len()] as usize
    }

    pub fn is_empty(&self) -> bool {
        self.distinct.is_empty()
    }

    pub fn distinct(&self) -> &[f64] {
        &self.distinct
    }

    /// Returns, for each distinct value, how many values are smaller. The last entry is the total.
    pub fn below(&self) -> &[u32] {
        &self.below
    }

    /// Yields each distinct value with its number of copies.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = (f64, u32)> + Clone + '_ {
        self.distinct.iter().zip(self.below.windows(2)).map(|(&value, ends)| (value, ends[1] - ends[0]))
    }

    pub fn count_at_most(&self, limit: f64) -> usize {
        self.below[self.distinct.partition_point(|&value| value <= limit)] as usize
    }

    /// Returns the value at a zero-based rank.
    pub fn nth(&self, rank: usize) -> f64 {
        self.distinct[self.below.partition_point(|&below| below as usize <= rank) - 1]
    }

    /// Returns a quantile by linear interpolation (R's type 7).
    pub fn quantile(&self, probability: f64) -> f64 {
        interpolate_quantile(self.len() as u64, probability, |rank| self.nth(rank as usize))
    }

    #[must_use]
    pub fn negated(&self) -> Self {
        Self {
            distinct: self.distinct.iter().rev().map(|value| 0.0 - value).collect(),
            below: self.below.iter().rev().map(|below| self.len() as u32 - below).collect(),
        }
    }

    /// Applies a non-decreasing function. Values that it makes equal join one run.
    pub fn map_rising(&self, function: impl Fn(f64) -> f64) -> Self {
        let mut distinct: Vec<f64> = Vec::with_capacity(self.distinct.len());
        let mut below = Vec::with_capacity(self.below.len());
        for (&value, &start) in self.distinct.iter().zip(&self.below) {
            let mapped = function(value);
            if distinct.last().is_none_or(|&last| mapped > last) {
                distinct.push(mapped);
                below.push(start);
            }
        }
        below.push(self.len() as u32);
        Self { distinct, below }
    }
}

/// Computes the type 7 quantile of `len` ordered values, which `nth` gives by zero-based rank.
pub(super) fn interpolate_quantile(len: u64, probability: f64, mut nth: impl FnMut(u64) -> f64) -> f64 {
    let position = (len - 1) as f64 * probability;
    let rank = position as u64;
    let fraction = position.fract();
    let lower = nth(rank);
    if fraction == 0.0 { lower } else { lower + (nth(rank + 1) - lower) * fraction }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listed_and_unlisted_zeros_form_one_run() {
        let sorted = Sorted::padded(&[2.0, -1.0, -0.0, 2.0, 0.0], 8);
        assert_eq!(sorted.runs().collect::<Vec<_>>(), [(-1.0, 1), (0.0, 5), (2.0, 2)]);
        assert_eq!(sorted.count_at_most(0.0), 6);
    }

    #[test]
    fn quantiles_interpolate_as_type_7() {
        let sorted = Sorted::new(&[4.0, 0.0, 1.0, 10.0]);
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|p| sorted.quantile(p)), [0.0, 0.75, 2.5, 10.0]);
    }
}
