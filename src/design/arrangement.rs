//! Pairs, repeated samples and strata: arranging a cohort so that only like is compared with like.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::grouping::column;
use super::{Cohort, Design, GroupPair, Member, Notice, Reason, Refusal, Units};
use crate::numeric::Sorted;
use crate::numeric::random::{Purpose, stream};
use crate::stats::paired::{Differences, ExactSignedRank};
use crate::stats::rank_tests::{ExactMannWhitney, Ranking, van_elteren};
use crate::stats::{Groups, Layout};
use crate::study::{Column, Study};

/// A nuisance, such as depth, differs between the groups when its test gives a p-value below this.
const DIFFERS_BELOW: f64 = 0.1;
/// A column with no more numbers than this is stratified on as it is.
pub const MOST_UNBINNED: usize = 8;

/// Whether subjects tie the groups together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linking {
    /// No subject is in two groups.
    Independent,
    /// Every contrast is compared within subjects.
    Paired,
    /// Some groups share their subjects and others do not, such as before, after and healthy controls.
    Mixed,
}

/// For each value of a key, such as the subject, the groups in which it occurs.
pub(super) fn groups_by(
    members: &[Member],
    key: impl Fn(&Member) -> usize,
) -> BTreeMap<usize, BTreeSet<usize>> {
    let mut groups = BTreeMap::<usize, BTreeSet<usize>>::new();
    for member in members {
        groups.entry(key(member)).or_default().insert(member.group);
    }
    groups
}

impl GroupPair {
    pub(super) fn is_within(self, groups: &BTreeSet<usize>) -> bool {
        groups.contains(&self.test) && groups.contains(&self.reference)
    }

    fn has(self, group: usize) -> bool {
        self.test == group || self.reference == group
    }
}

impl Cohort {
    /// Gives each member its subject and its stratum, and leaves out those that the design has no place for.
    ///
    /// # Errors
    /// Fails if subjects are only partly paired and the design does not say what to do, or no contrast is left.
    pub fn arrange(&mut self, study: &Study, design: &Design, seed: u32) -> Result<(), Refusal> {
        self.members
            .iter_mut()
            .for_each(|member| *member = Member { stratum: 0, subject: member.sample, ..*member });
        self.sort();
        for name in &design.covariates {
            self.stratify(study, column(&study.metadata, name)?, design.bins)?;
        }
        if let Some(name) = design.units.column() {
            let subjects = column(&study.metadata, name)?;
            self.link_subjects(subjects, &design.units)?;
            if matches!(design.units, Units::OneGroupEach(_)) {
                self.keep_in_one_group(study, subjects, seed)?;
            }
            self.keep_in_one_stratum(study, subjects)?;
        }
        self.sort();
        self.drop_unmatched(study, design)
    }

    /// Splits the strata further by one column.
    fn stratify(&mut self, study: &Study, column: &Column, bins: u32) -> Result<(), Refusal> {
        let code = |member: &Member| column.codes[member.sample].unwrap_or(0) as usize;
        let is_binned = bins > 0 && groups_by(&self.members, code).len() > MOST_UNBINNED;
        let mut level_of: Vec<usize> = (0..column.labels.len()).collect();
        if let Some(numbers) = column.measurements().filter(|_| is_binned) {
            self.require_numbers(study, column)?;
            let values =
                Sorted::new(&self.members.iter().map(|member| numbers[code(member)]).collect::<Vec<_>>());
            let mut edges: Vec<f64> =
                (1..bins).map(|bin| values.quantile(f64::from(bin) / f64::from(bins))).collect();
            edges.dedup();
            level_of = numbers.iter().map(|&number| edges.partition_point(|&edge| edge < number)).collect();
            self.notices.push(Notice::Binned { column: column.name.clone(), edges });
        }
        // Strata are numbered as they are met, so their order does not rest on their labels.
        let mut numbered = BTreeMap::new();
        for member in &mut self.members {
            let next = numbered.len();
            member.stratum = *numbered.entry((member.stratum, level_of[code(member)])).or_insert(next);
        }
        Ok(())
    }

    fn link_subjects(&mut self, subjects: &Column, units: &Units) -> Result<(), Refusal> {
        let mut first_sample = vec![usize::MAX; subjects.labels.len()];
        for (sample, code) in subjects.codes.iter().enumerate().rev() {
            code.iter().for_each(|&code| first_sample[code as usize] = sample);
        }
        for member in &mut self.members {
            member.subject =
                subjects.codes[member.sample].map_or(member.sample, |code| first_sample[code as usize]);
        }
        self.linking = match units {
            Units::Pairs(_) => Linking::Paired,
            Units::Subjects(_) => self.linking_shown_by(subjects)?,
            _ => Linking::Independent,
        };
        Ok(())
    }

    /// Each contrast must share all of its subjects between its two groups, or none.
    fn linking_shown_by(&self, subjects: &Column) -> Result<Linking, Refusal> {
        let groups = groups_by(&self.members, |member| member.subject);
        let mut are_all_paired = true;
        for &pair in &self.grouping.pairs {
            let in_both = groups.values().filter(|groups| pair.is_within(groups)).count();
            let in_either =
                groups.values().filter(|groups| groups.iter().any(|&group| pair.has(group))).count();
            if 0 < in_both && in_both < in_either {
                return Err(Refusal::PartlyPaired {
                    column: subjects.name.clone(),
                    in_both,
                    subjects: in_either,
                });
            }
            are_all_paired &= in_both > 0;
        }
        Ok(match groups.values().any(|groups| groups.len() > 1) {
            false => Linking::Independent,
            true if are_all_paired => Linking::Paired,
            true => Linking::Mixed,
        })
    }

    /// Subjects that are in several groups go, in an order drawn by lot, to the one that has fewest so far.
    fn keep_in_one_group(&mut self, study: &Study, subjects: &Column, seed: u32) -> Result<(), Refusal> {
        let mut in_turn = Vec::from_iter(groups_by(&self.members, |member| member.subject));
        in_turn.sort_by_cached_key(|(subject, groups)| (groups.len() > 1, lot(seed, *subject)));
        let mut taken = vec![0; self.grouping.groups.len()];
        let mut homes = BTreeMap::new();
        for (subject, groups) in in_turn {
            let home = groups.into_iter().min_by_key(|&group| taken[group]).unwrap_or(0);
            taken[home] += 1;
            homes.insert(subject, home);
        }
        self.retain_showing(study, Reason::SubjectInOtherGroup, &[subjects], |member| {
            homes[&member.subject] == member.group
        })
    }

    /// A subject in two strata would count twice, so it stays where it has several groups, or else most samples.
    fn keep_in_one_stratum(&mut self, study: &Study, subjects: &Column) -> Result<(), Refusal> {
        let mut homes = BTreeMap::new();
        self.members.sort_unstable_by_key(|member| (member.subject, member.stratum));
        for part in self.members.chunk_by(|a, b| (a.subject, a.stratum) == (b.subject, b.stratum)) {
            let has_several_groups = part.iter().any(|member| member.group != part[0].group);
            let claim = (has_several_groups, part.len(), part[0].stratum);
            homes.entry(part[0].subject).and_modify(|best| *best = claim.max(*best)).or_insert(claim);
        }
        self.retain_showing(study, Reason::SubjectInOtherStratum, &[subjects], |member| {
            homes[&member.subject].2 == member.stratum
        })
    }

    /// Labels can be exchanged only within a block, which is a pair or else a stratum.
    pub fn block_of(&self, member: &Member) -> usize {
        if self.linking == Linking::Paired { member.subject } else { member.stratum }
    }

    /// The samples whose block has nothing to compare them with.
    fn unmatched(&self) -> BTreeSet<usize> {
        let groups = groups_by(&self.members, |member| self.block_of(member));
        let is_matched = |member: &Member| {
            let in_block = &groups[&self.block_of(member)];
            self.grouping.pairs.iter().any(|pair| pair.has(member.group) && pair.is_within(in_block))
        };
        self.members.iter().filter(|member| !is_matched(member)).map(|member| member.sample).collect()
    }

    pub fn has_unmatched(&self) -> bool {
        !self.unmatched().is_empty()
    }

    /// Leaves out each member whose block has nothing to compare it with. Call it again whenever samples are lost.
    ///
    /// # Errors
    /// Fails if no contrast is left.
    pub fn drop_unmatched(&mut self, study: &Study, design: &Design) -> Result<(), Refusal> {
        let unmatched = self.unmatched();
        let named = |name: &str| column(&study.metadata, name);
        let is_kept = |member: &Member| !unmatched.contains(&member.sample);
        match design.units.column().filter(|_| self.linking == Linking::Paired) {
            Some(name) => {
                let subjects = named(name)?;
                self.retain_showing(
                    study,
                    Reason::NoPartner { column: subjects.name.clone() },
                    &[subjects],
                    is_kept,
                )
            }
            None => {
                let strata: Vec<&Column> =
                    design.covariates.iter().map(|name| named(name)).collect::<Result<_, _>>()?;
                self.retain_showing(study, Reason::StratumOfOneGroup, &strata, is_kept)
            }
        }
    }

    /// Which units may be compared with which, in an arranged cohort of two groups.
    pub fn layout(&self) -> Layout {
        if self.linking == Linking::Paired {
            return Layout::Pairs(self.units().count() / 2);
        }
        let mut strata = BTreeMap::<usize, [usize; 2]>::new();
        for unit in self.units() {
            strata.entry(unit[0].stratum).or_default()[usize::from(unit[0].group == 0)] += 1;
        }
        Layout::Strata(strata.into_values().collect())
    }
}

fn lot(seed: u32, sample: usize) -> u64 {
    stream(seed, Purpose::Subjects, sample as u64).next_u64()
}

/// The p-value of the layout's rank test, on one value for each of its places.
pub(super) fn rank_test(layout: &Layout, values: &[f64]) -> f64 {
    let (test, reference) = values.split_at(layout.sizes()[0]);
    if layout.is_paired() {
        Differences::new(test, reference).signed_rank(&ExactSignedRank::default())
    } else if layout.is_plain() {
        Ranking::of(&Groups::new(test, reference)).mann_whitney(&ExactMannWhitney::default()).unwrap_or(1.0)
    } else {
        let ranking =
            |[test, reference]: [_; 2]| Ranking::of(&Groups::new(&values[test], &values[reference]));
        van_elteren(&layout.blocks().into_iter().map(ranking).collect::<Vec<_>>())
    }
}

/// Whether a nuisance, given for each place of the layout, differs between the groups enough to matter.
pub fn differs(layout: &Layout, values: &[f64]) -> bool {
    rank_test(layout, values) < DIFFERS_BELOW
}

/// Whether one group has more samples a subject than the other. `unit_sizes` is empty if no sample is repeated.
pub fn has_unequal_repeats(layout: &Layout, unit_sizes: &[u32]) -> bool {
    !unit_sizes.is_empty() && differs(layout, &unit_sizes.iter().copied().map(f64::from).collect::<Vec<_>>())
}
