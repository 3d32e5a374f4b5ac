//! One group's pseudo-median and pseudo-quartiles: the quartiles of its Walsh averages.

use serde::{Deserialize, Serialize};

use super::{Groups, Layout, Observed};
use crate::numeric::{Pairs, Sorted};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PseudoQuartiles {
    pub q1: f64,
    pub median: f64,
    pub q3: f64,
}

impl PseudoQuartiles {
    /// Returns the pseudo-quartiles of a feature's test group and of its reference group, each over all of its
    /// strata.
    pub fn of_groups(layout: &Layout, observed: &Observed) -> [Self; 2] {
        let [tests, references] = layout.sizes();
        let groups =
            Groups::of_block(&[0..tests, tests..tests + references], &observed.places, &observed.values);
        [&groups.test, &groups.reference].map(Self::of)
    }

    pub fn of(values: &Sorted) -> Self {
        let mut averages = Pairs::walsh_averages(values);
        let [q1, median, q3] = [0.25, 0.5, 0.75].map(|probability| averages.quantile(probability));
        Self { q1, median, q3 }
    }

    /// Returns the furthest observations within 1.5 pseudo-IQR of the box, or the box's edges if there are none.
    pub fn whiskers(&self, values: &Sorted) -> (f64, f64) {
        let reach = 1.5 * (self.q3 - self.q1);
        let within =
            values.distinct().iter().filter(|&&value| self.q1 - reach <= value && value <= self.q3 + reach);
        within.fold((self.q1, self.q3), |(low, high), &value| (low.min(value), high.max(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whiskers_stop_at_the_last_observation_in_reach() {
        // Walsh averages: 1 1.5 2 2 2.5 2.5 3 3 3.5 4 | 50.5 51 51.5 52 100.
        let values = Sorted::new(&[1.0, 2.0, 3.0, 4.0, 100.0]);
        let quartiles = PseudoQuartiles::of(&values);
        assert_eq!(quartiles, PseudoQuartiles { q1: 2.25, median: 3.0, q3: 50.75 });
        assert_eq!(quartiles.whiskers(&values), (1.0, 100.0));
        assert_eq!(PseudoQuartiles { q1: 2.0, median: 2.5, q3: 3.0 }.whiskers(&values), (1.0, 4.0));
    }
}
