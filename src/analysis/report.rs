//! Every result of one contrast, with what it means.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::family::Family;
use super::{Chance, FeatureResult, Spec, Test};
use crate::numeric::Sorted;
use crate::prepare::{Outline, Scale, Values};
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::{Interval, Rule};
use crate::study::Rank;

/// The false discovery rate quoted beside every marker count.
pub const QUOTED_FDR: f64 = 0.05;

#[derive(Debug)]
pub struct Report {
    pub spec: Spec,
    pub outline: Outline,
    /// One for each of the outline's features.
    pub results: Vec<FeatureResult>,
    /// It takes longer than the rest, so it may come later.
    pub chance: OnceLock<Chance>,
    /// How many contrasts the analysis has.
    pub contrasts: usize,
    /// Runs of the outline's features.
    pub(super) values: Vec<Values>,
    pub(super) families: Arc<[Family; Test::COUNT]>,
    pub(super) place_in_family: Range<usize>,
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
        &self.families[test as usize].adjusted(adjustment)[self.place_in_family.clone()]
    }

    /// The tests that the design has, with their names in it.
    pub fn tests(&self) -> Vec<(Test, &'static str)> {
        Test::all().into_iter().filter_map(|test| Some((test, test.name_in(&self.outline.layout)?))).collect()
    }

    pub fn test_name(&self, test: Test) -> &'static str {
        test.name_in(&self.outline.layout).unwrap_or(test.name())
    }

    /// Ratios are immune to total load and mean efficiency, and a measured load has no such gap.
    pub fn has_tipping_points(&self) -> bool {
        matches!(self.outline.scale, Scale::Tss | Scale::None) && !self.outline.signed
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
        let p_values = self.p_values(Test::Hle, Adjustment::None);
        markers.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
        markers.truncate(most);
        markers
    }

    pub fn q_value(&self, feature: usize) -> f64 {
        self.p_values(Test::Hle, Adjustment::Bh)[feature]
    }

    pub fn has_fold_changes(&self) -> bool {
        !self.outline.signed
    }

    /// The effect that charts draw: the log2 fold change where there is one, else the shift.
    pub fn effect(&self, feature: usize) -> Interval {
        let result = &self.results[feature];
        if self.has_fold_changes() { result.log2_ratio } else { result.shift }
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
        let result = &self.results[feature];
        result.is_marker().then_some(if result.shift.low > 0.0 {
            Direction::Test
        } else {
            Direction::Reference
        })
    }

    pub fn markers(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.results.len()).filter(|&feature| self.results[feature].is_marker())
    }

    /// Not a marker, yet found more often in one group, at the quoted false discovery rate.
    pub fn differs_only_in_presence(&self, feature: usize) -> bool {
        !self.results[feature].is_marker()
            && self.p_values(Test::Presence, Adjustment::Bh)[feature] <= QUOTED_FDR
    }

    pub fn counts_by_rank(&self) -> Vec<RankCount> {
        let mut counts = BTreeMap::new();
        for (feature, result) in self.outline.features.iter().zip(&self.results) {
            let count =
                counts.entry(feature.rank).or_insert(RankCount { rank: feature.rank, tested: 0, markers: 0 });
            count.tested += 1;
            count.markers += usize::from(result.is_marker());
        }
        counts.into_values().collect()
    }

    /// A feature's value at each place of the layout.
    pub fn values_of(&self, feature: usize) -> Vec<f64> {
        let mut row = feature;
        for values in &self.values {
            match row.checked_sub(values.features()) {
                Some(further) => row = further,
                None => return values.feature(row).dense(self.outline.layout.size()),
            }
        }
        Vec::new()
    }
}
