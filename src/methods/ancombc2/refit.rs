//! The sensitivity check of ANCOMBC 2.10 and later: three more runs, each with a pseudo-count added to every count.
//!
//! With a pseudo-count nothing is missing, so every feature has the same design and a run has a closed form. The
//! alternating fit settles at once on the ordinary coefficients, and a sample's offset is the mean of the features'
//! residuals there. The sampling fractions are those offsets plus the design times the bias, so the last fit gives
//! the ordinary coefficients less the bias, with the same residuals. Each term therefore needs only its own bias.

use super::fit::Model;
use super::wald::{self, Coefficient};
use super::{Ancombc2, mixture};
use crate::methods::linear::{Estimate, LinearModel, ModelError};
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::study::Sparse;

const PSEUDO_COUNTS: [f64; 3] = [1.0, 0.5, 0.1];
const RUNS: usize = 1 + PSEUDO_COUNTS.len();

/// A feature passes if its adjusted p-values of all four runs lie on one side of the level. Its score is the share
/// of the runs in which that value is above the level.
pub(super) fn check(model: &Model, terms: &mut [Vec<Estimate>]) -> Result<(), ModelError> {
    let criteria = model.fit.criteria;
    let is_above = |estimate: &Estimate, adjustment| estimate.p_values[adjustment] > criteria.alpha();
    if criteria.only_markers && terms.iter().flatten().all(|estimate| is_above(estimate, Adjustment::None)) {
        return Ok(());
    }
    let of_main_run = |estimate| ByAdjustment::new(|adjustment| usize::from(is_above(estimate, adjustment)));
    let mut runs_above: Vec<ByAdjustment<usize>> = terms.iter().flatten().map(of_main_run).collect();
    for pseudo_count in PSEUDO_COUNTS {
        for (runs, refitted) in runs_above.iter_mut().zip(run(model, pseudo_count)?) {
            for adjustment in Adjustment::ALL {
                runs[adjustment] += usize::from(is_above(&refitted, adjustment));
            }
        }
    }
    let in_use = Ancombc2::adjustment(criteria, model.matrix.is_two_groups());
    for (estimate, runs) in terms.iter_mut().flatten().zip(runs_above) {
        estimate.is_robust = Some(ByAdjustment::new(|adjustment| matches!(runs[adjustment], 0 | RUNS)));
        estimate.further.push(runs[in_use] as f64 / RUNS as f64);
    }
    Ok(())
}

/// A marker must reach the level in all three of these quick runs. Under shuffled labels, few features do so in one.
pub(super) fn has_candidates(model: &Model) -> Result<bool, ModelError> {
    let criteria = model.fit.criteria;
    let adjustment = Ancombc2::adjustment(criteria, model.matrix.is_two_groups());
    let mut candidates: Vec<usize> = (0..model.columns().len() * model.tested.len()).collect();
    for pseudo_count in PSEUDO_COUNTS {
        let estimates = run(model, pseudo_count)?;
        candidates.retain(|&place| estimates[place].p_values[adjustment] <= criteria.alpha());
        if candidates.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Gives the tested features' estimates for each wanted column in turn.
fn run(model: &Model, pseudo_count: f64) -> Result<Vec<Estimate>, ModelError> {
    let finest_logs = logs(model.fit.finest_counts(), pseudo_count);
    let mut offsets = finest_logs.totals();
    offsets.iter_mut().for_each(|sum| *sum /= finest_logs.height() as f64);
    model.matrix.least_squares.fit(&mut offsets);

    let finest = regress(model, &finest_logs, &offsets);
    let summed = model.fit.unsummed.map(|_| regress(model, &logs(model.fit.counts, pseudo_count), &offsets));
    let mut estimates = Vec::new();
    for (of_finest, of_tested) in finest.iter().zip(summed.as_ref().unwrap_or(&finest)) {
        let bias = mixture::bias(of_finest)?;
        let correct =
            |&row: &usize| Coefficient { value: of_tested[row].value - bias.delta, ..of_tested[row] };
        let corrected: Vec<Coefficient> = model.tested.iter().map(correct).collect();
        estimates.extend(wald::test(&corrected, bias.variance));
    }
    Ok(estimates)
}

/// Each log is taken less that of the pseudo-count. That moves only the intercept, and keeps the table sparse.
fn logs(counts: &Sparse, pseudo_count: f64) -> Sparse {
    let mut logs = counts.clone();
    logs.update(|_, count| (1.0 + count / pseudo_count).ln());
    logs
}

/// Regresses each row, less the samples' offsets. It gives the rows' coefficients for each wanted column.
fn regress(model: &Model, logs: &Sparse, offsets: &[f64]) -> Vec<Vec<Coefficient>> {
    let least_squares = &model.matrix.least_squares;
    let mut by_column = vec![Vec::new(); model.columns().len()];
    let mut residuals = Vec::new();
    for row in 0..logs.height() {
        residuals.clear();
        residuals.extend(offsets.iter().map(|offset| -offset));
        for (sample, log) in logs.cells(row) {
            residuals[sample as usize] += log;
        }
        let values = least_squares.fit(&mut residuals);
        residuals.iter_mut().for_each(|residual| *residual *= *residual);
        for (column, coefficients) in model.columns().zip(&mut by_column) {
            coefficients.push(Coefficient {
                value: values[column],
                variance: model.sandwich.variance_from_all_squares(column, &residuals),
                degrees_of_freedom: least_squares.degrees_of_freedom(),
            });
        }
    }
    by_column
}
