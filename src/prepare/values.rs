//! Features' values on the analysis's scale, kept sparse until one feature is needed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::study::Sparse;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Values {
    /// A row for each feature and a column for each sample.
    pub(super) cells: Sparse,
    pub(super) log_ratio: Option<LogRatio>,
    /// How many samples in turn are averaged to each value. Empty if each stands alone.
    pub(super) unit_sizes: Vec<u32>,
}

/// `log2(cell + offset)` less the sample's centre.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LogRatio {
    pub offset: f64,
    pub centres: Vec<f64>,
}

/// One feature, by place in the layout.
pub struct Observed<'a> {
    /// Where the value is not zero, ascending.
    pub places: Cow<'a, [u32]>,
    pub values: Cow<'a, [f64]>,
    /// Where it was detected, whatever the scale.
    pub present: Cow<'a, [u32]>,
}

impl LogRatio {
    /// Centred on the mean over the rows of `reference`: all features for the CLR, one for the ALR.
    pub fn new(reference: &Sparse, offset: f64) -> Self {
        let (rows, mut sums) = (reference.height(), vec![(0.0, 0); reference.width()]);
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

impl Observed<'_> {
    pub fn of_dense(values: &[f64]) -> Self {
        let (places, values) = non_zero(values.to_vec());
        Self { present: places.clone().into(), places: places.into(), values: values.into() }
    }

    pub fn dense(&self, len: usize) -> Vec<f64> {
        let mut dense = vec![0.0; len];
        self.places.iter().zip(self.values.iter()).for_each(|(&place, &value)| dense[place as usize] = value);
        dense
    }
}

impl Values {
    /// Values as they are, with each sample standing alone.
    pub fn plain(cells: Sparse) -> Self {
        Self { cells, log_ratio: None, unit_sizes: Vec::new() }
    }

    /// One feature in some of the layout's places, which `renumbered` gives new ones.
    pub fn feature_among(&self, row: usize, renumbered: &[Option<u32>]) -> Observed<'static> {
        let Observed { places, values, .. } = self.feature(row);
        let kept = places
            .iter()
            .zip(values.iter())
            .filter_map(|(&place, &value)| Some((renumbered[place as usize]?, value)));
        let (places, values): (Vec<u32>, Vec<f64>) = kept.unzip();
        Observed { present: places.clone().into(), places: places.into(), values: values.into() }
    }

    /// Before any log is taken or any sample averaged.
    pub fn cells(&self) -> &Sparse {
        &self.cells
    }

    pub fn features(&self) -> usize {
        self.cells.height()
    }

    /// Runs of features with about so many stored cells each.
    pub fn split(&self, cells: usize) -> impl Iterator<Item = Self> {
        let piece =
            |cells| Self { cells, log_ratio: self.log_ratio.clone(), unit_sizes: self.unit_sizes.clone() };
        self.cells.split(cells).into_iter().map(piece)
    }

    pub fn feature(&self, row: usize) -> Observed<'_> {
        let (samples, values) = self.cells.row(row);
        let stored = Observed { places: samples.into(), values: values.into(), present: samples.into() };
        if self.log_ratio.is_none() && self.unit_sizes.is_empty() {
            return stored;
        }
        let raw = stored.dense(self.cells.width());
        let mut scaled =
            self.log_ratio.as_ref().map_or_else(|| raw.clone(), |logs| logs.of_row(&self.cells, row));
        let mut present = stored.present;
        if !self.unit_sizes.is_empty() {
            scaled = self.averaged(&scaled);
            present = non_zero(self.averaged(&raw)).0.into();
        }
        let (places, values) = non_zero(scaled);
        Observed { places: places.into(), values: values.into(), present }
    }

    /// From a value for each sample to one for each place in the layout.
    pub fn averaged(&self, by_sample: &[f64]) -> Vec<f64> {
        if self.unit_sizes.is_empty() {
            return by_sample.to_vec();
        }
        let mut values = by_sample.iter();
        self.unit_sizes
            .iter()
            .map(|&size| values.by_ref().take(size as usize).sum::<f64>() / f64::from(size))
            .collect()
    }
}

fn non_zero(values: Vec<f64>) -> (Vec<u32>, Vec<f64>) {
    (0..).zip(values).filter(|&(_, value)| value != 0.0).unzip()
}
