//! The bare findings of several analyses, lined up by feature.

use std::collections::BTreeMap;

use super::{Caller, Direction, Report};
use crate::study::Rank;

#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// In log2 units.
    pub effect: f64,
    pub direction: Option<Direction>,
}

#[derive(Debug, Clone)]
pub struct CalledFeature {
    pub short_name: String,
    /// One for each analysis that has been added; None where it did not test the feature.
    calls: Vec<Option<Call>>,
}

impl CalledFeature {
    pub fn call(&self, analysis: usize) -> Option<Call> {
        self.calls.get(analysis).copied().flatten()
    }

    pub fn direction(&self, analysis: usize) -> Option<Direction> {
        self.call(analysis)?.direction
    }
}

#[derive(Debug, Clone, Default)]
pub struct Calls {
    pub labels: Vec<String>,
    pub features: BTreeMap<(Rank, String), CalledFeature>,
}

impl Calls {
    pub fn add(&mut self, label: String, report: &Report) {
        self.add_by(report.caller(), label, report);
    }

    pub fn add_by(&mut self, caller: Caller, label: String, report: &Report) {
        for (index, feature) in report.outline.features.iter().enumerate() {
            let called = self
                .features
                .entry((feature.rank, feature.name.clone()))
                .or_insert_with(|| CalledFeature { short_name: report.label(index), calls: Vec::new() });
            called.calls.resize(self.labels.len(), None);
            called.calls.push(Some(Call {
                effect: report.effect(index).estimate,
                direction: report.called_by(caller, index),
            }));
        }
        self.labels.push(label);
    }

    pub fn markers(&self, analysis: usize) -> usize {
        self.features.values().filter(|feature| feature.direction(analysis).is_some()).count()
    }

    /// The markers of both, in the same direction.
    pub fn shared(&self, a: usize, b: usize) -> usize {
        let agree = |feature: &&CalledFeature| {
            feature.direction(a).is_some() && feature.direction(a) == feature.direction(b)
        };
        self.features.values().filter(agree).count()
    }
}
