//! What a study of these sizes could have found. "Nothing differs" is never said where nothing could have been found.

use crate::analysis::Report;
use crate::methods::MarkerRule;
use crate::stats::Layout;
use crate::stats::hodges_lehmann::samples_needed;
use crate::study::Note;
use crate::text::{counted, percent, significant};

/// So many leads are named in a note. The table lists them all.
const LEADS_NAMED: usize = 5;

impl Report {
    /// The groups' sizes, such as "5 samples against 5".
    fn sizes_in_words(&self) -> String {
        match self.prepared.layout {
            Layout::Pairs(pairs) => counted(pairs, "pair"),
            ref layout => {
                format!("{} against {}", counted(layout.sizes()[0], self.unit()), layout.sizes()[1])
            }
        }
    }

    /// Says so if no data of these sizes could give a marker.
    pub fn out_of_reach(&self) -> Option<String> {
        match self.findings.rule {
            MarkerRule::Interval { confidence } => {
                unreachable_level(&self.prepared.layout, confidence, self.unit())
            }
            MarkerRule::Shuffled { rate } if !self.can_find_markers() => Some(format!(
                "A {} false discovery rate cannot be reached with {}, so nothing can be flagged, however large the differences.",
                percent(rate, 6),
                self.sizes_in_words()
            )),
            _ => None,
        }
    }

    /// Says so if the study could find no marker, or is small and found none.
    pub fn limit_of_study(&self) -> Option<String> {
        let is_inconclusive = self.is_small() && self.markers().next().is_none();
        let sentence = || {
            format!(
                "With {} only very large changes can be found, so this does not show that nothing differs.",
                self.sizes_in_words()
            )
        };
        self.out_of_reach().or_else(|| is_inconclusive.then(sentence))
    }

    pub(super) fn leads_note(&self) -> Option<Note> {
        let named = |&lead: &usize| {
            let group = self.group_name(self.findings.leaning(lead));
            format!(
                "{} (higher in {group}, q = {})",
                self.label(lead),
                significant(self.findings.q_value(lead), 2)
            )
        };
        let names: Vec<String> = self.leads().iter().take(LEADS_NAMED).map(named).collect();
        (!names.is_empty())
            .then(|| Note::info(format!("Leads to follow up, which are not findings: {}.", names.join("; "))))
    }
}

/// Says so if no data of these sizes could give an interval that excludes zero. `unit` is what one value stands for.
pub fn unreachable_level(layout: &Layout, confidence: f64, unit: &str) -> Option<String> {
    let rule = layout.rule(confidence);
    let level = percent(confidence, 8);
    let reachable = ((1.0 - rule.smallest_p()) * 1000.0).floor() / 1000.0;
    let [tests, references] = layout.sizes();
    (!rule.is_bounded()).then(|| {
        format!(
            "{level} cannot be reached with {} against {references}, so nothing can be flagged. These sizes reach {} at most; {level} needs {} {}.",
            counted(tests, unit),
            percent(reachable, 3),
            samples_needed(layout.is_paired(), confidence),
            if layout.is_paired() { "pairs".to_owned() } else { format!("{unit}s a group") }
        )
    })
}
