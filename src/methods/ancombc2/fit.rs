//! The steps of one fit: sampling fractions, the bias, the tests and the sensitivity check.

use super::regression::{Regression, Sandwich, Solved};
use super::{Options, Remark, Sensitivity, StructuralZeros, mixture};
use crate::methods::Flaw;
use crate::methods::linear::{Estimate, Fit, Fitted, ModelError, ModelMatrix, adjust};
use crate::numeric::Sorted;
use crate::numeric::rounding::LOG_NOISE;
use crate::numeric::vector::{add_scaled, dot};
use crate::stats::tails;
use crate::stats::adjust::{Adjustment, ByAdjustment};

/// The early stop of the alternating fit is part of the result.
const MOST_ROUNDS: usize = 20;
const TOLERANCE: f64 = 0.01;
/// This quantile of the variances is added to each.
const REGULARISER: f64 = 0.05;
const FEW_FEATURES: usize = 50;
const FEW_SAMPLES: usize = 5;

struct Model<'a> {
    fit: &'a Fit<'a, Options>,
    matrix: ModelMatrix,
    sandwich: Sandwich,
    /// The features that are tested. All take part in estimating the bias.
    tested: Vec<usize>,
}

pub(super) fn fit(fit: &Fit<Options>) -> Result<Fitted<Remark>, ModelError> {
    let mut matrix = ModelMatrix::new(fit.variables, false)?;
    let mut remarks = cautions(fit);
    if Sandwich::new(&matrix).is_none() {
        matrix = ModelMatrix::new(fit.variables, true)?;
        remarks.push(Remark::Standardised);
    }
    let sandwich = Sandwich::new(&matrix).ok_or_else(|| ModelError::Dependent("a covariate".into()))?;
    let tested = (0..fit.features()).filter(|&feature| !is_structural_zero(fit, feature)).collect();
    let model = Model { fit, matrix, sandwich, tested };

    let (mut terms, fractions) = model.estimate(0.0)?;
    match fit.options.sensitivity {
        Sensitivity::Replace => model.check_by_replacing(&mut terms, &fractions),
        Sensitivity::Refit => model.check_by_refitting(&mut terms)?,
        Sensitivity::Off => {}
    }
    remarks.push(Remark::Checked(fit.options.sensitivity));

    let with_untested = |tested: Vec<Estimate>| {
        let mut estimates = vec![Estimate::untested(Flaw::StructuralZero); fit.features()];
        model.tested.iter().zip(tested).for_each(|(&feature, estimate)| estimates[feature] = estimate);
        estimates
    };
    Ok(model.matrix.fitted(terms.into_iter().map(with_untested).collect(), &["W", "df", "ss_score"], remarks))
}

fn cautions(fit: &Fit<Options>) -> Vec<Remark> {
    let groups = &fit.variables[0];
    let has_small_group = (0..groups.levels.len()).any(|level| groups.size_of(level) < FEW_SAMPLES);
    let few_features = (fit.features() < FEW_FEATURES).then_some(Remark::FewFeatures { least: FEW_FEATURES });
    few_features.into_iter().chain(has_small_group.then_some(Remark::SmallGroup { least: FEW_SAMPLES })).collect()
}

fn is_structural_zero(fit: &Fit<Options>, feature: usize) -> bool {
    let reach = match fit.options.structural_zeros {
        StructuralZeros::Off => return false,
        StructuralZeros::Absent => 0.0,
        StructuralZeros::Bound => 1.96,
    };
    let (groups, samples) = (&fit.variables[0], fit.counts.row(feature).0);
    (0..groups.levels.len()).any(|level| {
        let size = groups.size_of(level) as f64;
        let share = samples.iter().filter(|&&sample| groups.values[sample as usize] == level as f64).count()
            as f64
            / size;
        share - reach * (share * (1.0 - share) / size).sqrt() <= 0.0
    })
}

/// For each sample, the mean over the features that have a value there; 0 if none has.
fn sample_means<'a>(
    samples: usize,
    features: impl Iterator<Item = (&'a Regression<'a>, impl AsRef<[f64]>)>,
) -> Vec<f64> {
    let mut sums = vec![(0.0, 0.0_f64); samples];
    for (regression, values) in features {
        for (&sample, value) in regression.samples.iter().zip(values.as_ref()) {
            let (sum, count) = &mut sums[sample as usize];
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
    }
    sums.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
}

impl Model<'_> {
    /// Fits the features and the samples' offsets in turn.
    fn alternate(&self, regressions: &[Regression]) -> Vec<Solved> {
        let mut offsets = vec![0.0; self.matrix.samples()];
        let (mut last, mut rounds): (Vec<Solved>, _) = (Vec::new(), 0);
        loop {
            let mut solved: Vec<Solved> =
                regressions.iter().map(|regression| regression.solve(&offsets)).collect();
            let steps = sample_means(
                offsets.len(),
                regressions.iter().zip(solved.iter().map(|solved| &solved.residuals)),
            );
            add_scaled(&mut offsets, 1.0, &steps);
            let moves = solved
                .iter()
                .zip(&last)
                .flat_map(|(now, last)| now.coefficients.iter().zip(&last.coefficients));
            let change = dot(&steps, &steps)
                + moves
                    .map(|(now, last)| (now - last).powi(2))
                    .filter(|square| !square.is_nan())
                    .sum::<f64>();
            rounds += 1;
            if change.sqrt() <= TOLERANCE || rounds == MOST_ROUNDS {
                for (solved, regression) in solved.iter_mut().zip(regressions) {
                    solved
                        .residuals
                        .iter_mut()
                        .zip(&regression.samples)
                        .for_each(|(residual, &sample)| *residual -= steps[sample as usize]);
                }
                return solved;
            }
            last = solved;
        }
    }

    /// The tested features' estimates for each reported column, and each sample's log sampling fraction.
    fn estimate(&self, pseudo: f64) -> Result<(Vec<Vec<Estimate>>, Vec<f64>), ModelError> {
        let (matrix, regressions) = (&self.matrix, Regression::all(self.fit.counts, pseudo, &self.matrix));
        let first = self.alternate(&regressions);
        let bias = |column: usize| {
            let defined =
                regressions.iter().zip(&first).filter(|(_, solved)| !solved.coefficients[column].is_nan());
            let feature = |(regression, solved): (&Regression, &Solved)| {
                (
                    solved.coefficients[column],
                    self.sandwich.variance(column, &regression.samples, &solved.residuals),
                )
            };
            match defined.map(feature).collect::<Vec<_>>() {
                features if features.len() < 2 => Err(ModelError::FewFeatures),
                features if features.iter().any(|feature| feature.1.sqrt() <= LOG_NOISE) => {
                    Err(ModelError::ExactFit)
                }
                features => Ok(mixture::bias(&features)),
            }
        };
        let biases: Vec<_> = (0..matrix.columns.len()).map(bias).collect::<Result<_, _>>()?;
        let unexplained = regressions.iter().zip(&first).map(|(regression, solved)| {
            let mut logs = regression.logs.clone();
            for ((column, bias), coefficient) in matrix.columns.iter().zip(&biases).zip(&solved.coefficients)
            {
                let corrected = if coefficient.is_nan() { 0.0 } else { coefficient - bias.delta };
                logs.iter_mut()
                    .zip(&regression.samples)
                    .for_each(|(log, &sample)| *log -= corrected * column[sample as usize]);
            }
            (regression, logs)
        });
        let fractions = sample_means(matrix.samples(), unexplained);

        let last: Vec<_> = self
            .tested
            .iter()
            .map(|&feature| (&regressions[feature], regressions[feature].solve(&fractions)))
            .collect();
        let term = |column: usize| {
            let total = |(regression, solved): &(&Regression, Solved)| {
                (self.sandwich.variance(column, &regression.samples, &solved.residuals).sqrt()
                    + biases[column].variance.sqrt())
                .powi(2)
            };
            let variances: Vec<f64> = last.iter().map(total).collect();
            let floor = if last.is_empty() { 0.0 } else { Sorted::new(&variances).quantile(REGULARISER) };
            let estimate = |((regression, solved), variance): (&(&Regression, Solved), f64)| {
                let (lfc, freedom) = (solved.coefficients[column], regression.degrees_of_freedom());
                let se = if lfc.is_nan() { f64::NAN } else { (variance + floor).sqrt() };
                let p = if lfc.is_nan() || freedom == 0.0 { 1.0 } else { tails::student(lfc / se, freedom) };
                Estimate {
                    flaw: regression.flaws[column],
                    further: vec![lfc / se, freedom],
                    ..Estimate::new(lfc, se, freedom, p)
                }
            };
            let mut estimates: Vec<Estimate> = last.iter().zip(variances).map(estimate).collect();
            adjust(&mut estimates);
            estimates
        };
        Ok((matrix.reported.clone().map(term).collect(), fractions))
    }

    /// The logs are linear in the log of what replaces the zeros, so two regressions give all fifty.
    fn check_by_replacing(&self, terms: &mut [Vec<Estimate>], fractions: &[f64]) {
        let least_squares = &self.matrix.least_squares;
        let critical = tails::student_critical(self.fit.criteria.alpha(), least_squares.degrees_of_freedom());
        let replacements: Vec<f64> =
            (1..=50).map(|hundredths| (f64::from(hundredths) / 100.0).ln()).collect();
        for (place, &feature) in self.tested.iter().enumerate() {
            let cells = self.fit.counts.dense_row(feature).into_iter().zip(fractions);
            let (mut logs, mut zeros): (Vec<f64>, Vec<f64>) = cells
                .map(|(count, fraction)| (count.max(1.0).ln() - fraction, f64::from(count == 0.0)))
                .unzip();
            let (base, slope) = (least_squares.fit(&mut logs), least_squares.fit(&mut zeros));
            let squares = [dot(&logs, &logs), 2.0 * dot(&logs, &zeros), dot(&zeros, &zeros)];
            for (column, estimates) in self.matrix.reported.clone().zip(&mut *terms) {
                let is_significant = |log: &&f64| {
                    let error = least_squares
                        .standard_error(column, squares[0] + *log * (squares[1] + *log * squares[2]));
                    (base[column] + *log * slope[column]).abs() >= critical * error
                };
                let (found, estimate) =
                    (replacements.iter().filter(is_significant).count(), &mut estimates[place]);
                estimate.further.push((replacements.len() - found) as f64 / replacements.len() as f64);
                let is_found = estimate.p_values[Adjustment::None] <= self.fit.criteria.alpha();
                let is_robust = found == if is_found { replacements.len() } else { 0 };
                estimate.is_robust = Some(ByAdjustment::new(|_| is_robust));
            }
        }
    }

    fn check_by_refitting(&self, terms: &mut [Vec<Estimate>]) -> Result<(), ModelError> {
        for pseudo in [0.1, 0.5, 1.0] {
            for (estimate, refitted) in
                terms.iter_mut().flatten().zip(self.estimate(pseudo)?.0.into_iter().flatten())
            {
                let alpha = self.fit.criteria.alpha();
                let stands = |adjustment| {
                    estimate.is_robust.is_none_or(|so_far| so_far[adjustment])
                        && (estimate.p_values[adjustment] <= alpha) == (refitted.p_values[adjustment] <= alpha)
                };
                estimate.is_robust = Some(ByAdjustment::new(stands));
            }
        }
        Ok(())
    }
}
