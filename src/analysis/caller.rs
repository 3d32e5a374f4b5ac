//! A rule that calls markers: a method at a level, with an adjustment.

use serde::{Deserialize, Serialize};

use super::Spec;
use crate::models::Method;
use crate::numeric::text::{percent, significant};
use crate::stats::adjust::Adjustment;

/// What is not given is the analysis's own.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Caller {
    pub method: Method,
    pub confidence: Option<f64>,
    pub adjustment: Option<Adjustment>,
}

impl Caller {
    /// The six rules of the HLE-CI paper, then the other models.
    pub fn usual() -> Vec<Self> {
        let hle = [0.95, 0.99, 0.999].map(|level| Self {
            method: Method::Hle,
            confidence: Some(level),
            adjustment: None,
        });
        let models = [
            (Method::Ancombc2, Adjustment::None),
            (Method::Ancombc2, Adjustment::Holm),
            (Method::Ancombc2, Adjustment::Bh),
            (Method::Linda, Adjustment::Bh),
            (Method::Aldex2, Adjustment::Bh),
        ];
        hle.into_iter()
            .chain(models.map(|(method, adjustment)| Self {
                method,
                confidence: None,
                adjustment: Some(adjustment),
            }))
            .collect()
    }

    /// As the command line takes it: `hle:99`, `ancombc2:holm`.
    pub fn id(self) -> String {
        let level = self.confidence.map(|level| significant(level * 100.0, 8));
        let adjustment =
            self.adjustment.map(|adjustment| ["none", "bh", "holm"][adjustment as usize].to_owned());
        [Some(self.method.id().to_owned()), level, adjustment]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(":")
    }

    pub fn label(self, spec: &Spec) -> String {
        let level = self.confidence.or((self.method == Method::Hle).then_some(spec.confidence));
        let level = level.map(|level| percent(level, 8) + " ").unwrap_or_default();
        let adjustment =
            self.adjustment.map(|adjustment| format!(", {}", adjustment.name())).unwrap_or_default();
        format!("{level}{}{adjustment}", self.method.name())
    }

    /// The analysis that its calls are read from. A model's sensitivity check depends on the level.
    pub fn spec(self, spec: &Spec) -> Spec {
        let confidence = self.confidence.filter(|_| self.method != Method::Hle).unwrap_or(spec.confidence);
        Spec { method: self.method, confidence, ..spec.clone() }
    }
}
