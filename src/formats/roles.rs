//! Deciding which part is the feature table, and what the others are for.

use super::grid::{BYTES_PER_CELL, Grid, Profile, headings};
use super::part::{Content, Part};
use super::{Choices, Role};
use crate::study::lineage;
use crate::text::{has_word, words};

/// As text, a table's proportions take up to this many times the room of its counts.
const MOST_GROWTH_AS_PROPORTIONS: u64 = 16;

/// A role for each part, whatever their order. At most one is the table.
pub fn assign(parts: &[Part], choices: &Choices) -> Vec<Role> {
    let profiles: Vec<(Profile, u64)> = parts.iter().map(profile).collect();
    let tables = profiles.iter().filter(|(profile, _)| profile.is_numeric).count();
    let named = |(part, (profile, _)): (&Part, &(Profile, u64))| {
        let by_name = about_bias(part, profile.is_numeric && tables > 1);
        choices.role(&part.name).filter(|role| possible(part).contains(role)).or(by_name)
    };
    let chosen: Vec<Option<Role>> = parts.iter().zip(&profiles).map(named).collect();
    let may_be_table =
        |&index: &usize| chosen[index].map_or(profiles[index].0.is_numeric, |role| role == Role::Table);
    let candidates: Vec<usize> = (0..parts.len()).filter(may_be_table).collect();
    let most_cells = candidates.iter().map(|&index| profiles[index].1).max().unwrap_or(0);
    let table = candidates.into_iter().max_by_key(|&index| {
        let (profile, cells) = profiles[index];
        // Counts beat their own proportions, but a few columns of ages and scores beat no table.
        let is_counts = profile.has_whole_numbers && cells * MOST_GROWTH_AS_PROPORTIONS >= most_cells;
        (chosen[index].is_some(), profile.is_clearly_table.then_some(is_counts), cells, &parts[index].name)
    });
    let role_of = |(index, part): (usize, &Part)| match (&part.content, chosen[index]) {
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

/// Whether the part would be read as the feature table if there were no other.
pub fn looks_like_table(part: &Part) -> bool {
    profile(part).0.is_clearly_table
}

pub fn possible(part: &Part) -> Vec<Role> {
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
fn about_bias(part: &Part, is_second_table: bool) -> Option<Role> {
    let Ok(Content::Grid(grid)) = &part.content else { return None };
    let is_about_samples = grid.header.iter().any(|heading| headings::is_sample_id(heading));
    if !is_about_samples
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

fn profile(part: &Part) -> (Profile, u64) {
    match &part.content {
        Ok(Content::Grid(grid)) => (grid.profile(), grid.bytes / BYTES_PER_CELL),
        Ok(Content::Matrix(matrix)) => {
            let has_whole_numbers = matrix.values.has_only_counts();
            let cells = matrix.rows.ids.len() as u64 * matrix.columns.ids.len() as u64;
            (Profile { is_numeric: true, is_clearly_table: true, has_whole_numbers }, cells)
        }
        Ok(Content::Tree(_)) | Err(_) => (Profile::default(), 0),
    }
}

fn is_taxonomy(grid: &Grid) -> bool {
    let ranks = grid.header.iter().filter(|heading| headings::rank(heading).is_some()).count();
    let is_lineage = |cell: &str| {
        cell.contains([';', '|']) && (lineage::has_rank_prefix(cell) || cell.starts_with("Bacteria"))
    };
    let with_lineage = grid.head.iter().filter(|row| is_lineage(row.text(1))).count();
    let is_about_samples = grid.header.iter().any(|heading| headings::is_sample_id(heading));
    let has_lineage_column =
        grid.header.iter().skip(1).any(|heading| headings::is_lineage(heading)) && grid.header.len() <= 6;
    !is_about_samples && (ranks >= 3 || has_lineage_column || 2 * with_lineage > grid.head.len())
}
