//! Writes numbers, counts and lists as people read them, and splits headings into words.

/// Separates the thousands, so that `12345` becomes `12,345`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes a count with its noun, as in `1 sample` and `2 samples`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Lists the first few names, and says how many more there are.
pub fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| clipped(name.as_ref(), 60)).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

/// Splits a heading into lower-case words, at anything but a letter and wherever a capital follows a small letter.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small = false;
    for letter in name.chars() {
        spaced.extend((follows_small && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        follows_small = letter.is_lowercase();
    }
    spaced
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Tells whether a heading has any of these words.
pub fn has_word(name: &str, any_of: &[&str]) -> bool {
    words(name).iter().any(|word| any_of.contains(&word.as_str()))
}

/// Shortens a text to at most `limit` characters, with an ellipsis where some were cut.
pub fn clipped(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit - 1).chain(['…']).collect()
}

/// Writes a number to so many significant digits, in exponent form if it is very small or very large.
pub fn significant(value: f64, digits: usize) -> String {
    let size = value.abs();
    let text = if value.is_nan() {
        return "NA".into();
    } else if value == 0.0 {
        return "0".into();
    } else if value.is_infinite() {
        "∞".into()
    } else if !(1e-4..1e7).contains(&size) {
        let text = format!("{size:.*e}", digits - 1);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        format!("{}e{}", without_trailing_zeros(mantissa), exponent.replace('-', "−"))
    } else if size >= 1000.0 {
        grouped(size.round())
    } else {
        let decimals = (digits as i32 - 1 - size.log10().floor() as i32).max(0) as usize;
        without_trailing_zeros(&format!("{size:.decimals$}")).to_owned()
    };
    if value < 0.0 { format!("−{text}") } else { text }
}

/// Writes a fraction as a percentage, so that `0.999` becomes `99.9%`.
pub fn percent(fraction: f64, digits: usize) -> String {
    if fraction.is_finite() {
        significant(fraction * 100.0, digits) + "%"
    } else {
        significant(fraction, digits)
    }
}

/// Returns the word that serde names a variant by, or a number as serde writes it.
pub fn word_for(variant: impl serde::Serialize) -> String {
    let value = serde_json::to_value(variant).unwrap_or_default();
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Writes a time in the largest unit of which there are at least two, as in `3 minutes`.
pub fn duration(seconds: f64) -> String {
    let (unit, length) = [("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0)]
        .into_iter()
        .find(|(_, length)| seconds >= 2.0 * length)
        .unwrap_or(("second", 1.0));
    counted((seconds / length).round() as usize, unit)
}

fn without_trailing_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_significant_digits() {
        let shown =
            [0.012345, -2.0, 100.0, 12345.6, 3.2e-7, f64::NEG_INFINITY].map(|value| significant(value, 3));
        assert_eq!(shown, ["0.0123", "−2", "100", "12,346", "3.2e−7", "−∞"]);
        assert_eq!(percent(0.999, 6), "99.9%");
    }
}
