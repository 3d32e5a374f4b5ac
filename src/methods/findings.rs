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
    /// The first is the method's own test. Any others are baselines.
    pub tests: Vec<TestResults>,
    /// This is present if the method also judged its features against shuffled labels.
    pub shuffled: Option<ShuffleFindings>,
    /// The method's own columns of the results table.
    pub statistics: Vec<Statistic>,
    /// The base of the logs in those columns, for a method that reports coefficients.
    pub log_base: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct ShuffleFindings {
    /// Its adjusted value, under any adjustment, is the false discovery rate that the shuffles give.
    pub test: TestResults,
    /// No data of these group sizes could give a lower rate.
    pub smallest_q: f64,
}

/// What differs in a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Aspect {
    /// Its amount over all samples.
    Abundance,
    /// How many samples have it.
    Presence,
    /// Its amount among the samples that have it.
    Carriers,
}

/// Where a feature's evidence against shuffled labels lies, however strong it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verdict {
    pub direction: Direction,
    pub aspect: Aspect,
}

/// What makes a feature a marker.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MarkerRule {
    /// Its false discovery rate, as shuffled labels give it, is at most this.
    Shuffled { rate: f64 },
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
    /// The test group's prevalence less the reference group's.
    pub presence: Option<Interval>,
    /// The log2 of the one prevalence over the other, which lets a chart draw presence among fold changes.
    pub prevalence_ratio: Option<Interval>,
    /// The log2 fold change among the samples that have the feature.
    pub carriers: Option<Interval>,
    pub verdict: Option<Verdict>,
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
        Self {
            leaning,
            fold_change: None,
            shift: None,
            cliffs_delta: None,
            presence: None,
            prevalence_ratio: None,
            carriers: None,
            verdict: None,
            is_robust: None,
            flaw: None,
        }
    }

    /// The effect on abundance, which is the fold change where there is one and otherwise the shift.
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
            Self::Shuffled { rate } => rate,
            Self::Interval { confidence } => 1.0 - confidence,
            Self::PValue { alpha, .. } => alpha,
        }
    }

    /// The adjustment that is part of the rule, if one is.
    pub fn adjustment(self) -> Option<Adjustment> {
        match self {
            Self::Shuffled { .. } | Self::Interval { .. } => None,
            Self::PValue { adjustment, .. } => Some(adjustment),
        }
    }

    pub fn is_shuffled(self) -> bool {
        matches!(self, Self::Shuffled { .. })
    }

    /// The rule of the method's own test at a level or with an adjustment. With neither, it is this rule.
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
    /// The test that the rule looks at.
    pub fn lead_test(&self) -> &TestResults {
        self.shuffled
            .as_ref()
            .filter(|_| self.rule.is_shuffled())
            .map_or(&self.tests[0], |shuffled| &shuffled.test)
    }

    /// The tests that the design has, with the one that the rule looks at first.
    pub fn defined_tests(&self) -> impl Iterator<Item = &TestResults> {
        let by_shuffles = self.rule.is_shuffled().then(|| self.lead_test());
        by_shuffles.into_iter().chain(&self.tests).filter(|test| test.name.is_some())
    }

    /// Finds one of the [`Self::defined_tests`] by its ID.
    pub fn test(&self, id: &str) -> Option<&TestResults> {
        self.defined_tests().find(|test| test.id == id)
    }

    /// Where a feature is higher, if it is a marker.
    pub fn direction(&self, feature: usize) -> Option<Direction> {
        self.direction_by(self.rule, feature)
    }

    /// As [`Self::direction`], by another rule. An interval excludes zero exactly when its p-value reaches the level.
    pub fn direction_by(&self, rule: MarkerRule, feature: usize) -> Option<Direction> {
        let finding = &self.features[feature];
        if let MarkerRule::Shuffled { rate } = rule {
            let q = self.shuffled.as_ref()?.test.p_values.get(Adjustment::Bh)[feature];
            return Some(finding.verdict?.direction).filter(|_| q <= rate);
        }
        let adjustment = rule.adjustment().unwrap_or_default();
        let is_marker = self.tests[0].p_values.get(adjustment)[feature] <= rule.alpha()
            && finding.flaw.is_none()
            && finding.is_robust.is_none_or(|is_robust| is_robust[adjustment]);
        is_marker.then_some(finding.leaning)
    }

    fn verdict(&self, feature: usize) -> Option<Verdict> {
        self.features[feature].verdict.filter(|_| self.rule.is_shuffled())
    }

    /// The group in which a feature is higher by the rule's evidence, whether or not it is a marker.
    pub fn leaning(&self, feature: usize) -> Direction {
        self.verdict(feature).map_or(self.features[feature].leaning, |verdict| verdict.direction)
    }

    /// What differs in a feature, if it is a marker.
    pub fn aspect(&self, feature: usize) -> Option<Aspect> {
        self.direction(feature).map(|_| self.shown_aspect(feature))
    }

    /// The aspect whose effect stands for a feature. That is its abundance, unless the rule's evidence lies elsewhere
    /// and the feature is a marker, or zeros leave its abundance without a finite fold change to show.
    pub fn shown_aspect(&self, feature: usize) -> Aspect {
        let has_fold_change = self.features[feature].effect().estimate.is_normal();
        let verdict = self.verdict(feature).filter(|_| !has_fold_change || self.direction(feature).is_some());
        verdict.map_or(Aspect::Abundance, |verdict| verdict.aspect)
    }

    /// The effect of [`Self::shown_aspect`], as a log2 ratio. Values that can be negative have a shift in its place.
    pub fn effect(&self, feature: usize) -> Interval {
        let finding = &self.features[feature];
        let part = match self.shown_aspect(feature) {
            Aspect::Abundance => None,
            Aspect::Presence => finding.prevalence_ratio,
            Aspect::Carriers => finding.carriers,
        };
        part.unwrap_or(finding.effect())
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
