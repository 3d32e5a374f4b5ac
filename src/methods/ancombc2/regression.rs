//! One feature's regression. A zero is a missing observation, so each feature has a design of its own.

use nalgebra::DMatrix;

use crate::methods::Flaw;
use crate::methods::linear::ModelMatrix;
use crate::numeric::vector::{centre, dot};
use crate::numeric::{NormalEquations, pseudo_inverse};
use crate::study::Sparse;

/// What the R package adds to every cell of the sandwich's middle for each missing residual.
const MISSING_WEIGHT: f64 = 0.1;
/// The features' factorisations keep at most this many numbers (128 MB). The others are made again on each use.
const MOST_KEPT: usize = 1 << 24;

pub struct Regression<'a> {
    matrix: &'a ModelMatrix,
    /// The samples in which the feature was seen.
    pub samples: &'a [u32],
    /// Its centred log counts in those samples.
    pub logs: Vec<f64>,
    design: FeatureDesign,
    /// For each column of the model, why its coefficient cannot be used.
    pub flaws: Vec<Option<Flaw>>,
}

enum FeatureDesign {
    /// The feature is in every sample, so it shares the model's own factorisation.
    Complete,
    Partial {
        /// The columns that get the coefficient 0, as in R.
        zeroed: Vec<usize>,
        rank: usize,
        kept: Option<NormalEquations>,
    },
    Failed,
}

/// Coefficients are NaN where undefined. A failed fit has no residuals.
pub struct Solved {
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
}

impl<'a> Regression<'a> {
    /// Makes one regression for each feature.
    pub fn all(counts: &'a Sparse, matrix: &'a ModelMatrix) -> Vec<Self> {
        let features_kept = MOST_KEPT / NormalEquations::size(matrix.columns.len());
        let regression = |feature: usize| {
            let samples = counts.row(feature).0;
            let mut logs: Vec<f64> = counts.cells(feature).map(|(_, count)| count.ln()).collect();
            centre(&mut logs);
            let flaws = vec![None; matrix.columns.len()];
            let mut regression = Self { matrix, samples, logs, design: FeatureDesign::Complete, flaws };
            if regression.samples.len() < matrix.samples() {
                regression.design = regression.partial_design(feature < features_kept);
            }
            regression
        };
        (0..counts.height()).map(regression).collect()
    }

    fn rows(&self) -> impl Iterator<Item = (&'a [u32], &'a [f64])> + Clone {
        self.samples.iter().map(|&sample| self.matrix.rows.row(sample as usize))
    }

    fn factorise(&self, zeroed: &[usize]) -> NormalEquations {
        NormalEquations::new(self.flaws.len(), self.rows(), zeroed)
    }

    /// As in R, an absent level gets the coefficient 0, and so does the level that stands in for an absent reference.
    fn partial_design(&mut self, is_kept: bool) -> FeatureDesign {
        let mut sizes = vec![0; self.flaws.len()];
        self.rows().flat_map(|(columns, _)| columns).for_each(|&column| sizes[column as usize] += 1);
        let mut zeroed = Vec::new();
        for factor in &self.matrix.factors {
            let present: Vec<usize> = factor.clone().filter(|&column| sizes[column] > 0).collect();
            let absent: Vec<usize> = factor.clone().filter(|&column| sizes[column] == 0).collect();
            let has_reference = sizes[factor.clone()].iter().sum::<usize>() < self.samples.len();
            if present.len() + usize::from(has_reference) < 2 {
                self.flaws.fill(Some(Flaw::OneLevel));
                return FeatureDesign::Failed;
            }
            absent.iter().for_each(|&column| self.flaws[column] = Some(Flaw::LevelAbsent));
            zeroed.extend(absent);
            if !has_reference {
                self.flaws[factor.clone()].fill(Some(Flaw::ReferenceAbsent));
                zeroed.push(present[0]);
            }
        }
        let equations = self.factorise(&zeroed);
        for (column, flaw) in self.flaws.iter_mut().enumerate() {
            if equations.is_dependent(column) && !zeroed.contains(&column) {
                *flaw = Some(Flaw::Dependent);
            }
        }
        FeatureDesign::Partial { zeroed, rank: equations.rank(), kept: is_kept.then_some(equations) }
    }

    pub fn degrees_of_freedom(&self) -> f64 {
        match self.design {
            FeatureDesign::Complete => self.matrix.least_squares.degrees_of_freedom(),
            FeatureDesign::Partial { rank, .. } => self.samples.len().saturating_sub(rank) as f64,
            FeatureDesign::Failed => f64::NAN,
        }
    }

    /// Regresses the logs, less each sample's offset.
    pub fn solve(&self, offsets: &[f64]) -> Solved {
        let less_offset = |(&sample, log): (&u32, &f64)| log - offsets[sample as usize];
        let mut residuals: Vec<f64> = self.samples.iter().zip(&self.logs).map(less_offset).collect();
        let mut coefficients = match &self.design {
            FeatureDesign::Complete => self.matrix.least_squares.fit(&mut residuals),
            FeatureDesign::Partial { kept: Some(equations), .. } => {
                equations.fit(self.rows(), &mut residuals)
            }
            FeatureDesign::Partial { zeroed, .. } => self.factorise(zeroed).fit(self.rows(), &mut residuals),
            FeatureDesign::Failed => {
                return Solved { coefficients: vec![f64::NAN; self.flaws.len()], residuals: Vec::new() };
            }
        };
        for (coefficient, flaw) in coefficients.iter_mut().zip(&self.flaws) {
            if *flaw == Some(Flaw::Dependent) {
                *coefficient = f64::NAN;
            }
        }
        Solved { coefficients, residuals }
    }
}

/// The sandwich variance, with its bread from all samples.
pub struct Sandwich {
    by_column: Vec<Weights>,
}

/// What the residuals add to the variance of one coefficient.
struct Weights {
    /// A squared residual is weighted by the square of its sample's influence on the coefficient.
    of_samples: Vec<f64>,
    of_missing_residual: f64,
}

impl Sandwich {
    /// Gives None if a column is so large that R's pseudo-inverse would drop part of the design.
    pub fn new(matrix: &ModelMatrix) -> Option<Self> {
        let design = DMatrix::from_fn(matrix.samples(), matrix.columns.len(), |sample, column| {
            matrix.columns[column][sample]
        });
        let (bread, rank) = pseudo_inverse(design.tr_mul(&design), f64::EPSILON.sqrt());
        let influence = &design * &bread;
        let weights = |column| Weights {
            of_samples: influence.column(column).iter().map(|value| value * value).collect(),
            of_missing_residual: MISSING_WEIGHT * bread.row(column).sum().powi(2),
        };
        (rank == matrix.columns.len()).then(|| Self { by_column: (0..rank).map(weights).collect() })
    }

    /// Gives a coefficient's variance from the squared residuals of all samples.
    pub fn variance_from_all_squares(&self, column: usize, squares: &[f64]) -> f64 {
        dot(squares, &self.by_column[column].of_samples)
    }

    /// Gives a coefficient's variance from the residuals of some samples. The others count as missing.
    pub fn variance(&self, column: usize, samples: &[u32], residuals: &[f64]) -> f64 {
        let weights = &self.by_column[column];
        let seen: f64 = samples
            .iter()
            .zip(residuals)
            .map(|(&sample, residual)| residual * residual * weights.of_samples[sample as usize])
            .sum();
        seen + weights.of_missing_residual * (weights.of_samples.len() - residuals.len()) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::design::{Variable, VariableRole};

    #[test]
    fn a_factorisation_that_is_made_again_gives_the_same_fit() {
        let factor = |role, levels: usize, run: usize| Variable {
            name: format!("{role:?}"),
            role,
            levels: (0..levels).map(|level| level.to_string()).collect(),
            values: (0..80).map(|sample| (sample / run % levels) as f64).collect(),
        };
        let variables = [factor(VariableRole::Group, 2, 1), factor(VariableRole::Covariate, 20, 4)];
        let matrix = ModelMatrix::new(&variables, false).unwrap();
        // Each feature lacks a run of samples, which takes away a whole level, and for one the reference level.
        let mut counts = Sparse::new(80);
        for feature in 0..10_u32 {
            let seen = (0..80).filter(|sample| sample / 7 != feature);
            counts.push_row(seen.map(|sample| (sample, f64::from(1 + (sample * sample + feature) % 37))));
        }
        let offsets: Vec<f64> = (0..80).map(|sample| f64::from(sample).sin()).collect();
        for mut regression in Regression::all(&counts, &matrix) {
            let with_kept = regression.solve(&offsets);
            let FeatureDesign::Partial { kept, .. } = &mut regression.design else { panic!("no zeros") };
            assert!(kept.take().is_some());
            let made_again = regression.solve(&offsets);
            assert_eq!(made_again.coefficients, with_kept.coefficients);
            assert_eq!(made_again.residuals, with_kept.residuals);
        }
    }
}
