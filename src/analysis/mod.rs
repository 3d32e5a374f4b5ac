//! A study and a [`Spec`] give an [`Analysis`]: a [`Report`] for each contrast.
//!
//! The work is cut into [`Batch`]es that any worker can run. The reports are the same however they
//! are shared out.

mod batch;
mod caller;
mod calls;
mod chance;
mod family;
mod feature;
mod model;
mod model_wording;
pub mod rediscovery;
mod report;
mod spec;
mod steps;
mod test;
pub mod wording;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::batch::{Batch, FollowUp};
pub use self::caller::Caller;
pub use self::calls::{Call, CalledFeature, Calls};
pub use self::chance::Chance;
use self::family::Family;
pub use self::feature::{FeatureResult, Nature, PValues, Tester};
pub use self::model::{Modelled, Outcome};
pub use self::report::{Direction, QUOTED_FDR, RankCount, Report};
pub use self::spec::Spec;
pub use self::test::Test;
use crate::models::{Fit, Method};
use crate::prepare::{
    Community, Contrast, Outline, Pool, PrepareError, Prepared, Scale, Units, contrasts, kinship, prepare,
    prepare_pooled,
};
use crate::study::{Note, Study};

/// An analysis that is ready to run.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    /// One for each contrast.
    pub outlines: Vec<Outline>,
    /// Together they hold each outline's features, in order.
    pub batches: Vec<Batch>,
    /// Empty for the HLE-CI.
    pub fits: Vec<Fit>,
}

/// With a warning if the samples look paired and nothing was said of it.
fn checked_contrasts(study: &Study, spec: &Spec) -> Result<(Vec<Contrast>, Vec<Note>), PrepareError> {
    spec.check()?;
    let (recipe, contrasts) = (&spec.recipe, contrasts(study, &spec.recipe)?);
    match (recipe.design.units == Units::Unsaid).then(|| kinship(study, recipe, &contrasts)).flatten() {
        Some(kinship) if kinship.repeated => Err(PrepareError::Repeated(Box::new(kinship))),
        paired => Ok((
            contrasts,
            paired
                .iter()
                .map(|kinship| Note::warning(format!("{} They were compared as unpaired.", kinship.finding)))
                .collect(),
        )),
    }
}

/// # Errors
/// As [`prepare_all`].
pub fn community(study: &Study, spec: &Spec) -> Result<Community, PrepareError> {
    let (contrasts, notes) = checked_contrasts(study, spec)?;
    let mut community = Community::new(study, &spec.recipe, &contrasts, spec.seed)?;
    community.notes.extend(notes);
    Ok(community)
}

/// The values of each contrast, and a model's counts. Of several contrasts, one that has nothing to compare is named and passed over.
///
/// # Errors
/// Fails if the settings do not fit the study, or say nothing of repeated samples that it has.
pub fn prepare_all(study: &Study, spec: &Spec) -> Result<(Vec<Prepared>, Option<Pool>), PrepareError> {
    let (recipe, (contrasts, mut notes)) = (&spec.recipe, checked_contrasts(study, spec)?);
    let (mut prepared, mut last_error) = (Vec::new(), None);
    let (each, pool) = if spec.method == Method::Hle {
        (contrasts.iter().map(|contrast| prepare(study, recipe, contrast, spec.seed)).collect(), None)
    } else {
        let by_load = spec.method == Method::Aldex2 && recipe.scale == Some(Scale::Load);
        prepare_pooled(study, recipe, &contrasts, by_load, spec.seed)
            .map(|(each, pool)| (each, Some(pool)))?
    };
    for (contrast, outcome) in contrasts.iter().zip(each) {
        match outcome {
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
    last_error.filter(|_| prepared.is_empty()).map_or(Ok((prepared, pool)), Err)
}

/// The values of an analysis that must have one contrast.
///
/// # Errors
/// Fails if it has several, or as [`prepare_all`].
pub fn only_contrast(study: &Study, spec: &Spec) -> Result<Prepared, PrepareError> {
    let [only] = prepare_all(study, spec)?.0.try_into().map_err(|_| PrepareError::SeveralContrasts)?;
    Ok(only)
}

impl Plan {
    /// # Errors
    /// As [`prepare_all`].
    pub fn new(study: &Study, spec: &Spec) -> Result<Self, PrepareError> {
        let (prepared, pool) = prepare_all(study, spec)?;
        let fits =
            pool.map(|pool| model::fits(study, spec, &prepared, pool)).transpose()?.unwrap_or_default();
        let mut plan = Self { outlines: Vec::new(), batches: Vec::new(), fits };
        for (contrast, Prepared { outline, values }) in prepared.into_iter().enumerate() {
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
    /// `results` and `outcomes` hold what the plan's batches and fits gave, in order.
    pub fn new(spec: &Spec, plan: Plan, results: Vec<FeatureResult>, outcomes: &[Outcome]) -> Self {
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
                model: (!outcomes.is_empty()).then(|| Modelled::new(spec, &outline, outcomes)),
                rediscovered: Default::default(),
                place_in_family: offset - results.len()..offset,
                outline,
                results,
                chance: Default::default(),
                quartiles: Default::default(),
                effect_reach: Default::default(),
            })
        };
        Self { reports: plan.outlines.into_iter().enumerate().map(report).collect() }
    }

    /// From every batch's [`Batch::follow_up`], in the plan's order.
    pub fn complete(&self, mut follow_ups: &[FollowUp]) {
        for report in &self.reports {
            let own = follow_ups.split_off(..report.values.len()).unwrap_or_default();
            report
                .quartiles
                .get_or_init(|| own.iter().flat_map(|batch| batch.quartiles.iter().copied()).collect());
            if report.model.is_none() {
                report
                    .chance
                    .get_or_init(|| Chance::from_tallies(own.iter().map(|batch| &*batch.shuffled_markers)));
            }
        }
    }
}
