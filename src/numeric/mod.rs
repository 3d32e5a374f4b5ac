//! Sorted samples, selection among their pairs, and seeded random streams.

mod matrix;
mod pair_matrix;
mod pair_ratios;
mod pairs;
pub mod random;
mod sorted;
pub mod text;

pub use matrix::pseudo_inverse;
pub use pair_ratios::RatiosBelowOne;
pub use pairs::Pairs;
pub use sorted::Sorted;
