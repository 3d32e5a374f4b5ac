//! How many markers shuffled labels give.

use crate::methods::ChanceTally;
use crate::numeric::Sorted;
use crate::numeric::vector::mean;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chance {
    pub shuffles: usize,
    pub mean: f64,
    pub percentile_95: f64,
}

impl Chance {
    /// Adds up each shuffle's markers over all features. Without any tally there is no count.
    pub(super) fn from_tallies<'a>(tallies: impl Iterator<Item = &'a ChanceTally>) -> Option<Self> {
        let mut markers: Vec<f64> = Vec::new();
        for tally in tallies {
            markers.resize(markers.len().max(tally.first_shuffle + tally.markers.len()), 0.0);
            markers[tally.first_shuffle..]
                .iter_mut()
                .zip(&tally.markers)
                .for_each(|(sum, &own)| *sum += f64::from(own));
        }
        (!markers.is_empty()).then(|| Self {
            shuffles: markers.len(),
            mean: mean(&markers),
            percentile_95: Sorted::new(&markers).quantile(0.95),
        })
    }
}
