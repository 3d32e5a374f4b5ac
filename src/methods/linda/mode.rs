//! The mode of the features' coefficients, found as the R package modeest finds it for LinDA.

use crate::numeric::Sorted;
use crate::numeric::vector::{dot, mean, variance};

const MOST_SHIFTS: usize = 1000;

/// Climbs a Gaussian kernel density by mean shift, from the mean of the shortest half of the values.
pub(super) fn mode(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let Some(bandwidth) = bandwidth(&values) else { return values[0] };
    let mut mode = mean(shortest_half(&values));
    for _ in 0..MOST_SHIFTS {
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

/// Applies Silverman's rule of thumb. Values that are all the same have no bandwidth.
fn bandwidth(values: &[f64]) -> Option<f64> {
    let sorted = Sorted::new(values);
    let deviation = variance(values).sqrt();
    let by_quartiles = (sorted.quantile(0.75) - sorted.quantile(0.25)) / 1.34;
    let spread = [deviation.min(by_quartiles), deviation].into_iter().find(|&spread| spread > 0.0)?;
    Some(0.9 * spread * (values.len() as f64).powf(-0.2))
}

/// Where several halves are equally short, it takes the one that starts at the mean of their starts.
fn shortest_half(ascending: &[f64]) -> &[f64] {
    let half = ascending.len().div_ceil(2);
    let ranges: Vec<f64> = ascending.windows(half).map(|run| run[half - 1] - run[0]).collect();
    let least = ranges.iter().copied().fold(f64::INFINITY, f64::min);
    let starts: Vec<f64> =
        (0..ranges.len()).filter(|&start| ranges[start] == least).map(|start| start as f64).collect();
    &ascending[mean(&starts) as usize..][..half]
}
