//! Every choice of an analysis, as one value.

use serde::{Deserialize, Serialize};

use crate::prepare::{PrepareError, Rarefy, Recipe, Scale};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Spec {
    pub recipe: Recipe,
    pub confidence: f64,
    /// For rarefying and the chance count.
    pub seed: u32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { recipe: Recipe::default(), confidence: 0.95, seed: 1 }
    }
}

impl Spec {
    /// The filter and scale of the HLE-CI paper. The groups and the level stay as they are.
    #[must_use]
    pub fn with_paper_settings(mut self) -> Self {
        self.recipe = Recipe {
            rank: None,
            rarefy: Rarefy::None,
            min_prevalence: 0.5,
            drop_unclassified: true,
            scale: Some(Scale::Tss),
            ..self.recipe
        };
        self
    }

    pub fn alpha(&self) -> f64 {
        1.0 - self.confidence
    }

    /// # Errors
    /// Fails if the level is out of range.
    pub fn check(&self) -> Result<(), PrepareError> {
        if (0.5..1.0).contains(&self.confidence) {
            Ok(())
        } else {
            Err(PrepareError::OutOfRange(
                "the confidence level is a fraction from 0.5 to below 1, such as 0.95",
            ))
        }
    }
}
