//! The options that choose a method and set up its model.

use super::word;
use crate::analysis::Spec;
use crate::models::{Method, ModelSettings, Sensitivity, StructuralZeros, Zeros};
use crate::stats::adjust::Adjustment;

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub struct ModelOptions {
    /// What decides the markers
    #[arg(long, value_name = "hle|ancombc2|linda|aldex2", value_parser = word::<Method>, default_value = "hle")]
    method: Method,
    /// How a model's p-values are adjusted [default: as its R package]. For hle, adds each test's adjusted values
    #[arg(long, value_name = "bh|holm|none", value_parser = word::<Adjustment>)]
    adjust: Option<Adjustment>,
    /// Fit stacked ranks as one table, as the paper's settings do
    #[arg(long)]
    joint_ranks: bool,
    /// ANCOM-BC2: do not test a feature that a group lacks, or whose prevalence there has a lower bound of zero
    #[arg(long, value_name = "off|absent|bound", value_parser = word::<StructuralZeros>, default_value = "off")]
    structural_zeros: StructuralZeros,
    /// ANCOM-BC2: replace the zeros, as version 2.8, or refit with pseudo-counts, as later ones
    #[arg(long, value_name = "replace|refit|off", value_parser = word::<Sensitivity>, default_value = "replace")]
    sensitivity: Sensitivity,
    /// LinDA: what to do with zeros
    #[arg(long, value_name = "adaptive|pseudo|impute", value_parser = word::<Zeros>, default_value = "adaptive")]
    zeros: Zeros,
    /// LinDA: cap each feature's shares at their 97th percentile
    #[arg(long)]
    winsorise: bool,
    /// ALDEx2: the uncertainty of scale, or of the loads given by --load, in natural logs
    #[arg(long, value_name = "X", default_value_t = ModelSettings::default().gamma)]
    gamma: f64,
    /// ALDEx2: Monte Carlo instances
    #[arg(long, value_name = "N", default_value_t = ModelSettings::default().instances)]
    instances: u32,
}

impl ModelOptions {
    pub fn apply(&self, spec: Spec) -> Spec {
        let Self {
            method,
            adjust: adjustment,
            joint_ranks,
            structural_zeros,
            sensitivity,
            zeros,
            winsorise,
            gamma,
            instances,
        } = *self;
        let joint_ranks = joint_ranks || spec.model.joint_ranks;
        Spec {
            method,
            model: ModelSettings {
                adjustment,
                joint_ranks,
                structural_zeros,
                sensitivity,
                zeros,
                winsorise,
                gamma,
                instances,
            },
            ..spec
        }
    }
}
