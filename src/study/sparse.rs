//! A matrix that stores only its non-zero cells, row by row.

use serde::{Deserialize, Serialize};

/// Within a row, columns are distinct. They ascend unless the rows were pushed in another order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sparse {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Sparse {
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], columns: Vec::new(), values: Vec::new() }
    }

    pub fn with_room(width: usize, cells: usize) -> Self {
        Self { columns: Vec::with_capacity(cells), values: Vec::with_capacity(cells), ..Self::new(width) }
    }

    /// A copy of some of the rows.
    #[must_use]
    pub fn some_rows(&self, rows: &[usize]) -> Self {
        let mut some = Self::with_room(self.width, rows.iter().map(|&row| self.cells(row).len()).sum());
        for (columns, values) in rows.iter().map(|&row| self.row(row)) {
            some.columns.extend_from_slice(columns);
            some.values.extend_from_slice(values);
            some.end_row();
        }
        some
    }

    /// Every row, with only the given columns, in their order.
    #[must_use]
    pub fn some_columns(&self, columns: &[usize]) -> Self {
        self.gather((0..self.height()).map(|row| [row]), columns)
    }

    /// Each column's sum over all rows.
    pub fn totals(&self) -> Vec<f64> {
        self.column_totals(0..self.height())
    }

    /// Adds a cell to the row being built, unless it is zero.
    #[inline]
    pub fn push(&mut self, column: u32, value: f64) {
        if value != 0.0 {
            self.columns.push(column);
            self.values.push(value);
        }
    }

    pub fn end_row(&mut self) {
        self.starts.push(self.values.len());
    }

    /// Whether cells were pushed since the last row ended.
    pub fn has_open_row(&self) -> bool {
        self.starts[self.height()] < self.values.len()
    }

    pub fn drop_open_row(&mut self) {
        self.columns.truncate(self.starts[self.height()]);
        self.values.truncate(self.starts[self.height()]);
    }

    pub fn push_row(&mut self, cells: impl IntoIterator<Item = (u32, f64)>) {
        cells.into_iter().for_each(|(column, value)| self.push(column, value));
        self.end_row();
    }

    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Every stored cell.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn row(&self, row: usize) -> (&[u32], &[f64]) {
        let range = self.starts[row]..self.starts[row + 1];
        (&self.columns[range.clone()], &self.values[range])
    }

    pub fn cells(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, f64)> + '_ {
        let (columns, values) = self.row(row);
        columns.iter().copied().zip(values.iter().copied())
    }

    pub fn dense_row(&self, row: usize) -> Vec<f64> {
        let mut dense = vec![0.0; self.width];
        self.cells(row).for_each(|(column, value)| dense[column as usize] = value);
        dense
    }

    pub fn row_total(&self, row: usize) -> f64 {
        self.row(row).1.iter().sum()
    }

    pub fn column_totals(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut totals = vec![0.0; self.width];
        for row in rows {
            self.cells(row).for_each(|(column, value)| totals[column as usize] += value);
        }
        totals
    }

    pub fn transposed(&self) -> Self {
        let mut starts = vec![0; self.width + 1];
        self.columns.iter().for_each(|&column| starts[column as usize + 1] += 1);
        for column in 0..self.width {
            starts[column + 1] += starts[column];
        }
        let mut next = starts.clone();
        let (mut columns, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        for row in 0..self.height() {
            for (column, value) in self.cells(row) {
                let slot = &mut next[column as usize];
                (columns[*slot], values[*slot]) = (row as u32, value);
                *slot += 1;
            }
        }
        Self { width: self.height(), starts, columns, values }
    }

    /// One row for each group of rows, holding their sum, with only the given columns, in their order.
    pub fn gather<G: AsRef<[usize]>>(&self, groups: impl IntoIterator<Item = G>, columns: &[usize]) -> Self {
        // Columns left out land in a spare slot, which saves a branch for each cell.
        let spare = columns.len();
        let mut slots = vec![spare; self.width];
        columns.iter().enumerate().for_each(|(slot, &column)| slots[column] = slot);
        let mut sums = vec![0.0; spare + 1];
        let mut filled = vec![0_u64; spare / 64 + 1];
        let mut gathered = Self::with_room(spare, self.values.len());
        for group in groups {
            for &row in group.as_ref() {
                for (column, value) in self.cells(row) {
                    let slot = slots[column as usize];
                    sums[slot] += value;
                    filled[slot / 64] |= 1 << (slot % 64);
                }
            }
            filled[spare / 64] &= !(1 << (spare % 64));
            for (word, bits) in filled.iter_mut().enumerate() {
                while *bits != 0 {
                    let slot = word * 64 + bits.trailing_zeros() as usize;
                    gathered.push(slot as u32, std::mem::take(&mut sums[slot]));
                    *bits &= *bits - 1;
                }
            }
            gathered.end_row();
        }
        gathered.columns.shrink_to_fit();
        gathered.values.shrink_to_fit();
        gathered
    }

    /// Runs of whole rows with about `cells` stored cells each.
    pub fn split(&self, cells: usize) -> Vec<Self> {
        let pieces = self.values.len().div_ceil(cells).max(1);
        let mut bounds: Vec<usize> = (0..pieces)
            .map(|piece| self.starts.partition_point(|&start| start < self.values.len() / pieces * piece))
            .collect();
        bounds.push(self.height());
        bounds.dedup();
        let piece = |rows: &[usize]| {
            let (first, last) = (self.starts[rows[0]], self.starts[rows[1]]);
            let starts = self.starts[rows[0]..=rows[1]].iter().map(|start| start - first).collect();
            Self {
                width: self.width,
                starts,
                columns: self.columns[first..last].to_vec(),
                values: self.values[first..last].to_vec(),
            }
        };
        bounds.windows(2).map(piece).collect()
    }

    /// Replaces each stored cell by `change(column, value)`, and forgets those that become zero.
    pub fn update(&mut self, mut change: impl FnMut(usize, f64) -> f64) {
        let (mut read, mut written) = (0, 0);
        for end in &mut self.starts[1..] {
            while read < *end {
                let (column, value) = (self.columns[read], self.values[read]);
                let changed = change(column as usize, value);
                (self.columns[written], self.values[written]) = (column, changed);
                written += usize::from(changed != 0.0);
                read += 1;
            }
            *end = written;
        }
        self.columns.truncate(written);
        self.values.truncate(written);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gathering_sums_rows_and_reorders_columns() {
        let mut matrix = Sparse::new(3);
        matrix.push_row([(0, 1.0), (2, 2.0)]);
        matrix.push_row([(1, 5.0), (2, 3.0)]);
        let gathered = matrix.gather([vec![0, 1], vec![1]], &[2, 0]);
        assert_eq!(gathered.cells(0).collect::<Vec<_>>(), [(0, 5.0), (1, 1.0)]);
        assert_eq!(gathered.cells(1).collect::<Vec<_>>(), [(0, 3.0)]);
        assert_eq!(matrix.transposed().transposed(), matrix);
    }
}
