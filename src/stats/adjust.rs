//! Adjusting a family of p-values for multiple testing.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Adjustment {
    #[default]
    None,
    /// Benjamini-Hochberg, which bounds the false discovery rate.
    Bh,
    /// Holm, which bounds the chance of any false finding.
    Holm,
}

/// One value for each way of adjusting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ByAdjustment<T>([T; Adjustment::ALL.len()]);

impl<T> ByAdjustment<T> {
    pub fn new(value: impl FnMut(Adjustment) -> T) -> Self {
        Self(Adjustment::ALL.map(value))
    }
}

impl<T> Index<Adjustment> for ByAdjustment<T> {
    type Output = T;

    fn index(&self, adjustment: Adjustment) -> &T {
        &self.0[adjustment as usize]
    }
}

impl<T> IndexMut<Adjustment> for ByAdjustment<T> {
    fn index_mut(&mut self, adjustment: Adjustment) -> &mut T {
        &mut self.0[adjustment as usize]
    }
}

impl Adjustment {
    pub const ALL: [Self; 3] = [Self::None, Self::Bh, Self::Holm];

    /// Returns the adjusted p-values. An undefined test (NaN) counts in the family as if p were 1, and stays NaN.
    pub fn apply(self, p_values: Vec<f64>) -> Vec<f64> {
        let family_size = p_values.len();
        self.apply_within(p_values, family_size)
    }

    /// Adjusts the smallest p-values of a family of `family_size` tests. The p-values that are not given are taken
    /// as 1.
    pub fn apply_within(self, mut p_values: Vec<f64>, family_size: usize) -> Vec<f64> {
        if self == Self::None {
            return p_values;
        }
        let family_size = family_size as f64;
        let mut ascending: Vec<(f64, usize)> =
            p_values.iter().copied().zip(0..).filter(|(p, _)| *p < 1.0).collect();
        // Floats that are not negative sort as their bits do, and integers sort faster.
        ascending.sort_unstable_by_key(|(p, _)| p.to_bits());
        let ranked = ascending.into_iter().enumerate();
        if self == Self::Bh {
            let mut bound = 1.0_f64;
            for (rank, (p, index)) in ranked.rev() {
                bound = bound.min(p * family_size / (rank + 1) as f64);
                p_values[index] = bound;
            }
        } else {
            let mut bound = 0.0_f64;
            for (rank, (p, index)) in ranked {
                bound = bound.max(p * (family_size - rank as f64)).min(1.0);
                p_values[index] = bound;
            }
        }
        p_values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_undefined_test_enlarges_the_family_and_stays_undefined() {
        let p_values = vec![0.25, f64::NAN, 0.0625, 0.0703125];
        let bh = Adjustment::Bh.apply(p_values.clone());
        assert_eq!([bh[0], bh[2], bh[3]], [1.0 / 3.0, 0.140625, 0.140625]);
        let holm = Adjustment::Holm.apply(p_values);
        assert_eq!([holm[0], holm[2], holm[3]], [0.5, 0.25, 0.25]);
        assert!(bh[1].is_nan() && holm[1].is_nan());
    }
}
