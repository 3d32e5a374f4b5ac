//! Why the settings leave nothing to compare.

use super::Kinship;
use crate::numeric::text::{counted, grouped, some_of};
use crate::study::numbers::OpenNumber;

#[derive(Debug, thiserror::Error)]
pub enum PrepareError {
    #[error(
        "No metadata says which group each sample is in. Add a file with a column of sample IDs and a column of groups."
    )]
    NoMetadata,
    #[error("No metadata column looks like a grouping, with a few labels that samples share. Choose one of: {}.", .0.join(", "))]
    NoGrouping(Vec<String>),
    #[error("Several columns could be the grouping. Choose one of: {}.", .0.join(", "))]
    SeveralGroupings(Vec<String>),
    #[error("The metadata has no column “{wanted}”. It has: {}.", available.join(", "))]
    NoSuchColumn { wanted: String, available: Vec<String> },
    #[error("No sample has “{wanted}” in column {column}. Its labels are {}.", some_of(available))]
    NoSuchLabel { wanted: String, column: String, available: Vec<String> },
    #[error("Column {0} gives only one group to compare. Choose two different groups, or another column.")]
    OneGroup(String),
    #[error(
        "Column {column} has too many groups: at most {most} contrasts are run. Choose one test group, or another column."
    )]
    TooManyContrasts { column: String, most: usize },
    #[error("{} Say how to treat them.", .0.finding)]
    Repeated(Box<Kinship>),
    #[error(
        "By column {column}, {in_both} of {subjects} subjects are in both groups. Compare only those as pairs, or keep each subject in one group."
    )]
    PartlyPaired { column: String, in_both: usize, subjects: usize },
    #[error("This scale needs a feature to divide by. Choose one that is in every sample.")]
    NoDenominator,
    #[error("This scale needs a metadata column with each sample's measured total load. Choose it.")]
    NoLoad,
    #[error("{}", if matches.is_empty() {
        format!("No feature is called “{wanted}”. Give its name as in the table.")
    } else {
        format!("Several features are called “{wanted}”. Give the whole name of one: {}.", matches.join(", "))
    })]
    NoSuchFeature { wanted: String, matches: Vec<String> },
    #[error("No sample of {group} is left: the last ones {reason}.")]
    EmptyGroup { group: String, reason: String },
    #[error("The table has no rank “{wanted}”. It has: {}. A taxonomy file adds ranks.", available.join(", "))]
    NoSuchRank { wanted: &'static str, available: Vec<&'static str> },
    #[error("Only counts can be rarefied to a depth. Choose automatic depth equalising, or none.")]
    RarefyNeedsCounts,
    #[error(
        "The table has negative values, so it can only be compared as given (the scale “none”) by the HLE-CI."
    )]
    NegativeValues,
    #[error("The filters removed all {}. Lower the minimum prevalence.", counted(*.0, "feature"))]
    NoFeatures(usize),
    #[error("This takes two groups, and there are more. Choose one test group.")]
    SeveralContrasts,
    #[error("The smaller group has {0}, so a subset can have from 2 to that many a group.")]
    SubsetSize(usize),
    #[error("UniFrac needs a tree whose tips are the features. Add one, and take the table as given.")]
    NoTree,
    #[error("The table has no sample “{0}” to exclude.")]
    NoSuchSample(String),
    #[error("The study's {0} independent samples make two groups of at most {half}. Larger sizes would have to be invented.", half = .0 / 2)]
    SplitSize(usize),
    #[error("Distances take up to {} samples, and this has {}. Keep only some of the samples.", grouped(.most), grouped(.samples))]
    TooManySamples { samples: usize, most: usize },
    #[error("{method} {reason}")]
    Unsuited { method: &'static str, reason: String },
    #[error(transparent)]
    OpenNumber(#[from] OpenNumber),
    #[error("A setting is out of range: {0}.")]
    OutOfRange(&'static str),
}

impl PrepareError {
    /// # Errors
    /// Gives the first rule that does not hold.
    pub fn unless(rules: impl IntoIterator<Item = (bool, &'static str)>) -> Result<(), Self> {
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(Self::OutOfRange(rule)))
    }
}
