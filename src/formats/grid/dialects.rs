//! Recognises the programs whose tables differ from the plain layout. Each function checks the header and, if it
//! fits, amends the plan for reading the table.

use super::plan::{ColumnUse, TablePlan};
use super::{CellGrid, headings};
use crate::formats::Axis;

type Dialect = fn(&CellGrid, &mut TablePlan) -> bool;

const DIALECTS: [(&str, Dialect); 6] = [
    ("mothur shared", mothur),
    ("Bracken", bracken),
    ("HUMAnN", |grid, plan| has_corner(grid, plan, &["# Pathway", "# Gene Family"])),
    ("MetaPhlAn", |grid, plan| has_corner(grid, plan, &["clade_name", "#clade_name"])),
    ("QIIME", |grid, plan| has_corner(grid, plan, &["#OTU ID"])),
    ("samples with their metadata", with_metadata),
];

pub fn apply(grid: &CellGrid, plan: &mut TablePlan) {
    plan.dialect = DIALECTS.into_iter().find(|(_, recognise)| recognise(grid, plan)).map(|(name, _)| name);
}

/// Recognises a table by its first heading. All such tables have their samples in columns.
fn has_corner(grid: &CellGrid, plan: &mut TablePlan, corners: &[&str]) -> bool {
    let found = corners.iter().any(|corner| grid.heading(0).starts_with(corner));
    if found {
        plan.samples_in = Some(Axis::Columns);
    }
    found
}

/// A mothur `.shared` file has the columns `label`, `Group` and `numOtus`, and then the OTUs. It repeats the table
/// for each clustering distance, so only the rows with the first label are read.
fn mothur(grid: &CellGrid, plan: &mut TablePlan) -> bool {
    let is_heading = |column: usize, name: &str| grid.heading(column).to_lowercase().starts_with(name);
    if !(is_heading(0, "label") && is_heading(1, "group") && is_heading(2, "num")) {
        return false;
    }
    plan.uses[..3].fill(ColumnUse::Skip);
    plan.id_column = 1;
    plan.text_rows = 0;
    plan.samples_in = Some(Axis::Rows);
    plan.only_rows = grid.head.front().map(|row| (0, row.text(0).to_owned()));
    true
}

/// Bracken gives each sample a `_num` and a `_frac` column. Only the counts in `_num` are read.
fn bracken(grid: &CellGrid, plan: &mut TablePlan) -> bool {
    let is_pair = |pair: &[String]| {
        pair[0].strip_suffix("_num").is_some_and(|sample| pair[1].strip_suffix("_frac") == Some(sample))
    };
    let counts: Vec<usize> = grid
        .header
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| is_pair(pair))
        .map(|(column, _)| column)
        .collect();
    for &column in &counts {
        plan.heading_suffix = "_num";
        plan.uses[column + 1] = ColumnUse::Skip;
        plan.samples_in = Some(Axis::Columns);
    }
    !counts.is_empty()
}

/// Recognises samples in rows with their metadata before or after the features, as in a spreadsheet or the CSV of
/// QIIME 2's bar plot. Numeric metadata, such as a year, must not be taken for a feature.
fn with_metadata(grid: &CellGrid, plan: &mut TablePlan) -> bool {
    let columns = || (0..plan.uses.len()).filter(|&column| column != plan.id_column);
    let is_feature = |&column: &usize| {
        plan.uses[column] == ColumnUse::Numbers && headings::names_feature(grid.heading(column))
    };
    let (Some(first), Some(last)) = (columns().find(is_feature), columns().rfind(is_feature)) else {
        return false;
    };
    let is_metadata = |&column: &usize| {
        let heading = grid.heading(column);
        !(first..=last).contains(&column)
            && plan.uses[column] != ColumnUse::Skip
            && !headings::describes_features(heading)
            && !headings::is_broad_taxon(heading)
            && !headings::is_summary(heading)
    };
    let metadata: Vec<usize> = columns().filter(is_metadata).collect();
    let shows_metadata =
        grid.heading(0) == "index" || metadata.iter().any(|&column| plan.uses[column] == ColumnUse::Text);
    if metadata.is_empty() || !shows_metadata {
        return false;
    }
    let features = columns().filter(is_feature).count();
    if features < 3 || 10 * features < 9 * (last + 1 - first) {
        return false;
    }
    metadata.iter().for_each(|&column| plan.uses[column] = ColumnUse::Text);
    plan.samples_in = Some(Axis::Rows);
    plan.carries_metadata = true;
    true
}
