//! What a worker does: read files, plan an analysis, and run batches.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Fallible, pack, unpack};
use crate::analysis::{Batch, Plan, Spec};
use crate::formats::{self, Choices, Overview, Source};
use crate::study::Study;

/// Each slice is a round trip to the browser, so they are large.
const SLICE: u64 = 1 << 23;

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

struct DroppedFile {
    file: SlicedFile,
    name: String,
    size: u64,
    /// The last slice and where it starts. A small file is fetched once, however often it is opened.
    slice: RefCell<Option<Uint8Array>>,
    slice_start: Cell<u64>,
}

struct DroppedReader<'a> {
    source: &'a DroppedFile,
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

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(DroppedReader { source: self, position: 0 }))
    }
}

impl Read for DroppedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let DroppedFile { file, size, slice, slice_start, .. } = self.source;
        if self.position >= *size {
            return Ok(0);
        }
        let (start, mut slice) = (self.position / SLICE * SLICE, slice.borrow_mut());
        let bytes = match &*slice {
            Some(bytes) if slice_start.get() == start => bytes,
            _ => {
                let fetched = file.slice(start as f64, (start + SLICE).min(*size) as f64);
                let fetched =
                    fetched.map_err(|_| io::Error::other("it was changed, moved or is a folder"))?;
                slice_start.set(start);
                &*slice.insert(fetched)
            }
        };
        let from = (self.position - start) as u32;
        let length = buffer.len().min(bytes.length().saturating_sub(from) as usize);
        bytes.subarray(from, from + length as u32).copy_to(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

/// Holds the study between changes of settings.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workspace {
    study: Option<Study>,
}

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(&mut self, files: Vec<SlicedFile>, choices: Ts<Choices>) -> Fallible<Ts<Overview>> {
        self.study = None;
        let dropped = |file: SlicedFile| DroppedFile {
            name: file.name(),
            size: file.size() as u64,
            file,
            slice: RefCell::new(None),
            slice_start: Cell::new(0),
        };
        let files: Vec<DroppedFile> = files.into_iter().map(dropped).collect();
        let reading = formats::read(
            &files.iter().map(|file| file as &dyn Source).collect::<Vec<_>>(),
            &choices.to_rust()?,
        );
        self.study = reading.study;
        Ok(reading.overview.into_ts()?)
    }

    /// The packed outline, then each packed batch.
    pub fn plan(&self, spec: Ts<Spec>) -> Fallible<Vec<Uint8Array>> {
        let study = self
            .study
            .as_ref()
            .ok_or_else(|| JsError::new("The files could not be read again. Add them once more."))?;
        let Plan { outline, batches } = Plan::new(study, &spec.to_rust()?)?;
        let packed = [pack(&outline)].into_iter().chain(batches.into_iter().map(|batch| pack(&batch)));
        packed.map(|bytes| Ok(Uint8Array::from(&bytes?[..]))).collect()
    }
}

#[wasm_bindgen(js_name = runBatch)]
pub fn run_batch(batch: &[u8]) -> Fallible<Vec<u8>> {
    pack(&unpack::<Batch>(batch)?.run())
}

#[wasm_bindgen(js_name = shuffleBatch)]
pub fn shuffle_batch(batch: &[u8]) -> Fallible<Vec<u32>> {
    Ok(unpack::<Batch>(batch)?.shuffled_markers())
}
