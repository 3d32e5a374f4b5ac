//! Reads delimited text, after detecting its line ending and its delimiter.

mod ahead;
mod lines;
mod plain;
mod rows;

use std::io::{Cursor, Read};

use csv::{ByteRecord, Terminator};
use memchr::{memchr, memchr_iter, memrchr2};

use self::rows::{TextRows, drop_empty_cells};
use super::decoded::Text;
use super::grid::{CellGrid, numbers};
use super::part::{Content, InputFile, Item};

use super::{ReadError, limits};

const CHUNK: usize = 1 << 16;
const SNIFFED_LINES: usize = 12;
const DELIMITERS: [(u8, &str); 4] = [
    (b'\t', "tab-separated"),
    (b',', "comma-separated"),
    (b';', "semicolon-separated"),
    (b' ', "space-separated"),
];

pub(super) fn read(input: &InputFile, mut text: Text) -> Result<Vec<Item>, ReadError> {
    let (head, whole_lines) = read_head(&mut text)?;
    if head.trim_ascii().is_empty() {
        return Err(ReadError::Empty);
    }
    let terminator = if head.contains(&b'\n') && !is_mostly_cr(&head) { b'\n' } else { b'\r' };
    let (delimiter, format) = guess_delimiter(&head[..whole_lines], terminator);
    let rows = TextRows::new(Cursor::new(head).chain(text), delimiter, terminator);
    let grid =
        CellGrid::new(Box::new(rows), input.source.size(), delimiter == b',', input.allowance.clone())?;
    Ok(vec![Item::new(format, Content::Grid(grid))])
}

/// Reads enough of the text to show its layout. Returns that text and the length of the complete lines in it.
fn read_head(text: &mut impl Read) -> Result<(Vec<u8>, usize), ReadError> {
    let mut head = Vec::new();
    let mut breaks = 0;
    while breaks < 2 * SNIFFED_LINES {
        let start = head.len();
        if text.by_ref().take(CHUNK as u64).read_to_end(&mut head)? < CHUNK {
            // This value marks the end of the text, where the last line is complete even without a line break.
            breaks = usize::MAX;
        }
        let fresh = &head[start..];
        // Text has few control characters, so more than 2% of them means a binary file. They are summed as `u8`,
        // 128 at a time, because the compiler can then use SIMD.
        let controls =
            |bytes: &[u8]| bytes.iter().map(|byte| u8::from(matches!(byte, 0..9 | 14..26))).sum::<u8>();
        if 50 * fresh.chunks(128).map(controls).map(usize::from).sum::<usize>() > fresh.len() {
            return Err(ReadError::Binary);
        }
        if let Some(at) = memchr(0, fresh) {
            return Err(ReadError::NulByte { line: 1 + count(b'\n', &head[..start + at]) });
        }
        breaks = breaks.saturating_add(count(b'\n', fresh) + count(b'\r', fresh));
        limits::LINE_BYTES.check(head.len())?;
    }
    let whole_lines = memrchr2(b'\n', b'\r', &head).filter(|_| breaks < usize::MAX).unwrap_or(head.len());
    Ok((head, whole_lines))
}

/// Old Mac files end lines with CR alone, though a cell may hold a line feed.
fn is_mostly_cr(head: &[u8]) -> bool {
    count(b'\r', head) > 2 * count(b'\n', head) + 1
}

fn count(byte: u8, text: &[u8]) -> usize {
    memchr_iter(byte, text).count()
}

fn reader<R: Read>(text: R, delimiter: u8, terminator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .terminator(Terminator::Any(terminator))
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// Chooses tabs if most lines have them. Otherwise it chooses the delimiter that gives the most rows the same
/// width, and breaks ties by the share of cells that are then numbers.
fn guess_delimiter(head: &[u8], terminator: u8) -> (u8, &'static str) {
    let lines = head.split(|&byte| byte == terminator).map(<[u8]>::trim_ascii);
    let lines: Vec<&[u8]> =
        lines.filter(|line| !line.is_empty() && !line.starts_with(b"#")).take(100).collect();
    if 2 * lines.iter().filter(|line| line.contains(&b'\t')).count() >= lines.len() {
        return DELIMITERS[0];
    }
    let in_use =
        DELIMITERS.into_iter().filter(|(delimiter, _)| lines.iter().any(|line| line.contains(delimiter)));
    let scored = in_use.map(|candidate| (delimiter_score(head, candidate.0, terminator), candidate));
    scored
        .rev()
        .max_by_key(|(score, _)| *score)
        .filter(|(score, _)| score.0 > 0)
        .map_or(DELIMITERS[0], |(_, best)| best)
}

/// Scores a delimiter. The first number grows with the rows that have the commonest width, and the second is the
/// percentage of cells in the last such row that are numbers.
fn delimiter_score(head: &[u8], delimiter: u8, terminator: u8) -> (usize, usize) {
    let mut records: Vec<ByteRecord> =
        reader(head, delimiter, terminator).into_byte_records().flatten().take(100).collect();
    if delimiter == b' ' {
        records.iter_mut().for_each(drop_empty_cells);
    }
    let width = super::grid::commonest(records.iter().map(ByteRecord::len).filter(|&width| width > 1));
    let Some(first) = records.iter().position(|record| record.len() == width) else { return (0, 0) };
    let has_short_header = first > 0 && records[first - 1].len() + 1 == width && records[first - 1].len() > 1;
    records.retain(|record| record.len() == width);
    let numeric = records[records.len() - 1].iter().filter(|cell| numbers::looks_numeric(cell)).count();
    // Prose has spaces too, so a space scores only half unless most of what it separates is numbers.
    let rows = 4 * records.len() + 3 * usize::from(has_short_header);
    (if delimiter == b' ' && 2 * numeric <= width { rows / 2 } else { rows }, 100 * numeric / width)
}
