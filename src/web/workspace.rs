//! What a worker does: read files, plan an analysis, and run batches.

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub use super::dropped_file::{SlicedFile, source};
use super::{Fallible, each_to_ts, pack, unpack};

use crate::analysis::{Batch, Outcome, Plan, Spec};

use crate::formats::{self, Choices, Overview, SharedSource};
use crate::prepare::{self, Kinship};
use crate::saved::{Manifest, Results, Saved};
use crate::study::Study;

/// Holds the study between changes of settings.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workspace {
    pub(super) study: Option<Study>,
    pub(super) sources: Vec<SharedSource>,
    pub(super) saved: Option<(Manifest, Results)>,
}

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(&mut self, files: Vec<SlicedFile>, choices: Ts<Choices>) -> Fallible<Ts<Overview>> {
        *self = Self { sources: files.into_iter().map(source).collect(), ..Self::default() };
        if let Some(saved) =
            Saved::among(&self.sources).map_err(|(name, error)| JsError::new(&format!("{name}: {error}")))?
        {
            let overview = saved.overview(self.sources[0].name());
            (self.study, self.saved) = (saved.study, Some((saved.manifest, saved.results)));
            if let Some(study) = &mut self.study {
                study.metadata.settle_open_columns(choices.to_rust()?.decimal_mark);
            }
            return Ok(overview.into_ts()?);
        }
        let reading = formats::read(&self.sources, &choices.to_rust()?);
        self.study = reading.study;
        Ok(reading.overview.into_ts()?)
    }

    pub(super) fn study(&self) -> Fallible<&Study> {
        self.study.as_ref().ok_or_else(|| JsError::new("None of the files is a feature table. Add one."))
    }

    pub fn plan(&self, spec: Ts<Spec>) -> Fallible<PackedPlan> {
        let Plan { outlines, batches, fits } = Plan::new(self.study()?, &spec.to_rust()?)?;
        Ok(PackedPlan {
            outlines: pack(&outlines)?[..].into(),
            batches: pack_each(batches)?,
            fits: pack_each(fits)?,
        })
    }

    /// A column by which the compared samples belong together, if there is one.
    pub fn kinship(&self, spec: Ts<Spec>) -> Fallible<Option<Ts<Kinship>>> {
        let (study, recipe) = (self.study()?, spec.to_rust()?.recipe);
        let kinship = prepare::kinship(study, &recipe, &prepare::contrasts(study, &recipe)?);
        Ok(kinship.map(|kinship| kinship.into_ts()).transpose()?)
    }

    /// The features that can be divided by, best first: those of the analysed ranks, then the table's others.
    pub fn denominators(&self, spec: Ts<Spec>, most: Option<usize>) -> Fallible<Vec<Ts<Named>>> {
        let study = self.study()?;
        let most = most.unwrap_or(usize::MAX);
        let analysed = prepare::ranks(study, spec.to_rust()?.recipe.rank)?;
        let mut ranks = study.taxonomy.default_ranks();
        ranks.retain(|rank| !analysed.contains(rank));
        ranks.extend(analysed);
        let mut seen = std::collections::HashSet::new();
        let features = ranks.into_iter().rev().flat_map(|rank| prepare::denominators(study, &[rank], most));
        let features = features.filter(|feature| seen.insert(feature.name.clone())).take(most);
        each_to_ts(
            features.map(|feature| Named { label: feature.short_name(), name: feature.name }).collect(),
        )
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct PackedPlan {
    pub outlines: Uint8Array,
    pub batches: Vec<Uint8Array>,
    pub fits: Vec<Uint8Array>,
}

fn pack_each(values: Vec<impl serde::Serialize>) -> Fallible<Vec<Uint8Array>> {
    values.into_iter().map(|value| Ok(Uint8Array::from(&pack(&value)?[..]))).collect()
}

#[derive(serde::Serialize, Tsify)]
pub struct Named {
    name: String,
    label: String,
}

#[wasm_bindgen(js_name = runBatch)]
pub fn run_batch(batch: &[u8], confidence: f64) -> Fallible<Vec<u8>> {
    pack(&unpack::<Batch>(batch)?.run(confidence))
}

#[wasm_bindgen(js_name = runFit)]
pub fn run_fit(fit: &[u8], on_progress: &js_sys::Function) -> Fallible<Vec<u8>> {
    pack(&Outcome::of(&unpack(fit)?, &|fraction| drop(on_progress.call1(&JsValue::NULL, &fraction.into()))))
}

#[wasm_bindgen(js_name = followUpBatch)]
pub fn follow_up_batch(batch: &[u8], confidence: f64) -> Fallible<Vec<u8>> {
    pack(&unpack::<Batch>(batch)?.follow_up(confidence))
}
