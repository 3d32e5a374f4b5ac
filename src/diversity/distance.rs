//! Distances between samples. Each follows from sums over the features that two samples share.

use serde::{Deserialize, Serialize};

use super::{Phylogeny, Triangle};
use crate::prepare::Community;
use crate::study::Sparse;

/// A feature in more than one in this many samples is quicker to pass over whole, with SIMD.
const DENSE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Jaccard,
    Braycurtis,
    Aitchison,
    UnweightedUnifrac,
    WeightedUnifrac,
}

impl Metric {
    pub const ALL: [Self; 5] =
        [Self::Jaccard, Self::Braycurtis, Self::Aitchison, Self::UnweightedUnifrac, Self::WeightedUnifrac];

    pub fn needs_tree(self) -> bool {
        matches!(self, Self::UnweightedUnifrac | Self::WeightedUnifrac)
    }

    /// Bray-Curtis is on shares. Weighted UniFrac is not normalised, as in QIIME 2.
    pub fn distances(self, community: &Community, phylogeny: Option<&Phylogeny>) -> Triangle {
        if self == Self::Aitchison {
            return aitchison(&community.values, community.offset(0.5));
        }
        // Rarefied counts have one total already, and as whole numbers they keep equal distances tied.
        let mut samples = if community.depth.is_some() && community.calibrated.is_none() {
            community.values.transposed()
        } else {
            community.shares()
        };
        match phylogeny.filter(|_| self.needs_tree()) {
            Some(phylogeny) => samples = phylogeny.branches(&samples, self == Self::WeightedUnifrac),
            None if self == Self::Jaccard => samples.update(|_, _| 1.0),
            None => {}
        }
        over_shared(
            &samples,
            |a, b| if b < a { b } else { a },
            |_, [a, b], shared| {
                let apart = (a + b - 2.0 * shared).max(0.0);
                match self {
                    _ if apart == 0.0 => 0.0,
                    Self::Braycurtis => apart / (a + b),
                    Self::WeightedUnifrac => apart,
                    _ => apart / (a + b - shared),
                }
            },
        )
    }
}

/// The distances between CLR vectors in natural logs. Less the log of the offset, a zero stays zero and the table sparse.
pub fn aitchison(features: &Sparse, offset: f64) -> Triangle {
    let mut logs = features.transposed();
    logs.update(|_, value| (value / offset).ln_1p());
    let sums: Vec<f64> = (0..logs.height()).map(|sample| logs.row_total(sample)).collect();
    over_shared(
        &logs,
        |a, b| a * b,
        |[i, j], [a, b], shared| {
            let square = a + b - 2.0 * shared - (sums[i] - sums[j]).powi(2) / logs.width() as f64;
            square.max(0.0).sqrt()
        },
    )
}

/// For each two samples, `finish` gets their indices, each one's sum of `term` with itself, and their sum together.
/// `term` is zero where either value is.
fn over_shared(
    samples: &Sparse,
    term: impl Fn(f64, f64) -> f64,
    finish: impl Fn([usize; 2], [f64; 2], f64) -> f64,
) -> Triangle {
    let features = samples.transposed();
    let size = samples.height();
    let dense: Vec<_> = (0..features.height())
        .map(|row| (DENSE * features.cells(row).len() > size).then(|| features.dense_row(row)))
        .collect();
    let own: Vec<f64> =
        (0..size).map(|sample| samples.row(sample).1.iter().map(|&value| term(value, value)).sum()).collect();
    Triangle::new(size, |sample, sums| {
        for (feature, value) in samples.cells(sample) {
            match &dense[feature as usize] {
                Some(others) => {
                    sums.iter_mut().zip(others).for_each(|(sum, &other)| *sum += term(value, other))
                }
                None => {
                    let earlier =
                        features.cells(feature as usize).take_while(|&(other, _)| (other as usize) < sample);
                    earlier.for_each(|(other, its)| sums[other as usize] += term(value, its));
                }
            }
        }
        sums.iter_mut()
            .enumerate()
            .for_each(|(other, sum)| *sum = finish([sample, other], [own[sample], own[other]], *sum));
    })
}
