//! What a shared file gives away, and taking out what it need not.

use super::Level;
use crate::analysis::Spec;
use crate::numeric::text::{counted, some_of};
use crate::prepare::{Scale, names_subjects};
use crate::study::{Column, Study};

/// The columns that the result rests on, each with whether it names subjects.
fn columns_in_use<'a>(study: &'a Study, spec: &Spec) -> Vec<(&'a Column, bool)> {
    let (recipe, metadata) = (&spec.recipe, &study.metadata);
    let named = |name: Option<&str>| metadata.column(name?);
    let group =
        recipe.group.as_deref().map_or_else(|| metadata.obvious_grouping(), |name| metadata.column(name));
    let (units, amounts) = (
        named(recipe.design.units.column()),
        match recipe.scale {
            Some(Scale::Load) => named(recipe.load.as_deref())
                .or_else(|| metadata.columns.iter().find(|column| column.is_load())),
            Some(Scale::Reference) => named(recipe.spike.as_deref()),
            _ => None,
        },
    );
    let others = recipe
        .design
        .strata
        .iter()
        .chain(recipe.subset.iter().map(|(name, _)| name))
        .map(|name| metadata.column(name));
    let used: Vec<&Column> = [group, units, amounts].into_iter().chain(others).flatten().collect();
    let is = |one: Option<&Column>, column: &Column| one.is_some_and(|one| one.name == column.name);
    // Numbers that are adjusted for must stay numbers.
    let is_measured = |column: &Column| {
        column.measurements().is_some()
            && recipe.design.strata.iter().any(|name| is(metadata.column(name), column))
    };
    let has_subjects = |column: &Column| {
        (is(units, column) || names_subjects(column))
            && !is(group, column)
            && !is(amounts, column)
            && !is_measured(column)
    };
    metadata
        .columns
        .iter()
        .filter(|column| used.iter().any(|own| own.name == column.name))
        .map(|column| (column, has_subjects(column)))
        .collect()
}

/// They sort as the names that they replace, so every random draw and every model stays the same.
fn codes(letter: char, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{letter}{number:0width$}", width = count.to_string().len())).collect()
}

/// The same analysis, without what it does not use and with sample and subject IDs replaced.
pub(super) fn coded(study: &Study, spec: &Spec) -> (Study, Spec) {
    let (used, mut coded, mut spec) = (columns_in_use(study, spec), study.clone(), spec.clone());
    let recipe = &mut spec.recipe;
    coded.table.samples = codes('S', study.table.samples.len());
    let place = |id: &String| study.table.samples.iter().position(|own| own == id);
    recipe.excluded =
        recipe.excluded.iter().filter_map(place).map(|sample| coded.table.samples[sample].clone()).collect();
    coded.metadata.columns.clear();
    for (column, has_subjects) in used {
        let labels = if has_subjects { codes('P', column.labels.len()) } else { column.labels.clone() };
        for (_, label) in
            recipe.subset.iter_mut().filter(|(name, _)| study.metadata.column(name) == Some(column))
        {
            *label = column.code_of(label).map(|code| labels[code as usize].clone()).unwrap_or_default();
        }
        coded.metadata.columns.push(Column { labels, ..column.clone() });
    }
    for unused in [&mut recipe.load, &mut recipe.spike] {
        unused.take_if(|name| study.metadata.column(name).is_some() && coded.metadata.column(name).is_none());
    }
    (coded, spec)
}

/// Each thing that a file of this level holds, in plain words.
pub fn disclosures(study: &Study, spec: &Spec, level: Level, has_notes: bool) -> Vec<String> {
    let (table, used) = (&study.table, columns_in_use(study, spec));
    let (features, samples) =
        (counted(table.features.len(), "feature"), counted(table.samples.len(), "sample"));
    let names = |columns: &mut dyn Iterator<Item = &Column>| {
        columns.map(|column| column.name.clone()).collect::<Vec<_>>().join(", ")
    };
    let mut items = match level {
        Level::Everything => vec![
            format!("The whole table: {features} in {samples}, with their names."),
            format!("The sample IDs, such as {}.", some_of(&table.samples)),
            format!("Every metadata column: {}.", names(&mut study.metadata.columns.iter())),
            "The names, sizes and checksums of your files.".to_owned(),
        ],
        Level::Coded => {
            let subjects = names(&mut used.iter().filter(|used| used.1).map(|used| used.0));
            let mut items = vec![
                format!("The whole table: {features} with their names, in all {samples}, compared or not. Someone with another sample from the same person may recognise a profile."),
                "Codes in place of the sample IDs, in the order of those IDs.".to_owned(),
                format!("Each sample's value for: {}. No other column.", names(&mut used.iter().filter(|used| !used.1).map(|used| used.0))),
            ];
            items.extend((!subjects.is_empty()).then(|| format!("Which samples share a value of {subjects}, with codes in place of its labels.")));
            items
        }
        Level::Results => vec![
            "The results table, rounded to three significant digits, with the tested features' names and lineages. An interval's bound or a quartile can equal one sample's value.".to_owned(),
            format!("The headline and the methods text, with the groups' names and sizes, any labels that the samples were chosen by, and these column names: {}.", names(&mut used.iter().map(|used| used.0))),
            "No sample ID, and no list or plot of samples' values.".to_owned(),
        ],
    };
    if level != Level::Results {
        items.extend(study.tree.iter().map(|_| "The tree, with all its labels.".to_owned()));
        items.extend(
            study.bias.iter().map(|_| "The efficiencies, or the mocks' known composition.".to_owned()),
        );
        items.push("The settings, the seed and the results.".to_owned());
    }
    items.extend(has_notes.then(|| "Your notes, as you wrote them.".to_owned()));
    items
}
