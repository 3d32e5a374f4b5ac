//! A study and a [`Spec`] give an [`Analysis`]: a [`Report`] for each contrast.
//!
//! The work is cut into [`Batch`]es that any worker can run. The reports are the same however they
//! are shared out.

mod batch;
mod calls;
mod chance;
mod family;
mod feature;
mod report;
mod spec;
mod steps;
mod test;
pub mod wording;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::batch::Batch;
pub use self::calls::{Call, CalledFeature, Calls};
pub use self::chance::Chance;
use self::family::Family;
pub use self::feature::{FeatureResult, GroupResult, Nature, PValues, Tester};
pub use self::report::{Direction, QUOTED_FDR, RankCount, Report};
pub use self::spec::Spec;
pub use self::test::Test;
use crate::prepare::{Outline, PrepareError, Prepared, Units, contrasts, kinship, prepare};
use crate::stats::shuffle::SHUFFLES;
use crate::study::{Note, Study};

/// An analysis that is ready to run.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    /// One for each contrast.
    pub outlines: Vec<Outline>,
    /// Together they hold each outline's features, in order.
    pub batches: Vec<Batch>,
}

/// The values of each contrast. Of several, one that has nothing to compare is named and passed over.
///
/// # Errors
/// Fails if the settings do not fit the study, or say nothing of repeated samples that it has.
pub fn prepare_all(study: &Study, spec: &Spec) -> Result<Vec<Prepared>, PrepareError> {
    spec.check()?;
    let (recipe, mut notes) = (&spec.recipe, Vec::new());
    let contrasts = contrasts(study, recipe)?;
    match (recipe.design.units == Units::Unsaid).then(|| kinship(study, recipe, &contrasts)).flatten() {
        Some(kinship) if kinship.repeated => return Err(PrepareError::Repeated(Box::new(kinship))),
        Some(kinship) => {
            notes.push(Note::warning(format!("{} They were compared as unpaired.", kinship.finding)))
        }
        None => {}
    }
    let (mut prepared, mut last_error) = (Vec::new(), None);
    for contrast in &contrasts {
        match prepare(study, recipe, contrast, spec.seed) {
            Ok(values) => prepared.push(values),
            Err(error @ (PrepareError::EmptyGroup { .. } | PrepareError::NoFeatures(_))) => {
                notes.push(Note::warning(format!(
                    "{} was not compared with {}. {error}",
                    contrast.test, contrast.reference
                )));
                last_error = Some(error);
            }
            Err(error) => return Err(error),
        }
    }
    prepared.iter_mut().for_each(|prepared| prepared.outline.notes.extend(notes.iter().cloned()));
    last_error.filter(|_| prepared.is_empty()).map_or(Ok(prepared), Err)
}

impl Plan {
    /// # Errors
    /// As [`prepare_all`].
    pub fn new(study: &Study, spec: &Spec) -> Result<Self, PrepareError> {
        let mut plan = Self { outlines: Vec::new(), batches: Vec::new() };
        for (contrast, Prepared { outline, values }) in prepare_all(study, spec)?.into_iter().enumerate() {
            plan.batches
                .extend(values.into_iter().flat_map(|values| Batch::cut(&values, contrast, &outline, spec)));
            plan.outlines.push(outline);
        }
        Ok(plan)
    }
}

#[derive(Debug, Clone)]
pub struct Analysis {
    /// There is at least one.
    pub reports: Vec<Arc<Report>>,
}

impl Analysis {
    /// `results` holds what the plan's batches gave, in order.
    pub fn new(spec: &Spec, plan: Plan, results: Vec<FeatureResult>) -> Self {
        let family = |test| {
            Family::new(results.iter().map(|result| result.p_value(test).unwrap_or(f64::NAN)).collect())
        };
        let families = Arc::new(Test::all().map(family));
        let (mut batches, mut results, mut offset) =
            (plan.batches.into_iter().peekable(), results.into_iter(), 0);
        let contrasts = plan.outlines.len();
        let report = |(contrast, outline): (usize, Outline)| {
            let values = std::iter::from_fn(|| batches.next_if(|batch| batch.contrast == contrast))
                .map(|batch| batch.values);
            let results: Vec<FeatureResult> = results.by_ref().take(outline.features.len()).collect();
            offset += results.len();
            Arc::new(Report {
                spec: spec.clone(),
                contrasts,
                values: values.collect(),
                families: families.clone(),
                place_in_family: offset - results.len()..offset,
                outline,
                results,
                chance: Default::default(),
                effect_reach: Default::default(),
            })
        };
        Self { reports: plan.outlines.into_iter().enumerate().map(report).collect() }
    }

    /// From every batch's [`Batch::shuffled_markers`], one after another in the plan's order.
    pub fn set_chance(&self, mut tallies: &[u32]) {
        for report in &self.reports {
            let own = tallies.split_off(..report.values.len() * SHUFFLES).unwrap_or_default();
            report.chance.get_or_init(|| Chance::from_tallies(own));
        }
    }
}
