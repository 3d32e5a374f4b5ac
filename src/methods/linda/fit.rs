//! Regressing CLR values, and taking the mode of the coefficients for the bias that they share.

use super::{Options, Remark, Zeros};
use crate::methods::Flaw;
use crate::methods::linear::{Estimate, Fit, Fitted, ModelError, ModelMatrix, adjust};
use crate::numeric::Sorted;
use crate::numeric::rounding::LOG_NOISE;
use crate::numeric::vector::{add_scaled, dot, mean, variance};
use crate::stats::tails;
use crate::study::Sparse;

const PSEUDO_COUNT: f64 = 0.5;
const WINSOR_QUANTILE: f64 = 0.97;
/// Depth goes with a term if its p-value is at most this.
const DEPTH_MATTERS: f64 = 0.1;

pub(super) fn fit(fit: &Fit<Options>) -> Result<Fitted<Remark>, ModelError> {
    let matrix = ModelMatrix::new(fit.variables, true)?;
    let (least_squares, features) = (&matrix.least_squares, fit.features());
    let counts = if fit.options.winsorise {
        &winsorised(fit.counts, &fit.counts.totals())
    } else {
        fit.counts
    };
    let totals: Vec<f64> = counts.totals().into_iter().map(|total| total.max(1.0)).collect();
    let has_zeros = counts.values().len() < features * totals.len();
    let imputes = match fit.options.zeros {
        Zeros::Adaptive => depth_matters(&matrix, &totals),
        zeros => zeros == Zeros::Impute,
    };
    let logs = |feature: usize| {
        let mut row = counts.dense_row(feature);
        let deepest = row
            .iter()
            .zip(&totals)
            .filter(|(count, _)| **count == 0.0)
            .fold(0.0, |deepest, (_, &total)| total.max(deepest));
        for (count, total) in row.iter_mut().zip(&totals) {
            *count = match (has_zeros, imputes) {
                (true, false) => *count + PSEUDO_COUNT,
                _ if *count == 0.0 => total / deepest,
                _ => *count,
            }
            .log2();
        }
        row
    };
    let mut centres = vec![0.0; totals.len()];
    (0..features).for_each(|feature| add_scaled(&mut centres, 1.0 / features as f64, &logs(feature)));
    let regress = |feature: usize| {
        let mut ratios = logs(feature);
        add_scaled(&mut ratios, -1.0, &centres);
        (least_squares.fit(&mut ratios), dot(&ratios, &ratios))
    };
    let fits: Vec<(Vec<f64>, f64)> = (0..features).map(regress).collect();
    let base_total: f64 = fits.iter().map(|(coefficients, _)| coefficients[0].exp2()).sum();

    let term = |column: usize| {
        let bias = mode(fits.iter().map(|(coefficients, _)| coefficients[column]).collect());
        let estimate = |(coefficients, squares): &(Vec<f64>, f64)| {
            let (lfc, se, freedom) = (
                coefficients[column] - bias,
                least_squares.standard_error(column, *squares),
                least_squares.degrees_of_freedom(),
            );
            if se <= LOG_NOISE {
                return Estimate::untested(Flaw::NoVariation);
            }
            let further = vec![lfc / se, freedom, coefficients[0].exp2() / base_total * 1e6];
            Estimate { further, ..Estimate::new(lfc, se, freedom, tails::student(lfc / se, freedom)) }
        };
        let mut estimates: Vec<Estimate> = fits.iter().map(estimate).collect();
        adjust(&mut estimates);
        estimates
    };
    let mut remarks = Vec::from_iter(fit.options.winsorise.then_some(Remark::Winsorised));
    remarks.extend(has_zeros.then_some(if imputes { Remark::Imputed } else { Remark::PseudoCount }));
    Ok(matrix.fitted(matrix.reported.clone().map(term).collect(), &["stat", "df", "base_mean"], remarks))
}

fn winsorised(counts: &Sparse, totals: &[f64]) -> Sparse {
    let mut capped = Sparse::new(counts.width());
    for feature in 0..counts.height() {
        let shares: Vec<f64> =
            counts.cells(feature).map(|(sample, count)| count / totals[sample as usize]).collect();
        let cap = Sorted::padded(&shares, totals.len()).quantile(WINSOR_QUANTILE);
        let samples = counts.row(feature).0.iter().zip(shares);
        capped.push_row(
            samples.map(|(&sample, share)| {
                (sample, (share.min(cap) * totals[sample as usize]).round_ties_even())
            }),
        );
    }
    capped
}

fn depth_matters(matrix: &ModelMatrix, totals: &[f64]) -> bool {
    let (least_squares, mut logs) =
        (&matrix.least_squares, totals.iter().map(|total| total.ln()).collect::<Vec<_>>());
    let coefficients = least_squares.fit(&mut logs);
    let goes_with_depth = |column: usize| {
        let t = coefficients[column] / least_squares.standard_error(column, dot(&logs, &logs));
        // In a rarefied table both parts of t are rounding error.
        coefficients[column].abs() > LOG_NOISE && tails::student(t, least_squares.degrees_of_freedom()) <= DEPTH_MATTERS
    };
    matrix.reported.clone().any(goes_with_depth)
}

/// Gaussian mean shift from the mean of the shortest half.
fn mode(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let (sorted, deviation) = (Sorted::new(&values), variance(&values).sqrt());
    let spreads = [deviation.min((sorted.quantile(0.75) - sorted.quantile(0.25)) / 1.34), deviation];
    let Some(spread) = spreads.into_iter().find(|&spread| spread > 0.0) else { return values[0] };
    let bandwidth = 0.9 * spread * (values.len() as f64).powf(-0.2);

    let half = values.len().div_ceil(2);
    let ranges: Vec<f64> = values.windows(half).map(|run| run[half - 1] - run[0]).collect();
    let least = ranges.iter().copied().fold(f64::INFINITY, f64::min);
    let shortest: Vec<f64> =
        (0..).zip(ranges).filter(|&(_, range)| range == least).map(|(start, _)| f64::from(start)).collect();
    let mut mode = mean(&values[mean(&shortest) as usize..][..half]);
    for _ in 0..1000 {
        let weights: Vec<f64> =
            values.iter().map(|value| (-((value - mode) / bandwidth).powi(2) / 2.0).exp()).collect();
        let next = dot(&values, &weights) / weights.iter().sum::<f64>();
        if next == mode || next.is_nan() || (next / mode - 1.0).abs() < f64::EPSILON.sqrt() {
            break;
        }
        mode = next;
    }
    mode
}
