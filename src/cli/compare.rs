//! `hlebox compare` and `hlebox rediscover`: several methods on one study.

use anyhow::Result;

use super::output::Output;
use super::settings::{Job, with_option};
use super::{analyze, conduct, word};
use crate::analysis::rediscovery::{Rediscovery, Subsets};
use crate::analysis::{Analysis, Caller, only_contrast};
use crate::exhibit::Experiment;
use crate::exhibit::comparison::Comparison;

/// Parses what [`Caller::id`] writes.
fn caller(text: &str) -> Result<Caller, String> {
    let mut parts = text.split(':');
    let method = word(parts.next().unwrap_or("")).map_err(|error| error.to_string())?;
    let mut caller = Caller { method, confidence: None, adjustment: None };
    for part in parts {
        match part.parse::<f64>() {
            Ok(level) if (50.0..100.0).contains(&level) => caller.confidence = Some(level / 100.0),
            _ => {
                caller.adjustment = Some(word(part).map_err(|_| {
                    format!("“{part}” is neither a level from 50 to 99.99 nor bh, holm or none")
                })?)
            }
        }
    }
    Ok(caller)
}

#[derive(clap::Args)]
pub struct Compare {
    /// Rules such as hle:99,ancombc2:holm,linda [default: the paper's six, LinDA and ALDEx2]
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = caller)]
    methods: Vec<Caller>,
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (study, spec) = self.job.load()?;
        only_contrast(&study, &spec).map_err(with_option)?;
        let (mut comparison, mut last): (_, Option<Analysis>) = (Comparison::default(), None);
        for caller in if self.methods.is_empty() { Caller::usual() } else { self.methods } {
            let spec = caller.spec(&spec);
            match last
                .take()
                .filter(|last| last.reports[0].spec == spec)
                .map_or_else(|| analyze(&study, &spec), Ok)
            {
                Ok(analysis) => comparison.add(caller, &last.insert(analysis).reports[0]),
                Err(error) => comparison.pass_over(&error.to_string()),
            }
        }
        self.output.start("compare", self.job.paths()).show(&comparison.exhibit())
    }
}

#[derive(clap::Args)]
pub struct Rediscover {
    /// Rules such as hle:99,ancombc2:holm,linda [default: that of --method]
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = caller)]
    methods: Vec<Caller>,
    /// Samples, subjects or pairs a group [default: up to four that the study allows]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    sizes: Vec<usize>,
    /// Subsets at each size
    #[arg(long, value_name = "N", default_value_t = 50)]
    runs: usize,
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    output: Output,
}

impl Rediscover {
    pub fn run(self) -> Result<()> {
        let (study, spec) = self.job.load()?;
        let adjustment = spec.model.adjustment.filter(|_| spec.method == crate::models::Method::Hle);
        let callers = if self.methods.is_empty() {
            vec![Caller { method: spec.method, confidence: None, adjustment }]
        } else {
            self.methods
        };
        let rediscovery =
            Rediscovery::new(&study, &spec, Subsets { callers, sizes: self.sizes, runs: self.runs })
                .map_err(with_option)?;
        let exhibit = conduct(&Experiment::Rediscovery(rediscovery.into()));
        self.output.start("rediscover", self.job.paths()).show(&exhibit)
    }
}
