//! Unpacks gzip, which may wrap a file of any other format.

use std::io::{self, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use super::limits::{self, Capped};
use super::part::{InputFile, Item};
use super::{ReadError, SharedSource, Source};

/// Tables shrink at least this much. It serves to estimate the unpacked size, which is known only at the end.
const USUAL_SHRINKAGE: u64 = 3;

struct Unpacked(SharedSource);

impl Source for Unpacked {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn size(&self) -> u64 {
        (self.0.size() * USUAL_SHRINKAGE).min(limits::HELD_BYTES.most)
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Capped::new(MultiGzDecoder::new(self.0.open()?), limits::UNPACKED_BYTES)))
    }
}

pub fn open(input: &InputFile, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    start.starts_with(b"\x1F\x8B").then(|| {
        let mut items = input.inner(Rc::new(Unpacked(input.source.clone()))).items();
        items.iter_mut().filter(|item| item.content.is_ok()).for_each(|item| item.format += ", gzip");
        Ok(items)
    })
}
