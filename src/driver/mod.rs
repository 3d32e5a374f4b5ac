//! One way from a request to a response, for the page and the command alike.
//!
//! [`start`] turns a [`Request`] into a [`Plan`]: some works, the steps to run on them, and a [`Job`] that gathers
//! their outputs. The command runs a plan on its threads with [`Plan::run`]. The page sends the works to its workers.
//! Neither knows what the steps are.

mod experiment;
mod job;
mod request;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::experiment::Experiment;
pub use self::job::Job;
pub use self::request::{Request, Started, simulate, start};
use crate::analysis::{self, Analysis, Assignment, Spec};
use crate::design::Refusal;
use crate::present::exhibits::Exhibit;
use crate::study::Study;

/// Data that a worker is sent once, and then runs steps on.
#[derive(Serialize, Deserialize)]
pub enum Work {
    Analysis(analysis::Work),
    Experiment(Arc<Experiment>),
}

impl Work {
    /// Gives the step's output, packed. A slow step tells `progress` the fraction that is done.
    pub fn run(&self, step: usize, progress: &dyn Fn(f64)) -> Vec<u8> {
        match self {
            Self::Analysis(work) => work.run(step, progress),
            Self::Experiment(experiment) => experiment.run(step),
        }
    }
}

pub struct Plan {
    pub job: Job,
    pub works: Vec<Work>,
}

/// Is told how many steps are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

impl Plan {
    /// Runs every step, on all cores where there are threads, and gives the finished job.
    pub fn run(self, progress: Progress) -> Job {
        let Self { mut job, works } = self;
        let assignments = job.assignments().to_vec();
        let done = std::sync::atomic::AtomicUsize::new(0);
        let run = |&Assignment { work, step, .. }: &Assignment| {
            let output = works[work].run(step, &|_| ());
            progress(1 + done.fetch_add(1, std::sync::atomic::Ordering::Relaxed), assignments.len());
            output
        };
        #[cfg(not(target_arch = "wasm32"))]
        let outputs: Vec<Vec<u8>> = {
            use rayon::prelude::*;
            assignments.par_iter().with_max_len(1).map(run).collect()
        };
        #[cfg(target_arch = "wasm32")]
        let outputs: Vec<Vec<u8>> = assignments.iter().map(run).collect();

        outputs.into_iter().enumerate().for_each(|(assignment, output)| job.accept(assignment, output));
        works.iter().take(job.drawn_works()).for_each(|work| job.adopt(work));
        job
    }
}

impl Started {
    /// Gives the exhibit, after running whatever it takes.
    pub fn finish(self, progress: Progress) -> Exhibit {
        match self {
            Self::Done(exhibit) => exhibit,
            Self::Planned(plan) => plan.run(progress).exhibit().expect("a finished job has its exhibit"),
        }
    }
}

/// Runs a whole analysis, with the check of its markers on the scale `typical` if a common shift calls for one.
///
/// # Errors
/// Fails if the spec does not fit the study.
pub fn analyze(study: &Study, spec: &Spec) -> Result<Analysis, Refusal> {
    analyze_with_progress(study, spec, &|_, _| ())
}

/// # Errors
/// Fails if the spec does not fit the study.
pub fn analyze_with_progress(study: &Study, spec: &Spec, progress: Progress) -> Result<Analysis, Refusal> {
    let mut job = Plan::of_analysis(study, spec)?.run(progress);
    let analysis = job.analysis().expect("a finished job has its analysis");
    job.complete(&analysis);
    if analysis.awaits_typical() {
        Plan::of_typical(study, spec).run(progress).share_typical(&analysis);
    }
    Ok(analysis)
}
