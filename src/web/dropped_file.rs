//! A file whose bytes the page holds, as a source for the readers.

use std::io::{self, Read};
use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::formats::{SharedSource, Source, limits};

#[wasm_bindgen(typescript_custom_section)]
const SLICED_FILE: &str = "
export interface SlicedFile {
    name: string;
    size: number;
    /** The bytes from `start`. It may stop short of `end`, and throws if it has none. */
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
    #[wasm_bindgen(method, catch)]
    fn slice(this: &SlicedFile, start: f64, end: f64) -> Result<Uint8Array, JsValue>;
}

#[derive(Clone)]
struct DroppedFile {
    file: Rc<SlicedFile>,
    name: String,
    size: u64,
    position: u64,
}

impl Source for DroppedFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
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
        let end = self.position + buffer.len() as u64;
        let bytes = self
            .file
            .slice(self.position as f64, end as f64)
            .map_err(|_| io::Error::other("it was changed or moved, or is a folder"))?;
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

pub fn source(file: SlicedFile) -> SharedSource {
    Rc::new(DroppedFile { name: file.name(), size: file.size() as u64, file: Rc::new(file), position: 0 })
}

/// A larger file is refused by its size alone, so the page need not fetch its bytes.
#[wasm_bindgen(js_name = mostFileBytes)]
pub fn most_file_bytes() -> f64 {
    limits::FILE_BYTES.most as f64
}
