//! Features' values on the analysis's scale, kept sparse until one feature is needed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::numeric::rounding::restore_ties;
use crate::stats::Observed;
use crate::study::Sparse;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Values {
    /// It has a row for each feature and a column for each sample.
    pub(super) cells: Sparse,
    pub(super) log_ratio: Option<LogRatio>,
    /// How many samples in turn are averaged to each value. It is empty if each sample stands alone.
    pub(crate) unit_sizes: Vec<u32>,
    /// Whether equal amounts are sure to be equal cells, as they are after a single division.
    pub(super) has_exact_ties: bool,
}

/// A value on this scale is `log2(cell + offset)` less its sample's centre.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LogRatio {
    pub offset: f64,
    pub centres: Vec<f64>,
}

impl LogRatio {
    /// Centres on the mean over the rows of `reference`, which are all features for the CLR and one for the ALR.
    pub fn new(reference: &Sparse, offset: f64) -> Self {
        let rows = reference.height();
        let mut sums = vec![(0.0, 0); reference.width()];
        for (sample, value) in (0..rows).flat_map(|row| reference.cells(row)) {
            sums[sample as usize].0 += (value + offset).log2();
            sums[sample as usize].1 += 1;
        }
        let zeros = |listed: usize| if listed < rows { (rows - listed) as f64 * offset.log2() } else { 0.0 };
        Self {
            offset,
            centres: sums.into_iter().map(|(sum, listed)| (sum + zeros(listed)) / rows as f64).collect(),
        }
    }

    pub fn of_row(&self, cells: &Sparse, row: usize) -> Vec<f64> {
        let mut logs = vec![self.offset.log2(); cells.width()];
        cells.cells(row).for_each(|(sample, value)| logs[sample as usize] = (value + self.offset).log2());
        logs.iter_mut().zip(&self.centres).for_each(|(log, centre)| *log -= centre);
        logs
    }
}

impl Values {
    /// Values as they are, with each sample standing alone.
    pub fn plain(cells: Sparse) -> Self {
        Self { cells, log_ratio: None, unit_sizes: Vec::new(), has_exact_ties: true }
    }

    /// The cells before any log is taken or any sample averaged.
    pub fn cells(&self) -> &Sparse {
        &self.cells
    }

    pub fn features(&self) -> usize {
        self.cells.height()
    }

    /// Cuts the features into runs of about so many stored cells.
    pub(super) fn split(&self, cells: usize) -> impl Iterator<Item = Self> {
        self.cells.split(cells).into_iter().map(|cells| Self {
            cells,
            log_ratio: self.log_ratio.clone(),
            unit_sizes: self.unit_sizes.clone(),
            has_exact_ties: self.has_exact_ties,
        })
    }

    /// The same features at some places of the layout, which must ascend. Their scale stays that of all samples.
    #[must_use]
    pub fn among(&self, places: &[usize]) -> Self {
        let mut samples = places.to_vec();
        let mut unit_sizes = Vec::new();
        if !self.unit_sizes.is_empty() {
            let place_of = self.place_of_each_sample();
            samples = (0..place_of.len())
                .filter(|&own| places.binary_search(&(place_of[own] as usize)).is_ok())
                .collect();
            unit_sizes = places.iter().map(|&place| self.unit_sizes[place]).collect();
        }
        let log_ratio = self.log_ratio.as_ref().map(|LogRatio { offset, centres }| LogRatio {
            offset: *offset,
            centres: samples.iter().map(|&sample| centres[sample]).collect(),
        });
        Self {
            cells: self.cells.some_columns(&samples),
            log_ratio,
            unit_sizes,
            has_exact_ties: self.has_exact_ties,
        }
    }

    fn place_of_each_sample(&self) -> Vec<u32> {
        (0..)
            .zip(&self.unit_sizes)
            .flat_map(|(place, &size)| std::iter::repeat_n(place, size as usize))
            .collect()
    }

    /// How many samples in turn make up each place of the layout. It is empty if each sample stands alone.
    pub fn unit_sizes(&self) -> &[u32] {
        &self.unit_sizes
    }

    /// For each feature, at how many of the first `tests` places it was detected, and at how many of the others.
    /// With `by_share`, a subject counts with the share of its samples that have the feature, which does not grow with
    /// their number. Otherwise it counts in full if any has it, as its mean then does.
    pub fn detections(&self, tests: usize, by_share: bool) -> Vec<[f64; 2]> {
        let place_of = self.place_of_each_sample();
        let count = |row: usize| {
            let samples = self.cells.row(row).0;
            if place_of.is_empty() {
                let in_test = samples.partition_point(|&sample| (sample as usize) < tests);
                return [in_test as f64, (samples.len() - in_test) as f64];
            }
            let mut counts = [0.0; 2];
            for subject in samples.chunk_by(|&a, &b| place_of[a as usize] == place_of[b as usize]) {
                let place = place_of[subject[0] as usize] as usize;
                let share = subject.len() as f64 / f64::from(self.unit_sizes[place]);
                counts[usize::from(place >= tests)] += if by_share { share } else { 1.0 };
            }
            counts
        };
        (0..self.features()).map(count).collect()
    }

    /// One feature's value in each sample, before any repeated samples are averaged.
    pub fn by_sample(&self, row: usize) -> Observed<'_> {
        let (samples, values) = self.cells.row(row);
        let mut stored = Observed { places: samples.into(), values: values.into(), present: samples.into() };
        if let Some(log_ratio) = &self.log_ratio {
            let mut logs = log_ratio.of_row(&self.cells, row);
            restore_ties(&mut logs, true);
            return Observed { present: stored.present, ..Observed::of_dense(&logs) };
        }
        if !self.has_exact_ties {
            restore_ties(stored.values.to_mut(), false);
        }
        stored
    }

    /// Each subject's mean of a feature's values by sample, if any sample is repeated.
    pub fn means(&self, by_sample: &Observed) -> Option<Observed<'static>> {
        if self.unit_sizes.is_empty() {
            return None;
        }
        let mut means = self.averaged(&by_sample.dense(self.cells.width()));
        restore_ties(&mut means, self.log_ratio.is_some());
        let place_of = self.place_of_each_sample();
        let mut present: Vec<u32> =
            by_sample.present.iter().map(|&sample| place_of[sample as usize]).collect();
        present.dedup();
        Some(Observed { present: present.into(), ..Observed::of_dense(&means) })
    }

    /// One feature's value at each place of the layout.
    pub fn feature(&self, row: usize) -> Observed<'_> {
        let by_sample = self.by_sample(row);
        self.means(&by_sample).unwrap_or(by_sample)
    }

    /// One feature of some batches, by its place among all of theirs.
    pub fn feature_among(batches: &[Arc<Self>], feature: usize) -> Observed<'_> {
        let mut batch = 0;
        let mut row = feature;
        while let Some(further) = row.checked_sub(batches[batch].features()) {
            batch += 1;
            row = further;
        }
        batches[batch].feature(row)
    }

    /// Turns a value for each sample into one for each place of the layout.
    fn averaged(&self, by_sample: &[f64]) -> Vec<f64> {
        let mut values = by_sample.iter();
        let mean = |&size: &u32| values.by_ref().take(size as usize).sum::<f64>() / f64::from(size);
        self.unit_sizes.iter().map(mean).collect()
    }
}
