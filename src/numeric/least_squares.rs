//! Ordinary least squares, factorised once for many responses.
//!
//! R's `lm` drops, from left to right, each column that depends on those before it. The models' results
//! rest on that order, which a pivoting QR would not keep.

use super::vector::{add_scaled, dot};

/// A column is dependent if less than this share of its length is left by those before it.
const DEPENDENT: f64 = 1e-7;

pub struct LeastSquares {
    /// Orthonormal, each with its weights on the columns.
    basis: Vec<(Vec<f64>, Vec<f64>)>,
    /// The diagonal of the inverse of X'X. NaN for a dependent column.
    spreads: Vec<f64>,
    rows: usize,
}

impl LeastSquares {
    pub fn new(columns: Vec<Vec<f64>>) -> Self {
        let mut fit = Self { basis: Vec::new(), spreads: vec![0.0; columns.len()], rows: columns[0].len() };
        for (index, mut column) in columns.into_iter().enumerate() {
            let length = dot(&column, &column).sqrt();
            let mut weights = vec![0.0; fit.spreads.len()];
            weights[index] = 1.0;
            // The second pass takes out what rounding left of the first.
            for (direction, its_weights) in fit.basis.iter().chain(&fit.basis) {
                let share = dot(direction, &column);
                add_scaled(&mut column, -share, direction);
                add_scaled(&mut weights, -share, its_weights);
            }
            let left = dot(&column, &column).sqrt();
            if left <= DEPENDENT * length {
                fit.spreads[index] = f64::NAN;
                continue;
            }
            column.iter_mut().chain(&mut weights).for_each(|value| *value /= left);
            fit.spreads.iter_mut().zip(&weights).for_each(|(spread, weight)| *spread += weight * weight);
            fit.basis.push((column, weights));
        }
        fit
    }

    pub fn is_dependent(&self, column: usize) -> bool {
        self.spreads[column].is_nan()
    }

    /// Of the residuals.
    pub fn degrees_of_freedom(&self) -> f64 {
        (self.rows - self.basis.len()) as f64
    }

    /// The coefficients, 0 for a dependent column. The response becomes its residuals.
    pub fn fit(&self, response: &mut [f64]) -> Vec<f64> {
        let mut coefficients = vec![0.0; self.spreads.len()];
        for (direction, weights) in &self.basis {
            let share = dot(direction, response);
            add_scaled(response, -share, direction);
            add_scaled(&mut coefficients, share, weights);
        }
        coefficients
    }

    /// The classical one, from the residuals' sum of squares.
    pub fn standard_error(&self, column: usize, squares: f64) -> f64 {
        (squares / self.degrees_of_freedom() * self.spreads[column]).sqrt()
    }
}
