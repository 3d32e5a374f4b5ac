//! The short cut for a table's usual line: a few names around a long run of bare numbers, most of them zero.

use std::ops::Range;

use memchr::{memchr, memchr2, memrchr};
use wide::u8x16;

use crate::formats::DecimalMark;
use crate::formats::grid::{Layout, numbers};
use crate::study::Sparse;

/// Text is looked at this many bytes at a time, a bit for each.
const WINDOW: usize = 64;
/// The text must go on for so long after its last line.
pub const PADDING: usize = WINDOW + 8;

pub struct Scanner {
    layout: Layout,
    delimiter: u8,
}

impl Scanner {
    pub fn new(layout: Layout, delimiter: u8) -> Self {
        Self { layout, delimiter }
    }

    pub fn columns(&self) -> usize {
        self.layout.columns.iter().flatten().count()
    }

    /// Adds a row to `values`, empty unless the line is plain. If it is, returns where its numbers lie.
    pub fn push_row(&self, text: &[u8], line: Range<usize>, values: &mut Sparse) -> Option<Range<usize>> {
        let ending = if text[line.clone()].ends_with(b"\r\n") { 2 } else { 1 };
        let run = self.find_run(&text[line.start..line.end - ending]).and_then(|run| {
            let run = line.start + run.start..line.start + run.end;
            self.push_numbers(text, run.clone(), values).map(|()| run)
        });
        if run.is_none() {
            values.drop_open_row();
        }
        values.end_row();
        run
    }

    /// What lies between the cells before the numbers and those after, if each is bare or simply quoted.
    fn find_run(&self, line: &[u8]) -> Option<Range<usize>> {
        let start = (0..self.layout.before).try_fold(0, |start, _| {
            let rest = &line[start..];
            let quoted = rest.strip_prefix(b"\"").map_or(Some(0), |inner| Some(memchr(b'"', inner)? + 2))?;
            let end = quoted + memchr2(self.delimiter, b'"', &rest[quoted..])?;
            (rest[end] != b'"').then_some(start + end + 1)
        })?;
        let end = (0..self.layout.after).try_fold(line.len(), |end, _| {
            let rest = &line[..end];
            match rest.strip_suffix(b"\"") {
                Some(inner) => {
                    memrchr(b'"', inner)?.checked_sub(1).filter(|&before| rest[before] == self.delimiter)
                }
                None => memchr::memrchr2(self.delimiter, b'"', rest).filter(|&before| rest[before] != b'"'),
            }
        })?;
        (start < end).then_some(start..end)
    }

    fn push_numbers(&self, text: &[u8], run: Range<usize>, values: &mut Sparse) -> Option<()> {
        let Layout { columns, mark, .. } = &self.layout;
        let point = if *mark == DecimalMark::Point { b'.' } else { b',' };
        let (mut at, mut passed) = (run.start, 0);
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
                let value = match small_whole(&window[start..], end - start) {
                    Some(value) => f64::from(value),
                    None => numbers::parse_bare(&window[start..end], *mark)?,
                };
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
