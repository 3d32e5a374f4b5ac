//! One whole analysis by ANCOM-BC2: the design, the features that are tested, the run and its sensitivity check.

use super::regression::Sandwich;
use super::{Options, Remark, Sensitivity, StructuralZeros, main_run, refit, replace};
use crate::methods::Flaw;
use crate::methods::linear::{Estimate, Fit, Fitted, ModelError, ModelMatrix};

const FEW_FEATURES: usize = 50;
const FEW_SAMPLES: usize = 5;

/// What the main run and the sensitivity checks share. The bias is estimated on the fit's finest counts.
pub(super) struct Model<'a> {
    pub fit: &'a Fit<'a, Options>,
    pub matrix: ModelMatrix,
    pub sandwich: Sandwich,
    /// These are the rows of the fit's counts that are no structural zeros.
    pub tested: Vec<usize>,
    is_standardised: bool,
}

impl<'a> Model<'a> {
    pub fn new(fit: &'a Fit<'a, Options>) -> Result<Self, ModelError> {
        for is_standardised in [false, true] {
            let matrix = ModelMatrix::new(fit.variables, is_standardised)?;
            if let Some(sandwich) = Sandwich::new(&matrix) {
                let tested = (0..fit.features()).filter(|&row| !is_structural_zero(fit, row)).collect();
                return Ok(Self { fit, matrix, sandwich, tested, is_standardised });
            }
        }
        Err(ModelError::Dependent("a covariate".into()))
    }

    /// Gives the columns of the design whose estimates are wanted.
    pub fn columns(&self) -> std::ops::Range<usize> {
        self.matrix.wanted_columns(self.fit.criteria)
    }

    fn remarks(&self) -> Vec<Remark> {
        let fit = self.fit;
        let groups = &fit.variables[0];
        let has_few_features = fit.finest_counts().height() < FEW_FEATURES;
        let has_small_group = (0..groups.levels.len()).any(|level| groups.size_of(level) < FEW_SAMPLES);
        let remarks = [
            has_few_features.then_some(Remark::FewFeatures { least: FEW_FEATURES }),
            has_small_group.then_some(Remark::SmallGroup { least: FEW_SAMPLES }),
            self.is_standardised.then_some(Remark::Standardised),
            fit.unsummed.map(|unsummed| Remark::Unsummed { features: unsummed.height() }),
            Some(Remark::Checked(fit.options.sensitivity)),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// Puts the structural zeros back among one term's estimates.
    fn with_untested(&self, tested: Vec<Estimate>) -> Vec<Estimate> {
        let mut estimates = vec![Estimate::untested(Flaw::StructuralZero); self.fit.features()];
        for (&feature, estimate) in self.tested.iter().zip(tested) {
            estimates[feature] = estimate;
        }
        estimates
    }
}

pub(super) fn fit(fit: &Fit<Options>) -> Result<Fitted<Remark>, ModelError> {
    let model = Model::new(fit)?;
    let mut run = main_run::run(&model)?;
    match fit.options.sensitivity {
        Sensitivity::Refit => refit::check(&model, &mut run.terms)?,
        Sensitivity::Replace => replace::check(&model, &mut run.terms, &run.sampling_fractions),
        Sensitivity::Off => {}
    }
    let terms = run.terms.into_iter().map(|tested| model.with_untested(tested)).collect();
    Ok(model.matrix.fitted(terms, &["W", "df", "ss_score"], model.remarks()))
}

fn is_structural_zero(fit: &Fit<Options>, feature: usize) -> bool {
    let standard_errors = match fit.options.structural_zeros {
        StructuralZeros::Off => return false,
        StructuralZeros::Absent => 0.0,
        StructuralZeros::Bound => 1.96,
    };
    let groups = &fit.variables[0];
    let samples = fit.counts.row(feature).0;
    (0..groups.levels.len()).any(|level| {
        let size = groups.size_of(level) as f64;
        let present = samples.iter().filter(|&&sample| groups.values[sample as usize] == level as f64);
        let prevalence = present.count() as f64 / size;
        prevalence - standard_errors * (prevalence * (1.0 - prevalence) / size).sqrt() <= 0.0
    })
}
