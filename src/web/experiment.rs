//! Experiments and comparisons, which the page puts together as the workers report.

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::results::Results;
use super::{Fallible, each_to_ts, pack, unpack};
use crate::analysis::{Caller, Spec};
use crate::exhibit::{self, Exhibit, Experiment, Piece};
use crate::simulate::Simulation;

/// Whole for the workers, then lightened for the page.
pub fn packed(mut experiment: Experiment) -> Fallible<Vec<Uint8Array>> {
    let whole = pack(&experiment)?[..].into();
    experiment.lighten();
    Ok(vec![whole, pack(&experiment)?[..].into()])
}

/// A worker runs its pieces; the page takes them in.
#[wasm_bindgen]
pub struct Running {
    experiment: Experiment,
    done: Vec<Piece>,
}

#[wasm_bindgen]
impl Running {
    #[wasm_bindgen(constructor)]
    pub fn new(experiment: &[u8]) -> Fallible<Self> {
        let experiment: Experiment = unpack(experiment)?;
        Ok(Self { done: vec![Piece::new(); experiment.pieces()], experiment })
    }

    pub fn pieces(&self) -> usize {
        self.done.len()
    }

    pub fn run(&self, piece: usize) -> Fallible<Vec<u8>> {
        pack(&self.experiment.run(piece))
    }

    pub fn add(&mut self, piece: usize, outcome: &[u8]) -> Fallible<()> {
        self.done[piece] = unpack(outcome)?;
        Ok(())
    }

    pub fn exhibit(&self) -> Fallible<Ts<Exhibit>> {
        Ok(self.experiment.exhibit(&self.done).into_ts()?)
    }

    /// Gives the results the rediscovery rates of their own rule, if it was among those tried.
    #[wasm_bindgen(js_name = shareRates)]
    pub fn share_rates(&self, results: &Results) {
        if let Experiment::Rediscovery(rediscovery) = &self.experiment {
            rediscovery.share_rates(&self.done, results.report());
        }
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Comparison(exhibit::comparison::Comparison);

#[wasm_bindgen]
impl Comparison {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, caller: Ts<Caller>, results: &Results) -> Fallible<()> {
        self.0.add(caller.to_rust()?, results.report());
        Ok(())
    }

    #[wasm_bindgen(js_name = passOver)]
    pub fn pass_over(&mut self, reason: &str) {
        self.0.pass_over(reason);
    }

    pub fn exhibit(&self) -> Fallible<Ts<Exhibit>> {
        Ok(self.0.exhibit().into_ts()?)
    }
}

#[derive(serde::Serialize, Tsify)]
pub struct OfferedCaller {
    caller: Caller,
    label: String,
}

/// The usual rules, and the analysis's own if it is none of them.
#[wasm_bindgen(js_name = offeredCallers)]
pub fn offered_callers(results: &Results) -> Fallible<Vec<Ts<OfferedCaller>>> {
    let (spec, own): (&Spec, _) = (&results.report().spec, results.report().caller());
    let mut callers = Caller::usual();
    if callers.iter().all(|caller| caller.label(spec) != own.label(spec)) {
        callers.push(own);
    }
    each_to_ts(
        callers.into_iter().map(|caller| OfferedCaller { caller, label: caller.label(spec) }).collect(),
    )
}

#[wasm_bindgen(js_name = paperTable)]
pub fn paper_table(table: usize) -> Fallible<Ts<Simulation>> {
    Ok(Simulation::of_table(table, Spec::default().seed).into_ts()?)
}

#[wasm_bindgen(js_name = packSimulation)]
pub fn pack_simulation(simulation: Ts<Simulation>) -> Fallible<Vec<Uint8Array>> {
    let simulation = simulation.to_rust()?;
    simulation.check()?;
    packed(Experiment::Simulation(simulation))
}

/// How many times as long as this call the simulation would take.
#[wasm_bindgen(js_name = probeSimulation)]
pub fn probe_simulation(simulation: Ts<Simulation>) -> Fallible<f64> {
    Ok(simulation.to_rust()?.probe())
}

#[wasm_bindgen]
pub fn duration(seconds: f64) -> String {
    crate::numeric::text::duration(seconds)
}
