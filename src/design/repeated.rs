//! Noticing pairs and repeated samples that the user has not declared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::arrangement::groups_by;
use super::{Cohort, Member, Units};
use crate::study::{Column, Study};
use crate::text::{has_word, words};

const SUBJECTS: [&str; 8] =
    ["subject", "patient", "participant", "individual", "host", "donor", "mouse", "animal"];
/// `host_sex` says something of a subject, but does not say which one it is.
const TRAITS: [&str; 30] = [
    "age",
    "sex",
    "gender",
    "weight",
    "height",
    "bmi",
    "body",
    "mass",
    "common",
    "scientific",
    "taxid",
    "taxon",
    "species",
    "strain",
    "genotype",
    "phenotype",
    "status",
    "state",
    "type",
    "group",
    "diet",
    "disease",
    "diagnosis",
    "site",
    "tissue",
    "life",
    "race",
    "units",
    "reads",
    "treatment",
];

/// A column by which samples belong together. Its counts are those of the whole cohort, over all of its groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RepeatedMeasures {
    pub column: String,
    /// A subject recurs within a group, so treating samples as independent would overstate the evidence.
    pub is_repeated: bool,
    pub groups: usize,
    pub samples: usize,
    pub subjects: usize,
    /// How many subjects are in both groups of some contrast.
    pub linked: usize,
}

impl RepeatedMeasures {
    /// Looks for repeated samples, and then for pairs, in any of the cohort's contrasts.
    pub fn find(study: &Study, cohort: &Cohort) -> Option<Self> {
        let mut hints = Vec::new();
        for &pair in &cohort.grouping.pairs {
            let members = cohort.of_pair(pair).members;
            let columns =
                study.metadata.columns.iter().filter(|column| column.name != cohort.grouping.column);
            hints.extend(columns.filter_map(|column| Hint::new(column, &members)));
        }
        let strength = |hint: &Hint| (hint.is_repeated, names_subjects(hint.column), hint.subjects);
        let Hint { column, is_repeated, .. } = hints.into_iter().rev().max_by_key(strength)?;

        let labelled: Vec<Member> =
            cohort.members.iter().filter(|member| column.codes[member.sample].is_some()).copied().collect();
        let subjects = groups_by(&labelled, |member| column.codes[member.sample].unwrap_or(0) as usize);
        let pairs = &cohort.grouping.pairs;
        Some(Self {
            column: column.name.clone(),
            is_repeated,
            groups: cohort.grouping.groups.len(),
            samples: labelled.len(),
            subjects: subjects.len(),
            linked: subjects
                .values()
                .filter(|groups| pairs.iter().any(|pair| pair.is_within(groups)))
                .count(),
        })
    }

    /// The ways to go on, with the safest first.
    pub fn answers(&self) -> Vec<Units> {
        let pairs = Units::Pairs(self.column.clone());
        let one_group_each = Units::OneGroupEach(self.column.clone());
        match self.linked {
            0 => vec![Units::Subjects(self.column.clone()), Units::Samples],
            linked if linked == self.subjects => vec![pairs, Units::Samples],
            linked if 2 * linked >= self.subjects => vec![pairs, one_group_each, Units::Samples],
            _ => vec![one_group_each, pairs, Units::Samples],
        }
    }
}

/// Whether a column's heading says that it names people or animals.
pub fn names_subjects(column: &Column) -> bool {
    let is_subject = |word: &String| SUBJECTS.iter().any(|subject| word.starts_with(subject));
    words(&column.name).iter().any(is_subject) && !has_word(&column.name, &TRAITS)
}

/// What one column suggests in the two groups of one contrast.
struct Hint<'a> {
    column: &'a Column,
    subjects: usize,
    is_repeated: bool,
}

impl<'a> Hint<'a> {
    fn new(column: &'a Column, members: &[Member]) -> Option<Self> {
        let sizes = label_sizes(column, members);
        let count = |test: fn(&[usize; 2]) -> bool| sizes.iter().filter(|sizes| test(sizes)).count();
        let subjects = sizes.len();
        let in_both = count(|sizes| !sizes.contains(&0));
        // A column with one value, or one for each group, is no list of subjects.
        let is_named = names_subjects(column) && (subjects > 2 || (subjects == 2 && in_both > 0));
        let is_repeated = is_named && count(|sizes| sizes[0].max(sizes[1]) > 1) > 0;
        let are_pairs = subjects >= 3 && 5 * count(|sizes| *sizes == [1, 1]) >= 4 * subjects;
        (is_repeated || are_pairs || (is_named && in_both > 0)).then_some(Self {
            column,
            subjects,
            is_repeated,
        })
    }
}

/// For each label that members of two groups have, how many are in the test group and in the reference group.
pub(super) fn label_sizes(column: &Column, members: &[Member]) -> Vec<[usize; 2]> {
    let mut sizes = BTreeMap::<u32, [usize; 2]>::new();
    for member in members {
        if let Some(code) = column.codes[member.sample] {
            sizes.entry(code).or_default()[usize::from(member.group == 0)] += 1;
        }
    }
    sizes.into_values().collect()
}
