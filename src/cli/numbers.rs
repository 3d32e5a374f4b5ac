//! Parsers for options that take a number. Rust reads `nan` and `inf` as numbers, but no option means them.

use crate::study::numbers;

pub fn bias_factor(text: &str) -> Result<f64, &'static str> {
    let factor = text.parse().ok().filter(|&factor| numbers::is_usable(factor) && factor >= 1.0);
    factor.ok_or("expected a factor of at least 1, such as 2")
}

/// A spike-in is an amount or the name of a column, so only text that is a number is judged here.
pub fn spike(text: &str) -> Result<String, &'static str> {
    match text.parse().ok().or_else(|| numbers::read_typed(text).ok().flatten()) {
        Some(amount) if !(numbers::is_usable(amount) && amount > 0.0) => {
            Err("expected an amount above zero, or the name of a column")
        }
        _ => Ok(text.to_owned()),
    }
}
