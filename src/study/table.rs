//! The feature table and the kind of values it holds.

use serde::{Deserialize, Serialize};

use super::{Sparse, Taxonomy};

/// No count is larger, which keeps every sum of counts within 64 bits.
pub const MOST_READS: f64 = 1e12;

#[derive(Debug, Clone)]
pub struct Table {
    pub features: Vec<String>,
    pub samples: Vec<String>,
    /// A row for each feature and a column for each sample.
    pub values: Sparse,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Counts,
    Proportions,
    Percent,
    /// Any other unit, such as RPK, CPM or log ratios.
    Other,
}

impl Kind {
    /// Judges by the largest sample total within a rank, since filtering can only lower a total.
    pub fn guess(values: &Sparse, taxonomy: &Taxonomy) -> Self {
        const ROUNDING: f64 = 1.05;
        if values.has_only_counts() {
            return Self::Counts;
        }
        let largest_total = taxonomy.totals_by_rank(values).into_iter().flatten().fold(0.0, f64::max);
        if values.has_negative_values() || largest_total > 100.0 * ROUNDING {
            Self::Other
        } else if largest_total > ROUNDING {
            Self::Percent
        } else {
            Self::Proportions
        }
    }

    /// The total of a complete sample, for values that are already relative.
    pub fn whole(self) -> Option<f64> {
        match self {
            Self::Proportions => Some(1.0),
            Self::Percent => Some(100.0),
            Self::Counts | Self::Other => None,
        }
    }
}
