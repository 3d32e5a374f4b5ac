//! One feature's regression. A zero is a missing observation, so each feature has a design of its own.

use std::rc::Rc;

use nalgebra::DMatrix;

use crate::models::{Flaw, ModelMatrix};
use crate::numeric::vector::centre;
use crate::numeric::{LeastSquares, pseudo_inverse};
use crate::study::Sparse;

/// What the R package adds to every cell of the sandwich's middle for each missing residual.
const MISSING_WEIGHT: f64 = 0.1;

pub struct Regression {
    /// Where the feature was seen.
    pub samples: Vec<u32>,
    /// Its centred log counts there.
    pub logs: Vec<f64>,
    /// None if the fit fails.
    design: Option<Rc<LeastSquares>>,
    /// For each column.
    pub flaws: Vec<Option<Flaw>>,
}

/// Coefficients are NaN where undefined. A failed fit has no residuals.
pub struct Solved {
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
}

impl Regression {
    /// One for each feature, after adding `pseudo` to every count.
    pub fn all(counts: &Sparse, pseudo: f64, matrix: &ModelMatrix) -> Vec<Self> {
        let whole = Rc::new(LeastSquares::new(matrix.columns.clone()));
        let regression = |feature: usize| {
            let (samples, mut logs): (Vec<u32>, Vec<f64>) = if pseudo > 0.0 {
                (0..).zip(counts.dense_row(feature).into_iter().map(|count| (count + pseudo).ln())).unzip()
            } else {
                counts.cells(feature).map(|(sample, count)| (sample, count.ln())).unzip()
            };
            centre(&mut logs);
            let mut flaws = vec![None; matrix.columns.len()];
            let design = if samples.len() == matrix.samples() {
                Some(whole.clone())
            } else {
                design(matrix, &samples, &mut flaws).map(Rc::new)
            };
            Self { samples, logs, design, flaws }
        };
        (0..counts.height()).map(regression).collect()
    }

    pub fn freedom(&self) -> f64 {
        self.design.as_ref().map_or(f64::NAN, |design| design.freedom())
    }

    /// Of the logs less each sample's offset.
    pub fn solve(&self, offsets: &[f64]) -> Solved {
        let Some(design) = &self.design else {
            return Solved { coefficients: vec![f64::NAN; self.flaws.len()], residuals: Vec::new() };
        };
        let mut residuals: Vec<f64> = self
            .samples
            .iter()
            .zip(&self.logs)
            .map(|(&sample, log)| log - offsets[sample as usize])
            .collect();
        let mut coefficients = design.fit(&mut residuals);
        for (coefficient, _) in
            coefficients.iter_mut().zip(&self.flaws).filter(|(_, flaw)| **flaw == Some(Flaw::Dependent))
        {
            *coefficient = f64::NAN;
        }
        Solved { coefficients, residuals }
    }
}

/// The design on some samples. As in R, an absent level gets the coefficient 0, and so does the
/// level that stands in for an absent reference.
fn design(matrix: &ModelMatrix, samples: &[u32], flaws: &mut [Option<Flaw>]) -> Option<LeastSquares> {
    let among = |column: &Vec<f64>| samples.iter().map(|&sample| column[sample as usize]).collect();
    let mut columns: Vec<Vec<f64>> = matrix.columns.iter().map(among).collect();
    let mut zeroed = Vec::new();
    for factor in &matrix.factors {
        let size = |column: usize| columns[column].iter().sum::<f64>() as usize;
        let (present, absent): (Vec<usize>, Vec<usize>) =
            factor.clone().partition(|&column| size(column) > 0);
        let has_reference = present.iter().map(|&column| size(column)).sum::<usize>() < samples.len();
        if present.len() + usize::from(has_reference) < 2 {
            flaws.fill(Some(Flaw::OneLevel));
            return None;
        }
        absent.iter().for_each(|&column| flaws[column] = Some(Flaw::LevelAbsent));
        zeroed.extend(absent);
        if !has_reference {
            flaws[factor.clone()].fill(Some(Flaw::ReferenceAbsent));
            columns[present[0]].fill(0.0);
            zeroed.push(present[0]);
        }
    }
    let design = LeastSquares::new(columns);
    for column in (0..flaws.len()).filter(|column| design.is_dependent(*column) && !zeroed.contains(column)) {
        flaws[column] = Some(Flaw::Dependent);
    }
    Some(design)
}

/// The sandwich variance, with its bread from all samples.
pub struct Sandwich {
    /// For each column: each sample's squared influence on it, and what a missing residual adds.
    weights: Vec<(Vec<f64>, f64)>,
}

impl Sandwich {
    /// None if a column is so large that R's pseudo-inverse would drop part of the design.
    pub fn new(matrix: &ModelMatrix) -> Option<Self> {
        let design = DMatrix::from_fn(matrix.samples(), matrix.columns.len(), |sample, column| {
            matrix.columns[column][sample]
        });
        let (bread, rank) = pseudo_inverse(design.tr_mul(&design), f64::EPSILON.sqrt());
        let influence = &design * &bread;
        let weights = |column| {
            (
                influence.column(column).iter().map(|value| value * value).collect(),
                MISSING_WEIGHT * bread.row(column).sum().powi(2),
            )
        };
        (rank == matrix.columns.len()).then(|| Self { weights: (0..rank).map(weights).collect() })
    }

    pub fn variance(&self, column: usize, samples: &[u32], residuals: &[f64]) -> f64 {
        let (weights, missing) = &self.weights[column];
        let seen: f64 = samples
            .iter()
            .zip(residuals)
            .map(|(&sample, residual)| residual * residual * weights[sample as usize])
            .sum();
        seen + missing * (weights.len() - residuals.len()) as f64
    }
}
