//! Settling the decimal mark of a file's columns that do not show their own.

use super::Assembly;
use crate::formats::DecimalMark;
use crate::study::{Column, Note, numbers};
use crate::text::some_of;

impl Assembly<'_> {
    /// The user's mark, else the one that the file's columns show, else a point if commas separate its cells.
    pub(super) fn known_decimal_mark(&self, part: usize, columns: &[Column]) -> Option<DecimalMark> {
        let is_comma_delimited = self.parts[part].format.contains("comma-separated");
        self.choices
            .decimal_mark
            .or_else(|| shown_by_all(columns))
            .or(is_comma_delimited.then_some(DecimalMark::Point))
    }

    /// Whether the format stores numbers as numbers, which its reader then spells with a point.
    pub(super) fn stores_numbers(&self, part: usize) -> bool {
        ["worksheet", "BIOM"].iter().any(|format| self.parts[part].format.contains(format))
    }

    /// A column that stays open is asked about only when an analysis uses it as numbers.
    pub(super) fn settle_decimal_marks(&mut self, part: usize, columns: &mut [Column]) {
        let known = self.known_decimal_mark(part, columns);
        let mut readings = Vec::new();
        for column in columns {
            let was_stored_as_numbers = self.stores_numbers(part)
                && !column.labels.iter().any(|label| label.contains(',') && numbers::is_ambiguous(label));
            // A column of words is respelt only at the user's word, as its few numbers may be names.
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

/// The mark that some columns show and none contradicts.
fn shown_by_all(columns: &[Column]) -> Option<DecimalMark> {
    let mut marks = columns.iter().filter_map(Column::shown_decimal_mark);
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}
