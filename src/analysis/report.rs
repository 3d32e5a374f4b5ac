//! Everything that is known of one contrast.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;

use super::common_shift::ShiftCheck;
use super::rediscovery::Rates;
use super::{Chance, Contender, Spec};
use crate::design::has_unequal_repeats;
use crate::methods::{Account, Aspect, Findings, MarkerRule};
use crate::numeric::Sorted;
use crate::prepare::{Feature, PreparedContrast, Scale, Values};
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::Interval;
use crate::stats::pseudo_quartiles::PseudoQuartiles;
use crate::stats::{Direction, Observed, Test, ValueKind};
use crate::study::Rank;

/// The false discovery rate that is quoted beside a count of markers.
pub const QUOTED_FDR: f64 = 0.05;
/// With fewer subjects than this in a group, a study finds only very large changes, and is given its leads.
const SMALL_GROUP: usize = 10;
const MOST_LEADS: usize = 10;
/// A lead's p-value is at most this, unless the study is too small to reach it.
const LEAD_P: f64 = 0.05;

/// A feature goes by its place among the tested features, here and in the findings.
#[derive(Debug)]
pub struct Report {
    pub spec: Spec,
    pub prepared: PreparedContrast,
    pub findings: Findings,
    pub account: Account,
    /// How many contrasts the analysis has.
    pub contrasts: usize,
    /// Whether a [`Self::chance`] count will come.
    pub counts_chance: bool,
    /// For each feature, the share of the test group and of the reference group that has it.
    pub prevalence: Vec<[f64; 2]>,
    /// This is filled when the markers have been sought again in subsets.
    pub rediscovered: Mutex<Rates>,
    pub(super) shift_check: ShiftCheck,
    /// Runs of the features, in order.
    values: Vec<Arc<Values>>,
    follow_up: OnceLock<FollowUp>,
    effect_reach: OnceLock<f64>,
    leads: OnceLock<Vec<usize>>,
}

/// What takes longer than the findings, and so comes after the first chart.
#[derive(Debug)]
struct FollowUp {
    chance: Option<Chance>,
    quartiles: Vec<[PseudoQuartiles; 2]>,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RankCount {
    pub rank: Rank,
    pub tested: usize,
    pub markers: usize,
}

impl Report {
    pub(super) fn new(
        spec: Spec,
        prepared: PreparedContrast,
        (findings, account): (Findings, Account),
        values: Vec<Arc<Values>>,
        contrasts: usize,
        counts_chance: bool,
    ) -> Self {
        let sizes = prepared.layout.sizes();
        let share = |count: f64, group: usize| match prepared.scale.kind {
            ValueKind::Signed => f64::NAN,
            _ => count / sizes[group] as f64,
        };
        // Prevalence is of whatever the rule compares: each sample, or each subject's mean.
        let by_share = findings.rule.is_shuffled()
            || values.iter().any(|values| has_unequal_repeats(&prepared.layout, &values.unit_sizes));
        let detections = values.iter().flat_map(|values| values.detections(sizes[0], by_share));
        Self {
            prevalence: detections.map(|counts| [0, 1].map(|group| share(counts[group], group))).collect(),
            rediscovered: Mutex::default(),
            shift_check: ShiftCheck::default(),
            follow_up: OnceLock::new(),
            effect_reach: OnceLock::new(),
            leads: OnceLock::new(),
            spec,
            prepared,
            findings,
            account,
            contrasts,
            counts_chance,
            values,
        }
    }

    pub(super) fn complete(&self, chance: Option<Chance>, quartiles: Vec<[PseudoQuartiles; 2]>) {
        self.follow_up.get_or_init(|| FollowUp { chance, quartiles });
    }

    pub fn is_complete(&self) -> bool {
        self.follow_up.get().is_some()
    }

    pub fn chance(&self) -> Option<Chance> {
        self.follow_up.get()?.chance
    }

    pub fn features(&self) -> &[Feature] {
        &self.prepared.features.tested
    }

    /// Where a feature is higher, if it is a marker.
    pub fn direction(&self, feature: usize) -> Option<Direction> {
        self.findings.direction(feature)
    }

    pub fn markers(&self) -> impl Iterator<Item = usize> + '_ {
        self.findings.markers()
    }

    /// The analysis's own rule, as an entry of a comparison.
    pub fn contender(&self) -> Contender {
        Contender {
            method: self.spec.method.clone(),
            confidence: None,
            adjustment: self.findings.rule.adjustment(),
        }
    }

    /// Whether the table has negative values, and so no fold changes, logs or presence.
    pub fn is_signed(&self) -> bool {
        self.prepared.scale.kind == ValueKind::Signed
    }

    /// Whether the values can be drawn on a log axis.
    pub fn has_positive_values(&self) -> bool {
        matches!(self.prepared.scale.kind, ValueKind::Counts | ValueKind::Amounts)
    }

    /// The effect that charts draw.
    pub fn effect(&self, feature: usize) -> Interval {
        self.findings.effect(feature)
    }

    /// Only shares and plain amounts have tipping points. Ratios, models and measured loads do not depend on the total.
    pub fn has_tipping_points(&self) -> bool {
        matches!(self.prepared.scale.scale, Scale::Tss | Scale::None)
            && !self.is_signed()
            && !self.prepared.is_raw
    }

    /// The factor by which total load or mean efficiency would have to differ, against a marker, to erase it.
    pub fn tipping_point(&self, feature: usize) -> Option<f64> {
        let is_in_abundance =
            self.has_tipping_points() && self.findings.aspect(feature) == Some(Aspect::Abundance);
        is_in_abundance.then(|| self.effect(feature).tipping_point().unwrap_or(1.0))
    }

    pub fn survives(&self, feature: usize, factor: f64) -> bool {
        self.tipping_point(feature).is_some_and(|point| point > factor || factor == 1.0)
    }

    fn strongest_first(&self, features: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
        let p_values = self.findings.lead_test().p_values.get(Adjustment::None);
        let mut features: Vec<usize> = features.collect();
        features.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
        features.truncate(most);
        features
    }

    /// Up to so many markers, with the strongest first. A study without markers gives its leads.
    pub fn strongest(&self, most: usize) -> Vec<usize> {
        match self.markers().next() {
            Some(_) => self.strongest_first(self.markers(), most),
            None => self.leads().iter().copied().take(most).collect(),
        }
    }

    pub fn is_small(&self) -> bool {
        self.prepared.layout.sizes().iter().any(|&size| size < SMALL_GROUP)
    }

    /// Whether any data of these group sizes could give a marker.
    pub fn can_find_markers(&self) -> bool {
        match self.findings.rule {
            MarkerRule::Shuffled { rate } => {
                self.findings.shuffled.as_ref().is_some_and(|shuffled| shuffled.smallest_q <= rate)
            }
            MarkerRule::Interval { confidence } => self.prepared.layout.rule(confidence).is_bounded(),
            MarkerRule::PValue { .. } => true,
        }
    }

    /// The strongest features that are no markers, in a study that is too small for the false discovery rate to decide.
    pub fn leads(&self) -> &[usize] {
        self.leads.get_or_init(|| {
            let is_out_of_reach = !self.can_find_markers();
            if !self.findings.rule.is_shuffled() || !(self.is_small() || is_out_of_reach) {
                return Vec::new();
            }
            let p_values = self.findings.lead_test().p_values.get(Adjustment::None);
            let is_lead = |&feature: &usize| {
                let has_evidence = self.findings.features[feature].verdict.is_some();
                has_evidence
                    && self.direction(feature).is_none()
                    && (is_out_of_reach || p_values[feature] <= LEAD_P)
            };
            self.strongest_first((0..p_values.len()).filter(is_lead), MOST_LEADS)
        })
    }

    /// Whether a feature's interval excludes zero, which is the paper's rule.
    pub fn is_interval_marker(&self, feature: usize) -> bool {
        self.findings.features[feature].shift.is_some_and(|shift| shift.excludes_zero())
    }

    /// How many of the markers chance would give. Unless the rule itself says so, that is known only after the follow-up.
    pub fn markers_by_chance(&self) -> Option<f64> {
        if !self.findings.rule.is_shuffled() {
            return self.chance().map(|chance| chance.mean);
        }
        let in_direction = |direction| {
            let q_values = self
                .markers()
                .filter(|&marker| self.direction(marker) == Some(direction))
                .map(|marker| self.findings.q_value(marker));
            let (count, rate) = q_values.fold((0.0, 0.0), |(count, rate), q| (count + 1.0, q.max(rate)));
            count * rate
        };
        Some(in_direction(Direction::Test) + in_direction(Direction::Reference))
    }

    /// Whether a feature is a marker that holds at the quoted false discovery rate.
    pub fn holds(&self, feature: usize) -> bool {
        self.direction(feature).is_some()
            && self.findings.lead_test().p_values.get(Adjustment::Bh)[feature] <= QUOTED_FDR
    }

    /// Whether a feature is no marker, yet is found more often in one group, at the quoted false discovery rate.
    pub fn differs_only_in_presence(&self, feature: usize) -> bool {
        let presence = self.findings.test(Test::Presence.id()).filter(|_| !self.findings.rule.is_shuffled());
        self.direction(feature).is_none()
            && presence.is_some_and(|test| test.p_values.get(Adjustment::Bh)[feature] <= QUOTED_FDR)
    }

    /// Whether a feature reached the level and is no marker only because it failed the sensitivity check.
    pub fn is_fragile(&self, feature: usize) -> bool {
        let finding = &self.findings.features[feature];
        finding.is_robust.is_some()
            && finding.flaw.is_none()
            && self.findings.q_value(feature) <= self.findings.rule.alpha()
            && self.direction(feature).is_none()
    }

    pub fn checks_sensitivity(&self) -> bool {
        self.findings.features[0].is_robust.is_some()
    }

    pub fn rates(&self) -> Rates {
        self.rediscovered.lock().map(|rates| rates.clone()).unwrap_or_default()
    }

    /// A size that nearly all finite bounds of the effects stay within.
    pub fn effect_reach(&self) -> f64 {
        *self.effect_reach.get_or_init(|| {
            let effects = (0..self.features().len()).map(|feature| self.effect(feature));
            let bounds = effects.flat_map(|effect| effect.ascending());
            let sizes: Vec<f64> = bounds.map(f64::abs).filter(|size| size.is_normal()).collect();
            if sizes.is_empty() { 1.0 } else { Sorted::new(&sizes).quantile(0.95) * 1.2 }
        })
    }

    pub fn counts_by_rank(&self) -> Vec<RankCount> {
        let mut counts = BTreeMap::new();
        for (index, &Feature { rank, .. }) in self.features().iter().enumerate() {
            let count = counts.entry(rank).or_insert(RankCount { rank, tested: 0, markers: 0 });
            count.tested += usize::from(self.findings.features[index].is_tested());
            count.markers += usize::from(self.direction(index).is_some());
        }
        counts.into_values().collect()
    }

    fn observed(&self, feature: usize) -> Observed<'_> {
        Values::feature_among(&self.values, feature)
    }

    /// A feature's value at each place of the layout.
    pub fn values_of(&self, feature: usize) -> Vec<f64> {
        self.observed(feature).dense(self.prepared.layout.size())
    }

    /// Those of the test group and of the reference group. Until the workers have them all, one is worked out here.
    pub fn quartiles(&self, feature: usize) -> [PseudoQuartiles; 2] {
        match self.follow_up.get() {
            Some(follow_up) => follow_up.quartiles[feature],
            None => PseudoQuartiles::of_groups(&self.prepared.layout, &self.observed(feature)),
        }
    }
}
