//! The samples that are analysed together, and a record of those that were left out.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::arrangement::groups_by;
use super::grouping::{column, subset};
use super::{
    Condition, Contrast, Design, Exclusion, GroupPair, Grouping, Linking, Notice, Reason, Refusal,
    RepeatedMeasures, Units, names_subjects,
};
use crate::study::{Column, Study};

/// One sample of a cohort.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Its place among the cohort's groups, of which the reference is the first.
    pub group: usize,
    pub stratum: usize,
    /// A subject goes by its first sample in the study, which no renaming changes.
    pub subject: usize,
    /// Its place among the study's samples.
    pub sample: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    /// Every group here has members.
    pub grouping: Grouping,
    /// These are sorted by stratum and subject within each group, with the reference group last. For two groups,
    /// that is the order of a [`crate::stats::Layout`].
    pub members: Vec<Member>,
    pub linking: Linking,
    pub exclusions: Vec<Exclusion>,
    pub notices: Vec<Notice>,
}

impl Cohort {
    /// Takes the samples of the design's groups that have a value in each of its columns.
    ///
    /// # Errors
    /// Fails if the design does not fit the study, or says nothing of repeated samples that the study has.
    pub fn choose(study: &Study, design: &Design) -> Result<Self, Refusal> {
        let mut cohort = Self::named_by(study, design)?;
        let unsaid = (design.units == Units::Unsaid).then(|| RepeatedMeasures::find(study, &cohort));
        match unsaid.flatten() {
            Some(found) if found.is_repeated => return Err(Refusal::Repeated(found)),
            Some(found) => cohort.notices.push(Notice::LooksPaired(found)),
            None => {}
        }
        for name in design.covariates.iter().map(String::as_str).chain(design.units.column()) {
            let column = column(&study.metadata, name)?;
            let reason = Reason::NoValue { column: column.name.clone() };
            cohort.retain(study, reason, |member| column.codes[member.sample].is_some())?;
        }
        Ok(cohort)
    }

    /// Takes every sample that the design's groups and subset name, each as a subject of its own.
    ///
    /// # Errors
    /// Fails if a column, label or sample is unknown, or no two groups are left.
    pub fn named_by(study: &Study, design: &Design) -> Result<Self, Refusal> {
        let grouping = Grouping::new(study, design)?;
        let column = column(&study.metadata, &grouping.column)?;
        let samples = subset(study, design)?;
        let mut cohort = Self {
            grouping,
            members: Vec::new(),
            linking: Linking::Independent,
            exclusions: Vec::new(),
            notices: Vec::new(),
        };
        if !design.subset.is_empty() {
            let conditions = conditions(study, design);
            cohort.notices.push(Notice::Subset {
                conditions,
                kept: samples.len(),
                samples: column.codes.len(),
            });
        }
        for sample in samples {
            let Some(label) = column.label(sample) else {
                let reason = if study.metadata.described[sample] {
                    Reason::NoValue { column: column.name.clone() }
                } else {
                    Reason::NotInMetadata
                };
                let id = study.table.samples[sample].clone();
                cohort.exclusions.push(Exclusion { id, group: None, reason, labels: Vec::new() });
                continue;
            };
            let group = cohort.grouping.groups.iter().position(|own| own == label);
            cohort.members.extend(group.map(|group| Member { group, stratum: 0, subject: sample, sample }));
        }
        cohort.sort();
        cohort.forget_empty_groups(&Reason::OutsideSubset)?;

        if let Some(unknown) = design.excluded.iter().find(|id| !study.table.samples.contains(id)) {
            return Err(Refusal::NoSuchSample(unknown.clone()));
        }
        let ids = &study.table.samples;
        cohort.retain(study, Reason::ByHand, |member| !design.excluded.contains(&ids[member.sample]))?;
        Ok(cohort)
    }

    /// The two groups of one contrast, with what was left out of them.
    #[must_use]
    pub fn of_pair(&self, pair: GroupPair) -> Self {
        let Contrast { test, reference } = self.grouping.contrast(pair);
        let regrouped = |member: &Member| {
            let group = [pair.reference, pair.test].iter().position(|&own| own == member.group)?;
            Some(Member { group, ..*member })
        };
        let concerns = |exclusion: &&Exclusion| {
            exclusion.group.as_ref().is_none_or(|group| *group == test || *group == reference)
        };
        let exclusions = self.exclusions.iter().filter(concerns).cloned().collect();
        let grouping = Grouping {
            column: self.grouping.column.clone(),
            groups: vec![reference, test],
            pairs: vec![GroupPair { test: 1, reference: 0 }],
        };
        let members = self.members.iter().filter_map(regrouped).collect();
        let mut cohort =
            Self { grouping, members, linking: self.linking, exclusions, notices: self.notices.clone() };
        cohort.sort();
        if cohort.linking == Linking::Mixed {
            let subjects = groups_by(&cohort.members, |member| member.subject);
            let is_paired = subjects.values().any(|groups| groups.len() > 1);
            cohort.linking = if is_paired { Linking::Paired } else { Linking::Independent };
        }
        cohort
    }

    pub(super) fn sort(&mut self) {
        self.members.sort_unstable_by_key(|member| {
            (Reverse(member.group), member.stratum, member.subject, member.sample)
        });
    }

    /// The members' places in the study.
    pub fn samples(&self) -> Vec<usize> {
        self.members.iter().map(|member| member.sample).collect()
    }

    /// The members that count as one observation, which are a subject's samples within a group.
    pub fn units(&self) -> impl Iterator<Item = &[Member]> + Clone {
        self.members.chunk_by(|a, b| (a.group, a.subject) == (b.group, b.subject))
    }

    /// Whether any subject has several samples in one group.
    pub fn has_repeats(&self) -> bool {
        self.units().any(|unit| unit.len() > 1)
    }

    /// How many samples each group has.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.grouping.groups.len()];
        self.members.iter().for_each(|member| sizes[member.group] += 1);
        sizes
    }

    /// Leaves out the members that fail a test, and records why.
    ///
    /// # Errors
    /// Fails if that leaves no two groups to compare.
    pub fn retain(
        &mut self,
        study: &Study,
        reason: Reason,
        is_kept: impl Fn(&Member) -> bool,
    ) -> Result<(), Refusal> {
        self.retain_showing(study, reason, &[], is_kept)
    }

    /// Leaves out the members whose cell holds text in place of a number, and records each with its cell.
    ///
    /// # Errors
    /// Fails if the column's decimal mark is open, or no two groups are left.
    pub fn require_numbers(&mut self, study: &Study, column: &Column) -> Result<(), Refusal> {
        let values = column.sample_values()?;
        self.retain_showing(study, Reason::NoNumber { column: column.name.clone() }, &[column], |member| {
            column.codes[member.sample].is_none() || !values[member.sample].is_nan()
        })
    }

    /// As [`Self::retain`], and the record also gives each sample's labels in some columns.
    pub(super) fn retain_showing(
        &mut self,
        study: &Study,
        reason: Reason,
        shown: &[&Column],
        is_kept: impl Fn(&Member) -> bool,
    ) -> Result<(), Refusal> {
        for Member { sample, group, .. } in self.members.extract_if(.., |member| !is_kept(member)) {
            self.exclusions.push(Exclusion {
                id: study.table.samples[sample].clone(),
                group: Some(self.grouping.groups[group].clone()),
                reason: reason.clone(),
                labels: shown.iter().filter_map(|column| column.label(sample)).map(str::to_owned).collect(),
            });
        }
        self.forget_empty_groups(&reason)
    }

    fn forget_empty_groups(&mut self, reason: &Reason) -> Result<(), Refusal> {
        while let Some(empty) = self.sizes().iter().rposition(|&size| size == 0) {
            let group = self.grouping.groups.remove(empty);
            self.grouping.pairs.retain(|pair| pair.test != empty && pair.reference != empty);
            if self.grouping.pairs.is_empty() {
                return Err(Refusal::EmptyGroup { group, reason: reason.clone() });
            }
            let in_pairs =
                self.grouping.pairs.iter_mut().flat_map(|pair| [&mut pair.test, &mut pair.reference]);
            for place in in_pairs.chain(self.members.iter_mut().map(|member| &mut member.group)) {
                *place -= usize::from(*place > empty);
            }
            self.notices.push(Notice::GroupLost { group, reason: reason.clone() });
        }
        Ok(())
    }
}

fn conditions(study: &Study, design: &Design) -> Vec<Condition> {
    let condition = |column: &Column| {
        let is_own = |name: &str| study.metadata.column(name).is_some_and(|own| own.name == column.name);
        let labels: Vec<String> =
            design.subset.iter().filter(|(name, _)| is_own(name)).map(|(_, label)| label.clone()).collect();
        let names_subjects = names_subjects(column) || design.units.column().is_some_and(is_own);
        (!labels.is_empty()).then(|| Condition { column: column.name.clone(), labels, names_subjects })
    };
    study.metadata.columns.iter().filter_map(condition).collect()
}
