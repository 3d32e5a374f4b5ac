//! The feature table and the kind of values it holds.

use serde::{Deserialize, Serialize};

use super::Sparse;

/// No count is larger, which keeps every sum of counts within 64 bits.
pub const MOST_READS: f64 = 1e12;

#[derive(Debug, Clone)]
pub struct Table {
    pub features: Vec<String>,
    pub samples: Vec<String>,
    /// A row for each feature and a column for each sample.
    pub values: Sparse,
}

impl Table {
    pub fn has_negative_values(&self) -> bool {
        self.values.values().iter().fold(false, |found, &value| found | (value < 0.0))
    }

    pub fn has_only_counts(&self) -> bool {
        // Adding 2^52 rounds to a whole number without a call, so that a chunk is checked in parallel.
        const ROUNDER: f64 = (1_u64 << 52) as f64;
        let is_count =
            |value: f64| (value > 0.0) & (value <= MOST_READS) & (value + ROUNDER - ROUNDER == value);
        self.values
            .values()
            .chunks(1024)
            .all(|chunk| chunk.iter().fold(true, |all, &value| all & is_count(value)))
    }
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
    pub fn guess(table: &Table, largest_total: f64) -> Self {
        const ROUNDING: f64 = 1.05;
        if table.has_only_counts() {
            Self::Counts
        } else if table.has_negative_values() || largest_total > 100.0 * ROUNDING {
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
