//! The unit of work: some features' values, and what it takes to test them.

use serde::{Deserialize, Serialize};

use super::Spec;
use super::feature::{FeatureResult, Nature, Tester, quartiles};
use crate::models::Method;
use crate::prepare::{Outline, Scale, Values};
use crate::stats::Layout;
use crate::stats::pseudo_quartiles::PseudoQuartiles;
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
    shuffle_seed: Option<u32>,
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
            shuffle_seed: (spec.method == Method::Hle).then_some(spec.seed),
        };
        values.split(BATCH_VALUES.max(VALUES_PER_SAMPLE * outline.members.len())).map(batch).collect()
    }

    /// The level is given here, so that another level needs no new plan.
    pub fn run(&self, confidence: f64) -> Vec<FeatureResult> {
        let tester = Tester::new(&self.layout, self.nature, confidence);
        (0..self.values.features()).map(|row| tester.run(&self.values.feature(row))).collect()
    }

    /// The slower part, which the first charts can do without. A model has no chance count.
    pub fn follow_up(&self, confidence: f64) -> FollowUp {
        let (rule, shuffles) =
            (self.layout.rule(confidence), self.shuffle_seed.map(|seed| Shuffles::new(&self.layout, seed)));
        let (mut markers, mut described) = ([0; SHUFFLES], Vec::new());
        for observed in (0..self.values.features()).map(|row| self.values.feature(row)) {
            shuffles
                .iter()
                .for_each(|shuffles| shuffles.tally(&observed.places, &observed.values, &rule, &mut markers));
            described.push(quartiles(&self.layout, &observed));
        }
        FollowUp { shuffled_markers: markers.to_vec(), quartiles: described }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FollowUp {
    /// For each shuffle of the labels, how many of the features would be markers.
    pub(super) shuffled_markers: Vec<u32>,
    pub(super) quartiles: Vec<[PseudoQuartiles; 2]>,
}
