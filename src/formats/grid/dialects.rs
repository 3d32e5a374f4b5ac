//! Programs whose tables differ from the plain layout. Each recognises its header and amends the plan.

use super::plan::{Plan, Use};
use super::{Grid, headings};
use crate::formats::Axis;

type Dialect = fn(&Grid, &mut Plan) -> bool;

const DIALECTS: [(&str, Dialect); 6] = [
    ("mothur shared", mothur),
    ("Bracken", bracken),
    ("HUMAnN", |grid, plan| has_corner(grid, plan, &["# Pathway", "# Gene Family"])),
    ("MetaPhlAn", |grid, plan| has_corner(grid, plan, &["clade_name", "#clade_name"])),
    ("QIIME", |grid, plan| has_corner(grid, plan, &["#OTU ID"])),
    ("samples with their metadata", with_metadata),
];

pub fn apply(grid: &Grid, plan: &mut Plan) {
    plan.dialect = DIALECTS.into_iter().find(|(_, recognise)| recognise(grid, plan)).map(|(name, _)| name);
}

fn has_corner(grid: &Grid, plan: &mut Plan, corners: &[&str]) -> bool {
    let found = corners.iter().any(|corner| grid.heading(0).starts_with(corner));
    if found {
        plan.samples_in = Some(Axis::Columns);
    }
    found
}

/// `label`, `Group`, `numOtus`, then the OTUs. The table repeats for each clustering distance.
fn mothur(grid: &Grid, plan: &mut Plan) -> bool {
    let is_heading = |column: usize, name: &str| grid.heading(column).to_lowercase().starts_with(name);
    if !(is_heading(0, "label") && is_heading(1, "group") && is_heading(2, "num")) {
        return false;
    }
    plan.uses[..3].fill(Use::Skip);
    (plan.id_column, plan.text_rows, plan.samples_in) = (1, 0, Some(Axis::Rows));
    plan.only_rows = grid.head.front().map(|row| (0, row.text(0).to_owned()));
    true
}

/// Each sample has a `_num` and a `_frac` column. The counts are read.
fn bracken(grid: &Grid, plan: &mut Plan) -> bool {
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
        plan.uses[column + 1] = Use::Skip;
        plan.samples_in = Some(Axis::Columns);
    }
    !counts.is_empty()
}

/// Samples in rows, with their metadata before or after the features, as in a sheet or QIIME 2's bar plot.
/// Numeric columns among the metadata, such as a year, must not be taken for features.
fn with_metadata(grid: &Grid, plan: &mut Plan) -> bool {
    let columns = || (0..plan.uses.len()).filter(|&column| column != plan.id_column);
    let is_feature =
        |&column: &usize| plan.uses[column] == Use::Numbers && headings::names_feature(grid.heading(column));
    let (Some(first), Some(last)) = (columns().find(is_feature), columns().rfind(is_feature)) else {
        return false;
    };
    let is_metadata = |&column: &usize| {
        let heading = grid.heading(column);
        !(first..=last).contains(&column)
            && plan.uses[column] != Use::Skip
            && !headings::describes_features(heading)
            && !headings::is_broad_taxon(heading)
            && !headings::is_summary(heading)
    };
    let metadata: Vec<usize> = columns().filter(is_metadata).collect();
    let is_announced =
        grid.heading(0) == "index" || metadata.iter().any(|&column| plan.uses[column] == Use::Text);
    if metadata.is_empty() || !is_announced {
        return false;
    }
    let features = columns().filter(is_feature).count();
    if features < 3 || 10 * features < 9 * (last + 1 - first) {
        return false;
    }
    metadata.iter().for_each(|&column| plan.uses[column] = Use::Text);
    (plan.samples_in, plan.carries_metadata) = (Some(Axis::Rows), true);
    true
}
