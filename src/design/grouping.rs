//! Which groups are compared with which.

use serde::{Deserialize, Serialize};

use super::{Design, Refusal};
use crate::study::{Column, Metadata, Study};

const MOST_CONTRASTS: usize = 120;

/// Two groups by their labels. Every effect is `test` minus `reference`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contrast {
    pub test: String,
    pub reference: String,
}

/// Two groups by their places in [`Grouping::groups`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GroupPair {
    pub test: usize,
    pub reference: usize,
}

/// The groups of a design, with every default filled in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Grouping {
    pub column: String,
    /// The labels of the groups that take part, with the reference first.
    pub groups: Vec<String>,
    pub pairs: Vec<GroupPair>,
}

impl Grouping {
    /// Sets each group against the reference, or all against each other, among the groups that the subset leaves.
    ///
    /// # Errors
    /// Fails if a column or label is unknown, or there are not two groups.
    pub fn new(study: &Study, design: &Design) -> Result<Self, Refusal> {
        let column = grouping_column(&study.metadata, design.group.as_deref())?;
        let one_group = || Refusal::OneGroup { column: column.name.clone() };
        let mut present: Vec<u32> =
            subset(study, design)?.into_iter().filter_map(|sample| column.codes[sample]).collect();
        present.sort_unstable();
        present.dedup();

        let chosen = |label: &Option<String>| label.as_deref().map(|label| code(column, label)).transpose();
        let test = chosen(&design.test)?;
        let mut candidates = [column.default_reference()].into_iter().chain(present.iter().copied());
        let usual = candidates.find(|&code| present.contains(&code) && Some(code) != test);
        let reference = chosen(&design.reference)?.or(usual).ok_or_else(one_group)?;
        let mut codes = vec![reference];
        codes.extend(test.map_or(present, |test| vec![test]).into_iter().filter(|&code| code != reference));

        let references = if design.all_pairs { codes.len() } else { 1 };
        let pairs: Vec<GroupPair> = (0..references)
            .flat_map(|reference| (reference + 1..codes.len()).map(move |test| GroupPair { test, reference }))
            .take(MOST_CONTRASTS + 1)
            .collect();
        let groups = codes.iter().map(|&code| column.labels[code as usize].clone()).collect();
        match pairs.len() {
            0 => Err(one_group()),
            1..=MOST_CONTRASTS => Ok(Self { column: column.name.clone(), groups, pairs }),
            _ => Err(Refusal::TooManyContrasts { column: column.name.clone(), most: MOST_CONTRASTS }),
        }
    }

    /// # Errors
    /// Fails if there are several contrasts.
    pub fn only_contrast(&self) -> Result<Contrast, Refusal> {
        let [pair] = self.pairs[..] else { return Err(Refusal::SeveralContrasts) };
        Ok(self.contrast(pair))
    }

    pub fn contrast(&self, pair: GroupPair) -> Contrast {
        Contrast { test: self.groups[pair.test].clone(), reference: self.groups[pair.reference].clone() }
    }
}

/// The samples that pass the design's conditions on the metadata.
pub(super) fn subset(study: &Study, design: &Design) -> Result<Vec<usize>, Refusal> {
    let mut conditions: Vec<(&Column, u32)> = Vec::new();
    for (name, label) in &design.subset {
        let column = column(&study.metadata, name)?;
        conditions.push((column, code(column, label)?));
    }
    let passes = |sample: usize, column: &Column| {
        conditions
            .iter()
            .any(|&(other, code)| other.name == column.name && column.codes[sample] == Some(code))
    };
    let samples = 0..study.table.samples.len();
    Ok(samples.filter(|&sample| conditions.iter().all(|(column, _)| passes(sample, column))).collect())
}

/// Finds a metadata column by its name.
///
/// # Errors
/// Fails, naming the columns, if none is called so.
pub fn column<'a>(metadata: &'a Metadata, name: &str) -> Result<&'a Column, Refusal> {
    metadata
        .column(name)
        .ok_or_else(|| Refusal::NoSuchColumn { wanted: name.to_owned(), available: names(&metadata.columns) })
}

fn names<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<String> {
    columns.into_iter().map(|column| column.name.clone()).collect()
}

fn grouping_column<'a>(metadata: &'a Metadata, chosen: Option<&str>) -> Result<&'a Column, Refusal> {
    if metadata.columns.is_empty() {
        return Err(Refusal::NoMetadata);
    }
    match chosen {
        Some(name) => column(metadata, name),
        None => metadata.obvious_grouping().ok_or_else(|| match names(metadata.groupings()) {
            candidates if candidates.is_empty() => Refusal::NoGrouping(names(&metadata.columns)),
            candidates => Refusal::SeveralGroupings(candidates),
        }),
    }
}

fn code(column: &Column, label: &str) -> Result<u32, Refusal> {
    column.code_of(label).ok_or_else(|| Refusal::NoSuchLabel {
        wanted: label.to_owned(),
        column: column.name.clone(),
        available: column.labels.clone(),
    })
}
