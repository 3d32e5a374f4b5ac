//! The study in a saved analysis. It is stored as it was read, so that no later guess can change it.

use std::io;

use super::container::{Archive, Entries};
use super::study_schema::StoredStudy;
use super::{SavedError, damaged};
use crate::study::bias::Evidence;
use crate::study::{Bias, Kind, Sparse, Study, Tree};

const STUDY: &str = "study.json";
/// The sparse table is stored as three arrays: each feature's number of values, their samples, and the values.
const CELLS: [&str; 3] = ["table/lengths.u32", "table/samples.u32", "table/values.f64"];

pub fn write(study: &Study, archive: &mut Archive) -> io::Result<()> {
    archive.add(STUDY, &serde_json::to_vec(&StoredStudy::of(study))?)?;
    let values = &study.table.values;
    let rows = || (0..values.height()).map(|row| values.row(row).0);
    archive.add(
        CELLS[0],
        rows().map(|row| (row.len() as u32).to_le_bytes()).collect::<Vec<_>>().as_flattened(),
    )?;
    archive.add(
        CELLS[1],
        rows().flatten().map(|sample| sample.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
    )?;
    archive.add(
        CELLS[2],
        values.values().iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
    )
}

pub fn read(entries: &mut Entries) -> Result<Study, SavedError> {
    let stored: StoredStudy = entries.json(STUDY)?;
    let lengths = entries.bytes(CELLS[0])?;
    let places = entries.bytes(CELLS[1])?;
    let numbers = entries.bytes(CELLS[2])?;
    let mut cells = places
        .as_chunks()
        .0
        .iter()
        .zip(numbers.as_chunks().0)
        .map(|(place, value)| (u32::from_le_bytes(*place), f64::from_le_bytes(*value)));
    let mut values = Sparse::new(stored.samples.len());
    lengths
        .as_chunks()
        .0
        .iter()
        .for_each(|length| values.push_row(cells.by_ref().take(u32::from_le_bytes(*length) as usize)));
    let study =
        stored.restore(values).ok_or_else(|| damaged("it names an unknown rank or kind of values"))?;
    let is_whole = cells.next().is_none() && numbers.len() == 8 * study.table.values.values().len();
    if is_whole && is_consistent(&study) { Ok(study) } else { Err(damaged("its data do not fit together")) }
}

/// Checks everything that the file readers guarantee and the rest of the code relies on, since a saved file may
/// have been damaged or edited.
fn is_consistent(Study { table, kind, taxonomy, metadata, tree, bias }: &Study) -> bool {
    let features = table.features.len();
    let samples = table.samples.len();
    let values = &table.values;
    let is_valid_row = |row: usize| {
        values.row(row).0.is_sorted_by(|a, b| a < b)
            && values.row(row).0.last().is_none_or(|&last| (last as usize) < samples)
    };
    let is_valid_bias = |Bias { taxa, taxon_of, evidence }: &Bias| {
        let has_evidence = match evidence {
            Evidence::Efficiencies(efficiencies) => {
                efficiencies.len() == taxa.len() && efficiencies.iter().all(|&efficiency| efficiency > 0.0)
            }
            Evidence::Mocks(mocks) => {
                mocks.iter().all(|mock| mock.sample < samples && mock.actual.len() == taxa.len())
            }
        };
        has_evidence
            && taxon_of.len() == features
            && taxon_of.iter().flatten().all(|&taxon| taxon < taxa.len())
    };
    features > 0
        && values.height() == features
        && (0..features).all(is_valid_row)
        && values.all(f64::is_finite)
        && (*kind != Kind::Counts || table.values.has_only_counts())
        && taxonomy.fits(features)
        && (metadata.described.len() == samples
            || (metadata.described.is_empty() && metadata.columns.is_empty()))
        && metadata.columns.iter().all(|column| {
            let used = column.codes.iter().flatten().all(|&code| (code as usize) < column.labels.len());
            column.codes.len() == samples && used && !column.sizes().contains(&0)
        })
        && tree
            .iter()
            .flat_map(Tree::nodes)
            .enumerate()
            .all(|(index, node)| node.parent.is_none_or(|parent| parent < index))
        && bias.iter().all(is_valid_bias)
}
