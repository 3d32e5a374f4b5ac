//! Reads BIOM 1.0, which is JSON with a sparse or a dense matrix.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::document::{Document, Lists};
use super::{as_index, damaged, side, table};
use crate::formats::ReadError;
use crate::formats::decoded::Text;
use crate::formats::grid::headings;
use crate::formats::limits::{self, Allowance};
use crate::formats::matrix::{Annotation, Side};
use crate::formats::part::{InputFile, Item};
use crate::study::Sparse;

/// One observation or one sample, as the `rows` and `columns` fields list them.
#[derive(Deserialize)]
struct AxisEntry {
    id: Value,
    #[serde(default)]
    metadata: Value,
}

pub fn open(input: &InputFile, start: &[u8], text: &mut Text) -> Option<Result<Vec<Item>, ReadError>> {
    start.trim_ascii_start().starts_with(b"{").then(|| read(input, text))
}

fn read(input: &InputFile, text: &mut Text) -> Result<Vec<Item>, ReadError> {
    let text = input.hold(text)?;
    let Document { rows, columns, matrix_type, shape, data } = Document::parse(&text, &input.allowance)?;
    let rows = side_of(&parse_entries(rows, &input.allowance)?, "taxonomy")?;
    let columns = side_of(&parse_entries(columns, &input.allowance)?, "metadata")?;
    drop(text);
    let height = rows.ids.len();
    let width = columns.ids.len();
    if shape.is_some_and(|shape| shape != [height, width]) {
        return Err(damaged("its shape does not fit its IDs"));
    }
    let values = match (matrix_type.to_lowercase().as_str(), data) {
        ("dense", Lists::Rows(values)) if values.height() == height && values.width() == width => values,
        ("dense", Lists::Triples(triples)) if triples.len() == height && width == 3 => {
            let mut values = Sparse::new(width);
            triples.into_iter().for_each(|row| values.push_row((0..).zip(row)));
            values
        }
        ("sparse", Lists::Triples(cells)) => from_cells(cells, height, width)?,
        _ => return Err(damaged("its data do not fit its matrix_type and IDs")),
    };
    Ok(vec![Item::new("BIOM 1.0", table(rows, columns, values)?)])
}

/// Each cell is a row, a column and a value, and they come in any order.
fn from_cells(mut cells: Vec<[f64; 3]>, height: usize, width: usize) -> Result<Sparse, ReadError> {
    let mut values = Sparse::with_room(width, cells.len());
    cells.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    for [row, column, value] in cells {
        if as_index(row) as usize >= height || as_index(column) as usize >= width {
            return Err(damaged(format!("a value lies at [{row}, {column}], outside the table")));
        }
        (values.height()..row as usize).for_each(|_| values.end_row());
        values.push(column as u32, value);
    }
    (values.height()..height).for_each(|_| values.end_row());
    Ok(values)
}

/// Parsed JSON takes many times the memory of its text, so the number of values is first estimated from the commas
/// and checked against the limits.
fn parse_entries(list: &RawValue, allowance: &Allowance) -> Result<Vec<AxisEntry>, ReadError> {
    let text = list.get();
    allowance.add_text(memchr::memchr_iter(b',', text.as_bytes()).count(), text.len())?;
    serde_json::from_str(text).map_err(damaged)
}

/// Collects the entries' IDs and metadata. R's biomformat writes metadata as a list without names, and such
/// metadata is given the name in `unnamed`.
fn side_of(entries: &[AxisEntry], unnamed: &str) -> Result<Side, ReadError> {
    let names: BTreeSet<&String> = entries
        .iter()
        .filter_map(|entry| entry.metadata.as_object())
        .flat_map(|fields| fields.keys())
        .collect();
    limits::TEXT_CELLS.check(names.len() as u64 * entries.len() as u64)?;
    let annotation = |name: &str, value: &dyn Fn(&Value) -> &Value| Annotation {
        name: name.to_owned(),
        cells: entries.iter().map(|entry| as_text(value(&entry.metadata))).collect(),
    };
    let mut annotations: Vec<Annotation> =
        names.iter().map(|name| annotation(name, &|metadata| &metadata[name])).collect();
    let longest =
        entries.iter().filter_map(|entry| entry.metadata.as_array()).map(Vec::len).max().unwrap_or(0);
    if longest > 0 && headings::is_lineage(unnamed) {
        annotations.push(annotation(unnamed, &|metadata| metadata));
    } else {
        annotations.extend(
            (0..longest.min(200))
                .map(|index| annotation(&format!("{unnamed} {}", index + 1), &|metadata| &metadata[index])),
        );
    }
    side(entries.iter().map(|entry| as_text(&entry.id)).collect(), annotations)
}

/// A list, such as a lineage, is joined with semicolons.
fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}
