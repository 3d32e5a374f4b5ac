//! What is known of each sample, in the order of the table's samples.

use std::cmp::Ordering;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::Note;
use super::numbers::{self, Clues, DecimalMark};
use crate::text::{has_word, some_of};

/// More labels than this make a column an identifier or a measurement, not a grouping.
const MOST_GROUPS: usize = 30;

#[derive(Debug, Clone, Default)]
pub struct Metadata {
    pub columns: Vec<Column>,
    /// For each sample, whether any metadata file has a row for it. Empty without metadata.
    pub described: Vec<bool>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub name: String,
    /// The distinct labels, numbers first by value, then text.
    pub labels: Vec<String>,
    /// For each sample, the index of its label.
    pub codes: Vec<Option<u32>>,
}

impl Metadata {
    /// Looks a column up by its exact name, else ignoring case.
    pub fn column(&self, name: &str) -> Option<&Column> {
        find_name(self.columns.iter().map(|column| &column.name), name).map(|index| &self.columns[index])
    }

    /// The first column that looks like a measured total load.
    pub fn likely_load(&self) -> Option<&Column> {
        self.columns.iter().find(|column| column.is_load())
    }

    pub fn groupings(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.can_group())
    }

    /// The only column that can be the grouping, or the only one that is called so.
    pub fn obvious_grouping(&self) -> Option<&Column> {
        let groupings: Vec<&Column> = self.groupings().collect();
        if let [only] = groupings[..] {
            return Some(only);
        }
        let is_called_so =
            |column: &&Column| ["group", "class"].contains(&column.name.to_lowercase().as_str());
        match groupings.into_iter().filter(is_called_so).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

fn find_name<'a>(mut names: impl Iterator<Item = &'a String> + Clone, wanted: &str) -> Option<usize> {
    let wanted = wanted.trim();
    names
        .clone()
        .position(|name| name == wanted)
        .or_else(|| names.position(|name| name.eq_ignore_ascii_case(wanted)))
}

impl Column {
    /// Labels that differ only in case, spacing or the spelling of a number are merged, with a note.
    pub fn new(name: String, cells: &[&str], notes: &mut Vec<Note>) -> Self {
        let mut copies: HashMap<&str, usize> = HashMap::default();
        cells.iter().filter(|cell| !is_missing(cell)).for_each(|cell| *copies.entry(cell).or_default() += 1);
        let mut spellings: Vec<(&str, usize)> = copies.into_iter().collect();
        spellings.sort_unstable_by_key(|&(spelling, copies)| (std::cmp::Reverse(copies), spelling));

        // Among many labels, `1.10` and `1.1` are likelier two subjects than one.
        let may_merge = spellings.len() <= MOST_GROUPS;
        let mut commonest: HashMap<String, &str> = HashMap::default();
        let mut merged = Vec::new();
        let mut label_of: HashMap<&str, &str> = HashMap::default();
        for &(spelling, _) in &spellings {
            let label =
                if may_merge { *commonest.entry(twin_key(spelling)).or_insert(spelling) } else { spelling };
            if label != spelling {
                merged.push(format!("“{spelling}” as “{label}”"));
            }
            label_of.insert(spelling, label);
        }
        if !merged.is_empty() {
            notes.push(Note::warning(format!("In column {name}, read {}.", some_of(&merged))));
        }

        let clues = Clues::in_texts(spellings.iter().map(|&(spelling, _)| spelling));
        let mark = clues.shown().unwrap_or(DecimalMark::Point);
        let mut labels: Vec<(Option<f64>, &str)> =
            label_of.values().map(|&label| (numbers::read(label, mark), label)).collect();
        labels.sort_unstable_by(|a, b| match (a.0, b.0) {
            (Some(x), Some(y)) => x.total_cmp(&y).then(a.1.cmp(b.1)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => a.1.cmp(b.1),
        });
        labels.dedup();
        let code_of: HashMap<&str, u32> = labels.iter().map(|label| label.1).zip(0..).collect();
        let codes = cells.iter().map(|cell| label_of.get(cell).map(|label| code_of[label])).collect();
        Self { name, labels: labels.into_iter().map(|label| label.1.to_owned()).collect(), codes }
    }

    pub fn label(&self, sample: usize) -> Option<&str> {
        self.codes[sample].map(|code| self.labels[code as usize].as_str())
    }

    /// The labels of both columns, if no sample has two.
    pub fn merged_with(&self, other: &Self) -> Option<Self> {
        let agreed = |sample: usize| match (self.label(sample), other.label(sample)) {
            (Some(ours), Some(theirs)) if ours != theirs => None,
            (ours, theirs) => Some(ours.or(theirs).unwrap_or("")),
        };
        let cells: Vec<&str> = (0..self.codes.len()).map(agreed).collect::<Option<_>>()?;
        Some(Self::new(self.name.clone(), &cells, &mut Vec::new()))
    }

    /// How many samples have each label.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.labels.len()];
        self.codes.iter().flatten().for_each(|&code| sizes[code as usize] += 1);
        sizes
    }

    /// It has a few labels, most samples share theirs, and at least two labels are shared.
    pub fn can_group(&self) -> bool {
        let sizes = self.sizes();
        let is_measurement = sizes.len() > 6 && self.numbers().is_some();
        let samples: usize = sizes.iter().sum();
        let is_pairing = sizes.len() > 4 && sizes.iter().all(|&size| size <= 2);
        let shared = sizes.iter().filter(|&&size| size >= 2).count();
        sizes.len() <= MOST_GROUPS
            && !is_measurement
            && !is_pairing
            && shared >= 2
            && 3 * sizes.len() <= 2 * samples
    }

    /// As [`Self::numbers`], unless the heading says that the numbers only name things.
    pub fn measurements(&self) -> Option<Vec<f64>> {
        const NAMING: [&str; 15] = [
            "batch",
            "plate",
            "run",
            "lane",
            "cage",
            "site",
            "centre",
            "center",
            "block",
            "family",
            "litter",
            "cohort",
            "household",
            "id",
            "barcode",
        ];
        self.numbers().filter(|_| !has_word(&self.name, &NAMING))
    }

    /// Whether it looks like a measured total load.
    pub fn is_load(&self) -> bool {
        has_word(&self.name, &["load", "qpcr", "ddpcr", "copies", "cells", "cytometry", "biomass", "total"])
            && !has_word(&self.name, &["reads", "read", "viral"])
            && self.numbers().is_some_and(|numbers| numbers.len() > 2)
    }

    pub fn code_of(&self, label: &str) -> Option<u32> {
        // A label that the file spells `1,000` may be kept as `1000`, and must be found by either.
        let respelt = |mark| find_name(self.labels.iter(), &numbers::unambiguous(label, mark));
        let index = find_name(self.labels.iter(), label)
            .or_else(|| respelt(DecimalMark::Point))
            .or_else(|| respelt(DecimalMark::Comma));
        index.map(|index| index as u32)
    }

    /// A control-like label, else the first.
    pub fn default_reference(&self) -> u32 {
        const CONTROLS: [&str; 28] = [
            "control",
            "controls",
            "ctrl",
            "ctl",
            "ctr",
            "con",
            "healthy",
            "hc",
            "normal",
            "reference",
            "ref",
            "wt",
            "wildtype",
            "wild",
            "untreated",
            "placebo",
            "vehicle",
            "sham",
            "baseline",
            "before",
            "pre",
            "neurotypical",
            "negative",
            "none",
            "no",
            "not",
            "non",
            "false",
        ];
        let strength = |label: &String| {
            let label = label.to_lowercase();
            let mut words = label.split(|letter: char| !letter.is_alphabetic());
            let is_negated = label.starts_with("non")
                && self.code_of(label[3..].trim_start_matches(['-', '_', ' '])).is_some();
            let listed = CONTROLS.iter().position(|control| words.clone().any(|word| word == *control));
            listed.or((is_negated || words.any(|word| word == "nonibd")).then_some(CONTROLS.len()))
        };
        let controls = self.labels.iter().zip(0..).filter_map(|(label, code)| Some((strength(label)?, code)));
        controls.min().map_or(0, |(_, code)| code)
    }
}

/// The usual spellings of a missing value. `None` is not one: it is often a treatment.
pub fn is_missing(cell: &str) -> bool {
    const PHRASES: [&str; 9] =
        ["n/a", "#n/a", "nan", "null", "<na>", "missing", "not applicable", "not collected", "not provided"];
    matches!(cell, "" | "NA" | "na" | "-" | "." | "?")
        || PHRASES.iter().any(|phrase| cell.eq_ignore_ascii_case(phrase))
        || cell.get(..8).is_some_and(|start| start.eq_ignore_ascii_case("missing:"))
}

fn twin_key(label: &str) -> String {
    let is_genotype =
        matches!(label.as_bytes(), [a, b] if a.is_ascii_alphabetic() && a.eq_ignore_ascii_case(b));
    if is_genotype {
        return label.to_owned();
    }
    let label = label.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(label);
    label
        .nfc()
        .collect::<String>()
        .to_lowercase()
        .replace('’', "'")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(cells: &[&str]) -> Column {
        Column::new("Group".into(), cells, &mut Vec::new())
    }

    #[test]
    fn the_reference_is_a_control_else_the_first() {
        for (cells, reference) in [
            (["Case", "Healthy control"], "Healthy control"),
            (["CD", "nonIBD"], "nonIBD"),
            (["Responder", "nonresponder"], "nonresponder"),
            (["10", "9"], "9"),
            (["b", "a"], "a"),
        ] {
            let column = column(&cells);
            assert_eq!(column.labels[column.default_reference() as usize], reference);
        }
    }

    #[test]
    fn twins_merge_but_genotypes_do_not() {
        assert_eq!(column(&["Case", "case", "Case", "NA"]).codes, [Some(0), Some(0), Some(0), None]);
        assert_eq!(column(&["AA", "Aa", "aa"]).labels.len(), 3);
    }
}
