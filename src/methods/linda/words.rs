//! How LinDA and its options are named and described.

use std::fmt;

use super::{Options, Remark, Zeros};
use crate::methods::{Statement, linear};
use crate::setting::Setting;

const PAPER: &str = "Zhou H, He K, Chen J, Zhang X (2022). LinDA: linear models for differential abundance analysis of microbiome compositional data. Genome Biol 23:95.";
pub const QUANTITY: &str = "bias-corrected abundance";

pub fn settings() -> Vec<Setting<Options>> {
    let zeros = [
        (Zeros::Adaptive, "adaptive", "Adaptive"),
        (Zeros::Pseudo, "pseudo", "Add 0.5"),
        (Zeros::Impute, "impute", "Impute by depth"),
    ];
    vec![
        Setting::<Options>::choice("zeros", "What to do with zeros", &zeros, |options| &mut options.zeros)
            .labelled("Zeros"),
        Setting::<Options>::flag(
            "winsorise",
            "Cap each feature's shares at their 97th percentile",
            |options| &mut options.winsorise,
        )
        .labelled("Winsorise"),
    ]
}

pub fn statements() -> Vec<Statement> {
    vec![Statement::new(
        "Markers were found by LinDA [], reimplemented after the R package LinDA 0.2.0.",
        &[PAPER],
    )]
}

impl linear::Remark for Remark {
    fn is_caution(&self) -> bool {
        false
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Winsorised => "Each feature's shares were capped at their 97th percentile.",
            Self::Imputed => "Zeros were imputed in proportion to each sample's depth.",
            Self::PseudoCount => "A pseudo-count of 0.5 was added to every count.",
        })
    }
}
