//! How many markers shuffled labels give.

use serde::{Deserialize, Serialize};

use crate::numeric::Sorted;
use crate::stats::shuffle::SHUFFLES;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub mean: f64,
    pub percentile_95: f64,
}

impl Chance {
    /// From each batch's markers in each shuffle.
    pub(super) fn from_tallies<'a>(tallies: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut markers = [0.0; SHUFFLES];
        tallies
            .for_each(|batch| markers.iter_mut().zip(batch).for_each(|(sum, &own)| *sum += f64::from(own)));
        Self {
            mean: markers.iter().sum::<f64>() / SHUFFLES as f64,
            percentile_95: Sorted::new(&markers).quantile(0.95),
        }
    }
}
