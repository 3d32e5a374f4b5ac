//! Matches a tree's tips to the features. A feature that the tree lacks stays in the table.

use foldhash::HashSet;

use super::Assembly;
use crate::study::{Note, Tree};
use crate::text::{counted, grouped, some_of};

impl Assembly<'_> {
    /// Chooses the tree that has the most features among its tips.
    pub(super) fn tree(&mut self, features: &[String], trees: Vec<(usize, Tree)>) -> Option<Tree> {
        let mut matching = Vec::new();
        for (part, tree) in trees {
            let tips: Vec<&str> = tree.tips().collect();
            let known: HashSet<&str> = tips.iter().copied().collect();
            let lacking: Vec<&String> =
                features.iter().filter(|feature| !known.contains(feature.as_str())).collect();
            let found = features.len() - lacking.len();
            if found == 0 {
                self.mark_unused(
                    part,
                    &format!(
                        "none of its tips ({}) is a feature of the table ({}).",
                        some_of(&tips),
                        some_of(features)
                    ),
                );
                continue;
            }
            let coverage = format!(
                "Has {} of {} among its {}",
                grouped(found),
                counted(features.len(), "feature"),
                counted(tips.len(), "tip")
            );
            self.note(part, coverage_note(coverage, &lacking));
            matching.push((found, part, tree));
        }
        matching.sort_by_key(|(features_found, ..)| *features_found);
        let best = matching.pop();
        matching.iter().for_each(|&(_, part, _)| {
            self.mark_unused(part, "another tree fits the table as well or better.")
        });
        best.map(|(_, _, tree)| tree)
    }
}

/// Ends the sentence in `coverage`, and makes it a warning if some features are lacking.
pub(super) fn coverage_note(coverage: String, lacking: &[&String]) -> Note {
    match lacking {
        [] => Note::info(coverage + "."),
        _ => Note::warning(format!("{coverage}. The others stay in the table: {}.", some_of(lacking))),
    }
}
