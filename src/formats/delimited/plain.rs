//! The short cut for a table's usual line: a few names around a long run of bare numbers, most of them zero.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memrchr, memrchr2};
use wide::u8x16;

use crate::formats::DecimalMark;
use crate::formats::grid::{Layout, numbers};
use crate::study::Sparse;

/// Text is looked at this many bytes at a time, a bit for each.
const WINDOW: usize = 64;
/// The text must go on for so long after its last line.
pub const PADDING: usize = WINDOW + 8;

/// The plain lines of some text.
#[derive(Default)]
pub struct Scanned {
    pub lines: Vec<Range<usize>>,
    /// A row for each of them.
    pub values: Sparse,
    names: Vec<Range<usize>>,
    names_per_line: usize,
}

impl Scanned {
    /// Where a line's cells other than its numbers lie.
    pub fn names(&self, line: usize) -> &[Range<usize>] {
        &self.names[line * self.names_per_line..][..self.names_per_line]
    }
}

pub struct Scanner {
    layout: Layout,
    delimiter: u8,
}

impl Scanner {
    pub fn new(layout: Layout, delimiter: u8) -> Self {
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

    /// Finds the cells before and after the numbers, if each is bare or simply quoted. Returns what is between.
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
        // Between spaces, a blank cell is no cell.
        let is_blank = |name: &Range<usize>| text[name.clone()].trim_ascii().is_empty();
        (delimiter != b' ' || !names[first..].iter().any(is_blank)).then_some(rest)
    }

    fn push_numbers(&self, text: &[u8], run: Range<usize>, values: &mut Sparse) -> Option<()> {
        let Layout { columns, mark, .. } = &self.layout;
        let point = if *mark == DecimalMark::Point { b'.' } else { b',' };
        let mut at = run.start;
        let mut passed = 0;
        // Each window starts at a cell, and its whole cells are taken.
        while at <= run.end {
            let window: &[u8; PADDING] = text.get(at..)?.first_chunk()?;
            let mut ends = places_of(self.delimiter, window);
            if run.end - at < WINDOW {
                let last = 1 << (run.end - at);
                ends = ends & (last - 1) | last;
            }
            let points = places_of(point, window) & !ends;
            let mut others = ends & !ends_of_zeros(ends, places_of(b'0', window), points);
            while others != 0 {
                let end = others.trailing_zeros() as usize;
                let earlier = ends & ((1 << end) - 1);
                let start = (earlier << 1 | 1).ilog2() as usize;
                let value = number(window, start..end, *mark)?;
                if let Some(column) = *columns.get(passed + earlier.count_ones() as usize)? {
                    values.push(column, value);
                }
                others &= others - 1;
            }
            at += ends.checked_ilog2()? as usize + 1;
            passed += ends.count_ones() as usize;
        }
        (passed == columns.len()).then_some(())
    }
}

/// A bit for each place of the byte in the window.
#[inline]
fn places_of(byte: u8, window: &[u8; PADDING]) -> u64 {
    let lanes = window.as_chunks::<16>().0.iter().rev();
    lanes.fold(0, |bits, &lane| {
        bits << 16 | u64::from(u8x16::from(lane).simd_eq(u8x16::splat(byte)).to_bitmask())
    })
}

/// The ends of the cells that are spelt `0`, `0.0`, `0.000` and so on. A bit that is added to a run of
/// bits is carried to the place after it.
#[inline]
fn ends_of_zeros(ends: u64, zeros: u64, points: u64) -> u64 {
    let past_zeros = |starts: u64| (starts & zeros).wrapping_add(zeros) & !zeros;
    let past_whole = past_zeros(ends << 1 | 1);
    (past_whole | past_zeros((past_whole & points) << 1)) & ends
}

/// A number, which may be quoted or follow a space.
#[inline(always)]
fn number(window: &[u8; PADDING], mut cell: Range<usize>, mark: DecimalMark) -> Option<f64> {
    match window[cell.clone()] {
        [b'"', .., b'"'] => cell = cell.start + 1..cell.end - 1,
        [b' ', ..] => cell.start += 1,
        _ => {}
    }
    // QIIME writes counts as `12.0`.
    let decimals = if mark == DecimalMark::Point && window[cell.clone()].ends_with(b".0") { 2 } else { 0 };
    match small_whole(&window[cell.start..], cell.len() - decimals) {
        Some(value) => Some(value.into()),
        None => numbers::parse_bare(&window[cell], mark),
    }
}

/// The first `length` bytes as a number, if they are one to eight digits.
#[inline]
fn small_whole(text: &[u8], length: usize) -> Option<u32> {
    let word = text.first_chunk().filter(|_| (1..=8).contains(&length))?;
    let digits = (u64::from_le_bytes(*word) ^ u64::from_le_bytes(*b"00000000")) << (64 - 8 * length);
    if (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let twos = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some(fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32)
}
