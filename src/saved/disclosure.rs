//! What a shared file gives away, for the user to read before it is made.

use std::collections::BTreeSet;

use foldhash::HashSet;
use serde::Serialize;

use super::Level;
use super::coding::{Coded, ColumnUse, UsedColumn};
use crate::design::Refusal;
use crate::settings::Settings;
use crate::study::{Column, Note, Study};
use crate::text::{counted, some_of};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Disclosure {
    /// The metadata columns that have values in the file.
    pub columns: Vec<DisclosedColumn>,
    /// Everything else that the file holds, in plain words.
    pub items: Vec<Note>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DisclosedColumn {
    /// As in the user's metadata.
    pub name: String,
    /// Its distinct values, exactly as the file has them.
    pub values: Vec<String>,
    /// What those values are, in a few words.
    pub description: String,
    /// Whether the user can tick it, to share its real values.
    pub is_optional: bool,
    /// The file cannot be made until the column is ticked.
    pub needs_consent: bool,
}

impl Disclosure {
    /// The values are taken from the same coded study that the file is made from.
    ///
    /// # Errors
    /// Fails if the settings do not fit the study.
    pub fn new(
        study: &Study,
        settings: &Settings,
        level: Level,
        ticked: &[String],
        notes: &str,
    ) -> Result<Self, Refusal> {
        let mut disclosure = match level {
            Level::Everything => Self::of_everything(study),
            Level::Coded => Self::of_coded(&Coded::new(study, settings, ticked)?),
            Level::Results => Self::of_results(&Coded::new(study, settings, ticked)?),
        };
        if level != Level::Results {
            let tree = study.tree.as_ref().map(|_| "The tree, with all its labels.");
            let bias = study.bias.as_ref().map(|_| "The efficiencies, or the mocks' known composition.");
            let settings = "The settings, the seed and the results.";
            disclosure.items.extend(tree.into_iter().chain(bias).chain([settings]).map(Note::info));
        }
        if !notes.is_empty() {
            disclosure.items.push(Note::info("Your notes, as you wrote them."));
        }
        if level != Level::Everything {
            disclosure.items.extend(ids_in_free_text(study, settings, notes));
        }
        Ok(disclosure)
    }

    fn of_everything(study: &Study) -> Self {
        let items = [
            format!("The whole table: {}, with their names.", table_size(study)),
            format!("The sample IDs: {}.", some_of(&study.table.samples)),
            format!("Every metadata column, with all its values: {}.", column_names(study)),
            "The names, sizes and checksums of your files.".to_owned(),
        ];
        Self { columns: Vec::new(), items: items.map(Note::info).into() }
    }

    fn of_coded(coded: &Coded) -> Self {
        let column = |(used, shared): (&UsedColumn, &Column)| {
            let description = match used.usage {
                ColumnUse::Grouping => "the groups' real labels",
                _ if used.is_ticked => "real values",
                ColumnUse::Numbers => "real numbers, which no code can stand for",
                ColumnUse::Bins => "ranks in place of its numbers",
                ColumnUse::Categories => "codes in place of its labels",
            };
            DisclosedColumn::new(used, shared.labels.clone(), description)
        };
        let items = [
            format!("Codes for the sample IDs, in their order: {}.", some_of(&coded.study.table.samples)),
            format!(
                "The whole table: {}, compared or not, with the features' names. Someone with another sample from the same person may recognise a profile.",
                table_size(&coded.study)
            ),
        ];
        let columns = coded.columns.iter().zip(&coded.study.metadata.columns).map(column).collect();
        Self { columns, items: items.map(Note::info).into() }
    }

    /// Only the headline and the methods text hold values: the groups, a subset's labels and bin edges.
    fn of_results(coded: &Coded) -> Self {
        let column = |(used, shared): (&UsedColumn, &Column)| {
            if used.usage == ColumnUse::Grouping {
                return Some(DisclosedColumn::new(used, shared.labels.clone(), "the groups' real labels"));
            }
            let conditions =
                coded.settings.spec.design.subset.iter().filter(|(name, _)| *name == shared.name);
            let labels: Vec<String> = conditions.map(|(_, label)| label.clone()).collect();
            let what = match (used.usage == ColumnUse::Bins, labels.is_empty()) {
                (true, true) => "the edges of its bins",
                (true, false) => "the edges of its bins and the values kept",
                (false, false) => "the values kept",
                (false, true) => return None,
            };
            let form = if used.is_unchanged() { "as they are" } else { "coded" };
            Some(DisclosedColumn::new(used, labels, &format!("{what}, {form}")))
        };
        let items = [
            "The results table, rounded to three significant digits, with the tested features' names and lineages. An interval's bound or a quartile can equal one sample's value.".to_owned(),
            format!("The headline and the methods text, with the groups' sizes and these column names: {}.", column_names(&coded.study)),
            "No sample ID, and no list or plot of samples' values.".to_owned(),
        ];
        let columns = coded.columns.iter().zip(&coded.study.metadata.columns).filter_map(column).collect();
        Self { columns, items: items.map(Note::info).into() }
    }
}

impl DisclosedColumn {
    fn new(used: &UsedColumn, values: Vec<String>, description: &str) -> Self {
        Self {
            name: used.original.name.clone(),
            values,
            description: description.to_owned(),
            is_optional: used.usage != ColumnUse::Grouping,
            needs_consent: used.needs_consent(),
        }
    }
}

fn table_size(study: &Study) -> String {
    let table = &study.table;
    format!("{} in {}", counted(table.features.len(), "feature"), counted(table.samples.len(), "sample"))
}

fn column_names(study: &Study) -> String {
    let names: Vec<&str> = study.metadata.columns.iter().map(|column| column.name.as_str()).collect();
    names.join(", ")
}

/// Notes and feature names are never rewritten, yet they can hold an ID: assembled genomes are often
/// named after their sample. A bare number is not taken for an ID.
fn ids_in_free_text(study: &Study, settings: &Settings, notes: &str) -> Vec<Note> {
    let subjects = settings.spec.design.units.column().and_then(|name| study.metadata.column(name));
    let ids = study.table.samples.iter().chain(subjects.into_iter().flat_map(|column| &column.labels));
    let ids: HashSet<&str> =
        ids.map(String::as_str).filter(|id| id.len() > 1 && id.contains(char::is_alphabetic)).collect();
    let features = study.table.features.join("\n");
    let warning = |(place, text): (&str, &str)| {
        let found = whole_words_among(text, &ids);
        (!found.is_empty()).then(|| {
            Note::warning(format!("{place} are not coded, and they hold real IDs: {}.", some_of(&found)))
        })
    };
    [("Your notes", notes), ("The features' names", &features)].into_iter().filter_map(warning).collect()
}

/// Those of `wanted` that stand in the text with no letter or digit on either side.
fn whole_words_among<'a>(text: &'a str, wanted: &HashSet<&str>) -> Vec<&'a str> {
    let lengths: BTreeSet<usize> = wanted.iter().map(|word| word.len()).collect();
    let separators = text.match_indices(|letter: char| !letter.is_alphanumeric());
    let starts = separators.map(|(place, separator)| place + separator.len()).chain([0]);
    let mut found = BTreeSet::new();
    for start in starts {
        let candidates = lengths.iter().filter_map(|&length| text[start..].split_at_checked(length));
        let whole = candidates.filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric));
        found.extend(whole.map(|(word, _)| word).filter(|word| wanted.contains(word)));
    }
    found.into_iter().collect()
}
