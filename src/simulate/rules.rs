//! The rules that the simulations compare. Each decides from a feature's tests whether it is a finding.

use serde::{Deserialize, Serialize};

use crate::stats::adjust::Adjustment;
use crate::stats::score::Score;
use crate::stats::{DELTA_THRESHOLDS, EachPValue, Test};
use crate::text::percent;

/// The significance levels at which every test is tried.
pub const LEVELS: [f64; 3] = [0.05, 0.01, 0.001];
/// The tests that are also tried with the Benjamini-Hochberg adjustment.
pub const ADJUSTED: [Test; 3] = [Test::Hle, Test::Mwu, Test::Mood];

/// A feature's p-values, and Cliff's delta.
pub type TestedFeature = (EachPValue, f64);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FindingRule {
    /// The test's unadjusted p-value is at most this level.
    Raw(Test, f64),
    /// The test's q-value by Benjamini-Hochberg is at most this level.
    Bh(Test, f64),
    /// The size of Cliff's delta is at least this threshold.
    Delta(f64),
    /// Cliff's delta passes this threshold, and the Mann-Whitney p-value is at most 0.05.
    DeltaAndRanks(f64),
}

impl FindingRule {
    /// The main rules, which are as many as a chart has room for.
    pub const CHARTED: [Self; 7] = [
        Self::Raw(Test::Hle, 0.05),
        Self::Raw(Test::Hle, 0.01),
        Self::Bh(Test::Hle, 0.05),
        Self::Raw(Test::Mwu, 0.05),
        Self::Bh(Test::Mwu, 0.05),
        Self::Raw(Test::LogT, 0.05),
        Self::Raw(Test::Mood, 0.05),
    ];

    pub fn all() -> Vec<Self> {
        let tests = || Test::ALL.into_iter().filter(|&test| test != Test::Presence);
        let at = |alpha| {
            tests().map(move |test| Self::Raw(test, alpha)).chain(ADJUSTED.map(|test| Self::Bh(test, alpha)))
        };
        LEVELS
            .into_iter()
            .flat_map(at)
            .chain(DELTA_THRESHOLDS.map(Self::Delta))
            .chain(DELTA_THRESHOLDS.map(Self::DeltaAndRanks))
            .collect()
    }

    pub fn id(self) -> String {
        match self {
            Self::Raw(test, _) => test.id().to_owned(),
            Self::Bh(test, _) => format!("{}_bh", test.id()),
            Self::Delta(threshold) => format!("delta_{threshold}"),
            Self::DeltaAndRanks(threshold) => format!("delta_{threshold}_mwu"),
        }
    }

    /// Returns the rule's significance level, or NaN if it uses no test.
    pub fn alpha(self) -> f64 {
        match self {
            Self::Raw(_, alpha) | Self::Bh(_, alpha) => alpha,
            Self::Delta(_) => f64::NAN,
            Self::DeltaAndRanks(_) => LEVELS[0],
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Raw(Test::Hle, alpha) => format!("{} HLE-CI", percent(1.0 - alpha, 4)),
            Self::Raw(test, alpha) => format!("{}, p ≤ {alpha}", test.name()),
            Self::Bh(test, alpha) => format!("{}, BH q ≤ {alpha}", test.name()),
            Self::Delta(threshold) => format!("|δ| ≥ {threshold}"),
            Self::DeltaAndRanks(threshold) => format!("|δ| ≥ {threshold} and Mann-Whitney"),
        }
    }

    /// Tells for each feature whether it is a finding. The features are adjusted together, as one family.
    pub fn findings(self, features: &[TestedFeature]) -> Vec<bool> {
        let p = |feature: &TestedFeature, test: Test| feature.0[test as usize].unwrap_or(1.0);
        let each = features.iter();
        match self {
            Self::Raw(test, alpha) => each.map(|feature| p(feature, test) <= alpha).collect(),
            Self::Bh(test, alpha) => {
                // A p-value above alpha can neither be a finding nor help another to be one. Setting it to 1 spares
                // sorting it.
                let small = each.map(|feature| Some(p(feature, test)).filter(|&p| p <= alpha).unwrap_or(1.0));
                Adjustment::Bh.apply(small.collect()).into_iter().map(|q| q <= alpha).collect()
            }
            Self::Delta(threshold) => each.map(|feature| feature.1.abs() >= threshold).collect(),
            Self::DeltaAndRanks(threshold) => each
                .map(|feature| feature.1.abs() >= threshold && p(feature, Test::Mwu) <= LEVELS[0])
                .collect(),
        }
    }
}

/// What the rules found in one simulated study.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FindingCounts {
    /// There is one for each of [`FindingRule::all`].
    by_rule: Vec<Found>,
    /// The small p-values of each of the [`ADJUSTED`] tests. A null simulation is computed in pieces but adjusted
    /// as one family, so the adjustment has to wait for all of them.
    pub small_p_values: Vec<Vec<f64>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Found {
    true_markers: usize,
    all: usize,
}

pub fn tally(features: &[TestedFeature], is_marker: impl Fn(usize) -> bool) -> FindingCounts {
    let count = |rule: FindingRule| {
        let findings = rule.findings(features);
        let found = || (0..findings.len()).filter(|&feature| findings[feature]);
        Found { true_markers: found().filter(|&feature| is_marker(feature)).count(), all: found().count() }
    };
    FindingCounts { by_rule: FindingRule::all().into_iter().map(count).collect(), small_p_values: Vec::new() }
}

/// Returns one rule's score in each finished study of one size. `size` is an index among `sizes` sizes, which take
/// turns in `done`.
pub fn scores(
    done: &[Option<FindingCounts>],
    rule: FindingRule,
    [size, sizes]: [usize; 2],
    markers: usize,
) -> Vec<Score> {
    let index = FindingRule::all().into_iter().position(|listed| listed == rule).unwrap_or(0);
    let score = |tally: &FindingCounts| {
        let Found { true_markers, all } = tally.by_rule[index];
        Score { hits: true_markers as f64, found: all as f64, markers: markers as f64 }
    };
    done.iter().skip(size).step_by(sizes).flatten().map(score).collect()
}
