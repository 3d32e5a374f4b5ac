//! Bytes as UTF-8, in one pass: chardetng's guess into encoding_rs's decoder.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The guess rests on this much, from where the text stops being ASCII.
const EVIDENCE: usize = 1 << 16;

pub struct Decoded {
    bytes: Box<dyn Read>,
    /// ASCII reads the same in every encoding that is guessed, so the guess waits for something else.
    is_ascii_so_far: bool,
}

impl Decoded {
    pub fn new(bytes: Box<dyn Read>) -> Self {
        Self { bytes, is_ascii_so_far: true }
    }
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        // Unlike `is_ascii`, this uses SIMD in a browser.
        if !self.is_ascii_so_far || buffer[..length].iter().fold(0, |all, byte| all | byte).is_ascii() {
            return Ok(length);
        }
        let (mut ahead, mut rest) =
            (buffer[..length].to_vec(), std::mem::replace(&mut self.bytes, Box::new(io::empty())));
        rest.by_ref().take(EVIDENCE as u64).read_to_end(&mut ahead)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&ahead[..ahead.len().min(Encoding::ascii_valid_up_to(&ahead) + EVIDENCE)], false);
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(detector.guess(None, Utf8Detection::Allow))).bom_override(true).strip_bom(true);
        self.bytes = Box::new(decoder.build_with_buffer(Cursor::new(ahead).chain(rest), vec![0; 1 << 16])?);
        self.is_ascii_so_far = false;
        self.bytes.read(buffer)
    }
}
