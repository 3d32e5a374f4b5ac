//! ALDEx2 with scale models (Fernandes and others, 2014; Nixon, Gloor and Silverman, 2025), as in version 1.38.

mod effect;
mod instances;
mod testing;
mod words;

use serde::{Deserialize, Serialize};

use self::instances::Instances;
pub use self::testing::Tests;
use super::linear::{Fit, Fitted, LinearModel, ModelError, ModelMatrix, TableSize};
use super::{MethodInfo, Statement};
use crate::setting::Setting;
use crate::stats::adjust::Adjustment;

/// The first pass over the features is this share of the work.
const FIRST_PASS: f64 = 0.2;

pub struct Aldex2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The column of measured total loads that gives the scale. Without one, the scale is that of the CLR.
    load: Option<String>,
    /// The uncertainty of the scale, as a standard deviation in natural logs.
    gamma: f64,
    instances: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { load: None, gamma: 0.0, instances: 128 }
    }
}

/// How the instances were drawn and tested.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    options: Options,
    seed: u32,
    is_two_groups: bool,
}

impl LinearModel for Aldex2 {
    const INFO: &'static MethodInfo = &MethodInfo {
        id: "aldex2",
        name: "ALDEx2",
        is_adjusted: true,
        depends_on_level: false,
        takes_pairs: true,
        is_slow: true,
        usual_rules: &[(None, Some(Adjustment::Bh))],
        paper_options: &[],
    };
    const LOG_BASE: f64 = 2.0;
    type Options = Options;
    type Remark = Remark;

    fn settings() -> Vec<Setting<Options>> {
        words::settings()
    }

    fn loads(options: &Options) -> Option<String> {
        options.load.clone()
    }

    fn usual_adjustment(is_two_groups: bool) -> Adjustment {
        if is_two_groups { Adjustment::Bh } else { Adjustment::Holm }
    }

    fn fit(fit: &Fit<Options>, progress: &dyn Fn(f64)) -> Result<Fitted<Remark>, ModelError> {
        let matrix = ModelMatrix::new(fit.variables, false)?;
        let is_two_groups = matrix.is_two_groups();
        let done = |feature: usize| feature as f64 / fit.features() as f64;
        let instances = Instances::new(fit, &matrix, &|feature| progress(FIRST_PASS * done(feature)));
        let only_markers = fit.criteria.only_markers;
        let has_effect_sizes = is_two_groups && !only_markers;
        let mut tests = if only_markers { Tests::for_markers(&matrix) } else { Tests::new(&matrix) };
        let mut effects = Vec::new();
        for feature in 0..fit.features() {
            let mut drawn = instances.of(feature);
            tests.add(&drawn.values);
            if has_effect_sizes {
                effects.push(effect::sizes(tests.split(&drawn.values), &mut drawn.random));
            }
            progress(FIRST_PASS + (1.0 - FIRST_PASS) * done(feature));
        }
        let mut headings = tests.further_headings().to_vec();
        if has_effect_sizes {
            headings.extend(effect::COLUMNS);
        }
        let mut terms = tests.finish();
        for (estimate, sizes) in terms[0].iter_mut().zip(effects) {
            estimate.lfc = sizes.between;
            estimate.further.extend(sizes.further);
        }
        let remark = Remark { options: fit.options.clone(), seed: fit.criteria.seed, is_two_groups };
        Ok(matrix.fitted(terms, &headings, vec![remark]))
    }

    fn shuffle_cost(size: TableSize, options: &Options, _: Adjustment) -> f64 {
        let per_instance = 500.0 * size.features * size.group_terms + (30.0 + size.terms) * size.cells;
        per_instance * f64::from(options.instances)
    }

    fn quantity(options: &Options) -> Option<&'static str> {
        options.load.is_none().then_some(words::QUANTITY)
    }

    fn statements(options: &Options) -> Vec<Statement> {
        words::statements(options)
    }
}
