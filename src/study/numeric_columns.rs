//! Metadata columns as numbers.
//!
//! A column is stored as labels only. Where its file or the user settles an ambiguous label such as
//! `2,132`, the label is respelt, so the column reads the same by itself ever after, also once saved.

use super::numbers::{self, Clues, DecimalMark, OpenNumber};
use super::{Column, Metadata};

/// With more distinct numbers than this, a column is a measurement, and not a list of doses or stages.
const MOST_LEVELS: usize = 8;

impl Metadata {
    /// Applies the user's decimal mark, if there is one, to the columns that leave theirs open.
    pub fn settle_open_columns(&mut self, mark: Option<DecimalMark>) {
        let Some(mark) = mark else { return };
        for column in self.columns.iter_mut().filter(|column| column.check_decimal_mark().is_err()) {
            column.settle_decimal_mark(mark);
        }
    }
}

impl Column {
    fn clues(&self) -> Clues<&str> {
        Clues::in_texts(self.labels.iter().map(String::as_str))
    }

    /// Each label's value, or NaN for text. An open decimal mark is taken as a point.
    fn label_values(&self) -> Vec<f64> {
        let mark = self.clues().shown().unwrap_or(DecimalMark::Point);
        self.labels.iter().map(|label| numbers::read(label, mark).unwrap_or(f64::NAN)).collect()
    }

    /// Each sample's value, or NaN where its cell is missing or is text.
    ///
    /// # Errors
    /// Fails if the decimal mark is open.
    pub fn sample_values(&self) -> Result<Vec<f64>, OpenNumber> {
        self.check_decimal_mark()?;
        let values = self.label_values();
        Ok(self.codes.iter().map(|code| code.map_or(f64::NAN, |code| values[code as usize])).collect())
    }

    /// Each label's value, if the column holds numbers. A few stray cells such as `>30` or `#DIV/0!`
    /// do not change that, and their labels are NaN.
    ///
    /// This does not ask about an open decimal mark. An analysis takes its samples by
    /// [`Self::sample_values`], which does.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let values = self.label_values();
        let sizes = self.sizes();
        let is_text = |code: &usize| values[*code].is_nan();
        let text_labels = (0..values.len()).filter(is_text).count();
        let text_cells: usize = (0..values.len()).filter(is_text).map(|code| sizes[code]).sum();
        let number_labels = values.len() - text_labels;
        let cells: usize = sizes.iter().sum();

        let is_rare = (text_cells == 1 && cells > 3) || 20 * text_cells <= cells;
        // A detection limit can turn a good part of a measurement into `<5`.
        let is_censored = number_labels > MOST_LEVELS && 2 * text_cells < cells;
        let is_stray = (is_rare || is_censored) && number_labels >= 2 * text_labels;
        (text_cells == 0 || is_stray).then_some(values)
    }

    /// A copy in which a measurement's stray text counts as missing.
    #[must_use]
    pub fn without_stray_text(&self) -> Self {
        let Some(values) = self.measurements().filter(|values| values.iter().any(|value| value.is_nan()))
        else {
            return self.clone();
        };
        self.relabelled(|code| if values[code].is_nan() { String::new() } else { self.labels[code].clone() })
    }

    /// The decimal mark that the column proves, if it holds numbers.
    pub fn shown_decimal_mark(&self) -> Option<DecimalMark> {
        self.clues().shown().filter(|_| self.numbers().is_some())
    }

    /// # Errors
    /// Fails if the values depend on a decimal mark that nothing has shown.
    pub fn check_decimal_mark(&self) -> Result<(), OpenNumber> {
        match self.clues().decimal_mark(None) {
            Ok(_) => Ok(()),
            Err(found) => Err(OpenNumber::InColumn { column: self.name.clone(), found: found.to_owned() }),
        }
    }

    /// Reads the column with a mark that is known from elsewhere, unless it shows its own. Returns a
    /// label as it was spelt, if that changed any.
    pub fn settle_decimal_mark(&mut self, mark: DecimalMark) -> Option<String> {
        let clues = self.clues();
        if clues.decimal_mark(None) == clues.decimal_mark(Some(mark)) {
            return None;
        }
        let example = self.labels.iter().find(|label| numbers::is_ambiguous(label))?.clone();
        *self = self.relabelled(|code| numbers::unambiguous(&self.labels[code], mark));
        Some(example)
    }

    fn relabelled(&self, label_of: impl Fn(usize) -> String) -> Self {
        let labels: Vec<String> = (0..self.labels.len()).map(label_of).collect();
        let cells: Vec<&str> =
            self.codes.iter().map(|code| code.map_or("", |code| &labels[code as usize])).collect();
        Self::new(self.name.clone(), &cells, &mut Vec::new())
    }
}
