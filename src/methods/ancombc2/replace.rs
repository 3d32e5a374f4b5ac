//! The sensitivity check of ANCOMBC 2.8: ordinary t-tests, with the zeros replaced by each of 0.01 to 0.5.
//!
//! A feature's logs are linear in the log of what replaces its zeros, so two regressions give all fifty tests.

use super::fit::Model;
use crate::methods::linear::Estimate;
use crate::numeric::vector::dot;
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::tails;

const REPLACEMENTS: usize = 50;

/// A feature passes if all fifty tests agree with its unadjusted verdict. Its score is the share of them whose
/// p-value is above the level.
pub(super) fn check(model: &Model, terms: &mut [Vec<Estimate>], sampling_fractions: &[f64]) {
    let criteria = model.fit.criteria;
    let least_squares = &model.matrix.least_squares;
    let critical = tails::student_critical(criteria.alpha(), least_squares.degrees_of_freedom());
    let log_replacements: Vec<f64> =
        (1..=REPLACEMENTS).map(|hundredths| (hundredths as f64 / 100.0).ln()).collect();
    let is_found = |estimate: &Estimate| estimate.p_values[Adjustment::None] <= criteria.alpha();

    for (place, &feature) in model.tested.iter().enumerate() {
        if criteria.only_markers && !terms.iter().any(|estimates| is_found(&estimates[place])) {
            continue;
        }
        let mut logs: Vec<f64> = sampling_fractions.iter().map(|fraction| -fraction).collect();
        let mut is_zero = vec![1.0; logs.len()];
        for (sample, count) in model.fit.counts.cells(feature) {
            logs[sample as usize] += count.ln();
            is_zero[sample as usize] = 0.0;
        }
        let bases = least_squares.fit(&mut logs);
        let slopes = least_squares.fit(&mut is_zero);
        // The residuals' sum of squares is a quadratic in the log of the replacement.
        let constant = dot(&logs, &logs);
        let linear = 2.0 * dot(&logs, &is_zero);
        let quadratic = dot(&is_zero, &is_zero);

        for (column, estimates) in model.columns().zip(&mut *terms) {
            let is_significant = |&&log: &&f64| {
                let error = least_squares.standard_error(column, constant + log * (linear + log * quadratic));
                (bases[column] + log * slopes[column]).abs() >= critical * error
            };
            let significant = log_replacements.iter().filter(is_significant).count();
            let estimate = &mut estimates[place];
            let is_robust = significant == if is_found(estimate) { REPLACEMENTS } else { 0 };
            estimate.is_robust = Some(ByAdjustment::new(|_| is_robust));
            estimate.further.push((REPLACEMENTS - significant) as f64 / REPLACEMENTS as f64);
        }
    }
}
