//! One fit as a worker is given it, and as the worker hands it back.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::chance::Shuffles;
use super::{Fit, Fitted, ModelError};
use crate::design::Variable;
use crate::methods::Criteria;
use crate::study::Sparse;

/// All that a fit needs besides its table.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step<Options> {
    pub(super) variables: Vec<Variable>,
    pub(super) loads: Option<Vec<f64>>,
    /// So many of the table's last rows are unsummed features, which are not tested.
    pub(super) unsummed_rows: usize,
    pub(super) options: Options,
    pub(super) criteria: Criteria,
    /// Only a step that counts the markers by chance has any.
    pub(super) shuffles: Shuffles,
}

/// One model's estimates for one rank, with what is needed to give them to the right contrasts.
#[derive(Serialize, Deserialize)]
pub struct Output<Remark> {
    pub(super) reference: String,
    pub(super) features: usize,
    /// How many samples had no read of these features, and so took no part.
    pub(super) empty_samples: usize,
    pub(super) fitted: Result<Fitted<Remark>, ModelError>,
}

/// A step's table, parted into its tested and its unsummed features, in the samples that have reads of both.
pub(super) struct UsableTable<'a, Options> {
    step: &'a Step<Options>,
    /// These are the places of those samples among the step's.
    samples: Vec<usize>,
    counts: Cow<'a, Sparse>,
    unsummed: Option<Sparse>,
    loads: Option<Vec<f64>>,
}

impl<'a, Options> UsableTable<'a, Options> {
    pub fn new(step: &'a Step<Options>, table: &'a Sparse) -> Self {
        let tested_rows = 0..table.height() - step.unsummed_rows;
        let unsummed_rows = tested_rows.end..table.height();
        let mut samples: Vec<usize> = (0..table.width()).collect();
        for rows in [&tested_rows, &unsummed_rows].into_iter().filter(|rows| !rows.is_empty()) {
            let totals = table.column_totals(rows.clone());
            samples.retain(|&sample| totals[sample] > 0.0);
        }

        let part = |rows: std::ops::Range<usize>| table.gather(rows.map(|row| [row]), &samples);
        let is_whole = unsummed_rows.is_empty() && samples.len() == table.width();
        Self {
            step,
            counts: if is_whole { Cow::Borrowed(table) } else { Cow::Owned(part(tested_rows)) },
            unsummed: (!unsummed_rows.is_empty()).then(|| part(unsummed_rows)),
            loads: step.loads.as_ref().map(|loads| samples.iter().map(|&sample| loads[sample]).collect()),
            samples,
        }
    }

    /// Has `model` fit the table. `groups` is the step's own grouping or a shuffle of it.
    pub fn fit<Remark>(
        &self,
        groups: &Variable,
        model: impl FnOnce(&Fit<Options>) -> Result<Fitted<Remark>, ModelError>,
    ) -> Output<Remark> {
        let variables = std::iter::once(groups).chain(&self.step.variables[1..]);
        let variables: Vec<Variable> = variables.map(|variable| variable.among(&self.samples)).collect();
        let fit = Fit {
            counts: &self.counts,
            unsummed: self.unsummed.as_ref(),
            variables: &variables,
            loads: self.loads.as_deref(),
            options: &self.step.options,
            criteria: self.step.criteria,
        };
        Output {
            reference: groups.levels[0].clone(),
            features: fit.features(),
            empty_samples: groups.values.len() - self.samples.len(),
            fitted: if fit.finest_counts().height() < 2 { Err(ModelError::FewFeatures) } else { model(&fit) },
        }
    }
}
