//! How well ridge logistic regression tells two groups apart, on subjects that it was not fitted to.
//!
//! The model is solved in its dual form, from the distances between samples, so the number of features
//! costs nothing. The intercept is free, so the distances lose nothing that the model needs.

use super::Triangle;
use crate::numeric::vector::{add_scaled, dot};

/// The inverse strength of the penalty, as scikit-learn's `C`.
const SLACK: f64 = 0.01;
/// So large a prior variance leaves the intercept free.
const INTERCEPT_VARIANCE: f64 = 1e6;
const TOLERANCE: f64 = 1e-5;
/// Scores that are closer than this are tied, as far as the fit's precision can tell.
pub const TIED_WITHIN: f64 = 10.0 * TOLERANCE;

/// Each fit starts from the last. That saves time and, since the optimum is unique, carries nothing over.
pub struct Classifier<'a> {
    squares: &'a Triangle,
    is_test: &'a [bool],
    weights: Vec<f64>,
    /// Each sample's log odds of being in the test group.
    pub scores: Vec<f64>,
}

impl<'a> Classifier<'a> {
    pub fn new(squares: &'a Triangle, is_test: &'a [bool]) -> Self {
        Self { squares, is_test, weights: vec![0.0; is_test.len()], scores: vec![0.0; is_test.len()] }
    }

    fn kernel_times(&self, vector: &[f64]) -> Vec<f64> {
        let intercept = INTERCEPT_VARIANCE * vector.iter().sum::<f64>();
        self.squares.inner_products_times(vector).into_iter().map(|value| SLACK * value + intercept).collect()
    }

    /// Fits the samples that are not held out, by Newton's method, and scores all.
    pub fn fit(&mut self, is_held_out: impl Fn(usize) -> bool) {
        for _ in 0..60 {
            let at = |sample: usize| {
                if is_held_out(sample) {
                    return (-self.weights[sample], 0.0);
                }
                let chance = 1.0 / (1.0 + (-self.scores[sample]).exp());
                let error = f64::from(self.is_test[sample]) - chance;
                (error - self.weights[sample], (chance * (1.0 - chance)).sqrt())
            };
            let (mut step, roots): (Vec<f64>, Vec<f64>) = (0..self.is_test.len()).map(at).unzip();
            let gap = dot(&step, &step).sqrt();
            if gap <= TOLERANCE {
                return;
            }
            let scaled = |vector: &[f64]| -> Vec<f64> {
                vector.iter().zip(&roots).map(|(value, root)| value * root).collect()
            };
            let system = |vector: &[f64]| {
                let mut product = scaled(&self.kernel_times(&scaled(vector)));
                add_scaled(&mut product, 1.0, vector);
                product
            };
            let correction =
                scaled(&conjugate_gradients(system, scaled(&self.kernel_times(&step)), gap * gap.min(0.1)));
            add_scaled(&mut step, -1.0, &correction);
            let change = self.kernel_times(&step);
            // A whole step can overshoot where the groups are far apart.
            let length = (8.0 / change.iter().fold(0.0, |most, change| change.abs().max(most))).min(1.0);
            add_scaled(&mut self.weights, length, &step);
            add_scaled(&mut self.scores, length, &change);
        }
    }
}

fn conjugate_gradients(
    system: impl Fn(&[f64]) -> Vec<f64>,
    mut residual: Vec<f64>,
    tolerance: f64,
) -> Vec<f64> {
    let mut solution = vec![0.0; residual.len()];
    let mut direction = residual.clone();
    let mut size = dot(&residual, &residual);
    for _ in 0..500 {
        if size.sqrt() <= tolerance.max(TOLERANCE / 4.0) {
            break;
        }
        let product = system(&direction);
        let length = size / dot(&direction, &product);
        add_scaled(&mut solution, length, &direction);
        add_scaled(&mut residual, -length, &product);
        let last = std::mem::replace(&mut size, dot(&residual, &residual));
        direction
            .iter_mut()
            .zip(&residual)
            .for_each(|(direction, residual)| *direction = residual + size / last * *direction);
    }
    solution
}
