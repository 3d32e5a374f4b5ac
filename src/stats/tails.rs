//! Two-sided tail probabilities, taken from the survival function so that tiny ones keep their digits.

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

/// Returns `2 P(Z > z)`, capped at 1. A continuity correction can make `z` negative, which then gives 1.
pub fn normal(z: f64) -> f64 {
    if z.is_nan() {
        return f64::NAN;
    }
    (2.0 * Normal::standard().sf(z)).min(1.0)
}

/// Returns the `z` at which [`normal`] equals `alpha`.
pub fn normal_critical(alpha: f64) -> f64 {
    -Normal::standard().inverse_cdf(alpha / 2.0)
}

/// Returns the two-sided p-value of a t statistic. It is NaN if the statistic is, as for zero divided by zero.
pub fn student(t: f64, degrees_of_freedom: f64) -> f64 {
    if t.is_nan() {
        return f64::NAN;
    } else if (t * t).is_infinite() {
        return 0.0;
    }
    StudentsT::new(0.0, 1.0, degrees_of_freedom)
        .map_or(f64::NAN, |distribution| (2.0 * distribution.sf(t.abs())).min(1.0))
}

/// Returns the upper tail of the chi-squared distribution, or 1 if there are no degrees of freedom.
pub fn chi_squared(statistic: f64, degrees_of_freedom: f64) -> f64 {
    ChiSquared::new(degrees_of_freedom).map_or(1.0, |distribution| distribution.sf(statistic))
}

/// Returns the `t` at which [`student`] equals `alpha`.
pub fn student_critical(alpha: f64, degrees_of_freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees_of_freedom)
        .map_or(f64::NAN, |distribution| -distribution.inverse_cdf(alpha / 2.0))
}
