//! What was done about sequencing depth.

use crate::analysis::Report;
use crate::prepare::Equalised;
use crate::study::{Kind, Note};
use crate::text::{grouped, percent};

impl Report {
    pub(super) fn depth_note(&self) -> Option<Note> {
        Some(match self.prepared.equalised {
            Equalised::NotAsked => return None,
            Equalised::NotNeeded => Note::info("Depth is alike in both groups, so it was not equalised."),
            Equalised::Unequal if self.prepared.is_raw => Note::warning(
                "Depth differs between the groups. The model takes raw counts, so check its rarer markers with the HLE-CI.",
            ),
            Equalised::Unequal => Note::warning(
                "Depth differs between the groups and was not equalised, which can make false markers.",
            ),
            Equalised::Rarefied { depth } if self.prepared.table_kind != Kind::Counts => {
                Note::warning(format!(
                    "The reads behind the shares were worked out and rarefied to {} a sample, to equalise depth.",
                    grouped(depth)
                ))
            }
            Equalised::Rarefied { depth } => Note::warning(format!(
                "Counts were rarefied to {} reads a sample, to equalise depth.",
                grouped(depth)
            )),
            Equalised::Thinned => {
                Note::warning("Each pair was rarefied to its shallower sample, to equalise depth.")
            }
            Equalised::Floored { floor } => Note::warning(format!(
                "Values below {} were set to zero, to equalise depth.",
                percent(floor, 2)
            )),
        })
    }

    /// The sentence of a methods text. `scope` names the contrast, where the analysis has several.
    pub(super) fn depth_statement(&self, scope: &str) -> String {
        let reads = match self.prepared.table_kind {
            Kind::Counts => "Counts",
            _ => "The read counts implied by the relative abundances",
        };
        match self.prepared.equalised {
            Equalised::Rarefied { depth } => format!(
                "{reads} were rarefied without replacement to {} reads a sample{scope}.",
                grouped(depth)
            ),
            Equalised::Thinned => format!(
                "{reads} were rarefied, within each pair, to the depth of its shallower sample{scope}."
            ),
            Equalised::Floored { floor } => format!(
                "To equalise depth{scope}, relative abundances below {} were set to zero.",
                percent(floor, 2)
            ),
            Equalised::NotNeeded => format!(
                "Depth did not differ between the groups{scope} (rank test, p ≥ 0.1), and was not equalised."
            ),
            Equalised::Unequal => format!(
                "Depth differed between the groups{scope} (rank test, p < 0.1), and was not equalised."
            ),
            Equalised::NotAsked => "Depth was not equalised.".to_owned(),
        }
    }
}
