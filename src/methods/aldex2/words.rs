//! How ALDEx2 and its options are named and described.

use std::fmt;

use super::{Options, Remark};
use crate::methods::{Statement, linear};
use crate::setting::{Form, Setting};
use crate::text::significant;

const PAPER: &str = "Fernandes AD, et al. (2014). Unifying the analysis of high-throughput sequencing datasets. Microbiome 2:15.";
const SCALE_PAPER: &str = "Nixon MP, Gloor GB, Silverman JD (2025). Incorporating scale uncertainty in microbiome and gene expression analysis as an extension of normalization. Genome Biol 26.";
pub const QUANTITY: &str = "ratio to the geometric mean";

pub fn settings() -> Vec<Setting<Options>> {
    vec![
        Setting::<Options>::name(
            "load",
            "Take the scale from this column of measured total loads",
            Form::NumericColumn,
            |options| &mut options.load,
        )
        .labelled("Scale from")
        .hinted("Without a column of measured loads, the scale is that of the CLR."),
        Setting::<Options>::number(
            "gamma",
            "The uncertainty of the scale, or of the loads, in natural logs",
            0.0..=10.0,
            |options| &mut options.gamma,
        )
        .labelled("Scale uncertainty (gamma)")
        .hinted("Its authors suggest 0.5."),
        Setting::<Options>::number("instances", "Monte Carlo instances", 1..=2048, |options| {
            &mut options.instances
        })
        .labelled("Monte Carlo instances"),
    ]
}

pub fn statements(options: &Options) -> Vec<Statement> {
    let has_scale_model = options.gamma > 0.0 || options.load.is_some();
    let papers = if has_scale_model { &[PAPER, SCALE_PAPER][..] } else { &[PAPER] };
    let cited = "[]".repeat(papers.len());
    vec![Statement::new(
        format!("Markers were found by ALDEx2 {cited}, reimplemented after the R package ALDEx2 1.38."),
        papers,
    )]
}

impl linear::Remark for Remark {
    fn is_caution(&self) -> bool {
        false
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { options, seed, is_two_groups } = self;
        let test =
            if *is_two_groups { "Welch's t-test, and the effect is diff.btw" } else { "a linear model" };
        write!(
            out,
            "Each of {} Monte Carlo instances (seed {seed}) was tested by {test}. ",
            options.instances
        )?;
        let gamma = significant(options.gamma, 3);
        match options.load {
            Some(_) => write!(out, "Scale is the measured load, with an error of {gamma} in natural logs."),
            None if options.gamma > 0.0 => {
                write!(out, "Scale is that of the CLR, with an uncertainty (gamma) of {gamma}.")
            }
            None => write!(out, "Scale is that of the CLR, taken as certain."),
        }
    }
}
