//! Ordinary least squares, factorised once for many responses.
//!
//! R's `lm` drops, from left to right, each column that depends on those before it. The models' results
//! rest on that order, which a pivoting QR would not keep.

use super::vector::{add_scaled, dot};

/// A column is dependent if less than this share of its length is left by those before it.
const DEPENDENCE_TOLERANCE: f64 = 1e-7;

pub struct LeastSquares {
    /// The orthonormal directions from Gram-Schmidt, each with the weights that combine the design's columns into
    /// it.
    basis: Vec<(Vec<f64>, Vec<f64>)>,
    /// The diagonal of the inverse of X'X, which scales each coefficient's variance. It is NaN for a dependent
    /// column.
    variance_factors: Vec<f64>,
    rows: usize,
}

impl LeastSquares {
    pub fn new(columns: Vec<Vec<f64>>) -> Self {
        let mut fit =
            Self { basis: Vec::new(), variance_factors: vec![0.0; columns.len()], rows: columns[0].len() };
        for (index, mut column) in columns.into_iter().enumerate() {
            let length = dot(&column, &column).sqrt();
            let mut weights = vec![0.0; fit.variance_factors.len()];
            weights[index] = 1.0;
            // The basis is gone through twice, because rounding leaves a little of each direction after the first
            // pass.
            for (direction, direction_weights) in fit.basis.iter().chain(&fit.basis) {
                let projection = dot(direction, &column);
                add_scaled(&mut column, -projection, direction);
                add_scaled(&mut weights, -projection, direction_weights);
            }
            let remaining_length = dot(&column, &column).sqrt();
            if remaining_length <= DEPENDENCE_TOLERANCE * length {
                fit.variance_factors[index] = f64::NAN;
                continue;
            }
            column.iter_mut().chain(&mut weights).for_each(|value| *value /= remaining_length);
            fit.variance_factors
                .iter_mut()
                .zip(&weights)
                .for_each(|(factor, weight)| *factor += weight * weight);
            fit.basis.push((column, weights));
        }
        fit
    }

    pub fn is_dependent(&self, column: usize) -> bool {
        self.variance_factors[column].is_nan()
    }

    /// Returns the residual degrees of freedom.
    pub fn degrees_of_freedom(&self) -> f64 {
        (self.rows - self.basis.len()) as f64
    }

    /// Returns the coefficients, with 0 for a dependent column. The response is overwritten with its residuals.
    pub fn fit(&self, response: &mut [f64]) -> Vec<f64> {
        let mut coefficients = vec![0.0; self.variance_factors.len()];
        for (direction, weights) in &self.basis {
            let projection = dot(direction, response);
            add_scaled(response, -projection, direction);
            add_scaled(&mut coefficients, projection, weights);
        }
        coefficients
    }

    /// Returns a coefficient's classical standard error, which assumes that all residuals have one variance.
    pub fn standard_error(&self, column: usize, residual_sum_of_squares: f64) -> f64 {
        (residual_sum_of_squares / self.degrees_of_freedom() * self.variance_factors[column]).sqrt()
    }
}
