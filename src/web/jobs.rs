//! The driver's plans, cut up for the page: the worker that holds the study plans, any worker runs a work's steps,
//! and the page's own thread gathers their outputs.

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Fallible;
use super::results::Results;
use crate::analysis::Assignment;
use crate::driver::{self, Plan, Started};
use crate::packing::{pack, unpack};
use crate::present::exhibits::Exhibit;
use crate::simulate::Simulation;

/// The answer to a request. It has either an exhibit, or a job and its works.
#[wasm_bindgen(getter_with_clone)]
pub struct PackedPlan {
    pub exhibit: Option<Ts<Exhibit>>,
    pub job: Option<Uint8Array>,
    pub works: Vec<Uint8Array>,
}

impl PackedPlan {
    pub fn new(started: Started) -> Fallible<Self> {
        let Plan { mut job, works } = match started {
            Started::Done(exhibit) => {
                return Ok(Self { exhibit: Some(exhibit.into_ts()?), job: None, works: Vec::new() });
            }
            Started::Planned(plan) => plan,
        };
        let works = works.into_iter().map(|work| pack(&work)[..].into()).collect();
        job.drop_inputs();
        Ok(Self { exhibit: None, job: Some(pack(&job)[..].into()), works })
    }
}

/// One of a plan's works, unpacked in a worker.
#[wasm_bindgen]
pub struct Work(driver::Work);

#[wasm_bindgen]
impl Work {
    #[wasm_bindgen(constructor)]
    pub fn new(packed: &[u8]) -> Self {
        Self(unpack(packed))
    }

    pub fn run(&self, step: usize, on_progress: &js_sys::Function) -> Vec<u8> {
        self.0.run(step, &|fraction| drop(on_progress.call1(&JsValue::NULL, &fraction.into())))
    }
}

/// What the page needs to know to schedule a job.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    assignments: Vec<Assignment>,
    /// What to tell the user meanwhile.
    activity: &'static str,
    has_slow_steps: bool,
    /// So many of the first works must be passed to `adopt`, in order, before `results` is called.
    drawn_works: usize,
}

/// Gathers a plan's outputs as they arrive, so that no one task on the page is long.
#[wasm_bindgen]
pub struct Gathering(driver::Job);

#[wasm_bindgen]
impl Gathering {
    #[wasm_bindgen(constructor)]
    pub fn new(packed_job: &[u8]) -> Self {
        Self(unpack(packed_job))
    }

    pub fn schedule(&self) -> Fallible<Ts<Schedule>> {
        let job = &self.0;
        let assignments = job.assignments().to_vec();
        Ok(Schedule {
            assignments,
            activity: job.activity(),
            has_slow_steps: job.has_slow_steps(),
            drawn_works: job.drawn_works(),
        }
        .into_ts()?)
    }

    pub fn accept(&mut self, assignment: usize, output: Vec<u8>) {
        self.0.accept(assignment, output);
    }

    pub fn adopt(&mut self, packed_work: &[u8]) {
        self.0.adopt(&unpack(packed_work));
    }

    /// The exhibit of whatever is done so far, if there is anything to show.
    pub fn exhibit(&self) -> Fallible<Option<Ts<Exhibit>>> {
        Ok(self.0.exhibit().map(|exhibit| exhibit.into_ts()).transpose()?)
    }

    /// The results of an analysis, once every step but the follow-ups is done. They can be taken only once.
    pub fn results(&mut self) -> Option<Results> {
        self.0.analysis().map(Results::new)
    }

    /// Adds the follow-ups to the results, and to every view of them.
    pub fn complete(&self, results: &Results) {
        self.0.complete(&results.analysis);
    }

    /// After the request `typical`, tells the results which markers hold on that scale too.
    #[wasm_bindgen(js_name = shareTypical)]
    pub fn share_typical(&self, results: &Results) {
        self.0.share_typical(&results.analysis);
    }

    /// After a rediscovery, gives the results the rates of their own rule, if it was among those tried.
    #[wasm_bindgen(js_name = shareRates)]
    pub fn share_rates(&self, results: &Results) {
        self.0.share_rates(results.report());
    }
}

#[wasm_bindgen(js_name = planSimulation)]
pub fn plan_simulation(simulation: Ts<Simulation>) -> Fallible<PackedPlan> {
    PackedPlan::new(driver::simulate(simulation.to_rust()?)?)
}

/// Runs a small part of a simulation, and returns how many times as long the whole would take.
#[wasm_bindgen(js_name = probeSimulation)]
pub fn probe_simulation(simulation: Ts<Simulation>) -> Fallible<f64> {
    Ok(simulation.to_rust()?.probe())
}

/// The settings of one of the paper's tables, from 1 to 4.
#[wasm_bindgen(js_name = paperTable)]
pub fn paper_table(table: usize) -> Fallible<Ts<Simulation>> {
    Ok(Simulation::of_table(table, crate::analysis::Spec::default().seed).into_ts()?)
}

#[wasm_bindgen]
pub fn duration(seconds: f64) -> String {
    crate::text::duration(seconds)
}
