//! Every result of one contrast, with what it means.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::family::Family;
use super::rediscovery::Rates;
use super::{Caller, Chance, FeatureResult, Modelled, Spec, Test};
use crate::numeric::Sorted;
use crate::prepare::{Observed, Outline, Scale, Values};
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::{Interval, Rule};
use crate::stats::pseudo_quartiles::PseudoQuartiles;
use crate::study::Rank;

/// The false discovery rate quoted beside every marker count.
pub const QUOTED_FDR: f64 = 0.05;

#[derive(Debug)]
pub struct Report {
    pub spec: Spec,
    pub outline: Outline,
    /// One for each of the outline's features.
    pub results: Vec<FeatureResult>,
    /// If there is one, it decides the markers and the effects.
    pub model: Option<Modelled>,
    /// Set when the markers have been sought again in subsets.
    pub rediscovered: Mutex<Rates>,
    /// It takes longer than the rest, so it may come later.
    pub chance: OnceLock<Chance>,
    /// How many contrasts the analysis has.
    pub contrasts: usize,
    /// Runs of the outline's features.
    pub(super) values: Vec<Values>,
    pub(super) families: Arc<[Family; Test::COUNT]>,
    pub(super) place_in_family: Range<usize>,
    pub(super) quartiles: OnceLock<Vec<[PseudoQuartiles; 2]>>,
    pub(super) effect_reach: OnceLock<f64>,
}

/// Where a marker is higher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Test,
    Reference,
}

impl Direction {
    pub fn of(effect: f64) -> Self {
        if effect > 0.0 { Self::Test } else { Self::Reference }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RankCount {
    pub rank: Rank,
    pub tested: usize,
    pub markers: usize,
}

impl Report {
    pub fn rule(&self) -> Rule {
        self.outline.layout.rule(self.spec.confidence)
    }

    /// A test's p-value for each feature, NaN where undefined, adjusted over the features of all contrasts.
    pub fn p_values(&self, test: Test, adjustment: Adjustment) -> &[f64] {
        match &self.model {
            Some(model) if test == Test::Model => &model.p_values[adjustment as usize],
            _ => &self.families.get(test as usize).unwrap_or(&self.families[0]).adjusted(adjustment)
                [self.place_in_family.clone()],
        }
    }

    /// The test that decides the markers.
    pub fn lead_test(&self) -> Test {
        if self.model.is_some() { Test::Model } else { Test::Hle }
    }

    /// The rule that decides the markers.
    pub fn caller(&self) -> Caller {
        Caller {
            method: self.spec.method,
            confidence: None,
            adjustment: self.model.as_ref().map(|model| model.adjustment),
        }
    }

    /// The tests that the design has, with their names in it.
    pub fn tests(&self) -> Vec<(Test, &'static str)> {
        if self.model.is_some() {
            return vec![(Test::Model, self.spec.method.name())];
        }
        Test::all().into_iter().filter_map(|test| Some((test, test.name_in(&self.outline.layout)?))).collect()
    }

    pub fn test_name(&self, test: Test) -> &'static str {
        if test == Test::Model {
            self.spec.method.name()
        } else {
            test.name_in(&self.outline.layout).unwrap_or(test.name())
        }
    }

    /// Ratios are immune to total load and mean efficiency, and a measured load has no such gap.
    pub fn has_tipping_points(&self) -> bool {
        matches!(self.outline.scale, Scale::Tss | Scale::None) && !self.outline.signed && self.model.is_none()
    }

    /// The factor by which total load or mean efficiency would have to differ, against a marker, to erase it.
    pub fn tipping_point(&self, feature: usize) -> Option<f64> {
        let result = &self.results[feature];
        (self.has_tipping_points() && result.is_marker())
            .then(|| result.log2_ratio.tipping_point().unwrap_or(1.0))
    }

    pub fn survives(&self, feature: usize, factor: f64) -> bool {
        self.tipping_point(feature).is_some_and(|point| point > factor || factor == 1.0)
    }

    /// The markers, strongest first.
    pub fn strongest(&self, most: usize) -> Vec<usize> {
        let mut markers: Vec<usize> = self.markers().collect();
        let p_values = self.p_values(self.lead_test(), Adjustment::None);
        markers.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
        markers.truncate(most);
        markers
    }

    pub fn q_value(&self, feature: usize) -> f64 {
        self.p_values(self.lead_test(), self.model.as_ref().map_or(Adjustment::Bh, |model| model.adjustment))
            [feature]
    }

    /// The markers that hold at the quoted false discovery rate.
    pub fn holds(&self, feature: usize) -> bool {
        self.direction(feature).is_some()
            && self.p_values(self.lead_test(), Adjustment::Bh)[feature] <= QUOTED_FDR
    }

    pub fn rates(&self) -> Rates {
        self.rediscovered.lock().map(|rates| rates.clone()).unwrap_or_default()
    }

    pub fn has_fold_changes(&self) -> bool {
        !self.outline.signed
    }

    /// The effect that charts draw: the log2 fold change where there is one, else the shift.
    pub fn effect(&self, feature: usize) -> Interval {
        let result = &self.results[feature];
        match &self.model {
            Some(model) => model.effects[feature],
            None if self.has_fold_changes() => result.log2_ratio,
            None => result.shift,
        }
    }

    /// A size that nearly all finite bounds of the effects stay within.
    pub fn effect_reach(&self) -> f64 {
        *self.effect_reach.get_or_init(|| {
            let bounds = (0..self.results.len())
                .map(|feature| self.effect(feature))
                .flat_map(|effect| [effect.low, effect.estimate, effect.high]);
            let sizes: Vec<f64> = bounds.map(f64::abs).filter(|size| size.is_normal()).collect();
            if sizes.is_empty() { 1.0 } else { Sorted::new(&sizes).quantile(0.95) * 1.2 }
        })
    }

    /// None unless the feature is a marker.
    pub fn direction(&self, feature: usize) -> Option<Direction> {
        self.called_by(self.caller(), feature)
    }

    /// As [`Self::direction`], at another level or adjustment. A model's sensitivity check stays at the report's level.
    pub fn called_by(&self, caller: Caller, feature: usize) -> Option<Direction> {
        let (alpha, result) =
            (1.0 - caller.confidence.unwrap_or(self.spec.confidence), &self.results[feature]);
        let (is_marker, effect) = match (&self.model, caller.confidence, caller.adjustment) {
            (Some(model), _, adjustment) => (
                model.estimates[feature].is_marker(alpha, adjustment.unwrap_or(model.adjustment)),
                model.estimates[feature].lfc,
            ),
            (None, None, None) => (result.is_marker(), result.shift.estimate),
            (None, _, adjustment) => (
                self.p_values(Test::Hle, adjustment.unwrap_or_default())[feature] <= alpha,
                result.shift.estimate,
            ),
        };
        is_marker.then(|| Direction::of(effect))
    }

    pub fn markers(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.results.len()).filter(|&feature| self.direction(feature).is_some())
    }

    /// Not a marker, yet found more often in one group, at the quoted false discovery rate.
    pub fn differs_only_in_presence(&self, feature: usize) -> bool {
        self.model.is_none()
            && !self.results[feature].is_marker()
            && self.p_values(Test::Presence, Adjustment::Bh)[feature] <= QUOTED_FDR
    }

    pub fn counts_by_rank(&self) -> Vec<RankCount> {
        let mut counts = BTreeMap::new();
        for (index, feature) in self.outline.features.iter().enumerate() {
            let count =
                counts.entry(feature.rank).or_insert(RankCount { rank: feature.rank, tested: 0, markers: 0 });
            count.tested += 1;
            count.markers += usize::from(self.direction(index).is_some());
        }
        counts.into_values().collect()
    }

    fn observed(&self, feature: usize) -> Observed<'_> {
        let (mut batch, mut row) = (0, feature);
        while let Some(further) = row.checked_sub(self.values[batch].features()) {
            (batch, row) = (batch + 1, further);
        }
        self.values[batch].feature(row)
    }

    /// A feature's value at each place of the layout.
    pub fn values_of(&self, feature: usize) -> Vec<f64> {
        self.observed(feature).dense(self.outline.layout.size())
    }

    /// By [`Direction`]. Until the workers have them all, those in view are worked out here.
    pub fn quartiles(&self, feature: usize) -> [PseudoQuartiles; 2] {
        self.quartiles.get().map_or_else(
            || super::feature::quartiles(&self.outline.layout, &self.observed(feature)),
            |all| all[feature],
        )
    }
}
