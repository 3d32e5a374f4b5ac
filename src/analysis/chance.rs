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
    /// From every batch's [`super::Batch::shuffled_markers`], one after another in any order.
    pub fn from_tallies(tallies: &[u32]) -> Self {
        let mut markers = [0.0; SHUFFLES];
        tallies.iter().enumerate().for_each(|(index, &tally)| markers[index % SHUFFLES] += f64::from(tally));
        Self {
            mean: markers.iter().sum::<f64>() / SHUFFLES as f64,
            percentile_95: Sorted::new(&markers).quantile(0.95),
        }
    }
}
