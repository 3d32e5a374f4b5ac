//! Results as tables: at full precision for files, and rounded for the page.

mod columns;
mod detail;
mod listing;
mod query;
mod results;
mod sheet;

pub use detail::FeatureDetail;
pub use listing::{Heading, ListedRow};
pub use query::{FilteredMatches, Query, Search, Show};
pub use sheet::{Cell, Names, Sheet};
