//! The bias of one column: the centre of the null part in a mixture of null, lower and higher features.

use crate::numeric::Sorted;
use crate::numeric::vector::{mean, variance};

/// Real data often reach this limit, and the R package's answer is the value there.
const MOST_ROUNDS: usize = 100;
const TOLERANCE: f64 = 1e-5;

pub struct Bias {
    pub delta: f64,
    pub variance: f64,
}

#[derive(Clone, Copy)]
struct Part {
    share: f64,
    shift: f64,
    /// Added to each feature's own variance.
    spread: f64,
}

/// From each feature's coefficient and its variance.
pub fn bias(features: &[(f64, f64)]) -> Bias {
    let coefficients: Vec<f64> = features.iter().map(|feature| feature.0).collect();
    let sorted = Sorted::new(&coefficients);
    let (mut delta, mut parts) = start(&coefficients, &sorted);
    let mut memberships = [(); 3].map(|()| vec![0.0; features.len()]);
    for _ in 0..MOST_ROUNDS {
        // For each part: the sum of the weights, and of the weights times the coefficients.
        let mut sums = [[0.0; 2]; 3];
        for (index, &(coefficient, own)) in features.iter().enumerate() {
            let densities = parts.map(|Part { share, shift, spread }| {
                share * (-(coefficient - delta - shift).powi(2) / (2.0 * (own + spread))).exp()
                    / (own + spread).sqrt()
            });
            let total: f64 = densities.iter().sum();
            for part in 0..3 {
                let membership = if total > 0.0 { densities[part] / total } else { 0.0 };
                let weight = membership / (own + parts[part].spread);
                memberships[part][index] = membership;
                sums[part] = [sums[part][0] + weight, sums[part][1] + weight * coefficient];
            }
        }
        let pull: f64 = sums.iter().zip(parts).map(|([weight, sum], part)| sum - weight * part.shift).sum();
        let next_delta = pull / sums.iter().map(|[weight, _]| weight).sum::<f64>();
        // `min` and `max` pass over the NaN of an empty part.
        let shift = |part: usize| sums[part][1] / sums[part][0] - delta;
        let shifts = [0.0, shift(1).min(0.0), shift(2).max(0.0)];
        let next: [Part; 3] = std::array::from_fn(|part| Part {
            share: mean(&memberships[part]),
            shift: shifts[part],
            spread: if part == 0 {
                0.0
            } else {
                likeliest_spread(features, &memberships[part], delta + parts[part].shift, parts[part].spread)
            },
        });
        let moves = parts
            .iter()
            .zip(next)
            .flat_map(|(a, b)| [a.share - b.share, a.shift - b.shift, a.spread - b.spread]);
        let change: f64 = moves.chain([delta - next_delta]).map(|step| step * step).sum();
        (delta, parts) = (next_delta, next);
        if change.sqrt() <= TOLERANCE {
            break;
        }
    }
    let [low, high] =
        [parts[1].share, 1.0 - parts[2].share].map(|share| sorted.quantile(share.clamp(0.0, 1.0)));
    let part_of = |coefficient: f64| if coefficient >= high { 2 } else { usize::from(coefficient < low) };
    let precision: f64 =
        features.iter().map(|&(coefficient, own)| (own + parts[part_of(coefficient)].spread).recip()).sum();
    Bias { delta, variance: precision.recip() }
}

fn start(coefficients: &[f64], sorted: &Sorted) -> (f64, [Part; 3]) {
    let those = |keep: &dyn Fn(f64) -> bool| -> Vec<f64> {
        coefficients.iter().copied().filter(|&value| keep(value)).collect()
    };
    let [least, low, first, third, high, most] =
        [0.0, 0.125, 0.25, 0.75, 0.875, 1.0].map(|share| sorted.quantile(share));
    let tail = |values: Vec<f64>, end: f64| Part {
        share: 0.125,
        shift: if values.is_empty() { end } else { mean(&values) },
        spread: Some(variance(&values)).filter(|&spread| spread > 0.0).unwrap_or(1.0),
    };
    let middle = those(&|value| first <= value && value <= third);
    let null = Part { share: 0.75, shift: 0.0, spread: 0.0 };
    (
        mean(if middle.is_empty() { coefficients } else { &middle }),
        [null, tail(those(&|value| value < low), least), tail(those(&|value| value > high), most)],
    )
}

/// The nearest maximum of a part's likelihood in its spread, by Newton's method within a bracket.
/// The R package's simplex search finds the same point, with forty passes of logs to these three of divisions.
fn likeliest_spread(features: &[(f64, f64)], memberships: &[f64], centre: f64, mut spread: f64) -> f64 {
    let (mut low, mut high) = (0.0, f64::INFINITY);
    for _ in 0..100 {
        let (mut slope, mut curve) = (0.0, 0.0);
        for (&(coefficient, own), membership) in features.iter().zip(memberships) {
            let precision = (own + spread).recip();
            let excess = (coefficient - centre).powi(2) * precision;
            slope += membership * precision * (1.0 - excess);
            curve += membership * precision * precision * (2.0 * excess - 1.0);
        }
        if slope == 0.0 || (slope > 0.0 && spread == 0.0) {
            break;
        }
        (low, high) = if slope > 0.0 { (low, spread) } else { (spread, high) };
        let next = match spread - slope / curve {
            newton if curve > 0.0 && low <= newton && newton <= high => newton,
            _ if high.is_infinite() => 2.0 * spread + 1e-3,
            _ if low == 0.0 && high < 1e-9 => 0.0,
            _ => low.midpoint(high),
        };
        let step = (next - std::mem::replace(&mut spread, next)).abs();
        if step <= 1e-7 * spread {
            break;
        }
    }
    spread
}
