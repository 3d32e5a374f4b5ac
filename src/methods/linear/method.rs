//! Every linear model as a method: the fits that are planned, and how their outputs become findings.

use super::chance::{self, Shuffles};
use super::step::UsableTable;
use super::{LinearModel, ModelError, ModelMatrix, Output, Step, findings, words};
use crate::design::{Linking, Refusal};
use crate::methods::{Account, ChanceTally, Criteria, Findings, Method, MethodInfo, Task};
use crate::prepare::{CohortCounts, Dataset, Needs, PreparedContrast, Values};
use crate::setting::Setting;
use crate::study::Kind;

impl<M: LinearModel> Method for M {
    const INFO: &'static MethodInfo = <M as LinearModel>::INFO;
    type Options = M::Options;
    type Step = Step<M::Options>;
    type Output = Output<M::Remark>;

    fn settings() -> Vec<Setting<M::Options>> {
        <M as LinearModel>::settings()
    }

    fn needs(options: &M::Options) -> Needs {
        Needs::RawCounts { loads: M::loads(options), unsummed: M::NEEDS_UNSUMMED }
    }

    fn plan(
        data: &Dataset,
        options: &M::Options,
        criteria: Criteria,
    ) -> Result<Vec<Task<Self::Step>>, Refusal> {
        let info = <M as LinearModel>::INFO;
        let unsuited =
            |error: ModelError| Refusal::Unsuited { method: info.name.to_owned(), reason: error.to_string() };
        let counts = data.counts.as_ref().ok_or(ModelError::NotCounts).map_err(unsuited)?;
        check_design(counts, info).map_err(unsuited)?;

        let mut references: Vec<&str> =
            counts.contrasts.iter().map(|contrast| &*contrast.reference).collect();
        references.dedup();
        let mut tasks = Vec::new();
        for &reference in &references {
            let mut variables = counts.variables.clone();
            variables[0].set_reference(reference);
            let matrix = ModelMatrix::new(&variables, false).map_err(unsuited)?;
            let step = Step {
                variables,
                loads: counts.loads.clone(),
                unsummed_rows: counts.unsummed_rows,
                options: options.clone(),
                criteria,
                shuffles: Shuffles::default(),
            };
            for values in &counts.tables {
                tasks.push(Task { values: values.clone(), step: step.clone(), counts_chance: false });
            }
            if !criteria.only_markers {
                tasks.extend(chance::plan::<M>(counts, &step, &matrix, references.len()));
            }
        }
        Ok(tasks)
    }

    fn run(step: &Self::Step, values: &Values, progress: &dyn Fn(f64)) -> Self::Output {
        UsableTable::new(step, values.cells()).fit(&step.variables[0], |fit| M::fit(fit, progress))
    }

    fn count_by_chance(step: &Self::Step, values: &Values) -> Vec<ChanceTally> {
        chance::count::<M>(step, values.cells())
    }

    fn conclude(
        contrasts: &[PreparedContrast],
        outputs: Vec<Self::Output>,
        options: &M::Options,
        criteria: Criteria,
    ) -> Vec<(Findings, Account)> {
        let conclude = |contrast: &PreparedContrast| {
            let is_own = |output: &&Self::Output| output.reference == contrast.contrast.reference;
            let by_rank: Vec<&Self::Output> = outputs.iter().filter(is_own).collect();
            let findings = findings::of_group::<M>(&contrast.contrast.test, &by_rank, criteria);
            let account = words::account::<M>(contrast, &findings, &by_rank, options, criteria);
            (findings, account)
        };
        contrasts.iter().map(conclude).collect()
    }
}

fn check_design(counts: &CohortCounts, info: &MethodInfo) -> Result<(), ModelError> {
    match counts.linking {
        _ if counts.has_repeats => Err(ModelError::Repeated),
        Linking::Mixed => Err(ModelError::PartlyLinked),
        Linking::Paired if !info.takes_pairs => Err(ModelError::Pairs),
        _ if counts.kind != Kind::Counts => Err(ModelError::NotCounts),
        _ => Ok(()),
    }
}
