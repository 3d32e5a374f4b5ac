//! The sums of two ascending lists, seen as a matrix that is never stored.
//!
//! Rows and columns both ascend, so the cells below any pivot form a staircase, which one walk can trace. Each list
//! holds a tied value once, so a cell stands for its row's copies times its column's copies.

/// Each step of a walk depends on the last, which leaves the processor waiting. So the staircase is split into this
/// many stretches, which are walked side by side.
const LANES: usize = 4;

pub(super) struct PairMatrix {
    /// The distinct row values, followed by +inf, which keeps a walk inside the matrix without a check.
    rows: Vec<f64>,
    /// The distinct column values, after a -inf that does the same job.
    columns: Vec<f64>,
    /// For each distinct value, how many values of its list are smaller. The last entry is the total.
    rows_below: Vec<u32>,
    columns_below: Vec<u32>,
    /// Whether one list is paired with itself. Only the upper triangle is then used, so that each pair counts once.
    triangular: bool,
}

/// How much of a matrix lies below a pivot.
#[derive(Clone, Copy, Default)]
pub(super) struct CountBelow {
    pub pairs: u64,
    pub cells: u64,
}

/// A cell's sum and the number of pairs that have it.
pub(super) type WeightedSum = (f64, u64);

impl PairMatrix {
    /// Builds the matrix of every row value plus every column value. Each list gives finite, ascending values with
    /// their numbers of copies, and must not be empty.
    pub fn full(rows: impl Iterator<Item = (f64, u32)>, columns: impl Iterator<Item = (f64, u32)>) -> Self {
        let (mut rows, rows_below) = accumulate(None, rows);
        rows.push(f64::INFINITY);
        let (columns, columns_below) = accumulate(Some(f64::NEG_INFINITY), columns);
        Self { rows, columns, rows_below, columns_below, triangular: false }
    }

    /// Builds the matrix of the sums `x[i] + x[j]` for `i <= j`.
    pub fn triangular(runs: impl Iterator<Item = (f64, u32)> + Clone) -> Self {
        Self { triangular: true, ..Self::full(runs.clone(), runs) }
    }

    pub fn height(&self) -> usize {
        self.rows.len() - 1
    }

    fn width(&self) -> usize {
        self.columns.len() - 1
    }

    pub fn smallest(&self) -> f64 {
        self.rows[0] + self.columns[1]
    }

    pub fn largest(&self) -> f64 {
        self.rows[self.height() - 1] + self.columns[self.width()]
    }

    /// Tells whether both lists hold zero. In sparse data, that one cell then stands for a large share of the
    /// pairs.
    pub fn has_zero_cell(&self) -> bool {
        let has_zero =
            |values: &[f64]| values[values.partition_point(|&value| value < 0.0)..].first() == Some(&0.0);
        has_zero(&self.rows) && has_zero(&self.columns)
    }

    /// Finds the staircase of cells below `pivot`: row `i` has them up to column `ends[i + 1]`.
    /// `ends[0]` is scratch space, which saves the walk a branch.
    pub fn cut(&self, pivot: f64, ends: &mut [u32]) -> CountBelow {
        if pivot > self.largest() {
            ends.fill(self.width() as u32);
        } else {
            if self.triangular {
                ends[1..].iter_mut().zip(0..).for_each(|(end, row)| *end = row);
            }
            if pivot > self.smallest() {
                self.walk(pivot, ends);
            } else if !self.triangular {
                ends.fill(0);
            }
        }
        self.count_below(&ends[1..])
    }

    fn walk(&self, pivot: f64, ends: &mut [u32]) {
        let rows = &self.rows[..];
        let columns = &self.columns[..];
        let width = self.width();
        // A triangle's staircase meets the diagonal halfway.
        let steps = if self.triangular { width } else { self.height() + width };
        let lane_steps = steps.div_ceil(LANES);
        let starts: [usize; LANES] = std::array::from_fn(|lane| (lane * lane_steps).min(steps - lane_steps));
        let mut lanes = starts.map(|start| {
            let row = self.row_after(start, pivot);
            (row, width + row - start)
        });
        for _ in 0..lane_steps {
            for (row, column) in &mut lanes {
                let row_ends = usize::from(rows[*row] + columns[*column] < pivot);
                *row += row_ends;
                // Unless the row has ended, the mask sends this write to the scratch slot, which is faster than a
                // branch.
                ends[*row & row_ends.wrapping_neg()] = *column as u32;
                *column = *column + row_ends - 1;
            }
        }
    }

    /// Finds by binary search the row that a walk from the top right corner has reached after `steps` steps.
    fn row_after(&self, steps: usize, pivot: f64) -> usize {
        let mut first = steps.saturating_sub(self.width());
        let mut len = steps.min(self.height()) - first;
        while len > 0 {
            let half = len.div_ceil(2);
            let row = first + half - 1;
            let passed = self.rows[row] + self.columns[self.width() + row + 1 - steps] < pivot;
            first += half & usize::from(passed).wrapping_neg();
            len -= half;
        }
        first
    }

    fn count_below(&self, ends: &[u32]) -> CountBelow {
        let mut count_below = CountBelow::default();
        let rows = ends.iter().zip(self.rows_below.windows(2));
        if self.triangular {
            for (row, (&end, below)) in (0..).zip(rows).take_while(|(row, (end, _))| *end > row) {
                let copies = u64::from(below[1] - below[0]);
                let partners = u64::from(self.columns_below[end as usize] - below[0]);
                count_below.pairs += copies * partners - copies * (copies - 1) / 2;
                count_below.cells += u64::from(end - row);
            }
        } else {
            for (&end, below) in rows {
                count_below.pairs +=
                    u64::from(below[1] - below[0]) * u64::from(self.columns_below[end as usize]);
                count_below.cells += u64::from(end);
            }
        }
        count_below
    }

    /// Returns the sum in a row and a column, both counted from zero.
    pub fn sum(&self, row: usize, column: usize) -> f64 {
        self.rows[row] + self.columns[column + 1]
    }

    /// Appends the cells between two staircases of [`Self::cut`].
    pub fn cells_between(&self, starts: &[u32], ends: &[u32], cells: &mut Vec<WeightedSum>) {
        for (row, (&start, &end)) in starts[1..].iter().zip(&ends[1..]).enumerate() {
            for column in start as usize..end as usize {
                let copies = u64::from(self.rows_below[row + 1] - self.rows_below[row]);
                let pairs = if self.triangular && column == row {
                    copies * (copies + 1) / 2
                } else {
                    copies * u64::from(self.columns_below[column + 1] - self.columns_below[column])
                };
                cells.push((self.sum(row, column), pairs));
            }
        }
    }

    /// Returns the sorted sums of evenly spaced quantiles of both lists, which approximate the quantiles of all
    /// pairs.
    pub fn sketch(&self) -> Vec<f64> {
        let side = (self.height() + self.width()).isqrt().div_ceil(2).clamp(4, 32) as u64;
        let quantiles = |values: &[f64], below: &[u32]| -> Vec<f64> {
            let total = u64::from(below[below.len() - 1]);
            let at = |rank: u64| values[below.partition_point(|&count| u64::from(count) <= rank) - 1];
            (0..side).map(|step| at(total * (2 * step + 1) / (2 * side))).collect()
        };
        let columns = quantiles(&self.columns[1..], &self.columns_below);
        let mut sums = Vec::with_capacity(columns.len().pow(2));
        for row in quantiles(&self.rows, &self.rows_below) {
            sums.extend(columns.iter().map(|column| row + column));
        }
        sums.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        sums
    }
}

/// Splits runs of equal values into the distinct values, after `first` if given, and the count below each.
fn accumulate(first: Option<f64>, runs: impl Iterator<Item = (f64, u32)>) -> (Vec<f64>, Vec<u32>) {
    let capacity = runs.size_hint().1.unwrap_or(0) + 1;
    let mut values = Vec::with_capacity(capacity);
    let mut below = Vec::with_capacity(capacity);
    values.extend(first);
    let mut total = 0;
    for (value, copies) in runs {
        values.push(value);
        below.push(total);
        total += copies;
    }
    below.push(total);
    (values, below)
}
