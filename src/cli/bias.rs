//! `hlebox calibrate` and `hlebox scales`: what bias and scale do to the results.

use anyhow::Result;

use super::input::Input;
use super::job::{Loaded, StudyArguments};
use super::output::Output;
use crate::analysis::Spec;
use crate::driver::Request;
use crate::settings::Settings;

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
        let spec = Spec { confidence: self.confidence, seed: self.seed, ..Spec::default() };
        let settings = Settings { spec, ..Settings::default() };
        let mut loaded =
            Loaded { study: self.input.read()?.study, settings, sources: Vec::new(), saved: None };
        let delivery = self.output.start("calibrate", self.input.paths(), &mut loaded.settings)?;
        delivery.show(&loaded.answer(Request::Efficiencies)?)
    }
}

#[derive(clap::Args)]
pub struct Scales {
    /// The feature, by its name in the results
    #[arg(long, value_name = "NAME")]
    feature: String,
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    output: Output,
}

impl Scales {
    pub fn run(self) -> Result<()> {
        let mut loaded = self.study.load()?;
        let delivery = self.output.start("scales", self.study.paths(), &mut loaded.settings)?;
        delivery.show(&loaded.answer(Request::Scales { contrast: None, feature: self.feature })?)
    }
}
