//! What a worker does: read files, plan an analysis, and run batches.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Fallible, each_to_ts, pack, unpack};

use crate::analysis::{Batch, Outcome, Plan, Spec};

use crate::formats::{self, Choices, Overview, SharedSource, Source};
use crate::prepare::{self, Kinship};
use crate::saved::{Manifest, Results, Saved};
use crate::study::Study;

/// Each slice is a round trip to the browser, so they are large.
const SLICE: u64 = 1 << 27;

/// A larger file is let go once it has been read to its end.
const MOST_KEPT: u64 = 1 << 24;

#[wasm_bindgen(typescript_custom_section)]
const SLICED_FILE: &str = "
export interface SlicedFile {
    name: string;
    size: number;
    batch: number;
    slice(start: number, end: number): Uint8Array;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "SlicedFile")]
    pub type SlicedFile;
    #[wasm_bindgen(method, getter)]
    fn name(this: &SlicedFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn size(this: &SlicedFile) -> f64;
    #[wasm_bindgen(method, getter)]
    fn batch(this: &SlicedFile) -> u32;
    #[wasm_bindgen(method, catch)]
    fn slice(this: &SlicedFile, start: f64, end: f64) -> Result<Uint8Array, JsValue>;
}

#[derive(Clone)]
struct DroppedFile {
    file: Rc<SlicedFile>,
    name: String,
    size: u64,
    /// Where the last slice starts, and its bytes. A small file is fetched once, however often it is opened.
    slice: Rc<RefCell<Option<(u64, Uint8Array)>>>,
    position: u64,
}

impl Source for DroppedFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn batch(&self) -> u32 {
        self.file.batch()
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(self.clone()))
    }
}

impl Read for DroppedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let (start, mut slice) = (self.position / SLICE * SLICE, self.slice.borrow_mut());
        let bytes = match &*slice {
            Some((held, bytes)) if *held == start => bytes,
            _ => {
                free(slice.take());
                let fetched = self.file.slice(start as f64, (start + SLICE).min(self.size) as f64);
                &slice
                    .insert((
                        start,
                        fetched.map_err(|_| io::Error::other("it was changed or moved, or is a folder"))?,
                    ))
                    .1
            }
        };
        let from = (self.position - start) as u32;
        let length = buffer.len().min(bytes.length().saturating_sub(from) as usize);
        bytes.subarray(from, from + length as u32).copy_to(&mut buffer[..length]);
        self.position += length as u64;
        if self.position == self.size && self.size > MOST_KEPT {
            free(slice.take());
        }
        Ok(length)
    }
}

/// Left to the garbage collector, the bytes would outlast the analysis. An old browser does leave them.
fn free(slice: Option<(u64, Uint8Array)>) {
    drop(slice.map(|(_, bytes)| bytes.buffer().transfer_with_length(0)));
}

pub fn source(file: SlicedFile) -> SharedSource {
    Rc::new(DroppedFile {
        name: file.name(),
        size: file.size() as u64,
        file: Rc::new(file),
        slice: Rc::default(),
        position: 0,
    })
}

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
            return Ok(overview.into_ts()?);
        }
        let reading = formats::read(&self.sources, &choices.to_rust()?);
        self.study = reading.study;
        Ok(reading.overview.into_ts()?)
    }

    pub(super) fn study(&self) -> Fallible<&Study> {
        self.study
            .as_ref()
            .ok_or_else(|| JsError::new("The files could not be read again. Add them once more."))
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
