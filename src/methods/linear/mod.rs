//! What the linear models of log counts share. Such a model implements [`LinearModel`], and is then a [`Method`].
//!
//! One fit holds all groups of one rank, set against one reference group.

mod estimate;
mod findings;
mod matrix;
mod words;

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::estimate::{Estimate, Fitted, Term, adjust};
pub use self::matrix::ModelMatrix;
use super::{Account, ChanceTally, Criteria, Findings, Method, MethodInfo, Statement, Task};
use crate::design::{Linking, Refusal, Variable};
use crate::prepare::{CohortCounts, Dataset, Needs, PreparedContrast, Values};
use crate::setting::Setting;
use crate::stats::adjust::Adjustment;
use crate::study::{Kind, Sparse};

pub trait LinearModel: Sync + Sized {
    const INFO: &'static MethodInfo;
    /// The base of the logs in its coefficients.
    const LOG_BASE: f64;
    type Options: Clone + Default + Serialize + DeserializeOwned + 'static;
    /// Something about one fit that the user should be told.
    type Remark: Remark;

    fn settings() -> Vec<Setting<Self::Options>>;

    /// The column of measured total loads that it wants, if any.
    fn loads(_: &Self::Options) -> Option<String> {
        None
    }

    /// The adjustment that its authors use. `is_two_groups` means that the groups are the model's only term.
    fn usual_adjustment(is_two_groups: bool) -> Adjustment;

    /// # Errors
    /// Says why the model cannot be fitted.
    fn fit(fit: &Fit<Self::Options>, progress: &dyn Fn(f64)) -> Result<Fitted<Self::Remark>, ModelError>;

    /// What its effects are about, unless that is the scale that the counts were prepared on.
    fn quantity(options: &Self::Options) -> Option<&'static str>;

    /// The sentences of the methods text that name and cite it.
    fn statements(options: &Self::Options) -> Vec<Statement>;
}

pub trait Remark: Display + Clone + PartialEq + Serialize + DeserializeOwned {
    /// A caution stands beside the count of markers. Any other remark is a step, and goes into the methods text.
    fn is_caution(&self) -> bool;
}

/// Why a model cannot be fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ModelError {
    NotCounts,
    /// This variable follows from the others.
    Dependent(String),
    TooManyTerms {
        terms: usize,
        samples: usize,
        most: usize,
    },
    /// This group has fewer than two samples.
    SmallGroup(String),
    FewFeatures,
    ExactFit,
    Pairs,
    Repeated,
    /// Some groups share their subjects and others do not.
    PartlyLinked,
}

/// One table and its design: all that it takes to fit a model.
pub struct Fit<'a, Options> {
    /// Raw reads, with a row for each feature. Every sample has some.
    pub counts: &'a Sparse,
    /// The first variable is the grouping.
    pub variables: &'a [Variable],
    pub loads: Option<&'a [f64]>,
    pub options: &'a Options,
    pub criteria: Criteria,
}

impl<Options> Fit<'_, Options> {
    pub fn features(&self) -> usize {
        self.counts.height()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Step<Options> {
    variables: Vec<Variable>,
    loads: Option<Vec<f64>>,
    options: Options,
    criteria: Criteria,
}

/// One model's estimates for one rank, with what is needed to give them to the right contrasts.
#[derive(Serialize, Deserialize)]
pub struct Output<Remark> {
    reference: String,
    features: usize,
    /// How many samples had no read of these features, and so took no part.
    empty_samples: usize,
    fitted: Result<Fitted<Remark>, ModelError>,
}

impl<M: LinearModel> Method for M {
    const INFO: &'static MethodInfo = <M as LinearModel>::INFO;
    type Options = M::Options;
    type Step = Step<M::Options>;
    type Output = Output<M::Remark>;

    fn settings() -> Vec<Setting<M::Options>> {
        <M as LinearModel>::settings()
    }

    fn needs(options: &M::Options) -> Needs {
        Needs::RawCounts { loads: M::loads(options) }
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
        for reference in references {
            let mut variables = counts.variables.clone();
            variables[0].set_reference(reference);
            ModelMatrix::new(&variables, false).map_err(unsuited)?;
            let step = Step { variables, loads: counts.loads.clone(), options: options.clone(), criteria };
            let task =
                |values: &_| Task { values: Clone::clone(values), step: step.clone(), counts_chance: false };
            tasks.extend(counts.tables.iter().map(task));
        }
        Ok(tasks)
    }

    fn run(step: &Self::Step, values: &Values, progress: &dyn Fn(f64)) -> Self::Output {
        let counts = values.cells();
        let totals = counts.totals();
        let filled: Vec<usize> = (0..totals.len()).filter(|&sample| totals[sample] > 0.0).collect();
        let fit = |counts: &Sparse, variables: &[Variable], loads: Option<&[f64]>| {
            M::fit(
                &Fit { counts, variables, loads, options: &step.options, criteria: step.criteria },
                progress,
            )
        };
        let fitted = if counts.height() < 2 {
            Err(ModelError::FewFeatures)
        } else if filled.len() == totals.len() {
            fit(counts, &step.variables, step.loads.as_deref())
        } else {
            let variables: Vec<Variable> =
                step.variables.iter().map(|variable| variable.among(&filled)).collect();
            let loads: Option<Vec<f64>> =
                step.loads.as_ref().map(|loads| filled.iter().map(|&sample| loads[sample]).collect());
            fit(&counts.some_columns(&filled), &variables, loads.as_deref())
        };
        Output {
            reference: step.variables[0].levels[0].clone(),
            features: counts.height(),
            empty_samples: totals.len() - filled.len(),
            fitted,
        }
    }

    fn count_by_chance(_: &Self::Step, _: &Values) -> Vec<ChanceTally> {
        Vec::new()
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
