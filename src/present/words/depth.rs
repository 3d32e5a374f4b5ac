//! What was done about sequencing depth.

use crate::analysis::Report;
use crate::prepare::Equalised;
use crate::stats::Layout;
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
            Equalised::Matched { reads_kept, cutoff } => Note::warning(format!(
                "The deeper samples were thinned to match the other group's, to equalise depth. That kept every sample, and {} of the reads{}.{}",
                percent(reads_kept, 2),
                if self.prepared.table_kind == Kind::Counts { "" } else { " behind the shares" },
                cutoff_sentence(cutoff)
            )),
            Equalised::LimitsMatched { limit } => Note::warning(format!(
                "Both groups were thinned to the same limits of detection, to equalise depth. In a typical sample, shares below about {} now count as absent.",
                percent(limit, 2)
            )),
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
        let within = match &self.prepared.layout {
            Layout::Pairs(_) => ", within each subject",
            layout if layout.is_plain() => "",
            Layout::Strata(_) => ", within each stratum",
        };
        match self.prepared.equalised {
            Equalised::Rarefied { depth } => format!(
                "{reads} were rarefied without replacement to {} reads a sample{scope}.",
                grouped(depth)
            ),
            Equalised::Thinned => format!(
                "{reads} were rarefied, within each pair, to the depth of its shallower sample{scope}."
            ),
            Equalised::Matched { reads_kept, cutoff } => format!(
                "To equalise depth{scope}, each sample was rarefied without replacement to the shallower of the two groups' depths at its own quantile{within}. That kept every sample, and {} of the reads{}.{}",
                percent(reads_kept, 2),
                if self.prepared.table_kind == Kind::Counts {
                    ""
                } else {
                    " implied by the relative abundances"
                },
                cutoff_sentence(cutoff)
            ),
            Equalised::LimitsMatched { limit } => format!(
                "To equalise depth{scope}, each sample's limit of detection was estimated from its smallest relative abundance, and the groups were thinned binomially to the same limits at each quantile{within} (median limit {}).",
                percent(limit, 2)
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

/// It starts with a space, or is empty if no count was dropped.
fn cutoff_sentence(cutoff: f64) -> String {
    if cutoff > 1.0 {
        format!(
            " Counts below {cutoff} were then set to zero, since the table had few or none before thinning."
        )
    } else {
        String::new()
    }
}
