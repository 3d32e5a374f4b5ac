//! Every choice of an analysis, as one value.

use serde::{Deserialize, Serialize};

use crate::models::{Method, ModelSettings};
use crate::prepare::{PrepareError, Rarefy, Recipe, Scale};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Spec {
    pub recipe: Recipe,
    pub method: Method,
    pub model: ModelSettings,
    pub confidence: f64,
    /// For every random draw.
    pub seed: u32,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            method: Method::Hle,
            model: ModelSettings::default(),
            confidence: 0.95,
            seed: 1,
        }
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
        self.model.joint_ranks = true;
        self
    }

    /// Less every name and label that comes from the data, and whatever needs one.
    #[must_use]
    pub fn without_names(self) -> Self {
        let Recipe { rank, rarefy, min_prevalence, drop_unclassified, scale, .. } = self.recipe;
        let scale = scale.filter(|scale| matches!(scale, Scale::Tss | Scale::None | Scale::Clr));
        Self {
            recipe: Recipe { rank, rarefy, min_prevalence, drop_unclassified, scale, ..Recipe::default() },
            ..self
        }
    }

    pub fn alpha(&self) -> f64 {
        1.0 - self.confidence
    }

    /// # Errors
    /// Fails if a number is out of range.
    pub fn check(&self) -> Result<(), PrepareError> {
        PrepareError::unless([
            (
                (0.5..1.0).contains(&self.confidence),
                "the confidence level is a fraction from 0.5 to below 1, such as 0.95",
            ),
            ((0.0..=10.0).contains(&self.model.gamma), "gamma is from 0 to 10, such as 0.5"),
            ((1..=2048).contains(&self.model.instances), "there can be 1 to 2,048 instances"),
        ])
    }
}
