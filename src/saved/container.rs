//! The zip archive around a saved analysis, and the web page that may be around that.

use std::io::{self, Cursor, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{SavedError, damaged};
use crate::formats::SharedSource;
use crate::formats::limits::{HELD_BYTES, UNPACKED_BYTES};

/// The manifest is the first entry, so its name stands at a fixed offset and identifies a saved analysis.
pub(super) const MANIFEST: &str = "hlebox.json";
const FIRST_NAME_OFFSET: usize = 30;
/// A file that was encrypted with a passphrase starts with these bytes.
const AGE_SIGNATURE: &[u8] = b"age-encryption.org/";
/// In a shared page, the archive follows this text as base64.
const PAYLOAD_TAG: &[u8] = br#"id="analysis">"#;

pub struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Default for Archive {
    fn default() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }
}

impl Archive {
    /// # Errors
    /// Fails if the name is taken.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.start_file(
            name,
            SimpleFileOptions::DEFAULT
                .compression_method(zip::CompressionMethod::Deflated)
                .compression_level(Some(2)),
        )?;
        self.0.write_all(bytes)
    }

    /// # Errors
    /// Fails if the archive is too large for its format.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}

pub(super) struct Entries<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Entries<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, SavedError> {
        if bytes.starts_with(AGE_SIGNATURE) {
            Err(SavedError::Locked)
        } else {
            ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(damaged)
        }
    }

    /// Reading to the end checks the entry's CRC.
    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, SavedError> {
        let entry = self.0.by_name(name).map_err(|_| damaged(format!("it lacks {name}")))?;
        let mut bytes = Vec::new();
        let size = entry.size();
        if size > UNPACKED_BYTES.most {
            return Err(damaged(format!("{name} is too large")));
        }
        let length = entry
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(format!("{name}: {error}")))?;
        if length as u64 == size { Ok(bytes) } else { Err(damaged(format!("{name} has the wrong length"))) }
    }

    pub fn json<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, SavedError> {
        serde_json::from_slice(&self.bytes(name)?).map_err(|error| damaged(format!("{name}: {error}")))
    }
}

/// Tells from a file's name or its first bytes whether it is a saved analysis.
pub fn is_saved(source: &SharedSource) -> bool {
    let name = source.name().to_lowercase();
    let mut start = Vec::new();
    let is_read = source.open().and_then(|reader| reader.take(64).read_to_end(&mut start)).is_ok();
    let is_marked = start.starts_with(AGE_SIGNATURE)
        || (start.starts_with(b"PK")
            && start.get(FIRST_NAME_OFFSET..).is_some_and(|name| name.starts_with(MANIFEST.as_bytes())));
    is_read && (is_marked || name.ends_with(".hlebox") || name.ends_with(".html"))
}

/// Reads the archive, which may be encrypted, from a saved file or from the page that holds it.
///
/// # Errors
/// Fails if the file cannot be read, or is a page without one.
pub fn payload(source: &SharedSource) -> Result<Vec<u8>, SavedError> {
    let mut bytes = Vec::new();
    source.open().and_then(|reader| reader.take(HELD_BYTES.most).read_to_end(&mut bytes)).map_err(damaged)?;
    if !bytes.trim_ascii_start().starts_with(b"<") {
        return Ok(bytes);
    }
    let text = &bytes
        [memchr::memmem::rfind(&bytes, PAYLOAD_TAG).ok_or(SavedError::NoAnalysis)? + PAYLOAD_TAG.len()..];
    BASE64_STANDARD
        .decode(text[..memchr::memchr(b'<', text).ok_or_else(|| damaged("it is cut short"))?].trim_ascii())
        .map_err(damaged)
}
