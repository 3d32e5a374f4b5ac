//! The limits below which a pipeline reports nothing. Thinning must end at the same limits in both groups.

use rand_distr::{Binomial, Distribution};

use super::{Thinning, draws_for};
use crate::numeric::Sorted;
use crate::prepare::composition::Composition;
use crate::prepare::relative::Shares;
use crate::study::{Kind, Sparse};

/// No denoiser is taken to drop features with this many reads.
const HIGHEST_CUTOFF: f64 = 10.0;
/// Reads that are only estimated are thinned this many times further, in both groups, so that the draws outweigh
/// the error of the estimate.
const EXTRA_THINNING: f64 = 2.0;
/// A feature needs so many estimated reads to stay, since a profiler does not report what a single read suggests.
const FEWEST_READS: u64 = 2;
/// A feature's read is worth at most so many times its sample's smallest share, as genomes differ only so much.
const MOST_READ_WORTH: f64 = 16.0;
/// Nor is a read's worth raised above this share of the median sample.
const LARGEST_READ: f64 = 0.005;

/// The fewest reads that the table's pipeline reports for a feature. It is 1 unless rarer features were dropped.
///
/// DADA2, for one, reports no singletons. Thinning makes new ones, which only the deeper group would have.
pub fn denoiser_cutoff(shares: &Shares, reads: &[f64]) -> f64 {
    let rarest = Sorted::new(&shares.reads_of_rarest(reads));
    rarest.nth(rarest.len() / 4).clamp(1.0, HIGHEST_CUTOFF)
}

/// The smallest share that [`thin_shares`] leaves in the median sample, given the depths that it thins to.
pub fn typical_limit(depths: &[f64]) -> f64 {
    FEWEST_READS as f64 * EXTRA_THINNING / Sorted::new(depths).quantile(0.5)
}

/// Thins shares that have no whole reads behind them, such as a profiler's or rounded ones.
///
/// A sample's smallest share is taken for one read, and `thinning` has the depths that follow from that. A feature
/// that every sample has is left as it is, since depth hides it in neither group.
pub fn thin_shares(
    composition: &mut Composition,
    samples: &[usize],
    kind: Kind,
    thinning: &Thinning,
    seed: u32,
) {
    let Composition { values, totals, rank, .. } = composition;
    let wholes: Vec<f64> = totals.iter().map(|&total| kind.whole().unwrap_or(total)).collect();
    let apparent_reads = |place: usize, value: f64| value / wholes[place] * thinning.before[place];
    let most_worth = (LARGEST_READ * Sorted::new(&thinning.after).quantile(0.5)).clamp(1.0, MOST_READ_WORTH);
    let mut draws: Vec<_> = samples.iter().map(|&sample| draws_for(sample, *rank, seed)).collect();

    let mut thinned = Sparse::new(values.width());
    for row in 0..values.height() {
        if values.cells(row).len() == values.width() {
            thinned.push_row(values.cells(row));
            continue;
        }
        // Profilers divide by a genome's length, so one read is worth more in some features than in others.
        // The feature's smallest value anywhere shows how much.
        let in_each_sample = values.cells(row).map(|(place, value)| apparent_reads(place as usize, value));
        let worth = in_each_sample.fold(most_worth, f64::min).max(1.0);
        thinned.push_row(values.cells(row).map(|(column, value)| {
            let place = column as usize;
            let depth = thinning.after[place] / EXTRA_THINNING;
            let reads = apparent_reads(place, value) / worth;
            // The reads are rounded up, and the chance of keeping each is lowered to make up for it.
            let trials = (reads * (1.0 - 1e-9)).ceil();
            let chance = reads / trials * depth / thinning.before[place];
            let kept = Binomial::new(trials as u64, chance).map_or(0, |law| law.sample(&mut draws[place]));
            (column, if kept < FEWEST_READS { 0.0 } else { kept as f64 * worth / depth * wholes[place] })
        }));
    }
    *values = thinned;
}
