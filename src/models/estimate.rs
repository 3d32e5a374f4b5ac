//! What a model finds, in one form for all three.

use serde::{Deserialize, Serialize};

use crate::stats::adjust::Adjustment;
use crate::study::Note;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fitted {
    /// Each group but the reference, then each covariate's terms.
    pub terms: Vec<Term>,
    /// The names of each estimate's own statistics.
    pub own_columns: Vec<String>,
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    /// The group that it compares with the reference. None for a covariate.
    pub group: Option<String>,
    pub estimates: Vec<Estimate>,
}

/// One coefficient of one feature. What the method does not give is NaN.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Estimate {
    /// In the method's own log base.
    pub lfc: f64,
    pub se: f64,
    /// Of the t distribution that gives its interval.
    pub freedom: f64,
    /// By [`Adjustment`].
    pub p_values: [f64; 3],
    /// Whether it passed the sensitivity check, by [`Adjustment`].
    pub robust: [bool; 3],
    pub flaw: Option<Flaw>,
    pub own: Vec<f64>,
}

/// Why a coefficient is missing, or does not mean what its label says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Flaw {
    #[error("it is a structural zero in a group")]
    StructuralZero,
    #[error("it occurs at only one level of the groups or of a covariate")]
    OneLevel,
    #[error("it does not occur in this group")]
    LevelAbsent,
    #[error("it does not occur in the reference group")]
    ReferenceAbsent,
    #[error("its samples cannot separate the terms of the model")]
    Dependent,
    #[error("its values do not vary beyond what the model explains, so there is no error to test against")]
    NoVariation,
    #[error("the model could not be fitted to its rank")]
    NoFit,
}

impl Estimate {
    pub fn new(lfc: f64, se: f64, freedom: f64, p: f64) -> Self {
        Self { lfc, se, freedom, p_values: [p; 3], robust: [true; 3], flaw: None, own: Vec::new() }
    }

    pub fn untested(flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), robust: [false; 3], ..Self::new(f64::NAN, f64::NAN, f64::NAN, f64::NAN) }
    }

    pub fn is_marker(&self, alpha: f64, adjustment: Adjustment) -> bool {
        self.flaw.is_none() && self.p_values[adjustment as usize] <= alpha && self.robust[adjustment as usize]
    }
}

/// Adjusts the estimates' raw p-values as one family.
pub(super) fn adjust(estimates: &mut [Estimate]) {
    let raw: Vec<f64> = estimates.iter().map(|estimate| estimate.p_values[0]).collect();
    for adjustment in Adjustment::ALL {
        for (estimate, q) in estimates.iter_mut().zip(adjustment.apply(raw.clone())) {
            estimate.p_values[adjustment as usize] = q;
        }
    }
}
