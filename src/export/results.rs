//! The results table: a row for each feature of each contrast.

use std::io::{self, Write};

use super::columns::{Unit, columns};
use super::sheet::{Cell, Names, write_tsv};
use crate::analysis::{Analysis, Report};
use crate::cells;
use crate::stats::adjust::Adjustment;

fn rows(report: &Report, adjustment: Adjustment) -> impl Iterator<Item = Vec<Cell>> {
    let (columns, contrast) = (columns(report, adjustment), &report.outline.contrast);
    report.outline.features.iter().enumerate().map(move |(index, feature)| {
        let mut row = cells![&*feature.name];
        row.extend(columns.iter().map(|column| match (column.value)(index) {
            value if column.unit == Unit::Flag && !value.is_nan() => Cell::Flag(value == 1.0),
            value => Cell::Number(value),
        }));
        row.extend(cells![feature.rank.name(), &*contrast.test, &*contrast.reference, report.value_title()]);
        row
    })
}

impl Analysis {
    pub fn table(&self, adjustment: Adjustment) -> (Vec<String>, impl Iterator<Item = Vec<Cell>>) {
        let mut headings = vec!["feature".to_owned()];
        headings.extend(columns(&self.reports[0], adjustment).into_iter().map(|column| column.id));
        headings.extend(["rank", "test", "reference", "quantity"].map(str::to_owned));
        (headings, self.reports.iter().flat_map(move |report| rows(report, adjustment)))
    }

    /// # Errors
    /// Fails if `out` does.
    pub fn write_tsv(&self, adjustment: Adjustment, names: Names, out: impl Write) -> io::Result<()> {
        let (headings, rows) = self.table(adjustment);
        write_tsv(&headings, rows, names, out)
    }
}
