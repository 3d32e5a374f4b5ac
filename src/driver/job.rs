//! Gathering the outputs of a plan's steps, in any order, and making a response of them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::experiment::unpack_each;
use super::{Experiment, Plan, Work};
use crate::analysis::{Analysis, Assignment, Calls, Contender, Extent, Report, Run, Spec};
use crate::design::{Contrast, Grouping, Refusal};
use crate::methods::Findings;
use crate::prepare::{Feature, PreparedContrast, Values};
use crate::present::exhibits::comparison::Comparison;
use crate::present::exhibits::{Exhibit, calibration, scales};
use crate::study::Study;

#[derive(Serialize, Deserialize)]
pub struct Job {
    goal: Goal,
    /// The analyses that the goal needs. Their assignments follow one another among the job's.
    runs: Vec<Run>,
    assignments: Vec<Assignment>,
    outputs: Vec<Option<Vec<u8>>>,
    #[serde(skip)]
    drawn: Vec<Arc<Values>>,
}

#[derive(Serialize, Deserialize)]
enum Goal {
    Analysis,
    Comparison {
        spec: Box<Spec>,
        contrast: Contrast,
        contenders: Vec<Contender>,
        refusals: Vec<Refusal>,
        is_narrowed: bool,
    },
    /// The runs are without calibration and with it. `chosen` is the name of the analysis's own method.
    Calibration {
        chosen: String,
    },
    /// There is one run on the scale `typical`, or else the reason why there can be none.
    Typical {
        refusal: Option<Refusal>,
    },
    Experiment(Arc<Experiment>),
}

impl Plan {
    fn of_runs(goal: Goal, planned: Vec<(Run, Vec<crate::analysis::Work>)>) -> Self {
        let mut job =
            Job { goal, runs: Vec::new(), assignments: Vec::new(), outputs: Vec::new(), drawn: Vec::new() };
        let mut works = Vec::new();
        for (run, its_works) in planned {
            job.assignments.extend(
                run.assignments.iter().map(|own| Assignment { work: own.work + works.len(), ..*own }),
            );
            job.runs.push(run);
            works.extend(its_works.into_iter().map(Work::Analysis));
        }
        job.outputs.resize(job.assignments.len(), None);
        Self { job, works }
    }

    /// # Errors
    /// Fails if the spec does not fit the study.
    pub fn of_analysis(study: &Study, spec: &Spec) -> Result<Self, Refusal> {
        spec.check()?;
        Ok(Self::of_runs(Goal::Analysis, vec![Run::plan(study, spec, Extent::Reports)?]))
    }

    /// A method that cannot serve the study is passed over, and the exhibit says why.
    pub(super) fn of_comparison(
        study: &Study,
        analysis: &Spec,
        contrast: Option<&Contrast>,
        contenders: Vec<Contender>,
    ) -> Result<Self, Refusal> {
        let is_narrowed = Grouping::new(study, &analysis.design)?.groups.len() > 2;
        let spec = analysis.narrowed_to(contrast);
        let contrast = Grouping::new(study, &spec.design)?.only_contrast()?;
        let mut planned = Vec::new();
        let mut refusals = Vec::new();
        for wanted in Contender::specs(&contenders, &spec) {
            match Run::plan(study, &wanted, Extent::Findings) {
                Ok(run) => planned.push(run),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if planned.is_empty() && refusals.iter().any(|refusal| !matches!(refusal, Refusal::Unsuited { .. })) {
            return Err(refusals.remove(0));
        }
        Ok(Self::of_runs(
            Goal::Comparison { spec: spec.into(), contrast, contenders, refusals, is_narrowed },
            planned,
        ))
    }

    /// Raw counts cannot be calibrated, so the default method stands in for one that takes them.
    pub(super) fn of_calibration(
        study: &Study,
        analysis: &Spec,
        contrast: Option<&Contrast>,
    ) -> Result<Self, Refusal> {
        study.bias.as_ref().ok_or(Refusal::NoEfficiencies)?;
        let grouping = Grouping::new(study, &analysis.design)?;
        let mut spec = analysis.narrowed_to(Some(contrast.unwrap_or(&grouping.contrast(grouping.pairs[0]))));
        if !spec.takes_scaled_values() {
            spec = spec.with_method(&Spec::default().method);
        }
        let mut planned = Vec::new();
        for calibrate in [false, true] {
            spec.preparation.calibrate = calibrate;
            planned.push(Run::plan(study, &spec, Extent::Findings)?);
        }
        Ok(Self::of_runs(Goal::Calibration { chosen: analysis.method().info().name.to_owned() }, planned))
    }

    /// A refusal makes a plan with no steps, since the analysis on shares stands without this check.
    pub(super) fn of_typical(study: &Study, analysis: &Spec) -> Self {
        match Run::plan(study, &analysis.on_typical(), Extent::Findings) {
            Ok(run) => Self::of_runs(Goal::Typical { refusal: None }, vec![run]),
            Err(refusal) => Self::of_runs(Goal::Typical { refusal: Some(refusal) }, Vec::new()),
        }
    }

    pub(super) fn of_experiment(experiment: Experiment) -> Self {
        let experiment = Arc::new(experiment);
        let mut plan = Self::of_runs(Goal::Experiment(experiment.clone()), Vec::new());
        plan.job.assignments.extend((0..experiment.pieces()).map(|step| Assignment {
            work: 0,
            step,
            is_follow_up: false,
        }));
        plan.job.outputs.resize(experiment.pieces(), None);
        plan.works.push(Work::Experiment(experiment));
        plan
    }
}

impl Job {
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// What to tell the user while it runs.
    pub fn activity(&self) -> &'static str {
        match &self.goal {
            Goal::Experiment(experiment) => experiment.activity(),
            Goal::Comparison { .. } => "Comparing the methods",
            Goal::Typical { .. } => "Checking the markers against the typical feature",
            _ if self.runs[0].spec.takes_scaled_values() => "Testing features",
            _ => "Fitting the model",
        }
    }

    /// Whether a step can take so long that cancelling must end its worker.
    pub fn has_slow_steps(&self) -> bool {
        self.runs.iter().any(|run| run.spec.method().info().is_slow)
    }

    /// Makes the job small enough to send to the page's thread. The plan's works must have been dropped.
    pub fn drop_inputs(&mut self) {
        if let Goal::Experiment(experiment) = &mut self.goal {
            Arc::get_mut(experiment).into_iter().for_each(Experiment::drop_inputs);
        }
    }

    pub fn accept(&mut self, assignment: usize, output: Vec<u8>) {
        self.outputs[assignment] = Some(output);
    }

    /// An analysis draws the values of so many of the first works. Each must be passed to [`Self::adopt`], in order.
    pub fn drawn_works(&self) -> usize {
        self.runs.first().map_or(0, Run::drawn_works)
    }

    pub fn adopt(&mut self, work: &Work) {
        if let Work::Analysis(work) = work {
            self.drawn.push(work.values.clone());
        }
    }

    /// Gives the analysis, once every step but the follow-ups is done. It can be taken only once.
    pub fn analysis(&mut self) -> Option<Analysis> {
        self.runs.first_mut()?.analysis(&self.drawn, &self.outputs)
    }

    /// Adds the follow-ups to the job's analysis, once they are all done.
    pub fn complete(&self, analysis: &Analysis) {
        self.runs[0].complete(analysis, &self.outputs);
    }

    /// The features and findings of each finished run, all of which have one contrast.
    fn finished_runs(&self) -> Vec<(&Spec, &[Feature], Findings)> {
        let mut outputs = &self.outputs[..];
        let mut finished = Vec::new();
        for run in &self.runs {
            let own = outputs.split_off(..run.assignments.len()).unwrap_or_default();
            let findings = run.findings(own).map(|mut findings| findings.remove(0).0);
            finished
                .extend(findings.map(|findings| (&run.spec, &*run.contrasts[0].features.tested, findings)));
        }
        finished
    }

    /// Gives the exhibit of whatever is done so far, or None if there is nothing to show yet.
    pub fn exhibit(&self) -> Option<Exhibit> {
        let mut calls = Calls::default();
        match &self.goal {
            Goal::Analysis => None,
            Goal::Experiment(experiment) => Some(experiment.exhibit(&self.outputs)),
            Goal::Typical { refusal: Some(refusal) } => Some(Exhibit::new(refusal.to_string())),
            Goal::Typical { refusal: None } => Some(scales::on_typical(&self.typical_findings()?)),
            Goal::Calibration { chosen } => {
                let [before, after] = &self.finished_runs()[..] else { return None };
                for (_, features, findings) in [before, after] {
                    calls.add(features, findings, findings.rule);
                }
                Some(calibration::before_and_after(&calls, after.0.method().info().name, chosen))
            }
            Goal::Comparison { spec, contrast, contenders, refusals, is_narrowed } => {
                let finished = self.finished_runs();
                let mut done = Vec::new();
                for contender in contenders {
                    if let Some((_, features, findings)) =
                        finished.iter().find(|(own, ..)| **own == contender.spec(spec))
                    {
                        calls.add(features, findings, contender.rule(findings));
                        done.push(contender);
                    }
                }
                let comparison = Comparison {
                    spec,
                    contrast,
                    contenders: done,
                    calls,
                    refusals,
                    is_narrowed: *is_narrowed,
                };
                (!finished.is_empty() || self.runs.is_empty()).then(|| comparison.exhibit())
            }
        }
    }

    /// Gives each contrast with its findings on the scale `typical`, or None until they are all in.
    fn typical_findings(&self) -> Option<Vec<(&PreparedContrast, Findings)>> {
        let Some(run) = self.runs.first() else { return Some(Vec::new()) };
        let findings = run.findings(&self.outputs)?.into_iter().map(|(findings, _)| findings);
        Some(run.contrasts.iter().zip(findings).collect())
    }

    /// If this is the finished check of an analysis on the scale `typical`, it tells the reports which markers hold.
    pub fn share_typical(&self, analysis: &Analysis) {
        if matches!(self.goal, Goal::Typical { .. })
            && self.runs.iter().all(|run| run.spec == analysis.reports[0].spec.on_typical())
            && let Some(findings) = self.typical_findings()
        {
            analysis.accept_typical(&findings);
        }
    }

    /// If this is a rediscovery that tried a report's own rule, it gives the report each marker's rates.
    pub fn share_rates(&self, report: &Report) {
        if let Goal::Experiment(experiment) = &self.goal
            && let Experiment::Rediscovery(rediscovery) = &**experiment
        {
            rediscovery.share_rates(&unpack_each(&self.outputs), report);
        }
    }
}
