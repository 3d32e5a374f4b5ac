//! Numerical building blocks: sorted samples, selection among their pairs, least squares and seeded random streams.

mod least_squares;
mod matrix;
mod normal_equations;
mod pair_matrix;
mod pair_ratios;
mod pairs;
pub mod random;
pub mod rounding;
mod sorted;
mod text_order;
pub mod vector;

pub use least_squares::LeastSquares;
pub use matrix::pseudo_inverse;
pub use normal_equations::NormalEquations;
pub use pair_ratios::RatiosBelowOne;
pub use pairs::Pairs;
pub use sorted::Sorted;
pub use text_order::sort_by_text;
