//! Rows of cells under a header, as read from text or a worksheet. It is not yet known whether they are a feature
//! table, metadata or taxonomy.

mod dialects;
mod header;
pub mod headings;
mod plan;
mod reports;
mod table;
mod text_table;

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use csv::ByteRecord;
use foldhash::HashMap;

pub use self::plan::TableLikeness;
pub use self::text_table::TextTable;
use super::limits::Allowance;
use super::{DecimalMark, ReadError, limits};
use crate::study::Sparse;
pub use crate::study::numbers;

/// Rows are read ahead until there are this many cells, within these bounds.
const HEAD_CELLS: usize = 20_000;
const HEAD_ROWS: Range<usize> = 12..400;

/// A cell of a sparse table takes about this many bytes as text, with its delimiter. It lets tables in different
/// formats be compared by size.
pub const BYTES_PER_CELL: u64 = 3;

#[derive(Debug, Clone, Default)]
pub struct GridRow {
    pub line: u64,
    pub cells: ByteRecord,
}

impl GridRow {
    /// Returns a cell without the spaces around it. Past the end of the row, the cell is empty.
    pub fn text(&self, column: usize) -> &str {
        let is_space =
            |letter: char| letter.is_whitespace() || matches!(letter, '\u{200B}' | '\u{FEFF}' | '\u{1A}');
        let cell = self.cells.get(column).unwrap_or_default();
        let text = str::from_utf8(cell).expect("rows are decoded text, cut at ASCII").trim_matches(is_space);
        // A space before the opening quote hides the quoting from the parser.
        let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.filter(|inner| !inner.contains('"')).unwrap_or(text)
    }

    /// Counts the cells up to the last one that is not empty.
    pub fn span(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.text(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// Counts the cells that are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim_ascii().is_empty()).count()
    }

    /// Returns the first cell that is not empty.
    pub fn first(&self) -> &str {
        (0..self.cells.len())
            .map(|column| self.text(column))
            .find(|text| !text.is_empty())
            .unwrap_or_default()
    }

    fn texts(&self) -> Vec<String> {
        (0..self.span()).map(|column| self.text(column).to_owned()).collect()
    }
}

/// The shape of a feature table's rows: a run of numbers, with so many other cells before and after it.
pub struct RowLayout {
    pub before: usize,
    /// For each cell of the run, its column in the matrix if it has one.
    pub columns: Vec<Option<u32>>,
    pub after: usize,
    pub mark: DecimalMark,
}

/// A source of rows, which is either delimited text or a worksheet.
pub trait RowReader {
    /// Fills `row` with the next one, or returns false at the end.
    fn read(&mut self, row: &mut GridRow) -> Result<bool, ReadError>;

    /// Announces the shape of the coming rows, so that a reader can parse them ahead.
    fn expect(&mut self, _layout: RowLayout) {}

    /// Reads the next row quickly if it has bare numbers in the expected layout. The numbers are pushed to
    /// `values`, and `row` gets the other cells. For any other row it reads nothing and returns false.
    fn read_plain(&mut self, _values: &mut Sparse, _row: &mut GridRow) -> Result<bool, ReadError> {
        Ok(false)
    }
}

pub struct CellGrid {
    pub header: Vec<String>,
    pub header_line: u64,
    /// The first rows under the header, on which every guess rests.
    pub head: VecDeque<GridRow>,
    rest: Box<dyn RowReader>,
    /// The approximate size of the whole grid as text.
    pub bytes: u64,
    comma_delimited: bool,
    allowance: Rc<Allowance>,
}

impl CellGrid {
    pub fn new(
        mut rest: Box<dyn RowReader>,
        bytes: u64,
        comma_delimited: bool,
        allowance: Rc<Allowance>,
    ) -> Result<Self, ReadError> {
        let mut head = VecDeque::new();
        let mut head_cells = 0;
        let mut row = GridRow::default();
        while (head.len() < HEAD_ROWS.start || head_cells < HEAD_CELLS) && head.len() < HEAD_ROWS.end {
            if !read_filled(&mut *rest, &mut row)? {
                break;
            }
            limits::COLUMNS.check(row.cells.len())?;
            allowance
                .held_bytes
                .add((row.cells.as_slice().len() + size_of::<usize>() * row.cells.len()) as u64)?;
            reports::refuse(&row)?;
            head_cells += row.cells.len();
            head.push_back(std::mem::take(&mut row));
        }
        let (header, header_line) = header::take(&mut head).ok_or(ReadError::NoRows)?;
        Ok(Self { header, header_line, head, rest, bytes, comma_delimited, allowance })
    }

    /// Reads the next row that is not blank, or returns false at the end.
    fn read(&mut self, row: &mut GridRow) -> Result<bool, ReadError> {
        let Some(next) = self.head.pop_front() else { return read_filled(&mut *self.rest, row) };
        *row = next;
        Ok(true)
    }

    /// Estimates how many cells are not zero, on the assumption that the rest of the grid is like its first rows.
    fn likely_values(&self) -> u64 {
        let cells = self.head.iter().flat_map(|row| &row.cells);
        let is_zero = |cell: &[u8]| cell.iter().all(|byte| matches!(byte, b'0' | b'.' | b','));
        let (values, bytes) = cells.fold((0, 1), |(values, bytes), cell| {
            (values + u64::from(!is_zero(cell)), bytes + cell.len() as u64 + 1)
        });
        self.bytes * values / bytes
    }

    /// Counts the columns. The last may have no heading, so the usual row can be wider than the header.
    fn width(&self) -> usize {
        self.header.len().max(commonest(self.head.iter().map(GridRow::span)))
    }

    fn heading(&self, column: usize) -> &str {
        self.header.get(column).map_or("", String::as_str)
    }
}

fn read_filled(rows: &mut dyn RowReader, row: &mut GridRow) -> Result<bool, ReadError> {
    while rows.read(row)? {
        if row.span() > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the most frequent value, or 0 if there are none. A tie goes to the larger value.
pub fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut copies: HashMap<usize, usize> = HashMap::default();
    values.for_each(|value| *copies.entry(value).or_default() += 1);
    copies.into_iter().max_by_key(|&(value, copies)| (copies, value)).map_or(0, |(value, _)| value)
}

/// Tells whether the cells count up from 0 or from 1, as row numbers do.
fn counts_up<T: AsRef<str>>(cells: impl Iterator<Item = T> + Clone) -> bool {
    (0..=1).any(|start| {
        cells.clone().zip(start..).all(|(cell, number)| cell.as_ref().parse() == Ok::<u64, _>(number))
    })
}
