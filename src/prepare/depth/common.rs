//! Choosing one depth for all samples. Where a function takes `depths`, it has each of the study's library sizes.

use std::collections::BTreeMap;

use crate::design::{Cohort, Linking, Member};
use crate::numeric::Sorted;

/// The depth that diversity is measured at: the smallest, unless a few samples would cost the rest most of their reads.
///
/// A few are at most a tenth of all samples, and at most a quarter of any group.
pub fn depth_for_diversity(cohort: &Cohort, depths: &[f64]) -> f64 {
    let mut usable = depths.to_vec();
    if cohort.linking == Linking::Paired {
        // A sample is lost once its subject has nothing left in another group to compare it with.
        let mut subjects = BTreeMap::<usize, Vec<&Member>>::new();
        cohort.members.iter().for_each(|member| subjects.entry(member.subject).or_default().push(member));
        for member in &cohort.members {
            let partners = subjects[&member.subject].iter().filter(|other| other.group != member.group);
            let deepest = partners.map(|other| depths[other.sample]).reduce(f64::max);
            usable[member.sample] = depths[member.sample].min(deepest.unwrap_or(f64::INFINITY));
        }
    }
    let all = sorted_depths(&cohort.members, &usable);
    let quartiles = by_group(cohort, &usable).into_iter().map(|group| group.nth(group.len() / 4));
    let without_a_few = quartiles.fold(all.nth(all.len() / 10), f64::min);
    all.distinct().iter().copied().find(|&depth| 2.0 * depth >= without_a_few).unwrap_or(without_a_few)
}

/// The [`best_depth`] of all groups. Two paired samples are lost together, so both count as the shallower one.
pub fn depth_with_most_reads(cohort: &Cohort, depths: &[f64]) -> f64 {
    let mut usable = depths.to_vec();
    let contrasts = cohort.grouping.pairs.iter().map(|&pair| cohort.of_pair(pair));
    for paired in contrasts.filter(|contrast| contrast.linking == Linking::Paired) {
        let own: Vec<f64> = paired.members.iter().map(|member| usable[member.sample]).collect();
        for (member, least) in paired.members.iter().zip(shallowest_of_subject(&paired, &own)) {
            usable[member.sample] = least;
        }
    }
    best_depth(&by_group(cohort, &usable))
}

/// For each member, the fewest reads of any sample of its subject, given each member's reads.
pub fn shallowest_of_subject(cohort: &Cohort, reads: &[f64]) -> Vec<f64> {
    let mut shallowest = BTreeMap::<usize, f64>::new();
    for (member, &own) in cohort.members.iter().zip(reads) {
        shallowest.entry(member.subject).and_modify(|least| *least = least.min(own)).or_insert(own);
    }
    cohort.members.iter().map(|member| shallowest[&member.subject]).collect()
}

/// The depth that retains the most reads while keeping at least 90% of each group.
pub fn best_depth(groups: &[Sorted]) -> f64 {
    let deepest = groups.iter().map(|sizes| sizes.nth(sizes.len() / 10)).fold(f64::INFINITY, f64::min);
    let retained = |depth: f64| {
        let samples: usize = groups.iter().map(|sizes| sizes.len() - sizes.count_at_most(depth - 1.0)).sum();
        depth * samples as f64
    };
    let candidates =
        groups.iter().flat_map(|sizes| sizes.distinct()).copied().filter(|&depth| depth <= deepest);
    candidates.max_by(|&a, &b| retained(a).total_cmp(&retained(b)).then(b.total_cmp(&a))).unwrap_or(deepest)
}

fn by_group(cohort: &Cohort, depths: &[f64]) -> Vec<Sorted> {
    cohort.members.chunk_by(|a, b| a.group == b.group).map(|group| sorted_depths(group, depths)).collect()
}

fn sorted_depths(members: &[Member], depths: &[f64]) -> Sorted {
    Sorted::new(&members.iter().map(|member| depths[member.sample]).collect::<Vec<_>>())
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
