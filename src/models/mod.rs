//! ANCOM-BC2, LinDA and ALDEx2: linear models of log counts, with the arithmetic of their R packages.

pub mod aldex2;
pub mod ancombc2;
mod estimate;
pub mod linda;
mod matrix;
mod settings;

use serde::{Deserialize, Serialize};

pub use self::estimate::{Estimate, Fitted, Flaw, Term};
pub use self::matrix::{ModelMatrix, Role, Variable};
pub use self::settings::{Method, ModelSettings, Sensitivity, StructuralZeros, Zeros};
use crate::numeric::text::counted;
use crate::study::{Kind, Note, Sparse};

/// Raw reads, with a row for each feature. Shares and log ratios cannot be made into this.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counts(Sparse);

impl Counts {
    /// # Errors
    /// Fails unless the table holds counts.
    pub fn new(values: Sparse, kind: Kind) -> Result<Self, ModelError> {
        (kind == Kind::Counts).then_some(Self(values)).ok_or(ModelError::NotCounts)
    }
}

/// Each completes "The method…".
#[derive(Debug, Clone, thiserror::Error, Serialize, Deserialize)]
pub enum ModelError {
    #[error("needs raw read counts, and this table holds other values. Use the counts, or the HLE-CI.")]
    NotCounts,
    #[error(
        "cannot tell {0} from the groups and the other columns: the model is rank-deficient. Do not adjust for it."
    )]
    Dependent(String),
    #[error(
        "has {terms} terms to fit to {samples} samples, and takes at most {most}. Adjust for less, or use the HLE-CI."
    )]
    TooManyTerms { terms: usize, samples: usize, most: usize },
    #[error("needs at least two samples in each group, and {0} has fewer.")]
    SmallGroup(String),
    #[error("needs at least two features to tell a change from a change in depth.")]
    FewFeatures,
    #[error(
        "cannot estimate the bias, since a feature fits the model exactly. Raise the minimum prevalence."
    )]
    ExactFit,
    #[error(
        "cannot model pairs without a random effect, which hlebox lacks. Use LinDA, ALDEx2 or the HLE-CI, or compare the samples as independent."
    )]
    Pairs,
    #[error(
        "cannot model a subject's repeated samples without a random effect, which hlebox lacks. Use the HLE-CI, or keep one sample a subject."
    )]
    Repeated,
}

/// One model of one composition: all that it takes to fit it, on any worker.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fit {
    pub method: Method,
    pub counts: Counts,
    /// The first is the grouping.
    pub variables: Vec<Variable>,
    /// Each sample's measured total load, for ALDEx2.
    pub loads: Option<Vec<f64>>,
    pub settings: ModelSettings,
    pub alpha: f64,
    pub seed: u32,
}

impl Fit {
    /// The same features in some of the samples.
    #[must_use]
    pub fn among(&self, samples: &[usize]) -> Self {
        Self {
            counts: Counts(self.counts.0.some_columns(samples)),
            variables: self.variables.iter().map(|variable| variable.among(samples)).collect(),
            loads: self.loads.as_ref().map(|loads| samples.iter().map(|&sample| loads[sample]).collect()),
            ..*self
        }
    }

    pub fn features(&self) -> usize {
        self.counts.0.height()
    }

    /// A slow model tells `progress` the fraction that is done.
    ///
    /// # Errors
    /// Says why the model cannot be fitted.
    pub fn run(&self, progress: &dyn Fn(f64)) -> Result<Fitted, ModelError> {
        if self.features() < 2 {
            return Err(ModelError::FewFeatures);
        }
        let totals = self.counts.0.totals();
        let filled: Vec<usize> = (0..totals.len()).filter(|&sample| totals[sample] > 0.0).collect();
        if filled.len() < totals.len() {
            let mut fitted = self.among(&filled).run(progress)?;
            let empty = counted(totals.len() - filled.len(), "sample");
            fitted.notes.push(Note::warning(format!(
                "{empty} with no read of any tested feature could not be used."
            )));
            return Ok(fitted);
        }
        match self.method {
            Method::Linda => linda::fit(self),
            Method::Aldex2 => aldex2::fit(self, progress),
            Method::Ancombc2 | Method::Hle => ancombc2::fit(self),
        }
    }
}
