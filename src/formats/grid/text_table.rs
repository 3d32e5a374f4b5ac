//! Holds a whole grid as text, which is how metadata and taxonomy are read.

use super::{CellGrid, GridRow, headings};
use crate::formats::ReadError;
use crate::formats::decoded::undecoded;
use crate::formats::matrix::Annotation;
use crate::study::Note;
use crate::text::some_of;

#[derive(Debug, Clone, Default)]
pub struct TextTable {
    pub columns: Vec<Annotation>,
    /// The file's line number for each row, for use in messages. After transposing, these are column numbers.
    pub places: Vec<u64>,
    pub header_place: u64,
    pub notes: Vec<Note>,
}

impl CellGrid {
    /// # Errors
    /// Fails on a row with more cells than the header.
    pub fn into_text_table(mut self) -> Result<TextTable, ReadError> {
        let width = self.width();
        let column = |column: usize| Annotation { name: self.heading(column).to_owned(), cells: Vec::new() };
        let mut table = TextTable {
            columns: (0..width).map(column).collect(),
            header_place: self.header_line,
            ..TextTable::default()
        };
        let mut row = GridRow::default();
        let mut short_lines = Vec::new();
        while self.read(&mut row)? {
            let first = row.first();
            let is_remark = first.starts_with('#')
                && (row.filled() == 1 || first.starts_with("# ") || first.starts_with("#q2:"));
            if is_remark || (row.filled() == 1 && first.split(' ').count() > 3) {
                continue;
            }
            if row.span() > width {
                return Err(ReadError::Ragged { line: row.line, found: row.span(), expected: width });
            }
            if row.cells.len() < width {
                short_lines.push(row.line.to_string());
            }
            table
                .columns
                .iter_mut()
                .enumerate()
                .for_each(|(index, column)| column.cells.push(row.text(index).to_owned()));
            table.places.push(row.line);
            self.allowance.add_text(width, row.cells.as_slice().len())?;
        }
        table.notes.extend(undecoded(table.columns.iter().flat_map(|column| &column.cells)));
        if !short_lines.is_empty() {
            table.notes.push(Note::warning(format!(
                "Some lines have fewer cells than the header, and their last cells were read as empty: {}. \
                 Check them for a missing separator.",
                some_of(&short_lines)
            )));
        }
        table
            .columns
            .retain(|column| !column.name.is_empty() || column.cells.iter().any(|cell| !cell.is_empty()));
        if table.places.is_empty() { Err(ReadError::NoRows) } else { Ok(table) }
    }
}

impl TextTable {
    pub fn transposed(self) -> Self {
        let mut table = self;
        table.demote_header();
        let places = (2..=table.columns.len() as u64).collect();
        let column = |row: usize| Annotation {
            name: table.columns[0].cells[row].clone(),
            cells: table.columns[1..].iter().map(|column| column.cells[row].clone()).collect(),
        };
        Self {
            columns: (0..table.places.len()).map(column).collect(),
            places,
            header_place: 1,
            notes: table.notes.clone(),
        }
    }

    /// Makes the header the first row, for a file that has none.
    pub fn demote_header(&mut self) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            let heading = std::mem::replace(&mut column.name, format!("Column {}", index + 1));
            column.cells.insert(0, heading);
        }
        self.places.insert(0, self.header_place);
    }

    /// Tells whether a column holds only the row numbers that R and pandas add.
    pub fn numbers_the_rows(&self, column: usize) -> bool {
        let Annotation { name, cells } = &self.columns[column];
        headings::is_unnamed(name) && super::counts_up(cells.iter())
    }
}
