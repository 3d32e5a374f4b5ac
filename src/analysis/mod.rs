//! A study and a [`Spec`] give an [`Analysis`], which has a [`Report`] for each contrast.
//!
//! Everything here is typed and holds no prose, apart from each method's own account of its work.

mod calls;
mod chance;
mod common_shift;
mod contender;
pub mod rediscovery;
mod report;
mod run;
pub mod scales;
mod spec;

use std::sync::Arc;

pub use self::calls::{Call, CalledFeature, Calls};
pub use self::chance::Chance;
pub use self::common_shift::CommonShift;
pub use self::contender::Contender;
pub use self::report::{QUOTED_FDR, RankCount, Report};
pub use self::run::{Assignment, Extent, Run, Work};
pub use self::spec::Spec;

#[derive(Debug, Clone)]
pub struct Analysis {
    /// There is at least one report.
    pub reports: Vec<Arc<Report>>,
}
