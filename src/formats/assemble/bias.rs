//! Reads the files that calibration needs: each taxon's efficiency, or the known composition of mock communities.

use super::Assembly;
use crate::formats::error::Place;
use crate::formats::grid::TextTable;
use crate::formats::matrix::Matrix;
use crate::formats::{Axis, DecimalMark, ReadError, limits, roles};
use crate::study::bias::{Evidence, Mock};
use crate::study::matching::Matching;
use crate::study::metadata::is_missing;
use crate::study::numbers::{self, Clues};
use crate::study::{Bias, Note, Table, Taxonomy};
use crate::text::{counted, grouped, some_of};

pub(super) enum BiasFile {
    Efficiencies(TextTable),
    Mock(Box<Matrix>),
}

impl Assembly<'_> {
    /// Builds the measurement bias from the last file that can be used. The files come in order of rising
    /// precedence.
    pub(super) fn bias(
        &mut self,
        table: &Table,
        taxonomy: &Taxonomy,
        files: Vec<(usize, BiasFile)>,
    ) -> Option<Bias> {
        let mut used = None;
        for (part, file) in files.into_iter().rev() {
            if used.is_some() {
                self.mark_unused(part, "another file gives the calibration.");
                continue;
            }
            let read = match file {
                BiasFile::Efficiencies(text) => {
                    let known_mark = self
                        .known_decimal_mark(part, &[])
                        .or(self.stores_numbers(part).then_some(DecimalMark::Point));
                    efficiencies(text, known_mark)
                }
                BiasFile::Mock(matrix) => self.mocks(part, *matrix, &table.samples),
            };
            let Ok((taxa, evidence)) = read.map_err(|error| self.fail(part, &error)) else { continue };
            let bias = Bias::new(taxa, evidence, &table.features, taxonomy);
            let mut is_found = vec![false; bias.taxa.len()];
            bias.taxon_of.iter().flatten().for_each(|&taxon| is_found[taxon] = true);
            let absent: Vec<&String> = bias
                .taxa
                .iter()
                .zip(is_found)
                .filter(|(_, is_found)| !is_found)
                .map(|(name, _)| name)
                .collect();
            if absent.len() == bias.taxa.len() {
                let file_ids = some_of(&bias.taxa);
                let table_ids = some_of(&table.features);
                self.fail(
                    part,
                    &ReadError::Calibration(format!(
                        "none of its taxa ({file_ids}) is in the table ({table_ids}). Use the same names in both"
                    )),
                );
                continue;
            }
            self.note(
                part,
                Note::info(format!("Names {} taxa of the table.", grouped(bias.taxa.len() - absent.len()))),
            );
            if !absent.is_empty() {
                self.note(part, Note::warning(format!("Not in the table: {}.", some_of(&absent))));
            }
            used = Some(bias);
        }
        used
    }

    /// Reads the known compositions and finds the samples that they belong to. The mocks may be in rows or in
    /// columns.
    fn mocks(
        &mut self,
        part: usize,
        matrix: Matrix,
        samples: &[String],
    ) -> Result<(Vec<String>, Evidence), ReadError> {
        let repair = !self.choices.exact_ids;
        let [by_row, by_column] = [&matrix.rows.ids, &matrix.columns.ids]
            .map(|ids| mock_of_each_sample(samples, ids, repair).iter().flatten().count());
        if by_row + by_column == 0 {
            let file_ids = some_of(&matrix.columns.ids);
            let table_ids = some_of(samples);
            return Err(ReadError::Calibration(format!(
                "none of its mock communities ({file_ids}) is a sample of the table ({table_ids}). Use the same IDs in both"
            )));
        }
        let axis = if by_row > by_column { Axis::Rows } else { Axis::Columns };
        let known = matrix.orient(axis, &mut self.parts[part].notes)?.table;
        limits::MOCK_TAXA.check(known.features.len())?;
        let by_mock = known.values.transposed();
        let mock = |(sample, partner): (usize, Option<usize>)| {
            let mut actual = vec![0.0; known.features.len()];
            by_mock.cells(partner?).for_each(|(taxon, amount)| actual[taxon as usize] = amount);
            Some(Mock { sample, actual })
        };
        let mocks: Vec<Mock> = mock_of_each_sample(samples, &known.samples, repair)
            .into_iter()
            .enumerate()
            .filter_map(mock)
            .collect();
        self.note(
            part,
            Note::info(format!("Gives the known composition of {}.", counted(mocks.len(), "sample"))),
        );
        Ok((known.features, Evidence::Mocks(mocks)))
    }
}

/// Finds the mock community that each sample was taken from, if any. If no ID matches, a sample belongs to the mock
/// whose name its ID starts with, because replicates are usually named that way.
fn mock_of_each_sample(samples: &[String], mocks: &[String], repair: bool) -> Vec<Option<usize>> {
    let matching = Matching::new(samples, &mocks.iter().map(String::as_str).collect::<Vec<_>>(), repair);
    if matching.matched() > 0 || mocks.len() > 20 {
        return matching.partners;
    }
    let starts =
        |id: &String, name: &String| name.len() > 2 && id.to_lowercase().starts_with(&name.to_lowercase());
    let partner =
        |id| (0..mocks.len()).filter(|&mock| starts(id, &mocks[mock])).max_by_key(|&mock| mocks[mock].len());
    samples.iter().map(partner).collect()
}

fn efficiencies(
    text: TextTable,
    known_mark: Option<DecimalMark>,
) -> Result<(Vec<String>, Evidence), ReadError> {
    let name_column = usize::from(text.numbers_the_rows(0));
    let column =
        text.columns.iter().position(|column| roles::is_efficiency(&column.name)).unwrap_or(name_column + 1);
    let Some(values) = text.columns.get(column) else {
        return Err(ReadError::Calibration(
            "it needs a column of taxa and a column called efficiency".into(),
        ));
    };
    let cells = values.cells.iter().map(String::as_bytes).enumerate();
    let mark = Clues::gather(cells).decimal_mark(known_mark).map_err(|row| ReadError::AmbiguousNumber {
        place: Place { line: text.places[row], column: column + 1, heading: values.name.clone() },
        found: values.cells[row].clone(),
    })?;
    let mut taxa = Vec::new();
    let mut efficiencies = Vec::new();
    for ((name, cell), line) in text.columns[name_column].cells.iter().zip(&values.cells).zip(&text.places) {
        if is_missing(cell) {
            continue;
        }
        let refusal = || {
            ReadError::Calibration(format!(
                "line {line}: the efficiency of {name} is “{cell}”. Give a positive number, not its log"
            ))
        };
        efficiencies.push(numbers::read(cell, mark).filter(|&value| value > 0.0).ok_or_else(refusal)?);
        taxa.push(name.clone());
    }
    Ok((taxa, Evidence::Efficiencies(efficiencies)))
}
