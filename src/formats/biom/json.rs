//! BIOM 1.0: JSON, with a sparse or a dense matrix.

use std::collections::BTreeSet;
use std::io::Read;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde_json::Value;

use super::{as_index, damaged, side, table};
use crate::formats::ReadError;
use crate::formats::decoded::Decoded;
use crate::formats::grid::headings;
use crate::formats::limits::{self, Capped};
use crate::formats::matrix::{Annotation, Side};
use crate::formats::part::{Input, Item, text_start};
use crate::study::Sparse;

#[derive(Deserialize)]
struct Document {
    rows: Vec<Entry>,
    columns: Vec<Entry>,
    matrix_type: Value,
    shape: Option<[usize; 2]>,
    #[serde(deserialize_with = "flatten")]
    data: Lists,
}

#[derive(Deserialize)]
struct Entry {
    id: Value,
    #[serde(default)]
    metadata: Value,
}

/// A list of lists of numbers, without an allocation for each.
#[derive(Default)]
struct Lists {
    numbers: Vec<f64>,
    /// The length of every list, or None if they differ.
    length: Option<usize>,
    count: usize,
}

pub fn open(input: &Input, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    text_start(start).starts_with(b"{").then(|| read(input))
}

fn read(input: &Input) -> Result<Vec<Item>, ReadError> {
    let mut text = Vec::new();
    Capped::new(Decoded::new(input.source.open()?), limits::HELD_BYTES).read_to_end(&mut text)?;
    let Document { rows, columns, matrix_type, shape, data } =
        serde_json::from_slice(&text).map_err(damaged)?;
    drop(text);
    let (height, width) = (rows.len(), columns.len());
    if shape.is_some_and(|shape| shape != [height, width]) {
        return Err(damaged("its shape does not fit its IDs"));
    }
    let (rows, columns) = (entries(&rows, "taxonomy")?, entries(&columns, "metadata")?);
    let mut values = Sparse::new(width);
    match as_text(&matrix_type).to_lowercase().as_str() {
        "dense" if data.count == height && data.length == Some(width) => {
            for row in data.numbers.chunks_exact(width) {
                values.push_row((0..).zip(row.iter().copied()));
            }
        }
        "sparse" if data.count == 0 || data.length == Some(3) => {
            let mut numbers = data.numbers;
            let (cells, _) = numbers.as_chunks_mut::<3>();
            cells.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
            for &[row, column, value] in &*cells {
                if as_index(row) as usize >= height || as_index(column) as usize >= width {
                    return Err(damaged(format!("a value lies at [{row}, {column}], outside the table")));
                }
                (values.height()..row as usize).for_each(|_| values.end_row());
                values.push(column as u32, value);
            }
            (values.height()..height).for_each(|_| values.end_row());
        }
        _ => return Err(damaged("its data do not fit its matrix_type and IDs")),
    }
    Ok(vec![Item::new("BIOM 1.0", table(rows, columns, values)?)])
}

/// R's biomformat writes metadata as a bare list, which goes under `unnamed`.
fn entries(entries: &[Entry], unnamed: &str) -> Result<Side, ReadError> {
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

fn flatten<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Lists, D::Error> {
    deserializer.deserialize_seq(Lists::default())
}

impl<'de> Visitor<'de> for Lists {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of lists of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lists: A) -> Result<Self, A::Error> {
        while let Some(length) = lists.next_element_seed(Append(&mut self.numbers))? {
            self.length = (self.count == 0 || self.length == Some(length)).then_some(length);
            self.count += 1;
        }
        Ok(self)
    }
}

/// Appends one list and gives its length.
struct Append<'a>(&'a mut Vec<f64>);

impl<'de> DeserializeSeed<'de> for Append<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Append<'_> {
    type Value = usize;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<usize, A::Error> {
        let before = self.0.len();
        while let Some(number) = numbers.next_element()? {
            self.0.push(number);
        }
        Ok(self.0.len() - before)
    }
}
