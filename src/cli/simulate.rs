//! `hlebox simulate`: the paper's experiments, and power on a study.

use std::time::Instant;

use anyhow::Result;

use super::job::StudyArguments;
use super::output::Output;
use super::{tell, with_progress_bar};
use crate::analysis::Spec;
use crate::driver::{self, Request};
use crate::settings::Settings;
use crate::simulate::{Markers, Planting, Simulation, published};
use crate::study::Note;
use crate::text::duration;

/// A run of more seconds than this is announced.
const LONG: f64 = 10.0;

#[derive(clap::Subcommand)]
pub enum Simulate {
    /// Count each rule's false positives where nothing differs
    Null {
        #[arg(long, value_name = "F", default_value_t = published::NULL_FEATURES)]
        features: usize,
        #[command(flatten)]
        common: Common,
    },
    /// Score each rule on a few markers among many features
    Markers {
        #[arg(long, value_name = "F", default_value_t = 1000)]
        features: usize,
        #[arg(long, value_name = "M", default_value_t = 10)]
        markers: usize,
        /// What is added to one group, as a fraction of the feature's pseudo-median
        #[arg(long, value_name = "X", default_value_t = published::SHIFTS[1])]
        shift: f64,
        /// Add Poisson counts of that mean, in place of the paper's constant
        #[arg(long)]
        whole_counts: bool,
        #[arg(long, value_name = "R", default_value_t = 100)]
        runs: usize,
        #[command(flatten)]
        common: Common,
    },
    /// Plant fold changes in a study's own samples, and see what each rule finds
    Power(Box<PowerOptions>),
}

#[derive(clap::Args)]
pub struct Common {
    /// Samples a group
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_values_t = published::SIZES)]
    n: Vec<usize>,
    #[arg(long, value_name = "N", default_value_t = Spec::default().seed)]
    seed: u32,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct PowerOptions {
    /// Samples a group [default: up to five that the study allows]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    n: Vec<usize>,
    /// Every other marker is multiplied by this, and the rest divided
    #[arg(long, value_name = "X", default_value_t = 4.0)]
    fold: f64,
    #[arg(long, value_name = "M", default_value_t = 10)]
    markers: usize,
    #[arg(long, value_name = "R", default_value_t = 50)]
    runs: usize,
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    output: Output,
}

impl Simulate {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Null { features, common } => common.run(features, None),
            Self::Markers { features, markers: count, shift, whole_counts, runs, common } => {
                common.run(features, Some(Markers { count, shift, whole_counts, runs }))
            }
            Self::Power(options) => {
                let PowerOptions { n: sizes, fold, markers, runs, study, output } = *options;
                let mut loaded = study.load()?;
                let delivery = output.start("simulate-power", study.paths(), &mut loaded.settings)?;
                delivery.show(&loaded.answer(Request::Power(Planting { sizes, fold, markers, runs }))?)
            }
        }
    }
}

impl Common {
    fn run(self, features: usize, markers: Option<Markers>) -> Result<()> {
        let simulation = Simulation { sizes: self.n, features, markers, seed: self.seed };
        let started = driver::simulate(simulation.clone())?;
        let start = Instant::now();
        let seconds =
            simulation.probe() * start.elapsed().as_secs_f64() / rayon::current_num_threads() as f64;
        if seconds > LONG {
            tell("", &Note::warning(format!("This will take about {}.", duration(seconds))));
        }
        let command = if markers.is_some() { "simulate-markers" } else { "simulate-null" };
        let delivery = self.output.start(command, [], &mut Settings::default())?;
        delivery.show(&with_progress_bar(|progress| started.finish(progress)))
    }
}
