//! A report as tables: for files at full precision, and for the page in rounded form.

mod columns;
mod detail;
mod listing;
mod results;
mod sheet;

pub use detail::FeatureDetail;
pub use listing::{FilteredMatches, Heading, ListedRow, Query, Show};
pub use sheet::{Cell, Names, Sheet};
