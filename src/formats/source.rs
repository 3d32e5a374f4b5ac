//! The sources that a file's bytes can come from: a path, a file dropped on the page, or memory.

use std::io::{self, Cursor, Read};
use std::rc::Rc;

/// A file that can be read from its start more than once.
pub trait Source {
    fn name(&self) -> &str;
    fn size(&self) -> u64;
    /// # Errors
    /// Fails if the file is gone or may not be read.
    fn open(&self) -> io::Result<Box<dyn Read>>;
}

pub type SharedSource = Rc<dyn Source>;

pub struct MemorySource {
    name: String,
    bytes: Rc<[u8]>,
}

impl MemorySource {
    pub fn shared(name: &str, bytes: impl Into<Rc<[u8]>>) -> SharedSource {
        Rc::new(Self { name: name.to_owned(), bytes: bytes.into() })
    }
}

impl Source for MemorySource {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.bytes.clone())))
    }
}
