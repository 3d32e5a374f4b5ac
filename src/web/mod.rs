//! The page's way into the core. Large values cross between workers as postcard bytes.

mod drawing;
mod dropped_file;
mod experiment;
mod lessons;
mod panics;
mod pdf;
mod results;
mod saving;
mod studying;
mod tables;
mod workspace;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::analysis::Spec;

use crate::stats::hodges_lehmann;

type Fallible<T> = Result<T, JsError>;

fn pack(value: &impl Serialize) -> Fallible<Vec<u8>> {
    Ok(postcard::to_stdvec(value)?)
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Fallible<T> {
    Ok(postcard::from_bytes(bytes)?)
}

fn each_to_ts<T: Tsify + Serialize>(values: Vec<T>) -> Fallible<Vec<Ts<T>>> {
    Ok(values.into_iter().map(|value| value.into_ts()).collect::<Result<_, _>>()?)
}

#[wasm_bindgen(js_name = defaultSpec)]
pub fn default_spec() -> Fallible<Ts<Spec>> {
    Ok(Spec::default().into_ts()?)
}

#[wasm_bindgen(js_name = withPaperSettings)]
pub fn with_paper_settings(spec: Ts<Spec>) -> Fallible<Ts<Spec>> {
    Ok(spec.to_rust()?.with_paper_settings().into_ts()?)
}

#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> Fallible<u32> {
    crate::numeric::random::fresh_seed().map_err(|error| JsError::new(&error.to_string()))
}

#[wasm_bindgen(js_name = withoutNames)]
pub fn without_names(spec: Ts<Spec>) -> Fallible<Ts<Spec>> {
    let spec = spec.to_rust()?.without_names();
    spec.check()?;
    Ok(spec.into_ts()?)
}

#[derive(Serialize, Tsify)]
pub struct ExampleFile {
    name: String,
    text: String,
}

#[wasm_bindgen(js_name = exampleFiles)]
pub fn example_files() -> Fallible<Vec<Ts<ExampleFile>>> {
    each_to_ts(
        crate::simulate::example::files()
            .into_iter()
            .map(|(name, text)| ExampleFile { name: name.to_owned(), text })
            .collect(),
    )
}

/// The benchmark times the kernel through this.
#[wasm_bindgen(js_name = shiftIntervals)]
pub fn shift_intervals(values: &[f64], test: usize, reference: usize, confidence: f64) -> Vec<f64> {
    let intervals = hodges_lehmann::shift_intervals(values, test, reference, confidence);
    intervals.iter().flat_map(|shift| [shift.estimate, shift.low, shift.high]).collect()
}
