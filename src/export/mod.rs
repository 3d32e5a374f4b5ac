//! A report as tables: for files at full precision, and for the page in rounded form.

mod columns;
mod command;
mod detail;
mod listing;
mod methods;
mod results;
mod sheet;

pub use command::command;
pub use detail::FeatureDetail;
pub use listing::{FilteredMatches, Heading, ListedRow, Query, Show};
pub use methods::methods;
pub use sheet::{Cell, Names, Sheet};
