//! Giving two groups the same distribution of depths, with no sample lost.
//!
//! Each group's samples are lined up by depth, so that each covers a stretch of the quantiles from 0 to 1. At every
//! quantile both groups then get the shallower of their two depths. That is done within each stratum or pair.

use std::collections::BTreeMap;

use crate::design::Cohort;

/// One sample's stretch of its group's quantiles. It starts where the one before it ends.
struct Stretch {
    /// The sample's place among the cohort's members.
    place: usize,
    /// It is the sample's share of its group. Each subject has the same share, as it has in the tests.
    width: f64,
    end: f64,
}

/// The depth that each member is thinned to, given the depth that it has. The cohort has two groups.
///
/// A sample whose stretch spans several of the other group's gets the geometric mean over them. The groups'
/// mean log depths are then equal, whatever their sizes.
pub fn matched_depths(cohort: &Cohort, depths: &[f64]) -> Vec<f64> {
    let mut log_depths = vec![0.0; depths.len()];
    for [test, reference] in lined_up(cohort, depths) {
        let mut test = test.iter().peekable();
        let mut reference = reference.iter().peekable();
        let mut start = 0.0;
        while let (Some(&first), Some(&second)) = (test.peek(), reference.peek()) {
            let end = first.end.min(second.end);
            let shallower = depths[first.place].min(depths[second.place]).ln();
            for stretch in [first, second] {
                log_depths[stretch.place] += shallower * (end - start) / stretch.width;
            }
            test.next_if(|stretch| stretch.end <= end);
            reference.next_if(|stretch| stretch.end <= end);
            start = end;
        }
    }
    log_depths.into_iter().zip(depths).map(|(log, &own)| log.exp().min(own)).collect()
}

/// For each stratum or pair, the two groups' samples by rising depth.
fn lined_up(cohort: &Cohort, depths: &[f64]) -> impl Iterator<Item = [Vec<Stretch>; 2]> {
    let mut blocks = BTreeMap::<usize, [Vec<Stretch>; 2]>::new();
    let members = cohort.units().flat_map(|unit| unit.iter().map(|member| (member, unit.len())));
    for (place, (member, repeats)) in members.enumerate() {
        let stretch = Stretch { place, width: 1.0 / repeats as f64, end: 0.0 };
        blocks.entry(cohort.block_of(member)).or_default()[member.group].push(stretch);
    }
    for group in blocks.values_mut().flatten() {
        group.sort_by(|a, b| depths[a.place].total_cmp(&depths[b.place]));
        let subjects: f64 = group.iter().map(|stretch| stretch.width).sum();
        let mut passed = 0.0;
        for stretch in group {
            passed += stretch.width;
            stretch.end = passed / subjects;
            stretch.width /= subjects;
        }
    }
    blocks.into_values()
}
