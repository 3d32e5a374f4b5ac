//! Joins metadata or taxonomy to the feature table. Rows are matched by ID, never by position.

use foldhash::{HashMap, HashSet};

use super::grid::{TextTable, headings, numbers};
use super::matrix::{Annotation, repeated_sample};
use super::{Axis, ReadError};
use crate::study::matching::Matching;

/// What the ID column is called when the IDs run along the header.
pub const HEADER_ROW: &str = "(first row)";

/// Where a text table keeps its IDs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdPlace {
    Column(usize),
    Header,
}

/// A text table whose rows have been matched to the feature table's IDs.
pub struct Joined {
    pub id_column: String,
    pub ids: Vec<String>,
    pub matching: Matching,
    /// The other columns, with a cell for each of the feature table's IDs.
    pub columns: Vec<Annotation>,
}

impl TextTable {
    fn ids(&self, place: IdPlace) -> Vec<&str> {
        match place {
            IdPlace::Column(column) => self.columns[column].cells.iter().map(String::as_str).collect(),
            IdPlace::Header => self.columns[1..].iter().map(|column| column.name.as_str()).collect(),
        }
    }

    pub fn id_options(&self) -> Vec<String> {
        let is_id = |&column: &usize| column == 0 || is_mostly_unique(&self.ids(IdPlace::Column(column)));
        let columns = (0..self.columns.len()).filter(is_id).take(50);
        columns.map(|column| self.columns[column].name.clone()).chain([HEADER_ROW.to_owned()]).collect()
    }

    /// # Errors
    /// Fails if no column has this name.
    pub fn id_place(&self, name: &str) -> Result<IdPlace, ReadError> {
        let column = self.columns.iter().position(|column| column.name == name).map(IdPlace::Column);
        column
            .or((name == HEADER_ROW).then_some(IdPlace::Header))
            .ok_or_else(|| ReadError::NoSuchColumn(name.to_owned()))
    }

    /// Lists the places that could hold IDs. Numbers such as ages can match numeric IDs by chance, so they count
    /// only in the first column or under a heading that says ID.
    pub fn id_places(&self) -> Vec<IdPlace> {
        let first = usize::from(self.columns.len() > 1 && self.numbers_the_rows(0));
        let may_be_ids = |&column: &usize| {
            let Annotation { name, cells } = &self.columns[column];
            let is_numeric = || {
                cells.iter().take(50).all(|cell| cell.is_empty() || numbers::looks_numeric(cell.as_bytes()))
            };
            column == 0
                || headings::is_id(name)
                || (is_mostly_unique(&self.ids(IdPlace::Column(column)))
                    && (column == first || !is_numeric()))
        };
        (0..self.columns.len()).filter(may_be_ids).map(IdPlace::Column).chain([IdPlace::Header]).collect()
    }

    /// Returns the place that matches the most of `ids`, and how many it matches. With `repair`, small differences
    /// in spelling are allowed.
    pub fn best_place(&self, places: &[IdPlace], ids: &[String], repair: bool) -> (IdPlace, usize) {
        let score = |&place: &IdPlace| {
            let matched = Matching::new(ids, &self.ids(place), repair).matched();
            let (is_row_number, is_named) = match place {
                IdPlace::Column(column) => {
                    (self.numbers_the_rows(column), headings::is_id(&self.columns[column].name))
                }
                IdPlace::Header => (false, false),
            };
            // Row numbers match numeric IDs by accident, so a column called ID beats them if it matches at all.
            let merit =
                if is_row_number { matched.min(1) } else { matched + usize::from(matched > 0 && is_named) };
            ((merit, is_named, !is_row_number), place, matched)
        };
        let best = places.iter().rev().map(score).max_by_key(|(merit, ..)| *merit);
        best.map_or((IdPlace::Column(0), 0), |(_, place, matched)| (place, matched))
    }

    /// # Errors
    /// Fails if `must_be_unique` is set and a matched ID has two rows.
    pub fn join(
        mut self,
        place: IdPlace,
        ids: &[String],
        repair: bool,
        must_be_unique: bool,
    ) -> Result<Joined, ReadError> {
        let (column, axis) = match place {
            IdPlace::Column(column) => (column, Axis::Rows),
            IdPlace::Header => {
                self = self.transposed();
                (0, Axis::Columns)
            }
        };
        let id_column =
            if place == IdPlace::Header { HEADER_ROW.to_owned() } else { self.columns[column].name.clone() };
        let heading = &self.columns[column].name;
        // A heading that is itself one of the IDs shows that the file has no header.
        if !headings::is_id(heading) && Matching::new(ids, &[heading], repair).matched() == 1 {
            self.demote_header();
        }
        let has_row_numbers = column > 0 && self.numbers_the_rows(0);
        let row_ids = self.columns.remove(column).cells;
        if has_row_numbers {
            self.columns.remove(0);
        }
        let matching = Matching::new(ids, &row_ids.iter().map(String::as_str).collect::<Vec<_>>(), repair);
        if must_be_unique {
            let matched: HashSet<&String> =
                matching.partners.iter().flatten().map(|&row| &row_ids[row]).collect();
            let mut first_place = HashMap::default();
            for (id, &place) in row_ids.iter().zip(&self.places).filter(|(id, _)| matched.contains(id)) {
                if let Some(first) = first_place.insert(id, place) {
                    return Err(repeated_sample(id, axis, [first, place]));
                }
            }
        }
        let aligned = |Annotation { name, mut cells }| {
            let cell_of = |partner: &Option<usize>| {
                partner.map(|row| std::mem::take(&mut cells[row])).unwrap_or_default()
            };
            Annotation { name, cells: matching.partners.iter().map(cell_of).collect() }
        };
        let columns = self.columns.into_iter().map(aligned).collect();
        Ok(Joined { id_column, ids: row_ids, matching, columns })
    }
}

impl Joined {
    /// Lists this table's IDs that the feature table lacks.
    pub fn unmatched(&self) -> Vec<String> {
        let matched: HashSet<usize> = self.matching.partners.iter().flatten().copied().collect();
        let is_unmatched =
            |(row, id): &(usize, &String)| !matched.contains(row) && !id.is_empty() && !id.starts_with('#');
        self.ids.iter().enumerate().filter(is_unmatched).map(|(_, id)| id.clone()).collect()
    }
}

fn is_mostly_unique(cells: &[&str]) -> bool {
    let filled: Vec<&&str> = cells.iter().filter(|cell| !cell.is_empty()).collect();
    !filled.is_empty() && 10 * filled.iter().collect::<HashSet<_>>().len() >= 7 * filled.len()
}
