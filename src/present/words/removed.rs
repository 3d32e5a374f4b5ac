//! The reads that were removed because they are not of the community.

use crate::analysis::Report;
use crate::prepare::{Removed, RemovedPart, Scale};
use crate::study::{Note, Origin};
use crate::text::{counted, percent, some_of};

/// A smaller share that is alike in the groups is mentioned, but is no cause for a warning.
const NOTABLE_SHARE: f64 = 0.01;
const HOW_TO_KEEP: &str = "The setting “Keep host reads” (--keep-host) puts them back.";

/// Writes a trace without an exponent, which would only distract from how small it is.
fn show_share(share: f64) -> String {
    if 0.0 < share && share < 1e-5 { "under 0.001%".to_owned() } else { percent(share, 2) }
}

impl Origin {
    /// What to call such reads.
    fn reads(self) -> &'static str {
        match self {
            Self::Host => "host reads",
            Self::Chloroplast => "chloroplast reads",
            Self::Mitochondrion => "mitochondrial reads",
            Self::PhiX => "PhiX reads",
            Self::Unclassified => "wholly unclassified reads",
            Self::Unmapped => "reads with no known function",
        }
    }

    /// Why a feature of this origin was not tested.
    pub(super) fn why_removed(self) -> String {
        format!("It holds {}, which were removed from the table and its totals. {HOW_TO_KEEP}", self.reads())
    }
}

impl Removed {
    /// Lists what was removed, with its share in each group, and says whether that differs.
    pub fn note(&self) -> Note {
        let difference = if self.differs {
            " The removed share differs between the groups, which may be a finding in itself."
        } else {
            ""
        };
        let is_notable = self.parts.iter().flat_map(|part| &part.shares).any(|&share| share >= NOTABLE_SHARE);
        Note {
            warning: self.differs || is_notable,
            text: format!(
                "Removed from the table and its totals: {}.{difference} {HOW_TO_KEEP}",
                self.list()
            ),
        }
    }

    fn list(&self) -> String {
        self.parts.iter().map(|part| self.describe(part)).collect::<Vec<_>>().join("; ")
    }

    fn describe(&self, part: &RemovedPart) -> String {
        let which = match (part.origin, part.rows) {
            (Origin::Host, 1) => format!(" ({})", part.largest),
            (Origin::Host, rows) => format!(" ({}, such as {})", counted(rows, "row"), part.largest),
            _ => String::new(),
        };
        let in_group = |(&share, group): (&f64, &String)| format!("{} in {group}", show_share(share));
        let shares: Vec<String> = part.shares.iter().zip(&self.groups).map(in_group).collect();
        let shares = match shares.as_slice() {
            [] => String::new(),
            [reference, test] => format!(", on average {test} and {reference}"),
            several => format!(", on average {}", some_of(several)),
        };
        format!("{}{which}{shares}", part.origin.reads())
    }
}

impl Report {
    pub(super) fn removal_note(&self) -> Option<Note> {
        let mut note = self.prepared.features.removed.as_ref()?.note();
        if self.prepared.scale.scale == Scale::Load {
            note.text += " The measured load is taken to be that of the microbes alone: keep these reads if it counts them too.";
        }
        Some(note)
    }

    /// The sentences of a methods text.
    pub(super) fn removal_statements(&self) -> Vec<String> {
        let Some(removed) = &self.prepared.features.removed else { return Vec::new() };
        let mut sentences = vec![format!(
            "Before any other step, we removed from the table and its totals: {}.",
            removed.list()
        )];
        if removed.is_rescaled {
            sentences.push("The remaining relative abundances were rescaled to the whole.".to_owned());
        }
        if self.prepared.scale.scale == Scale::Load {
            sentences.push("The measured load was taken to be that of the remaining community.".to_owned());
        }
        sentences
    }
}
