//! Estimators and tests: sorted samples in, named results out. Every effect is test minus reference.

pub mod adjust;
pub mod hodges_lehmann;
mod layout;
mod observed;
pub mod paired;
pub mod presence;
pub mod pseudo_quartiles;
pub mod rank_tests;
pub mod score;
pub mod shuffle;
pub mod t_tests;
pub mod tails;
mod test;
mod tester;
pub mod verdict;
pub mod weighted;

use serde::{Deserialize, Serialize};

pub use self::layout::Layout;
pub use self::observed::{Observed, ValueKind};
pub use self::test::{DELTA_THRESHOLDS, Test};
pub use self::tester::{EachPValue, FeatureResult, Tester};
use crate::numeric::Sorted;

/// One feature's values in the two groups. Neither group is empty.
#[derive(Debug, Clone)]
pub struct Groups {
    pub test: Sorted,
    pub reference: Sorted,
}

impl Groups {
    pub fn new(test: &[f64], reference: &[f64]) -> Self {
        Self { test: Sorted::new(test), reference: Sorted::new(reference) }
    }

    /// Applies a non-decreasing function to both groups.
    pub fn map_rising(&self, function: impl Fn(f64) -> f64) -> Self {
        Self { test: self.test.map_rising(&function), reference: self.reference.map_rising(&function) }
    }
}

/// The group in which a feature is higher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Test,
    Reference,
}

impl Direction {
    pub fn of(effect: f64) -> Self {
        if effect > 0.0 { Self::Test } else { Self::Reference }
    }
}

/// Why a test has no p-value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Undefined {
    #[error("every value is the same")]
    Constant,
    #[error("too few samples")]
    TooFewSamples,
    #[error("the ranks do not vary within either group")]
    NoRankVariance,
    #[error("no value lies above the common median")]
    NothingAboveMedian,
    #[error("the values can be negative")]
    NegativeValues,
    #[error("the values are too large or too small to compute with")]
    OutOfRange,
    #[error("it has no form for this design")]
    NotInDesign,
}

/// A two-sided p-value, or the reason why there is none.
pub type PValue = Result<f64, Undefined>;
