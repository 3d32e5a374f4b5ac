//! One feature's values, as the tests take them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// One feature's value at each place of a [`super::Layout`], with the zeros left out.
pub struct Observed<'a> {
    /// The places where the value is not zero, ascending.
    pub places: Cow<'a, [u32]>,
    pub values: Cow<'a, [f64]>,
    /// The places where the feature was detected. On a log-ratio scale these differ from `places`.
    pub present: Cow<'a, [u32]>,
}

/// What kind of numbers the values are, which decides what can be said of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueKind {
    /// Whole reads, whose logs are taken after adding 1.
    Counts,
    Amounts,
    LogRatios,
    /// Values as given, some of them negative. They have no logs, ratios or presence.
    Signed,
}

impl Observed<'_> {
    pub fn of_dense(values: &[f64]) -> Self {
        let non_zero = (0..).zip(values.iter().copied()).filter(|&(_, value)| value != 0.0);
        let (places, values): (Vec<u32>, Vec<f64>) = non_zero.unzip();
        Self { present: places.clone().into(), places: places.into(), values: values.into() }
    }

    pub fn dense(&self, len: usize) -> Vec<f64> {
        let mut dense = vec![0.0; len];
        self.places.iter().zip(self.values.iter()).for_each(|(&place, &value)| dense[place as usize] = value);
        dense
    }
}
