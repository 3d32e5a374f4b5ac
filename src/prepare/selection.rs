//! Which samples are compared, and which are left out and why.

use serde::{Deserialize, Serialize};

use super::{PrepareError, Recipe};
use crate::study::{Column, Metadata, Study};

/// Every effect is `test` minus `reference`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contrast {
    pub column: String,
    pub test: String,
    pub reference: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOutSamples {
    /// Completes "Left out 3 samples that…".
    pub reason: String,
    pub samples: Vec<String>,
}

/// Indices into the study's samples.
pub struct Selection {
    pub contrast: Contrast,
    pub test: Vec<usize>,
    pub reference: Vec<usize>,
    pub left_out: Vec<LeftOutSamples>,
}

impl Selection {
    pub fn new(study: &Study, recipe: &Recipe) -> Result<Self, PrepareError> {
        let column = grouping(&study.metadata, recipe.group.as_deref())?;
        let (test, reference) = two_labels(column, recipe)?;
        let samples = 0..study.table.samples.len();
        let members =
            |code: u32| samples.clone().filter(|&sample| column.codes[sample] == Some(code)).collect();
        let label = |code: u32| column.labels[code as usize].clone();
        let contrast =
            Contrast { column: column.name.clone(), test: label(test), reference: label(reference) };
        let mut selection =
            Self { contrast, test: members(test), reference: members(reference), left_out: Vec::new() };
        let (unlabelled, undescribed): (Vec<usize>, Vec<usize>) = samples
            .filter(|&sample| column.codes[sample].is_none())
            .partition(|&sample| study.metadata.described[sample]);
        selection.record(study, "are not in the metadata", &undescribed);
        selection.record(study, &format!("have no value for {}", column.name), &unlabelled);
        Ok(selection)
    }

    /// The test group, then the reference group.
    pub fn samples(&self) -> Vec<usize> {
        [&self.test[..], &self.reference].concat()
    }

    /// Leaves out the samples whose place in [`Self::samples`] fails `keep`. Returns the places kept.
    pub fn retain(
        &mut self,
        study: &Study,
        reason: &str,
        keep: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, PrepareError> {
        let samples = self.samples();
        let (kept, lost): (Vec<usize>, Vec<usize>) = (0..samples.len()).partition(|&place| keep(place));
        let (test, reference) = kept.split_at(kept.partition_point(|&place| place < self.test.len()));
        let at = |places: &[usize]| -> Vec<usize> { places.iter().map(|&place| samples[place]).collect() };
        (self.test, self.reference) = (at(test), at(reference));
        self.record(study, reason, &at(&lost));
        for (members, group) in
            [(&self.test, &self.contrast.test), (&self.reference, &self.contrast.reference)]
        {
            if members.is_empty() {
                return Err(PrepareError::EmptyGroup { group: group.clone(), reason: reason.to_owned() });
            }
        }
        Ok(kept)
    }

    fn record(&mut self, study: &Study, reason: &str, samples: &[usize]) {
        if !samples.is_empty() {
            let samples = samples.iter().map(|&sample| study.table.samples[sample].clone()).collect();
            self.left_out.push(LeftOutSamples { reason: reason.to_owned(), samples });
        }
    }
}

pub fn column<'a>(metadata: &'a Metadata, name: &str) -> Result<&'a Column, PrepareError> {
    metadata.column(name).ok_or_else(|| PrepareError::NoSuchColumn {
        wanted: name.to_owned(),
        available: names(&metadata.columns),
    })
}

fn names<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<String> {
    columns.into_iter().map(|column| column.name.clone()).collect()
}

fn grouping<'a>(metadata: &'a Metadata, chosen: Option<&str>) -> Result<&'a Column, PrepareError> {
    if metadata.columns.is_empty() {
        return Err(PrepareError::NoMetadata);
    }
    match chosen {
        Some(name) => column(metadata, name),
        None => metadata.obvious_grouping().ok_or_else(|| match names(metadata.groupings()) {
            candidates if candidates.is_empty() => PrepareError::NoGrouping(names(&metadata.columns)),
            candidates => PrepareError::SeveralGroupings(candidates),
        }),
    }
}

pub fn code(column: &Column, label: &str) -> Result<u32, PrepareError> {
    column.code_of(label).ok_or_else(|| PrepareError::NoSuchLabel {
        wanted: label.to_owned(),
        column: column.name.clone(),
        available: column.labels.clone(),
    })
}

/// The test and the reference.
fn two_labels(column: &Column, recipe: &Recipe) -> Result<(u32, u32), PrepareError> {
    let chosen = |label: &Option<String>| label.as_deref().map(|label| code(column, label)).transpose();
    let (test, reference) = (chosen(&recipe.test)?, chosen(&recipe.reference)?);
    let others = |than: u32| (0..column.labels.len() as u32).filter(move |&code| code != than);
    let usual = column.default_reference();
    let reference = reference.or(if test == Some(usual) { others(usual).next() } else { Some(usual) });
    let reference = reference.ok_or_else(|| PrepareError::OneGroup(column.name.clone()))?;
    let tests: Vec<u32> = others(reference).filter(|&code| test.is_none_or(|test| test == code)).collect();
    match tests[..] {
        [] => Err(PrepareError::OneGroup(column.name.clone())),
        [test] => Ok((test, reference)),
        _ => Err(PrepareError::SeveralGroups {
            column: column.name.clone(),
            available: tests.iter().map(|&code| column.labels[code as usize].clone()).collect(),
        }),
    }
}
