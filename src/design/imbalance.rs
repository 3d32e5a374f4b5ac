//! Columns outside the design that are unevenly spread between two groups, and so may confound them.

use serde::{Deserialize, Serialize};

use super::arrangement::rank_test;
use super::repeated::label_sizes;
use super::{Cohort, Design, Member};
use crate::stats::{Layout, tails};
use crate::study::{Column, Study};

const MOST_REPORTED: usize = 3;
const UNEVEN_BELOW: f64 = 0.05;
/// A column of numbers with more values than this is tested as a measurement, and not as categories.
const MOST_CATEGORIES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Imbalance {
    pub column: String,
    /// This is false if no value of the column occurs in both groups.
    pub can_adjust: bool,
    p: f64,
}

impl Imbalance {
    /// Finds the most uneven columns in a cohort of two groups.
    pub fn find(study: &Study, design: &Design, cohort: &Cohort) -> Vec<Self> {
        let units: Vec<Member> = cohort.units().map(|unit| unit[0]).collect();
        let is_outside_design = |column: &&Column| {
            let mut used = design.covariates.iter().map(String::as_str).chain(design.units.column());
            column.name != cohort.grouping.column
                && !used.any(|name| name.eq_ignore_ascii_case(&column.name))
                && !column.is_load()
        };
        let columns = study.metadata.columns.iter().filter(is_outside_design);
        let mut found: Vec<Self> = columns
            .filter_map(|column| Self::of(&column.without_stray_text(), &units))
            .filter(|own| own.p < UNEVEN_BELOW)
            .collect();
        found.sort_by(|a, b| b.can_adjust.cmp(&a.can_adjust).then(a.p.total_cmp(&b.p)));
        found.truncate(MOST_REPORTED);
        found
    }

    fn of(column: &Column, units: &[Member]) -> Option<Self> {
        let sizes = label_sizes(column, units);
        let [tests, references] = [0, 1].map(|group| sizes.iter().map(|sizes| sizes[group]).sum::<usize>());
        if tests == 0 || references == 0 || sizes.len() < 2 {
            return None;
        }
        let name = column.name.clone();
        if let Some(numbers) = column.measurements().filter(|_| sizes.len() > MOST_CATEGORIES) {
            let values: Vec<f64> =
                units.iter().filter_map(|unit| Some(numbers[column.codes[unit.sample]? as usize])).collect();
            let p = rank_test(&Layout::plain(tests, references), &values);
            return Some(Self { column: name, can_adjust: true, p });
        }
        let share = tests as f64 / (tests + references) as f64;
        let term = |&[test, reference]: &[usize; 2]| {
            let size = (test + reference) as f64;
            (test as f64 - size * share).powi(2) / (size * share * (1.0 - share))
        };
        let p = tails::chi_squared(sizes.iter().map(term).sum(), (sizes.len() - 1) as f64);
        let can_adjust = sizes.iter().any(|sizes| !sizes.contains(&0));
        // A column whose labels are mostly single is an identifier.
        (2 * sizes.len() <= tests + references).then_some(Self { column: name, can_adjust, p })
    }
}
