//! Where bytes come from: a path, a dropped file or memory.

use std::io::{self, Read};

/// A file that can be read from its start more than once.
pub trait Source {
    fn name(&self) -> &str;
    fn size(&self) -> u64;
    /// # Errors
    /// Fails if the file is gone or may not be read.
    fn open(&self) -> io::Result<Box<dyn Read + '_>>;
    /// Files given together share a batch; later ones have a higher number.
    fn batch(&self) -> u32 {
        0
    }
}

#[derive(Debug, Clone)]
pub struct MemorySource {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl MemorySource {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: bytes.into() }
    }
}

impl Source for MemorySource {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.bytes.as_slice()))
    }
}
