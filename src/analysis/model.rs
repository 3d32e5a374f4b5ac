//! From a study to the fits of a model, and from those back to each contrast.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Spec;
use crate::models::{
    Counts, Estimate, Fit, Fitted, Flaw, Method, ModelError, ModelMatrix, Role, Term, Variable,
};
use crate::numeric::text::some_of;
use crate::prepare::{Outline, Pool, PrepareError, Prepared, column};
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::Interval;
use crate::stats::tails;
use crate::study::{Column, Note, Sparse, Study};

/// A fit, and what it is of.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    reference: String,
    features: usize,
    is_two_groups: bool,
    fitted: Result<Fitted, ModelError>,
}

impl Outcome {
    pub fn of(fit: &Fit, progress: &dyn Fn(f64)) -> Self {
        let fitted = fit.run(progress);
        let is_two_groups =
            ModelMatrix::new(&fit.variables, false).is_ok_and(|matrix| matrix.is_two_groups());
        Self {
            reference: fit.variables[0].levels[0].clone(),
            features: fit.features(),
            is_two_groups,
            fitted,
        }
    }

    fn term(&self, is_wanted: impl Fn(&Term) -> bool) -> Vec<Estimate> {
        let term = self.fitted.iter().flat_map(|fitted| &fitted.terms).find(|term| is_wanted(term));
        term.map_or_else(
            || vec![Estimate::untested(Flaw::NoFit); self.features],
            |term| term.estimates.clone(),
        )
    }

    /// One group's estimates from each rank in turn, and the adjustment that applies.
    pub(super) fn estimates<'a>(
        outcomes: impl IntoIterator<Item = &'a Self>,
        spec: &Spec,
        group: &str,
    ) -> (Vec<Estimate>, Adjustment) {
        let (mut estimates, mut is_two_groups) = (Vec::new(), true);
        for outcome in outcomes {
            estimates.extend(outcome.term(|term| term.group.as_deref() == Some(group)));
            is_two_groups &= outcome.is_two_groups;
        }
        (estimates, spec.model.adjustment.unwrap_or(spec.method.usual_adjustment(is_two_groups)))
    }
}

/// For each reference group, a fit for each rank. Together those hold the tested features, in order.
pub(super) fn fits(
    study: &Study,
    spec: &Spec,
    prepared: &[Prepared],
    pool: Pool,
) -> Result<Vec<Fit>, PrepareError> {
    let unsuited =
        |error: ModelError| PrepareError::Unsuited { method: spec.method.name(), reason: error.to_string() };
    let outlines = || prepared.iter().map(|prepared| &prepared.outline);
    let is_paired = outlines().any(|outline| outline.layout.is_paired());
    if outlines().any(|outline| outline.members.len() > outline.layout.size()) {
        return Err(unsuited(ModelError::Repeated));
    } else if is_paired && spec.method == Method::Ancombc2 {
        return Err(unsuited(ModelError::Pairs));
    }
    let (design, samples) = (&spec.recipe.design, &pool.samples);
    let mut others = Vec::new();
    for name in &design.strata {
        let column = column(&study.metadata, name)?;
        let mut variable = levels(column, Role::Covariate, None, samples);
        if let Some(numbers) = column.measurements() {
            variable.values = samples
                .iter()
                .filter_map(|&sample| column.codes[sample])
                .map(|code| numbers[code as usize])
                .collect();
            variable.levels.clear();
        }
        others.push(variable);
    }
    if let Some(name) = design.units.column().filter(|_| is_paired) {
        others.push(levels(column(&study.metadata, name)?, Role::Pairs, None, samples));
    }

    let mut tables: Vec<Sparse> = pool.values.into_iter().filter(|values| values.height() > 0).collect();
    if spec.model.joint_ranks {
        let mut joint = Sparse::new(samples.len());
        tables
            .iter()
            .for_each(|values| (0..values.height()).for_each(|row| joint.push_row(values.cells(row))));
        tables = vec![joint];
    }
    let mut contrasts: Vec<_> = outlines().map(|outline| &outline.contrast).collect();
    contrasts.dedup_by_key(|contrast| &contrast.reference);
    let mut fits = Vec::new();
    for contrast in contrasts {
        let groups = levels(
            column(&study.metadata, &contrast.column)?,
            Role::Group,
            Some(&contrast.reference),
            samples,
        );
        let variables = [vec![groups], others.clone()].concat();
        for values in &tables {
            let counts = Counts::new(values.clone(), study.kind).map_err(unsuited)?;
            let (variables, loads) = (variables.clone(), pool.loads.clone());
            fits.push(Fit {
                method: spec.method,
                counts,
                variables,
                loads,
                settings: spec.model,
                alpha: spec.alpha(),
                seed: spec.seed,
            });
        }
        ModelMatrix::new(&variables, false).map_err(unsuited)?;
    }
    Ok(fits)
}

/// The levels that the samples have, in the column's order but for the one that comes first.
fn levels(column: &Column, role: Role, first: Option<&str>, samples: &[usize]) -> Variable {
    let key = |sample: usize| (column.label(sample) != first, column.codes[sample].unwrap_or(0));
    let mut keys: Vec<_> = samples.iter().map(|&sample| key(sample)).collect();
    keys.sort_unstable();
    keys.dedup();
    Variable {
        name: column.name.clone(),
        role,
        levels: keys.iter().map(|&(_, code)| column.labels[code as usize].clone()).collect(),
        values: samples.iter().map(|&sample| keys.partition_point(|&own| own < key(sample)) as f64).collect(),
    }
}

/// What a model found of one contrast.
#[derive(Debug)]
pub struct Modelled {
    pub estimates: Vec<Estimate>,
    /// In log2 units. A flawed coefficient has none.
    pub effects: Vec<Interval>,
    pub(super) p_values: [Vec<f64>; 3],
    pub adjustment: Adjustment,
    pub own_columns: Vec<String>,
    pub covariates: Vec<Term>,
    pub notes: Vec<Note>,
    /// How many separate fits its features come from.
    pub fits: usize,
}

impl Modelled {
    pub(super) fn new(spec: &Spec, outline: &Outline, outcomes: &[Outcome]) -> Self {
        let outcomes: Vec<&Outcome> =
            outcomes.iter().filter(|outcome| outcome.reference == outline.contrast.reference).collect();
        let fitted = outcomes.iter().find_map(|outcome| outcome.fitted.as_ref().ok());
        let (estimates, adjustment) =
            Outcome::estimates(outcomes.iter().copied(), spec, &outline.contrast.test);
        let covariates = fitted.iter().flat_map(|fitted| &fitted.terms).filter(|term| term.group.is_none());
        let covariates = covariates.map(|Term { name, .. }| Term {
            name: name.clone(),
            group: None,
            estimates: outcomes.iter().flat_map(|outcome| outcome.term(|term| term.name == *name)).collect(),
        });

        let mut criticals = BTreeMap::new();
        let effect = |&Estimate { lfc, se, freedom, flaw, .. }: &Estimate| {
            let reach = se
                * *criticals
                    .entry(freedom.to_bits())
                    .or_insert_with(|| tails::student_critical(spec.alpha(), freedom));
            let [estimate, low, high] =
                [lfc, lfc - reach, lfc + reach].map(|value| value * spec.method.log_base().log2());
            if flaw.is_some() { Interval::UNDEFINED } else { Interval { estimate, low, high } }
        };
        Self {
            effects: estimates.iter().map(effect).collect(),
            p_values: [0, 1, 2]
                .map(|adjustment| estimates.iter().map(|estimate| estimate.p_values[adjustment]).collect()),
            adjustment,
            own_columns: fitted.map(|fitted| fitted.own_columns.clone()).unwrap_or_default(),
            covariates: covariates.collect(),
            notes: notes(spec.method, outline, &outcomes),
            fits: outcomes.len(),
            estimates,
        }
    }
}

/// Each note once, with its ranks unless it holds for all.
fn notes(method: Method, outline: &Outline, outcomes: &[&Outcome]) -> Vec<Note> {
    let (mut notes, mut start): (Vec<(Note, Vec<&str>)>, _) = (Vec::new(), 0);
    for outcome in outcomes {
        let failure = |error: &ModelError| vec![Note::warning(format!("{} {error}", method.name()))];
        for note in outcome.fitted.as_ref().map_or_else(failure, |fitted| fitted.notes.clone()) {
            let rank = outline.features[start].rank.name();
            match notes.iter_mut().find(|(known, _)| *known == note) {
                Some((_, ranks)) => ranks.push(rank),
                None => notes.push((note, vec![rank])),
            }
        }
        start += outcome.features;
    }
    let placed = |(note, ranks): (Note, Vec<&str>)| {
        if ranks.len() == outcomes.len() {
            note
        } else {
            Note { text: format!("{} (Ranks: {}.)", note.text, some_of(&ranks)), ..note }
        }
    };
    notes.into_iter().map(placed).collect()
}
