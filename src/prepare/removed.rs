//! The record of the reads that were taken out because they are not of the community.

use serde::{Deserialize, Serialize};

use super::{Feature, Filtered, PreparedContrast};
use crate::design::{Cohort, Design, GroupPair, Member};
use crate::numeric::vector::mean;
use crate::stats::{Observed, Test, Tester, ValueKind};
use crate::study::{Origin, Removal, Study};

/// The level of the test that says whether the removed share differs between the groups.
const DIFFERS_AT: f64 = 0.05;

/// What was removed from the compared samples.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Removed {
    /// The groups' labels, with the reference first.
    pub groups: Vec<String>,
    /// There is at least one part.
    pub parts: Vec<RemovedPart>,
    /// Whether the share of all parts together differs between two compared groups, by the design's rank test.
    pub differs: bool,
    /// Whether the table holds shares, which were brought back to their whole.
    pub is_rescaled: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RemovedPart {
    pub origin: Origin,
    /// How many rows of the table have this origin.
    pub rows: usize,
    /// The short name of the most abundant of those rows.
    pub largest: String,
    /// Its mean share of a sample in each group. This is empty for a table with negative values.
    pub shares: Vec<f64>,
}

/// A removal, with the study that it was made from and the design that is applied to it.
pub(super) struct Recorder<'a> {
    pub original: &'a Study,
    pub removal: &'a Removal,
    pub design: &'a Design,
}

impl Recorder<'_> {
    /// Tells a contrast what was removed, and lists the removed rows among the features that were not tested.
    pub fn add_to(&self, prepared: &mut PreparedContrast) {
        // A model's cohort holds the other groups too.
        let grouping = &prepared.cohort.grouping;
        let pair = grouping.pairs.iter().find(|&&pair| grouping.contrast(pair) == prepared.contrast);
        prepared.features.removed = pair.and_then(|&pair| self.among(&prepared.cohort.of_pair(pair)));
        for &(row, origin) in &self.removal.rows {
            let feature = self.feature(row);
            let is_denominator = prepared.scale.denominator.as_ref() == Some(&feature);
            let reason = if is_denominator { Filtered::Denominator } else { Filtered::Removed(origin) };
            prepared.features.filtered.push((feature, reason));
        }
    }

    /// Gives None if the cohort's samples had nothing to remove.
    pub fn among(&self, cohort: &Cohort) -> Option<Removed> {
        let parts: Vec<RemovedPart> =
            Origin::ALL.into_iter().filter_map(|origin| self.part(origin, cohort)).collect();
        (!parts.is_empty()).then(|| Removed {
            groups: cohort.grouping.groups.clone(),
            differs: cohort.grouping.pairs.iter().any(|&pair| self.differs(cohort, pair)),
            is_rescaled: self.removal.factors.is_some(),
            parts,
        })
    }

    fn feature(&self, row: usize) -> Feature {
        let Study { table, taxonomy, .. } = self.original;
        Feature {
            name: table.features[row].clone(),
            lineage: taxonomy.lineage(row).to_owned(),
            rank: taxonomy.rank(row),
        }
    }

    fn part(&self, origin: Origin, cohort: &Cohort) -> Option<RemovedPart> {
        let Study { table, taxonomy, .. } = self.original;
        let rows = self.removal.rows.iter().filter(|(_, own)| *own == origin).map(|&(row, _)| row);
        // Of stacked ranks the finest names the host best: "Homo sapiens" says more than "Eukaryota".
        let largest = rows.clone().max_by(|&a, &b| {
            let by_rank = taxonomy.rank(a).cmp(&taxonomy.rank(b));
            by_rank.then_with(|| table.values.row_total(a).total_cmp(&table.values.row_total(b)))
        })?;
        let mut shares = Vec::new();
        if let Some((_, by_sample)) = self.removal.shares.iter().find(|(own, _)| *own == origin) {
            for group in 0..cohort.grouping.groups.len() {
                let members = cohort.members.iter().filter(|member| member.group == group);
                shares.push(mean(&members.map(|member| by_sample[member.sample]).collect::<Vec<_>>()));
            }
        }
        let occurs = self.removal.shares.is_empty() || shares.iter().any(|&share| share > 0.0);
        occurs.then(|| RemovedPart {
            origin,
            rows: rows.count(),
            largest: self.feature(largest).short_name(),
            shares,
        })
    }

    fn differs(&self, cohort: &Cohort, pair: GroupPair) -> bool {
        let mut two_groups = cohort.of_pair(pair);
        if two_groups.drop_unmatched(self.original, self.design).is_err() {
            return false;
        }
        let of_member = |member: &Member| {
            self.removal.shares.iter().map(|(_, shares)| shares[member.sample]).sum::<f64>()
        };
        let of_unit = |unit: &[Member]| mean(&unit.iter().map(of_member).collect::<Vec<_>>());
        let shares: Vec<f64> = two_groups.units().map(of_unit).collect();
        let tester = Tester::new(&two_groups.layout(), ValueKind::Amounts, 1.0 - DIFFERS_AT);
        tester.run(&Observed::of_dense(&shares)).p_value(Test::Mwu).is_ok_and(|p| p <= DIFFERS_AT)
    }
}
