//! Principal coordinates: only the leading axes, by Lanczos iteration, so the cost is quadratic.

use nalgebra::DMatrix;
use rand::RngExt;

use super::Triangle;
use crate::numeric::random::{Purpose, stream};
use crate::numeric::vector::{add_scaled, dot};

const STEPS: usize = 64;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Ordination {
    pub axes: [Vec<f64>; 2],
    /// The first two eigenvalues and the lowest, each over the sum of all.
    pub shares: [f64; 3],
}

impl Ordination {
    /// Takes the squared distances of at least two samples. If all are the same, they lie at the origin and the shares are 0.
    pub fn new(squares: &Triangle) -> Self {
        let size = squares.size();
        let random = &mut stream(0, Purpose::Axes, 0);
        let trace = squares.cells.iter().sum::<f64>() / size as f64;
        let steps = STEPS.min(size);
        if trace == 0.0 {
            return Self { axes: [vec![0.0; size], vec![0.0; size]], shares: [0.0; 3] };
        }
        let mut basis: Vec<Vec<f64>> = Vec::new();
        let mut projected = DMatrix::zeros(steps, steps);
        let mut next = vec![0.0; size];
        for step in 0..steps {
            // Where the directions run out, as with equal eigenvalues, a random one goes on.
            let mut length = orthogonalise(&mut next, &basis);
            if length <= 1e-10 * trace {
                next.fill_with(|| random.random::<f64>() - 0.5);
                length = orthogonalise(&mut next, &basis);
            }
            basis.push(next.iter().map(|value| value / length).collect());
            next = squares.inner_products_times(&basis[step]);
            for other in step.saturating_sub(1)..=step {
                projected[(step, other)] = dot(&next, &basis[other]);
            }
        }
        let eigen = projected.symmetric_eigen();
        let mut order: Vec<usize> = (0..steps).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let shares = [0, 1, steps - 1].map(|rank| {
            Some(eigen.eigenvalues[order[rank]] / trace).filter(|share| share.abs() > 1e-12).unwrap_or(0.0)
        });
        let axis = |rank: usize| {
            let mut axis = vec![0.0; size];
            basis
                .iter()
                .zip(&eigen.eigenvectors.column(order[rank]))
                .for_each(|(direction, &weight)| add_scaled(&mut axis, weight, direction));
            // An axis has no sign of its own, so its longer tail points up.
            let factor =
                (shares[rank] * trace).max(0.0).sqrt().copysign(axis.iter().map(|value| value.powi(3)).sum());
            axis.into_iter().map(|value| value * factor).collect()
        };
        Self { axes: [0, 1].map(axis), shares }
    }
}

/// Takes the basis's directions out of a vector, and returns the length that is left.
fn orthogonalise(vector: &mut [f64], basis: &[Vec<f64>]) -> f64 {
    for direction in basis.iter().chain(basis) {
        add_scaled(vector, -dot(direction, vector), direction);
    }
    dot(vector, vector).sqrt()
}
