//! The page's way into the core. Large values cross between workers as postcard bytes.

mod drawing;
mod dropped_file;
mod jobs;
#[cfg(feature = "kernel-benchmark")]
mod kernel;
mod lessons;
mod panics;
mod pdf;
mod results;
mod saving;
mod settings;
mod tables;
mod workspace;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Fallible<T> = Result<T, JsError>;

fn each_to_ts<T: Tsify + Serialize>(values: Vec<T>) -> Fallible<Vec<Ts<T>>> {
    Ok(values.into_iter().map(|value| value.into_ts()).collect::<Result<_, _>>()?)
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
