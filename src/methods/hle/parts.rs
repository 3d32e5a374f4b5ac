//! What differs in a feature, and by how much: its abundance, its presence, or its amount where it is present.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::methods::Aspect;
use crate::numeric::vector::mean;
use crate::stats::hodges_lehmann::{Interval, Rule, Signs};
use crate::stats::paired::Differences;
use crate::stats::presence::{Share, log2_ratio, newcombe, newcombe_paired};
use crate::stats::verdict::{Evidence, Score};
use crate::stats::{FeatureResult, Groups, Layout, Observed, ValueKind};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Parts {
    /// Where the feature's evidence lies, whether or not that is enough for a marker.
    pub aspect: Aspect,
    /// The difference in prevalence, and the log2 of the prevalences' ratio. Values that can be negative have none.
    pub presence: Option<[Interval; 2]>,
    /// The log2 fold change among the samples that have the feature. It is worked out where that is the aspect.
    pub carriers: Option<Interval>,
}

pub struct PartEstimator<'a> {
    layout: &'a Layout,
    blocks: Vec<[Range<usize>; 2]>,
    /// For each sample, its subject's place in the layout and that subject's number of samples.
    subjects: Vec<(usize, u32)>,
    kind: ValueKind,
    confidence: f64,
}

impl<'a> PartEstimator<'a> {
    pub fn new(layout: &'a Layout, unit_sizes: &[u32], kind: ValueKind, confidence: f64) -> Self {
        let size_of = |place: usize| unit_sizes.get(place).copied().unwrap_or(1);
        let subjects = (0..layout.size()).flat_map(|place| std::iter::repeat_n((place, size_of(place)), size_of(place) as usize));
        Self { layout, blocks: layout.blocks(), subjects: subjects.collect(), kind, confidence }
    }

    pub fn parts(&self, by_sample: &Observed, result: &FeatureResult, evidence: &Evidence) -> Parts {
        if self.kind == ValueKind::Signed {
            return Parts { aspect: Aspect::Abundance, presence: None, carriers: None };
        }
        let towards_finding = |score| f32::from(evidence.sign) * evidence.z(score);
        let is_everywhere = by_sample.present.len() == self.subjects.len();
        let aspect = if result.is_marker() {
            Aspect::Abundance
        } else if !is_everywhere && towards_finding(Score::Presence) >= towards_finding(Score::Carriers) {
            Aspect::Presence
        } else {
            Aspect::Carriers
        };
        let carriers = match aspect {
            Aspect::Carriers if is_everywhere && result.log2_ratio.estimate != 0.0 => Some(result.log2_ratio),
            Aspect::Carriers => self.among_carriers(by_sample),
            _ => None,
        };
        Parts { aspect, presence: Some(self.presence(&by_sample.present)), carriers }
    }

    /// A subject counts with the share of its samples that have the feature. Strata have Mantel and Haenszel's weights.
    fn presence(&self, present: &[u32]) -> [Interval; 2] {
        let found_in = |places: &Range<usize>| {
            let before = |end: usize| present.partition_point(|&sample| self.subjects[sample as usize].0 < end);
            let within = &present[before(places.start)..before(places.end)];
            match self.subjects.len() == self.layout.size() {
                true => within.len() as f64,
                false => within.iter().map(|&sample| f64::from(self.subjects[sample as usize].1).recip()).sum(),
            }
        };
        let [tests, references] = self.layout.sizes();
        let whole = [[0..tests, tests..tests + references]];
        let strata = if self.layout.is_paired() { &whole[..] } else { &self.blocks };
        let weight = |[test, reference]: &[Range<usize>; 2]| test.len() as f64 * reference.len() as f64 / (test.len() + reference.len()) as f64;
        let total: f64 = strata.iter().map(weight).sum();
        let shares = [0, 1].map(|group| {
            let parts = strata.iter().map(|stratum| (weight(stratum) / total, &stratum[group]));
            Share {
                prevalence: parts.clone().map(|(weight, places)| weight * found_in(places) / places.len() as f64).sum::<f64>().min(1.0),
                size: parts.map(|(weight, places)| weight * weight / places.len() as f64).sum::<f64>().recip(),
            }
        });
        let difference = match self.layout {
            Layout::Pairs(pairs) if self.subjects.len() == 2 * pairs => newcombe_paired(*pairs, present, self.confidence),
            _ => newcombe(shares, self.confidence),
        };
        [difference, log2_ratio(shares, self.confidence)]
    }

    /// The HLE-CI of the subjects that have the feature, each by the mean log of its samples that do.
    fn among_carriers(&self, by_sample: &Observed) -> Option<Interval> {
        let log_of = |sample: &u32| {
            let value = by_sample.places.binary_search(sample).map_or(0.0, |listed| by_sample.values[listed]);
            if self.kind == ValueKind::LogRatios { value } else { value.log2() }
        };
        let place_of = |sample: &u32| self.subjects[*sample as usize].0;
        let mean_log = |samples: &[u32]| (place_of(&samples[0]), samples.iter().map(log_of).sum::<f64>() / samples.len() as f64);
        let carriers: Vec<(usize, f64)> = by_sample.present.chunk_by(|a, b| place_of(a) == place_of(b)).map(mean_log).collect();
        let logs_in = |places: &Range<usize>| -> Vec<f64> {
            let before = |end: usize| carriers.partition_point(|&(place, _)| place < end);
            carriers[before(places.start)..before(places.end)].iter().map(|&(_, log)| log).collect()
        };
        let comparable = |block: &[Range<usize>; 2]| Some(block.each_ref().map(logs_in)).filter(|groups| !groups.iter().any(Vec::is_empty));
        let blocks: Vec<[Vec<f64>; 2]> = self.blocks.iter().filter_map(comparable).collect();
        if blocks.is_empty() {
            return None;
        }
        let shift = self.shift_within(&blocks);
        if shift.estimate != 0.0 {
            return Some(shift);
        }
        // Small counts tie so often that the median difference can be 0 where the amounts clearly differ.
        let estimate = mean_difference(&blocks);
        let is_covered = (shift.low..=shift.high).contains(&estimate);
        Some(Interval { estimate, ..if is_covered { shift } else { Interval::UNDEFINED } })
    }

    /// Each block holds the values of its test group and of its reference group.
    fn shift_within(&self, blocks: &[[Vec<f64>; 2]]) -> Interval {
        if self.layout.is_paired() {
            let [test, reference] = [0, 1].map(|group| blocks.iter().map(|pair| pair[group][0]).collect::<Vec<_>>());
            let differences = Differences::new(&test, &reference);
            return differences.shift(&Rule::paired(blocks.len(), self.confidence), differences.signs());
        }
        let sizes: Vec<[usize; 2]> = blocks.iter().map(|groups| groups.each_ref().map(Vec::len)).collect();
        let strata: Vec<Groups> = blocks.iter().map(|[test, reference]| Groups::new(test, reference)).collect();
        Rule::stratified(&sizes, self.confidence).shift(&strata, strata.iter().map(Signs::of).sum())
    }
}

/// The mean of all differences between a test value and a reference value of the same block.
fn mean_difference(blocks: &[[Vec<f64>; 2]]) -> f64 {
    let pairs = |[test, reference]: &[Vec<f64>; 2]| (test.len() * reference.len()) as f64;
    let summed: f64 = blocks.iter().map(|block| pairs(block) * (mean(&block[0]) - mean(&block[1]))).sum();
    summed / blocks.iter().map(pairs).sum::<f64>()
}
