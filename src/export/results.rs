//! The results table: a row for each feature of each contrast.

use std::io::{self, Write};

use super::columns::{Column, Unit, columns};
use super::sheet::{Cell, Names, write_tsv};
use crate::analysis::{Analysis, Report};
use crate::cells;
use crate::stats::adjust::Adjustment;

/// Rediscovery is of one contrast at a time, so with several its columns would not line up.
fn written(report: &Report, adjustment: Adjustment) -> Vec<Column<'_>> {
    let mut columns = columns(report, adjustment);
    columns.retain(|column| report.contrasts == 1 || column.unit != Unit::Rate);
    columns
}

fn rows(report: &Report, adjustment: Adjustment) -> impl Iterator<Item = Vec<Cell>> {
    let (columns, contrast) = (written(report, adjustment), &report.outline.contrast);
    let quantity = if report.model.is_some() { report.quantity().to_owned() } else { report.value_title() };
    report.outline.features.iter().enumerate().map(move |(index, feature)| {
        let mut row = cells![&*feature.name];
        row.extend(columns.iter().map(|column| match (column.value)(index) {
            value if column.unit == Unit::Flag && !value.is_nan() => Cell::Flag(value == 1.0),
            value => Cell::Number(value),
        }));
        row.extend(cells![feature.rank.name(), &*contrast.test, &*contrast.reference, quantity.clone()]);
        if let Some(model) = &report.model {
            let flaw = model.estimates[index].flaw.map(|flaw| flaw.to_string());
            row.extend(cells![
                if report.spec.method.log_base() == 2.0 { "2" } else { "e" },
                flaw.unwrap_or_default()
            ]);
        }
        row
    })
}

impl Analysis {
    pub fn table(&self, adjustment: Adjustment) -> (Vec<String>, impl Iterator<Item = Vec<Cell>>) {
        let mut headings = vec!["feature".to_owned()];
        headings.extend(written(&self.reports[0], adjustment).into_iter().map(|column| column.id));
        headings.extend(["rank", "test", "reference", "quantity"].map(str::to_owned));
        headings.extend(self.reports[0].model.iter().flat_map(|_| ["log_base", "flag"].map(str::to_owned)));
        (headings, self.reports.iter().flat_map(move |report| rows(report, adjustment)))
    }

    /// # Errors
    /// Fails if `out` does.
    pub fn write_tsv(&self, adjustment: Adjustment, names: Names, out: impl Write) -> io::Result<()> {
        let (headings, rows) = self.table(adjustment);
        write_tsv(&headings, rows, names, out)
    }
}
