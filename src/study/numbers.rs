//! Numbers as programs, spreadsheets and people write them. Tables, metadata and typed fields share this rule.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A number such as `2,132`, which is a thousand times larger with one decimal mark than with the other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum OpenNumber {
    #[error(
        "In column {column}, “{found}” could be {}, and nothing shows which. Choose the decimal mark.",
        both_readings(found)
    )]
    InColumn { column: String, found: String },
    #[error("The amount “{0}” could be {readings}. Type it in one of these ways.", readings = both_readings(.0))]
    Typed(String),
}

fn both_readings(text: &str) -> String {
    format!("{} or {}", unambiguous(text, DecimalMark::Point), unambiguous(text, DecimalMark::Comma))
}

/// Finite, and small enough to square.
pub fn is_usable(value: f64) -> bool {
    value.abs() <= 1e150
}

/// Reads a cell, which may have thousands separators, a percent sign or spaces around it.
#[inline]
pub fn parse(cell: &[u8], mark: DecimalMark) -> Option<f64> {
    match cell {
        [digit @ b'0'..=b'9'] => return Some(f64::from(digit - b'0')),
        b"0.0" if mark == DecimalMark::Point => return Some(0.0),
        _ => {}
    }
    parse_bare(cell.trim_ascii(), mark).or_else(|| parse_formatted(cell, mark))
}

/// Reads a cell that holds a number and nothing else.
#[inline]
pub fn parse_bare(cell: &[u8], mark: DecimalMark) -> Option<f64> {
    let read = match mark {
        DecimalMark::Point => fast_float2::parse(cell),
        DecimalMark::Comma => {
            let mut swapped = [0; 32];
            let swapped = swapped.get_mut(..cell.len())?;
            for (new, &old) in swapped.iter_mut().zip(cell) {
                *new = match old {
                    b',' => b'.',
                    b'.' => b',',
                    _ => old,
                };
            }
            fast_float2::parse(swapped)
        }
    };
    read.ok().filter(|&value| is_usable(value))
}

#[cold]
fn parse_formatted(cell: &[u8], mark: DecimalMark) -> Option<f64> {
    let text = str::from_utf8(cell).ok()?.trim().trim_matches('"').trim_end_matches('%').trim_end();
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let separators = [thousands, ' ', '\u{A0}', '\u{202F}', '\'', '’'];
    if whole.contains(separators) && !is_grouped(whole, &separators) {
        return None;
    }
    let digits = whole.chars().filter(|letter| !separators.contains(letter));
    let mut plain: String = digits.map(|letter| if letter == '−' { '-' } else { letter }).collect();
    if !fraction.is_empty() {
        plain.push('.');
        plain.push_str(fraction);
    }
    fast_float2::parse::<f64, _>(plain).ok().filter(|&value| is_usable(value))
}

/// One to three digits, not starting with 0, then groups of three (or India's two).
fn is_grouped(whole: &str, separators: &[char]) -> bool {
    let groups: Vec<&str> = whole.trim_start_matches(['-', '−']).split(separators).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    groups.iter().all(|group| group.bytes().all(|digit| digit.is_ascii_digit()))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && middle.iter().all(|group| (2..=3).contains(&group.len()))
        && last.len() == 3
}

pub fn looks_numeric(cell: &[u8]) -> bool {
    let may_start = |byte: &u8| byte.is_ascii_digit() || b"+-.,\"\xE2\xC2".contains(byte);
    cell.trim_ascii_start().first().is_some_and(may_start)
        && (parse(cell, DecimalMark::Point).is_some() || parse(cell, DecimalMark::Comma).is_some())
}

/// Whether the text is one number with a decimal point, and another with a decimal comma.
pub fn is_ambiguous(text: &str) -> bool {
    let with_point = parse(text.as_bytes(), DecimalMark::Point);
    let with_comma = parse(text.as_bytes(), DecimalMark::Comma);
    with_point.zip(with_comma).is_some_and(|(one, other)| one != other)
}

/// The value of text that is a number with either mark. `mark` matters only if the text is ambiguous.
pub fn read(text: &str, mark: DecimalMark) -> Option<f64> {
    [mark, DecimalMark::Point, DecimalMark::Comma].into_iter().find_map(|mark| parse(text.as_bytes(), mark))
}

/// The value of what a user typed, or None if it is not a number.
///
/// # Errors
/// Fails on text such as `1,000`, since a lone number has no neighbours to show its decimal mark.
pub fn read_typed(text: &str) -> Result<Option<f64>, OpenNumber> {
    match Clues::in_texts([text]).decimal_mark(None) {
        Ok(mark) => Ok(read(text, mark)),
        Err(_) => Err(OpenNumber::Typed(text.to_owned())),
    }
}

/// Spells an ambiguous number so that it has one reading, and returns any other text as it is.
pub fn unambiguous(text: &str, mark: DecimalMark) -> String {
    match read(text, mark).filter(|_| is_ambiguous(text)) {
        Some(value) if value.fract() == 0.0 => value.to_string(),
        // Three decimals look like a group of thousands, and four do not.
        Some(value) => format!("{value:.4}"),
        None => text.to_owned(),
    }
}

/// What some cells say about their decimal mark. A `Place` tells where a cell is, for asking about it.
pub struct Clues<Place> {
    /// How many cells are numbers with one mark only, as `0.5` and `1.234,5` are.
    only_point: usize,
    only_comma: usize,
    /// The first cell like `1,234`, and the first like `1.234`.
    open_comma: Option<Place>,
    open_point: Option<Place>,
    /// Whether a number with no mark at all reaches 1, and whether one reaches 1,000.
    has_small_whole: bool,
    has_large_whole: bool,
}

impl<'a> Clues<&'a str> {
    pub fn in_texts(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::gather(texts.into_iter().map(|text| (text, text.as_bytes())))
    }
}

impl<Place: Copy> Clues<Place> {
    pub fn gather<'a>(cells: impl Iterator<Item = (Place, &'a [u8])>) -> Self {
        let mut clues = Self {
            only_point: 0,
            only_comma: 0,
            open_comma: None,
            open_point: None,
            has_small_whole: false,
            has_large_whole: false,
        };
        for (place, cell) in cells {
            let has_comma = cell.contains(&b',');
            if !has_comma && !cell.contains(&b'.') {
                let value = parse(cell, DecimalMark::Point).unwrap_or(0.0);
                clues.has_small_whole |= value >= 1.0;
                clues.has_large_whole |= value >= 1000.0;
                continue;
            }
            match (parse(cell, DecimalMark::Point), parse(cell, DecimalMark::Comma)) {
                (Some(_), None) => clues.only_point += 1,
                (None, Some(_)) => clues.only_comma += 1,
                (Some(_), Some(_)) if has_comma => clues.open_comma = clues.open_comma.or(Some(place)),
                (Some(_), Some(_)) => clues.open_point = clues.open_point.or(Some(place)),
                (None, None) => {}
            }
            if clues.only_point > 50 && clues.only_comma == 0 {
                break;
            }
        }
        clues
    }

    /// The mark that the cells prove by themselves.
    pub fn shown(&self) -> Option<DecimalMark> {
        // One stray `1,5` among whole numbers may be a slip of the hand, so it proves nothing.
        let is_stray = self.only_comma == 1 && self.open_comma.is_none() && self.has_small_whole;
        let is_mixed = self.only_comma > 0 && self.only_point > 0;
        if is_mixed && self.open_comma.is_some() {
            None
        } else if self.only_comma > self.only_point && !is_stray {
            Some(DecimalMark::Comma)
        } else {
            (self.only_point > 0).then_some(DecimalMark::Point)
        }
    }

    /// The mark that the cells show, else the one that is known from elsewhere, else a point if nothing
    /// speaks against it.
    ///
    /// # Errors
    /// Gives the place of a cell such as `1,234` if the mark is left open.
    pub fn decimal_mark(&self, known: Option<DecimalMark>) -> Result<DecimalMark, Place> {
        if let Some(mark) = self.shown().or(known) {
            return Ok(mark);
        }
        // Beside 12 and 475, but no 2132, the point of `2.132` may well separate thousands.
        let doubtful_point = self.open_point.filter(|_| self.has_small_whole && !self.has_large_whole);
        self.open_comma.or(doubtful_point).map_or(Ok(DecimalMark::Point), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(cells: &[&str]) -> Option<DecimalMark> {
        Clues::in_texts(cells.iter().copied()).decimal_mark(None).ok()
    }

    #[test]
    fn formatted_numbers_are_read_and_text_is_not() {
        let point = |cell: &str| parse(cell.as_bytes(), DecimalMark::Point);
        assert_eq!(["1,234.5", " 12 345\r", "−2", "7.5%"].map(point), [1234.5, 12345.0, -2.0, 7.5].map(Some));
        assert_eq!(["", "NaN", "inf", "1,5", "1 2", "1e999", "."].map(point), [None; 7]);
        assert_eq!(parse(b"1.234,5E-1", DecimalMark::Comma), Some(123.45));
    }

    #[test]
    fn an_open_decimal_mark_is_not_guessed() {
        assert_eq!(mark(&["1,234", "0,5"]), Some(DecimalMark::Comma));
        assert_eq!(mark(&["1,234", "1,234,567"]), Some(DecimalMark::Point));
        assert_eq!(mark(&["1,234", "12"]), None);
        assert_eq!(mark(&["1,234", "0,5", "2.5"]), None);
        assert_eq!(mark(&["1.234", "12"]), None);
        assert_eq!(mark(&["1.234", "0"]), Some(DecimalMark::Point));
        assert_eq!(mark(&["0.0", "12"]), Some(DecimalMark::Point));
    }
}
