//! Measures text from a table of widths, so that a chart is laid out alike in every browser and in files.

/// These three fonts have the same letter widths, so one table serves whichever is installed.
pub const FONT: &str = "Arial, Helvetica, 'Liberation Sans', sans-serif";

/// The width of each printable ASCII character, in hundredths of the font size.
const WIDTHS: [u8; 95] = [
    28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56,
    28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78, 67, 78, 72, 67,
    61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56, 56, 22, 22, 50, 22, 83,
    56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
];
/// Bold text is about this much wider.
pub const BOLD: f64 = 1.09;

fn letter_width(letter: char) -> f64 {
    let known = (letter as usize).checked_sub(32).and_then(|index| WIDTHS.get(index));
    let is_wide = letter >= '\u{2E80}' || matches!(letter, '…' | '←' | '→');
    known.map_or(if is_wide { 1.0 } else { 0.64 }, |&width| f64::from(width) / 100.0)
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(letter_width).sum::<f64>()
}

/// Shortens a text that is too wide. The cut is in the middle, because names often differ only at their end.
pub fn fitted(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let take = |letters: &mut dyn Iterator<Item = char>, share: f64| -> Vec<char> {
        let mut left = (room / size - 1.0) * share;
        letters
            .take_while(|&letter| {
                left -= letter_width(letter);
                left >= 0.0
            })
            .collect()
    };
    let start = take(&mut text.chars(), 0.62);
    let end = take(&mut text.chars().rev(), 0.38);
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}
