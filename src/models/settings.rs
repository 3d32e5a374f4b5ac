//! The methods, and the options of the models. The defaults are those of the R packages.

use serde::{Deserialize, Serialize};

use crate::stats::adjust::Adjustment;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Method {
    #[default]
    Hle,
    Ancombc2,
    Linda,
    Aldex2,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Hle, Self::Ancombc2, Self::Linda, Self::Aldex2];

    pub fn name(self) -> &'static str {
        ["HLE-CI", "ANCOM-BC2", "LinDA", "ALDEx2"][self as usize]
    }

    pub fn id(self) -> &'static str {
        ["hle", "ancombc2", "linda", "aldex2"][self as usize]
    }

    pub fn log_base(self) -> f64 {
        if self == Self::Ancombc2 { std::f64::consts::E } else { 2.0 }
    }

    /// ALDEx2 takes Holm's for its linear model, and BH for two groups.
    pub fn usual_adjustment(self, is_two_groups: bool) -> Adjustment {
        match self {
            Self::Hle => Adjustment::None,
            Self::Linda => Adjustment::Bh,
            Self::Aldex2 if is_two_groups => Adjustment::Bh,
            Self::Ancombc2 | Self::Aldex2 => Adjustment::Holm,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModelSettings {
    /// By default the method's usual one.
    pub adjustment: Option<Adjustment>,
    /// Fit stacked ranks as one table, as the HLE-CI paper did, though that counts each read many times.
    pub joint_ranks: bool,
    pub structural_zeros: StructuralZeros,
    pub sensitivity: Sensitivity,
    pub zeros: Zeros,
    /// LinDA caps each feature's shares at their 97th percentile.
    pub winsorise: bool,
    /// ALDEx2's uncertainty of scale, as a standard deviation in natural logs.
    pub gamma: f64,
    pub instances: u32,
}

/// When ANCOM-BC2 takes a feature for truly absent from a group, and does not test it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum StructuralZeros {
    Off,
    Absent,
    /// Also when the lower 95% bound of its prevalence is not above zero.
    Bound,
}

/// How ANCOM-BC2 checks that a finding does not rest on the treatment of zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Sensitivity {
    /// The rule of ANCOMBC 2.8.
    Replace,
    /// The rule of ANCOMBC 2.10 and later.
    Refit,
    Off,
}

/// What LinDA does with zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Zeros {
    /// Imputes if depth goes with any term, else adds a pseudo-count.
    Adaptive,
    Pseudo,
    Impute,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            adjustment: None,
            joint_ranks: false,
            structural_zeros: StructuralZeros::Off,
            sensitivity: Sensitivity::Replace,
            zeros: Zeros::Adaptive,
            winsorise: false,
            gamma: 0.0,
            instances: 128,
        }
    }
}
