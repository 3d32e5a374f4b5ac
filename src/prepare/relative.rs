//! The depth that lies hidden in a table of shares.

use super::composition::{Composition, library_sizes};
use super::depth::Thinning;
use crate::numeric::Sorted;
use crate::stats::Groups;
use crate::study::{Kind, MOST_READS, Sparse, Study};

/// A sample with few taxa has a large smallest share at any depth, so the floor stops here.
const HIGHEST_FLOOR: f64 = 0.001;
/// The most reads that a sample's rarest feature is tried at. Denoisers drop features with only a few.
const MOST_READS_OF_RAREST: u32 = 50;
/// This many distinct shares must be whole multiples of one read, which no chance would bring about.
const WITNESSES: std::ops::RangeInclusive<usize> = 8..=16;
/// A sample is taken to have at least this many reads, however large its smallest share.
const FEWEST_APPARENT_READS: f64 = 500.0;
/// A sample that plainly ends at a limit of detection can have as few as this.
const FEWEST_EVIDENT_READS: f64 = 50.0;
/// Values with more decimals than this count as not rounded.
const MOST_DECIMALS: i32 = 9;

/// Each sample's positive shares in the rank with the most rows, which shows its depth best.
pub struct Shares {
    samples: Vec<SampleShares>,
    features: usize,
}

struct SampleShares {
    shares: Sorted,
    /// The share that the last decimal of the table stands for. It is 0 if the values were not rounded.
    rounding_step: f64,
}

impl SampleShares {
    fn smallest(&self) -> f64 {
        self.shares.distinct().first().copied().unwrap_or(1.0)
    }

    /// Whether it lacks most of the table's features, and others crowd just above its smallest share.
    /// A sample that merely has few features has wide gaps between them.
    fn ends_at_a_limit(&self, features: usize) -> bool {
        let smallest = self.smallest();
        2 * self.shares.len() < features
            && self.shares.count_at_most(3.0 * smallest) > 1
            && !self.is_one_step(smallest)
    }

    /// Whether a share is a single step of the rounding, and so tells nothing of the reads.
    fn is_one_step(&self, share: f64) -> bool {
        share < 1.5 * self.rounding_step
    }
}

impl Shares {
    pub fn new(study: &Study, samples: &[usize]) -> Self {
        let taxonomy = &study.taxonomy;
        let rows_by_rank = taxonomy
            .default_ranks()
            .into_iter()
            .map(|rank| taxonomy.rows_of(rank).map(|row| [row]).collect::<Vec<_>>());
        let finest = rows_by_rank.max_by_key(Vec::len).unwrap_or_default();
        let by_sample = study.table.values.gather(finest, samples).transposed();
        let step = rounding_step(&by_sample, study.kind);
        let of_sample = |place: usize| {
            let whole = study.kind.whole().unwrap_or_else(|| by_sample.row_total(place));
            let shares = Sorted::new(by_sample.row(place).1).map_rising(|value| value / whole);
            SampleShares { shares, rounding_step: step / whole }
        };
        Self { samples: (0..samples.len()).map(of_sample).collect(), features: by_sample.width() }
    }

    /// The smallest share seen in a sample is about one read, so it stands in for the depth.
    pub fn smallest(&self) -> Vec<f64> {
        self.samples.iter().map(SampleShares::smallest).collect()
    }

    /// Each sample's depth if its smallest share were one read.
    pub fn apparent_depths(&self) -> Vec<f64> {
        let depth = |sample: &SampleShares| {
            let fewest = if sample.ends_at_a_limit(self.features) {
                FEWEST_EVIDENT_READS
            } else {
                FEWEST_APPARENT_READS
            };
            sample.smallest().recip().clamp(fewest, MOST_READS)
        };
        self.samples.iter().map(depth).collect()
    }

    /// The reads of each sample's rarest feature, given all of its reads. A sample that has every feature says
    /// nothing of where detection ends, and gets 1.
    pub fn reads_of_rarest(&self, reads: &[f64]) -> Vec<f64> {
        let rarest = |(sample, reads): (&SampleShares, &f64)| {
            if sample.shares.len() < self.features { (sample.smallest() * reads).round() } else { 1.0 }
        };
        self.samples.iter().zip(reads).map(rarest).collect()
    }

    /// Whether any sample lacks any feature.
    pub fn has_zeros(&self) -> bool {
        self.samples.iter().any(|sample| sample.shares.len() < self.features)
    }

    /// Whether most samples end at the table's last decimal, so that their depths could differ unseen.
    pub fn rounding_hides_depth(&self) -> bool {
        let is_hidden = |sample: &&SampleShares| {
            sample.is_one_step(sample.smallest()) && sample.rounding_step * FEWEST_APPARENT_READS <= 1.0
        };
        2 * self.samples.iter().filter(is_hidden).count() > self.samples.len()
    }

    /// Each sample's number of reads, if the shares were plainly worked out from counts.
    pub fn reads(&self) -> Option<Vec<f64>> {
        self.reads_where(|_, _| true)
    }

    /// As [`Self::reads`], but the steps of rounded shares are not mistaken for reads.
    pub fn reads_beyond_rounding(&self) -> Option<Vec<f64>> {
        self.reads_where(|sample, unit| !sample.is_one_step(unit))
    }

    fn reads_where(&self, is_one_read: impl Fn(&SampleShares, f64) -> bool) -> Option<Vec<f64>> {
        let unit_of = |sample: &SampleShares| {
            one_read(sample.shares.distinct()).filter(|&unit| is_one_read(sample, unit))
        };
        let units: Vec<Option<f64>> = self.samples.iter().map(unit_of).collect();
        let reads = |(unit, smallest): (&Option<f64>, f64)| {
            unit.unwrap_or(smallest).recip().round().clamp(1.0, MOST_READS)
        };
        let are_counts = 10 * units.iter().flatten().count() >= 8 * units.len();
        are_counts.then(|| units.iter().zip(self.smallest()).map(reads).collect())
    }
}

/// The value of the last decimal that the table was rounded to, or 0 if it was not rounded.
fn rounding_step(by_sample: &Sparse, kind: Kind) -> f64 {
    let is_step = |step: &f64| {
        by_sample.values().iter().all(|value| (value / step - (value / step).round().max(1.0)).abs() < 1e-4)
    };
    let step = (0..=MOST_DECIMALS).map(|decimals| 10_f64.powi(-decimals)).find(is_step).unwrap_or(0.0);
    // Shares of 10,000 reads have four decimals too. Unlike rounded ones, they add up exactly in every sample.
    let whole = kind.whole().unwrap_or_else(|| by_sample.row_total(0));
    let is_exact =
        (0..by_sample.height()).all(|sample| (by_sample.row_total(sample) - whole).abs() < step / 2.0);
    if is_exact { 0.0 } else { step }
}

/// Whether whole numbers are shares of a million and not reads. Among a million reads, some feature would have one.
pub fn are_parts_per_million(study: &Study, samples: &[usize], totals: &[f64]) -> bool {
    let lacks_single_reads = || {
        let smallest = Shares::new(study, samples).smallest();
        4 * smallest.iter().filter(|&&share| share > 2.5e-6).count() >= samples.len()
    };
    totals.iter().all(|total| (total / 1e6 - 1.0).abs() < 0.01) && lacks_single_reads()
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
    Thinning { before, after }: &Thinning,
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

/// Sets each value to zero whose share is below the floor.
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
