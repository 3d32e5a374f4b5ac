//! The results table: a row for each feature of each contrast.

use std::io::{self, Write};

use super::columns::{TableColumn, columns};
use super::sheet::{Cell, Names, Sheet, write_tsv};
use crate::analysis::{Analysis, Report};
use crate::cells;
use crate::methods::{Aspect, Unit};
use crate::stats::Direction;
use crate::stats::adjust::Adjustment;

fn rows<'a>(
    report: &'a Report,
    columns: Vec<TableColumn<'a>>,
    has_lineages: bool,
) -> impl Iterator<Item = Vec<Cell>> {
    let contrast = &report.prepared.contrast;
    let quantity = if report.prepared.is_raw { report.quantity() } else { report.value_title() };
    report.features().iter().enumerate().map(move |(index, feature)| {
        let mut row = cells![&*feature.name];
        row.extend(columns.iter().map(|column| match (column.value)(index) {
            value if column.unit == Unit::Flag && !value.is_nan() => Cell::Flag(value == 1.0),
            value => Cell::Number(value),
        }));
        row.extend(cells![feature.rank.name(), &*contrast.test, &*contrast.reference, &*quantity]);
        if let Some(base) = report.findings.log_base {
            let flaw = report.findings.features[index].flaw.map(|flaw| flaw.to_string());
            row.extend(cells![if base == 2.0 { "2" } else { "e" }, flaw.unwrap_or_default()]);
        }
        row.extend(cells![direction(report, index), report.findings.aspect(index).map_or("", Aspect::id)]);
        row.extend(has_lineages.then(|| Cell::from(&*feature.lineage)));
        row
    })
}

/// Which way a feature leans in the test group, whether or not it is a marker. It is empty if it does not lean.
fn direction(report: &Report, feature: usize) -> &'static str {
    let leans = report.direction(feature).is_some() || report.effect(feature).estimate.abs() > 0.0;
    match report.direction(feature).unwrap_or(Direction::of(report.effect(feature).estimate)) {
        _ if !leans => "",
        Direction::Test => "up",
        Direction::Reference => "down",
    }
}

impl Analysis {
    fn table_of(
        &self,
        adjustment: Adjustment,
        keep: impl Fn(&TableColumn) -> bool,
    ) -> (Vec<String>, impl Iterator<Item = Vec<Cell>>) {
        let kept = move |report| columns(report, adjustment).into_iter().filter(&keep).collect::<Vec<_>>();
        let mut headings = vec!["feature".to_owned()];
        headings.extend(kept(&self.reports[0]).into_iter().map(|column| column.heading));
        headings.extend(["rank", "test", "reference", "quantity"].map(str::to_owned));
        headings.extend(
            self.reports[0].findings.log_base.iter().flat_map(|_| ["log_base", "flag"].map(str::to_owned)),
        );
        headings.extend(["direction", "evidence"].map(str::to_owned));
        let mut features = self.reports.iter().flat_map(|report| report.features());
        let has_lineages =
            features.any(|feature| !feature.lineage.is_empty() && feature.lineage != feature.name);
        headings.extend(has_lineages.then(|| "lineage".to_owned()));
        (headings, self.reports.iter().flat_map(move |report| rows(report, kept(report), has_lineages)))
    }

    /// Rediscovery is of one contrast at a time, so with several its columns would not line up.
    pub fn table(&self, adjustment: Adjustment) -> (Vec<String>, impl Iterator<Item = Vec<Cell>>) {
        self.table_of(adjustment, |column| self.reports.len() == 1 || column.unit != Unit::Rate)
    }

    /// What the spec alone decides, less the covariates' columns, whose headings hold labels from the metadata.
    pub fn core_table(&self) -> Sheet {
        let (headings, rows) =
            self.table_of(Adjustment::None, |column| column.unit != Unit::Rate && !column.is_covariate);
        Sheet::new(headings, rows)
    }

    /// # Errors
    /// Fails if `out` does.
    pub fn write_tsv(&self, adjustment: Adjustment, names: Names, out: impl Write) -> io::Result<()> {
        let (headings, rows) = self.table(adjustment);
        write_tsv(&headings, rows, names, out)
    }
}
