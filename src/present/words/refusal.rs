//! Why some settings give no result, and what to do about it.

use std::fmt;

use crate::design::Refusal;
use crate::text::{counted, grouped, some_of};

impl std::error::Error for Refusal {}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&message(self))
    }
}

fn message(refusal: &Refusal) -> String {
    match refusal {
        Refusal::NoMetadata => "No metadata says which group each sample is in. Add a file with a column of sample IDs and a column of groups.".into(),
        Refusal::NoGrouping(columns) => format!("No metadata column looks like a grouping, with a few labels that samples share. Choose one of: {}.", columns.join(", ")),
        Refusal::SeveralGroupings(columns) => format!("Several columns could be the grouping. Choose one of: {}.", columns.join(", ")),
        Refusal::NoSuchColumn { wanted, available } => format!("The metadata has no column “{wanted}”. It has: {}.", available.join(", ")),
        Refusal::NoSuchLabel { wanted, column, available } => format!("No sample has “{wanted}” in column {column}. Its labels are {}.", some_of(available)),
        Refusal::NoSuchSample(id) => format!("The table has no sample “{id}” to exclude."),
        Refusal::NoSuchFeature { wanted, matches } if matches.is_empty() => format!("No feature is called “{wanted}”. Give its name as in the table."),
        Refusal::NoSuchFeature { wanted, matches } => format!("Several features are called “{wanted}”. Give the whole name of one: {}.", matches.join(", ")),
        Refusal::NoSuchRank { wanted, available } => {
            let available: Vec<&str> = available.iter().map(|rank| rank.name()).collect();
            format!("The table has no rank “{}”. It has: {}. A taxonomy file adds ranks.", wanted.name(), available.join(", "))
        }
        Refusal::OneGroup { column } => format!("Column {column} gives only one group to compare. Choose two different groups, or another column."),
        Refusal::TooManyContrasts { column, most } => format!("Column {column} has too many groups: at most {most} contrasts are run. Choose one test group, or another column."),
        Refusal::SeveralContrasts => "This takes two groups, and there are more. Choose one test group.".into(),
        Refusal::Repeated(found) => format!("{} Say how to treat them.", found.finding()),
        Refusal::PartlyPaired { column, in_both, subjects } => format!("By column {column}, {in_both} of {subjects} subjects are in both groups. Compare only those as pairs, or keep each subject in one group."),
        Refusal::EmptyGroup { group, reason } => format!("No sample of {group} is left: the last ones {reason}."),
        Refusal::OpenNumber(number) => number.to_string(),
        Refusal::NoDenominator => "This scale needs a feature to divide by. Choose one that is in every sample.".into(),
        Refusal::NoLoad => "This scale needs a metadata column with each sample's measured total load. Choose it.".into(),
        Refusal::NoCommonFeature(rank) => format!("No tested {} is present in half of the samples, so there is no typical feature to measure against. Sum the table to a higher rank, or compare shares.", rank.name()),
        Refusal::RemovedFeature(name) => format!("“{name}” is not part of the community, so it was removed. The setting “Keep host reads” (--keep-host) puts it back."),
        Refusal::NoEfficiencies => "No file gives efficiencies, or the known composition of mock communities.".into(),
        Refusal::NoTree => "UniFrac needs a tree whose tips are the features. Add one, and take the table as given.".into(),
        Refusal::RarefyNeedsCounts => "Only counts can be rarefied to a depth. Choose automatic depth equalising, or none.".into(),
        Refusal::NegativeValues => "The table has negative values, so it can only be compared as given (the scale “none”) by the HLE-CI.".into(),
        Refusal::NoFeatures(features) => format!("The filters removed all {}. Lower the minimum prevalence.", counted(*features, "feature")),
        Refusal::SubsetSize(most) => format!("The smaller group has {most}, so a subset can have from 2 to that many a group."),
        Refusal::SplitSize(samples) => format!("The study's {samples} independent samples make two groups of at most {}. Larger sizes would have to be invented.", samples / 2),
        Refusal::TooManySamples { samples, most } => format!("Distances take up to {} samples, and this has {}. Keep only some of the samples.", grouped(most), grouped(samples)),
        Refusal::Unsuited { method, reason } => format!("{method} {reason}"),
        Refusal::OutOfRange(range) => format!("A setting is out of range: {range}."),
    }
}
