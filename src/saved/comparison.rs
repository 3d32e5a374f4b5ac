//! Whether an analysis that was run again gives the results that were saved.

use foldhash::HashMap;

use super::results::{Results, cell, number, text};
use crate::analysis::Analysis;
use crate::present::tables::{Cell, Sheet};
use crate::study::Note;
use crate::study::taxonomy::short_name;
use crate::text::{counted, grouped, some_of};

/// Platforms differ in the last bits of logs, which an iterative fit can enlarge to about this.
const TOLERANCE: f64 = 1e-6;
/// The column that says which features are findings. Without it, no agreement is worth reporting.
const MARKER: &str = "marker";

impl Results {
    /// The verdict in words. It is a warning unless every saved number was computed again and agrees.
    pub fn compare_with(&self, analysis: &Analysis) -> Note {
        let saved = self.sheet();
        let recomputed = analysis.core_table();
        let mut compared = Vec::new();
        let mut uncompared = Vec::new();
        for (then, name) in saved.columns.iter().enumerate().filter(|&(then, _)| has_numbers(&saved, then)) {
            match recomputed.columns.iter().position(|own| own == name) {
                Some(now) => compared.push((then, now)),
                None => uncompared.push(name),
            }
        }
        // A saved column that has lost all its numbers differs from one that has some.
        for (now, name) in recomputed.columns.iter().enumerate() {
            let then = saved.columns.iter().position(|own| own == name);
            let emptied = then.filter(|&then| !has_numbers(&saved, then) && has_numbers(&recomputed, now));
            compared.extend(emptied.map(|then| (then, now)));
        }
        if !compared.iter().any(|&(then, _)| saved.columns[then] == MARKER) {
            return Note::warning(
                "The recomputed results could not be compared with the saved ones, whose table lacks the columns for it.",
            );
        }

        let changed = changed_features(&saved, &recomputed, &compared);
        let extent = format!("{} of {}", counted(compared.len(), "column"), counted(saved.rows.len(), "row"));
        if !changed.is_empty() {
            Note::warning(format!(
                "The recomputed results differ from the saved ones in {} ({}). The file has {} markers, and the recomputation {}.",
                counted(changed.len(), "row"),
                some_of(&changed),
                grouped(markers(&saved)),
                grouped(markers(&recomputed))
            ))
        } else if !uncompared.is_empty() {
            Note::warning(format!(
                "The saved results were checked only in part: {extent} agree, but this version no longer computes {}.",
                some_of(&uncompared)
            ))
        } else {
            Note::info(format!("The recomputed results equal the saved ones, in {extent}."))
        }
    }
}

fn has_numbers(sheet: &Sheet, column: usize) -> bool {
    sheet.rows.iter().any(|row| !number(&row[column]).is_nan())
}

fn markers(sheet: &Sheet) -> usize {
    sheet.rows.iter().filter(|row| number(cell(sheet, row, &[MARKER])) == 1.0).count()
}

/// The features that only one table has, or that differ in one of these pairs of columns.
fn changed_features(saved: &Sheet, recomputed: &Sheet, columns: &[(usize, usize)]) -> Vec<String> {
    let key = |sheet: &Sheet, row: &[Cell]| {
        ["feature", "rank", "test", "reference"].map(|heading| text(cell(sheet, row, &[heading])).to_owned())
    };
    let mut unmatched: HashMap<_, _> =
        recomputed.rows.iter().map(|row| (key(recomputed, row), row)).collect();
    let mut changed = Vec::new();
    for row in &saved.rows {
        let key = key(saved, row);
        let is_same = unmatched.remove(&key).is_some_and(|new| {
            columns.iter().all(|&(then, now)| agrees(number(&row[then]), number(&new[now])))
        });
        if !is_same {
            changed.push(short_name(&key[0], &key[0]));
        }
    }
    changed.extend(unmatched.into_keys().map(|[name, ..]| short_name(&name, &name)));
    changed
}

fn agrees(saved: f64, recomputed: f64) -> bool {
    let gap = (saved - recomputed).abs();
    saved == recomputed
        || (saved.is_nan() && recomputed.is_nan())
        || (gap.is_finite() && gap <= TOLERANCE * saved.abs() + 1e-13)
}
