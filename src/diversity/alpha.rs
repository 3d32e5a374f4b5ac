//! Diversity within each sample.

use super::Phylogeny;
use crate::numeric::rounding::restore_ties;
use crate::prepare::CommunityContrast;
use crate::stats::{FeatureResult, Observed, Tester, ValueKind};
use crate::study::Sparse;

pub struct Index {
    pub id: &'static str,
    pub name: &'static str,
    /// There is one for each sample.
    pub values: Vec<f64>,
}

/// Measures every index, from a row of shares for each sample. Shannon's entropy is in natural logs.
pub fn indices(shares: &Sparse, phylogeny: Option<&Phylogeny>) -> Vec<Index> {
    let each =
        |index: fn(&[f64]) -> f64| (0..shares.height()).map(|sample| index(shares.row(sample).1)).collect();
    let mut indices = vec![
        Index { id: "observed", name: "Observed features", values: each(|shares| shares.len() as f64) },
        Index { id: "shannon", name: "Shannon", values: each(shannon) },
        // One feature alone is taken as even.
        Index {
            id: "pielou",
            name: "Pielou's evenness",
            values: each(
                |shares| if shares.len() > 1 { shannon(shares) / (shares.len() as f64).ln() } else { 1.0 },
            ),
        },
    ];
    if let Some(branches) = phylogeny.map(|phylogeny| phylogeny.branches(shares, false)) {
        indices.push(Index {
            id: "faith_pd",
            name: "Faith's PD",
            values: (0..shares.height()).map(|sample| branches.row_total(sample)).collect(),
        });
    }
    indices
}

fn shannon(shares: &[f64]) -> f64 {
    0.0 - shares.iter().map(|share| share * share.ln()).sum::<f64>()
}

/// The features that a sample is expected to show if each read is kept with this probability.
pub fn expected_richness(counts: &[f64], kept: f64) -> f64 {
    let missed = (-kept).ln_1p();
    counts.iter().map(|count| -(count * missed).exp_m1()).sum()
}

impl Index {
    /// The mean of each unit's samples.
    pub fn means(&self, units: &[Vec<usize>]) -> Vec<f64> {
        let mean = |unit: &Vec<usize>| {
            unit.iter().map(|&sample| self.values[sample]).sum::<f64>() / unit.len() as f64
        };
        let mut means: Vec<f64> = units.iter().map(mean).collect();
        restore_ties(&mut means, false);
        means
    }

    /// Compares two groups by the HLE-CI, under the design.
    pub fn compare(&self, contrast: &CommunityContrast, confidence: f64) -> FeatureResult {
        Tester::new(&contrast.layout, ValueKind::Signed, confidence)
            .run(&Observed::of_dense(&self.means(&contrast.units)))
    }
}
