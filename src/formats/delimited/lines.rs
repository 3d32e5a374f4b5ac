//! Text as lines. It is read in blocks, whose plain rows are parsed ahead once their layout is known.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::ahead::{self, Ahead};
use super::plain::{self, Scanned, Scanner};
use crate::formats::grid::{Layout, Row};
use crate::formats::{ReadError, limits};
use crate::study::Sparse;

/// Small enough to stay in a core's cache from its reading to its parsing.
const BLOCK_BYTES: usize = 1 << 18;

/// Whole lines, each with its terminator.
#[derive(Default)]
struct Block {
    /// The lines, then padding.
    text: Vec<u8>,
    unread: Range<usize>,
    scanned: Scanned,
    /// The first of the plain lines that is unread.
    next_plain: usize,
}

impl Block {
    fn scan(&mut self, scanner: &Scanner, terminator: u8) {
        self.scanned = scanner.scan(&self.text, self.unread.clone(), terminator);
    }

    /// Which of the plain lines the next line is, if any.
    fn plain_line(&self) -> Option<usize> {
        (self.scanned.lines.get(self.next_plain)?.start == self.unread.start).then_some(self.next_plain)
    }

    fn pass(&mut self, length: usize) {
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
    block: Block,
    /// A failure to read waits its turn, so that the first fault in the file is the one reported.
    ahead: VecDeque<Result<Ahead<Block>, ReadError>>,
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
            block: Block::default(),
            ahead: VecDeque::new(),
            scanner: None,
            number: 0,
        }
    }

    pub fn expect(&mut self, layout: Layout, delimiter: u8) {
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
        self.block.pass(last + 1);
        self.number += 1;
        Ok(true)
    }

    /// Takes the next line only if it is plain: its numbers go to `values`, and its other cells to `row`.
    pub fn take_plain(&mut self, values: &mut Sparse, row: &mut Row) -> Result<bool, ReadError> {
        self.fill()?;
        let Some(line) = self.block.plain_line() else { return Ok(false) };
        let Block { text, scanned, .. } = &self.block;
        values.extend(scanned.values.row(line));
        row.cells.clear();
        row.cells.extend(scanned.names(line).iter().map(|name| &text[name.clone()]));
        self.block.pass(scanned.lines[line].len());
        self.number += 1;
        row.line = self.number;
        Ok(true)
    }

    /// Leaves a line to read, unless the text has ended.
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
        let spare = if self.scanner.is_some() { 3 * ahead::helpers() } else { 0 };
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

    fn read_block(&mut self) -> Result<Block, ReadError> {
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
        Ok(Block { text, unread: 0..length, ..Block::default() })
    }
}
