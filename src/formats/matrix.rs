//! Holds a table of numbers as its file laid it out, and turns it into a table of features by samples.

use super::decoded::undecoded;
use super::error::Place;
use super::grid::headings;
use super::{Axis, ReadError, limits};
use crate::numeric::sort_by_text;
use crate::study::metadata::is_missing;
use crate::study::{Note, Sparse, Table, lineage};
use crate::text::{counted, some_of};

/// A named line of text cells, one for each row or column that it describes.
#[derive(Debug, Clone, Default)]
pub struct Annotation {
    pub name: String,
    pub cells: Vec<String>,
}

/// The rows or the columns of a matrix.
#[derive(Debug, Clone, Default)]
pub struct Side {
    pub ids: Vec<String>,
    /// The file's line or column number for each ID, for use in messages.
    pub places: Vec<u64>,
    pub annotations: Vec<Annotation>,
}

pub struct Matrix {
    pub rows: Side,
    pub columns: Side,
    pub values: Sparse,
    /// The heading over the row IDs, in the table's top left corner.
    pub corner: String,
    /// The headings of the columns that could serve as row IDs.
    pub id_options: Vec<String>,
    pub header_line: u64,
    /// Where the format puts the samples, if it says.
    pub samples_in: Option<Axis>,
    pub dialect: Option<&'static str>,
    pub notes: Vec<Note>,
}

/// A table with its samples and features in the order of their IDs, and what its file said of them.
pub struct Oriented {
    pub table: Table,
    /// There is one lineage for each feature, or the list is empty.
    pub lineages: Vec<String>,
    pub sample_annotations: Vec<Annotation>,
}

impl Matrix {
    /// Guesses from the look of the IDs and values where the samples are. It is used when no metadata decides.
    pub fn likely_sample_axis(&self) -> Axis {
        let score = |side: &Side| {
            let ids = &side.ids[..side.ids.len().min(50)];
            let features = 2 * ids.iter().filter(|id| headings::names_feature(id)).count() > ids.len();
            let has =
                |test: fn(&str) -> bool| side.annotations.iter().any(|annotation| test(&annotation.name));
            let samples = ids.iter().all(|id| id.to_lowercase().starts_with("sample"))
                || has(headings::describes_samples);
            i32::from(samples && lineages_in(&side.annotations).is_empty())
                - i32::from(features || has(headings::is_lineage))
        };
        self.samples_in.unwrap_or_else(|| match score(&self.rows) - score(&self.columns) {
            1.. => Axis::Rows,
            ..0 => Axis::Columns,
            0 if headings::is_feature_id(&self.corner) => Axis::Columns,
            0 if self.holds_relative_abundances(Axis::Rows) => Axis::Rows,
            0 if self.holds_relative_abundances(Axis::Columns) => Axis::Columns,
            0 if headings::is_sample_id(&self.corner) || self.rows.ids.len() < self.columns.ids.len() => {
                Axis::Rows
            }
            0 => Axis::Columns,
        })
    }

    /// Tells whether the rows, or the columns, look like relative abundances: their largest total is 1 or 100.
    fn holds_relative_abundances(&self, axis: Axis) -> bool {
        let rows = 0..self.values.height();
        let totals = match axis {
            Axis::Rows => rows.map(|row| self.values.row_total(row)).collect(),
            Axis::Columns => self.values.column_totals(rows),
        };
        let largest = totals.into_iter().fold(0.0, f64::max);
        [1.0, 100.0].iter().any(|whole| (largest / whole - 1.0).abs() < 0.002)
    }

    /// Drops totals, sums repeated features, and sorts both sides.
    ///
    /// # Errors
    /// Fails on a missing ID or a repeated sample.
    pub fn orient(self, samples_in: Axis, notes: &mut Vec<Note>) -> Result<Oriented, ReadError> {
        let sides = [&self.rows, &self.columns];
        notes.extend(undecoded(sides.iter().flat_map(|side| {
            side.ids.iter().chain(side.annotations.iter().flat_map(|annotation| &annotation.cells))
        })));
        let (features, samples, values, features_in) = match samples_in {
            Axis::Columns => (self.rows, self.columns, self.values, Axis::Rows),
            Axis::Rows => (self.columns, self.rows, self.values.into_transposed(), Axis::Columns),
        };
        let totals = values.totals();
        let sum = totals.iter().sum();
        let last_feature = values.height().checked_sub(1).map(|row| values.row_total(row));
        let mut feature_order = without_totals(&features, sum, last_feature, notes);
        let mut sample_order = without_totals(&samples, sum, totals.last().copied(), notes);
        limits::FEATURES.check(feature_order.len())?;
        limits::SAMPLES.check(sample_order.len())?;
        if feature_order.is_empty() || sample_order.is_empty() {
            return Err(ReadError::NoRows);
        }

        let mut lineages = lineages_in(&features.annotations);
        let mut features = features;
        if headings::rank(&self.corner).is_some() && !lineages.is_empty() {
            features.ids = std::mem::take(&mut lineages);
        }
        let copies = sort_by_text(&mut feature_order, &features.ids);
        sort_by_text(&mut sample_order, &samples.ids);
        for (side, order, axis) in
            [(&features, &feature_order, features_in), (&samples, &sample_order, samples_in)]
        {
            if side.ids[order[0]].is_empty() {
                let at = side.places[order[0]];
                let (line, column) =
                    if axis == Axis::Rows { (at, 1) } else { (self.header_line, at as usize) };
                return Err(ReadError::Unnamed { place: Place { line, column, heading: String::new() } });
            }
        }
        if let Some(pair) = sample_order.windows(2).find(|pair| samples.ids[pair[0]] == samples.ids[pair[1]])
        {
            return Err(repeated_sample(
                &samples.ids[pair[0]],
                samples_in,
                [pair[0], pair[1]].map(|at| samples.places[at]),
            ));
        }

        let mut rest = &feature_order[..];
        let groups: Vec<&[usize]> =
            copies.into_iter().filter_map(|copies| rest.split_off(..copies)).collect();
        let repeated: Vec<&String> =
            groups.iter().filter(|rows| rows.len() > 1).map(|rows| &features.ids[rows[0]]).collect();
        if !repeated.is_empty() {
            let count = counted(repeated.len(), "feature ID");
            notes.push(Note::warning(format!(
                "Summed the values of {count} given more than once: {}.",
                some_of(&repeated)
            )));
        }
        let unread: Vec<&String> = features
            .annotations
            .iter()
            .map(|annotation| &annotation.name)
            .filter(|name| !is_taxonomic(name))
            .collect();
        if !unread.is_empty() {
            notes.push(Note::info(format!(
                "Not analysed, as they describe the features: {}.",
                some_of(&unread)
            )));
        }
        let first_rows: Vec<usize> = groups.iter().map(|rows| rows[0]).collect();
        let values = values.gather(&groups, &sample_order);
        let table = Table {
            features: take_in_order(features.ids, &first_rows),
            samples: take_in_order(samples.ids, &sample_order),
            values,
        };
        let reordered =
            |Annotation { name, cells }| Annotation { name, cells: take_in_order(cells, &sample_order) };
        let lineages = if lineages.is_empty() { lineages } else { take_in_order(lineages, &first_rows) };
        Ok(Oriented {
            table,
            lineages,
            sample_annotations: samples.annotations.into_iter().map(reordered).collect(),
        })
    }
}

pub fn repeated_sample(sample: &str, axis: Axis, [first, second]: [u64; 2]) -> ReadError {
    let unit = if axis == Axis::Rows { "lines" } else { "columns" };
    ReadError::RepeatedSample { sample: sample.to_owned(), places: format!("{unit} {first} and {second}") }
}

fn take_in_order(mut cells: Vec<String>, indices: &[usize]) -> Vec<String> {
    indices.iter().map(|&index| std::mem::take(&mut cells[index])).collect()
}

/// Returns the indices of the rows or columns that are not totals. A total is known by its name, or by coming last
/// and being the sum of all the others.
fn without_totals(side: &Side, sum: f64, last_total: Option<f64>, notes: &mut Vec<Note>) -> Vec<usize> {
    let last = side.ids.len().saturating_sub(1);
    // Small counts can add up by chance, and a higher taxon is the sum of its members, so neither is taken for a
    // total.
    let is_sum_of_others = |index: usize| {
        let is_exact = last_total.is_some_and(|total| (2.0 * total / sum - 1.0).abs() < 1e-9);
        index == last && last >= 3 && sum > 2000.0 && is_exact && !headings::names_feature(&side.ids[index])
    };
    let (dropped, kept): (Vec<usize>, Vec<usize>) = (0..side.ids.len())
        .partition(|&index| headings::is_summary(&side.ids[index]) || is_sum_of_others(index));
    for index in dropped {
        notes.push(Note::info(format!("“{}” sums up the table and was not analysed.", side.ids[index])));
    }
    kept
}

fn is_taxonomic(heading: &str) -> bool {
    headings::is_lineage(heading) || headings::rank(heading).is_some() || heading.is_empty()
}

/// Builds a lineage for each row, from a column of lineages or from one column for each rank. The list is empty if
/// there is neither.
pub fn lineages_in(columns: &[Annotation]) -> Vec<String> {
    let by_rank: Vec<_> =
        columns.iter().filter_map(|column| Some((headings::rank(&column.name)?, &column.cells))).collect();
    let holds_lineages = |column: &&Annotation| {
        let filled = || column.cells.iter().filter(|cell| !cell.is_empty());
        2 * filled().filter(|cell| cell.contains(';')).count() > filled().count()
    };
    let whole = columns
        .iter()
        .find(|column| headings::is_lineage(&column.name))
        .or_else(|| columns.iter().find(holds_lineages));
    let is_named = |cell: &'_ String| !is_missing(cell);
    match whole {
        Some(column) if by_rank.len() < 2 => column
            .cells
            .iter()
            .map(|cell| if is_named(cell) { cell.clone() } else { String::new() })
            .collect(),
        // A lone `Class` or `Family` is likelier to be metadata.
        _ if by_rank.len() < 2
            && !by_rank.iter().any(|(rank, _)| ["phylum", "genus"].contains(&rank.name())) =>
        {
            Vec::new()
        }
        _ => (0..by_rank[0].1.len())
            .map(|row| {
                lineage::from_ranks(by_rank.iter().map(|(rank, cells)| {
                    (*rank, if is_named(&cells[row]) { cells[row].as_str() } else { "" })
                }))
            })
            .collect(),
    }
}
