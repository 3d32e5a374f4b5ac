//! Judges from a grid's first rows which of its rows and columns hold abundances.

use foldhash::HashSet;

use super::{CellGrid, GridRow, headings, numbers};
use crate::formats::{Axis, ReadError};
use crate::study::metadata::is_missing;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnUse {
    Numbers,
    /// The column describes the rows: it holds their IDs, taxonomy or metadata.
    Text,
    Skip,
}

/// How to read a grid as a feature table.
#[derive(Default)]
pub struct TablePlan {
    pub uses: Vec<ColumnUse>,
    pub id_column: usize,
    /// This many rows under the header describe the columns, as LEfSe's class rows do.
    pub text_rows: usize,
    pub samples_in: Option<Axis>,
    /// Only rows with this text in this column are read.
    pub only_rows: Option<(usize, String)>,
    pub dialect: Option<&'static str>,
    /// A suffix to strip from each sample's heading, such as Bracken's `_num`.
    pub heading_suffix: &'static str,
    /// Columns of text are expected, and do not make it less like a table.
    pub carries_metadata: bool,
}

/// How much a grid resembles a feature table.
#[derive(Debug, Clone, Copy, Default)]
pub struct TableLikeness {
    pub is_numeric: bool,

    /// The grid has at least four rows and four columns of numbers, and hardly any text that would suggest
    /// metadata.
    pub is_clearly_table: bool,
    pub has_whole_numbers: bool,
}

/// How many of some cells are numbers, and how many are words. A missing value is neither.
#[derive(Clone, Copy, Default)]
struct CellCounts {
    numbers: usize,
    words: usize,
}

impl CellCounts {
    fn add(&mut self, row: &GridRow, column: usize) {
        if row.cells.get(column).is_some_and(numbers::looks_numeric) {
            self.numbers += 1;
        } else if !is_missing(row.text(column)) {
            self.words += 1;
        }
    }
}

impl CellGrid {
    /// Returns those of the first rows that should hold numbers.
    pub(super) fn data_rows(&self, text_rows: usize) -> impl Iterator<Item = &GridRow> {
        self.head.iter().skip(text_rows).filter(|row| row.span() > 1 && !headings::is_lineage(row.first()))
    }

    /// # Errors
    /// Fails if the chosen ID column does not exist.
    pub(super) fn plan(&self, id_column: Option<&str>) -> Result<TablePlan, ReadError> {
        let mut plan = self.guess_plan();

        if let Some(name) = id_column {
            let found = self.header.iter().position(|heading| heading == name);
            plan.id_column = found.ok_or_else(|| ReadError::NoSuchColumn(name.to_owned()))?;
        }
        plan.uses[plan.id_column] = ColumnUse::Text;
        Ok(plan)
    }

    fn guess_plan(&self) -> TablePlan {
        let width = self.width();
        let is_blank = |column: usize| {
            self.heading(column).is_empty() && self.head.iter().all(|row| row.text(column).is_empty())
        };
        let first = (0..width).find(|&column| !is_blank(column)).unwrap_or(0);
        let text_rows = self.count_text_rows(first, width);
        let mut column_counts = vec![CellCounts::default(); width];
        for row in self.data_rows(text_rows) {
            // One number is enough to make a column numeric. Only the first column is counted in full, as it may
            // hold numeric IDs.
            let undecided = column_counts
                .iter_mut()
                .enumerate()
                .filter(|(column, counts)| counts.numbers == 0 || *column == first);
            undecided.for_each(|(column, counts)| counts.add(row, column));
        }
        let use_of = |(column, counts): (usize, &CellCounts)| {
            let heading = self.heading(column);
            if counts.numbers == 0 && is_blank(column) {
                ColumnUse::Skip
            } else if (counts.numbers == 0 && counts.words > 0)
                || column == first
                || headings::describes_features(heading)
                || headings::describes_samples(heading)
                || headings::is_id(heading)
            {
                ColumnUse::Text
            } else {
                ColumnUse::Numbers
            }
        };
        let mut uses: Vec<ColumnUse> = column_counts.iter().enumerate().map(use_of).collect();
        let id_column = self.guess_id_column(first, &uses, text_rows);
        if id_column != first && column_counts[first].words == 0 && !self.numbers_the_rows(first) {
            uses[first] = if headings::describes_features(self.heading(first)) {
                ColumnUse::Text
            } else {
                ColumnUse::Numbers
            };
        } else if id_column != first && self.numbers_the_rows(first) {
            uses[first] = ColumnUse::Skip;
        }
        let mut plan = TablePlan { uses, id_column, text_rows, ..TablePlan::default() };
        super::dialects::apply(self, &mut plan);
        plan
    }

    /// Counts the rows directly under the header that describe the columns: they hold words, or have a name such as
    /// `subject`.
    fn count_text_rows(&self, first: usize, width: usize) -> usize {
        let describes_columns = |row: &&GridRow| {
            let mut counts = CellCounts::default();
            let columns =
                (first + 1..width).filter(|&column| !headings::describes_features(self.heading(column)));
            columns.take(200).for_each(|column| counts.add(row, column));
            let name = row.text(first);
            (counts.numbers == 0 && counts.words > 0)
                || name.starts_with('#')
                || headings::describes_samples(name)
                || headings::is_id(name)
        };
        self.head.iter().take_while(describes_columns).count()
    }

    /// Chooses the first column, unless it holds row numbers or repeated values and another column names the rows.
    fn guess_id_column(&self, first: usize, uses: &[ColumnUse], text_rows: usize) -> usize {
        let is_unique = |column: usize| {
            let mut seen = HashSet::default();
            self.data_rows(text_rows).all(|row| !row.text(column).is_empty() && seen.insert(row.text(column)))
        };
        let is_id = |column: usize| headings::is_id(self.heading(column));
        let is_numeric =
            self.data_rows(text_rows).all(|row| numbers::looks_numeric(row.text(first).as_bytes()));
        let is_row_number = self.numbers_the_rows(first);
        let repeats_lineages = headings::is_lineage(self.heading(first)) && !is_unique(first);
        let is_named = (is_id(first) && !repeats_lineages) || self.heading(first).is_empty();
        if !is_row_number && (is_named || (is_unique(first) && !is_numeric)) {
            return first;
        }
        let names_rows = |column: usize| {
            let is_lineage = headings::is_lineage(self.heading(column)) && column > first + 1;
            (is_id(column) && !is_lineage) || (is_row_number && column == first + 1)
        };
        (first + 1..uses.len())
            .find(|&column| uses[column] == ColumnUse::Text && names_rows(column) && is_unique(column))
            .unwrap_or(first)
    }

    /// Tells whether a column holds only the row numbers that R and pandas add.
    fn numbers_the_rows(&self, column: usize) -> bool {
        headings::is_unnamed(self.heading(column))
            && super::counts_up(self.head.iter().map(|row| row.text(column)))
    }

    pub fn profile(&self) -> TableLikeness {
        let plan = self.guess_plan();
        let columns: Vec<usize> =
            (0..plan.uses.len()).filter(|&column| plan.uses[column] == ColumnUse::Numbers).collect();
        let mut counts = CellCounts::default();
        let mut cells = 0;
        let mut has_fractions = false;
        let is_read = |row: &&GridRow| {
            plan.only_rows.as_ref().is_none_or(|(column, wanted)| row.text(*column) == wanted)
        };
        for row in self.data_rows(plan.text_rows).filter(is_read) {
            for &column in columns.iter().take(500) {
                counts.add(row, column);
                cells += 1;
                let cell = row.cells.get(column).unwrap_or_default().trim_ascii();
                has_fractions |=
                    cell.strip_suffix(b".0").unwrap_or(cell).iter().any(|byte| matches!(byte, b'.' | b','));
            }
        }
        let is_unexpected_text = |column: &usize| {
            !plan.carries_metadata
                && plan.uses[*column] == ColumnUse::Text
                && *column != plan.id_column
                && !headings::describes_features(self.heading(*column))
        };
        let unexpected_text = (0..plan.uses.len()).filter(is_unexpected_text).count();
        let rows = self.data_rows(plan.text_rows).count();
        let is_nearly_all_numbers = 10 * counts.numbers >= 9 * cells && 8 * unexpected_text <= columns.len();
        let is_mapping_file =
            self.heading(0) == "#SampleID" || self.head.front().is_some_and(|row| row.text(0) == "#q2:types");
        let is_numeric = columns.len() >= 2
            && columns.len() > unexpected_text
            && rows > plan.text_rows
            && 2 * counts.numbers > cells
            && (is_nearly_all_numbers || !is_mapping_file);
        TableLikeness {
            is_numeric,
            is_clearly_table: is_numeric && is_nearly_all_numbers && columns.len() >= 4 && rows >= 4,
            has_whole_numbers: !has_fractions,
        }
    }
}
