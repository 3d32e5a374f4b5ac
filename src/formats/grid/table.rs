//! Streams a grid's rows into a sparse matrix, so that the text is never held whole.

use foldhash::HashSet;

use super::plan::{ColumnUse, TablePlan};
use super::{CellGrid, GridRow, RowLayout, headings, numbers};
use crate::formats::error::Place;
use crate::formats::matrix::{Annotation, Matrix, Side};
use crate::formats::{Axis, DecimalMark, ReadError, limits};
use crate::study::{Note, Sparse};

/// Room is reserved for at most this many values, in case the first rows give a wild estimate.
const MOST_RESERVED: u64 = 25_000_000;

impl CellGrid {
    /// # Errors
    /// Fails at the first cell that is not a number and the first row of the wrong length.
    pub fn into_matrix(
        mut self,
        id_column: Option<&str>,
        mark: Option<DecimalMark>,
    ) -> Result<Matrix, ReadError> {
        let plan = self.plan(id_column)?;
        let of_use = |wanted: ColumnUse| -> Vec<usize> {
            (0..plan.uses.len()).filter(|&column| plan.uses[column] == wanted).collect()
        };
        let number_columns = of_use(ColumnUse::Numbers);
        let mut text_columns = of_use(ColumnUse::Text);
        if number_columns.is_empty() {
            return Err(ReadError::NoNumbers);
        }
        let id_options = text_columns.iter().map(|&column| self.heading(column).to_owned()).collect();
        let mark = self.decimal_mark(&plan, &number_columns, mark)?;
        let mut columns = self.take_column_side(&plan, &number_columns)?;
        // With a column for each rank, the first is both the ID and part of the lineage.
        text_columns
            .retain(|&column| column != plan.id_column || headings::rank(self.heading(column)).is_some());
        let annotation =
            |&column: &usize| Annotation { name: self.heading(column).to_owned(), cells: Vec::new() };
        let mut rows = Side { annotations: text_columns.iter().map(annotation).collect(), ..Side::default() };

        let mut values = Sparse::new(number_columns.len());
        // The room is reserved at once, because a growing vector copies its values and briefly needs twice the
        // memory.
        values.try_reserve((self.likely_values() / 4 * 5).min(MOST_RESERVED) as usize);
        let mut row = GridRow::default();
        let mut notes = Vec::new();
        let mut footnote: Option<ReadError> = None;
        let mut skipped_rows = 0;
        let run = number_columns[0]..number_columns[number_columns.len() - 1] + 1;
        if !plan.uses[run.clone()].contains(&ColumnUse::Text) {
            let column = |cell| number_columns.binary_search(&cell).ok().map(|column| column as u32);
            let before = run.start;
            let after = plan.uses.len() - run.end;
            self.rest.expect(RowLayout { before, columns: run.clone().map(column).collect(), after, mark });
        }
        loop {
            let is_plain = self.head.is_empty() && self.rest.read_plain(&mut values, &mut row)?;
            if !is_plain && !self.read(&mut row)? {
                break;
            }
            // A plain row holds only the cells around its numbers, so the later columns have moved to the left.
            let text = |column: usize| {
                row.text(if is_plain && column >= run.end { column - run.len() } else { column })
            };
            let id = text(plan.id_column);
            if plan.only_rows.as_ref().is_some_and(|(column, wanted)| text(*column) != wanted) {
                skipped_rows += 1;
                values.drop_open_row();
                continue;
            }
            if !is_plain && headings::is_lineage(id) {
                let lineages = annotation_in(&row, plan.id_column, &number_columns);
                self.allowance.add_texts(&lineages.cells)?;
                columns.annotations.push(lineages);
                continue;
            }
            if is_plain {
                values.end_row();
            } else if let Err(error) = self.read_numbers(&row, &plan, mark, &mut values) {
                let is_remark =
                    row.first().starts_with('#') || (row.filled() == 1 && row.first().contains([' ', '`']));
                if !is_remark || values.has_open_row() {
                    return Err(error);
                }
                notes.push(Note::info(format!("Line {} is a remark and was skipped.", row.line)));
                footnote = footnote.or((!row.first().starts_with('#')).then_some(error));
                continue;
            }
            // A name with no numbers is a footnote only if no data follow.
            if let Some(error) = footnote.take().filter(|_| !headings::is_summary(id)) {
                return Err(error);
            }
            self.allowance.add_text(0, id.len())?;
            rows.ids.push(id.to_owned());
            rows.places.push(row.line);
            for (annotation, &column) in rows.annotations.iter_mut().zip(&text_columns) {
                let cell = text(column);
                self.allowance.add_text(1, cell.len())?;
                annotation.cells.push(cell.to_owned());
            }
            limits::ROWS.check(rows.ids.len())?;
            self.allowance.values.add(values.cells(values.height() - 1).len() as u64)?;
        }
        if let Some((column, text)) = plan.only_rows.as_ref().filter(|_| skipped_rows > 0) {
            notes.push(Note::warning(format!(
                "Read only the rows whose {} is {text}. To use another, save its rows alone.",
                self.heading(*column)
            )));
        }
        if mark == DecimalMark::Comma {
            notes.push(Note::info("Numbers were read with a decimal comma."));
        }
        let corner = self.heading(plan.id_column).to_owned();
        let has_class_rows = plan.text_rows > 0 || headings::describes_samples(&corner);
        let samples_in =
            plan.samples_in.or((!columns.annotations.is_empty() && has_class_rows).then_some(Axis::Columns));
        let header_line = self.header_line;
        Ok(Matrix {
            rows,
            columns,
            values,
            corner,
            id_options,
            header_line,
            samples_in,
            dialect: plan.dialect,
            notes,
        })
    }

    fn place(&self, row: &GridRow, column: usize) -> Place {
        Place { line: row.line, column: column + 1, heading: self.heading(column).to_owned() }
    }

    /// Finds the decimal mark from the cells. The user's choice counts only if they are ambiguous, since it may
    /// have been made for the metadata.
    fn decimal_mark(
        &self,
        plan: &TablePlan,
        columns: &[usize],
        chosen: Option<DecimalMark>,
    ) -> Result<DecimalMark, ReadError> {
        let cells = self.data_rows(plan.text_rows).flat_map(|row| {
            columns.iter().filter_map(move |&column| Some(((row, column), row.cells.get(column)?)))
        });
        let known = chosen.or(self.comma_delimited.then_some(DecimalMark::Point));
        numbers::Clues::gather(cells).decimal_mark(known).map_err(|(row, column)| {
            ReadError::AmbiguousNumber { place: self.place(row, column), found: row.text(column).to_owned() }
        })
    }

    /// Takes the columns' IDs and the rows that describe the columns. In LEfSe's layout the header holds class
    /// labels, and the IDs are in a later row or absent.
    fn take_column_side(&mut self, plan: &TablePlan, columns: &[usize]) -> Result<Side, ReadError> {
        let text_rows: Vec<GridRow> =
            self.head.drain(..plan.text_rows).filter(|row| row.filled() > 1).collect();
        let mut annotations: Vec<Annotation> =
            text_rows.iter().map(|row| annotation_in(row, plan.id_column, columns)).collect();
        let name = self.heading(plan.id_column).to_owned();
        let id = |heading: &str| heading.strip_suffix(plan.heading_suffix).unwrap_or(heading).to_owned();
        let mut ids: Vec<String> = columns.iter().map(|&column| id(self.heading(column))).collect();
        let distinct = |cells: &[String]| cells.iter().collect::<HashSet<_>>().len();
        let holds_labels = distinct(&ids) < ids.len()
            && !headings::is_id(&name)
            && (headings::describes_samples(&name) || 2 * distinct(&ids) <= ids.len());
        if holds_labels {
            let is_unique = |annotation: &Annotation| distinct(&annotation.cells) == columns.len();
            let named = annotations.iter().position(|annotation| headings::is_id(&annotation.name));
            let sample_ids = match named
                .or_else(|| annotations.iter().position(is_unique))
                .filter(|&row| is_unique(&annotations[row]))
            {
                Some(row) => annotations.remove(row).cells,
                None => (1..=ids.len())
                    .map(|number| format!("Sample {number:0width$}", width = ids.len().to_string().len()))
                    .collect(),
            };
            let name = if name.is_empty() { "class".to_owned() } else { name };
            annotations.insert(0, Annotation { name, cells: std::mem::replace(&mut ids, sample_ids) });
        }
        // MetaPhlAn 2 repeats one word under every sample.
        annotations.retain(|annotation| distinct(&annotation.cells) > 1);
        if let Some(row) = text_rows.iter().find(|row| row.span() > plan.uses.len()) {
            return Err(ReadError::Ragged { line: row.line, found: row.span(), expected: plan.uses.len() });
        }
        Ok(Side { ids, places: columns.iter().map(|&column| column as u64 + 1).collect(), annotations })
    }

    fn read_numbers(
        &self,
        row: &GridRow,
        plan: &TablePlan,
        mark: DecimalMark,
        values: &mut Sparse,
    ) -> Result<(), ReadError> {
        let found = row.cells.len();
        let expected = plan.uses.len();
        if found != expected
            && (row.span() > expected || plan.uses[found.min(expected)..].contains(&ColumnUse::Numbers))
        {
            return Err(ReadError::Ragged {
                line: row.line,
                found: if found > expected { row.span() } else { found },
                expected,
            });
        }
        let mut index = 0;
        for (column, (cell, column_use)) in row.cells.iter().zip(&plan.uses).enumerate() {
            if *column_use == ColumnUse::Numbers {
                if cell != b"0" {
                    values.push(
                        index,
                        numbers::parse(cell, mark).ok_or_else(|| self.not_a_number(row, column))?,
                    );
                }
                index += 1;
            }
        }
        values.end_row();
        Ok(())
    }

    #[cold]
    fn not_a_number(&self, row: &GridRow, column: usize) -> ReadError {
        let place = self.place(row, column);
        let found = row.text(column).to_owned();
        if found.is_empty() { ReadError::EmptyCell { place } } else { ReadError::NotANumber { place, found } }
    }
}

fn annotation_in(row: &GridRow, id_column: usize, columns: &[usize]) -> Annotation {
    let name = row.text(id_column);
    let name = name.strip_prefix("#CLASS").map_or(name, |rest| {
        Some(rest.trim_start_matches(':')).filter(|rest| !rest.is_empty()).unwrap_or("class")
    });
    Annotation {
        name: name.to_owned(),
        cells: columns.iter().map(|&column| row.text(column).to_owned()).collect(),
    }
}
