//! Which groups are compared with which.

use serde::{Deserialize, Serialize};

use super::{PrepareError, Recipe, names_subjects};
use crate::study::{Column, Metadata, Study};

const MOST_CONTRASTS: usize = 120;

/// Every effect is `test` minus `reference`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contrast {
    pub column: String,
    pub test: String,
    pub reference: String,
}

/// Each group against the reference, or all pairs, among the groups that the subset leaves.
///
/// # Errors
/// Fails if a column or label is unknown, or there are not two groups.
pub fn contrasts(study: &Study, recipe: &Recipe) -> Result<Vec<Contrast>, PrepareError> {
    let column = grouping(&study.metadata, recipe.group.as_deref())?;
    let mut groups: Vec<u32> =
        subset(study, recipe)?.into_iter().filter_map(|sample| column.codes[sample]).collect();
    groups.sort_unstable();
    groups.dedup();
    let chosen = |label: &Option<String>| label.as_deref().map(|label| code(column, label)).transpose();
    let test = chosen(&recipe.test)?;
    let candidates = [column.default_reference()].into_iter().chain(groups.iter().copied());
    let usual = candidates.into_iter().find(|&code| groups.contains(&code) && Some(code) != test);
    let reference =
        chosen(&recipe.reference)?.or(usual).ok_or_else(|| PrepareError::OneGroup(column.name.clone()))?;

    let mut order = vec![reference];
    order.extend(test.map_or(groups, |test| vec![test]).into_iter().filter(|&code| code != reference));
    let references = if recipe.all_pairs { order.len() } else { 1 };
    let label = |place: usize| column.labels[order[place] as usize].clone();
    let pairs =
        (0..references).flat_map(|reference| (reference + 1..order.len()).map(move |test| (test, reference)));
    let contrasts: Vec<Contrast> = pairs
        .take(MOST_CONTRASTS + 1)
        .map(|(test, reference)| Contrast {
            column: column.name.clone(),
            test: label(test),
            reference: label(reference),
        })
        .collect();
    match contrasts.len() {
        0 => Err(PrepareError::OneGroup(column.name.clone())),
        1..=MOST_CONTRASTS => Ok(contrasts),
        _ => Err(PrepareError::TooManyContrasts { column: column.name.clone(), most: MOST_CONTRASTS }),
    }
}

/// The samples that pass the recipe's conditions on the metadata.
pub(super) fn subset(study: &Study, recipe: &Recipe) -> Result<Vec<usize>, PrepareError> {
    let conditions = recipe.subset.iter().map(|(name, label)| {
        let column = column(&study.metadata, name)?;
        Ok((column, code(column, label)?))
    });
    let conditions: Vec<(&Column, u32)> = conditions.collect::<Result<_, PrepareError>>()?;
    let passes = |sample: usize, column: &Column| {
        conditions
            .iter()
            .any(|&(other, code)| other.name == column.name && column.codes[sample] == Some(code))
    };
    let samples = 0..study.table.samples.len();
    Ok(samples.filter(|&sample| conditions.iter().all(|(column, _)| passes(sample, column))).collect())
}

/// Each column of the subset, with its labels unless they name subjects.
pub(super) fn conditions(study: &Study, recipe: &Recipe) -> Vec<String> {
    let condition = |column: &Column| {
        let is_own = |name: &str| study.metadata.column(name) == Some(column);
        let labels: Vec<&str> =
            recipe.subset.iter().filter(|(name, _)| is_own(name)).map(|(_, label)| &**label).collect();
        let has_subjects = names_subjects(column) || recipe.design.units.column().is_some_and(is_own);
        (!labels.is_empty()).then(|| {
            if has_subjects {
                column.name.clone()
            } else {
                format!("{} ({})", column.name, labels.join(" or "))
            }
        })
    };
    study.metadata.columns.iter().filter_map(condition).collect()
}

/// # Errors
/// Fails, naming the columns, if none is called so.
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

fn code(column: &Column, label: &str) -> Result<u32, PrepareError> {
    column.code_of(label).ok_or_else(|| PrepareError::NoSuchLabel {
        wanted: label.to_owned(),
        column: column.name.clone(),
        available: column.labels.clone(),
    })
}
