//! How ANCOM-BC2 and its options are named and described.

use std::fmt;

use super::{Options, Remark, Sensitivity, StructuralZeros};
use crate::methods::{Statement, linear};
use crate::setting::Setting;
use crate::text::counted;

const PAPER: &str = "Lin H, Peddada SD (2024). Multigroup analysis of compositions of microbiomes with covariate adjustments and repeated measures. Nat Methods 21:83-91.";
pub const QUANTITY: &str = "bias-corrected abundance";

pub fn settings() -> Vec<Setting<Options>> {
    let checks = [
        (Sensitivity::Refit, "refit", "As version 2.10"),
        (Sensitivity::Replace, "replace", "As version 2.8"),
        (Sensitivity::Off, "off", "Off"),
    ];
    let zeros = [
        (StructuralZeros::Off, "off", "Off"),
        (StructuralZeros::Absent, "absent", "Absent from a group"),
        (StructuralZeros::Bound, "bound", "Nearly absent too"),
    ];
    vec![
        Setting::<Options>::choice(
            "sensitivity",
            "Check each marker by refitting with pseudo-counts, as the R package does since version 2.10, or by replacing the zeros, as 2.8 does",
            &checks,
            |options| &mut options.sensitivity,
        )
        .labelled("Sensitivity check"),
        Setting::<Options>::choice(
            "structural-zeros",
            "Do not test a feature that a group lacks, or whose prevalence there has a lower bound of zero",
            &zeros,
            |options| &mut options.structural_zeros,
        )
        .labelled("Structural zeros"),
    ]
}

pub fn statements(options: &Options) -> Vec<Statement> {
    let model = "Markers were found by ANCOM-BC2 [], reimplemented after the R package ANCOMBC 2.8.";
    let zeros = match options.structural_zeros {
        StructuralZeros::Off => None,
        StructuralZeros::Absent => {
            Some("Features absent from a group were taken as structural zeros and not tested.")
        }
        StructuralZeros::Bound => Some(
            "Features absent from a group, or with a lower prevalence bound of zero there, were taken as structural zeros and not tested.",
        ),
    };
    [Statement::new(model, &[PAPER])].into_iter().chain(zeros.map(|text| Statement::new(text, &[]))).collect()
}

impl linear::Remark for Remark {
    fn is_caution(&self) -> bool {
        !matches!(self, Self::Checked(_) | Self::Unsummed { .. })
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FewFeatures { least } => {
                write!(out, "The bias is estimated from fewer than {least} features, which is unsure.")
            }
            Self::SmallGroup { least } => {
                write!(out, "A group has fewer than {least} samples, so the variances are unsure.")
            }
            Self::Standardised => write!(
                out,
                "Numeric covariates were standardised: at their own size the R package loses part of the model."
            ),
            Self::Unsummed { features } => write!(
                out,
                "As in the R package, the bias was estimated before summing to this rank, on the {} that passed the prevalence filter.",
                counted(*features, "feature")
            ),
            Self::Checked(Sensitivity::Replace) => write!(
                out,
                "The sensitivity check is that of ANCOMBC 2.8: the verdict must stand with zeros replaced by each of 0.01 to 0.5."
            ),
            Self::Checked(Sensitivity::Refit) => write!(
                out,
                "The sensitivity check is that of ANCOMBC 2.10: the verdict must stand with 0.1, 0.5 and 1 added to every count."
            ),
            Self::Checked(Sensitivity::Off) => {
                write!(out, "There was no check of sensitivity to pseudo-counts.")
            }
        }
    }
}
