//! Which values may be compared with which.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Groups;
use super::hodges_lehmann::Rule;
use crate::numeric::Sorted;

/// Values come in one order: the test group's by stratum or pair, then the reference group's likewise.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// The size of the test and the reference group in each stratum. A plain comparison has one.
    Strata(Vec<[usize; 2]>),
    Pairs(usize),
}

impl Layout {
    pub fn plain(test: usize, reference: usize) -> Self {
        Self::Strata(vec![[test, reference]])
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Strata(sizes) if sizes.len() == 1)
    }

    pub fn is_paired(&self) -> bool {
        matches!(self, Self::Pairs(_))
    }

    /// Of the test group and the reference group.
    pub fn sizes(&self) -> [usize; 2] {
        match self {
            Self::Strata(sizes) => [0, 1].map(|group| sizes.iter().map(|sizes| sizes[group]).sum()),
            Self::Pairs(pairs) => [*pairs; 2],
        }
    }

    pub fn size(&self) -> usize {
        self.sizes().iter().sum()
    }

    /// The places of the test and the reference values of each stratum or pair.
    pub fn blocks(&self) -> Vec<[Range<usize>; 2]> {
        let mut ends = [0, self.sizes()[0]];
        let block = |sizes: [usize; 2]| {
            [0, 1].map(|group| {
                ends[group] += sizes[group];
                ends[group] - sizes[group]..ends[group]
            })
        };
        match self {
            Self::Strata(sizes) => sizes.iter().copied().map(block).collect(),
            Self::Pairs(pairs) => std::iter::repeat_n([1, 1], *pairs).map(block).collect(),
        }
    }

    pub fn rule(&self, confidence: f64) -> Rule {
        match self {
            Self::Strata(sizes) => Rule::stratified(sizes, confidence),
            Self::Pairs(pairs) => Rule::paired(*pairs, confidence),
        }
    }
}

/// The part of some ascending places that lies in a range.
pub(crate) fn within(places: &[u32], range: &Range<usize>) -> Range<usize> {
    let before = |end: usize| places.partition_point(|&place| (place as usize) < end);
    before(range.start)..before(range.end)
}

impl Groups {
    /// One block's values, from those that are not zero and their ascending places.
    pub fn of_block(block: &[Range<usize>; 2], places: &[u32], values: &[f64]) -> Self {
        let group = |range: &Range<usize>| Sorted::padded(&values[within(places, range)], range.len());
        Self { test: group(&block[0]), reference: group(&block[1]) }
    }
}
