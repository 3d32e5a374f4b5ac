//! The question that is asked of a study, and the samples that answer it.
//!
//! A [`Design`] says which groups are compared, what is adjusted for, and which samples belong together.
//! [`Cohort::choose`] applies it to a study. Every method and view then works on that cohort, and every sample that
//! leaves it is recorded with a typed reason, so the text that reports a result cannot disagree with the result.

mod arrangement;
mod cohort;
mod grouping;
mod imbalance;
mod notice;
mod refusal;
mod repeated;
mod variable;

use serde::{Deserialize, Serialize};

pub use self::arrangement::{Linking, MOST_UNBINNED, differs, has_unequal_repeats};
pub use self::cohort::{Cohort, Member};
pub use self::grouping::{Contrast, GroupPair, Grouping, column};
pub use self::imbalance::Imbalance;
pub use self::notice::{Condition, Exclusion, Notice, Reason};
pub use self::refusal::Refusal;
pub use self::repeated::{RepeatedMeasures, names_subjects};
pub use self::variable::{Variable, VariableRole};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Design {
    /// The metadata column that holds the groups. By default it is the only one that fits.
    pub group: Option<String>,
    /// By default this is a control-like label, or else the first in sorted order.
    pub reference: Option<String>,
    /// By default every other group is tested, each in a contrast of its own.
    pub test: Option<String>,
    /// Whether every group is compared with every other, and not only with the reference.
    pub all_pairs: bool,
    /// Columns and labels. A sample stays if it has one of the labels that are listed for each column.
    pub subset: Vec<(String, String)>,
    /// The IDs of the samples that the user left out.
    pub excluded: Vec<String>,
    pub units: Units,
    /// The columns to adjust for. A model gets a term for each; otherwise groups are compared within their strata.
    pub covariates: Vec<String>,
    /// How many quantile bins a column of measurements is cut into, to make strata. With 0, each value is a stratum.
    pub bins: u32,
}

/// What one independent observation is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Units {
    /// Each sample is one, unless the metadata shows that samples are repeated. The user is then asked.
    Unsaid,
    Samples,
    /// Each subject in this column is one. Two groups are paired if every subject is in both.
    Subjects(String),
    /// Only the subjects that are in both groups count, and they are compared as pairs.
    Pairs(String),
    /// Each subject is one, and is kept in one group only.
    OneGroupEach(String),
}

impl Default for Design {
    fn default() -> Self {
        Self {
            group: None,
            reference: None,
            test: None,
            all_pairs: false,
            subset: Vec::new(),
            excluded: Vec::new(),
            units: Units::Unsaid,
            covariates: Vec::new(),
            bins: 4,
        }
    }
}

impl Units {
    /// The column that names the subjects, if there is one.
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::Unsaid | Self::Samples => None,
            Self::Subjects(name) | Self::Pairs(name) | Self::OneGroupEach(name) => Some(name),
        }
    }
}
