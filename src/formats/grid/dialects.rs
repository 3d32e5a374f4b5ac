//! Programs whose tables differ from the plain layout. Each recognises its header and amends the plan.

use super::Grid;
use super::plan::{Plan, Use};
use crate::formats::Axis;

type Dialect = fn(&mut Grid, &mut Plan) -> bool;

const DIALECTS: [(&str, Dialect); 5] = [
    ("mothur shared", mothur),
    ("Bracken", bracken),
    ("HUMAnN", |grid, plan| has_corner(grid, plan, &["# Pathway", "# Gene Family"])),
    ("MetaPhlAn", |grid, plan| has_corner(grid, plan, &["clade_name", "#clade_name"])),
    ("QIIME", |grid, plan| has_corner(grid, plan, &["#OTU ID"])),
];

pub fn apply(grid: &mut Grid, plan: &mut Plan) {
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
fn mothur(grid: &mut Grid, plan: &mut Plan) -> bool {
    let is_heading = |column: usize, name: &str| grid.heading(column).to_lowercase().starts_with(name);
    if !(is_heading(0, "label") && is_heading(1, "group") && is_heading(2, "num")) {
        return false;
    }
    plan.uses[..3].fill(Use::Skip);
    (plan.id_column, plan.text_rows, plan.samples_in) = (1, 0, Some(Axis::Rows));
    plan.only_rows = grid.head.front().map(|row| (0, row.text(0).into_owned()));
    true
}

/// Each sample has a `_num` and a `_frac` column. The counts are read.
fn bracken(grid: &mut Grid, plan: &mut Plan) -> bool {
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
        let length = grid.header[column].len() - "_num".len();
        grid.header[column].truncate(length);
        plan.uses[column + 1] = Use::Skip;
        plan.samples_in = Some(Axis::Columns);
    }
    !counts.is_empty()
}
