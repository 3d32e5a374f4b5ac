//! From a study and a cohort to the values that a method compares. The steps are the removal of reads that are not of
//! the community, then rank, depth, calibration, filter and scale.

pub mod calibration;
mod community;
mod composition;
mod counts;
mod depth;
mod filter;
mod preparation;
pub mod rarefy;
mod relative;
mod removed;
mod scaled;
mod scaling;
mod typical;
mod values;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::calibration::Calibrated;
pub use self::community::{Community, CommunityContrast, Sample};
pub use self::counts::CohortCounts;
pub use self::depth::{Equalised, Rarefy};
pub use self::filter::{Feature, Features, Filtered, ranks};
pub use self::preparation::{Preparation, Scale};
use self::removed::Recorder;
pub use self::removed::{Removed, RemovedPart};
use self::scaling::Scaling;
pub use self::scaling::{AppliedScale, denominators};
pub use self::values::{LogRatio, Values};
use crate::design::{Cohort, Contrast, Design, Imbalance, Reason, Refusal};
use crate::stats::{Layout, ValueKind};
use crate::study::{Kind, Rank, Removal, Study};

/// A batch holds about this many values, which is a few milliseconds of work.
const BATCH_VALUES: usize = 24_000;
/// Each batch draws its own copy of the shuffles, which must cost little beside its features.
const VALUES_PER_SAMPLE: usize = 40;

/// What a method wants to be given.
#[derive(Debug, Clone, PartialEq)]
pub enum Needs {
    /// Each contrast by itself, with depth equalised and on the chosen scale, and with the covariates as strata.
    ScaledValues,
    /// The raw counts of all groups together, with the covariates as variables and perhaps a column of total loads.
    /// With `unsummed`, features that are summed to a rank come with the features that they were summed from.
    RawCounts { loads: Option<String>, unsummed: bool },
}

pub struct Prepared {
    pub contrasts: Vec<PreparedContrast>,
    pub data: Dataset,
}

/// What is compared in one contrast, and each step that was taken on the way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PreparedContrast {
    pub contrast: Contrast,
    /// The samples that were analysed together. A model's cohort holds the other groups too.
    pub cohort: Cohort,
    /// The arrangement of the two groups' own values.
    pub layout: Layout,
    pub imbalances: Vec<Imbalance>,
    pub table_kind: Kind,
    /// Whether the method was given raw counts. The scale then applies only to the values that are drawn.
    pub is_raw: bool,
    pub scale: AppliedScale,
    pub calibrated: Option<Calibrated>,
    pub equalised: Equalised,
    pub features: Features,
}

/// The numbers that a method works on. They name no feature, and can be sent to any worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dataset {
    pub contrasts: Vec<ContrastValues>,
    /// This is present if the method needs raw counts.
    pub counts: Option<CohortCounts>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ContrastValues {
    pub layout: Layout,
    pub kind: ValueKind,
    /// Together these hold the tested features, in order.
    pub batches: Vec<Arc<Values>>,
}

impl ContrastValues {
    fn new(layout: Layout, kind: ValueKind, by_rank: Vec<Values>) -> Self {
        let mut batches = Vec::new();
        for values in by_rank {
            let size = BATCH_VALUES.max(VALUES_PER_SAMPLE * values.cells.width());
            batches.extend(values.split(size).map(Arc::new));
        }
        Self { layout, kind, batches }
    }
}

/// Chooses the cohort and prepares its values.
///
/// # Errors
/// Fails if the settings do not fit the study, or leave nothing to compare.
pub fn prepare(
    study: &Study,
    design: &Design,
    preparation: &Preparation,
    needs: &Needs,
    seed: u32,
) -> Result<Prepared, Refusal> {
    let removal = removal(study, preparation);
    let removal = removal.as_ref();
    let mut prepared = match needs {
        Needs::ScaledValues => scaled::prepare(&Preparer::after(study, removal, design, preparation, seed)?)?,
        Needs::RawCounts { loads, unsummed } => {
            let scale = loads.as_ref().map(|_| Scale::Load);
            let preparation = Preparation { scale, load: loads.clone(), ..preparation.clone() };
            counts::prepare(&Preparer::after(study, removal, design, &preparation, seed)?, *unsummed)?
        }
    };
    if let Some(removal) = removal {
        let recorder = Recorder { original: study, removal, design };
        prepared.contrasts.iter_mut().for_each(|contrast| recorder.add_to(contrast));
    }
    Ok(prepared)
}

/// Chooses the cohort and prepares its whole community, for the measures of diversity.
///
/// # Errors
/// Fails if the settings do not fit the study, or the table has negative values.
pub fn community(
    study: &Study,
    design: &Design,
    preparation: &Preparation,
    seed: u32,
) -> Result<Community, Refusal> {
    let Some(removal) = removal(study, preparation) else {
        return Community::new(study, design, preparation, seed);
    };
    let mut community = Community::new(&removal.study, design, preparation, seed)?;
    community.removed = Recorder { original: study, removal: &removal, design }.among(&community.cohort);
    Ok(community)
}

fn removal(study: &Study, preparation: &Preparation) -> Option<Removal> {
    if preparation.keep_host { None } else { Removal::of(study) }
}

/// What every way of preparing a study starts from.
struct Preparer<'a> {
    /// The reads that are not of the community have left it already.
    study: &'a Study,
    design: &'a Design,
    preparation: &'a Preparation,
    seed: u32,
    ranks: Vec<Rank>,
    scaling: Scaling,
    /// The library size of each of the study's samples.
    depths: Vec<f64>,
    /// The samples that have what the design and the scale need. They are not arranged yet.
    cohort: Cohort,
}

impl<'a> Preparer<'a> {
    /// Starts from a study that has nothing more to be removed.
    fn new(
        study: &'a Study,
        design: &'a Design,
        preparation: &'a Preparation,
        seed: u32,
    ) -> Result<Self, Refusal> {
        Self::after(study, None, design, preparation, seed)
    }

    /// Starts from what a removal left of a study.
    fn after(
        original: &'a Study,
        removal: Option<&'a Removal>,
        design: &'a Design,
        preparation: &'a Preparation,
        seed: u32,
    ) -> Result<Self, Refusal> {
        let study = removal.map_or(original, |removal| &removal.study);
        let mut cohort = Cohort::choose(study, design)?;
        let ranks = ranks(study, preparation.rank)?;
        let scaling = Scaling::new(original, removal, preparation, &ranks)?;
        let depths = study.depths_among(&ranks);
        cohort.retain(study, Reason::NoReads, |member| scaling.is_signed || depths[member.sample] > 0.0)?;
        depth::drop_failed_libraries(study, &mut cohort, &depths, preparation.min_reads)?;
        scaling.admit(study, &mut cohort)?;
        Ok(Self { study, design, preparation, seed, ranks, scaling, depths, cohort })
    }
}
