//! The Wald tests of one term, which end every run.

use crate::methods::linear::{Estimate, adjust};
use crate::numeric::Sorted;
use crate::stats::tails;

/// This quantile of the variances is added to each, so that a tiny one cannot make a marker.
const REGULARISER: f64 = 0.05;

/// One feature's coefficient for one term. Its value is NaN where it is undefined.
#[derive(Clone, Copy)]
pub struct Coefficient {
    pub value: f64,
    /// This is the sandwich variance.
    pub variance: f64,
    pub degrees_of_freedom: f64,
}

/// Tests coefficients that were corrected by a bias of the given variance, and adjusts them as one family.
pub fn test(coefficients: &[Coefficient], bias_variance: f64) -> Vec<Estimate> {
    // The two errors may be fully correlated, so it is their standard deviations that add.
    let with_bias = |coefficient: &Coefficient| (coefficient.variance.sqrt() + bias_variance.sqrt()).powi(2);
    let variances: Vec<f64> = coefficients.iter().map(with_bias).collect();
    let floor = if variances.is_empty() { 0.0 } else { Sorted::new(&variances).quantile(REGULARISER) };
    let estimate = |(coefficient, variance): (&Coefficient, f64)| {
        let &Coefficient { value: lfc, degrees_of_freedom, .. } = coefficient;
        let se = if lfc.is_nan() { f64::NAN } else { (variance + floor).sqrt() };
        let is_testable = !lfc.is_nan() && degrees_of_freedom != 0.0;
        let p = if is_testable { tails::student(lfc / se, degrees_of_freedom) } else { 1.0 };
        Estimate {
            further: vec![lfc / se, degrees_of_freedom],
            ..Estimate::new(lfc, se, degrees_of_freedom, p)
        }
    };
    let mut estimates: Vec<Estimate> = coefficients.iter().zip(variances).map(estimate).collect();
    adjust(&mut estimates);
    estimates
}
