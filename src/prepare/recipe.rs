//! The choices that decide which values are compared.

use serde::{Deserialize, Serialize};

use super::{Design, PrepareError};
use crate::study::Rank;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    /// The metadata column; by default the only one that fits.
    pub group: Option<String>,
    /// By default a control-like label, else the first in sorted order.
    pub reference: Option<String>,
    /// By default every other group, each in a contrast of its own.
    pub test: Option<String>,
    /// Compare every group with every other, not only with the reference.
    pub all_pairs: bool,
    /// Columns and labels. A sample stays if it has one of the labels listed for each column.
    pub subset: Vec<(String, String)>,
    /// The IDs of samples that the user left out.
    pub excluded: Vec<String>,
    pub design: Design,
    /// By default the table as given, all its ranks.
    pub rank: Option<Rank>,
    pub rarefy: Rarefy,
    pub min_prevalence: f64,
    pub drop_unclassified: bool,
    /// By default proportions, or the values as given if some are negative.
    pub scale: Option<Scale>,
    /// The feature that the scales `alr` and `reference` divide by.
    pub denominator: Option<String>,
    /// The denominator's known abundance, for a spike-in: a number, or a column of them.
    pub spike: Option<String>,
    /// The column of measured total loads.
    pub load: Option<String>,
    /// Divide by the efficiencies, if the study has any.
    pub calibrate: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Rarefy {
    /// Only if depth differs between the groups.
    Auto,
    None,
    Depth(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Scale {
    /// Each value as a share of its sample's total.
    Tss,
    /// As given.
    None,
    /// The log2 ratio to the geometric mean of the tested features.
    Clr,
    /// The log2 ratio to the denominator.
    Alr,
    /// The share times the measured total load.
    Load,
    /// The plain ratio to the denominator, times its known abundance.
    Reference,
}

impl Scale {
    pub const ALL: [Self; 6] = [Self::Tss, Self::None, Self::Clr, Self::Alr, Self::Reference, Self::Load];

    pub fn title(self) -> &'static str {
        ["Share (TSS)", "As given", "CLR", "ALR", "Measured load", "Ratio to reference"][self as usize]
    }

    pub fn is_log_ratio(self) -> bool {
        matches!(self, Self::Clr | Self::Alr)
    }

    pub fn has_denominator(self) -> bool {
        matches!(self, Self::Alr | Self::Reference)
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            group: None,
            reference: None,
            test: None,
            all_pairs: false,
            subset: Vec::new(),
            excluded: Vec::new(),
            design: Design::default(),
            rank: None,
            rarefy: Rarefy::Auto,
            min_prevalence: 0.1,
            drop_unclassified: false,
            scale: None,
            denominator: None,
            spike: None,
            load: None,
            calibrate: true,
        }
    }
}

impl Recipe {
    pub(crate) fn check(&self) -> Result<(), PrepareError> {
        let is_whole =
            !matches!(self.rarefy, Rarefy::Depth(depth) if !(depth >= 1.0 && depth.fract() == 0.0));
        PrepareError::unless([
            (
                (0.0..=1.0).contains(&self.min_prevalence),
                "the minimum prevalence is a fraction from 0 to 1, such as 0.1",
            ),
            (is_whole, "the depth to rarefy to is a whole number of reads, at least 1"),
        ])
    }
}
