//! The evidence that shuffled labels give, pooled over features in a histogram.

use serde::{Deserialize, Serialize};
use wide::{f32x4, i32x4};

use super::Shuffles;

/// Strengths are compared in steps of 1/128 of a standard deviation, for true and shuffled labels alike.
const STEPS_PER_UNIT: f32 = 128.0;

/// How often the features of one contrast reached each strength in its shuffles. The true labels are not counted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chance {
    labellings: usize,
    exhaustive: bool,
    /// For each step of strength, the count of lower and then of higher features. It ends at the last step reached.
    counts: Vec<[u64; 2]>,
}

impl Chance {
    /// The histogram of no features, into which batches are merged.
    pub fn new(shuffles: &Shuffles) -> Self {
        Self { labellings: shuffles.labellings(), exhaustive: shuffles.is_exhaustive(), counts: Vec::new() }
    }

    /// Adds another batch of the same contrast. To pool contrasts, see [`super::family_q_values`].
    ///
    /// # Panics
    /// If the batches had different numbers of shuffles.
    pub fn merge(&mut self, other: &Self) {
        assert_eq!(self.labellings, other.labellings, "batches must share their shuffles");
        self.counts.resize(self.counts.len().max(other.counts.len()), [0; 2]);
        for (count, added) in self.counts.as_flattened_mut().iter_mut().zip(other.counts.as_flattened()) {
            *count += added;
        }
    }

    /// How many labellings were used: the shuffles, and the true one.
    pub fn labellings(&self) -> usize {
        self.labellings
    }

    /// Whether they were all that the design has.
    pub fn is_exhaustive(&self) -> bool {
        self.exhaustive
    }

    /// The mean number of features that reach this strength in a shuffle, in either direction.
    pub fn mean_reaching(&self, strength: f32) -> f64 {
        let reaching: u64 = self.counts.iter().skip(step_of(strength)).flatten().sum();
        reaching as f64 / (self.labellings - 1).max(1) as f64
    }

    pub(super) fn counts(&self) -> &[[u64; 2]] {
        &self.counts
    }

    /// Where four results fall among the flattened counts.
    pub(super) fn cells(strength: f32x4, is_higher: i32x4) -> i32x4 {
        let steps = (strength * f32x4::splat(STEPS_PER_UNIT)).fast_trunc_int();
        steps + steps + is_higher
    }

    /// Counts one feature, from its [`Self::cells`] in every shuffle.
    pub(super) fn add_feature(&mut self, cells: &[i32]) {
        for &cell in cells {
            let cell = cell as usize;
            if cell / 2 >= self.counts.len() {
                self.counts.resize(cell / 2 + 1, [0; 2]);
            }
            self.counts.as_flattened_mut()[cell] += 1;
        }
    }
}

pub fn step_of(strength: f32) -> usize {
    (strength * STEPS_PER_UNIT) as usize
}

/// The least strength that falls in a step.
pub fn strength_of(step: usize) -> f64 {
    step as f64 / f64::from(STEPS_PER_UNIT)
}
