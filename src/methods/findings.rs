//! What a method found in one contrast, in a form that is the same for every method.

use serde::{Deserialize, Serialize};

use super::TestResults;
use crate::stats::Direction;
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::Interval;

#[derive(Debug, Clone)]
pub struct Findings {
    pub rule: MarkerRule,
    /// There is one for each feature that passed the filters.
    pub features: Vec<Finding>,
    /// The first test is the one that the rule looks at. Any others are baselines.
    pub tests: Vec<TestResults>,
    /// The method's own columns of the results table.
    pub statistics: Vec<Statistic>,
    /// The base of the logs in those columns, for a method that reports coefficients.
    pub log_base: Option<f64>,
    /// How many families the features' p-values were adjusted in.
    pub families: usize,
}

/// What makes a feature a marker.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MarkerRule {
    /// Its interval at this level excludes zero.
    Interval { confidence: f64 },
    /// Its adjusted p-value is at most `alpha`, and it passes the method's sensitivity check if there is one.
    PValue { alpha: f64, adjustment: Adjustment },
}

/// One feature's effect, in as many parts as its method estimates.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The group in which the feature is higher, whether or not that is a finding.
    pub leaning: Direction,
    /// In log2 units. A table with negative values has none.
    pub fold_change: Option<Interval>,
    /// The difference on the analysis's own scale.
    pub shift: Option<Interval>,
    pub cliffs_delta: Option<f64>,
    /// Whether it passes the method's sensitivity check, if there is one.
    pub is_robust: Option<ByAdjustment<bool>>,
    pub flaw: Option<Flaw>,
}

/// Why a coefficient is missing, or does not mean what its label says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flaw {
    StructuralZero,
    OneLevel,
    LevelAbsent,
    ReferenceAbsent,
    Dependent,
    NoVariation,
    NoFit,
}

/// A column of numbers with one value for each feature, or NaN where there is none.
#[derive(Debug, Clone)]
pub struct Statistic {
    pub heading: String,
    pub unit: Unit,
    pub placement: Placement,
    /// Whether the page offers it as a further column and lists it with the selected feature.
    pub is_listed: bool,
    pub values: Vec<f64>,
}

/// How a column's numbers are written for reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A value on the analysis's scale.
    Value,
    /// A difference of such values.
    Shift,
    Fraction,
    Probability,
    Number,
    Factor,
    /// A fraction that only markers have.
    Rate,
    /// 1 for yes and 0 for no.
    Flag,
}

/// Where a statistic stands among the columns that every method has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    BeforeMarker,
    AfterMarker,
    AfterBaselines,
    /// It comes last, and stays out of saved results, since its heading holds a label from the metadata.
    Covariate,
}

impl Statistic {
    pub fn new(
        heading: impl Into<String>,
        unit: Unit,
        placement: Placement,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self {
            heading: heading.into(),
            unit,
            placement,
            is_listed: false,
            values: values.into_iter().collect(),
        }
    }

    #[must_use]
    pub fn listed(self) -> Self {
        Self { is_listed: true, ..self }
    }
}

impl Finding {
    /// A finding with no effect yet.
    pub fn leaning(leaning: Direction) -> Self {
        Self { leaning, fold_change: None, shift: None, cliffs_delta: None, is_robust: None, flaw: None }
    }

    /// The effect that charts draw, which is the fold change where there is one and otherwise the shift.
    pub fn effect(&self) -> Interval {
        self.fold_change.or(self.shift).unwrap_or(Interval::UNDEFINED)
    }

    /// Whether the method tested the feature at all.
    pub fn is_tested(&self) -> bool {
        !matches!(self.flaw, Some(Flaw::StructuralZero | Flaw::NoFit))
    }
}

impl MarkerRule {
    pub fn alpha(self) -> f64 {
        match self {
            Self::Interval { confidence } => 1.0 - confidence,
            Self::PValue { alpha, .. } => alpha,
        }
    }

    /// The adjustment that is part of the rule, if one is.
    pub fn adjustment(self) -> Option<Adjustment> {
        match self {
            Self::Interval { .. } => None,
            Self::PValue { adjustment, .. } => Some(adjustment),
        }
    }

    /// The same rule at another level or with another adjustment.
    #[must_use]
    pub fn changed(self, confidence: Option<f64>, adjustment: Option<Adjustment>) -> Self {
        let alpha = confidence.map_or(self.alpha(), |confidence| 1.0 - confidence);
        match (adjustment.or(self.adjustment()), confidence) {
            (Some(adjustment), _) => Self::PValue { alpha, adjustment },
            (None, Some(confidence)) => Self::Interval { confidence },
            (None, None) => self,
        }
    }
}

impl Findings {
    pub fn lead_test(&self) -> &TestResults {
        &self.tests[0]
    }

    /// Finds a test that the design has, by its ID.
    pub fn test(&self, id: &str) -> Option<&TestResults> {
        self.tests.iter().find(|test| test.id == id && test.name.is_some())
    }

    /// Where a feature is higher, if it is a marker.
    pub fn direction(&self, feature: usize) -> Option<Direction> {
        self.direction_by(self.rule, feature)
    }

    /// As [`Self::direction`], by another rule. An interval excludes zero exactly when its p-value reaches the level.
    pub fn direction_by(&self, rule: MarkerRule, feature: usize) -> Option<Direction> {
        let finding = &self.features[feature];
        let adjustment = rule.adjustment().unwrap_or_default();
        let is_marker = self.lead_test().p_values.get(adjustment)[feature] <= rule.alpha()
            && finding.flaw.is_none()
            && finding.is_robust.is_none_or(|is_robust| is_robust[adjustment]);
        is_marker.then_some(finding.leaning)
    }

    pub fn markers(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.features.len()).filter(|&feature| self.direction(feature).is_some())
    }

    /// How many features the method tested.
    pub fn tested(&self) -> usize {
        self.features.iter().filter(|finding| finding.is_tested()).count()
    }

    /// The adjustment of the value that is quoted as q.
    pub fn q_adjustment(&self) -> Adjustment {
        self.rule.adjustment().unwrap_or(Adjustment::Bh)
    }

    pub fn q_value(&self, feature: usize) -> f64 {
        self.lead_test().p_values.get(self.q_adjustment())[feature]
    }
}
