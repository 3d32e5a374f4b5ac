//! The bias of one term, which is the centre of the null part in a mixture of null, lower and higher features.
//!
//! The mixture is fitted by expectation and maximisation. Most of a refit's time goes here, so the features are
//! taken two at a time, in the lanes of one SIMD value.

use wide::f64x2;

use super::wald::Coefficient;
use crate::methods::linear::ModelError;
use crate::numeric::Sorted;
use crate::numeric::rounding::LOG_NOISE;
use crate::numeric::vector::{mean, variance};

/// Real data often reach this limit, and the R package's answer is the value there.
const MOST_ROUNDS: usize = 100;
const TOLERANCE: f64 = 1e-5;
/// The search for a spread ends at a relative step of this size, which is a tenth of the R package's.
const SPREAD_TOLERANCE: f64 = 1e-7;
/// A step of Newton's method leaves an error of about its own square, so it can end the search sooner.
const NEWTON_TOLERANCE: f64 = 1e-4;
const MOST_SEARCH_STEPS: usize = 100;

/// The places of the mixture's parts.
const NULL: usize = 0;
const LOWER: usize = 1;
const HIGHER: usize = 2;

pub struct Bias {
    pub delta: f64,
    pub variance: f64,
}

#[derive(Clone, Copy)]
struct Part {
    share: f64,
    /// This is how far its centre lies from the bias.
    shift: f64,
    /// This is added to each feature's own variance.
    spread: f64,
}

#[derive(Clone, Copy)]
struct Mixture {
    delta: f64,
    parts: [Part; 3],
}

struct TwoFeatures {
    values: f64x2,
    variances: f64x2,
    /// This is 1 for a feature, and 0 for the spare lane beside the last of an odd number.
    presence: f64x2,
    /// These are the chances of belonging to each part.
    memberships: [f64x2; 3],
}

/// Estimates the bias from the coefficients that are defined.
///
/// # Errors
/// Fails if fewer than two are, or if one has no variance.
pub fn bias(coefficients: &[Coefficient]) -> Result<Bias, ModelError> {
    let defined: Vec<Coefficient> = coefficients.iter().copied().filter(|own| !own.value.is_nan()).collect();
    if defined.len() < 2 {
        return Err(ModelError::FewFeatures);
    }
    if defined.iter().any(|coefficient| coefficient.variance.sqrt() <= LOG_NOISE) {
        return Err(ModelError::ExactFit);
    }
    let values: Vec<f64> = defined.iter().map(|coefficient| coefficient.value).collect();
    let sorted = Sorted::new(&values);
    let mut features: Vec<TwoFeatures> = defined.chunks(2).map(TwoFeatures::new).collect();
    let mut mixture = Mixture::first_guess(&values, &sorted);
    for _ in 0..MOST_ROUNDS {
        let last = mixture;
        mixture = last.improved(&mut features, defined.len());
        if mixture.distance_from(&last) <= TOLERANCE {
            break;
        }
    }
    Ok(Bias { delta: mixture.delta, variance: mixture.variance_of_bias(&defined, &sorted) })
}

impl TwoFeatures {
    fn new(one_or_two: &[Coefficient]) -> Self {
        let first = one_or_two[0];
        let second = one_or_two[one_or_two.len() - 1];
        Self {
            values: f64x2::from_array([first.value, second.value]),
            variances: f64x2::from_array([first.variance, second.variance]),
            presence: f64x2::from_array([1.0, f64::from(one_or_two.len() == 2)]),
            memberships: [f64x2::ZERO; 3],
        }
    }
}

impl Mixture {
    /// As in the R package, the middle half gives the bias and the outer eighths give the other two parts.
    fn first_guess(values: &[f64], sorted: &Sorted) -> Self {
        let those = |keep: &dyn Fn(f64) -> bool| -> Vec<f64> {
            values.iter().copied().filter(|&value| keep(value)).collect()
        };
        let tail = |values: Vec<f64>, extreme: f64| Part {
            share: 0.125,
            shift: if values.is_empty() { extreme } else { mean(&values) },
            spread: Some(variance(&values)).filter(|&spread| spread > 0.0).unwrap_or(1.0),
        };
        let quartiles = sorted.quantile(0.25)..=sorted.quantile(0.75);
        let middle = those(&|value| quartiles.contains(&value));
        let low = sorted.quantile(0.125);
        let high = sorted.quantile(0.875);
        let parts = [
            Part { share: 0.75, shift: 0.0, spread: 0.0 },
            tail(those(&|value| value < low), sorted.quantile(0.0)),
            tail(those(&|value| value > high), sorted.quantile(1.0)),
        ];
        Self { delta: mean(if middle.is_empty() { values } else { &middle }), parts }
    }

    /// Makes one round. As in the R package, every new value comes from the old ones alone.
    fn improved(&self, features: &mut [TwoFeatures], count: usize) -> Self {
        let Self { delta, parts } = *self;
        let mut sizes = [f64x2::ZERO; 3];
        let mut weights = [f64x2::ZERO; 3];
        let mut weighted_values = [f64x2::ZERO; 3];
        for two in features.iter_mut() {
            let mut precisions = [f64x2::ZERO; 3];
            let mut densities = [f64x2::ZERO; 3];
            for (place, Part { share, shift, spread }) in parts.into_iter().enumerate() {
                let precision = f64x2::ONE / (two.variances + spread);
                let distance = two.values - (delta + shift);
                let exponents = (distance * distance * precision * -0.5).to_array();
                precisions[place] = precision;
                densities[place] = f64x2::from_array(exponents.map(f64::exp)) * precision.sqrt() * share;
            }
            // Where every density underflows, the feature belongs to no part.
            let total = densities[NULL] + densities[LOWER] + densities[HIGHER];
            let scale = two.presence / total.fast_max(f64x2::splat(f64::MIN_POSITIVE));
            for place in [NULL, LOWER, HIGHER] {
                let membership = densities[place] * scale;
                let weight = membership * precisions[place];
                two.memberships[place] = membership;
                sizes[place] += membership;
                weights[place] += weight;
                weighted_values[place] += weight * two.values;
            }
        }

        let weights = weights.map(f64x2::reduce_add);
        let weighted_values = weighted_values.map(f64x2::reduce_add);
        let pulls =
            [NULL, LOWER, HIGHER].map(|place| weighted_values[place] - weights[place] * parts[place].shift);
        let shift = |place: usize| weighted_values[place] / weights[place] - delta;
        // An empty part has a shift of NaN, which `min` and `max` turn into 0.
        let shifts = [0.0, shift(LOWER).min(0.0), shift(HIGHER).max(0.0)];
        let part = |place: usize| Part {
            share: sizes[place].reduce_add() / count as f64,
            shift: shifts[place],
            spread: if place == NULL { 0.0 } else { self.likeliest_spread(features, place) },
        };
        Self {
            delta: pulls.iter().sum::<f64>() / weights.iter().sum::<f64>(),
            parts: std::array::from_fn(part),
        }
    }

    /// Finds the nearest maximum of a part's likelihood in its spread, by Newton's method within a bracket.
    /// The R package's simplex search finds the same point, but needs far more passes over the features.
    fn likeliest_spread(&self, features: &[TwoFeatures], place: usize) -> f64 {
        let centre = self.delta + self.parts[place].shift;
        let mut spread = self.parts[place].spread;
        let mut low = 0.0;
        let mut high = f64::INFINITY;
        for _ in 0..MOST_SEARCH_STEPS {
            // These are the first two derivatives of twice the negative log likelihood.
            let mut slope = f64x2::ZERO;
            let mut curvature = f64x2::ZERO;
            for two in features {
                let precision = f64x2::ONE / (two.variances + spread);
                let distance = two.values - centre;
                let excess = distance * distance * precision;
                let weight = two.memberships[place] * precision;
                slope += weight * (f64x2::ONE - excess);
                curvature += weight * precision * (excess * 2.0 - 1.0);
            }
            let slope = slope.reduce_add();
            let curvature = curvature.reduce_add();
            if slope == 0.0 || (slope > 0.0 && spread == 0.0) {
                break;
            } else if slope > 0.0 {
                high = spread;
            } else {
                low = spread;
            }
            let by_newton = spread - slope / curvature;
            let trusts_newton = curvature > 0.0 && (low..=high).contains(&by_newton);
            let last = spread;
            spread = if trusts_newton {
                by_newton
            } else if high.is_infinite() {
                2.0 * spread + 1e-3
            } else if low == 0.0 && high < 1e-9 {
                0.0
            } else {
                low.midpoint(high)
            };
            let tolerance = if trusts_newton { NEWTON_TOLERANCE } else { SPREAD_TOLERANCE };
            if (spread - last).abs() <= tolerance * spread {
                break;
            }
        }
        spread
    }

    fn distance_from(&self, other: &Self) -> f64 {
        let of_part = |(a, b): (&Part, &Part)| [a.share - b.share, a.shift - b.shift, a.spread - b.spread];
        let moves = self.parts.iter().zip(&other.parts).flat_map(of_part).chain([self.delta - other.delta]);
        moves.map(|step| step * step).sum::<f64>().sqrt()
    }

    /// The features are dealt to the parts by their order, and the bias is then taken as a weighted mean of them.
    fn variance_of_bias(&self, coefficients: &[Coefficient], sorted: &Sorted) -> f64 {
        let low = sorted.quantile(self.parts[LOWER].share.clamp(0.0, 1.0));
        let high = sorted.quantile((1.0 - self.parts[HIGHER].share).clamp(0.0, 1.0));
        let precision = |coefficient: &Coefficient| {
            let place = match coefficient.value {
                value if value >= high => HIGHER,
                value if value < low => LOWER,
                _ => NULL,
            };
            (coefficient.variance + self.parts[place].spread).recip()
        };
        coefficients.iter().map(precision).sum::<f64>().recip()
    }
}
