//! Least squares on some of the rows of a sparse design, without a copy of those rows.
//!
//! [`super::LeastSquares`] keeps a basis as large as its design, which is too much where each of many responses
//! has rows of its own. This keeps only the Cholesky factor of X'X, and is quick enough to be made again.

use super::vector::{add_scaled, dot};

/// A column is dependent if less than this share of its sum of squares is left by those before it.
const DEPENDENCE_TOLERANCE: f64 = 1e-10;

/// One row of the design: the columns in which it is not zero, ascending, and its values there.
pub type DesignRow<'a> = (&'a [u32], &'a [f64]);

#[derive(Clone)]
pub struct NormalEquations {
    /// The Cholesky factor's lower triangle, row by row. The row and the column of a dependent term are zero.
    factor: Vec<f64>,
    terms: usize,
}

/// Returns the index at which a row of the packed lower triangle starts.
fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl NormalEquations {
    /// Factorises X'X without the terms in `left_out`. Like R's `lm`, it also drops, from left to right, each
    /// column that depends on those before it.
    pub fn new<'a>(terms: usize, rows: impl Iterator<Item = DesignRow<'a>>, left_out: &[usize]) -> Self {
        let mut factor = vec![0.0; row_start(terms)];
        for (columns, values) in rows {
            for (place, (&column, value)) in columns.iter().zip(values).enumerate() {
                for (&earlier, its_value) in columns[..=place].iter().zip(values) {
                    factor[row_start(column as usize) + earlier as usize] += value * its_value;
                }
            }
        }
        for term in 0..terms {
            let (done, rest) = factor.split_at_mut(row_start(term));
            let (row, diagonal) = rest[..=term].split_at_mut(term);
            substitute_forwards(done, row);
            let remainder = diagonal[0] - dot(row, row);
            if left_out.contains(&term) || remainder <= DEPENDENCE_TOLERANCE * diagonal[0] {
                rest[..=term].fill(0.0);
            } else {
                diagonal[0] = remainder.sqrt();
            }
        }
        Self { factor, terms }
    }

    /// Returns how many numbers the factor holds for so many terms, so that a caller can budget its memory.
    pub fn size(terms: usize) -> usize {
        row_start(terms)
    }

    pub fn is_dependent(&self, term: usize) -> bool {
        self.factor[row_start(term) + term] == 0.0
    }

    pub fn rank(&self) -> usize {
        (0..self.terms).filter(|&term| !self.is_dependent(term)).count()
    }

    /// Returns the coefficients, with 0 for a dependent term. The response is overwritten with its residuals.
    pub fn fit<'a>(
        &self,
        rows: impl Iterator<Item = DesignRow<'a>> + Clone,
        response: &mut [f64],
    ) -> Vec<f64> {
        let mut coefficients = vec![0.0; self.terms];
        for ((columns, values), response) in rows.clone().zip(&*response) {
            for (&column, value) in columns.iter().zip(values) {
                coefficients[column as usize] += value * response;
            }
        }
        substitute_forwards(&self.factor, &mut coefficients);
        for term in (0..self.terms).rev().filter(|&term| !self.is_dependent(term)) {
            let row = &self.factor[row_start(term)..row_start(term + 1)];
            let coefficient = coefficients[term] / row[term];
            coefficients[term] = coefficient;
            add_scaled(&mut coefficients[..term], -coefficient, row);
        }
        for ((columns, values), residual) in rows.zip(response) {
            for (&column, value) in columns.iter().zip(values) {
                *residual -= value * coefficients[column as usize];
            }
        }
        coefficients
    }
}

/// Solves L x = b in place, with 0 for each dependent term.
fn substitute_forwards(factor: &[f64], values: &mut [f64]) {
    for term in 0..values.len() {
        let row = &factor[row_start(term)..row_start(term + 1)];
        let remainder = values[term] - dot(&row[..term], &values[..term]);
        values[term] = if row[term] == 0.0 { 0.0 } else { remainder / row[term] };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::LeastSquares;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_agrees_with_orthogonalisation_even_where_columns_depend(
            rows in prop::collection::vec((prop::array::uniform4(0..2), 20..60, -9..9), 3..12),
        ) {
            let design: Vec<Vec<f64>> = rows
                .iter()
                .map(|(dummies, age, _)| [&[1][..], dummies, &[*age]].concat().into_iter().map(f64::from).collect())
                .collect();
            let columns = (0..6).map(|column| design.iter().map(|row| row[column]).collect()).collect();
            let sparse = || design.iter().map(|row| (&[0, 1, 2, 3, 4, 5][..], &row[..]));
            let mut ours: Vec<f64> = rows.iter().map(|row| f64::from(row.2)).collect();
            let mut theirs = ours.clone();

            let found = NormalEquations::new(6, sparse(), &[]).fit(sparse(), &mut ours);
            let expected = LeastSquares::new(columns).fit(&mut theirs);

            for (a, b) in found.iter().chain(&ours).zip(expected.iter().chain(&theirs)) {
                prop_assert!((a - b).abs() < 1e-7 * (1.0 + b.abs()), "{a}, not {b}");
            }
        }
    }
}
