//! LinDA (Zhou, He, Chen and Zhang, 2022), with the arithmetic and the defaults of the R package 0.2.0.

mod fit;
mod mode;
mod words;
mod zeros;

use serde::{Deserialize, Serialize};

use super::linear::{Fit, Fitted, LinearModel, ModelError, TableSize};
use super::{MethodInfo, Statement};
use crate::setting::Setting;
use crate::stats::adjust::Adjustment;

pub struct Linda;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    zeros: Zeros,
    /// Whether each feature's shares are capped at their 97th percentile.
    winsorise: bool,
}

/// What is done with zeros before taking logs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Zeros {
    /// They are imputed if depth goes with any term. Otherwise a pseudo-count is added.
    #[default]
    Adaptive,
    Pseudo,
    Impute,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    Winsorised,
    Imputed,
    PseudoCount,
}

impl LinearModel for Linda {
    const INFO: &'static MethodInfo = &MethodInfo {
        id: "linda",
        name: "LinDA",
        is_adjusted: true,
        depends_on_level: false,
        takes_pairs: true,
        is_slow: false,
        usual_rules: &[(None, Some(Adjustment::Bh))],
        paper_options: &[],
    };
    const LOG_BASE: f64 = 2.0;
    type Options = Options;
    type Remark = Remark;

    fn settings() -> Vec<Setting<Options>> {
        words::settings()
    }

    fn usual_adjustment(_: bool) -> Adjustment {
        Adjustment::Bh
    }

    fn fit(fit: &Fit<Options>, _: &dyn Fn(f64)) -> Result<Fitted<Remark>, ModelError> {
        fit::fit(fit)
    }

    fn shuffle_cost(size: TableSize, options: &Options, _: Adjustment) -> f64 {
        let per_count = if options.winsorise { 40.0 } else { 10.0 };
        1000.0 * size.features * size.group_terms + per_count * size.non_zero_cells + size.cells * size.terms
    }

    fn quantity(_: &Options) -> Option<&'static str> {
        Some(words::QUANTITY)
    }

    fn statements(_: &Options) -> Vec<Statement> {
        words::statements()
    }
}
