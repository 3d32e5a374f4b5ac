//! `hlebox calibrate` and `hlebox scales`: what bias and scale do to the results.

use anyhow::{Context, Result};

use super::input::Input;
use super::output::Output;
use super::settings::{Job, with_option};
use crate::analysis::{Spec, only_contrast};
use crate::exhibit::{calibration, scales};

#[derive(clap::Args)]
pub struct Calibrate {
    #[command(flatten)]
    input: Input,
    /// The level of the intervals
    #[arg(long, value_name = "X", default_value_t = Spec::default().confidence)]
    confidence: f64,
    /// For the bootstrap
    #[arg(long, value_name = "N", default_value_t = Spec::default().seed)]
    seed: u32,
    #[command(flatten)]
    output: Output,
}

impl Calibrate {
    pub fn run(self) -> Result<()> {
        Spec { confidence: self.confidence, ..Spec::default() }.check()?;
        let study = self.input.read()?.study;
        let bias = study
            .bias
            .as_ref()
            .context("no file gives the mocks' known composition. Name it with --mock FILE.")?;
        let exhibit = calibration::efficiencies(&study, bias, self.confidence, self.seed);
        self.output.start("calibrate", self.input.paths()).show(&exhibit)
    }
}

#[derive(clap::Args)]
pub struct Scales {
    /// The feature, by its name in the results
    #[arg(long, value_name = "NAME")]
    feature: String,
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    output: Output,
}

impl Scales {
    pub fn run(self) -> Result<()> {
        let (study, spec) = self.job.load()?;
        let prepared = only_contrast(&study, &spec).map_err(with_option)?;
        let exhibit = scales::side_by_side(&study, &spec, &prepared.outline.contrast, &self.feature)?;
        self.output.start("scales", self.job.paths()).show(&exhibit)
    }
}
