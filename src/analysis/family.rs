//! The p-values of all contrasts, which are adjusted as one family.

use std::sync::OnceLock;

use crate::stats::adjust::Adjustment;

#[derive(Debug)]
pub struct Family {
    /// NaN where undefined.
    raw: Vec<f64>,
    adjusted: [OnceLock<Vec<f64>>; 3],
}

impl Family {
    pub fn new(raw: Vec<f64>) -> Self {
        Self { raw, adjusted: Default::default() }
    }

    pub fn adjusted(&self, adjustment: Adjustment) -> &[f64] {
        self.adjusted[adjustment as usize].get_or_init(|| adjustment.apply(self.raw.clone()))
    }
}
