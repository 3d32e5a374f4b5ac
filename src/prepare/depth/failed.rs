//! Failed libraries: the few samples whose reads are far below those of the others.

use crate::design::{Cohort, Member, Notice, Reason, Refusal};
use crate::numeric::Sorted;
use crate::study::{Kind, Study};

/// A library with this many reads shows the common members of a community, so it takes more to call it failed.
const USABLE_READS: f64 = 1000.0;
/// A failed library has under this share of the median depth, or under the next if it has [`USABLE_READS`].
const FAILED_SHARE: f64 = 1.0 / 5.0;
const FAILED_SHARE_IF_USABLE: f64 = 1.0 / 20.0;
/// It also lies so many interquartile ranges below the lower quartile of the log depths, which is Tukey's far fence.
const FENCE: f64 = 3.0;
/// It takes so many samples with one label, such as a body site, to show that the label goes with few reads.
const FEWEST_ALIKE: usize = 3;

/// Leaves out the libraries with fewer than `min_reads`, or by default those that failed.
///
/// `depths` has each of the study's library sizes.
pub fn drop_failed_libraries(
    study: &Study,
    cohort: &mut Cohort,
    depths: &[f64],
    min_reads: Option<u32>,
) -> Result<(), Refusal> {
    if study.kind != Kind::Counts {
        cohort.notices.extend(min_reads.is_some_and(|least| least > 0).then_some(Notice::NoReadsToCount));
        return Ok(());
    }
    if let Some(depth) = min_reads.map(f64::from) {
        return cohort.retain(study, Reason::TooShallow { depth }, |member| depths[member.sample] >= depth);
    }
    let mut failed = far_below_their_groups(cohort, depths);
    failed.retain(|&sample| !is_shallow_by_label(study, cohort, depths, sample));
    let most_reads = failed.iter().map(|&sample| depths[sample]).fold(0.0, f64::max);
    cohort.retain(study, Reason::FailedLibrary { most_reads }, |member| !failed.contains(&member.sample))
}

/// Each sample is set against its own group, since a whole group can be shallow. The groups share one spread.
fn far_below_their_groups(cohort: &Cohort, depths: &[f64]) -> Vec<usize> {
    let overall = median(&depths_of(&cohort.members, depths));
    let mut medians = vec![0.0; cohort.grouping.groups.len()];
    for group in cohort.members.chunk_by(|a, b| a.group == b.group) {
        medians[group[0].group] = median(&depths_of(group, depths));
    }
    let relative = |member: &Member| depths[member.sample] / medians[member.group];
    let fence = far_fence(&Sorted::new(&cohort.members.iter().map(relative).collect::<Vec<_>>()));
    let is_far_below = |member: &&Member| {
        relative(member) < fence && depths[member.sample] < fewest_reads(medians[member.group].min(overall))
    };
    cohort.members.iter().filter(is_far_below).map(|member| member.sample).collect()
}

/// Whether the sample is an ordinary one of a cohort, run or body site that is shallow as a whole.
fn is_shallow_by_label(study: &Study, cohort: &Cohort, depths: &[f64], sample: usize) -> bool {
    let overall = median(&depths_of(&cohort.members, depths));
    study.metadata.columns.iter().filter(|column| column.codes[sample].is_some()).any(|column| {
        let is_alike = |member: &&Member| column.codes[member.sample] == column.codes[sample];
        let alike = depths_of(cohort.members.iter().filter(is_alike), depths);
        let is_shallow = alike.len() >= FEWEST_ALIKE && alike.nth(alike.len() * 3 / 4) < overall / 2.0;
        is_shallow && depths[sample] >= fewest_reads(median(&alike)).min(far_fence(&alike))
    })
}

fn depths_of<'a>(members: impl IntoIterator<Item = &'a Member>, depths: &[f64]) -> Sorted {
    Sorted::new(&members.into_iter().map(|member| depths[member.sample]).collect::<Vec<_>>())
}

/// It takes the upper of two middle values, so that a failed library in a group of two does not set the standard.
fn median(depths: &Sorted) -> f64 {
    depths.nth(depths.len() / 2)
}

/// The fewest reads that are not far below a median depth.
fn fewest_reads(median: f64) -> f64 {
    (median * FAILED_SHARE).min(USABLE_READS).max(median * FAILED_SHARE_IF_USABLE)
}

/// Where depths are spread widely the fence is low, so the shallow end of such a study is no failure.
fn far_fence(depths: &Sorted) -> f64 {
    let logs = depths.map_rising(f64::ln);
    let lower = logs.quantile(0.25);
    (lower - FENCE * (logs.quantile(0.75) - lower)).exp()
}
