//! The reasons why a file is refused. Each message gives the place, the value and the remedy. Lines and columns
//! start at 1.

use std::io;

use super::limits::Limit;
use crate::text::{clipped, grouped};

#[derive(Debug, Clone)]
pub struct Place {
    pub line: u64,
    pub column: usize,
    pub heading: String,
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "line {}, column {}", self.line, self.column)?;
        if self.heading.is_empty() { Ok(()) } else { write!(out, " ({})", clipped(&self.heading, 60)) }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}.")]
    Calibration(String),
    #[error("the file is empty. Check that it was saved or copied completely.")]
    Empty,
    #[error(
        "this is a binary file of a kind that hlebox does not read. Export the table as TSV, CSV, xlsx or BIOM."
    )]
    Binary,
    #[error(
        "found no table: it needs a header and rows, with tabs, commas, semicolons or spaces between the cells."
    )]
    NoRows,
    #[error("line {line} holds a NUL byte, which no text table does. Remove it, or export the table again.")]
    NulByte { line: usize },
    #[error(
        "its first column, {0}, holds a sample's values, so nothing names the features. Put a column of IDs first."
    )]
    NoIdColumn(String),
    #[error("found no columns of numbers. If this is metadata or taxonomy, give it that role.")]
    NoNumbers,
    #[error(
        "{place}: expected a number, found “{}”. Correct the cell, or remove its row or column.",
        clipped(found, 40)
    )]
    NotANumber { place: Place, found: String },
    #[error(
        "{place}: the cell is empty. Write 0 if the feature was not detected, or remove its row or column."
    )]
    EmptyCell { place: Place },
    #[error(
        "{place}: “{found}” could be a decimal or a whole number with a thousands separator. \
         Choose the decimal mark, or save the numbers without separators."
    )]
    AmbiguousNumber { place: Place, found: String },
    #[error("{place}: there is no name for these numbers. Give them an ID, or remove them.")]
    Unnamed { place: Place },
    #[error(
        "line {line} has {found} cells, but the header has {expected}. \
         Look there for a missing or extra separator, or check that the file is complete."
    )]
    Ragged { line: u64, found: usize, expected: usize },
    #[error("line {line}: a quotation mark is opened and not closed. Close it or remove it.")]
    OpenQuote { line: u64 },
    #[error("sample “{}” appears twice, in {places}. Rename or remove one.", clipped(sample, 60))]
    RepeatedSample { sample: String, places: String },
    #[error("it has no column called “{0}”. Choose another ID column.")]
    NoSuchColumn(String),
    #[error(
        "its values are not whole, positive numbers, so they cannot be counts. Choose another kind of values."
    )]
    NotCounts,
    #[error("it has more than {} {}, the most that hlebox reads. Filter or split it first.", grouped(.0.most), .0.unit)]
    TooLarge(Limit),
    #[error("it could not be read ({0}). Check that it is complete and unchanged, then add it again.")]
    Unreadable(String),
    #[error("this {format} is damaged or incomplete ({}). Copy or export it again.", clipped(reason, 200))]
    Damaged { format: &'static str, reason: String },
    #[error("this is {0}.")]
    Foreign(String),
}

impl ReadError {
    pub(super) fn damaged(format: &'static str, reason: impl ToString) -> Self {
        Self::Damaged { format, reason: reason.to_string() }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Unreadable(error.to_string()))
    }
}

impl From<csv::Error> for ReadError {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => Self::Unreadable(format!("{other:?}")),
        }
    }
}
