//! How well a set of findings matches the true markers.

use crate::numeric::Sorted;
use crate::numeric::vector::{mean, variance};

#[derive(Debug, Clone, Copy)]
pub struct Score {
    /// The number of findings that are true markers.
    pub hits: f64,
    /// The number of findings, true or false.
    pub found: f64,
    /// The number of true markers, found or not.
    pub markers: f64,
}

/// A measure of success: its column's name, its title, and the function that computes it. Each gives 0 in place of
/// 0/0.
pub type Measure = (&'static str, &'static str, fn(Score) -> f64);

pub const F1: Measure = ("f1", "F1", |score| 2.0 * score.hits / (score.found + score.markers).max(1.0));
pub const PRECISION: Measure = ("precision", "Precision", |score| score.hits / score.found.max(1.0));
pub const RECALL: Measure = ("recall", "Recall", |score| score.hits / score.markers.max(1.0));
pub const FDR: Measure =
    ("fdr", "False discovery rate", |score| (score.found - score.hits) / score.found.max(1.0));

fn measured(scores: &[Score], (_, _, compute): Measure) -> Vec<f64> {
    scores.iter().copied().map(compute).collect()
}

/// Returns the median of a measure, then its first and third quartiles. All are NaN if there are no scores.
pub fn quartiles(scores: &[Score], measure: Measure) -> [f64; 3] {
    let values = Sorted::new(&measured(scores, measure));
    [0.5, 0.25, 0.75]
        .map(|probability| if scores.is_empty() { f64::NAN } else { values.quantile(probability) })
}

/// Returns the mean of a measure, then the values two standard errors below and above it.
pub fn mean_and_error(scores: &[Score], measure: Measure) -> [f64; 3] {
    let values = measured(scores, measure);
    [0.0, -2.0, 2.0].map(|errors| {
        mean(&values)
            + if errors == 0.0 { 0.0 } else { errors * (variance(&values) / values.len() as f64).sqrt() }
    })
}

/// Estimates the Monte Carlo error of the median, as half the distance between the quantiles that lie one binomial
/// standard deviation to either side of it.
pub fn median_error(scores: &[Score], measure: Measure) -> f64 {
    let values = Sorted::new(&measured(scores, measure));
    let reach = 0.5 / (scores.len() as f64).sqrt();
    if scores.len() < 2 {
        f64::NAN
    } else {
        (values.quantile(0.5 + reach) - values.quantile(0.5 - reach)) / 2.0
    }
}
