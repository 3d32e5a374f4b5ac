//! ANCOM-BC2 with fixed effects (Lin and Peddada, 2024), as in ANCOMBC 2.8.

mod mixture;
mod regression;

use self::regression::{Regression, Sandwich, Solved};
use super::estimate::adjust;
use super::{Estimate, Fit, Fitted, Flaw, ModelError, ModelMatrix, Sensitivity, StructuralZeros};
use crate::numeric::Sorted;
use crate::numeric::rounding::LOG_NOISE;
use crate::numeric::vector::{add_scaled, dot};
use crate::stats::tails;
use crate::study::Note;

/// The early stop of the alternating fit is part of the result.
const MOST_ROUNDS: usize = 20;
const TOLERANCE: f64 = 0.01;
/// This quantile of the variances is added to each.
const REGULARISER: f64 = 0.05;
const FEW_FEATURES: usize = 50;
const FEW_SAMPLES: usize = 5;

struct Model<'a> {
    fit: &'a Fit,
    matrix: ModelMatrix,
    sandwich: Sandwich,
    /// The features that are tested. All take part in estimating the bias.
    tested: Vec<usize>,
}

pub(super) fn fit(fit: &Fit) -> Result<Fitted, ModelError> {
    let (mut matrix, mut notes) = (ModelMatrix::new(&fit.variables, false)?, cautions(fit));
    if Sandwich::new(&matrix).is_none() {
        matrix = ModelMatrix::new(&fit.variables, true)?;
        notes.push(Note::warning(
            "Numeric covariates were standardised: at their own size the R package loses part of the model.",
        ));
    }
    let sandwich = Sandwich::new(&matrix).ok_or_else(|| ModelError::Dependent("a covariate".into()))?;
    let tested = (0..fit.features()).filter(|&feature| !is_structural_zero(fit, feature)).collect();
    let model = Model { fit, matrix, sandwich, tested };
    let (mut terms, fractions) = model.estimate(0.0)?;
    notes.push(Note::info(match fit.settings.sensitivity {
        Sensitivity::Replace => {
            model.check_by_replacing(&mut terms, &fractions);
            "The sensitivity check is that of ANCOMBC 2.8: the verdict must stand with zeros replaced by each of 0.01 to 0.5."
        }
        Sensitivity::Refit => {
            model.check_by_refitting(&mut terms)?;
            "The sensitivity check is that of ANCOMBC 2.10: the verdict must stand with 0.1, 0.5 and 1 added to every count."
        }
        Sensitivity::Off => "There was no check of sensitivity to pseudo-counts.",
    }));
    let term = |(column, tested): (usize, Vec<Estimate>)| {
        let mut estimates = vec![Estimate::untested(Flaw::StructuralZero); fit.features()];
        model.tested.iter().zip(tested).for_each(|(&feature, estimate)| estimates[feature] = estimate);
        model.matrix.term(column, estimates)
    };
    Ok(Fitted {
        terms: model.matrix.reported.clone().zip(terms).map(term).collect(),
        own_columns: ["W", "df", "ss_score"].map(Into::into).into(),
        notes,
    })
}

fn cautions(fit: &Fit) -> Vec<Note> {
    let groups = &fit.variables[0];
    let is_small = (0..groups.levels.len()).any(|level| groups.size_of(level) < FEW_SAMPLES);
    let cautions = [
        (
            fit.features() < FEW_FEATURES,
            format!("The bias is estimated from fewer than {FEW_FEATURES} features, which is unsure."),
        ),
        (is_small, format!("A group has fewer than {FEW_SAMPLES} samples, so the variances are unsure.")),
    ];
    cautions.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| Note::warning(text)).collect()
}

fn is_structural_zero(fit: &Fit, feature: usize) -> bool {
    let reach = match fit.settings.structural_zeros {
        StructuralZeros::Off => return false,
        StructuralZeros::Absent => 0.0,
        StructuralZeros::Bound => 1.96,
    };
    let (groups, samples) = (&fit.variables[0], fit.counts.0.row(feature).0);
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
        let (matrix, regressions) = (&self.matrix, Regression::all(&self.fit.counts.0, pseudo, &self.matrix));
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
                let (lfc, freedom) = (solved.coefficients[column], regression.freedom());
                let se = if lfc.is_nan() { f64::NAN } else { (variance + floor).sqrt() };
                let p = if lfc.is_nan() || freedom == 0.0 { 1.0 } else { tails::student(lfc / se, freedom) };
                Estimate {
                    flaw: regression.flaws[column],
                    own: vec![lfc / se, freedom],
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
        let critical = tails::student_critical(self.fit.alpha, least_squares.freedom());
        let replacements: Vec<f64> =
            (1..=50).map(|hundredths| (f64::from(hundredths) / 100.0).ln()).collect();
        for (place, &feature) in self.tested.iter().enumerate() {
            let cells = self.fit.counts.0.dense_row(feature).into_iter().zip(fractions);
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
                estimate.own.push((replacements.len() - found) as f64 / replacements.len() as f64);
                estimate.robust =
                    [found == if estimate.p_values[0] <= self.fit.alpha { replacements.len() } else { 0 }; 3];
            }
        }
    }

    fn check_by_refitting(&self, terms: &mut [Vec<Estimate>]) -> Result<(), ModelError> {
        for pseudo in [0.1, 0.5, 1.0] {
            for (estimate, refitted) in
                terms.iter_mut().flatten().zip(self.estimate(pseudo)?.0.into_iter().flatten())
            {
                for ((robust, q), other) in
                    estimate.robust.iter_mut().zip(estimate.p_values).zip(refitted.p_values)
                {
                    *robust &= (q <= self.fit.alpha) == (other <= self.fit.alpha);
                }
            }
        }
        Ok(())
    }
}
