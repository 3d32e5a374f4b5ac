//! One rank of the table, for the compared samples.

use super::Feature;
use crate::study::{Rank, Sparse, Study};

pub struct Composition {
    pub rank: Rank,
    pub features: Vec<Feature>,
    pub values: Sparse,
    /// Each sample's library size: its total before any feature is filtered.
    pub totals: Vec<f64>,
}

impl Composition {
    pub fn new(study: &Study, rank: Rank, samples: &[usize]) -> Self {
        let aggregates = study.taxonomy.aggregates(&study.table.features, rank);
        let values = study.table.values.gather(aggregates.iter().map(|aggregate| &aggregate.rows), samples);
        let features = aggregates.into_iter().map(|aggregate| Feature {
            name: aggregate.name,
            lineage: aggregate.lineage,
            rank,
        });
        Self { rank, features: features.collect(), totals: values.column_totals(0..values.height()), values }
    }

    /// Changes each value, and the totals with them.
    pub fn rescale(&mut self, change: impl Fn(usize, f64) -> f64) {
        self.values.update(change);
        self.totals = self.values.column_totals(0..self.values.height());
    }

    pub fn keep_samples(&mut self, places: &[usize]) {
        if places.len() < self.values.width() {
            self.values = self.values.gather((0..self.values.height()).map(|row| [row]), places);
            self.totals = places.iter().map(|&place| self.totals[place]).collect();
        }
    }
}

/// The library sizes of the rank with the most reads, on which decisions about depth rest.
pub fn library_sizes(compositions: &[Composition]) -> Vec<f64> {
    let reads = |totals: &[f64]| totals.iter().sum::<f64>();
    let totals = compositions.iter().map(|composition| &composition.totals);
    totals.max_by(|a, b| reads(a).total_cmp(&reads(b))).cloned().unwrap_or_default()
}
