//! Which rows and columns of a grid hold abundances, judged from its first rows.

use foldhash::HashSet;

use super::{Grid, Row, headings, numbers};
use crate::formats::{Axis, ReadError};
use crate::study::metadata::is_missing;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Numbers,
    /// Describes the rows: their ID, taxonomy or metadata.
    Text,
    Skip,
}

/// How to read a grid as a feature table.
#[derive(Default)]
pub struct Plan {
    pub uses: Vec<Use>,
    pub id_column: usize,
    /// This many rows under the header describe the columns, as LEfSe's class rows do.
    pub text_rows: usize,
    pub samples_in: Option<Axis>,
    /// Only rows with this text in this column are read.
    pub only_rows: Option<(usize, String)>,
    pub dialect: Option<&'static str>,
    /// What follows the name in each heading over numbers.
    pub heading_suffix: &'static str,
    /// Columns of text are expected, and do not make it less like a table.
    pub carries_metadata: bool,
}

/// How much a grid resembles a feature table.
#[derive(Debug, Clone, Copy, Default)]
pub struct Profile {
    pub is_numeric: bool,

    /// Numbers nearly throughout, in some quantity, with none of the marks of metadata.
    pub is_clearly_table: bool,
    pub has_whole_numbers: bool,
}

/// Numbers and words in some cells. Missing values are neither.
#[derive(Clone, Copy, Default)]
struct Tally {
    numbers: usize,
    words: usize,
}

impl Tally {
    fn add(&mut self, row: &Row, column: usize) {
        if row.cells.get(column).is_some_and(numbers::looks_numeric) {
            self.numbers += 1;
        } else if !is_missing(row.text(column)) {
            self.words += 1;
        }
    }
}

impl Grid {
    /// The rows of the head that should hold numbers.
    pub(super) fn data_rows(&self, text_rows: usize) -> impl Iterator<Item = &Row> {
        self.head.iter().skip(text_rows).filter(|row| row.span() > 1 && !headings::is_lineage(row.first()))
    }

    /// # Errors
    /// Fails if the chosen ID column does not exist.
    pub(super) fn plan(&self, id_column: Option<&str>) -> Result<Plan, ReadError> {
        let mut plan = self.guess_plan();

        if let Some(name) = id_column {
            let found = self.header.iter().position(|heading| heading == name);
            plan.id_column = found.ok_or_else(|| ReadError::NoSuchColumn(name.to_owned()))?;
        }
        plan.uses[plan.id_column] = Use::Text;
        Ok(plan)
    }

    fn guess_plan(&self) -> Plan {
        let width = self.header.len().max(super::commonest(self.head.iter().map(Row::span)));
        let is_blank = |column: usize| {
            self.heading(column).is_empty() && self.head.iter().all(|row| row.text(column).is_empty())
        };
        let first = (0..width).find(|&column| !is_blank(column)).unwrap_or(0);
        let text_rows = self.count_text_rows(first, width);
        let mut tallies = vec![Tally::default(); width];
        for row in self.data_rows(text_rows) {
            // One number settles any column but the first.
            let open = tallies
                .iter_mut()
                .enumerate()
                .filter(|(column, tally)| tally.numbers == 0 || *column == first);
            open.for_each(|(column, tally)| tally.add(row, column));
        }
        let use_of = |(column, tally): (usize, &Tally)| {
            let heading = self.heading(column);
            if tally.numbers == 0 && is_blank(column) {
                Use::Skip
            } else if (tally.numbers == 0 && tally.words > 0)
                || column == first
                || headings::describes_features(heading)
                || headings::describes_samples(heading)
                || headings::is_id(heading)
            {
                Use::Text
            } else {
                Use::Numbers
            }
        };
        let mut uses: Vec<Use> = tallies.iter().enumerate().map(use_of).collect();
        let id_column = self.guess_id_column(first, &uses, text_rows);
        if id_column != first && tallies[first].words == 0 && !self.numbers_the_rows(first) {
            uses[first] =
                if headings::describes_features(self.heading(first)) { Use::Text } else { Use::Numbers };
        } else if id_column != first && self.numbers_the_rows(first) {
            uses[first] = Use::Skip;
        }
        let mut plan = Plan { uses, id_column, text_rows, ..Plan::default() };
        super::dialects::apply(self, &mut plan);
        plan
    }

    /// Rows of words, or with a name such as `subject`, directly under the header.
    fn count_text_rows(&self, first: usize, width: usize) -> usize {
        let describes_columns = |row: &&Row| {
            let mut tally = Tally::default();
            let columns =
                (first + 1..width).filter(|&column| !headings::describes_features(self.heading(column)));
            columns.take(200).for_each(|column| tally.add(row, column));
            let name = row.text(first);
            (tally.numbers == 0 && tally.words > 0)
                || name.starts_with('#')
                || headings::describes_samples(name)
                || headings::is_id(name)
        };
        self.head.iter().take_while(describes_columns).count()
    }

    /// The first column, unless it only numbers the rows or repeats itself and another names them.
    fn guess_id_column(&self, first: usize, uses: &[Use], text_rows: usize) -> usize {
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
            .find(|&column| uses[column] == Use::Text && names_rows(column) && is_unique(column))
            .unwrap_or(first)
    }

    /// An unnamed column that counts up from 0 or 1, as R and pandas add.
    fn numbers_the_rows(&self, column: usize) -> bool {
        headings::is_unnamed(self.heading(column))
            && super::counts_up(self.head.iter().map(|row| row.text(column)))
    }

    pub fn profile(&self) -> Profile {
        let plan = self.guess_plan();
        let columns: Vec<usize> =
            (0..plan.uses.len()).filter(|&column| plan.uses[column] == Use::Numbers).collect();
        let mut tally = Tally::default();
        let mut cells = 0;
        let mut has_fractions = false;
        let is_read =
            |row: &&Row| plan.only_rows.as_ref().is_none_or(|(column, wanted)| row.text(*column) == wanted);
        for row in self.data_rows(plan.text_rows).filter(is_read) {
            for &column in columns.iter().take(500) {
                tally.add(row, column);
                cells += 1;
                let cell = row.cells.get(column).unwrap_or_default().trim_ascii();
                has_fractions |=
                    cell.strip_suffix(b".0").unwrap_or(cell).iter().any(|byte| matches!(byte, b'.' | b','));
            }
        }
        let is_foreign = |column: &usize| {
            !plan.carries_metadata
                && plan.uses[*column] == Use::Text
                && *column != plan.id_column
                && !headings::describes_features(self.heading(*column))
        };
        let foreign = (0..plan.uses.len()).filter(is_foreign).count();
        let rows = self.data_rows(plan.text_rows).count();
        let is_pure = 10 * tally.numbers >= 9 * cells && 8 * foreign <= columns.len();
        let is_mapping_file =
            self.heading(0) == "#SampleID" || self.head.front().is_some_and(|row| row.text(0) == "#q2:types");
        let is_numeric = columns.len() >= 2
            && columns.len() > foreign
            && rows > plan.text_rows
            && 2 * tally.numbers > cells
            && (is_pure || !is_mapping_file);
        Profile {
            is_numeric,
            is_clearly_table: is_numeric && is_pure && columns.len() >= 4 && rows >= 4,
            has_whole_numbers: !has_fractions,
        }
    }
}
