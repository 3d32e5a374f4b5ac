//! BIOM tables. Both versions have observations in rows and samples in columns.

mod document;
mod hdf5;
mod json;

pub use hdf5::open as open_hdf5;
pub use json::open as open_json;

use super::grid::numbers;
use super::matrix::{Annotation, Matrix, Side};
use super::part::Content;
use super::{Axis, ReadError, limits};
use crate::study::Sparse;

fn damaged(reason: impl ToString) -> ReadError {
    ReadError::damaged("BIOM table", reason)
}

fn side(ids: Vec<String>, annotations: Vec<Annotation>) -> Result<Side, ReadError> {
    limits::ROWS.check(ids.len())?;
    if ids.is_empty() {
        return Err(ReadError::Foreign(
            "a BIOM table with no samples or no features. Check the step that made it".into(),
        ));
    }
    if let Some(uneven) = annotations.iter().find(|annotation| annotation.cells.len() != ids.len()) {
        return Err(damaged(format!("{} does not have a value for each ID", uneven.name)));
    }
    let ids: Vec<String> = ids.iter().map(|id| id.trim().to_owned()).collect();
    Ok(Side { places: (1..=ids.len() as u64).collect(), ids, annotations })
}

/// Converts a number to an index. A negative or fractional number becomes `u32::MAX`, which then fails the bounds
/// check.
fn as_index(number: f64) -> u32 {
    if f64::from(number as u32) == number { number as u32 } else { u32::MAX }
}

fn table(rows: Side, columns: Side, values: Sparse) -> Result<Content, ReadError> {
    if !values.all(numbers::is_usable) {
        let mut cells =
            (0..values.height()).flat_map(|row| values.cells(row).map(move |(_, value)| (row, value)));
        let (row, value) = cells.find(|cell| !numbers::is_usable(cell.1)).unwrap_or_default();
        return Err(damaged(format!("row {} holds {value}", row + 1)));
    }
    Ok(Content::Matrix(Box::new(Matrix {
        rows,
        columns,
        values,
        corner: String::new(),
        id_options: Vec::new(),
        header_line: 1,
        samples_in: Some(Axis::Columns),
        dialect: None,
        notes: Vec::new(),
    })))
}
