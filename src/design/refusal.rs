//! Why some settings give no result for a study. `present::words::refusal` has the messages.

use serde::{Deserialize, Serialize};

use super::{Reason, RepeatedMeasures};
use crate::study::Rank;
use crate::study::numbers::OpenNumber;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    NoMetadata,
    /// No column looks like a grouping. These are all the columns.
    NoGrouping(Vec<String>),
    /// Each of these columns could be the grouping.
    SeveralGroupings(Vec<String>),
    NoSuchColumn {
        wanted: String,
        available: Vec<String>,
    },
    NoSuchLabel {
        wanted: String,
        column: String,
        available: Vec<String>,
    },
    NoSuchSample(String),
    /// `matches` is empty if no feature has the name, and lists them if several do.
    NoSuchFeature {
        wanted: String,
        matches: Vec<String>,
    },
    NoSuchRank {
        wanted: Rank,
        available: Vec<Rank>,
    },
    OneGroup {
        column: String,
    },
    TooManyContrasts {
        column: String,
        most: usize,
    },
    /// The view takes two groups, and the design has more.
    SeveralContrasts,
    /// Samples are repeated, and the user has not said how to treat them.
    Repeated(RepeatedMeasures),
    PartlyPaired {
        column: String,
        in_both: usize,
        subjects: usize,
    },
    EmptyGroup {
        group: String,
        reason: Reason,
    },
    OpenNumber(OpenNumber),
    NoDenominator,
    NoLoad,
    /// No tested feature of this rank is present in half of the samples, so none can stand for the typical one.
    NoCommonFeature(Rank),
    /// The feature of this name was asked for, and was removed since it is not of the community.
    RemovedFeature(String),
    NoEfficiencies,
    NoTree,
    RarefyNeedsCounts,
    NegativeValues,
    /// The filters removed all of so many features.
    NoFeatures(usize),
    /// A subset can have at most so many a group.
    SubsetSize(usize),
    /// The study has only so many independent samples to split.
    SplitSize(usize),
    TooManySamples {
        samples: usize,
        most: usize,
    },
    /// A method cannot serve this study. It gives the reason in its own words, which follow its name.
    Unsuited {
        method: String,
        reason: String,
    },
    /// A setting has a value that it cannot take. The text says what it can take.
    OutOfRange(String),
}

impl From<OpenNumber> for Refusal {
    fn from(number: OpenNumber) -> Self {
        Self::OpenNumber(number)
    }
}

impl Refusal {
    /// Checks some conditions on settings, each of which comes with what the setting can take.
    ///
    /// # Errors
    /// Gives the first condition that does not hold.
    pub fn unless(conditions: impl IntoIterator<Item = (bool, &'static str)>) -> Result<(), Self> {
        let broken = conditions.into_iter().find(|(holds, _)| !holds);
        broken.map_or(Ok(()), |(_, range)| Err(Self::OutOfRange(range.to_owned())))
    }
}
