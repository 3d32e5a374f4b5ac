//! Deciding which part is the feature table, and what the others are for.

use super::grid::{Grid, Profile, headings};
use super::{Choices, Content, Part, Role};
use crate::study::lineage;

/// A role for each part. At most one is the table.
pub fn assign(parts: &[Part], choices: &Choices) -> Vec<Role> {
    let profiles: Vec<(Profile, u64)> = parts.iter().map(profile).collect();
    let chosen: Vec<Option<Role>> = parts.iter().map(|part| choices.role(&part.name)).collect();
    let may_be_table =
        |&index: &usize| chosen[index].map_or(profiles[index].0.is_numeric, |role| role == Role::Table);
    let table = (0..parts.len()).filter(may_be_table).max_by_key(|&index| {
        let (profile, cells) = profiles[index];
        let is_clear = profile.is_clearly_table;
        // Of two tables, the later drop wins; of two dropped together, the counts.
        let among_clear = is_clear.then_some((parts[index].batch, profile.has_whole_numbers));
        (chosen[index].is_some(), among_clear, cells, &parts[index].name)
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
        _ => Role::Unused,
    };
    parts.iter().enumerate().map(role_of).collect()
}

fn profile(part: &Part) -> (Profile, u64) {
    match &part.content {
        Ok(Content::Grid(grid)) => (grid.profile(), grid.cells),
        Err(_) => (Profile::default(), 0),
    }
}

fn is_taxonomy(grid: &Grid) -> bool {
    let ranks = grid.header.iter().filter(|heading| headings::rank(heading).is_some()).count();
    let is_lineage = |cell: &str| {
        cell.contains([';', '|']) && (lineage::has_rank_prefix(cell) || cell.starts_with("Bacteria"))
    };
    let with_lineage = grid.head.iter().filter(|row| is_lineage(&row.text(1))).count();
    let is_about_samples = grid.header.iter().any(|heading| headings::is_sample_id(heading));
    let has_lineage_column =
        grid.header.iter().skip(1).any(|heading| headings::is_lineage(heading)) && grid.header.len() <= 6;
    !is_about_samples && (ranks >= 3 || has_lineage_column || 2 * with_lineage > grid.head.len())
}
