//! ANCOM-BC2 with fixed effects (Lin and Peddada, 2024), with the arithmetic of the R package ANCOMBC 2.8
//! and the default sensitivity check of its later versions.

mod fit;
mod main_run;
mod mixture;
mod refit;
mod regression;
mod replace;
mod wald;
mod words;

use serde::{Deserialize, Serialize};

use self::fit::Model;
use super::linear::{Fit, Fitted, LinearModel, ModelError, TableSize};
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
    /// It is also taken as absent if the lower 95% bound of its prevalence is not above zero.
    Bound,
}

/// How it is checked that a finding does not rest on the treatment of zeros.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sensitivity {
    /// This is the default of ANCOMBC 2.10 and later.
    #[default]
    Refit,
    /// This is the rule of ANCOMBC 2.8, which the HLE-CI paper used. It lets many false markers through.
    Replace,
    Off,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    FewFeatures {
        least: usize,
    },
    SmallGroup {
        least: usize,
    },
    Standardised,
    /// The bias was estimated on so many features, before they were summed to the tested rank.
    Unsummed {
        features: usize,
    },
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
        usual_rules: &[
            (None, Some(Adjustment::None)),
            (None, Some(Adjustment::Holm)),
            (None, Some(Adjustment::Bh)),
        ],
        paper_options: &[("sensitivity", "replace")],
    };
    const LOG_BASE: f64 = std::f64::consts::E;
    const NEEDS_UNSUMMED: bool = true;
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

    fn rules_out_markers(fit: &Fit<Options>) -> bool {
        let has_candidates = || Model::new(fit).and_then(|model| refit::has_candidates(&model));
        fit.options.sensitivity == Sensitivity::Refit && has_candidates() != Ok(true)
    }

    fn shuffle_cost(size: TableSize, options: &Options, adjustment: Adjustment) -> f64 {
        let mixture = 4000.0 * size.features;
        let main_run = mixture * size.terms + 60.0 * size.non_zero_cells * size.terms;
        let refit = mixture * size.group_terms + 10.0 * size.non_zero_cells + size.cells * size.terms;
        match options.sensitivity {
            // Some feature nearly always reaches an unadjusted level, so no shuffle is ruled out.
            Sensitivity::Refit if adjustment == Adjustment::None => main_run + 6.0 * refit,
            Sensitivity::Refit => 1.5 * refit,
            Sensitivity::Replace | Sensitivity::Off => main_run,
        }
    }

    fn quantity(_: &Options) -> Option<&'static str> {
        Some(words::QUANTITY)
    }

    fn statements(options: &Options) -> Vec<Statement> {
        words::statements(options)
    }
}
