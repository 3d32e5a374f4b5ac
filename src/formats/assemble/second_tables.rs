//! Tells a file of measurements on the samples, such as clinical values, from a second feature table.

use super::{Assembly, Unjoined};
use crate::formats::Role;
use crate::formats::grid::CellGrid;
use crate::study::Table;
use crate::study::matching::Matching;

/// A wider grid of numbers is more likely the same samples' abundances at another rank.
const MOST_MEASUREMENTS: usize = 50;

impl Assembly<'_> {
    /// Reads as metadata those grids of numbers that describe the table's samples.
    pub(super) fn numeric_metadata(&mut self, table: &Table, grids: Vec<(usize, CellGrid)>) -> Vec<Unjoined> {
        let mut metadata = Vec::new();
        for (part, grid) in grids {
            if !describes_samples(&grid, table, !self.choices.exact_ids) {
                continue;
            }
            self.parts[part].role = Role::Metadata;
            self.parts[part].unused_because = None;
            match grid.into_text_table().and_then(|text| self.unjoined(part, text)) {
                Ok(unjoined) => metadata.push(unjoined),
                Err(error) => self.fail(part, &error),
            }
        }
        metadata
    }
}

/// A grid describes the samples if its rows are the table's samples, and its few columns are not the table's
/// features.
fn describes_samples(grid: &CellGrid, table: &Table, repair: bool) -> bool {
    if grid.header.len() > MOST_MEASUREMENTS {
        return false;
    }
    let row_ids: Vec<_> = grid.head.iter().map(|row| row.text(0)).collect();
    let row_ids: Vec<&str> = row_ids.iter().map(AsRef::as_ref).collect();
    let headings: Vec<&str> = grid.header.iter().skip(1).map(String::as_str).collect();
    let samples_in_rows = Matching::new(&table.samples, &row_ids, repair).matched();
    let features_in_header = Matching::new(&table.features, &headings, false).matched();
    let samples_in_header = Matching::new(&table.samples, &headings, false).matched();
    2 * samples_in_rows > row_ids.len().min(table.samples.len())
        && features_in_header + samples_in_header == 0
}
