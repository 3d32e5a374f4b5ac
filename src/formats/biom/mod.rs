//! BIOM tables. Both versions have observations in rows and samples in columns.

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

/// Adds a cell to the row being built, if its column exists and its value is a usable number.
fn push(values: &mut Sparse, column: f64, value: f64) -> Result<(), ReadError> {
    if !(0.0..values.width() as f64).contains(&column) || column.fract() != 0.0 {
        return Err(damaged(format!("a value lies in column {column}, which does not exist")));
    }
    if !numbers::is_usable(value) {
        return Err(damaged(format!("row {} holds {value}", values.height() + 1)));
    }
    values.push(column as u32, value);
    Ok(())
}

fn table(rows: Side, columns: Side, values: Sparse) -> Content {
    Content::Matrix(Box::new(Matrix {
        rows,
        columns,
        values,
        corner: String::new(),
        id_options: Vec::new(),
        header_line: 1,
        samples_in: Some(Axis::Columns),
        dialect: None,
        notes: Vec::new(),
    }))
}
