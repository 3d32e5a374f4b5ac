//! Every choice that decides a result, as one value.

use serde::{Deserialize, Serialize};

use crate::design::{Contrast, Design, Refusal};
use crate::methods::{self, AnyMethod, Criteria, METHODS, MethodOptions};
use crate::prepare::{self, Community, Needs, Preparation, Prepared};
use crate::stats::adjust::Adjustment;
use crate::study::Study;

/// The same study and spec give the same result, on any number of cores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    pub design: Design,
    pub preparation: Preparation,
    /// The ID of one of [`METHODS`].
    pub method: String,
    pub options: MethodOptions,
    /// This is for a method whose rule is an adjusted p-value. By default it takes the one that its authors use.
    pub adjustment: Option<Adjustment>,
    pub confidence: f64,
    /// Every random draw follows from it.
    pub seed: u32,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            design: Design::default(),
            preparation: Preparation::default(),
            method: METHODS[0].info().id.to_owned(),
            options: MethodOptions::default(),
            adjustment: None,
            confidence: 0.95,
            seed: 1,
        }
    }
}

impl Spec {
    /// # Panics
    /// Panics if no method has the spec's ID. The settings refuse such an ID.
    pub fn method(&self) -> &'static dyn AnyMethod {
        methods::named(&self.method).expect("a spec names one of the methods")
    }

    /// The same spec for another method. An adjustment was chosen for one method, and does not pass to the next.
    #[must_use]
    pub fn with_method(&self, id: &str) -> Self {
        Self {
            method: id.to_owned(),
            adjustment: self.adjustment.filter(|_| id == self.method),
            ..self.clone()
        }
    }

    /// The same spec for the two groups of one contrast alone, if one is given.
    #[must_use]
    pub fn narrowed_to(&self, contrast: Option<&Contrast>) -> Self {
        let mut spec = self.clone();
        if let Some(Contrast { test, reference }) = contrast {
            spec.design.test = Some(test.clone());
            spec.design.reference = Some(reference.clone());
            spec.design.all_pairs = false;
        }
        spec
    }

    /// Whether the method works on values that are equalised, calibrated and scaled, and not on raw counts.
    pub fn takes_scaled_values(&self) -> bool {
        self.method().needs(&self.options) == Needs::ScaledValues
    }

    pub fn alpha(&self) -> f64 {
        1.0 - self.confidence
    }

    pub fn criteria(&self) -> Criteria {
        Criteria {
            confidence: self.confidence,
            adjustment: self.adjustment,
            seed: self.seed,
            only_markers: false,
        }
    }

    /// Prepares the study as the spec's method needs it.
    ///
    /// # Errors
    /// Fails if the spec does not fit the study.
    pub fn prepare(&self, study: &Study) -> Result<Prepared, Refusal> {
        self.prepare_for(study, &self.method().needs(&self.options))
    }

    /// # Errors
    /// Fails if the spec does not fit the study.
    pub fn prepare_for(&self, study: &Study, needs: &Needs) -> Result<Prepared, Refusal> {
        prepare::prepare(study, &self.design, &self.preparation, needs, self.seed)
    }

    /// # Errors
    /// Fails if the spec does not fit the study.
    pub fn community(&self, study: &Study) -> Result<Community, Refusal> {
        prepare::community(study, &self.design, &self.preparation, self.seed)
    }
}
