//! What happened to the samples on their way into a cohort, as facts that the presenting layer puts into words.

use serde::{Deserialize, Serialize};

use super::{Contrast, Refusal, RepeatedMeasures};

/// One sample that was left out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exclusion {
    pub id: String,
    /// This is None if the sample has no group.
    pub group: Option<String>,
    pub reason: Reason,
    /// Its labels in the columns that the reason is about, such as its subject.
    pub labels: Vec<String>,
}

/// Why a sample was left out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    OutsideSubset,
    NotInMetadata,
    NoValue {
        column: String,
    },
    /// Its cell holds text in a column of numbers.
    NoNumber {
        column: String,
    },
    ByHand,
    NoReads,
    /// Its measured load, or its spike-in's known amount, is missing or not above zero.
    NoAmount {
        column: Option<String>,
    },
    LacksDenominator {
        feature: String,
    },
    SubjectInOtherGroup,
    SubjectInOtherStratum,
    NoPartner {
        column: String,
    },
    StratumOfOneGroup,
    TooShallow {
        depth: f64,
    },
    NoTestedReads,
    /// Its reads are far below those of the other samples.
    FailedLibrary {
        /// No library that failed has more reads than this.
        most_reads: f64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Subset {
        conditions: Vec<Condition>,
        kept: usize,
        samples: usize,
    },
    /// A group lost its last sample, and the others were compared without it.
    GroupLost {
        group: String,
        reason: Reason,
    },
    ContrastSkipped {
        contrast: Contrast,
        refusal: Refusal,
    },
    /// A column of measurements was cut at these values, to make strata.
    Binned {
        column: String,
        edges: Vec<f64>,
    },
    /// The samples look paired, but the user said nothing of it.
    LooksPaired(RepeatedMeasures),
    /// A least number of reads was asked for, but the table holds no counts.
    NoReadsToCount,
}

/// The labels that one column of a subset allows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub column: String,
    pub labels: Vec<String>,
    /// Such labels must stay out of a text that is meant for publication.
    pub names_subjects: bool,
}
