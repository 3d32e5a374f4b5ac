//! A study and a [`Spec`] give a [`Report`].
//!
//! The work is cut into [`Batch`]es that any worker can run. The report is the same however they
//! are shared out.

mod batch;
mod chance;
mod report;
mod spec;
mod test;
pub mod wording;

pub use batch::{Batch, FeatureResult, GroupResult};
pub use chance::Chance;
pub use report::{Direction, QUOTED_FDR, RankCount, Report};
pub use spec::Spec;
pub use test::Test;

use crate::prepare::{Outline, PrepareError, prepare};
use crate::study::Study;

/// An analysis that is ready to run.
pub struct Plan {
    pub outline: Outline,
    /// Together they hold the outline's features, in order.
    pub batches: Vec<Batch>,
}

impl Plan {
    /// # Errors
    /// Fails if the settings do not fit the study, or leave nothing to compare.
    pub fn new(study: &Study, spec: &Spec) -> Result<Self, PrepareError> {
        spec.check()?;
        let prepared = prepare(study, &spec.recipe, spec.seed)?;
        let batches =
            prepared.values.iter().flat_map(|values| Batch::cut(values, &prepared.outline, spec)).collect();
        Ok(Self { outline: prepared.outline, batches })
    }
}
