//! Lines of delimited text as rows of cells, with a short cut for the long runs of plain numbers in a table.

use std::io::BufRead;
use std::ops::Range;

use csv::ByteRecord;
use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::grid::{Row, Rows, numbers};
use super::{ReadError, limits};
use crate::study::Sparse;

/// The short cut reads whole words, so a line is followed by this much padding.
const PADDING: usize = 8;

pub struct TextRows<R> {
    text: R,
    delimiter: u8,
    terminator: u8,
    parser: csv_core::Reader,
    /// The next line with its terminator, if it has been fetched.
    line: Vec<u8>,
    lines: u64,
    /// The parser's output.
    fields: Vec<u8>,
    ends: Vec<usize>,
}

impl<R: BufRead> TextRows<R> {
    pub fn new(text: R, delimiter: u8, terminator: u8) -> Self {
        // With records ending at LF alone, the CR of a CRLF is trimmed from the last cell as a space.
        let parser =
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(terminator)).build();
        Self {
            text,
            delimiter,
            terminator,
            parser,
            line: Vec::new(),
            lines: 0,
            fields: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Returns false at the end of the text.
    fn fetch(&mut self) -> Result<bool, ReadError> {
        while self.line.last() != Some(&self.terminator) {
            let chunk = self.text.fill_buf()?;
            if chunk.is_empty() && self.line.is_empty() {
                return Ok(false);
            }
            let length = memchr::memchr(self.terminator, chunk).map_or(chunk.len(), |end| end + 1);
            self.line.extend_from_slice(if chunk.is_empty() {
                std::slice::from_ref(&self.terminator)
            } else {
                &chunk[..length]
            });
            self.text.consume(length);
            limits::LINE_BYTES.check(self.line.len())?;
            self.lines += u64::from(self.line.last() == Some(&self.terminator));
        }
        Ok(true)
    }

    /// Parses the fetched line, and any more that a quoted cell runs over.
    fn parse(&mut self, row: &mut Row) -> Result<(), ReadError> {
        let (mut written, mut cells) = (0, 0);
        row.line = self.lines;
        row.cells.clear();
        loop {
            self.fields.resize(self.fields.len().max(written + self.line.len() + 1), 0);
            let most_cells = cells + memchr::memchr_iter(self.delimiter, &self.line).count() + 2;
            limits::COLUMNS.check(most_cells / 2)?;
            self.ends.resize(self.ends.len().max(most_cells), 0);
            let (outcome, _, bytes, ends) =
                self.parser.read_record(&self.line, &mut self.fields[written..], &mut self.ends[cells..]);
            (written, cells) = (written + bytes, cells + ends);
            self.line.clear();
            limits::LINE_BYTES.check(written)?;
            if outcome != ReadRecordResult::InputEmpty || (written, cells) == (0, 0) {
                break;
            }
            self.fetch()?;
        }
        self.ends[..cells].iter().fold(0, |start, &end| {
            row.cells.push_field(&self.fields[start..end]);
            end
        });
        let spans_lines = row.cells.as_slice().contains(&self.terminator);
        if spans_lines && row.cells.iter().enumerate().any(|(column, cell)| self.holds_rows(column, cell)) {
            return Err(ReadError::OpenQuote { line: row.line });
        }
        if self.delimiter == b' ' {
            drop_empty_cells(&mut row.cells);
        }
        Ok(())
    }

    /// A note may span lines, but a cell that holds whole rows of the table has swallowed them.
    fn holds_rows(&self, column: usize, cell: &[u8]) -> bool {
        let lines: Vec<&[u8]> = cell.split(|&byte| byte == self.terminator).skip(1).collect();
        let is_row =
            |line: &&&[u8]| line.iter().filter(|&&byte| byte == self.delimiter).count() >= column.max(1);
        let rows = lines.iter().filter(is_row).count();
        rows > 0 && (self.delimiter == b'\t' || rows > 2 || lines.last().is_some_and(|last| last.is_empty()))
    }

    /// The length of the first cells of some text, if it has so many and each is bare or simply quoted.
    fn skip_cells(&self, text: &[u8], cells: usize) -> Option<usize> {
        (0..cells).try_fold(0, |start, _| {
            let rest = text.get(start..)?;
            let quoted =
                rest.strip_prefix(b"\"").map_or(Some(0), |inner| Some(memchr::memchr(b'"', inner)? + 2))?;
            let end = quoted + memchr::memchr3(self.delimiter, self.terminator, b'"', &rest[quoted..])?;
            (rest[end] != b'"').then_some(start + end + 1)
        })
    }
}

pub fn drop_empty_cells(record: &mut ByteRecord) {
    *record = record.iter().filter(|cell| !cell.trim_ascii().is_empty()).collect();
}

impl<R: BufRead> Rows for TextRows<R> {
    fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        Ok(self.fetch()? && self.parse(row).map(|()| true)?)
    }

    fn read_plain(
        &mut self,
        run: &Range<usize>,
        width: usize,
        values: &mut Sparse,
        row: &mut Row,
    ) -> Result<bool, ReadError> {
        if self.delimiter == b' ' || !self.fetch()? {
            return Ok(false);
        }
        let (length, after) = (self.line.len(), width - run.end);
        let ending = if self.line.ends_with(b"\r\n") { length - 2 } else { length - 1 };
        // With a delimiter for its ending, the line's last cell is like the others.
        let replaced = std::mem::replace(&mut self.line[ending], self.delimiter);
        self.line.extend([0; PADDING]);
        let numbers = self.skip_cells(&self.line[..=ending], run.start).and_then(|start| {
            let end = start + numbers::push_run(&self.line[start..], self.delimiter, run.len(), values)?;
            (end + self.skip_cells(self.line.get(end..=ending).unwrap_or_default(), after)? == ending + 1)
                .then_some(start..end)
        });
        self.line.truncate(length);
        self.line[ending] = replaced;
        let Some(numbers) = numbers else {
            values.drop_open_row();
            return Ok(false);
        };
        self.line.splice(numbers.start..numbers.end - 1, [b'0']);
        self.parse(row).map(|()| true)
    }
}
