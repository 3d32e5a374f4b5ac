//! Preparing the raw counts of all groups together, for a model that fits them at once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::composition::Composition;
use super::depth::DepthPlan;
use super::{
    ContrastValues, Dataset, Features, Preparation, Prepared, PreparedContrast, Preparer, Rarefy, Values,
};
use crate::design::{Cohort, Contrast, Design, Imbalance, Linking, Reason, Refusal, Variable, column};
use crate::study::{Kind, Sparse};

#[derive(Clone, Serialize, Deserialize)]
pub struct CohortCounts {
    /// Each table is fitted by itself. Together they hold the tested features in order, with a column for each sample.
    pub tables: Vec<Arc<Values>>,
    /// Below its tested features, each table has so many rows with the features that those were summed from.
    pub unsummed_rows: usize,
    pub kind: Kind,
    /// The columns' places in the study, ascending.
    pub samples: Vec<usize>,
    /// The first variable is the grouping.
    pub variables: Vec<Variable>,
    pub contrasts: Vec<Contrast>,
    /// Each sample's measured total load, if the method asked for it.
    pub loads: Option<Vec<f64>>,
    pub linking: Linking,
    pub has_repeats: bool,
}

impl CohortCounts {
    /// Gives the same features in some of the study's samples. Any that the cohort lacks are passed over.
    #[must_use]
    pub fn among(&self, samples: &[usize]) -> Self {
        let mut columns: Vec<usize> =
            samples.iter().filter_map(|sample| self.samples.binary_search(sample).ok()).collect();
        columns.sort_unstable();
        Self {
            tables: self.tables.iter().map(|table| Arc::new(table.among(&columns))).collect(),
            samples: columns.iter().map(|&column| self.samples[column]).collect(),
            variables: self.variables.iter().map(|variable| variable.among(&columns)).collect(),
            contrasts: self.contrasts.clone(),
            loads: self.loads.as_ref().map(|loads| columns.iter().map(|&column| loads[column]).collect()),
            ..*self
        }
    }
}

/// Every contrast gets the same features, by their prevalence in the whole cohort. Nothing is rarefied or calibrated.
pub(super) fn prepare(preparer: &Preparer, wants_unsummed: bool) -> Result<Prepared, Refusal> {
    let &Preparer { study, preparation, seed, ref scaling, .. } = preparer;
    // The covariates become terms of the model, so they make no strata.
    let unstratified = Design { covariates: Vec::new(), ..preparer.design.clone() };
    let mut cohort = preparer.cohort.clone();
    for name in &preparer.design.covariates {
        let covariate = column(&study.metadata, name)?;
        if covariate.measurements().is_some() {
            cohort.require_numbers(study, covariate)?;
        }
    }
    cohort.arrange(study, &unstratified, seed)?;
    let filtered_among = ascending_samples(&cohort);
    let compositions = Composition::each(study, &preparer.ranks, &filtered_among);
    let (features, tested) = Features::filter(&compositions, preparation, None, scaling.is_signed)?;

    let column_of = |sample: usize| filtered_among.partition_point(|&own| own < sample);
    let totals: Vec<Vec<f64>> = tested.iter().map(Sparse::totals).collect();
    let has_reads = |sample: usize| totals.iter().any(|totals| totals[column_of(sample)] != 0.0);
    cohort.retain(study, Reason::NoTestedReads, |member| has_reads(member.sample))?;
    cohort.drop_unmatched(study, &unstratified)?;

    let mut contrasts = Vec::new();
    let mut shown = Vec::new();
    for &pair in &cohort.grouping.pairs {
        let mut two_groups = cohort.of_pair(pair);
        // The model uses a subject that lacks one of these two groups, so the charts show it too, with no lines.
        if two_groups.has_unmatched() {
            two_groups.linking = Linking::Independent;
        }
        let columns: Vec<usize> = two_groups.samples().into_iter().map(column_of).collect();
        let tables = tested.iter().map(|table| table.some_columns(&columns)).collect();
        let pick =
            |composition: &Composition| columns.iter().map(|&column| composition.totals[column]).collect();
        let totals: Vec<Vec<f64>> = compositions.iter().map(pick).collect();
        let (scale, by_rank) = scaling.apply(study, &two_groups, tables, &totals, None);
        shown.push(ContrastValues::new(two_groups.layout(), scale.kind, by_rank));
        contrasts.push(PreparedContrast {
            contrast: cohort.grouping.contrast(pair),
            cohort: cohort.clone(),
            layout: two_groups.layout(),
            imbalances: Imbalance::find(study, preparer.design, &two_groups),
            table_kind: study.kind,
            is_raw: true,
            calibrated: None,
            equalised: DepthPlan::decide(preparer, &mut two_groups, Rarefy::None)?.outcome,
            features: features.clone(),
            scale,
        });
    }

    let samples = ascending_samples(&cohort);
    let columns: Vec<usize> = samples.iter().copied().map(column_of).collect();
    let mut tables: Vec<Sparse> = tested
        .into_iter()
        .filter(|table| table.height() > 0)
        .map(|table| table.some_columns(&columns))
        .collect();
    if preparation.joint_ranks {
        let mut joint = Sparse::new(samples.len());
        tables.iter().for_each(|table| append_rows(&mut joint, table));
        tables = vec![joint];
    }
    let mut unsummed_rows = 0;
    if wants_unsummed && let Some(unsummed) = unsummed_table(preparer, &filtered_among) {
        let unsummed = unsummed.some_columns(&columns);
        unsummed_rows = unsummed.height();
        tables.iter_mut().for_each(|table| append_rows(table, &unsummed));
    }
    let counts = CohortCounts {
        unsummed_rows,
        tables: tables.into_iter().map(Values::plain).map(Arc::new).collect(),
        kind: study.kind,
        variables: Variable::all(study, preparer.design, &cohort, &samples)?,
        contrasts: contrasts.iter().map(|prepared| prepared.contrast.clone()).collect(),
        loads: scaling.amounts_of(&samples),
        linking: cohort.linking,
        has_repeats: cohort.has_repeats(),
        samples,
    };
    Ok(Prepared { contrasts, data: Dataset { contrasts: shown, counts: Some(counts) } })
}

/// Gives the table's own features that are prevalent enough among some samples, if they are summed to another rank.
/// Where fewer than two are, they can tell a model nothing, and it is left with the sums.
fn unsummed_table(preparer: &Preparer, samples: &[usize]) -> Option<Sparse> {
    let study = preparer.study;
    let [own_rank] = study.taxonomy.own_ranks()[..] else { return None };
    if preparer.ranks.contains(&own_rank) {
        return None;
    }
    // These features are not tested, so it does not matter whether they have names.
    let preparation = Preparation { drop_unclassified: false, ..preparer.preparation.clone() };
    let composition = Composition::new(study, own_rank, samples);
    let mut tables = Features::filter(&[composition], &preparation, None, preparer.scaling.is_signed).ok()?.1;
    tables.pop().filter(|table| table.height() >= 2)
}

fn ascending_samples(cohort: &Cohort) -> Vec<usize> {
    let mut samples = cohort.samples();
    samples.sort_unstable();
    samples
}

fn append_rows(table: &mut Sparse, further: &Sparse) {
    for row in 0..further.height() {
        table.push_row(further.cells(row));
    }
}
