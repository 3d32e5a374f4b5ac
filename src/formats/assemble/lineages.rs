//! Giving features their lineages. A taxonomy file never shrinks the table.

use super::tree::coverage_note;
use super::{Assembly, Pending};
use crate::formats::matrix::lineages_in;
use crate::text::{grouped, some_of};

impl Assembly<'_> {
    /// A lineage for each feature, or none at all. A file's lineage replaces the table's own.
    pub(super) fn lineages(
        &mut self,
        features: &[String],
        mut lineages: Vec<String>,
        files: Vec<Pending>,
    ) -> Vec<String> {
        for Pending { part, table, places } in files {
            let (place, _) = table.best_place(&places, features, false);
            let joined = match table.join(place, features, !self.choices.exact_ids, false) {
                Ok(joined) => joined,
                Err(error) => {
                    self.fail(part, &error);
                    continue;
                }
            };
            self.parts[part].id_column = Some(joined.id_column.clone());
            let found = lineages_in(&joined.columns);
            let matched = joined.matching.matched();
            if matched == 0 {
                let theirs = some_of(&joined.ids);
                let ours = some_of(features);
                self.pass_over(
                    part,
                    &format!("none of its IDs ({theirs}) is a feature of the table ({ours})."),
                );
                continue;
            }
            if found.is_empty() {
                self.pass_over(part, "it has no column of lineages, and none named after a rank.");
                continue;
            }
            lineages.resize(features.len(), String::new());
            let mut lacking = Vec::new();
            for (feature, lineage) in found.into_iter().enumerate() {
                match joined.matching.partners[feature] {
                    Some(_) => lineages[feature] = lineage,
                    None => lacking.push(&features[feature]),
                }
            }
            let coverage =
                format!("Gives the lineage of {} of {} features", grouped(matched), grouped(features.len()));
            self.note(part, coverage_note(coverage, &lacking));
        }
        lineages
    }
}
