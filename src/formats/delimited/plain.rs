//! The fast path for a feature table's usual line, which is called plain here: a few names around a long run of
//! bare numbers, most of them zero. Any other line is left to the CSV parser.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memrchr, memrchr2};
use wide::u8x16;

use crate::formats::DecimalMark;
use crate::formats::grid::{RowLayout, numbers};
use crate::study::Sparse;

/// The text is scanned this many bytes at a time, so that a `u64` can hold one bit for each byte.
const WINDOW: usize = 64;
/// The text needs this many spare bytes after its last line, so that a whole window and an 8-byte word can always
/// be read.
pub const PADDING: usize = WINDOW + 8;

/// The plain lines that were found in a block of text.
#[derive(Default)]
pub struct Scanned {
    pub lines: Vec<Range<usize>>,
    /// The numbers, with one row for each plain line.
    pub values: Sparse,
    names: Vec<Range<usize>>,
    names_per_line: usize,
}

impl Scanned {
    /// Returns the byte ranges of a line's cells that are not in its run of numbers.
    pub fn names(&self, line: usize) -> &[Range<usize>] {
        &self.names[line * self.names_per_line..][..self.names_per_line]
    }
}

pub struct Scanner {
    layout: RowLayout,
    delimiter: u8,
}

impl Scanner {
    pub fn new(layout: RowLayout, delimiter: u8) -> Self {
        Self { layout, delimiter }
    }

    /// Scans whole lines, which end in `terminator`.
    pub fn scan(&self, text: &[u8], lines: Range<usize>, terminator: u8) -> Scanned {
        let values = Sparse::with_room(self.layout.columns.iter().flatten().count(), lines.len() / 8);
        let mut scanned =
            Scanned { values, names_per_line: self.layout.before + self.layout.after, ..Scanned::default() };
        let mut start = lines.start;
        for last in memchr_iter(terminator, &text[lines.clone()]).map(|last| lines.start + last) {
            let line = start..if text[start..last].ends_with(b"\r") { last - 1 } else { last };
            let names = scanned.names.len();
            let run = self.push_names(text, line, &mut scanned.names);
            if run.and_then(|run| self.push_numbers(text, run, &mut scanned.values)).is_some() {
                scanned.values.end_row();
                scanned.lines.push(start..last + 1);
            } else {
                scanned.values.drop_open_row();
                scanned.names.truncate(names);
            }
            start = last + 1;
        }
        scanned
    }

    /// Records the cells before and after the numbers, and returns the range between them. It returns `None` if a
    /// cell is quoted in a way that needs the CSV parser.
    fn push_names(
        &self,
        text: &[u8],
        mut rest: Range<usize>,
        names: &mut Vec<Range<usize>>,
    ) -> Option<Range<usize>> {
        let delimiter = self.delimiter;
        let first = names.len();
        for _ in 0..self.layout.before {
            let (name, end) = match text[rest.clone()].strip_prefix(b"\"") {
                Some(inner) => memchr(b'"', inner)
                    .map(|length| (rest.start + 1..rest.start + 1 + length, rest.start + length + 2))?,
                None => memchr2(delimiter, b'"', &text[rest.clone()])
                    .map(|length| (rest.start..rest.start + length, rest.start + length))?,
            };
            names.push(name);
            rest.start = (end < rest.end && text[end] == delimiter).then_some(end + 1)?;
        }
        for _ in 0..self.layout.after {
            let (name, start) = match text[rest.clone()].strip_suffix(b"\"") {
                Some(inner) => memrchr(b'"', inner)
                    .map(|quote| (rest.start + quote + 1..rest.end - 1, rest.start + quote))?,
                None => memrchr2(delimiter, b'"', &text[rest.clone()])
                    .map(|before| (rest.start + before + 1..rest.end, rest.start + before + 1))?,
            };
            names.push(name);
            rest.end = (start > rest.start && text[start - 1] == delimiter).then(|| start - 1)?;
        }
        names[first + self.layout.before..].reverse();
        // Spreadsheets and mothur may end a line with empty cells.
        if self.layout.after == 0 {
            rest.end -= text[rest.clone()].iter().rev().take_while(|&&byte| byte == delimiter).count();
        }
        // Several spaces in a row are one delimiter, so a line that seems to have a blank name is left to the CSV
        // parser.
        let is_blank = |name: &Range<usize>| text[name.clone()].trim_ascii().is_empty();
        (delimiter != b' ' || !names[first..].iter().any(is_blank)).then_some(rest)
    }

    /// Pushes the values in a run that are not zero. It returns `None` if a cell is not a number, or if the run has
    /// the wrong length.
    fn push_numbers(&self, text: &[u8], run: Range<usize>, values: &mut Sparse) -> Option<()> {
        let RowLayout { columns, mark, .. } = &self.layout;
        let point = if *mark == DecimalMark::Point { b'.' } else { b',' };
        let mut at = run.start;
        let mut cells_passed = 0;
        // Each window starts at the start of a cell. A cell that the window cuts off is left for the next window.
        while at <= run.end {
            let window: &[u8; PADDING] = text.get(at..)?.first_chunk()?;
            let mut ends = bitmask_of(self.delimiter, window);
            if run.end - at < WINDOW {
                let last = 1 << (run.end - at);
                ends = ends & (last - 1) | last;
            }
            let points = bitmask_of(point, window) & !ends;
            let mut non_zero_ends = ends & !ends_of_zeros(ends, bitmask_of(b'0', window), points);
            while non_zero_ends != 0 {
                let end = non_zero_ends.trailing_zeros() as usize;
                let earlier_ends = ends & ((1 << end) - 1);
                let start = (earlier_ends << 1 | 1).ilog2() as usize;
                let value = parse_number(window, start..end, *mark)?;
                if let Some(column) = *columns.get(cells_passed + earlier_ends.count_ones() as usize)? {
                    values.push(column, value);
                }
                non_zero_ends &= non_zero_ends - 1;
            }
            at += ends.checked_ilog2()? as usize + 1;
            cells_passed += ends.count_ones() as usize;
        }
        (cells_passed == columns.len()).then_some(())
    }
}

/// Returns a mask whose bit `i` is set if the window has `byte` at position `i`.
#[inline]
fn bitmask_of(byte: u8, window: &[u8; PADDING]) -> u64 {
    let lanes = window.as_chunks::<16>().0.iter().rev();
    lanes.fold(0, |bits, &lane| {
        bits << 16 | u64::from(u8x16::from(lane).simd_eq(u8x16::splat(byte)).to_bitmask())
    })
}

/// Returns a mask of the ends of the cells that are spelt `0`, `0.0`, `0.000` and so on.
///
/// Adding a cell's first bit to a run of zero digits carries it to the position after the run, so one addition
/// skips the zeros of every cell at once.
#[inline]
fn ends_of_zeros(ends: u64, zeros: u64, points: u64) -> u64 {
    let past_zeros = |starts: u64| (starts & zeros).wrapping_add(zeros) & !zeros;
    let past_whole = past_zeros(ends << 1 | 1);
    (past_whole | past_zeros((past_whole & points) << 1)) & ends
}

/// Parses a number, which may be quoted or follow a space.
#[inline(always)]
fn parse_number(window: &[u8; PADDING], mut cell: Range<usize>, mark: DecimalMark) -> Option<f64> {
    match window[cell.clone()] {
        [b'"', .., b'"'] => cell = cell.start + 1..cell.end - 1,
        [b' ', ..] => cell.start += 1,
        _ => {}
    }
    // QIIME writes counts as `12.0`.
    let decimals = if mark == DecimalMark::Point && window[cell.clone()].ends_with(b".0") { 2 } else { 0 };
    match parse_short_integer(&window[cell.start..], cell.len() - decimals) {
        Some(value) => Some(value.into()),
        None => numbers::parse_bare(&window[cell], mark),
    }
}

/// Parses the first `length` bytes if they are one to eight digits. It treats them as one `u64`, which avoids a
/// loop.
#[inline]
fn parse_short_integer(text: &[u8], length: usize) -> Option<u32> {
    let word = text.first_chunk().filter(|_| (1..=8).contains(&length))?;
    let digits = (u64::from_le_bytes(*word) ^ u64::from_le_bytes(*b"00000000")) << (64 - 8 * length);
    // Adding 0x76 sets the top bit of any byte above 9, which is then not a digit.
    if (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    // Neighbouring digits are combined into numbers of two digits, then four, then eight.
    let twos = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some(fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32)
}
