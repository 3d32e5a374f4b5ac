//! The options that choose a method and set up its model.

use super::word;
use crate::analysis::Spec;
use crate::models::{Method, ModelSettings, Sensitivity, StructuralZeros, Zeros};
use crate::stats::adjust::Adjustment;

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub struct ModelOptions {
    /// What decides the markers [default: hle]
    #[arg(long, value_name = "hle|ancombc2|linda|aldex2", value_parser = word::<Method>)]
    method: Option<Method>,
    /// How a model's p-values are adjusted [default: as its R package]. For hle, adds each test's adjusted values
    #[arg(long, value_name = "bh|holm|none", value_parser = word::<Adjustment>)]
    adjust: Option<Adjustment>,
    /// Fit stacked ranks as one table, as the paper's settings do
    #[arg(long)]
    joint_ranks: bool,
    /// ANCOM-BC2: do not test a feature that a group lacks, or whose prevalence there has a lower bound of zero [default: off]
    #[arg(long, value_name = "off|absent|bound", value_parser = word::<StructuralZeros>)]
    structural_zeros: Option<StructuralZeros>,
    /// ANCOM-BC2: replace the zeros, as version 2.8, or refit with pseudo-counts, as later ones [default: replace]
    #[arg(long, value_name = "replace|refit|off", value_parser = word::<Sensitivity>)]
    sensitivity: Option<Sensitivity>,
    /// LinDA: what to do with zeros [default: adaptive]
    #[arg(long, value_name = "adaptive|pseudo|impute", value_parser = word::<Zeros>)]
    zeros: Option<Zeros>,
    /// LinDA: cap each feature's shares at their 97th percentile
    #[arg(long)]
    winsorise: bool,
    /// ALDEx2: the uncertainty of scale, or of the loads given by --load, in natural logs [default: 0]
    #[arg(long, value_name = "X")]
    gamma: Option<f64>,
    /// ALDEx2: Monte Carlo instances [default: 128]
    #[arg(long, value_name = "N")]
    instances: Option<u32>,
}

impl ModelOptions {
    pub fn apply(&self, spec: Spec) -> Spec {
        let base = spec.model;
        let model = ModelSettings {
            adjustment: self.adjust.or(base.adjustment),
            joint_ranks: self.joint_ranks || base.joint_ranks,
            structural_zeros: self.structural_zeros.unwrap_or(base.structural_zeros),
            sensitivity: self.sensitivity.unwrap_or(base.sensitivity),
            zeros: self.zeros.unwrap_or(base.zeros),
            winsorise: self.winsorise || base.winsorise,
            gamma: self.gamma.unwrap_or(base.gamma),
            instances: self.instances.unwrap_or(base.instances),
        };
        Spec { method: self.method.unwrap_or(spec.method), model, ..spec }
    }
}
