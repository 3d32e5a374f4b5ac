//! The results as tab-separated text, at full precision.

use std::borrow::Cow;
use std::io::{self, Write};

use super::columns::{Unit, columns};
use crate::analysis::Report;
use crate::stats::adjust::Adjustment;

/// How names from the user's files are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// For a pipeline, which must find them again.
    Verbatim,
    /// With an apostrophe before any that a spreadsheet would run as a formula.
    SafeInSpreadsheets,
}

impl Names {
    fn apply(self, name: &str) -> Cow<'_, str> {
        let is_formula =
            self == Self::SafeInSpreadsheets && name.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula { Cow::Owned(format!("'{name}")) } else { Cow::Borrowed(name) }
    }
}

/// # Errors
/// Fails if `out` does.
pub fn write_tsv(report: &Report, adjustment: Adjustment, names: Names, out: impl Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').buffer_capacity(1 << 16).from_writer(out);
    let columns = columns(report, adjustment);
    let ids = columns.iter().map(|column| column.id.as_str());
    writer.write_record(["feature"].into_iter().chain(ids).chain([
        "rank",
        "test",
        "reference",
        "quantity",
    ]))?;
    let (contrast, quantity) = (&report.outline.contrast, report.quantity());
    let mut digits = zmij::Buffer::new();
    for (index, feature) in report.outline.features.iter().enumerate() {
        writer.write_field(&*names.apply(&feature.name))?;
        for column in &columns {
            writer.write_field(match (column.value)(index) {
                value if column.unit == Unit::Flag => ["false", "true"][value as usize],
                value if value.is_nan() => "NA",
                value => digits.format(value + 0.0),
            })?;
        }
        let texts = [feature.rank.name(), &contrast.test, &contrast.reference, &quantity];
        writer.write_record(texts.map(|text| names.apply(text).into_owned()))?;
    }
    writer.flush()
}
