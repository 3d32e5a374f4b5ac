//! An analysis on its way: the work that any worker can do, and putting its outputs together.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Analysis, Chance, Report, Spec};
use crate::design::Refusal;
use crate::methods::{self, Account, ChanceTally, Findings};
use crate::packing::{pack, unpack};
use crate::prepare::{PreparedContrast, Values};
use crate::stats::Layout;
use crate::stats::pseudo_quartiles::PseudoQuartiles;
use crate::study::Study;

/// How much of an analysis is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Findings,
    /// The findings, with the values to draw, their quartiles, and the count of markers by chance.
    Reports,
}

/// Some values, and the steps that are done on them.
#[derive(Serialize, Deserialize)]
pub struct Work {
    pub values: Arc<Values>,
    method: String,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Estimate(Vec<u8>),
    CountByChance(Vec<u8>),
    Quartiles(Layout),
}

/// One step of one work.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    pub work: usize,
    pub step: usize,
    /// A first response can do without it.
    pub is_follow_up: bool,
}

impl Work {
    /// Gives the step's output, packed. A slow step tells `progress` the fraction that is done.
    pub fn run(&self, step: usize, progress: &dyn Fn(f64)) -> Vec<u8> {
        let method = methods::named(&self.method).expect("a work is planned by one of the methods");
        match &self.steps[step] {
            Step::Estimate(step) => method.run(step, &self.values, progress),
            Step::CountByChance(step) => pack(&method.count_by_chance(step, &self.values)),
            Step::Quartiles(layout) => {
                let of_row = |row| PseudoQuartiles::of_groups(layout, &self.values.feature(row));
                pack(&(0..self.values.features()).map(of_row).collect::<Vec<_>>())
            }
        }
    }
}

/// What it takes to turn the outputs of an analysis's assignments into findings or reports.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub spec: Spec,
    pub contrasts: Vec<PreparedContrast>,
    /// The method's estimates come first, then its chance counts, and then the quartiles of each drawn work.
    pub assignments: Vec<Assignment>,
    /// The first works hold the values that are drawn. This gives the contrast of each.
    drawn: Vec<usize>,
}

impl Run {
    /// # Errors
    /// Fails if the spec does not fit the study, or its method cannot serve it.
    pub fn plan(study: &Study, spec: &Spec, extent: Extent) -> Result<(Self, Vec<Work>), Refusal> {
        let prepared = spec.prepare(study)?;
        let mut tasks = spec.method().plan(&prepared.data, &spec.options, spec.criteria())?;
        tasks.retain(|task| extent == Extent::Reports || !task.counts_chance);
        tasks.sort_by_key(|task| task.counts_chance);

        let mut run = Self {
            spec: spec.clone(),
            contrasts: prepared.contrasts,
            assignments: Vec::new(),
            drawn: Vec::new(),
        };
        let work_on = |values: &Arc<Values>| Work {
            values: values.clone(),
            method: spec.method.clone(),
            steps: Vec::new(),
        };
        let mut works = Vec::new();
        for (contrast, values) in
            prepared.data.contrasts.iter().enumerate().filter(|_| extent == Extent::Reports)
        {
            works.extend(values.batches.iter().map(work_on));
            run.drawn.resize(works.len(), contrast);
        }
        for task in tasks {
            let known = works.iter().position(|work| Arc::ptr_eq(&work.values, &task.values));
            let work = known.unwrap_or(works.len());
            works.extend(known.is_none().then(|| work_on(&task.values)));
            let step =
                if task.counts_chance { Step::CountByChance(task.step) } else { Step::Estimate(task.step) };
            run.assign(&mut works, work, step);
        }
        for (work, contrast) in run.drawn.clone().into_iter().enumerate() {
            run.assign(&mut works, work, Step::Quartiles(run.contrasts[contrast].layout.clone()));
        }
        Ok((run, works))
    }

    fn assign(&mut self, works: &mut [Work], work: usize, step: Step) {
        let is_follow_up = !matches!(step, Step::Estimate(_));
        self.assignments.push(Assignment { work, step: works[work].steps.len(), is_follow_up });
        works[work].steps.push(step);
    }

    /// How many of the first works hold the values that reports draw.
    pub fn drawn_works(&self) -> usize {
        self.drawn.len()
    }

    fn estimates(&self) -> usize {
        self.assignments.partition_point(|assignment| !assignment.is_follow_up)
    }

    /// Gives each contrast's findings, or None until the outputs of all estimates are in.
    pub fn findings(&self, outputs: &[Option<Vec<u8>>]) -> Option<Vec<(Findings, Account)>> {
        let outputs: Vec<&[u8]> =
            outputs[..self.estimates()].iter().map(Option::as_deref).collect::<Option<_>>()?;
        Some(self.spec.method().conclude(&self.contrasts, &outputs, &self.spec.options, self.spec.criteria()))
    }

    /// Gives the reports, or None until the estimates are in. `drawn` has the values of each drawn work.
    /// The run hands its contrasts over, and can then only [`Self::complete`] the analysis.
    pub fn analysis(&mut self, drawn: &[Arc<Values>], outputs: &[Option<Vec<u8>>]) -> Option<Analysis> {
        let findings = self.findings(outputs)?;
        let contrasts = findings.len();
        let counts_chance = self.assignments.len() > self.estimates() + self.drawn.len();
        let mut reports = Vec::new();
        for (place, (prepared, concluded)) in self.contrasts.drain(..).zip(findings).enumerate() {
            let own = drawn.iter().zip(&self.drawn).filter(|(_, contrast)| **contrast == place);
            let values = own.map(|(values, _)| values.clone()).collect();
            reports.push(Arc::new(Report::new(
                self.spec.clone(),
                prepared,
                concluded,
                values,
                contrasts,
                counts_chance,
            )));
        }
        Some(Analysis { reports })
    }

    /// Adds the chance counts and the quartiles to the reports, once every output is in.
    pub fn complete(&self, analysis: &Analysis, outputs: &[Option<Vec<u8>>]) {
        let follow_ups = &outputs[self.estimates()..];
        let (tallies, quartiles) = follow_ups.split_at(follow_ups.len() - self.drawn.len());
        let tallies: Vec<ChanceTally> =
            tallies.iter().flatten().flat_map(|output| unpack::<Vec<_>>(output)).collect();
        for (place, report) in analysis.reports.iter().enumerate() {
            let own = quartiles.iter().zip(&self.drawn).filter(|(_, contrast)| **contrast == place);
            let unpacked =
                own.filter_map(|(output, _)| output.as_ref()).flat_map(|output| unpack::<Vec<_>>(output));
            report.complete(
                Chance::from_tallies(tallies.iter().filter(|tally| tally.contrast == place)),
                unpacked.collect(),
            );
        }
    }
}
