//! A symmetric matrix with a zero diagonal, of which only the lower half is stored.

use crate::numeric::vector::{add_scaled, centre, dot};

#[derive(Debug, Clone)]
pub struct Triangle {
    size: usize,
    pub cells: Vec<f64>,
}

impl Triangle {
    /// `fill` gets each index, and its zeroed cells to the indices before it.
    pub fn new(size: usize, mut fill: impl FnMut(usize, &mut [f64])) -> Self {
        let mut cells = vec![0.0; size * size.saturating_sub(1) / 2];
        (1..size).for_each(|index| fill(index, &mut cells[index * (index - 1) / 2..][..index]));
        Self { size, cells }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The cells between one index and those before it.
    pub fn row(&self, index: usize) -> &[f64] {
        &self.cells[index * index.saturating_sub(1) / 2..][..index]
    }

    #[must_use]
    pub fn squared(mut self) -> Self {
        self.cells.iter_mut().for_each(|cell| *cell *= *cell);
        self
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.size];
        for index in 0..self.size {
            add_scaled(&mut product, vector[index], self.row(index));
            product[index] += dot(self.row(index), &vector[..index]);
        }
        product
    }

    /// Takes the cells for squared distances, and multiplies by the points' centred inner products (Gower's matrix).
    pub fn inner_products_times(&self, vector: &[f64]) -> Vec<f64> {
        let mut centred = vector.to_vec();
        centre(&mut centred);
        let mut product = self.times(&centred);
        centre(&mut product);
        product.iter_mut().for_each(|value| *value *= -0.5);
        product
    }
}
