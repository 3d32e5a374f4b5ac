//! Decides which part is the feature table, and what the others are for.

use super::grid::{BYTES_PER_CELL, CellGrid, TableLikeness, headings};
use super::part::{Content, FilePart};
use super::{Choices, Role};
use crate::study::lineage;
use crate::text::{has_word, words};

/// As text, a table's proportions take up to this many times the room of its counts.
const MOST_GROWTH_AS_PROPORTIONS: u64 = 16;

/// Gives each part a role, whatever their order. At most one becomes the feature table.
pub fn assign(parts: &[FilePart], choices: &Choices) -> Vec<Role> {
    let profiles: Vec<(TableLikeness, u64)> = parts.iter().map(profile).collect();
    let tables = profiles.iter().filter(|(profile, _)| profile.is_numeric).count();
    let named = |(part, (profile, _)): (&FilePart, &(TableLikeness, u64))| {
        let by_name = calibration_role(part, profile.is_numeric && tables > 1);
        choices.role(&part.name).filter(|role| possible(part).contains(role)).or(by_name)
    };
    let chosen: Vec<Option<Role>> = parts.iter().zip(&profiles).map(named).collect();
    let may_be_table =
        |&index: &usize| chosen[index].map_or(profiles[index].0.is_numeric, |role| role == Role::Table);
    let candidates: Vec<usize> = (0..parts.len()).filter(may_be_table).collect();
    let most_cells = candidates.iter().map(|&index| profiles[index].1).max().unwrap_or(0);
    let table = candidates.into_iter().max_by_key(|&index| {
        let (profile, cells) = profiles[index];
        // A table of counts is preferred to the same table as proportions. But a small file of whole numbers, such
        // as ages and scores, must not win over a real table.
        let is_counts = profile.has_whole_numbers && cells * MOST_GROWTH_AS_PROPORTIONS >= most_cells;
        (chosen[index].is_some(), profile.is_clearly_table.then_some(is_counts), cells, &parts[index].name)
    });
    let role_of = |(index, part): (usize, &FilePart)| match (&part.content, chosen[index]) {
        _ if table == Some(index) => Role::Table,
        (_, Some(role)) if role != Role::Table => role,
        (Ok(Content::Grid(grid)), None) if !profiles[index].0.is_clearly_table => {
            if is_taxonomy(grid) {
                Role::Taxonomy
            } else {
                Role::Metadata
            }
        }
        (Ok(Content::Tree(_)), None) => Role::Tree,
        _ => Role::Unused,
    };
    parts.iter().enumerate().map(role_of).collect()
}

/// Tells whether the part would be read as the feature table if there were no other.
pub fn looks_like_table(part: &FilePart) -> bool {
    profile(part).0.is_clearly_table
}

/// Lists the roles that the user may give a part.
pub fn possible(part: &FilePart) -> Vec<Role> {
    match part.content {
        Ok(Content::Grid(_)) => {
            vec![Role::Table, Role::Metadata, Role::Taxonomy, Role::Efficiencies, Role::Mock, Role::Unused]
        }
        Ok(Content::Matrix(_)) => vec![Role::Table, Role::Mock, Role::Unused],
        Ok(Content::Tree(_)) => vec![Role::Tree, Role::Unused],
        Err(_) => vec![Role::Unused],
    }
}

/// Calibration changes every result, so a file is taken for it only if its heading or its name says so.
fn calibration_role(part: &FilePart, is_second_table: bool) -> Option<Role> {
    let Ok(Content::Grid(grid)) = &part.content else { return None };

    if !has_sample_ids(grid)
        && grid.header.len() <= 8
        && grid.header.iter().skip(1).any(|heading| is_efficiency(heading))
    {
        return Some(Role::Efficiencies);
    }
    let is_known = has_word(&part.name, &["actual", "truth", "expected", "theoretical", "known"]);
    (is_known && is_second_table && grid.profile().is_numeric).then_some(Role::Mock)
}

pub fn is_efficiency(heading: &str) -> bool {
    matches!(
        words(heading).join(" ").as_str(),
        "efficiency" | "efficiencies" | "relative efficiency" | "bias"
    )
}

/// Returns how much a part resembles a feature table, and roughly how many cells it has.
fn profile(part: &FilePart) -> (TableLikeness, u64) {
    match &part.content {
        Ok(Content::Grid(grid)) => (grid.profile(), grid.bytes / BYTES_PER_CELL),
        Ok(Content::Matrix(matrix)) => {
            let has_whole_numbers = matrix.values.has_only_counts();
            let cells = matrix.rows.ids.len() as u64 * matrix.columns.ids.len() as u64;
            (TableLikeness { is_numeric: true, is_clearly_table: true, has_whole_numbers }, cells)
        }
        Ok(Content::Tree(_)) | Err(_) => (TableLikeness::default(), 0),
    }
}

fn has_sample_ids(grid: &CellGrid) -> bool {
    grid.header.iter().any(|heading| headings::is_sample_id(heading))
}

fn is_taxonomy(grid: &CellGrid) -> bool {
    let ranks = grid.header.iter().filter(|heading| headings::rank(heading).is_some()).count();
    let is_lineage = |cell: &str| {
        cell.contains([';', '|']) && (lineage::has_rank_prefix(cell) || cell.starts_with("Bacteria"))
    };
    let with_lineage = grid.head.iter().filter(|row| is_lineage(row.text(1))).count();

    let has_lineage_column =
        grid.header.iter().skip(1).any(|heading| headings::is_lineage(heading)) && grid.header.len() <= 6;
    !has_sample_ids(grid) && (ranks >= 3 || has_lineage_column || 2 * with_lineage > grid.head.len())
}
