//! Relative efficiencies from mock communities: least squares on log(observed / actual), with one
//! free term for each sample, over the taxa that are in the mock and detected.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::composition::Composition;
use crate::numeric::Sorted;
use crate::numeric::random::{Purpose, stream};
use crate::study::bias::Evidence;
use crate::study::{Bias, Study};

const BOOTSTRAPS: u64 = 400;
const MOST_FOLDS: usize = 100;
/// An efficiency counts as at most this factor above or below 1, so that any value divided by it stays finite.
const MOST_BIAS: f64 = 1e50;

/// One mock's taxa that are both put in and detected.
#[derive(Debug, Clone)]
pub struct Measured {
    pub sample: usize,
    pub taxa: Vec<usize>,
    /// Both sum to 1.
    pub actual: Vec<f64>,
    pub observed: Vec<f64>,
}

pub struct Calibration {
    pub mocks: Vec<Measured>,
    /// There is one for each taxon, which is NaN if it has no estimate. The estimates have geometric mean 1.
    pub efficiencies: Vec<f64>,
    /// Some taxa never share a mock with the rest, so the two sets have no common scale.
    pub is_disjoint: bool,
}

/// How many of the table's rows were divided by an efficiency, and how many have none and stay as they are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibrated {
    pub known: usize,
    pub unknown: usize,
}

/// Divides each composition by the study's efficiencies. Returns None if the study has none.
pub(super) fn calibrate(
    study: &Study,
    samples: &[usize],
    compositions: &mut [Composition],
) -> Option<Calibrated> {
    let bias = study.bias.as_ref()?;
    let calibration = Calibration::new(study, bias);
    let by_row = calibration.by_row(bias);
    compositions.iter_mut().for_each(|composition| composition.calibrate(study, samples, &by_row));
    let known =
        bias.taxon_of.iter().flatten().filter(|&&taxon| !calibration.efficiencies[taxon].is_nan()).count();
    Some(Calibrated { known, unknown: by_row.len() - known })
}

/// The values are positive, and no share rounds to zero, so each has a log.
fn shares(values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let total: f64 = values.clone().sum();
    values.map(|value| (value / total).max(f64::MIN_POSITIVE)).collect()
}

impl Measured {
    /// The observed shares, corrected by efficiencies. A taxon without one keeps 1.
    pub fn calibrated(&self, efficiencies: &[f64]) -> Vec<f64> {
        shares(
            self.taxa
                .iter()
                .zip(&self.observed)
                .map(|(&taxon, observed)| observed / or_one(efficiencies[taxon])),
        )
    }
}

fn or_one(efficiency: f64) -> f64 {
    if efficiency.is_nan() { 1.0 } else { bounded(efficiency) }
}

fn bounded(efficiency: f64) -> f64 {
    efficiency.clamp(1.0 / MOST_BIAS, MOST_BIAS)
}

impl Calibration {
    pub fn new(study: &Study, bias: &Bias) -> Self {
        let mocks = match &bias.evidence {
            Evidence::Efficiencies(given) => {
                return Self { mocks: Vec::new(), efficiencies: given.clone(), is_disjoint: false };
            }
            Evidence::Mocks(mocks) => mocks,
        };
        let observed = bias.observed(study);
        let measure = |mock: &crate::study::bias::Mock| {
            let seen = |taxon: usize| observed[taxon][mock.sample];
            let taxa: Vec<usize> =
                (0..bias.taxa.len()).filter(|&taxon| mock.actual[taxon] > 0.0 && seen(taxon) > 0.0).collect();
            let actual = shares(taxa.iter().map(|&taxon| mock.actual[taxon]));
            Measured {
                sample: mock.sample,
                actual,
                observed: shares(taxa.iter().map(|&taxon| seen(taxon))),
                taxa,
            }
        };
        let mocks: Vec<Measured> = mocks.iter().map(measure).filter(|mock| mock.taxa.len() > 1).collect();
        let (efficiencies, is_disjoint) = fit(mocks.iter(), bias.taxa.len());
        Self { mocks, efficiencies, is_disjoint }
    }

    /// Gives the efficiency of each row of the table, which is 1 where none is known.
    pub fn by_row(&self, bias: &Bias) -> Vec<f64> {
        bias.taxon_of
            .iter()
            .map(|taxon| taxon.map_or(1.0, |taxon| or_one(self.efficiencies[taxon])))
            .collect()
    }

    /// For each taxon, the central share of its estimates from resampled mocks. NaN with one mock or none.
    pub fn intervals(&self, confidence: f64, seed: u32) -> Vec<[f64; 2]> {
        let taxa = self.efficiencies.len();
        let count = self.mocks.len() as u32;
        let mut draws = vec![Vec::new(); taxa];
        for bootstrap in 0..if count > 1 { BOOTSTRAPS } else { 0 } {
            let mut random = stream(seed, Purpose::Bootstrap, bootstrap);
            let (estimates, _) =
                fit((0..count).map(|_| &self.mocks[random.random_range(0..count) as usize]), taxa);
            // A resample can miss a taxon, so it is put on the full fit's scale by those that it has.
            let found: Vec<usize> = (0..taxa).filter(|&taxon| !estimates[taxon].is_nan()).collect();
            let level =
                found.iter().map(|&taxon| self.efficiencies[taxon].ln()).sum::<f64>() / found.len() as f64;
            found.into_iter().for_each(|taxon| draws[taxon].push(estimates[taxon] * level.exp()));
        }
        let ends = [(1.0 - confidence) / 2.0, (1.0 + confidence) / 2.0];
        let interval = |draws: Vec<f64>| {
            ends.map(|end| if draws.is_empty() { f64::NAN } else { Sorted::new(&draws).quantile(end) })
        };
        draws.into_iter().map(interval).collect()
    }

    /// Each mock's shares, calibrated by a fit that has not seen it.
    pub fn held_out(&self) -> Vec<Vec<f64>> {
        let folds = self.mocks.len().min(MOST_FOLDS);
        let without = |fold: usize| {
            let others = self.mocks.iter().enumerate().filter(move |(index, _)| index % folds != fold);
            fit(others.map(|(_, mock)| mock), self.efficiencies.len()).0
        };
        let fits: Vec<Vec<f64>> = (0..folds).map(without).collect();
        self.mocks.iter().enumerate().map(|(index, mock)| mock.calibrated(&fits[index % folds])).collect()
    }

    /// The mean squared error of some shares for each mock.
    pub fn error(&self, shares: &[Vec<f64>]) -> f64 {
        let pairs = self.mocks.iter().zip(shares).flat_map(|(mock, shares)| mock.actual.iter().zip(shares));
        pairs.clone().map(|(actual, share)| (actual - share).powi(2)).sum::<f64>() / pairs.count() as f64
    }
}

/// The efficiencies, and whether the mocks fall into sets with no taxon in common.
fn fit<'a>(mocks: impl Iterator<Item = &'a Measured>, taxa: usize) -> (Vec<f64>, bool) {
    // Centring within each mock removes its free term.
    let mut normal = DMatrix::<f64>::zeros(taxa, taxa);
    let mut moments = DVector::<f64>::zeros(taxa);
    for mock in mocks {
        let errors: Vec<f64> = mock
            .observed
            .iter()
            .zip(&mock.actual)
            .map(|(observed, actual)| (observed / actual).ln())
            .collect();
        let size = errors.len() as f64;
        let sum: f64 = errors.iter().sum();
        for (&taxon, error) in mock.taxa.iter().zip(errors) {
            moments[taxon] += error - sum / size;
            normal[(taxon, taxon)] += 1.0;
            mock.taxa.iter().for_each(|&other| normal[(taxon, other)] -= 1.0 / size);
        }
    }
    let is_seen: Vec<bool> = normal.diagonal().iter().map(|&weight| weight > 0.0).collect();
    // Of all solutions the shortest is taken, which has geometric mean 1.
    let (inverse, rank) = crate::numeric::pseudo_inverse(normal, 1e-11);
    let logs = inverse * moments;
    let efficiencies =
        logs.iter().zip(&is_seen).map(|(log, &is_seen)| if is_seen { bounded(log.exp()) } else { f64::NAN });
    (efficiencies.collect(), rank + 1 < is_seen.iter().filter(|&&is_seen| is_seen).count())
}
