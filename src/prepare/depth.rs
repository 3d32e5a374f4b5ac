//! Equalising depth. A group that was sequenced deeper shows more rare features, which every test
//! would take for a difference.

use serde::{Deserialize, Serialize};

use super::composition::Composition;
use super::relative::{self, Shares};
use super::{Preparer, rarefy};
use crate::design::{Cohort, Member, Reason, Refusal, differs};
use crate::numeric::Sorted;
use crate::numeric::random::{Purpose, stream};
use crate::stats::{Groups, Layout};
use crate::study::{Kind, Sparse, Study};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Rarefy {
    /// Depth is equalised only if it differs between the groups.
    Auto,
    /// As `Auto`, but every sample is brought to one depth, and those below it are left out.
    Common,
    None,
    Depth(f64),
}

/// Leaves out the libraries that have too few reads to stand for their samples.
pub(super) fn drop_failed_libraries(
    study: &Study,
    cohort: &mut Cohort,
    depths: &[f64],
    min_reads: Option<u32>,
) -> Result<(), Refusal> {
    let depth = f64::from(min_reads.unwrap_or(0));
    cohort
        .retain(study, Reason::TooShallow { depth }, |member| depth == 0.0 || depths[member.sample] >= depth)
}

/// What was done about depth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Equalised {
    NotAsked,
    /// Depth differs, and was left so on request.
    Unequal,
    NotNeeded,
    Rarefied {
        depth: f64,
    },
    /// Each pair was rarefied to its shallower sample.
    Thinned,
    /// Shares below this were set to zero.
    Floored {
        floor: f64,
    },
}

/// A decision about depth, ready to be applied to each rank.
pub struct DepthPlan {
    pub outcome: Equalised,
    /// Each member's reads before and after rarefying.
    reads: Option<[Vec<f64>; 2]>,
}

impl DepthPlan {
    /// Decides for a cohort of two groups, and leaves out the samples that are too shallow.
    pub(super) fn decide(preparer: &Preparer, cohort: &mut Cohort, asked: Rarefy) -> Result<Self, Refusal> {
        let only = |outcome| Ok(Self { outcome, reads: None });
        if preparer.scaling.is_signed {
            return only(Equalised::NotAsked);
        }
        let study = preparer.study;
        let sizes = &preparer.depths;
        let samples = cohort.samples();
        let layout = cohort.layout();
        let shares = (study.kind != Kind::Counts).then(|| Shares::new(study, &samples));
        let measure = shares
            .as_ref()
            .map_or_else(|| samples.iter().map(|&sample| sizes[sample]).collect(), Shares::smallest);
        let tests = cohort.members.partition_point(|member| member.group != 0);
        match (asked, is_uneven(cohort, &layout, &measure, tests)) {
            (Rarefy::None, true) => return only(Equalised::Unequal),
            (Rarefy::None, false) => return only(Equalised::NotAsked),
            (Rarefy::Auto, false) => return only(Equalised::NotNeeded),
            _ => {}
        }
        let by_group = |values: &[f64]| Groups::new(&values[..tests], &values[tests..]);
        // A floor leaves false findings where samples vary little, so the reads are rarefied if they can be told.
        let reads = match (shares.map(|shares| shares.reads()), asked) {
            (None, _) => measure,
            (Some(Some(reads)), _) => reads,
            (Some(None), Rarefy::Auto) => {
                return only(Equalised::Floored { floor: relative::floor(&by_group(&measure)) });
            }
            (Some(None), _) => return Err(Refusal::RarefyNeedsCounts),
        };
        let mut reads_of = vec![0.0; sizes.len()];
        samples.iter().zip(&reads).for_each(|(&sample, &reads)| reads_of[sample] = reads);
        if layout.is_paired() && asked == Rarefy::Auto {
            let mut shallowest = vec![f64::INFINITY; sizes.len()];
            for member in &cohort.members {
                shallowest[member.subject] = shallowest[member.subject].min(reads_of[member.sample]);
            }
            let depths = cohort.members.iter().map(|member| shallowest[member.subject]).collect();
            return Ok(Self { outcome: Equalised::Thinned, reads: Some([reads, depths]) });
        }
        let depth = if let Rarefy::Depth(depth) = asked {
            depth
        } else {
            best_depth(&[&reads[..tests], &reads[tests..]].map(Sorted::new))
        };
        cohort.retain(study, Reason::TooShallow { depth }, |member| reads_of[member.sample] >= depth)?;
        cohort.drop_unmatched(study, preparer.design)?;
        let reads: Vec<f64> = cohort.members.iter().map(|member| reads_of[member.sample]).collect();
        let depths = vec![depth; reads.len()];
        Ok(Self { outcome: Equalised::Rarefied { depth }, reads: Some([reads, depths]) })
    }

    pub fn apply(&self, compositions: &mut [Composition], samples: &[usize], kind: Kind, seed: u32) {
        if let Equalised::Floored { floor } = self.outcome {
            relative::apply_floor(compositions, kind, floor);
        }
        let Some([before, after]) = &self.reads else { return };
        let rarefy = |compositions: &mut [Composition]| thin(samples, compositions, [before, after], seed);
        match kind {
            Kind::Counts => rarefy(compositions),
            kind => relative::as_counts(compositions, kind, [before, after], rarefy),
        }
    }
}

/// By the design's own test, or else among all samples.
fn is_uneven(cohort: &Cohort, layout: &Layout, by_member: &[f64], tests: usize) -> bool {
    let mut values = by_member.iter();
    let mean = |unit: &[Member]| values.by_ref().take(unit.len()).sum::<f64>() / unit.len() as f64;
    let by_unit: Vec<f64> = cohort.units().map(mean).collect();
    let plain = Layout::plain(tests, by_member.len() - tests);
    differs(layout, &by_unit) || (!layout.is_paired() && *layout != plain && differs(&plain, by_member))
}

/// The depth that retains the most reads while keeping at least 90% of each group.
pub(super) fn best_depth(groups: &[Sorted]) -> f64 {
    let deepest = groups.iter().map(|sizes| sizes.nth(sizes.len() / 10)).fold(f64::INFINITY, f64::min);
    let retained = |depth: f64| {
        depth
            * groups.iter().map(|sizes| sizes.len() - sizes.count_at_most(depth - 1.0)).sum::<usize>() as f64
    };
    let candidates =
        groups.iter().flat_map(|sizes| sizes.distinct()).copied().filter(|&depth| depth <= deepest);
    candidates.max_by(|&a, &b| retained(a).total_cmp(&retained(b)).then(b.total_cmp(&a))).unwrap_or(deepest)
}

/// Rarefies each sample to its depth. Every rank of a sample is thinned by the same fraction.
pub(super) fn thin(
    samples: &[usize],
    compositions: &mut [Composition],
    [sizes, depths]: [&[f64]; 2],
    seed: u32,
) {
    for composition in compositions {
        let by_sample = composition.values.transposed();
        let mut thinned = Sparse::new(by_sample.width());
        for (place, total) in composition.totals.iter_mut().enumerate() {
            let key = (samples[place] as u64) << 8 | composition.rank as u64;
            *total = (depths[place] * (*total / sizes[place])).round().min(*total);
            let (features, counts) = by_sample.row(place);
            let kept = rarefy::subsample(counts, *total as u64, &mut stream(seed, Purpose::Rarefy, key));
            thinned.push_row(features.iter().copied().zip(kept.into_iter().map(|count| count as f64)));
        }
        composition.values = thinned.transposed();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_gives_up_a_shallow_tenth_only_for_more_reads() {
        let against_deep = |sizes: &[f64]| best_depth(&[Sorted::new(sizes), Sorted::new(&[5000.0; 10])]);
        let sizes = |shallowest: f64| [vec![shallowest], vec![1000.0; 9]].concat();
        assert_eq!(against_deep(&sizes(10.0)), 1000.0);
        assert_eq!(against_deep(&sizes(990.0)), 990.0);
        assert_eq!(against_deep(&sizes(10.0)[..9]), 10.0);
    }
}
