//! What the metadata says of a design that the user has not declared.

use serde::{Deserialize, Serialize};

use super::design::{groups_by, rank_test};
use super::selection::{Member, Selection};
use super::{Contrast, Recipe, Units};
use crate::numeric::text::{counted, grouped, says, words};
use crate::stats::{Layout, tails};
use crate::study::{Column, Study};

const SUBJECTS: [&str; 8] =
    ["subject", "patient", "participant", "individual", "host", "donor", "mouse", "animal"];
/// `host_sex` says something of a subject, but does not say which one it is.
const TRAITS: [&str; 30] = [
    "age",
    "sex",
    "gender",
    "weight",
    "height",
    "bmi",
    "body",
    "mass",
    "common",
    "scientific",
    "taxid",
    "taxon",
    "species",
    "strain",
    "genotype",
    "phenotype",
    "status",
    "state",
    "type",
    "group",
    "diet",
    "disease",
    "diagnosis",
    "site",
    "tissue",
    "life",
    "race",
    "units",
    "reads",
    "treatment",
];
const MOST_UNEVEN_SHOWN: usize = 3;

/// A column by which samples belong together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Kinship {
    pub column: String,
    /// A subject recurs within a group, so treating samples as independent overstates the evidence.
    pub repeated: bool,
    pub finding: String,
    /// The ways to go on, with the safe one first: each with a title and what it does.
    pub options: Vec<(Units, String, String)>,
}

/// A column that is unevenly spread between the groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Uneven {
    pub column: String,
    pub text: String,
    /// False if no value of it occurs in both groups.
    pub can_stratify: bool,
}

/// Looks for repeated samples, then for pairs, in any of the contrasts.
pub fn kinship(study: &Study, recipe: &Recipe, contrasts: &[Contrast]) -> Option<Kinship> {
    let mut found = Vec::new();
    for contrast in contrasts {
        let Ok(selection) = Selection::new(study, recipe, contrast) else { continue };
        let columns = study.metadata.columns.iter().filter(|column| column.name != contrast.column);
        found.extend(columns.filter_map(|column| Census::new(column, &selection.members)));
    }
    let best = found
        .into_iter()
        .rev()
        .max_by_key(|census| (census.repeated, names_subjects(census.column), census.subjects));
    best.map(|census| census.kinship())
}

/// Whether its heading says that it names people or animals.
pub fn names_subjects(column: &Column) -> bool {
    let is_subject = |word: &String| SUBJECTS.iter().any(|subject| word.starts_with(subject));
    words(&column.name).iter().any(is_subject) && !says(&column.name, &TRAITS)
}

struct Census<'a> {
    column: &'a Column,
    samples: usize,
    subjects: usize,
    in_both: usize,
    repeated: bool,
}

impl<'a> Census<'a> {
    fn new(column: &'a Column, members: &[Member]) -> Option<Self> {
        let sizes = label_sizes(column, members);
        let count = |test: fn(&[usize; 2]) -> bool| sizes.iter().filter(|sizes| test(sizes)).count();
        let (subjects, in_both) = (sizes.len(), count(|sizes| !sizes.contains(&0)));
        // A column with one value, or one for each group, is no list of subjects.
        let is_named = names_subjects(column) && (subjects > 2 || (subjects == 2 && in_both > 0));
        let repeated = is_named && count(|sizes| sizes[0].max(sizes[1]) > 1) > 0;
        let are_pairs = subjects >= 3 && 5 * count(|sizes| *sizes == [1, 1]) >= 4 * subjects;
        let samples = sizes.iter().flatten().sum();
        (repeated || are_pairs || (is_named && in_both > 0)).then_some(Self {
            column,
            samples,
            subjects,
            in_both,
            repeated,
        })
    }

    fn kinship(&self) -> Kinship {
        let &Self { samples, subjects, in_both, repeated, .. } = self;
        let name = self.column.name.clone();
        let finding = if repeated {
            format!(
                "The {} come from only {}, by column {name}.",
                counted(samples, "sample"),
                counted(subjects, "subject")
            )
        } else {
            format!("By column {name}, the samples form {}, one in each group.", counted(in_both, "pair"))
        };
        let averaged = if repeated { " Repeated samples are averaged." } else { "" };
        let lost = match subjects - in_both {
            0 => String::new(),
            lost => format!(" It leaves out {} with no partner.", counted(lost, "subject")),
        };
        let pairs = (
            Units::Pairs(name.clone()),
            format!("Compare within {}", counted(in_both, "pair")),
            format!("Whatever the two halves of a pair share drops out.{averaged}{lost}"),
        );
        let apart = format!("Compare {}", counted(subjects, "subject"));
        let one_group = format!(
            "Each of the {} in both groups stays in one, drawn by the seed.{averaged}",
            grouped(in_both)
        );
        let mut options = match in_both {
            0 => vec![(
                Units::Subjects(name.clone()),
                apart,
                "Each subject's samples are averaged to one value.".into(),
            )],
            _ if in_both == subjects => vec![pairs],
            _ if 2 * in_both >= subjects => {
                vec![pairs, (Units::OneGroupEach(name.clone()), apart, one_group)]
            }
            _ => vec![(Units::OneGroupEach(name.clone()), apart, one_group), pairs],
        };
        let risk = if repeated {
            "If not, this gives many false markers."
        } else {
            "If not, this usually finds less."
        };
        options.push((
            Units::Samples,
            format!("Treat the {} as independent", counted(samples, "sample")),
            format!("Right only if {name} does not link them. {risk}"),
        ));
        Kinship { column: name, repeated, finding, options }
    }
}

/// For each label in use, its members in the test and the reference group.
fn label_sizes(column: &Column, members: &[Member]) -> Vec<[usize; 2]> {
    let mut sizes =
        groups_by(members, |member| column.codes[member.sample].map_or(usize::MAX, |code| code as usize));
    sizes.remove(&usize::MAX);
    sizes.into_values().collect()
}

/// The columns outside the design that are most unevenly spread between the groups, at p < 0.05.
pub(super) fn uneven(selection: &Selection, recipe: &Recipe) -> Vec<Uneven> {
    let units: Vec<Member> = selection.units().map(|unit| unit[0]).collect();
    let is_free = |column: &&Column| {
        let mut used = recipe.design.strata.iter().map(String::as_str).chain(recipe.design.units.column());
        column.name != selection.contrast.column
            && !used.any(|name| name.eq_ignore_ascii_case(&column.name))
            && !column.is_load()
    };
    let columns = selection.study.metadata.columns.iter().filter(is_free);
    let mut found: Vec<(f64, Uneven)> = columns
        .filter_map(|column| spread(&column.without_stray_text(), &units))
        .filter(|(p, _)| *p < 0.05)
        .collect();
    found.sort_by(|(p, a), (q, b)| b.can_stratify.cmp(&a.can_stratify).then(p.total_cmp(q)));
    found.into_iter().take(MOST_UNEVEN_SHOWN).map(|(_, uneven)| uneven).collect()
}

fn spread(column: &Column, units: &[Member]) -> Option<(f64, Uneven)> {
    let (sizes, name) = (label_sizes(column, units), &column.name);
    let totals = [0, 1].map(|group| sizes.iter().map(|sizes| sizes[group]).sum::<usize>());
    if totals.contains(&0) || sizes.len() < 2 {
        return None;
    }
    let (p, can_stratify) = if let Some(numbers) = column.measurements().filter(|_| sizes.len() > 8) {
        let values: Vec<f64> =
            units.iter().filter_map(|unit| Some(numbers[column.codes[unit.sample]? as usize])).collect();
        (rank_test(&Layout::plain(totals[0], totals[1]), &values), true)
    } else {
        let (all, share) = (totals[0] + totals[1], totals[0] as f64 / (totals[0] + totals[1]) as f64);
        let term = |&[test, reference]: &[usize; 2]| {
            let size = (test + reference) as f64;
            (test as f64 - size * share).powi(2) / (size * share * (1.0 - share))
        };
        let p = tails::chi_squared(sizes.iter().map(term).sum(), (sizes.len() - 1) as f64);
        (2 * sizes.len() <= all).then_some((p, sizes.iter().any(|sizes| !sizes.contains(&0))))?
    };
    let text = if can_stratify {
        format!("{name} is unevenly spread between the groups, and could explain some markers.")
    } else {
        format!("No value of {name} occurs in both groups, so its effect cannot be told from theirs.")
    };
    Some((p, Uneven { column: name.clone(), text, can_stratify }))
}
