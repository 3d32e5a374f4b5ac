//! A matrix that stores only its non-zero cells, row by row.

use serde::{Deserialize, Serialize};

use super::MOST_READS;

/// Within a row, columns are distinct. They ascend unless the rows were pushed in another order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sparse {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Sparse {
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], columns: Vec::new(), values: Vec::new() }
    }

    pub fn with_room(width: usize, cells: usize) -> Self {
        Self { columns: Vec::with_capacity(cells), values: Vec::with_capacity(cells), ..Self::new(width) }
    }

    /// Makes room for more cells, if there is memory to spare.
    pub fn try_reserve(&mut self, cells: usize) {
        let _ = self.values.try_reserve_exact(cells).and_then(|()| self.columns.try_reserve_exact(cells));
    }

    /// From compressed sparse rows, which may store zeros. None if the parts do not fit each other.
    pub fn from_parts(width: usize, starts: Vec<usize>, columns: Vec<u32>, values: Vec<f64>) -> Option<Self> {
        let is_whole =
            starts.first() == Some(&0) && starts.is_sorted() && starts.last() == Some(&values.len());
        let fits = columns.len() == values.len()
            && columns.iter().copied().max().is_none_or(|last| (last as usize) < width);
        let mut matrix = (is_whole && fits).then_some(Self { width, starts, columns, values })?;
        matrix.forget_zeros();
        Some(matrix)
    }

    /// A copy of some of the rows.
    #[must_use]
    pub fn some_rows(&self, rows: &[usize]) -> Self {
        let mut some = Self::with_room(self.width, rows.iter().map(|&row| self.cells(row).len()).sum());
        for &row in rows {
            some.extend(self.row(row));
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

    /// Adds the cells of another matrix's row to the row being built.
    pub fn extend(&mut self, (columns, values): (&[u32], &[f64])) {
        self.columns.extend_from_slice(columns);
        self.values.extend_from_slice(values);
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

    /// Whether every stored cell passes a test. A chunk has no early exit, so its cells are tested several at a time.
    pub fn all(&self, test: impl Fn(f64) -> bool) -> bool {
        self.values.chunks(1024).all(|chunk| chunk.iter().fold(true, |all, &value| all & test(value)))
    }

    pub fn has_only_counts(&self) -> bool {
        // Adding 2^52 rounds to a whole number without a call.
        const ROUNDER: f64 = (1_u64 << 52) as f64;
        self.all(|value| (value > 0.0) & (value <= MOST_READS) & (value + ROUNDER - ROUNDER == value))
    }

    pub fn has_negative_values(&self) -> bool {
        !self.all(|value| value >= 0.0)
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
        let mut columns = vec![0; self.values.len()];
        let mut values = vec![0.0; self.values.len()];
        for row in 0..self.height() {
            for (column, value) in self.cells(row) {
                let slot = &mut next[column as usize];
                (columns[*slot], values[*slot]) = (row as u32, value);
                *slot += 1;
            }
        }
        Self { width: self.height(), starts, columns, values }
    }

    /// Frees the original at once.
    pub fn into_transposed(self) -> Self {
        self.transposed()
    }

    /// One row for each group of rows, holding their sum, with only the given columns, in their order.
    pub fn gather<G: AsRef<[usize]>>(&self, groups: impl IntoIterator<Item = G>, columns: &[usize]) -> Self {
        // Columns left out land in a spare slot, which saves a branch for each cell.
        let spare = columns.len();
        let mut slots = vec![spare as u32; self.width];
        columns.iter().zip(0..).for_each(|(&column, slot)| slots[column] = slot);
        let mut sums = vec![0.0; spare + 1];
        let mut in_order = vec![0; spare];
        let mut filled = vec![0_u64; spare / 64 + 1];
        let mut gathered = Self::with_room(spare, self.values.len());
        for group in groups {
            for &row in group.as_ref() {
                for (column, value) in self.cells(row) {
                    let slot = slots[column as usize] as usize;
                    sums[slot] += value;
                    filled[slot / 64] |= 1 << (slot % 64);
                }
            }
            filled[spare / 64] &= !(1 << (spare % 64));
            let slots = take_set_bits(&mut filled, &mut in_order);
            gathered.columns.extend_from_slice(slots);
            gathered.values.extend(slots.iter().map(|&slot| std::mem::take(&mut sums[slot as usize])));
            gathered.end_row();
        }
        gathered.forget_zeros();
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
            let first = self.starts[rows[0]];
            let last = self.starts[rows[1]];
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

    fn forget_zeros(&mut self) {
        if !self.all(|value| value != 0.0) {
            self.update(|_, value| value);
        }
    }

    /// Replaces each stored cell by `change(column, value)`, and forgets those that become zero.
    pub fn update(&mut self, mut change: impl FnMut(usize, f64) -> f64) {
        let mut read = 0;
        let mut written = 0;
        for end in &mut self.starts[1..] {
            while read < *end {
                let column = self.columns[read];
                let value = self.values[read];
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

/// Clears the bits, and lists where they were set.
fn take_set_bits<'a>(words: &mut [u64], places: &'a mut [u32]) -> &'a [u32] {
    let mut count = 0;
    for (word, first) in words.iter_mut().zip((0..).step_by(64)) {
        let mut bits = std::mem::take(word);
        while bits != 0 {
            places[count] = first + bits.trailing_zeros();
            (count, bits) = (count + 1, bits & (bits - 1));
        }
    }
    &places[..count]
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
