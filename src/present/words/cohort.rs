//! What happened to the samples: who was left out and why, and how the others were arranged.

use std::fmt;

use crate::design::{Cohort, Condition, Exclusion, Notice, Reason};
use crate::study::Note;
use crate::text::{counted, grouped, significant};

/// Each reason completes "samples that…".
impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutsideSubset => write!(out, "are outside the subset"),
            Self::NotInMetadata => write!(out, "are not in the metadata"),
            Self::NoValue { column } => write!(out, "have no value for {column}"),
            Self::NoNumber { column } => write!(out, "have no number for {column}"),
            Self::ByHand => write!(out, "were excluded by hand"),
            Self::NoReads => write!(out, "have no reads"),
            Self::NoAmount { column } => {
                write!(out, "have no positive {}", column.as_deref().unwrap_or("known abundance"))
            }
            Self::LacksDenominator { feature } => write!(out, "lack the reference feature, {feature}"),
            Self::SubjectInOtherGroup => write!(out, "are from a subject kept in another group"),
            Self::SubjectInOtherStratum => {
                write!(out, "lie in another stratum than the rest of their subject")
            }
            Self::NoPartner { column } => write!(out, "have no partner by {column}"),
            Self::StratumOfOneGroup => write!(out, "are in a stratum with only one group"),
            Self::TooShallow { depth } => write!(out, "have fewer than {} reads", grouped(depth)),
            Self::FailedLibrary { most_reads } => {
                write!(
                    out,
                    "failed in sequencing, with far fewer reads than the others ({} at most)",
                    grouped(most_reads)
                )
            }
            Self::NoTestedReads => write!(out, "have no read of any tested feature"),
        }
    }
}

/// The samples that were left out for each reason, each named with its subject or stratum where that matters.
pub fn left_out(cohort: &Cohort) -> Vec<(&Reason, Vec<String>)> {
    let mut by_reason: Vec<(&Reason, Vec<String>)> = Vec::new();
    for Exclusion { id, reason, labels, .. } in &cohort.exclusions {
        let name = if labels.is_empty() { id.clone() } else { format!("{id} ({})", labels.join(", ")) };
        match by_reason.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.push(name),
            None => by_reason.push((reason, vec![name])),
        }
    }
    by_reason
}

pub fn notes(cohort: &Cohort) -> impl Iterator<Item = Note> {
    cohort.notices.iter().map(note)
}

fn note(notice: &Notice) -> Note {
    match notice {
        Notice::Subset { conditions, kept, samples } => Note::info(format!(
            "The subset by {} keeps {} of {}.",
            subset(conditions),
            grouped(kept),
            counted(*samples, "sample")
        )),
        Notice::GroupLost { group, reason } => {
            Note::warning(format!("The group {group} was left out, since its last samples {reason}."))
        }
        Notice::ContrastSkipped { contrast, refusal } => Note::warning(format!(
            "{} was not compared with {}. {refusal}",
            contrast.test, contrast.reference
        )),
        Notice::Binned { column, edges } => {
            let edges: Vec<String> = edges.iter().map(|&edge| significant(edge, 4)).collect();
            Note::info(format!("{column} was cut into bins at {}.", edges.join(", ")))
        }
        Notice::NoReadsToCount => {
            Note::warning("The table holds no counts, so no sample was left out for having too few reads.")
        }
        Notice::LooksPaired(found) => {
            Note::warning(format!("{} They were compared as unpaired.", found.finding()))
        }
    }
}

/// The sentences of a methods text on the cohort's notices. They name no sample or subject.
pub fn statements(cohort: &Cohort) -> impl Iterator<Item = String> {
    cohort.notices.iter().filter_map(|notice| match notice {
        Notice::Subset { conditions, .. } => {
            Some(format!("Samples were restricted by {}.", subset(conditions)))
        }
        Notice::LooksPaired(_) => None,
        notice => Some(note(notice).text),
    })
}

fn subset(conditions: &[Condition]) -> String {
    let condition = |Condition { column, labels, names_subjects }: &Condition| {
        if *names_subjects { column.clone() } else { format!("{column} ({})", labels.join(" or ")) }
    };
    conditions.iter().map(condition).collect::<Vec<_>>().join(" and ")
}
