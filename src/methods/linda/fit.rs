//! Regressing CLR values, and taking the mode of the coefficients for the bias that they share.

use super::mode::mode;
use super::zeros::{LogCounts, winsorised};
use super::{Options, Remark};
use crate::methods::Flaw;
use crate::methods::linear::{Estimate, Fit, Fitted, ModelError, ModelMatrix, adjust};
use crate::numeric::rounding::LOG_NOISE;
use crate::numeric::vector::{add_scaled, dot};
use crate::stats::tails;

/// One feature's regression, before the bias is taken out.
struct Regression {
    coefficients: Vec<f64>,
    residual_squares: f64,
    /// This is its abundance at the intercept, on a scale that all features share.
    baseline: f64,
}

pub(super) fn fit(fit: &Fit<Options>) -> Result<Fitted<Remark>, ModelError> {
    let matrix = ModelMatrix::new(fit.variables, true)?;
    let counts = if fit.options.winsorise { &winsorised(fit.counts) } else { fit.counts };
    let logs = LogCounts::new(counts, fit.options.zeros, &matrix);

    let mut centres = vec![0.0; matrix.samples()];
    for feature in 0..fit.features() {
        add_scaled(&mut centres, 1.0 / fit.features() as f64, &logs.of(feature));
    }
    let regress = |feature: usize| {
        let mut ratios = logs.of(feature);
        add_scaled(&mut ratios, -1.0, &centres);
        let coefficients = matrix.least_squares.fit(&mut ratios);
        Regression { residual_squares: dot(&ratios, &ratios), baseline: coefficients[0].exp2(), coefficients }
    };
    let regressions: Vec<Regression> = (0..fit.features()).map(regress).collect();

    let terms = matrix.wanted_columns(fit.criteria).map(|column| test(&regressions, &matrix, column));
    let remarks = fit.options.winsorise.then_some(Remark::Winsorised).into_iter().chain(logs.remark());
    Ok(matrix.fitted(terms.collect(), &["stat", "df", "base_mean"], remarks.collect()))
}

/// Takes the bias out of one column's coefficients, and tests them as one family.
fn test(regressions: &[Regression], matrix: &ModelMatrix, column: usize) -> Vec<Estimate> {
    let degrees_of_freedom = matrix.least_squares.degrees_of_freedom();
    let bias = mode(regressions.iter().map(|regression| regression.coefficients[column]).collect());
    let baseline_total: f64 = regressions.iter().map(|regression| regression.baseline).sum();
    let estimate = |regression: &Regression| {
        let lfc = regression.coefficients[column] - bias;
        let se = matrix.least_squares.standard_error(column, regression.residual_squares);
        if se <= LOG_NOISE {
            return Estimate::untested(Flaw::NoVariation);
        }
        let p = tails::student(lfc / se, degrees_of_freedom);
        let further = vec![lfc / se, degrees_of_freedom, regression.baseline / baseline_total * 1e6];
        Estimate { further, ..Estimate::new(lfc, se, degrees_of_freedom, p) }
    };
    let mut estimates: Vec<Estimate> = regressions.iter().map(estimate).collect();
    adjust(&mut estimates);
    estimates
}
