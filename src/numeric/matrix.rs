//! Small dense matrices.

use nalgebra::DMatrix;

/// Returns the pseudo-inverse of a symmetric matrix, and its rank. Eigenvalues up to `tolerance` times the largest
/// count as zero.
pub fn pseudo_inverse(matrix: DMatrix<f64>, tolerance: f64) -> (DMatrix<f64>, usize) {
    let mut eigen = matrix.symmetric_eigen();
    let least = tolerance * eigen.eigenvalues.amax();
    eigen.eigenvalues.apply(|value| *value = if *value > least { value.recip() } else { 0.0 });
    (eigen.recompose(), eigen.eigenvalues.iter().filter(|&&value| value != 0.0).count())
}
