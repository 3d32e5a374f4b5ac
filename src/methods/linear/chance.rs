//! Counting the markers that a model finds when the groups' labels are shuffled.
//!
//! Each shuffle is a whole fit, so their number follows what a fit costs. That cost is worked out from the size of
//! the table and from the options, never from a clock, so that every machine gives the same count.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::step::UsableTable;
use super::{Fit, Fitted, LinearModel, ModelMatrix, Step, findings, shuffled_groups};
use crate::methods::{ChanceTally, Criteria, Task};
use crate::prepare::CohortCounts;
use crate::study::Sparse;

/// The shuffles of one analysis may cost about so many nanoseconds in all, unless the fewest cost more.
const BUDGET: f64 = 6e7;
const FEWEST_SHUFFLES: usize = 5;
const MOST_SHUFFLES: usize = 200;
/// A table's shuffles are cut into at most so many tasks, which workers can take side by side.
const MOST_BATCHES: usize = 8;

/// The sizes that the cost of a fit follows.
#[derive(Debug, Clone, Copy)]
pub struct TableSize {
    /// This includes any unsummed features.
    pub features: f64,
    /// This is the number of features times the number of samples.
    pub cells: f64,
    pub non_zero_cells: f64,
    /// The columns of the design matrix, with the intercept.
    pub terms: f64,
    /// The terms that set a group against the reference.
    pub group_terms: f64,
}

/// The shuffles that one task makes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Shuffles {
    numbers: Range<usize>,
    /// For each contrast against the step's reference, this has its place in the analysis and its test group.
    contrasts: Vec<(usize, String)>,
}

/// Plans the shuffles that go with one step. The analysis has such a step for each of so many `references`.
pub(super) fn plan<M: LinearModel>(
    counts: &CohortCounts,
    step: &Step<M::Options>,
    matrix: &ModelMatrix,
    references: usize,
) -> Vec<Task<Step<M::Options>>> {
    let adjustment = M::adjustment(step.criteria, matrix.is_two_groups());
    let cost_of = |table: &Sparse| M::shuffle_cost(TableSize::of(table, matrix), &step.options, adjustment);
    let cost: f64 = counts.tables.iter().map(|table| cost_of(table.cells())).sum();
    let shuffles = ((BUDGET / (cost * references as f64)) as usize).clamp(FEWEST_SHUFFLES, MOST_SHUFFLES);

    let reference = &step.variables[0].levels[0];
    let own = counts.contrasts.iter().enumerate().filter(|(_, contrast)| contrast.reference == *reference);
    let contrasts: Vec<(usize, String)> =
        own.map(|(place, contrast)| (place, contrast.test.clone())).collect();
    let criteria = Criteria { adjustment: Some(adjustment), only_markers: true, ..step.criteria };
    let batches = shuffles.min(MOST_BATCHES);
    let mut tasks = Vec::new();
    for values in &counts.tables {
        for batch in 0..batches {
            let numbers = shuffles * batch / batches..shuffles * (batch + 1) / batches;
            let shuffles = Shuffles { numbers, contrasts: contrasts.clone() };
            let step = Step { criteria, shuffles, ..step.clone() };
            tasks.push(Task { values: values.clone(), step, counts_chance: true });
        }
    }
    tasks
}

/// Counts each contrast's markers in each of a step's shuffles. A shuffle that cannot be fitted has none.
pub(super) fn count<M: LinearModel>(step: &Step<M::Options>, table: &Sparse) -> Vec<ChanceTally> {
    let Shuffles { numbers, contrasts } = &step.shuffles;
    let table = UsableTable::new(step, table);
    let model = |fit: &Fit<M::Options>| {
        if M::rules_out_markers(fit) { Ok(Fitted::without_terms()) } else { M::fit(fit, &|_| ()) }
    };
    let empty_tally = |&(contrast, _): &(usize, String)| ChanceTally {
        contrast,
        first_shuffle: numbers.start,
        markers: Vec::new(),
    };
    let mut tallies: Vec<ChanceTally> = contrasts.iter().map(empty_tally).collect();
    for number in numbers.clone() {
        // All samples are shuffled before this rank drops its empty ones, so every rank gets the same labels.
        let output = table.fit(&shuffled_groups(&step.variables, step.criteria.seed, number), model);
        for (tally, (_, test)) in tallies.iter_mut().zip(contrasts) {
            let findings = findings::of_group::<M>(test, &[&output], step.criteria);
            tally.markers.push(findings.markers().count() as u32);
        }
    }
    tallies
}

impl TableSize {
    fn of(table: &Sparse, matrix: &ModelMatrix) -> Self {
        Self {
            features: table.height() as f64,
            cells: table.height() as f64 * table.width() as f64,
            non_zero_cells: table.values().len() as f64,
            terms: matrix.columns.len() as f64,
            group_terms: matrix.group_columns().len() as f64,
        }
    }
}
