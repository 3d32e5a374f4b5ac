//! The choices that turn a table into the values that are compared.

use serde::{Deserialize, Serialize};

use super::Rarefy;
use crate::study::Rank;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Preparation {
    /// Whether host, organelle, PhiX and unclassified reads stay in the table and its totals.
    pub keep_host: bool,
    /// By default the table is taken as given, with all of its ranks.
    pub rank: Option<Rank>,
    /// Whether a model fits stacked ranks as one table, though that counts each read once for each rank.
    pub joint_ranks: bool,
    /// A sample with fewer reads is left out. By default, one is left out if it is far below the study's others.
    pub min_reads: Option<u32>,
    pub rarefy: Rarefy,
    /// The least share of the compared samples that a tested feature is present in.
    pub min_prevalence: f64,
    pub drop_unclassified: bool,
    /// By default values are shares, or are taken as given if some are negative.
    pub scale: Option<Scale>,
    /// The feature that the scales `alr` and `reference` divide by.
    pub denominator: Option<String>,
    /// The denominator's known abundance, for a spike-in. It is a number, or the name of a column of them.
    pub spike: Option<String>,
    /// The column of measured total loads.
    pub load: Option<String>,
    /// Whether values are divided by their efficiencies, if the study has any.
    pub calibrate: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Scale {
    /// Each value is a share of its sample's total.
    Tss,
    /// Each value is the plain ratio to the geometric mean of the common features. Zeros stay zeros.
    Typical,
    /// Values are taken as given.
    None,
    /// Each value is the log2 ratio to the geometric mean of the tested features.
    Clr,
    /// Each value is the log2 ratio to the denominator.
    Alr,
    /// Each value is the share times the measured total load, which is taken to be that of the community.
    Load,
    /// Each value is the plain ratio to the denominator, times its known abundance.
    Reference,
}

impl Scale {
    pub const ALL: [Self; 7] =
        [Self::Tss, Self::Typical, Self::None, Self::Clr, Self::Alr, Self::Reference, Self::Load];

    pub fn is_log_ratio(self) -> bool {
        matches!(self, Self::Clr | Self::Alr)
    }

    /// Whether it needs a feature or a column to be named.
    pub fn needs_a_name(self) -> bool {
        self.has_denominator() || self == Self::Load
    }

    pub fn has_denominator(self) -> bool {
        matches!(self, Self::Alr | Self::Reference)
    }
}

impl Default for Preparation {
    fn default() -> Self {
        Self {
            keep_host: false,
            rank: None,
            joint_ranks: false,
            min_reads: None,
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
