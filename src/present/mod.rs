//! All that a person reads or sees: words, tables, charts, and the exhibits that put them together.
//!
//! The page and the command show the same things, since both take them from here.

pub mod exhibits;
pub mod plot;
pub mod tables;
mod views;
pub mod words;

pub use self::views::{ChartKind, Views};
