//! Gives the features their lineages. A feature that the taxonomy file lacks stays in the table.

use super::tree::coverage_note;
use super::{Assembly, Unjoined};
use crate::formats::matrix::lineages_in;
use crate::text::{grouped, some_of};

impl Assembly<'_> {
    /// Returns one lineage for each feature, or an empty list if no file has any. A lineage from a taxonomy file
    /// replaces one that came with the table.
    pub(super) fn lineages(
        &mut self,
        features: &[String],
        mut lineages: Vec<String>,
        files: Vec<Unjoined>,
    ) -> Vec<String> {
        for Unjoined { part, table, places } in files {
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
                let taxonomy_ids = some_of(&joined.ids);
                let feature_ids = some_of(features);
                self.mark_unused(
                    part,
                    &format!("none of its IDs ({taxonomy_ids}) is a feature of the table ({feature_ids})."),
                );
                continue;
            }
            if found.is_empty() {
                self.mark_unused(part, "it has no column of lineages, and none named after a rank.");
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
