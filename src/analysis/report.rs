//! Every result of an analysis, with what it means.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Serialize;

use super::{Batch, Chance, FeatureResult, Plan, Spec, Test};
use crate::numeric::Sorted;
use crate::prepare::Outline;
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
    pub chance: Option<Chance>,
    batches: Vec<Batch>,
    adjusted: [[OnceLock<Vec<f64>>; 3]; Test::COUNT],
    effect_reach: OnceLock<f64>,
}

/// Where a marker is higher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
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
    /// `results` holds what each of the plan's batches gave, in order.
    pub fn new(spec: Spec, plan: Plan, results: Vec<FeatureResult>) -> Self {
        Self {
            spec,
            outline: plan.outline,
            results,
            chance: None,
            batches: plan.batches,
            adjusted: Default::default(),
            effect_reach: OnceLock::new(),
        }
    }

    pub fn rule(&self) -> Rule {
        Rule::two_sample(self.outline.test_size, self.outline.reference_size(), self.spec.confidence)
    }

    /// A test's p-value for each feature, NaN where undefined, adjusted over all tested features.
    pub fn p_values(&self, test: Test, adjustment: Adjustment) -> &[f64] {
        self.adjusted[test as usize][adjustment as usize].get_or_init(|| {
            adjustment
                .apply(self.results.iter().map(|result| result.p_value(test).unwrap_or(f64::NAN)).collect())
        })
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

    /// A feature's value in each of the outline's samples.
    pub fn values_of(&self, feature: usize) -> Vec<f64> {
        let mut row = feature;
        for batch in &self.batches {
            match row.checked_sub(batch.features()) {
                Some(further) => row = further,
                None => return batch.values_of(row),
            }
        }
        Vec::new()
    }
}
