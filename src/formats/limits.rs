//! How much is read before refusing. Each limit is far above real studies.

use std::io::{self, Read};

use super::ReadError;

#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub most: u64,
    pub unit: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 2_000_000_000, unit: "bytes in a file" };
pub const UNPACKED_BYTES: Limit = Limit { most: 2_000_000_000, unit: "bytes once unpacked" };
/// For BIOM, trees, workbooks and zip archives, which are held whole.
pub const HELD_BYTES: Limit =
    Limit { most: 1_000_000_000, unit: "bytes, unpacked, in a format that cannot be streamed" };
pub const NESTING: Limit = Limit { most: 3, unit: "layers of packing" };
pub const ARCHIVED_FILES: Limit = Limit { most: 100, unit: "files in an archive" };
pub const SHEET_CELLS: Limit = Limit { most: 50_000_000, unit: "cells in a workbook" };
pub const TREE_DEPTH: Limit = Limit { most: 100_000, unit: "levels in a tree" };
pub const TREE_NODES: Limit = Limit { most: 10_000_000, unit: "nodes in a tree" };
pub const LINE_BYTES: Limit = Limit { most: 200_000_000, unit: "bytes in a line" };
pub const LINES: Limit = Limit { most: 10_000_000, unit: "lines, blank ones included" };
pub const FEATURES: Limit = Limit { most: 2_000_000, unit: "features" };
pub const SAMPLES: Limit = Limit { most: 200_000, unit: "samples" };
/// Before the orientation is known, either side may be the features.
pub const ROWS: Limit = Limit { most: FEATURES.most, unit: "rows" };
pub const COLUMNS: Limit = Limit { most: FEATURES.most + 100, unit: "columns" };
/// A tab has 4 GB to address, and holds each value several times over.
pub const VALUES: Limit = Limit {
    most: if cfg!(target_arch = "wasm32") { 25_000_000 } else { u64::MAX },
    unit: "values that are not zero in a browser tab (the hlebox command takes more)",
};
pub const MOCK_TAXA: Limit = Limit { most: 150, unit: "taxa in the mock communities" };
pub const TEXT_CELLS: Limit = Limit { most: 30_000_000, unit: "cells of metadata or taxonomy" };

impl Limit {
    pub(super) fn check(self, amount: impl TryInto<u64>) -> Result<(), ReadError> {
        if amount.try_into().is_ok_and(|amount| amount <= self.most) {
            Ok(())
        } else {
            Err(ReadError::TooLarge(self))
        }
    }
}

/// A reader that fails, where `Read::take` would end quietly, once a limit is passed.
pub(super) struct Capped<R> {
    reader: R,
    limit: Limit,
    read: u64,
}

impl<R> Capped<R> {
    pub fn new(reader: R, limit: Limit) -> Self {
        Self { reader, limit, read: 0 }
    }
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.read += length as u64;
        self.limit.check(self.read).map_err(io::Error::other)?;
        Ok(length)
    }
}
