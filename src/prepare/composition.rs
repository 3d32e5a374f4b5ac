//! One rank of the table, for the compared samples.

use super::Feature;
use crate::study::taxonomy::Aggregate;
use crate::study::{Rank, Sparse, Study};

pub struct Composition {
    pub rank: Rank,
    pub features: Vec<Feature>,
    /// For each feature, the rows of the table that sum to it.
    rows: Vec<Vec<usize>>,
    pub values: Sparse,
    /// Each sample's library size: its total before any feature is filtered.
    pub totals: Vec<f64>,
}

impl Composition {
    pub fn new(study: &Study, rank: Rank, samples: &[usize]) -> Self {
        let aggregates = study.taxonomy.aggregates(&study.table.features, rank);
        let values = study.table.values.gather(aggregates.iter().map(|aggregate| &aggregate.rows), samples);
        let (features, rows) = aggregates
            .into_iter()
            .map(|Aggregate { name, lineage, rows }| (Feature { name, lineage, rank }, rows))
            .unzip();
        Self { rank, features, rows, totals: values.totals(), values }
    }

    /// One composition for each rank.
    pub fn each(study: &Study, ranks: &[Rank], samples: &[usize]) -> Vec<Self> {
        ranks.iter().map(|&rank| Self::new(study, rank, samples)).collect()
    }

    /// The rows of the table that sum to a feature.
    pub fn rows_behind(&self, feature: usize) -> &[usize] {
        &self.rows[feature]
    }

    /// Changes each value, and the totals with them.
    pub fn rescale(&mut self, change: impl Fn(usize, f64) -> f64) {
        self.values.update(change);
        self.totals = self.values.totals();
    }

    /// Divides each row of the table by its efficiency, and brings each sample back to its former total.
    pub fn calibrate(&mut self, study: &Study, samples: &[usize], efficiency_of_row: &[f64]) {
        let mut calibrated = Sparse::new(samples.len());
        // A genus can hold species of unlike efficiency, so each sample gets its own sum before and after.
        let mut sums = vec![[0.0; 2]; study.table.samples.len()];
        for (feature, rows) in self.rows.iter().enumerate() {
            sums.fill([0.0; 2]);
            for &row in rows {
                for (sample, value) in study.table.values.cells(row) {
                    sums[sample as usize][0] += value;
                    sums[sample as usize][1] += value / efficiency_of_row[row];
                }
            }
            calibrated.push_row(self.values.cells(feature).map(|(place, value)| {
                let [before, after] = sums[samples[place as usize]];
                (place, value * (after / before))
            }));
        }
        let former = self.values.totals();
        let new = calibrated.totals();
        calibrated.update(|place, value| value / new[place] * former[place]);
        self.values = calibrated;
    }
}

/// The library sizes of the rank with the most reads, on which decisions about depth rest.
pub fn library_sizes(compositions: &[Composition]) -> Vec<f64> {
    let reads = |totals: &[f64]| totals.iter().sum::<f64>();
    let totals = compositions.iter().map(|composition| &composition.totals);
    totals.max_by(|a, b| reads(a).total_cmp(&reads(b))).cloned().unwrap_or_default()
}
