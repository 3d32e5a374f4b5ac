//! What the linear models of log counts share. Such a model implements [`LinearModel`], and is then a
//! [`Method`](super::Method).
//!
//! One fit holds all groups of one rank, set against one reference group.

mod chance;
mod estimate;
mod findings;
mod matrix;
mod method;
mod shuffle;
mod step;
mod words;

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::chance::TableSize;
pub use self::estimate::{Estimate, Fitted, Term, adjust};
pub use self::matrix::ModelMatrix;
pub use self::shuffle::shuffled_groups;
pub use self::step::{Output, Step};
use super::{Criteria, MethodInfo, Statement};
use crate::design::Variable;
use crate::setting::Setting;
use crate::stats::adjust::Adjustment;
use crate::study::Sparse;

pub trait LinearModel: Sync + Sized {
    const INFO: &'static MethodInfo;
    /// The base of the logs in its coefficients.
    const LOG_BASE: f64;
    /// Whether it wants [`Fit::unsummed`] when the tested features were summed to a rank.
    const NEEDS_UNSUMMED: bool = false;
    type Options: Clone + Default + Serialize + DeserializeOwned + 'static;
    /// Something about one fit that the user should be told.
    type Remark: Remark;

    fn settings() -> Vec<Setting<Self::Options>>;

    /// Names the column of measured total loads that it wants, if any.
    fn loads(_: &Self::Options) -> Option<String> {
        None
    }

    /// Gives the adjustment that its authors use. `is_two_groups` means that the groups are the model's only term.
    fn usual_adjustment(is_two_groups: bool) -> Adjustment;

    /// Gives the adjustment that decides the markers.
    fn adjustment(criteria: Criteria, is_two_groups: bool) -> Adjustment {
        criteria.adjustment.unwrap_or(Self::usual_adjustment(is_two_groups))
    }

    /// If only the markers are wanted, it may leave out whatever changes no marker under any adjustment.
    ///
    /// # Errors
    /// Says why the model cannot be fitted.
    fn fit(fit: &Fit<Self::Options>, progress: &dyn Fn(f64)) -> Result<Fitted<Self::Remark>, ModelError>;

    /// Whether something quicker than a fit proves that no group has a marker. Such a shuffle is not fitted.
    fn rules_out_markers(_: &Fit<Self::Options>) -> bool {
        false
    }

    /// Estimates the nanoseconds that one shuffle of a table takes, which decide how many are made.
    fn shuffle_cost(size: TableSize, options: &Self::Options, adjustment: Adjustment) -> f64;

    /// Names what its effects are about, unless that is the scale that the counts were prepared on.
    fn quantity(options: &Self::Options) -> Option<&'static str>;

    /// Gives the sentences of the methods text that name and cite it.
    fn statements(options: &Self::Options) -> Vec<Statement>;
}

pub trait Remark: Display + Clone + PartialEq + Serialize + DeserializeOwned {
    /// A caution stands beside the count of markers. Any other remark is a step, and goes into the methods text.
    fn is_caution(&self) -> bool;
}

/// Why a model cannot be fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ModelError {
    NotCounts,
    /// This variable follows from the others.
    Dependent(String),
    TooManyTerms {
        terms: usize,
        samples: usize,
        most: usize,
    },
    /// This group has fewer than two samples.
    SmallGroup(String),
    FewFeatures,
    ExactFit,
    Pairs,
    Repeated,
    /// Some groups share their subjects and others do not.
    PartlyLinked,
}

/// One table and its design: all that it takes to fit a model.
pub struct Fit<'a, Options> {
    /// These are raw reads, with a row for each tested feature. Every sample has some.
    pub counts: &'a Sparse,
    /// These are the reads before they were summed to a rank, if they were and the model asks. Every sample has some.
    pub unsummed: Option<&'a Sparse>,
    /// The first variable is the grouping.
    pub variables: &'a [Variable],
    pub loads: Option<&'a [f64]>,
    pub options: &'a Options,
    pub criteria: Criteria,
}

impl<Options> Fit<'_, Options> {
    /// How many features are tested.
    pub fn features(&self) -> usize {
        self.counts.height()
    }

    /// Gives the unsummed counts if there are any, and otherwise the tested ones.
    pub fn finest_counts(&self) -> &Sparse {
        self.unsummed.unwrap_or(self.counts)
    }
}
