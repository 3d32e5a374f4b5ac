//! Numbers as programs and spreadsheets write them.

use crate::formats::DecimalMark;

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
        assert_eq!(mark(&["0.0", "12"]), Some(DecimalMark::Point));
    }
}
