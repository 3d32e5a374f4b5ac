//! Diversity within and between samples, and whether the groups can be told apart. Values equal scikit-bio's.

pub mod alpha;
mod distance;
mod ordination;
pub mod permutation;
mod phylogeny;
pub mod roc;
pub mod separability;
mod triangle;

pub use self::distance::{Metric, aitchison};
pub use self::ordination::Ordination;
pub use self::phylogeny::Phylogeny;
pub use self::triangle::Triangle;

/// The most samples that distances are measured between, since memory grows with the square of their number.
pub const MOST_SAMPLES: usize = 4000;
