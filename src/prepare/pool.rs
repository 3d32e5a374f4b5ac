//! The raw counts of all contrasts together, for models that fit every group at once.

use super::chosen::Chosen;
use super::composition::Composition;
use super::{Contrast, Design, PrepareError, Prepared, Rarefy, Recipe, Scale, filter, finish, ranks};
use crate::study::{Sparse, Study};

pub struct Pool {
    /// In the study, ascending.
    pub samples: Vec<usize>,
    /// For each rank, the raw values of its tested features.
    pub values: Vec<Sparse>,
    pub loads: Option<Vec<f64>>,
}

/// Each contrast gets the same features, by their prevalence in the pool. Nothing is rarefied or
/// calibrated, and the columns to adjust for are left to the model.
///
/// # Errors
/// Fails if the recipe does not fit the study.
pub fn prepare_pooled(
    study: &Study,
    recipe: &Recipe,
    contrasts: &[Contrast],
    by_load: bool,
    seed: u32,
) -> Result<(Vec<Result<Prepared, PrepareError>>, Pool), PrepareError> {
    let recipe = &Recipe {
        rarefy: Rarefy::None,
        calibrate: false,
        scale: by_load.then_some(Scale::Load),
        ..recipe.clone()
    };
    let design = Design { strata: Vec::new(), ..recipe.design.clone() };
    let chosen: Vec<_> =
        contrasts.iter().map(|contrast| Chosen::new(study, recipe, &design, contrast, seed)).collect();
    let mut samples: Vec<usize> =
        chosen.iter().flatten().flat_map(|chosen| chosen.selection.samples()).collect();
    samples.sort_unstable();
    samples.dedup();
    let loads = chosen.iter().flatten().find_map(|chosen| chosen.scaling.amounts_of(&samples));
    let pool: Vec<_> =
        ranks(study, recipe.rank)?.into_iter().map(|rank| Composition::new(study, rank, &samples)).collect();
    let prepared = |chosen: Chosen| {
        let compositions = chosen.compositions(seed);
        finish(chosen, compositions, recipe, Some(&pool))
    };
    let tested = |composition: &Composition| {
        let rows =
            (0..composition.features.len()).filter(|&row| filter(composition, row, recipe, false).is_none());
        composition.values.some_rows(&rows.collect::<Vec<_>>())
    };
    let values = pool.iter().map(tested).collect();
    Ok((
        chosen.into_iter().map(|chosen| chosen.and_then(prepared)).collect(),
        Pool { samples, values, loads },
    ))
}
