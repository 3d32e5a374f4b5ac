//! Sorted samples, selection among their pairs, and seeded random streams.

mod pair_matrix;
mod pairs;
pub mod random;
mod sorted;
pub mod text;

pub use pairs::Pairs;
pub use sorted::Sorted;
