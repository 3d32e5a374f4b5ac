//! How well a set of findings matches the true markers.

use crate::numeric::Sorted;
use crate::numeric::vector::{mean, variance};

#[derive(Debug, Clone, Copy)]
pub struct Score {
    /// Findings that are true.
    pub hits: f64,
    pub found: f64,
    pub markers: f64,
}

/// Its column's name, its title, and how it is worked out. Each is 0 where it would be 0/0.
pub type Measure = (&'static str, &'static str, fn(Score) -> f64);

pub const F1: Measure = ("f1", "F1", |score| 2.0 * score.hits / (score.found + score.markers).max(1.0));
pub const PRECISION: Measure = ("precision", "Precision", |score| score.hits / score.found.max(1.0));
pub const RECALL: Measure = ("recall", "Recall", |score| score.hits / score.markers.max(1.0));
pub const FDR: Measure =
    ("fdr", "False discovery rate", |score| (score.found - score.hits) / score.found.max(1.0));

/// The median, then the first and third quartile. NaN without scores.
pub fn quartiles(scores: &[Score], (_, _, measure): Measure) -> [f64; 3] {
    let values = Sorted::new(&scores.iter().copied().map(measure).collect::<Vec<_>>());
    [0.5, 0.25, 0.75]
        .map(|probability| if scores.is_empty() { f64::NAN } else { values.quantile(probability) })
}

/// The mean, then two standard errors below and above it.
pub fn mean_and_error(scores: &[Score], (_, _, measure): Measure) -> [f64; 3] {
    let values: Vec<f64> = scores.iter().copied().map(measure).collect();
    [0.0, -2.0, 2.0].map(|errors| {
        mean(&values)
            + if errors == 0.0 { 0.0 } else { errors * (variance(&values) / values.len() as f64).sqrt() }
    })
}

/// The Monte Carlo error of the median: half the span of one binomial deviation around it.
pub fn median_error(scores: &[Score], (_, _, measure): Measure) -> f64 {
    let values = Sorted::new(&scores.iter().copied().map(measure).collect::<Vec<_>>());
    let reach = 0.5 / (scores.len() as f64).sqrt();
    if scores.len() < 2 {
        f64::NAN
    } else {
        (values.quantile(0.5 + reach) - values.quantile(0.5 - reach)) / 2.0
    }
}
