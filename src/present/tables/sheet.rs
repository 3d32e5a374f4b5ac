//! Tables of any kind, and writing them as tab-separated text at full precision.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Cell {
    Flag(bool),
    /// NaN is written as NA.
    Number(f64),
    Text(String),
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// A row of cells from values of mixed types.
#[macro_export]
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::present::tables::Cell::from($value)),*] };
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// How names from the user's files are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// For a pipeline, which must find them again.
    Verbatim,
    /// With an apostrophe before any that a spreadsheet would run as a formula.
    SafeInSpreadsheets,
}

impl Sheet {
    pub fn new(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }

    /// # Errors
    /// Fails if `out` does.
    pub fn write_tsv(&self, names: Names, out: impl Write) -> io::Result<()> {
        write_tsv(&self.columns, self.rows.iter().cloned(), names, out)
    }
}

pub(super) fn write_tsv(
    columns: &[String],
    rows: impl Iterator<Item = Vec<Cell>>,
    names: Names,
    out: impl Write,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').buffer_capacity(1 << 16).from_writer(out);
    let mut digits = zmij::Buffer::new();
    for row in [columns.iter().map(|column| column.as_str().into()).collect()].into_iter().chain(rows) {
        for cell in row {
            match cell {
                Cell::Flag(flag) => writer.write_field(if flag { "true" } else { "false" }),
                Cell::Number(value) if value.is_nan() => writer.write_field("NA"),
                Cell::Number(value) => writer.write_field(digits.format(value + 0.0).trim_end_matches(".0")),
                Cell::Text(text)
                    if names == Names::SafeInSpreadsheets
                        && text.trim_start().starts_with(['=', '+', '-', '@']) =>
                {
                    writer.write_field(format!("'{text}"))
                }
                Cell::Text(text) => writer.write_field(text),
            }?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()
}
