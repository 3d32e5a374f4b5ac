//! A copy of an analysis that gives the same numbers, with codes in place of IDs and labels.
//!
//! Nothing is copied unless it is named here. A new field of the recipe or the study does not compile
//! until someone has decided how it is shared.

use foldhash::{HashMap, HashSet};

use crate::analysis::Spec;
use crate::models::Method;
use crate::prepare::{Design, PrepareError, Recipe, Scale, Units, contrasts};
use crate::study::numbers::read_typed;
use crate::study::{Column, Metadata, Study, Table};

/// The HLE-CI never cuts a column with so few numbers into bins, so their order does not matter.
const MOST_UNBINNED: usize = 8;
/// The letters that the codes of successive columns start with. S is kept for the samples.
const COLUMN_LETTERS: &[u8] = b"ABCDEFGHJKLMNPQRTUVW";
const RANK_SUFFIX: &str = " (rank)";

/// How an analysis uses a metadata column, which decides what can stand in for its values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnUse {
    /// Its labels name the groups, so the results cannot be read without them.
    Grouping,
    /// Only which samples share a value matters, as for subjects, strata and subsets.
    Categories,
    /// Its numbers are cut into quantile bins, so only their order matters.
    Bins,
    /// The results are computed from its numbers, as for a load or a model's numeric covariate.
    Numbers,
}

/// A metadata column that the results rest on.
pub(super) struct UsedColumn<'a> {
    pub original: &'a Column,
    pub usage: ColumnUse,
    /// Whether the user agreed to share its real values.
    pub is_ticked: bool,
}

/// An analysis that is ready to be shared. Run it, and save it with the results that it gives:
/// every text in the file is then written from the codes.
pub struct Coded<'a> {
    pub study: Study,
    pub spec: Spec,
    /// One for each of the coded study's columns, in the same order.
    pub(super) columns: Vec<UsedColumn<'a>>,
}

impl<'a> Coded<'a> {
    /// Keeps only the columns in use. The `ticked` ones and the grouping keep their real labels.
    ///
    /// # Errors
    /// Fails if the settings do not fit the study.
    pub fn new(study: &'a Study, spec: &Spec, ticked: &[String]) -> Result<Self, PrepareError> {
        let Study { table, kind, taxonomy, metadata, tree, bias } = study;
        let spec = Spec { recipe: settled_recipe(study, spec)?, ..spec.clone() };
        let used = |original: &'a Column| {
            let usage = usage_of(original, metadata, &spec)?;
            Some(UsedColumn { original, usage, is_ticked: ticked.contains(&original.name) })
        };
        let columns: Vec<UsedColumn> = metadata.columns.iter().filter_map(used).collect();

        let labels = columns.iter().flat_map(|column| &column.original.labels);
        let originals: HashSet<&str> = table.samples.iter().chain(labels).map(String::as_str).collect();
        let coded_columns = columns.iter().zip(COLUMN_LETTERS.iter().cycle());
        let coded = Study {
            table: Table {
                features: table.features.clone(),
                samples: codes('S', table.samples.len(), &originals),
                values: table.values.clone(),
            },
            kind: *kind,
            taxonomy: taxonomy.clone(),
            metadata: Metadata {
                columns: coded_columns.map(|(own, &letter)| own.coded(letter.into(), &originals)).collect(),
                described: metadata.described.clone(),
            },
            tree: tree.clone(),
            // Mock samples are held by their place in the table, not by their IDs.
            bias: bias.clone(),
        };
        let recipe = coded_recipe(&spec.recipe, study, &coded, &columns);
        Ok(Self { study: coded, spec: Spec { recipe, ..spec }, columns })
    }
}

impl UsedColumn<'_> {
    /// Whether the coded study holds the column's real values.
    pub fn is_unchanged(&self) -> bool {
        self.is_ticked || matches!(self.usage, ColumnUse::Grouping | ColumnUse::Numbers)
    }

    /// No code can stand for a number that is computed with, so the user must agree to share it.
    pub fn needs_consent(&self) -> bool {
        self.usage == ColumnUse::Numbers && !self.is_ticked
    }

    fn coded(&self, letter: char, originals: &HashSet<&str>) -> Column {
        let mut column = self.original.clone();
        if self.is_unchanged() {
            return column;
        }
        if let Some(numbers) = column.measurements().filter(|_| self.usage == ColumnUse::Bins) {
            let mut ascending = numbers.clone();
            ascending.sort_by(f64::total_cmp);
            // Two spellings of one number share a rank, and so stay in one bin.
            let rank = |own: &f64| ascending.partition_point(|other| other < own) + 1;
            column.labels = numbers.iter().map(|own| rank(own).to_string()).collect();
            column.name = format!("{}{RANK_SUFFIX}", column.name.trim_end_matches(RANK_SUFFIX));
        } else {
            column.labels = codes(letter, column.labels.len(), originals);
        }
        column
    }
}

/// Codes that sort as the names that they replace, so every random draw and every model stays the same.
/// None equals a real ID or label, which a reader would mistake it for.
fn codes(letter: char, count: usize, originals: &HashSet<&str>) -> Vec<String> {
    let width = count.to_string().len();
    let mut prefix = letter.to_string();
    loop {
        let codes: Vec<String> = (1..=count).map(|number| format!("{prefix}{number:0width$}")).collect();
        if !codes.iter().any(|code| originals.contains(code.as_str())) {
            return codes;
        }
        prefix.push('X');
    }
}

/// The recipe with its guessed columns named, since a guess could change once other columns are gone,
/// and without the load or spike-in that its method and scale ignore.
fn settled_recipe(study: &Study, spec: &Spec) -> Result<Recipe, PrepareError> {
    let mut recipe = spec.recipe.clone();
    recipe.group = contrasts(study, &recipe)?.into_iter().next().map(|contrast| contrast.column);
    let is_ignored = |scale: &mut Scale| match scale {
        Scale::Load => !matches!(spec.method, Method::Hle | Method::Aldex2),
        Scale::Reference => spec.method != Method::Hle,
        _ => false,
    };
    recipe.scale.take_if(is_ignored);
    let guessed_load = study.metadata.columns.iter().find(|column| column.is_load());
    let load = recipe.load.or_else(|| guessed_load.map(|column| column.name.clone()));
    recipe.load = load.filter(|_| recipe.scale == Some(Scale::Load));
    recipe.spike = recipe.spike.filter(|_| recipe.scale == Some(Scale::Reference));
    Ok(recipe)
}

/// The most demanding use that a settled recipe makes of a column, if it makes any.
fn usage_of(column: &Column, metadata: &Metadata, spec: &Spec) -> Option<ColumnUse> {
    let recipe = &spec.recipe;
    let is_named = |name: &str| metadata.column(name).is_some_and(|named| named.name == column.name);
    let is_adjusted_for = recipe.design.strata.iter().any(|name| is_named(name));
    let is_measured = is_adjusted_for && column.measurements().is_some();
    let is_amount = recipe.load.as_deref().is_some_and(is_named)
        || recipe.spike.as_deref().is_some_and(|spike| read_typed(spike) == Ok(None) && is_named(spike));
    let sorts_samples = is_adjusted_for
        || recipe.design.units.column().is_some_and(is_named)
        || recipe.subset.iter().any(|(name, _)| is_named(name));

    if recipe.group.as_deref().is_some_and(is_named) {
        Some(ColumnUse::Grouping)
    } else if is_amount || (is_measured && spec.method != Method::Hle) {
        Some(ColumnUse::Numbers)
    } else if is_measured && recipe.design.bins > 0 && column.labels.len() > MOST_UNBINNED {
        Some(ColumnUse::Bins)
    } else {
        sorts_samples.then_some(ColumnUse::Categories)
    }
}

/// A settled recipe, with each ID, label and column name as the coded study has it.
fn coded_recipe(recipe: &Recipe, study: &Study, coded: &Study, columns: &[UsedColumn]) -> Recipe {
    let before_and_after = |name: &str| {
        let original = study.metadata.column(name)?;
        let place = columns.iter().position(|used| used.original.name == original.name)?;
        Some((original, &coded.metadata.columns[place]))
    };
    let coded_name = |name: &str| before_and_after(name).map(|(_, after)| after.name.clone());
    let coded_condition = |(name, label): &(String, String)| {
        let (before, after) = before_and_after(name)?;
        Some((after.name.clone(), after.labels[before.code_of(label)? as usize].clone()))
    };
    let code_of_sample: HashMap<&String, &String> =
        study.table.samples.iter().zip(&coded.table.samples).collect();

    let mut units = recipe.design.units.clone();
    if let Units::Subjects(name) | Units::Pairs(name) | Units::OneGroupEach(name) = &mut units {
        *name = coded_name(name).unwrap_or_default();
    }
    Recipe {
        subset: recipe.subset.iter().filter_map(coded_condition).collect(),
        excluded: recipe.excluded.iter().filter_map(|id| code_of_sample.get(id).copied()).cloned().collect(),
        design: Design {
            units,
            strata: recipe.design.strata.iter().filter_map(|name| coded_name(name)).collect(),
            bins: recipe.design.bins,
        },
        // The rest name only groups, features and columns whose values are not coded.
        group: recipe.group.clone(),
        reference: recipe.reference.clone(),
        test: recipe.test.clone(),
        all_pairs: recipe.all_pairs,
        rank: recipe.rank,
        rarefy: recipe.rarefy,
        min_prevalence: recipe.min_prevalence,
        drop_unclassified: recipe.drop_unclassified,
        scale: recipe.scale,
        denominator: recipe.denominator.clone(),
        spike: recipe.spike.clone(),
        load: recipe.load.clone(),
        calibrate: recipe.calibrate,
    }
}
