//! Chooses the decimal mark for metadata columns whose numbers, such as `1,234`, could be read either way.

use super::Assembly;
use crate::formats::DecimalMark;
use crate::study::{Column, Note, numbers};
use crate::text::some_of;

impl Assembly<'_> {
    /// Returns the mark that the user chose, or else the one that the file's other columns show. Failing both, a
    /// file whose cells are separated by commas is taken to use a point.
    pub(super) fn known_decimal_mark(&self, part: usize, columns: &[Column]) -> Option<DecimalMark> {
        let is_comma_delimited = self.parts[part].format.contains("comma-separated");
        self.choices
            .decimal_mark
            .or_else(|| shown_by_all(columns))
            .or(is_comma_delimited.then_some(DecimalMark::Point))
    }

    /// Tells whether the format stores numbers in binary. Our readers write such numbers with a point.
    pub(super) fn stores_numbers(&self, part: usize) -> bool {
        ["worksheet", "BIOM"].iter().any(|format| self.parts[part].format.contains(format))
    }

    /// Applies the file's decimal mark to its ambiguous columns. If the mark is unknown, the user is asked later,
    /// and only when an analysis uses such a column as numbers.
    pub(super) fn settle_decimal_marks(&mut self, part: usize, columns: &mut [Column]) {
        let known = self.known_decimal_mark(part, columns);
        let mut readings = Vec::new();
        for column in columns {
            let was_stored_as_numbers = self.stores_numbers(part)
                && !column.labels.iter().any(|label| label.contains(',') && numbers::is_ambiguous(label));
            // The few numbers in a column of words may be names, so they are rewritten only if the user chose a
            // mark.
            let may_respell = column.numbers().is_some() || self.choices.decimal_mark.is_some();
            if was_stored_as_numbers {
                column.settle_decimal_mark(DecimalMark::Point);
            } else if let Some(mark) = known.filter(|_| may_respell)
                && let Some(label) = column.settle_decimal_mark(mark)
            {
                readings.push(format!(
                    "“{label}” as {} in {}",
                    numbers::unambiguous(&label, mark),
                    column.name
                ));
            }
        }
        if !readings.is_empty() {
            let mark = if known == Some(DecimalMark::Comma) { "comma" } else { "point" };
            self.note(part, Note::info(format!("Read with a decimal {mark}: {}.", some_of(&readings))));
        }
    }
}

/// Returns the decimal mark that the columns show, unless none shows one or they disagree.
fn shown_by_all(columns: &[Column]) -> Option<DecimalMark> {
    let mut marks = columns.iter().filter_map(Column::shown_decimal_mark);
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}
