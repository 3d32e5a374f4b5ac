//! The scale `typical`, which measures each feature against the common features of its sample.
//!
//! When one taxon blooms, the share of every other falls. The geometric mean of the common features falls with them,
//! so a ratio to it stays where it was.

use crate::numeric::Sorted;
use crate::study::{Kind, Sparse, Study};

/// A table that lists only abundant taxa does not show its depth, so one read is never taken for a larger share.
const LARGEST_SHARE_OF_ONE_READ: f64 = 0.001;

/// The rows that are present in at least half of the samples.
pub(super) fn common_rows(cells: &Sparse) -> impl Iterator<Item = usize> + '_ {
    (0..cells.height()).filter(|&row| 2 * cells.cells(row).len() >= cells.width())
}

/// What one read amounts to in each of some samples.
///
/// Where the table holds no counts, it is the median of the samples' smallest shares. One share serves all samples,
/// since a sample's own smallest value says as much about its richness as about its depth.
pub(super) fn one_read(study: &Study, samples: &[usize]) -> Vec<f64> {
    if study.kind == Kind::Counts {
        return vec![1.0; samples.len()];
    }
    let values = &study.table.values;
    let mut smallest = vec![f64::INFINITY; values.width()];
    for (sample, value) in (0..values.height()).flat_map(|row| values.cells(row)) {
        smallest[sample as usize] = smallest[sample as usize].min(value);
    }
    let totals = study.depths();
    let whole = |sample: usize| study.kind.whole().unwrap_or(totals[sample]);
    let shares: Vec<f64> =
        samples.iter().map(|&sample| (smallest[sample] / whole(sample)).min(1.0)).collect();
    let share = Sorted::new(&shares).quantile(0.5).min(LARGEST_SHARE_OF_ONE_READ);
    samples.iter().map(|&sample| (share * whole(sample)).max(f64::MIN_POSITIVE)).collect()
}

/// Each sample's geometric mean, over the common rows, of the value plus one read.
pub(super) fn typical_values(cells: &Sparse, one_read: &[f64]) -> Vec<f64> {
    // In units of one read a zero adds log(0 + 1) = 0, so only the stored cells need a visit.
    let mut sums = vec![0.0; cells.width()];
    let mut rows = 0_u32;
    for row in common_rows(cells) {
        rows += 1;
        for (sample, value) in cells.cells(row) {
            sums[sample as usize] += (value / one_read[sample as usize]).min(f64::MAX).ln_1p();
        }
    }
    sums.iter().zip(one_read).map(|(sum, read)| read * (sum / f64::from(rows.max(1))).exp()).collect()
}
