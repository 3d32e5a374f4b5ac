//! Numbers as programs and spreadsheets write them.

use crate::formats::DecimalMark;
use crate::study::Sparse;

/// Finite, and small enough to square.
pub fn is_usable(value: f64) -> bool {
    value.abs() <= 1e150
}

/// Reads a cell, which may have thousands separators, a percent sign or spaces around it.
#[inline]
pub fn parse(cell: &[u8], mark: DecimalMark) -> Option<f64> {
    match cell {
        [digit @ b'0'..=b'9'] => return Some(f64::from(digit - b'0')),
        b"0.0" => return Some(0.0),
        _ => {}
    }
    if (mark == DecimalMark::Point || !cell.contains(&b'.'))
        && let Ok(value) = fast_float2::parse::<f64, _>(cell)
    {
        return is_usable(value).then_some(value);
    }
    parse_formatted(cell, mark)
}

/// Pushes `count` plain numbers, each followed by the delimiter, and returns their length. None if
/// they are not such. The text must end in eight NUL bytes.
pub fn push_run(text: &[u8], delimiter: u8, count: usize, values: &mut Sparse) -> Option<usize> {
    const ZEROS: u64 = u64::from_le_bytes(*b"00000000");
    // Most cells are zero, so a word of them is passed at once, in the spelling that was last met.
    let mut zeros = (u64::from_le_bytes(std::array::from_fn(|byte| [b'0', delimiter][byte % 2])), 1);
    let word_at = |at: usize| text.get(at..)?.first_chunk().map(|bytes| u64::from_le_bytes(*bytes));
    let (mut at, mut column) = (0, 0);
    while column < count {
        let difference = word_at(at)? ^ zeros.0;
        let passed = (difference.trailing_zeros() as usize >> (3 + zeros.1)).min(count - column);
        (at, column) = (at + (passed << zeros.1), column + passed);
        if difference == 0 || column == count {
            continue;
        }
        let word = word_at(at)? ^ ZEROS;
        let digits = ((word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080)
            .trailing_zeros() as usize
            / 8;
        let (value, length) = if (1..8).contains(&digits) && text[at + digits] == delimiter {
            (f64::from(eight_digits(word << (64 - 8 * digits))), digits)
        } else {
            let (value, length) = fast_float2::parse_partial(&text[at..]).ok()?;
            if text[at..at + length] == *b"0.0" {
                zeros = (u64::from_le_bytes([b'0', b'.', b'0', delimiter, b'0', b'.', b'0', delimiter]), 2);
            }
            (is_usable(value) && text[at + length] == delimiter).then_some((value, length))?
        };
        values.push(column as u32, value);
        (at, column) = (at + length + 1, column + 1);
    }
    Some(at)
}

/// The number whose digits are the bytes of a word, first digit lowest.
fn eight_digits(digits: u64) -> u32 {
    let twos = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32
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

/// The decimal mark that the cells show, or the place of a cell such as `1,234` if they leave it open.
pub fn decimal_mark<'a, Place>(
    cells: impl Iterator<Item = (Place, &'a [u8])>,
    comma_delimited: bool,
) -> Result<DecimalMark, (Place, &'a [u8])> {
    let (mut only_point, mut only_comma) = (0, 0);
    let (mut open_comma, mut open_point) = (None, None);
    let (mut has_small_whole, mut has_large_whole) = (false, false);
    for (place, cell) in cells {
        let has_comma = cell.contains(&b',');
        if !has_comma && !cell.contains(&b'.') {
            let value = parse(cell, DecimalMark::Point).unwrap_or(0.0);
            has_small_whole |= value >= 1.0;
            has_large_whole |= value >= 1000.0;
            continue;
        }
        match (parse(cell, DecimalMark::Point), parse(cell, DecimalMark::Comma)) {
            (Some(_), None) => only_point += 1,
            (None, Some(_)) => only_comma += 1,
            (Some(_), Some(_)) if has_comma => open_comma = open_comma.or(Some((place, cell))),
            (Some(_), Some(_)) => open_point = open_point.or(Some((place, cell))),
            (None, None) => {}
        }
        if only_point > 50 && only_comma == 0 {
            break;
        }
    }
    // One stray `1,5` among whole numbers is a slip of the hand, which its error will name.
    if only_comma > only_point && (only_comma > 1 || open_comma.is_some() || !has_small_whole) {
        return Ok(DecimalMark::Comma);
    }
    match (open_comma, open_point) {
        _ if only_point > 0 || comma_delimited => Ok(DecimalMark::Point),
        (Some(cell), _) => Err(cell),
        (None, Some(cell)) if has_small_whole && !has_large_whole => Err(cell),
        _ => Ok(DecimalMark::Point),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(cells: &[&str]) -> Option<DecimalMark> {
        decimal_mark(cells.iter().map(|cell| ((), cell.as_bytes())), false).ok()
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
        assert_eq!(mark(&["1.234", "12"]), None);
        assert_eq!(mark(&["1.234", "0"]), Some(DecimalMark::Point));
    }
}
