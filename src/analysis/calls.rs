//! The bare findings of several analyses, lined up by feature.

use std::collections::BTreeMap;

use crate::methods::{Findings, MarkerRule};
use crate::prepare::Feature;
use crate::stats::Direction;
use crate::study::Rank;

/// What one analysis says of one feature.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// The log2 fold change, or the shift where there is none.
    pub effect: f64,
    /// Where the feature is higher, if it is a marker.
    pub direction: Option<Direction>,
}

#[derive(Debug, Clone)]
pub struct CalledFeature {
    pub feature: Feature,
    /// There is one for each analysis up to the last that tested the feature.
    calls: Vec<Option<Call>>,
}

impl CalledFeature {
    /// This is None if that analysis did not test the feature.
    pub fn call(&self, analysis: usize) -> Option<Call> {
        self.calls.get(analysis).copied().flatten()
    }

    pub fn direction(&self, analysis: usize) -> Option<Direction> {
        self.call(analysis)?.direction
    }
}

#[derive(Debug, Clone, Default)]
pub struct Calls {
    /// How many analyses have been added. Each goes by its place among them.
    pub analyses: usize,
    pub features: BTreeMap<(Rank, String), CalledFeature>,
}

impl Calls {
    pub fn add(&mut self, features: &[Feature], findings: &Findings, rule: MarkerRule) {
        for (index, (feature, finding)) in features.iter().zip(&findings.features).enumerate() {
            let entry = self.features.entry((feature.rank, feature.name.clone()));
            let called =
                entry.or_insert_with(|| CalledFeature { feature: feature.clone(), calls: Vec::new() });
            let call = Call {
                effect: if rule.is_shuffled() { findings.effect(index) } else { finding.effect() }.estimate,
                direction: findings.direction_by(rule, index),
            };
            called.calls.resize(self.analyses, None);
            called.calls.push(finding.is_tested().then_some(call));
        }
        self.analyses += 1;
    }

    pub fn markers(&self, analysis: usize) -> usize {
        self.features.values().filter(|feature| feature.direction(analysis).is_some()).count()
    }

    /// How many features both analyses call markers, in the same direction.
    pub fn shared(&self, a: usize, b: usize) -> usize {
        let agree = |feature: &&CalledFeature| {
            feature.direction(a).is_some() && feature.direction(a) == feature.direction(b)
        };
        self.features.values().filter(agree).count()
    }

    /// The ranks of the features, in order.
    pub fn ranks(&self) -> Vec<Rank> {
        let mut ranks: Vec<Rank> = self.features.keys().map(|(rank, _)| *rank).collect();
        ranks.dedup();
        ranks
    }
}
