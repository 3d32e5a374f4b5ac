//! Which samples are compared, and which are left out and why.

use serde::{Deserialize, Serialize};

use super::contrasts::{column, subset};
use super::{Contrast, PrepareError, Recipe};
use crate::numeric::text::{counted, grouped};
use crate::study::{Column, Note, Study};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedSamples {
    /// Completes "samples that…".
    pub reason: String,
    pub samples: Vec<String>,
}

/// Sorting members puts them in the order of a [`crate::stats::Layout`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Member {
    pub is_reference: bool,
    pub stratum: usize,
    /// The subject's first sample, which no renaming changes.
    pub subject: usize,
    /// In the study.
    pub sample: usize,
}

#[derive(Clone)]
pub struct Selection<'a> {
    pub study: &'a Study,
    pub contrast: Contrast,
    pub members: Vec<Member>,
    pub left_out: Vec<NamedSamples>,
    pub notes: Vec<Note>,
    pub treatments: Vec<String>,
}

impl<'a> Selection<'a> {
    /// Every sample of the two groups, each its own subject, in one stratum.
    pub fn new(study: &'a Study, recipe: &Recipe, contrast: &Contrast) -> Result<Self, PrepareError> {
        let (column, samples) = (column(&study.metadata, &contrast.column)?, subset(study, recipe)?);
        let member = |&sample: &usize| {
            let label = column
                .label(sample)
                .filter(|&label| label == contrast.test || label == contrast.reference)?;
            Some(Member { is_reference: label == contrast.reference, stratum: 0, subject: sample, sample })
        };
        let mut members: Vec<Member> = samples.iter().filter_map(member).collect();
        members.sort_unstable();
        let mut selection = Self {
            study,
            contrast: contrast.clone(),
            members,
            left_out: Vec::new(),
            notes: Vec::new(),
            treatments: Vec::new(),
        };
        if !recipe.subset.is_empty() {
            let conditions: Vec<String> =
                recipe.subset.iter().map(|(name, label)| format!("{name} = {label}")).collect();
            selection.notes.push(Note::info(format!(
                "The subset ({}) keeps {} of {}.",
                conditions.join(", "),
                grouped(samples.len()),
                counted(study.table.samples.len(), "sample")
            )));
        }
        let (unlabelled, undescribed): (Vec<usize>, Vec<usize>) = samples
            .into_iter()
            .filter(|&sample| column.codes[sample].is_none())
            .partition(|&sample| study.metadata.described[sample]);
        selection.record("are not in the metadata", &[], &undescribed);
        selection.record(&format!("have no value for {}", column.name), &[], &unlabelled);
        selection.retain("are outside the subset", &[], |_| true)?;
        if let Some(unknown) = recipe.excluded.iter().find(|id| !study.table.samples.contains(id)) {
            return Err(PrepareError::NoSuchSample(unknown.clone()));
        }
        selection.retain("were excluded by hand", &[], |member| {
            !recipe.excluded.contains(&study.table.samples[member.sample])
        })?;
        Ok(selection)
    }

    pub fn samples(&self) -> Vec<usize> {
        self.members.iter().map(|member| member.sample).collect()
    }

    /// The members whose values are averaged to one: a subject's, within a group.
    pub fn units(&self) -> impl Iterator<Item = &[Member]> + Clone {
        self.members.chunk_by(|a, b| (a.is_reference, a.subject) == (b.is_reference, b.subject))
    }

    /// Leaves out the members that fail `keep`, naming each with its labels in the `shown` columns.
    pub fn retain(
        &mut self,
        reason: &str,
        shown: &[&Column],
        keep: impl Fn(&Member) -> bool,
    ) -> Result<(), PrepareError> {
        let lost: Vec<usize> =
            self.members.extract_if(.., |member| !keep(member)).map(|member| member.sample).collect();
        self.record(reason, shown, &lost);
        for (is_reference, group) in [(false, &self.contrast.test), (true, &self.contrast.reference)] {
            if self.members.iter().all(|member| member.is_reference != is_reference) {
                return Err(PrepareError::EmptyGroup { group: group.clone(), reason: reason.to_owned() });
            }
        }
        Ok(())
    }

    pub fn require(&mut self, column: &Column) -> Result<(), PrepareError> {
        self.retain(&format!("have no value for {}", column.name), &[], |member| {
            column.codes[member.sample].is_some()
        })
    }

    /// Leaves out the members whose cell holds text in place of a number, naming each with its cell.
    pub fn require_numbers(&mut self, column: &Column) -> Result<(), PrepareError> {
        let values = column.sample_values()?;
        self.retain(&format!("have no number for {}", column.name), &[column], |member| {
            column.codes[member.sample].is_none() || !values[member.sample].is_nan()
        })
    }

    fn record(&mut self, reason: &str, shown: &[&Column], samples: &[usize]) {
        let name = |&sample: &usize| {
            let (id, labels) =
                (&self.study.table.samples[sample], shown.iter().filter_map(|column| column.label(sample)));
            let labels = labels.collect::<Vec<_>>().join(", ");
            if labels.is_empty() { id.clone() } else { format!("{id} ({labels})") }
        };
        let names: Vec<String> = samples.iter().map(name).collect();
        match self.left_out.iter_mut().find(|named| named.reason == reason) {
            Some(named) => named.samples.extend(names),
            None if names.is_empty() => {}
            None => self.left_out.push(NamedSamples { reason: reason.to_owned(), samples: names }),
        }
    }
}
