//! Equalising depth when the table holds shares and not counts.

use super::composition::{Composition, library_sizes};
use crate::numeric::Sorted;
use crate::stats::Groups;
use crate::study::{Kind, MOST_READS, Study};

/// A sample with few taxa has a large smallest share at any depth, so the floor stops here.
const HIGHEST_FLOOR: f64 = 0.001;
/// The most reads that a sample's rarest feature is tried at. Denoisers drop features with only a few.
const MOST_READS_OF_RAREST: u32 = 50;
/// This many distinct shares must be whole multiples of one read, which no chance would bring about.
const WITNESSES: std::ops::RangeInclusive<usize> = 8..=16;

/// Each sample's positive shares in the rank with the most rows, which shows its depth best.
pub struct Shares(Vec<Sorted>);

impl Shares {
    pub fn new(study: &Study, samples: &[usize]) -> Self {
        let taxonomy = &study.taxonomy;
        let finest = taxonomy
            .default_ranks()
            .into_iter()
            .map(|rank| taxonomy.rows_of(rank).map(|row| [row]).collect::<Vec<_>>());
        let by_sample =
            study.table.values.gather(finest.max_by_key(Vec::len).unwrap_or_default(), samples).transposed();
        let shares = |place: usize| {
            let whole = study.kind.whole().unwrap_or_else(|| by_sample.row_total(place));
            Sorted::new(by_sample.row(place).1).map_rising(|value| value / whole)
        };
        Self((0..samples.len()).map(shares).collect())
    }

    /// The smallest share seen in a sample is about one read, so it stands in for the depth.
    pub fn smallest(&self) -> Vec<f64> {
        self.0.iter().map(|shares| shares.distinct().first().copied().unwrap_or(1.0)).collect()
    }

    /// Each sample's number of reads, if the shares were plainly worked out from counts.
    pub fn reads(&self) -> Option<Vec<f64>> {
        let found: Vec<Option<f64>> = self.0.iter().map(|shares| one_read(shares.distinct())).collect();
        let are_counts = 10 * found.iter().flatten().count() >= 8 * found.len();
        are_counts.then(|| {
            found
                .iter()
                .zip(self.smallest())
                .map(|(unit, smallest)| unit.unwrap_or(smallest).recip().round().clamp(1.0, MOST_READS))
                .collect()
        })
    }
}

/// The share of one read: the largest unit of which the smallest shares are whole multiples.
fn one_read(ascending: &[f64]) -> Option<f64> {
    let witnesses = &ascending[..ascending.len().min(*WITNESSES.end())];
    let fits = |reads_of_rarest: u32| {
        // Each share sharpens the unit for the next, which keeps up with rounding in the file.
        let step = |(unit, last): (f64, f64), share: &f64| {
            let reads = (share / unit).round();
            (reads > last && (share / unit - reads).abs() < 0.1).then_some((share / reads, reads))
        };
        witnesses
            .iter()
            .try_fold((witnesses[0] / f64::from(reads_of_rarest), 0.0), step)
            .map(|(unit, _)| unit)
    };
    (WITNESSES.contains(&witnesses.len()) && witnesses[0] * MOST_READS >= 1.0)
        .then(|| (1..=MOST_READS_OF_RAREST).find_map(fits))?
}

/// Runs `work` on the compositions as counts, given each sample's reads before and after it.
pub fn as_counts(
    compositions: &mut [Composition],
    kind: Kind,
    [before, after]: [&[f64]; 2],
    work: impl FnOnce(&mut [Composition]),
) {
    let whole = kind.whole().unwrap_or_else(|| Sorted::new(&library_sizes(compositions)).quantile(0.5));
    for composition in compositions.iter_mut() {
        let totals = composition.totals.clone();
        composition.rescale(|sample, value| {
            (value / kind.whole().unwrap_or(totals[sample]) * before[sample]).round()
        });
    }
    work(compositions);
    for composition in compositions {
        // Totals are restored in the same way as the values, so that equal counts stay tied.
        composition.values.update(|sample, count| count / after[sample] * whole);
        composition.totals.iter_mut().zip(after).for_each(|(total, reads)| *total = *total / reads * whole);
    }
}

/// The share below which the shallower group could not have seen a feature.
pub fn floor(smallest: &Groups) -> f64 {
    smallest.test.quantile(0.9).max(smallest.reference.quantile(0.9)).min(HIGHEST_FLOOR)
}

pub fn apply_floor(compositions: &mut [Composition], kind: Kind, floor: f64) {
    for Composition { values, totals, .. } in compositions {
        values.update(
            |sample, value| if value / kind.whole().unwrap_or(totals[sample]) < floor { 0.0 } else { value },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_are_found_behind_rounded_shares_and_not_behind_measurements() {
        let counts = [3.0, 4.0, 7.0, 11.0, 12.0, 30.0, 41.0, 95.0, 210.0];
        let unit = one_read(&counts.map(|count: f64| (count / 23_456.0 * 1e7).round() / 1e7)).unwrap();
        assert!((unit * 23_456.0 - 1.0).abs() < 1e-4);
        assert_eq!(one_read(&counts.map(|count| count.powf(1.1) / 23_456.0)), None);
    }
}
