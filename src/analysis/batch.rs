//! The unit of work: some features' values, and what it takes to test them.

use serde::{Deserialize, Serialize};

use super::Spec;
use super::feature::{FeatureResult, Nature, Tester};
use crate::prepare::{Outline, Scale, Values};
use crate::stats::Layout;
use crate::stats::shuffle::{SHUFFLES, Shuffles};
use crate::study::Kind;

/// A batch holds about this many values: a few milliseconds of work.
const BATCH_VALUES: usize = 24_000;
/// Each batch draws its own copy of the shuffles, which must cost little beside its features.
const VALUES_PER_SAMPLE: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Among the plan's outlines.
    pub(super) contrast: usize,
    pub(super) values: Values,
    layout: Layout,
    nature: Nature,
    confidence: f64,
    seed: u32,
}

impl Nature {
    pub fn of(outline: &Outline) -> Self {
        match outline.scale {
            _ if outline.signed => Self::Signed,
            Scale::Clr | Scale::Alr => Self::LogRatios,
            Scale::None if outline.kind == Kind::Counts => Self::Counts,
            _ => Self::Amounts,
        }
    }
}

impl Batch {
    pub(super) fn cut(values: &Values, contrast: usize, outline: &Outline, spec: &Spec) -> Vec<Self> {
        let batch = |values| Self {
            contrast,
            values,
            layout: outline.layout.clone(),
            nature: Nature::of(outline),
            confidence: spec.confidence,
            seed: spec.seed,
        };
        values.split(BATCH_VALUES.max(VALUES_PER_SAMPLE * outline.members.len())).map(batch).collect()
    }

    pub fn run(&self) -> Vec<FeatureResult> {
        let tester = Tester::new(&self.layout, self.nature, self.confidence);
        (0..self.values.features()).map(|row| tester.run(&self.values.feature(row))).collect()
    }

    /// For each shuffle of the labels, how many of these features would be markers.
    pub fn shuffled_markers(&self) -> Vec<u32> {
        let (rule, shuffles) = (self.layout.rule(self.confidence), Shuffles::new(&self.layout, self.seed));
        let mut markers = [0; SHUFFLES];
        for observed in (0..self.values.features()).map(|row| self.values.feature(row)) {
            shuffles.tally(&observed.places, &observed.values, &rule, &mut markers);
        }
        markers.to_vec()
    }
}
