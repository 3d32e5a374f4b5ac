//! One test's p-values for the features of a contrast, raw and adjusted.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::stats::Undefined;
use crate::stats::adjust::{Adjustment, ByAdjustment};

#[derive(Debug, Clone)]
pub struct TestResults {
    /// The word that names the test in settings.
    pub id: &'static str,
    /// This is None if the test has no form for the design, so that all of its p-values are undefined.
    pub name: Option<&'static str>,
    /// The heading of its column under each adjustment.
    pub headings: ByAdjustment<String>,
    pub p_values: PValues,
    /// For each feature, why the test is undefined. It is empty if the test never is.
    pub undefined: Vec<Option<Undefined>>,
}

/// A contrast's part of a family of p-values. NaN stands for a test that is undefined.
#[derive(Debug, Clone)]
pub struct PValues {
    family: Arc<ByAdjustment<OnceLock<Vec<f64>>>>,
    part: Range<usize>,
}

impl PValues {
    /// One family, which is adjusted as a whole when that is first asked for.
    pub fn family(raw: Vec<f64>) -> Self {
        let part = 0..raw.len();
        let mut family = ByAdjustment::<OnceLock<Vec<f64>>>::default();
        family[Adjustment::None] = raw.into();
        Self { family: Arc::new(family), part }
    }

    /// P-values that a method has adjusted in a way of its own.
    pub fn adjusted_by(adjusted: impl Fn(Adjustment) -> Vec<f64>) -> Self {
        let family = ByAdjustment::new(|adjustment| OnceLock::from(adjusted(adjustment)));
        Self { part: 0..family[Adjustment::None].get().map_or(0, Vec::len), family: Arc::new(family) }
    }

    /// Some of the family's p-values, which are still adjusted among all of them.
    #[must_use]
    pub fn part(&self, part: Range<usize>) -> Self {
        Self { family: self.family.clone(), part }
    }

    pub fn get(&self, adjustment: Adjustment) -> &[f64] {
        let raw = || self.family[Adjustment::None].get().cloned().unwrap_or_default();
        &self.family[adjustment].get_or_init(|| adjustment.apply(raw()))[self.part.clone()]
    }
}
