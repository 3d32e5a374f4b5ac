//! Says which of a feature's values are compared with which: all with all, within strata, or within pairs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Groups;
use super::hodges_lehmann::Rule;
use crate::numeric::Sorted;

/// The arrangement of a feature's values. The test group's come first, by stratum or pair, and then the reference
/// group's in the same way. A value's index in this order is called its place.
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

    /// Returns the sizes of the test group and the reference group.
    pub fn sizes(&self) -> [usize; 2] {
        match self {
            Self::Strata(sizes) => [0, 1].map(|group| sizes.iter().map(|sizes| sizes[group]).sum()),
            Self::Pairs(pairs) => [*pairs; 2],
        }
    }

    pub fn size(&self) -> usize {
        self.sizes().iter().sum()
    }

    /// Returns, for each stratum or pair, the places of its test values and of its reference values.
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

/// Returns the indices of those of the ascending `places` that lie in `range`.
pub(crate) fn within(places: &[u32], range: &Range<usize>) -> Range<usize> {
    let before = |end: usize| places.partition_point(|&place| (place as usize) < end);
    before(range.start)..before(range.end)
}

impl Groups {
    /// Collects the two groups of one stratum or pair. `values` holds only those that are not zero, at the
    /// ascending `places`.
    pub fn of_block(block: &[Range<usize>; 2], places: &[u32], values: &[f64]) -> Self {
        let group = |range: &Range<usize>| Sorted::padded(&values[within(places, range)], range.len());
        Self { test: group(&block[0]), reference: group(&block[1]) }
    }
}
