//! The choices that decide which values are compared.

use serde::{Deserialize, Serialize};

use super::PrepareError;
use crate::study::Rank;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    /// The metadata column; by default the only one that fits.
    pub group: Option<String>,
    /// By default a control-like label, else the first in sorted order.
    pub reference: Option<String>,
    pub test: Option<String>,
    /// By default the table as given, all its ranks.
    pub rank: Option<Rank>,
    pub rarefy: Rarefy,
    pub min_prevalence: f64,
    pub drop_unclassified: bool,
    /// By default proportions, or the values as given if some are negative.
    pub scale: Option<Scale>,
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
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            group: None,
            reference: None,
            test: None,
            rank: None,
            rarefy: Rarefy::Auto,
            min_prevalence: 0.1,
            drop_unclassified: false,
            scale: None,
        }
    }
}

impl Recipe {
    pub(super) fn check(&self) -> Result<(), PrepareError> {
        if !(0.0..=1.0).contains(&self.min_prevalence) {
            return Err(PrepareError::OutOfRange(
                "the minimum prevalence is a fraction from 0 to 1, such as 0.1",
            ));
        }
        if matches!(self.rarefy, Rarefy::Depth(depth) if !(depth >= 1.0 && depth.fract() == 0.0)) {
            return Err(PrepareError::OutOfRange(
                "the depth to rarefy to is a whole number of reads, at least 1",
            ));
        }
        Ok(())
    }
}
