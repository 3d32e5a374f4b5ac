//! The results as they were when saved: to check a recomputation against, or to show without the data.

use std::io;

use serde::{Deserialize, Serialize};

use super::container::{Archive, Entries};
use super::{SavedError, damaged};
use crate::analysis::{Analysis, Report};
use crate::methods::Aspect;
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Figure, Ink, Row, Rows, Ruler, Series, Style, Xy};
use crate::present::tables::{Cell, Names, Sheet};
use crate::present::words::methods_text;
use crate::stats::Direction;
use crate::study::Note;
use crate::study::taxonomy::short_name;
use crate::text::significant;

const SUMMARY: &str = "summary.json";
const TABLE: &str = "results.tsv";
const TEXT_COLUMNS: [&str; 10] = [
    "feature",
    "rank",
    "test",
    "reference",
    "quantity",
    "log_base",
    "flag",
    "lineage",
    "direction",
    "evidence",
];
const FOREST_ROWS: usize = 40;

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Finding {
    test: String,
    reference: String,
    headline: String,
    /// What the effects are.
    effect: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Summary {
    contrasts: Vec<Finding>,
    methods: String,
}

/// The table is text, as in the file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Results {
    summary: Summary,
    pub table: Vec<u8>,
}

fn tsv(sheet: &Sheet) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Memory takes whatever is written to it.
    let _ = sheet.write_tsv(Names::Verbatim, &mut bytes);
    bytes
}

pub(super) fn number(cell: &Cell) -> f64 {
    match cell {
        Cell::Number(number) => *number,
        Cell::Flag(flag) => f64::from(*flag),
        Cell::Text(_) => f64::NAN,
    }
}

pub(super) fn text(cell: &Cell) -> &str {
    if let Cell::Text(text) = cell { text } else { "" }
}

/// The cell under the first of these headings that the sheet has.
pub(super) fn cell<'a>(sheet: &Sheet, row: &'a [Cell], headings: &[&str]) -> &'a Cell {
    let column = headings.iter().find_map(|heading| sheet.columns.iter().position(|own| own == heading));
    column.map_or(&Cell::Number(f64::NAN), |column| &row[column])
}

impl Results {
    pub fn of(analysis: &Analysis) -> Self {
        let finding = |report: &Report| {
            let contrast = &report.prepared.contrast;
            Finding {
                test: contrast.test.clone(),
                reference: contrast.reference.clone(),
                headline: report.headline().sentence(),
                effect: report.effect_title(),
            }
        };
        let summary = Summary {
            contrasts: analysis.reports.iter().map(|report| finding(report)).collect(),
            methods: methods_text(analysis),
        };
        Self { summary, table: tsv(&analysis.core_table()) }
    }

    pub(super) fn write(&self, archive: &mut Archive) -> io::Result<()> {
        archive.add(SUMMARY, &serde_json::to_vec_pretty(&self.summary)?)?;
        archive.add(TABLE, &self.table)
    }

    pub(super) fn read(entries: &mut Entries) -> Result<Self, SavedError> {
        let results = Self { summary: entries.json(SUMMARY)?, table: entries.bytes(TABLE)? };
        results.try_sheet().map_err(damaged).map(|_| results)
    }

    fn try_sheet(&self) -> csv::Result<Sheet> {
        let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(&*self.table);
        let columns = reader.headers()?.clone();
        let cell = |(column, text): (&str, &str)| match text {
            _ if TEXT_COLUMNS.contains(&column) => Cell::from(text),
            "true" | "false" => Cell::Flag(text == "true"),
            _ => Cell::Number(text.parse().unwrap_or(f64::NAN)),
        };
        let rows = reader
            .records()
            .map(|record| Ok(columns.iter().zip(&record?).map(cell).collect()))
            .collect::<csv::Result<Vec<_>>>()?;
        Ok(Sheet::new(&columns, rows))
    }

    /// The reference group of the first contrast.
    pub(super) fn reference(&self) -> Option<&str> {
        self.summary.contrasts.first().map(|finding| &*finding.reference)
    }

    pub fn sheet(&self) -> Sheet {
        self.try_sheet().unwrap_or_default()
    }

    pub(super) fn drop_column_if_empty(&mut self, heading: &str) {
        let mut sheet = self.sheet();
        let is_empty = |&column: &usize| sheet.rows.iter().all(|row| number(&row[column]).is_nan());
        if let Some(column) = sheet.columns.iter().position(|own| own == heading).filter(is_empty) {
            sheet.columns.remove(column);
            for row in &mut sheet.rows {
                row.remove(column);
            }
            self.table = tsv(&sheet);
        }
    }

    pub(super) fn rounded(&self) -> Self {
        let mut sheet = self.sheet();
        for cell in sheet.rows.iter_mut().flatten() {
            if let Cell::Number(value) = cell {
                *value = format!("{value:.2e}").parse().unwrap_or(f64::NAN);
            }
        }
        Self { summary: self.summary.clone(), table: tsv(&sheet) }
    }

    /// The findings, charts and table, with no data behind them.
    pub fn exhibit(&self) -> Exhibit {
        let sheet = self.sheet();
        let contrasts = &self.summary.contrasts;
        let mut exhibit =
            Exhibit::new(contrasts.iter().map(|finding| &*finding.headline).collect::<Vec<_>>().join("\n"));
        exhibit.notes.extend(self.summary.methods.lines().filter(|line| !line.is_empty()).map(Note::info));
        for (index, finding) in contrasts.iter().enumerate() {
            let is_own = |row: &&Vec<Cell>| {
                text(cell(&sheet, row, &["test"])) == finding.test
                    && text(cell(&sheet, row, &["reference"])) == finding.reference
            };
            let mut rows: Vec<(f64, Row)> =
                sheet.rows.iter().filter(is_own).map(|row| drawn(&sheet, row)).collect();
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            let groups = format!("{} against {}", finding.test, finding.reference);
            exhibit.add_figure(&format!("volcano-{}", index + 1), &groups, volcano(finding, &rows));
            let mut markers: Vec<Row> = rows
                .into_iter()
                .map(|(_, row)| row)
                .filter(|row| row.ink != Ink::Neutral)
                .take(FOREST_ROWS)
                .collect();
            markers.sort_by(|a, b| b.values[1].total_cmp(&a.values[1]));
            if !markers.is_empty() {
                let description = format!("Forest plot of the strongest markers: {}.", finding.effect);
                let forest = Rows {
                    rows: markers,
                    title: finding.effect.clone(),
                    aside_title: "q".into(),
                    description,
                    ..Rows::default()
                };
                exhibit.add_figure(
                    &format!("forest-{}", index + 1),
                    format!("The strongest markers, {groups}"),
                    Figure::Rows(forest),
                );
            }
        }
        exhibit.add_sheet("results", "Results", sheet);
        exhibit
    }
}

/// A row's p-value, and how it is drawn.
fn drawn(sheet: &Sheet, row: &[Cell]) -> (f64, Row) {
    let value = |headings: &[&str]| number(cell(sheet, row, headings));
    let name = text(cell(sheet, row, &["feature"]));
    let evidence = text(cell(sheet, row, &["evidence"]));
    let (effect, qualifier) = match evidence {
        _ if evidence == Aspect::Presence.id() => ("prevalence_log2_ratio", ", in prevalence"),
        _ if evidence == Aspect::Carriers.id() => ("carriers_log2_ratio", ", if present"),
        _ if value(&["log2_ratio"]).is_nan() => ("shift", ""),
        _ => ("log2_ratio", ""),
    };
    let values = ["_low", "", "_high"].map(|end| value(&[&format!("{effect}{end}")]));
    let ink = (value(&["marker"]) == 1.0).then(|| Direction::of(values[1])).into();
    (
        value(&["p_shuffled", "p_hle", "p"]),
        Row {
            label: short_name(name, text(cell(sheet, row, &["lineage", "feature"]))) + qualifier,
            values,
            ink,
            aside: significant(value(&["q", "q_hle"]), 2),
            ..Row::default()
        },
    )
}

fn volcano(finding: &Finding, rows: &[(f64, Row)]) -> Xy {
    let kinds = [
        (Ink::Neutral, "Not a marker".to_owned()),
        (Ink::Reference, format!("Higher in {}", finding.reference)),
        (Ink::Test, format!("Higher in {}", finding.test)),
    ];
    let series = kinds.map(|(ink, name)| {
        let dot = |(rank, (p, row)): (usize, &(f64, Row))| Dot {
            label: if rank < 6 && ink != Ink::Neutral { row.label.clone() } else { String::new() },
            ..Dot::at(row.values[1], -p.log10()).with_tip(format!(
                "{}\n{}, q = {}",
                row.label,
                significant(row.values[1], 3),
                row.aside
            ))
        };
        Series::new(
            name,
            ink,
            Style::Points,
            rows.iter().filter(|(_, row)| row.ink == ink).enumerate().map(dot),
        )
    });
    // Centred, so that the edges, where infinite effects lie, are beyond every finite one.
    let sizes = rows.iter().map(|(_, row)| row.values[1].abs()).filter(|size| size.is_finite());
    let reach = 1.25 * sizes.fold(0.0, f64::max);
    let description = format!("Volcano chart. An infinite effect lies on the edge. {}", finding.headline);
    Xy {
        across: Ruler::new(&finding.effect).between(-reach, reach),
        upward: Ruler::new("−log₁₀ p"),
        series: series.into(),
        guides: Vec::new(),
        description,
    }
}
