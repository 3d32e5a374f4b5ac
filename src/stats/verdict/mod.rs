//! The default verdict: which features differ, with the false discovery rate held by shuffled labels.
//!
//! 1. Each sample gets four [`Score`]s for each feature. No score looks at the labels.
//! 2. The test group's sum of each score is standardised by its mean and spread over shuffles, which gives a z.
//!    A feature's [`Evidence`] is its largest |z|, where all scores but the amount give up 0.25.
//! 3. The same shuffles are applied to every feature, and their evidence is pooled in a [`Chance`].
//! 4. [`q_values`] sets the features that reach a strength by chance against those that truly reach it, for
//!    higher and lower features apart. This is the discrete false discovery rate of Jiang and others (2017),
//!    taken in each direction.
//!
//! Features can be scored in any batches and in any order, as sums and counts are integers.
//!
//! ```
//! use hlebox::stats::Layout;
//! use hlebox::stats::verdict::{Measure, Scorer, Shuffles, q_values};
//!
//! let shuffles = Shuffles::new(&Layout::plain(6, 6), &[], 1, 7);
//! let mut scorer = Scorer::new(&shuffles, Measure::Amounts);
//! // The feature is in all six test samples, and in no reference sample.
//! let places = [0, 1, 2, 3, 4, 5];
//! let evidence = [scorer.score(&places, &[4.0, 9.0, 2.0, 5.0, 7.0, 3.0], &places)];
//! let significance = q_values(&evidence, &scorer.finish());
//!
//! assert_eq!(evidence[0].sign, 1);
//! assert!(significance[0].q < 0.01);
//! ```

mod chance;
mod labellings;
mod moments;
mod scorer;
mod scores;
mod shuffles;
mod significance;
#[cfg(test)]
mod tests;

pub use chance::Chance;
pub use scorer::{Evidence, Scorer};
pub use scores::{Measure, Score};
pub use shuffles::Shuffles;
pub use significance::{Significance, family_q_values, markers_by_chance, q_values};
