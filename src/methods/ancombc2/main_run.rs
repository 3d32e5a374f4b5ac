//! The run whose estimates are reported, in which a zero is a missing observation.
//!
//! The finest features give the bias and each sample's sampling fraction. The tested features are then fitted once.

use super::fit::Model;
use super::mixture::{self, Bias};
use super::regression::{Regression, Solved};
use super::wald::{self, Coefficient};
use crate::methods::linear::{Estimate, ModelError};
use crate::numeric::vector::{add_scaled, dot};

/// The alternating fit stops as early as in the R package, since the result depends on where it stops.
const MOST_ROUNDS: usize = 20;
const TOLERANCE: f64 = 0.01;

pub(super) struct Run {
    /// For each wanted column, this has the tested features' estimates.
    pub terms: Vec<Vec<Estimate>>,
    /// These are in natural logs, and share an unknown constant.
    pub sampling_fractions: Vec<f64>,
}

pub(super) fn run(model: &Model) -> Result<Run, ModelError> {
    let matrix = &model.matrix;
    let mut regressions = Regression::all(model.fit.finest_counts(), matrix);
    let biased = alternate(&regressions, matrix.samples());
    let bias_of = |column| mixture::bias(&coefficients(model, column, regressions.iter().zip(&biased)));
    let biases: Vec<Bias> = (0..matrix.columns.len()).map(bias_of).collect::<Result<_, _>>()?;
    let sampling_fractions = sampling_fractions(model, &regressions, biased, &biases);

    if model.fit.unsummed.is_some() {
        regressions = Regression::all(model.fit.counts, matrix);
    }
    let tested = model.tested.iter().map(|&feature| &regressions[feature]);
    let corrected: Vec<Solved> =
        tested.clone().map(|regression| regression.solve(&sampling_fractions)).collect();
    let term = |column: usize| {
        let coefficients = coefficients(model, column, tested.clone().zip(&corrected));
        let mut estimates = wald::test(&coefficients, biases[column].variance);
        for (estimate, regression) in estimates.iter_mut().zip(tested.clone()) {
            estimate.flaw = regression.flaws[column];
        }
        estimates
    };
    Ok(Run { terms: model.columns().map(term).collect(), sampling_fractions })
}

fn coefficients<'a>(
    model: &Model,
    column: usize,
    features: impl Iterator<Item = (&'a Regression<'a>, &'a Solved)>,
) -> Vec<Coefficient> {
    let coefficient = |(regression, solved): (&Regression, &Solved)| Coefficient {
        value: solved.coefficients[column],
        variance: model.sandwich.variance(column, regression.samples, &solved.residuals),
        degrees_of_freedom: regression.degrees_of_freedom(),
    };
    features.map(coefficient).collect()
}

/// Fits the features and the samples' offsets in turn.
fn alternate(regressions: &[Regression], samples: usize) -> Vec<Solved> {
    let mut offsets = vec![0.0; samples];
    let mut solutions: Vec<Solved> = Vec::new();
    let mut steps = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut means = SampleMeans::new(samples);
        let mut squared_change = 0.0;
        for (feature, regression) in regressions.iter().enumerate() {
            let solved = regression.solve(&offsets);
            means.add(regression.samples, &solved.residuals);
            match solutions.get_mut(feature) {
                Some(last) => squared_change += squared_move(&std::mem::replace(last, solved), last),
                None => solutions.push(solved),
            }
        }
        steps = means.finish();
        add_scaled(&mut offsets, 1.0, &steps);
        if (squared_change + dot(&steps, &steps)).sqrt() <= TOLERANCE {
            break;
        }
    }
    // The residuals were taken before the offsets made their last step.
    for (solved, regression) in solutions.iter_mut().zip(regressions) {
        for (residual, &sample) in solved.residuals.iter_mut().zip(regression.samples) {
            *residual -= steps[sample as usize];
        }
    }
    solutions
}

/// Gives the squared distance between two solutions, over the coefficients that are defined.
fn squared_move(from: &Solved, to: &Solved) -> f64 {
    let squares = from.coefficients.iter().zip(&to.coefficients).map(|(from, to)| (to - from).powi(2));
    squares.filter(|square| !square.is_nan()).sum()
}

/// Gives each sample's mean of what the corrected coefficients leave unexplained. An undefined one explains nothing.
fn sampling_fractions(
    model: &Model,
    regressions: &[Regression],
    biased: Vec<Solved>,
    biases: &[Bias],
) -> Vec<f64> {
    let mut means = SampleMeans::new(model.matrix.samples());
    for (regression, solved) in regressions.iter().zip(biased) {
        let mut unexplained = regression.logs.clone();
        for ((column, bias), coefficient) in model.matrix.columns.iter().zip(biases).zip(solved.coefficients)
        {
            let corrected = if coefficient.is_nan() { 0.0 } else { coefficient - bias.delta };
            for (log, &sample) in unexplained.iter_mut().zip(regression.samples) {
                *log -= corrected * column[sample as usize];
            }
        }
        means.add(regression.samples, &unexplained);
    }
    means.finish()
}

/// For each sample, the sum and the number of the values that features have there.
struct SampleMeans(Vec<[f64; 2]>);

impl SampleMeans {
    fn new(samples: usize) -> Self {
        Self(vec![[0.0; 2]; samples])
    }

    fn add(&mut self, samples: &[u32], values: &[f64]) {
        for (&sample, value) in samples.iter().zip(values) {
            let [sum, count] = &mut self.0[sample as usize];
            *sum += value;
            *count += 1.0;
        }
    }

    /// A sample with no value gets 0.
    fn finish(self) -> Vec<f64> {
        self.0.into_iter().map(|[sum, count]| sum / count.max(1.0)).collect()
    }
}
