//! Telling real differences from those that floating-point rounding leaves.
//!
//! Two samples of the same composition give log ratios or means that agree only to about 15 digits. The error
//! follows the depth, so a test that looks at order alone would take it for a difference between groups.

/// Values that agree to this relative precision are one value.
const SAME_WITHIN: f64 = 1e-13;
/// The logs behind a log ratio are about this large, so its rounding error follows them and not its own size.
const SIZE_OF_LOGS: f64 = 30.0;
/// A spread of log values below this is rounding error. One read in a billion already gives more.
pub const LOG_NOISE: f64 = 1e-10;

/// Makes values that differ only by rounding equal, so that they count as ties.
pub fn restore_ties(values: &mut [f64], are_logs: bool) {
    let least_size = if are_logs { SIZE_OF_LOGS } else { 0.0 };
    let are_same = |a: f64, b: f64| (a - b).abs() <= SAME_WITHIN * a.abs().max(least_size);
    let mut ascending: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    ascending.sort_unstable_by_key(|&(value, _)| super::sorted::order_key(value));
    let mut first_of_run = f64::NAN;
    for (value, place) in ascending {
        if !are_same(first_of_run, value) {
            first_of_run = if are_same(value, 0.0) { 0.0 } else { value };
        }
        values[place] = first_of_run;
    }
}

/// Halves the smallest positive value, for use as a pseudocount. The result never rounds to zero, whose log is
/// infinite.
pub fn half_offset(smallest: f64) -> f64 {
    (smallest / 2.0).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_removed() {
        let mut amounts = [0.1 + 0.2, 0.3, 0.300_000_001, 1e-20, 2e-20];
        restore_ties(&mut amounts, false);
        assert_eq!(amounts, [0.3, 0.3, 0.300_000_001, 1e-20, 2e-20]);

        let mut logs = [1e-15, -2e-15, 1e-9];
        restore_ties(&mut logs, true);
        assert_eq!(logs, [0.0, 0.0, 1e-9]);
    }
}
