//! What LinDA does to the counts before it regresses them: it may cap the outliers, and it gives the zeros a log.

use super::{Remark, Zeros};
use crate::methods::linear::ModelMatrix;
use crate::numeric::Sorted;
use crate::numeric::rounding::LOG_NOISE;
use crate::numeric::vector::dot;
use crate::stats::tails;
use crate::study::Sparse;

const PSEUDO_COUNT: f64 = 0.5;
const WINSOR_QUANTILE: f64 = 0.97;
/// Depth goes with a term if its p-value is at most this.
const DEPTH_MATTERS: f64 = 0.1;

/// The counts in log2, kept sparse until one feature is needed.
pub(super) struct LogCounts<'a> {
    counts: &'a Sparse,
    /// These are the logs of the stored cells, with any pseudo-count, for each feature.
    stored: Vec<Vec<f64>>,
    treatment: Treatment,
}

enum Treatment {
    NoZeros,
    PseudoCount,
    /// A zero becomes its sample's depth over that of the deepest sample that lacks the feature.
    Imputed {
        log_depths: Vec<f64>,
    },
}

impl<'a> LogCounts<'a> {
    pub fn new(counts: &'a Sparse, zeros: Zeros, matrix: &ModelMatrix) -> Self {
        let depths: Vec<f64> = counts.totals().into_iter().map(|total| total.max(1.0)).collect();
        let has_zeros = (0..counts.height()).any(|feature| counts.cells(feature).len() < counts.width());
        let treatment = if !has_zeros {
            Treatment::NoZeros
        } else if zeros == Zeros::Impute || (zeros == Zeros::Adaptive && depth_matters(matrix, &depths)) {
            Treatment::Imputed { log_depths: depths.into_iter().map(f64::log2).collect() }
        } else {
            Treatment::PseudoCount
        };
        let added = if matches!(treatment, Treatment::PseudoCount) { PSEUDO_COUNT } else { 0.0 };
        let logs_of = |feature| counts.row(feature).1.iter().map(|count| (count + added).log2()).collect();
        Self { counts, stored: (0..counts.height()).map(logs_of).collect(), treatment }
    }

    /// Gives one feature's log in every sample.
    pub fn of(&self, feature: usize) -> Vec<f64> {
        let samples = self.counts.row(feature).0;
        let mut logs = match &self.treatment {
            Treatment::Imputed { log_depths } => {
                let mut logs = log_depths.clone();
                samples.iter().for_each(|&sample| logs[sample as usize] = 0.0);
                let deepest = logs.iter().copied().fold(0.0, f64::max);
                logs.iter_mut().for_each(|log| *log -= deepest);
                logs
            }
            Treatment::NoZeros | Treatment::PseudoCount => vec![PSEUDO_COUNT.log2(); self.counts.width()],
        };
        for (&sample, &log) in samples.iter().zip(&self.stored[feature]) {
            logs[sample as usize] = log;
        }
        logs
    }

    pub fn remark(&self) -> Option<Remark> {
        match self.treatment {
            Treatment::NoZeros => None,
            Treatment::PseudoCount => Some(Remark::PseudoCount),
            Treatment::Imputed { .. } => Some(Remark::Imputed),
        }
    }
}

/// Caps each feature's shares at their 97th percentile, and turns them back into whole reads.
pub(super) fn winsorised(counts: &Sparse) -> Sparse {
    let depths = counts.totals();
    let mut capped = Sparse::new(counts.width());
    for feature in 0..counts.height() {
        let shares: Vec<f64> =
            counts.cells(feature).map(|(sample, count)| count / depths[sample as usize]).collect();
        let cap = Sorted::padded(&shares, depths.len()).quantile(WINSOR_QUANTILE);
        for (&sample, share) in counts.row(feature).0.iter().zip(shares) {
            capped.push(sample, (share.min(cap) * depths[sample as usize]).round_ties_even());
        }
        capped.end_row();
    }
    capped
}

/// Whether the log depth goes with any reported term, in which case a pseudo-count would bias that term.
fn depth_matters(matrix: &ModelMatrix, depths: &[f64]) -> bool {
    let least_squares = &matrix.least_squares;
    let mut logs: Vec<f64> = depths.iter().map(|depth| depth.ln()).collect();
    let coefficients = least_squares.fit(&mut logs);
    let goes_with_depth = |column: usize| {
        let t = coefficients[column] / least_squares.standard_error(column, dot(&logs, &logs));
        // In a rarefied table both parts of t are rounding error.
        coefficients[column].abs() > LOG_NOISE
            && tails::student(t, least_squares.degrees_of_freedom()) <= DEPTH_MATTERS
    };
    matrix.reported.clone().any(goes_with_depth)
}
