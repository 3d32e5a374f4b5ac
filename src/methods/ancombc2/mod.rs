//! ANCOM-BC2 with fixed effects (Lin and Peddada, 2024), with the arithmetic of the R package ANCOMBC 2.8.

mod fit;
mod mixture;
mod regression;
mod words;

use serde::{Deserialize, Serialize};

use super::linear::{Fit, Fitted, LinearModel, ModelError};
use super::{MethodInfo, Statement};
use crate::setting::Setting;
use crate::stats::adjust::Adjustment;

pub struct Ancombc2;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    structural_zeros: StructuralZeros,
    sensitivity: Sensitivity,
}

/// When a feature is taken to be truly absent from a group, and is not tested.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum StructuralZeros {
    #[default]
    Off,
    Absent,
    /// Also when the lower 95% bound of its prevalence is not above zero.
    Bound,
}

/// How it is checked that a finding does not rest on the treatment of zeros.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sensitivity {
    /// The rule of ANCOMBC 2.8.
    #[default]
    Replace,
    /// The rule of ANCOMBC 2.10 and later.
    Refit,
    Off,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    FewFeatures { least: usize },
    SmallGroup { least: usize },
    Standardised,
    Checked(Sensitivity),
}

impl LinearModel for Ancombc2 {
    const INFO: &'static MethodInfo = &MethodInfo {
        id: "ancombc2",
        name: "ANCOM-BC2",
        is_adjusted: true,
        depends_on_level: true,
        takes_pairs: false,
        is_slow: false,
        usual_rules: &[(None, Some(Adjustment::None)), (None, Some(Adjustment::Holm)), (None, Some(Adjustment::Bh))],
        paper_options: &[],
    };
    const LOG_BASE: f64 = std::f64::consts::E;
    type Options = Options;
    type Remark = Remark;

    fn settings() -> Vec<Setting<Options>> {
        words::settings()
    }

    fn usual_adjustment(_: bool) -> Adjustment {
        Adjustment::Holm
    }

    fn fit(fit: &Fit<Options>, _: &dyn Fn(f64)) -> Result<Fitted<Remark>, ModelError> {
        fit::fit(fit)
    }

    fn quantity(_: &Options) -> Option<&'static str> {
        Some(words::QUANTITY)
    }

    fn statements(options: &Options) -> Vec<Statement> {
        words::statements(options)
    }
}
