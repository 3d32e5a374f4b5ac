//! Turns a file's bytes into text. This is the only place that does, so every text format is recognised and read
//! from UTF-8.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::study::Note;
use crate::text::some_of;

/// The encoding is detected from this many bytes at the start of a file.
const START_BYTES: u64 = 1 << 20;
/// chardetng skips ASCII quickly and is slow after it, so it gets only this many bytes past the first that is not
/// ASCII.
const DETECTED_BYTES: usize = 1 << 16;

/// A stream of valid UTF-8, without a byte-order mark.
pub type Text = Box<dyn Read>;

/// chardetng names the encoding, and encoding_rs decodes it.
pub fn decode(mut bytes: Box<dyn Read>) -> io::Result<Text> {
    let mut start = Vec::new();
    bytes.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    let detected = start.len().min(Encoding::ascii_valid_up_to(&start) + DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start[..detected], false);
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(detector.guess(None, Utf8Detection::Allow)))
        .bom_override(true)
        .strip_bom(true)
        .build_with_buffer(Cursor::new(start).chain(bytes), vec![0; 1 << 16])?;
    Ok(Box::new(text))
}

/// Returns a warning that names the cells in which the decoder had to replace a letter. That happens when a file
/// mixes encodings, or has its first accented letter after the part that was used for detection.
pub fn undecoded<'a>(cells: impl Iterator<Item = &'a String>) -> Option<Note> {
    let garbled: Vec<&String> =
        cells.filter(|cell| !cell.is_ascii() && cell.contains(char::REPLACEMENT_CHARACTER)).collect();
    (!garbled.is_empty()).then(|| {
        Note::warning(format!(
            "Some letters could not be read, in: {}. Save the file as UTF-8 to keep them.",
            some_of(&garbled)
        ))
    })
}
