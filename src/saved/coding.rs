//! A copy of an analysis that gives the same numbers, with codes in place of IDs and labels.
//!
//! Nothing is copied unless it is named here. A new field of the design or the study does not compile
//! until someone has decided how it is shared.

use foldhash::{HashMap, HashSet};

use crate::analysis::Spec;
use crate::design::{Design, Grouping, MOST_UNBINNED, Refusal, Units};
use crate::methods::METHODS;
use crate::prepare::{Needs, Scale};
use crate::present::Views;
use crate::present::tables::Query;
use crate::settings::Settings;
use crate::study::numbers::read_typed;
use crate::study::{Column, Metadata, Study, Table};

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
    pub settings: Settings,
    /// One for each of the coded study's columns, in the same order.
    pub(super) columns: Vec<UsedColumn<'a>>,
}

impl<'a> Coded<'a> {
    /// Keeps only the columns in use. The `ticked` ones and the grouping keep their real labels.
    ///
    /// # Errors
    /// Fails if the settings do not fit the study.
    pub fn new(study: &'a Study, settings: &Settings, ticked: &[String]) -> Result<Self, Refusal> {
        let Study { table, kind, taxonomy, metadata, tree, bias } = study;
        let spec = settled(study, &settings.spec)?;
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
        let spec = Spec { design: coded_design(&spec.design, study, &coded, &columns), ..spec };
        // A search may be for anything, and a colouring may be by a column that is not shared.
        let query = Query { search: String::new(), ..settings.views.query.clone() };
        let colour = settings.views.colour.clone().filter(|name| coded.metadata.column(name).is_some());
        let views = Views { query, colour, ..settings.views.clone() };
        Ok(Self { study: coded, settings: Settings { spec, views }, columns })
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

/// The spec with its guessed columns named, since a guess could change once other columns are gone, and without
/// any name that its method and scale ignore.
fn settled(study: &Study, spec: &Spec) -> Result<Spec, Refusal> {
    let mut settled = spec.clone();
    settled.design.group = Some(Grouping::new(study, &spec.design)?.column);
    let preparation = &mut settled.preparation;
    preparation.scale.take_if(|scale| scale.needs_a_name() && !spec.takes_scaled_values());
    let load =
        preparation.load.take().or_else(|| study.metadata.likely_load().map(|column| column.name.clone()));
    preparation.load = load.filter(|_| preparation.scale == Some(Scale::Load));
    preparation.spike.take_if(|_| preparation.scale != Some(Scale::Reference));
    for method in METHODS.iter().filter(|method| method.info().id != spec.method) {
        for (about, ..) in method.options(&spec.options).into_iter().filter(|(about, ..)| about.names_data) {
            method
                .set(&mut settled.options, about.name, &[])
                .map_err(|error| Refusal::OutOfRange(error.to_string()))?;
        }
    }
    Ok(settled)
}

/// The most demanding use that a settled spec makes of a column, if it makes any.
fn usage_of(column: &Column, metadata: &Metadata, spec: &Spec) -> Option<ColumnUse> {
    let design = &spec.design;
    let load = match spec.method().needs(&spec.options) {
        Needs::ScaledValues => spec.preparation.load.clone(),
        Needs::RawCounts { loads, .. } => loads,
    };
    let is_named = |name: &str| metadata.column(name).is_some_and(|named| named.name == column.name);
    let is_adjusted_for = design.covariates.iter().any(|name| is_named(name));
    let is_measured = is_adjusted_for && column.measurements().is_some();
    let is_amount = load.as_deref().is_some_and(is_named)
        || spec
            .preparation
            .spike
            .as_deref()
            .is_some_and(|spike| read_typed(spike) == Ok(None) && is_named(spike));
    let sorts_samples = is_adjusted_for
        || design.units.column().is_some_and(is_named)
        || design.subset.iter().any(|(name, _)| is_named(name));

    if design.group.as_deref().is_some_and(is_named) {
        Some(ColumnUse::Grouping)
    } else if is_amount || (is_measured && !spec.takes_scaled_values()) {
        Some(ColumnUse::Numbers)
    } else if is_measured && design.bins > 0 && column.labels.len() > MOST_UNBINNED {
        Some(ColumnUse::Bins)
    } else {
        sorts_samples.then_some(ColumnUse::Categories)
    }
}

/// A design, with each ID, label and column name as the coded study has it.
fn coded_design(design: &Design, study: &Study, coded: &Study, columns: &[UsedColumn]) -> Design {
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

    let mut units = design.units.clone();
    if let Units::Subjects(name) | Units::Pairs(name) | Units::OneGroupEach(name) = &mut units {
        *name = coded_name(name).unwrap_or_default();
    }
    Design {
        subset: design.subset.iter().filter_map(coded_condition).collect(),
        excluded: design.excluded.iter().filter_map(|id| code_of_sample.get(id).copied()).cloned().collect(),
        units,
        covariates: design.covariates.iter().filter_map(|name| coded_name(name)).collect(),
        // The rest name only the groups, whose labels are not coded.
        group: design.group.clone(),
        reference: design.reference.clone(),
        test: design.test.clone(),
        all_pairs: design.all_pairs,
        bins: design.bins,
    }
}
