//! Parses lines of delimited text into rows of cells.

use std::io::Read;

use csv::ByteRecord;
use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::lines::Lines;
use crate::formats::grid::{GridRow, RowLayout, RowReader};
use crate::formats::{ReadError, limits};
use crate::study::Sparse;

pub struct TextRows<R> {
    lines: Lines<R>,
    delimiter: u8,
    terminator: u8,
    parser: csv_core::Reader,
    /// The line being parsed, with its terminator.
    line: Vec<u8>,
    /// The parser writes the cells' bytes to `fields`, and the end of each cell to `ends`.
    fields: Vec<u8>,
    ends: Vec<usize>,
}

impl<R: Read> TextRows<R> {
    pub fn new(text: R, delimiter: u8, terminator: u8) -> Self {
        // With records ending at LF alone, the CR of a CRLF is trimmed from the last cell as a space.
        let parser =
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(terminator)).build();
        Self {
            lines: Lines::new(text, terminator),
            delimiter,
            terminator,
            parser,
            line: Vec::new(),
            fields: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Parses the current line, and any further lines that a quoted cell runs over.
    fn parse(&mut self, row: &mut GridRow) -> Result<(), ReadError> {
        let mut written = 0;
        let mut cells = 0;
        row.line = self.lines.number;
        row.cells.clear();
        loop {
            self.fields.resize(self.fields.len().max(written + self.line.len() + 1), 0);
            let most_cells = cells + memchr::memchr_iter(self.delimiter, &self.line).count() + 2;
            limits::COLUMNS.check(most_cells / 2)?;
            self.ends.resize(self.ends.len().max(most_cells), 0);
            let (outcome, _, bytes, ends) =
                self.parser.read_record(&self.line, &mut self.fields[written..], &mut self.ends[cells..]);
            written += bytes;
            cells += ends;
            self.line.clear();
            limits::LINE_BYTES.check(written)?;
            if outcome != ReadRecordResult::InputEmpty || (written, cells) == (0, 0) {
                break;
            }
            if !self.lines.take(&mut self.line)? && self.lines.number > row.line {
                return Err(ReadError::OpenQuote { line: row.line });
            }
        }
        self.ends[..cells].iter().fold(0, |start, &end| {
            row.cells.push_field(&self.fields[start..end]);
            end
        });
        if self.delimiter == b' ' {
            drop_empty_cells(&mut row.cells);
        }
        let spans_lines = row.cells.as_slice().contains(&self.terminator);
        if spans_lines && row.cells.iter().enumerate().any(|(column, cell)| self.holds_rows(column, cell)) {
            return Err(ReadError::OpenQuote { line: row.line });
        }
        Ok(())
    }

    /// Tells whether a quoted cell holds whole rows of the table. A note may span lines, but swallowed rows mean
    /// that a quotation mark was left open.
    fn holds_rows(&self, column: usize, cell: &[u8]) -> bool {
        let lines: Vec<&[u8]> = cell.split(|&byte| byte == self.terminator).skip(1).collect();
        let is_row =
            |line: &&&[u8]| line.iter().filter(|&&byte| byte == self.delimiter).count() >= column.max(1);
        let rows = lines.iter().filter(is_row).count();
        rows > 0 && (self.delimiter == b'\t' || rows > 2 || lines.last().is_some_and(|last| last.is_empty()))
    }
}

pub fn drop_empty_cells(record: &mut ByteRecord) {
    *record = record.iter().filter(|cell| !cell.trim_ascii().is_empty()).collect();
}

impl<R: Read> RowReader for TextRows<R> {
    fn read(&mut self, row: &mut GridRow) -> Result<bool, ReadError> {
        Ok(self.lines.take(&mut self.line)? && self.parse(row).map(|()| true)?)
    }

    fn expect(&mut self, layout: RowLayout) {
        self.lines.expect(layout, self.delimiter);
    }

    fn read_plain(&mut self, values: &mut Sparse, row: &mut GridRow) -> Result<bool, ReadError> {
        self.lines.take_plain(values, row)
    }
}
