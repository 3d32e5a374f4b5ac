//! The one place where a file's bytes become text. Every text format is told and read from its result.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::study::Note;
use crate::text::some_of;

/// How much of a file's start is looked at for its encoding.
const START_BYTES: u64 = 1 << 20;
/// chardetng skips ASCII quickly and is slow from there on, so it gets only this much more.
const WEIGHED_BYTES: usize = 1 << 16;

/// A stream of valid UTF-8, without a byte-order mark.
pub type Text = Box<dyn Read>;

/// chardetng names the encoding, and encoding_rs decodes it.
pub fn decode(mut bytes: Box<dyn Read>) -> io::Result<Text> {
    let mut start = Vec::new();
    bytes.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    let weighed = start.len().min(Encoding::ascii_valid_up_to(&start) + WEIGHED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start[..weighed], false);
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(detector.guess(None, Utf8Detection::Allow)))
        .bom_override(true)
        .strip_bom(true)
        .build_with_buffer(Cursor::new(start).chain(bytes), vec![0; 1 << 16])?;
    Ok(Box::new(text))
}

/// A warning that names the cells in which the decoder had to replace a letter. That happens when a
/// file mixes encodings, or shows its own only after the start.
pub fn undecoded<'a>(cells: impl Iterator<Item = &'a String>) -> Option<Note> {
    let spoilt: Vec<&String> =
        cells.filter(|cell| !cell.is_ascii() && cell.contains(char::REPLACEMENT_CHARACTER)).collect();
    (!spoilt.is_empty()).then(|| {
        Note::warning(format!(
            "Some letters could not be read, in: {}. Save the file as UTF-8 to keep them.",
            some_of(&spoilt)
        ))
    })
}
