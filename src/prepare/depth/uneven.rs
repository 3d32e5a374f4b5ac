//! Whether depth differs between two groups. Each function takes a measure of depth for each member of the cohort.

use crate::design::{Cohort, Member, differs};
use crate::numeric::Sorted;
use crate::stats::Layout;

/// Median depths that are this many times apart differ, even in groups too small for a test to show it.
const CLEAR_RATIO: f64 = 1.5;

/// Whether one group is deeper, by the design's own rank test or else among all samples.
pub fn in_level(cohort: &Cohort, by_member: &[f64]) -> bool {
    let layout = cohort.layout();
    let tests = cohort.sizes()[1];
    let plain = Layout::plain(tests, by_member.len() - tests);
    differs(&layout, &by_unit(cohort, by_member))
        || (!layout.is_paired() && layout != plain && differs(&plain, by_member))
}

/// Also looks for what a test of level misses, since thinning groups that are alike costs few reads.
pub fn in_any_way(cohort: &Cohort, by_member: &[f64]) -> bool {
    let layout = cohort.layout();
    let depths = by_unit(cohort, by_member);
    in_level(cohort, by_member)
        || in_median(&layout, &depths)
        || in_spread(&layout, &depths)
        || in_one_stratum(&layout, &depths)
}

fn by_unit(cohort: &Cohort, by_member: &[f64]) -> Vec<f64> {
    let mut values = by_member.iter();
    let mean = |unit: &[Member]| values.by_ref().take(unit.len()).sum::<f64>() / unit.len() as f64;
    cohort.units().map(mean).collect()
}

fn median(depths: &[f64]) -> f64 {
    Sorted::new(depths).quantile(0.5)
}

fn times_apart(first: f64, second: f64) -> f64 {
    first.max(second) / first.min(second)
}

fn in_median(layout: &Layout, depths: &[f64]) -> bool {
    let (test, reference) = depths.split_at(layout.sizes()[0]);
    times_apart(median(test), median(reference)) >= CLEAR_RATIO
}

/// A group with both shallow and deep samples sees other features than one of middling depth does.
fn in_spread(layout: &Layout, depths: &[f64]) -> bool {
    let centre = median(depths);
    differs(layout, &depths.iter().map(|&depth| times_apart(depth, centre)).collect::<Vec<_>>())
}

/// Cases can be deeper in one cohort and shallower in the next, which cancels in a test of all strata.
fn in_one_stratum(layout: &Layout, depths: &[f64]) -> bool {
    !layout.is_paired()
        && layout.blocks().into_iter().any(|[test, reference]| {
            let plain = Layout::plain(test.len(), reference.len());
            differs(&plain, &[&depths[test], &depths[reference]].concat())
        })
}
