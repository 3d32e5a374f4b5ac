//! The limits beyond which a file is refused, so that it cannot exhaust the memory. Each is far above real studies.

use std::cell::Cell;
use std::io::{self, Read};

use super::ReadError;

#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub most: u64,
    pub unit: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 2_000_000_000, unit: "bytes in a file" };
pub const UNPACKED_BYTES: Limit = Limit { most: 2_000_000_000, unit: "bytes once unpacked" };
/// This applies to BIOM, trees, workbooks and zip archives, which are held in memory whole.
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
/// A browser tab can address only 4 GB, and holds each value several times over.
pub const VALUES_IN_A_TAB: Limit = Limit {
    most: 25_000_000,
    unit: "values that are not zero in a browser tab (the hlebox command takes more)",
};
/// The command takes more values than a tab, but only in proportion to the file's size on disk. Packed
/// counts take a byte or more for each value, so only rows that repeat each other come near this.
const VALUES_PER_BYTE: u64 = 5;
pub const TEXT_BYTES: Limit = Limit { most: 500_000_000, unit: "bytes of names and other text" };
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

/// What one of the user's files may put in memory. All its sheets and entries draw on the same
/// allowance, so a small archive cannot multiply a limit by holding many files.
pub(super) struct Allowance {
    pub values: RunningTotal,
    pub held_bytes: RunningTotal,
    pub sheet_cells: RunningTotal,
    pub tree_nodes: RunningTotal,
    text_cells: RunningTotal,
    text_bytes: RunningTotal,
}

impl Allowance {
    pub fn for_file_of(bytes: u64) -> Self {
        let values = if cfg!(target_arch = "wasm32") {
            VALUES_IN_A_TAB
        } else {
            Limit {
                most: VALUES_IN_A_TAB.most.max(bytes.saturating_mul(VALUES_PER_BYTE)),
                unit: "values that are not zero in a packed file of this size (unpacked, it may have more)",
            }
        };
        Self {
            values: RunningTotal::new(values),
            held_bytes: RunningTotal::new(HELD_BYTES),
            sheet_cells: RunningTotal::new(SHEET_CELLS),
            tree_nodes: RunningTotal::new(TREE_NODES),
            text_cells: RunningTotal::new(TEXT_CELLS),
            text_bytes: RunningTotal::new(TEXT_BYTES),
        }
    }

    /// Counts cells that are kept as text. Each takes memory even if it is empty.
    pub fn add_text(&self, cells: usize, bytes: usize) -> Result<(), ReadError> {
        self.text_cells.add(cells as u64)?;
        self.text_bytes.add(bytes as u64)
    }

    pub fn add_texts<'a>(&self, cells: impl IntoIterator<Item = &'a String>) -> Result<(), ReadError> {
        cells.into_iter().try_for_each(|cell| self.add_text(1, cell.len()))
    }
}

/// A running total that may not pass its limit.
pub(super) struct RunningTotal {
    pub limit: Limit,
    total: Cell<u64>,
}

impl RunningTotal {
    fn new(limit: Limit) -> Self {
        Self { limit, total: Cell::new(0) }
    }

    pub fn add(&self, amount: u64) -> Result<(), ReadError> {
        self.total.set(self.total.get().saturating_add(amount));
        self.check()
    }

    pub fn check(&self) -> Result<(), ReadError> {
        self.limit.check(self.total.get())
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
