//! Splits text into lines.
//!
//! The text is read in blocks. Once the table's layout is known, each block's plain lines (those with only bare
//! numbers between the names) are parsed ahead of the reader.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::ahead::{self, Ahead};
use super::plain::{self, Scanned, Scanner};
use crate::formats::grid::{GridRow, RowLayout};
use crate::formats::{ReadError, limits};
use crate::study::Sparse;

/// Small enough to stay in a core's cache from its reading to its parsing.
const BLOCK_BYTES: usize = 1 << 18;

/// Whole lines, each with its terminator.
#[derive(Default)]
struct LineBlock {
    /// The lines, followed by padding that lets the scanner read past the last one.
    text: Vec<u8>,
    unread: Range<usize>,
    scanned: Scanned,
    /// The index in `scanned` of the first plain line that has not been read.
    next_plain: usize,
}

impl LineBlock {
    fn scan(&mut self, scanner: &Scanner, terminator: u8) {
        self.scanned = scanner.scan(&self.text, self.unread.clone(), terminator);
    }

    /// Returns the next line's index in `scanned`, or `None` if that line is not plain.
    fn plain_line(&self) -> Option<usize> {
        (self.scanned.lines.get(self.next_plain)?.start == self.unread.start).then_some(self.next_plain)
    }

    fn advance(&mut self, length: usize) {
        self.next_plain += usize::from(self.plain_line().is_some());
        self.unread.start += length;
    }
}

pub struct Lines<R> {
    text: R,
    terminator: u8,
    /// The start of a line that the last block read did not finish.
    unfinished: Vec<u8>,
    is_exhausted: bool,
    block: LineBlock,
    /// The blocks that come next. A read error is queued with them, so that the first fault in the file is the one
    /// reported.
    ahead: VecDeque<Result<Ahead<LineBlock>, ReadError>>,
    scanner: Option<Arc<Scanner>>,
    /// The number of the line last taken.
    pub number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(text: R, terminator: u8) -> Self {
        Self {
            text,
            terminator,
            unfinished: Vec::new(),
            is_exhausted: false,
            block: LineBlock::default(),
            ahead: VecDeque::new(),
            scanner: None,
            number: 0,
        }
    }

    /// Sets the layout of the coming rows, which starts the parsing ahead.
    pub fn expect(&mut self, layout: RowLayout, delimiter: u8) {
        let scanner = Arc::new(Scanner::new(layout, delimiter));
        self.scanner = Some(scanner.clone());
        self.read_ahead();
        self.block.scan(&scanner, self.terminator);
    }

    /// Appends the next line with its terminator, or returns false at the end.
    pub fn take(&mut self, line: &mut Vec<u8>) -> Result<bool, ReadError> {
        self.fill()?;
        let unread = &self.block.text[self.block.unread.clone()];
        let Some(last) = memchr::memchr(self.terminator, unread) else { return Ok(false) };
        line.extend_from_slice(&unread[..=last]);
        self.block.advance(last + 1);
        self.number += 1;
        Ok(true)
    }

    /// Takes the next line only if it is plain: its numbers go to `values`, and its other cells to `row`.
    pub fn take_plain(&mut self, values: &mut Sparse, row: &mut GridRow) -> Result<bool, ReadError> {
        self.fill()?;
        let Some(line) = self.block.plain_line() else { return Ok(false) };
        let LineBlock { text, scanned, .. } = &self.block;
        values.extend(scanned.values.row(line));
        row.cells.clear();
        row.cells.extend(scanned.names(line).iter().map(|name| &text[name.clone()]));
        self.block.advance(scanned.lines[line].len());
        self.number += 1;
        row.line = self.number;
        Ok(true)
    }

    /// Moves on to the next block if this one is used up, so that there is a line to read unless the text has
    /// ended.
    fn fill(&mut self) -> Result<(), ReadError> {
        while self.block.unread.is_empty() {
            limits::LINES.check(self.number)?;
            self.read_ahead();
            let Some(next) = self.ahead.pop_front() else { break };
            self.block = next?.finish();
        }
        Ok(())
    }

    fn read_ahead(&mut self) {
        let spare = if self.scanner.is_some() { 3 * ahead::spare_threads() } else { 0 };
        while !self.is_exhausted && self.ahead.len() <= spare {
            let scanner = self.scanner.clone();
            let terminator = self.terminator;
            let read = self.read_block();
            self.is_exhausted |= read.is_err();
            self.ahead.push_back(read.map(|mut block| {
                Ahead::start(move || {
                    scanner.inspect(|scanner| block.scan(scanner, terminator));
                    block
                })
            }));
        }
    }

    fn read_block(&mut self) -> Result<LineBlock, ReadError> {
        let mut text = std::mem::take(&mut self.unfinished);
        let length = loop {
            let start = text.len();
            text.reserve(BLOCK_BYTES + 1 + plain::PADDING);
            self.is_exhausted = self.text.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut text)? == 0;
            limits::LINE_BYTES.check(start)?;
            if self.is_exhausted {
                text.extend((start > 0).then_some(self.terminator));
                break text.len();
            }
            if let Some(last) = memchr::memrchr(self.terminator, &text[start..]) {
                break start + last + 1;
            }
        };
        self.unfinished = text.split_off(length);
        text.extend([0; plain::PADDING]);
        Ok(LineBlock { text, unread: 0..length, ..LineBlock::default() })
    }
}
