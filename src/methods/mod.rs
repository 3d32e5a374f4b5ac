//! The methods that find markers. Each has a folder, implements [`Method`], and is listed once below.
//!
//! The page's controls, the command's options, the columns, the methods text and the saved file all follow from
//! that trait. A linear model of log counts needs less: see [`linear::LinearModel`].

mod account;
mod erased;
mod findings;
pub mod linear;
mod p_values;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::account::{Account, Alternative, Statement};
pub use self::erased::{AnyMethod, MethodOptions};
pub use self::findings::{
    Aspect, Finding, Findings, Flaw, MarkerRule, Placement, ShuffleFindings, Statistic, Unit, Verdict,
};
pub use self::p_values::{PValues, TestResults};
use crate::design::Refusal;
use crate::prepare::{Dataset, Needs, PreparedContrast, Values};
use crate::setting::Setting;
use crate::stats::adjust::Adjustment;

/// Declares each method's module and puts the method in [`METHODS`].
macro_rules! methods {
    ($($folder:ident :: $method:ident),* $(,)?) => {
        $(pub mod $folder;)*
        /// Every method. The first is the default.
        pub const METHODS: &[&dyn AnyMethod] = &[$(&$folder::$method),*];
    };
}

methods! {
    hle::Hle,
    ancombc2::Ancombc2,
    linda::Linda,
    aldex2::Aldex2,
}

/// Finds a method by its [`MethodInfo::id`].
pub fn named(id: &str) -> Option<&'static dyn AnyMethod> {
    METHODS.iter().copied().find(|method| method.info().id.eq_ignore_ascii_case(id))
}

pub struct MethodInfo {
    /// The word that names it in commands and saved files. It never changes.
    pub id: &'static str,
    pub name: &'static str,
    /// Its markers are those with an adjusted p-value below the level, so the adjustment is part of the analysis.
    pub is_adjusted: bool,
    /// Its p-values or checks change with the level, so markers at another level need another run.
    pub depends_on_level: bool,
    pub takes_pairs: bool,
    /// One task can take seconds. It is then compared only on request, and is stopped by ending its worker.
    pub is_slow: bool,
    /// The levels and adjustments at which a comparison of methods offers it.
    pub usual_rules: &'static [(Option<f64>, Option<Adjustment>)],
    /// The options that the HLE-CI paper's settings change, each with its word.
    pub paper_options: &'static [(&'static str, &'static str)],
}

/// What every method is told besides its own options.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Criteria {
    pub confidence: f64,
    /// By default a method takes the adjustment that its authors use.
    pub adjustment: Option<Adjustment>,
    pub seed: u32,
    /// Only the markers are wanted, so a method may leave out its effects and further tests.
    pub only_markers: bool,
}

impl Criteria {
    pub fn alpha(&self) -> f64 {
        1.0 - self.confidence
    }
}

/// A part of a method's work that any worker can do, in any order.
pub struct Task<Step> {
    /// Tasks that share these values are sent to a worker with one copy of them.
    pub values: Arc<Values>,
    pub step: Step,
    /// It is for [`Method::count_by_chance`], which can wait until the first chart is drawn.
    pub counts_chance: bool,
}

/// How many of some features would be markers in each of some shuffles of the labels.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChanceTally {
    /// The contrast's place in the analysis.
    pub contrast: usize,
    /// The number of the first of these shuffles.
    pub first_shuffle: usize,
    pub markers: Vec<u32>,
}

pub trait Method: Sync {
    const INFO: &'static MethodInfo;
    /// The choices that only this method has.
    type Options: Clone + Default + 'static;
    type Step: Serialize + DeserializeOwned;
    type Output: Serialize + DeserializeOwned;

    fn settings() -> Vec<Setting<Self::Options>>;

    fn needs(options: &Self::Options) -> Needs;

    /// Names the rule that its options give, if that is more than a level and an adjustment.
    fn rule_label(_: &Self::Options) -> Option<String> {
        None
    }

    /// # Errors
    /// Fails if the method cannot serve this design or these values.
    fn plan(
        data: &Dataset,
        options: &Self::Options,
        criteria: Criteria,
    ) -> Result<Vec<Task<Self::Step>>, Refusal>;

    /// A slow step tells `progress` the fraction that is done.
    fn run(step: &Self::Step, values: &Values, progress: &dyn Fn(f64)) -> Self::Output;

    fn count_by_chance(step: &Self::Step, values: &Values) -> Vec<ChanceTally>;

    /// Turns the outputs of the tasks, in the plan's order, into each contrast's findings and the method's account of them.
    fn conclude(
        contrasts: &[PreparedContrast],
        outputs: Vec<Self::Output>,
        options: &Self::Options,
        criteria: Criteria,
    ) -> Vec<(Findings, Account)>;
}
