//! The fields of a BIOM 1.0 file. Its numbers are counted as they are parsed, so that too many are
//! refused before they fill the memory.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::damaged;
use crate::formats::ReadError;
use crate::formats::limits::{self, Allowance, RunningTotal};
use crate::study::Sparse;

pub struct Document<'a> {
    pub rows: &'a RawValue,
    pub columns: &'a RawValue,
    pub matrix_type: String,
    pub shape: Option<[usize; 2]>,
    pub data: Lists,
}

/// The lists of numbers in the `data` field. `matrix_type` may come later in the file, so the length of the first
/// list decides how they are stored.
pub enum Lists {
    /// The cells of a sparse matrix, or the rows of a dense one with three columns.
    Triples(Vec<[f64; 3]>),
    Rows(Sparse),
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a [u8], allowance: &Allowance) -> Result<Self, ReadError> {
        let mut parser = serde_json::Deserializer::from_slice(text);
        let parsed = parser.deserialize_map(DocumentVisitor(&allowance.values));
        // The parser reports an exceeded limit as its own error. Checking the limit first keeps the file from being
        // called damaged.
        allowance.values.check()?;
        parsed.and_then(|document| parser.end().map(|()| document)).map_err(damaged)
    }
}

struct DocumentVisitor<'a>(&'a RunningTotal);

impl<'de> Visitor<'de> for DocumentVisitor<'_> {
    type Value = Document<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a BIOM table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut rows = None;
        let mut columns = None;
        let mut matrix_type: Option<&RawValue> = None;
        let mut shape = None;
        let mut data = None;
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "rows" => rows = Some(fields.next_value()?),
                "columns" => columns = Some(fields.next_value()?),
                "matrix_type" => matrix_type = Some(fields.next_value()?),
                "shape" => shape = fields.next_value()?,
                "data" => data = Some(fields.next_value_seed(DataVisitor(self.0))?),
                _ => fields.next_value().map(|IgnoredAny| ())?,
            }
        }
        let matrix_type = matrix_type.ok_or_else(|| Error::missing_field("matrix_type"))?;
        Ok(Document {
            rows: rows.ok_or_else(|| Error::missing_field("rows"))?,
            columns: columns.ok_or_else(|| Error::missing_field("columns"))?,
            // R's biomformat writes the word inside a list.
            matrix_type: matrix_type.get().trim_matches(|letter: char| !letter.is_alphabetic()).to_owned(),
            shape,
            data: data.ok_or_else(|| Error::missing_field("data"))?,
        })
    }
}

struct DataVisitor<'a>(&'a RunningTotal);

impl<'de> DeserializeSeed<'de> for DataVisitor<'_> {
    type Value = Lists;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Lists, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for DataVisitor<'_> {
    type Value = Lists;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of lists of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Lists, A::Error> {
        let mut list = Vec::new();
        let mut kept = None;
        while source.next_element_seed(NumbersVisitor(&mut list))?.is_some() {
            let lists = kept.get_or_insert_with(|| match list.len() {
                3 => Lists::Triples(Vec::new()),
                width => Lists::Rows(Sparse::new(width)),
            });
            let added = match (lists, &list[..]) {
                (Lists::Triples(triples), &[first, second, third]) => {
                    triples.push([first, second, third]);
                    1
                }
                (Lists::Rows(rows), row) if row.len() == rows.width() => {
                    limits::ROWS.check(rows.height() + 1).map_err(Error::custom)?;
                    rows.push_row((0..).zip(row.iter().copied()));
                    rows.cells(rows.height() - 1).len()
                }
                _ => return Err(Error::custom("the lists of its data differ in length")),
            };
            self.0.add(added as u64).map_err(Error::custom)?;
        }
        Ok(kept.unwrap_or(Lists::Triples(Vec::new())))
    }
}

/// Reads one list of numbers into a buffer, which spares an allocation for each.
struct NumbersVisitor<'a>(&'a mut Vec<f64>);

impl<'de> DeserializeSeed<'de> for NumbersVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for NumbersVisitor<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<(), A::Error> {
        self.0.clear();
        while let Some(number) = numbers.next_element()? {
            self.0.push(number);
            limits::COLUMNS.check(self.0.len()).map_err(Error::custom)?;
        }
        Ok(())
    }
}
