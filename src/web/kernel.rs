//! The selection kernel by itself, for the benchmark. The page's own build does not have it.

use wasm_bindgen::prelude::*;

use crate::stats::hodges_lehmann;

/// Gives the estimate, the low bound and the high bound of each row's shift. A row has the test group's values first.
#[wasm_bindgen(js_name = shiftIntervals)]
pub fn shift_intervals(values: &[f64], test: usize, reference: usize, confidence: f64) -> Vec<f64> {
    let intervals = hodges_lehmann::shift_intervals(values, test, reference, confidence);
    intervals.iter().flat_map(|shift| [shift.estimate, shift.low, shift.high]).collect()
}
