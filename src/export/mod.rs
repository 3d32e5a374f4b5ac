//! A report as tables: for files at full precision, and for the page in rounded form.

mod columns;
mod detail;
mod listing;
mod tsv;

pub use detail::FeatureDetail;
pub use listing::{FilteredMatches, Heading, ListedRow, Query, Show};
pub use tsv::{Names, write_tsv};
