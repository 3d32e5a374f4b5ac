//! Pairs, repeated samples and strata: arranging the samples so that only like meets like.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::PrepareError;
use super::contrasts::column;
use super::selection::{Member, Selection};
use crate::numeric::Sorted;
use crate::numeric::random::{Purpose, stream};
use crate::numeric::text::{counted, significant};
use crate::stats::paired::{Differences, ExactSignedRank};
use crate::stats::rank_tests::{ExactMannWhitney, Ranking, van_elteren};
use crate::stats::{Groups, Layout};
use crate::study::{Column, Note};

/// A nuisance, such as depth, differs between the groups when its test gives a p-value below this.
const DIFFERS_BELOW: f64 = 0.1;
/// A column with no more numbers than this is stratified on as it is.
const MOST_UNBINNED: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Design {
    pub units: Units,
    /// Groups are compared only among samples that agree in all these columns.
    pub strata: Vec<String>,
    /// The quantile bins that a column of measurements is cut into; with 0, each value is a stratum.
    pub bins: u32,
}

/// What one independent observation is. A subject's samples within a group are always averaged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Units {
    /// Samples, unless the metadata shows that they are repeated.
    Unsaid,
    Samples,
    /// Subjects, paired if every one is in both groups.
    Subjects(String),
    /// The subjects that are in both groups.
    Pairs(String),
    /// Subjects, each kept in one group only.
    OneGroupEach(String),
}

impl Default for Design {
    fn default() -> Self {
        Self { units: Units::Unsaid, strata: Vec::new(), bins: 4 }
    }
}

impl Units {
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::Unsaid | Self::Samples => None,
            Self::Subjects(name) | Self::Pairs(name) | Self::OneGroupEach(name) => Some(name),
        }
    }
}

/// A design, applied to one contrast's samples.
pub struct Arrangement<'a> {
    subjects: Option<&'a Column>,
    strata: Vec<&'a Column>,
    paired: bool,
    seed: u32,
}

/// For each key, how many members of the test and of the reference group have it.
pub(super) fn groups_by(members: &[Member], key: impl Fn(&Member) -> usize) -> BTreeMap<usize, [usize; 2]> {
    let mut sizes = BTreeMap::<usize, [usize; 2]>::new();
    members
        .iter()
        .for_each(|member| sizes.entry(key(member)).or_default()[usize::from(member.is_reference)] += 1);
    sizes
}

impl<'a> Arrangement<'a> {
    /// Gives each member its subject and stratum, and leaves out those that the design has no place for.
    pub fn new(selection: &mut Selection<'a>, design: &Design, seed: u32) -> Result<Self, PrepareError> {
        let metadata = &selection.study.metadata;
        let strata = design.strata.iter().map(|name| column(metadata, name)).collect::<Result<_, _>>()?;
        let subjects = design.units.column().map(|name| column(metadata, name)).transpose()?;
        let mut arrangement = Self { subjects, strata, paired: false, seed };
        subjects.iter().try_for_each(|column| selection.require(column))?;
        arrangement.strata.iter().for_each(|column| stratify(selection, column, design.bins));
        if let Some(column) = subjects {
            arrangement.paired = arrangement.join_subjects(selection, column, &design.units)?;
        }
        selection.members.sort_unstable();
        Ok(arrangement)
    }

    /// Returns whether the design is paired.
    fn join_subjects(
        &self,
        selection: &mut Selection,
        column: &Column,
        units: &Units,
    ) -> Result<bool, PrepareError> {
        let mut first_sample = vec![usize::MAX; column.labels.len()];
        for (sample, code) in column.codes.iter().enumerate().rev() {
            code.iter().for_each(|&code| first_sample[code as usize] = sample);
        }
        for member in &mut selection.members {
            member.subject =
                column.codes[member.sample].map_or(member.sample, |code| first_sample[code as usize]);
        }
        let sizes = groups_by(&selection.members, |member| member.subject);
        let in_both = sizes.values().filter(|sizes| !sizes.contains(&0)).count();
        let paired = match units {
            Units::Subjects(_) if in_both > 0 && in_both < sizes.len() => {
                return Err(PrepareError::PartlyPaired {
                    column: column.name.clone(),
                    in_both,
                    subjects: sizes.len(),
                });
            }
            Units::Subjects(_) => in_both > 0,
            units => matches!(units, Units::Pairs(_)),
        };
        if !paired && in_both > 0 {
            let kept_as_reference = self.share_out(&sizes);
            selection.retain("are from a subject kept in the other group", &[column], |member| {
                kept_as_reference[&member.subject] == member.is_reference
            })?;
        }
        // A subject in two strata would count twice, so it stays where it has both groups, or most samples.
        let mut homes = BTreeMap::new();
        selection.members.sort_unstable_by_key(|member| (member.subject, member.stratum));
        for part in selection.members.chunk_by(|a, b| (a.subject, a.stratum) == (b.subject, b.stratum)) {
            let claim = (
                part.iter().any(|member| member.is_reference != part[0].is_reference),
                part.len(),
                part[0].stratum,
            );
            homes.entry(part[0].subject).and_modify(|best| *best = claim.max(*best)).or_insert(claim);
        }
        selection.retain("lie in another stratum than the rest of their subject", &[column], |member| {
            homes[&member.subject].2 == member.stratum
        })?;
        Ok(paired)
    }

    /// For each subject, whether it stays in the reference group. Those in both go, by lot, to the smaller.
    fn share_out(&self, sizes: &BTreeMap<usize, [usize; 2]>) -> BTreeMap<usize, bool> {
        let mut subjects: Vec<_> = sizes.iter().collect();
        subjects.sort_by_cached_key(|&(&subject, sizes)| (!sizes.contains(&0), self.lot(subject)));
        let mut taken = [0, 0];
        let place = |(&subject, sizes): (&usize, &[usize; 2])| {
            let is_reference = sizes[0] == 0 || (sizes[1] > 0 && taken[1] <= taken[0]);
            taken[usize::from(is_reference)] += 1;
            (subject, is_reference)
        };
        subjects.into_iter().map(place).collect()
    }

    fn lot(&self, sample: usize) -> u64 {
        stream(self.seed, Purpose::Subjects, sample as u64).next_u64()
    }

    /// Leaves out what has nothing to be compared with. It is called again whenever samples are lost.
    pub fn settle(&self, selection: &mut Selection) -> Result<(), PrepareError> {
        let block = |member: &Member| if self.paired { member.subject } else { member.stratum };
        let sizes = groups_by(&selection.members, block);
        let is_complete = |member: &Member| !sizes[&block(member)].contains(&0);
        match self.subjects.filter(|_| self.paired) {
            Some(column) => {
                selection.retain(&format!("have no partner by {}", column.name), &[column], is_complete)?
            }
            None => selection.retain("are in a stratum with only one group", &self.strata, is_complete)?,
        }
        // An average of more samples is zero less often, which would pass for a difference.
        let samples: Vec<f64> = selection.units().map(|unit| unit.len() as f64).collect();
        if samples.len() < selection.members.len() && differs(&self.layout(selection), &samples) {
            let fewest = selection.units().map(<[Member]>::len).min().unwrap_or(1);
            let drawn = selection.units().flat_map(|unit| {
                let mut samples: Vec<usize> = unit.iter().map(|member| member.sample).collect();
                samples.sort_by_cached_key(|&sample| self.lot(sample));
                samples.into_iter().take(fewest)
            });
            let drawn: BTreeSet<usize> = drawn.collect();
            selection
                .retain("were not drawn for their subject", &[], |member| drawn.contains(&member.sample))?;
            selection.notes.push(Note::warning(format!(
                "One group has more samples a subject, so each subject gives {}, drawn by the seed.",
                counted(fewest, "sample")
            )));
        }
        Ok(())
    }

    pub fn layout(&self, selection: &Selection) -> Layout {
        let units: Vec<Member> = selection.units().map(|unit| unit[0]).collect();
        if self.paired {
            return Layout::Pairs(units.len() / 2);
        }
        Layout::Strata(groups_by(&units, |unit| unit.stratum).into_values().collect())
    }
}

/// Whether a measurement has too many values among the members for each to be a stratum.
pub(super) fn is_binned(selection: &Selection, column: &Column, bins: u32) -> bool {
    let code = |member: &Member| column.codes[member.sample].unwrap_or(0) as usize;
    bins > 0 && groups_by(&selection.members, code).len() > MOST_UNBINNED
}

/// Splits the members' strata further by one column.
fn stratify(selection: &mut Selection, column: &Column, bins: u32) {
    let code = |member: &Member| column.codes[member.sample].unwrap_or(0) as usize;
    let mut level_of: Vec<usize> = (0..column.labels.len()).collect();
    if let Some(numbers) = column.measurements().filter(|_| is_binned(selection, column, bins)) {
        let values =
            Sorted::new(&selection.members.iter().map(|member| numbers[code(member)]).collect::<Vec<_>>());
        let mut edges: Vec<f64> =
            (1..bins).map(|bin| values.quantile(f64::from(bin) / f64::from(bins))).collect();
        edges.dedup();
        level_of = numbers.iter().map(|&number| edges.partition_point(|&edge| edge < number)).collect();
        let edges: Vec<String> = edges.into_iter().map(|edge| significant(edge, 4)).collect();
        selection.treatments.push(format!("{} was cut into bins at {}.", column.name, edges.join(", ")));
    }
    // Strata are numbered as they are met, so their order does not rest on their labels.
    let mut numbered = BTreeMap::new();
    for member in &mut selection.members {
        let next = numbered.len();
        member.stratum = *numbered.entry((member.stratum, level_of[code(member)])).or_insert(next);
    }
}

/// The p-value of the layout's rank test, on one value for each place.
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

pub(super) fn differs(layout: &Layout, values: &[f64]) -> bool {
    rank_test(layout, values) < DIFFERS_BELOW
}
