//! Text as lines. It is read in blocks, whose plain rows are parsed ahead once their layout is known.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::ahead::{self, Ahead};
use super::plain::{self, Scanner};
use crate::formats::grid::Layout;
use crate::formats::{ReadError, limits};
use crate::study::Sparse;

/// Small enough to stay in a core's cache from its reading to its parsing.
const BLOCK_BYTES: usize = 1 << 17;

/// Whole lines, each with its terminator.
#[derive(Default)]
struct Block {
    /// The lines, then padding.
    text: Vec<u8>,
    unread: Range<usize>,
    /// For each unread line, its end, and where its numbers lie if it is plain. Empty if it was not scanned.
    scanned: VecDeque<(usize, Option<Range<usize>>)>,
    /// A row for each scanned line.
    values: Sparse,
}

impl Block {
    fn scan(&mut self, scanner: &Scanner, terminator: u8) {
        self.values = Sparse::with_room(scanner.columns(), self.unread.len() / 8);
        let mut start = self.unread.start;
        for length in memchr::memchr_iter(terminator, &self.text[self.unread.clone()]) {
            let end = self.unread.start + length + 1;
            self.scanned.push_back((end, scanner.push_row(&self.text, start..end, &mut self.values)));
            start = end;
        }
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

    /// Appends the next line to `line`, or returns false at the end. With `values`, it takes only a plain
    /// line: its numbers are pushed there, and one `0` stands in their place.
    pub fn take(&mut self, line: &mut Vec<u8>, values: Option<&mut Sparse>) -> Result<bool, ReadError> {
        while self.block.unread.is_empty() {
            self.read_ahead();
            let Some(next) = self.ahead.pop_front() else { return Ok(false) };
            self.block = next?.finish();
        }
        let Block { text, unread, scanned, values: parsed } = &mut self.block;
        let length = match (values, scanned.front()) {
            (Some(values), Some((end, Some(numbers)))) => {
                values.extend(parsed.row(parsed.height() - scanned.len()));
                for part in [&text[unread.start..numbers.start], b"0", &text[numbers.end..*end]] {
                    line.extend_from_slice(part);
                }
                end - unread.start
            }
            (Some(_), _) => return Ok(false),
            (None, _) => {
                let rest = &text[unread.clone()];
                let length = memchr::memchr(self.terminator, rest).map_or(rest.len(), |last| last + 1);
                line.extend_from_slice(&rest[..length]);
                length
            }
        };
        scanned.pop_front();
        unread.start += length;
        self.number += 1;
        Ok(true)
    }

    fn read_ahead(&mut self) {
        let spare = if self.scanner.is_some() { 4 * ahead::helpers() } else { 0 };
        while !self.is_exhausted && self.ahead.len() <= spare {
            let (scanner, terminator) = (self.scanner.clone(), self.terminator);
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
