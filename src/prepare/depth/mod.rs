//! Equalising depth. A group that was sequenced deeper shows more rare features, which every test
//! would take for a difference.

mod common;
mod detection;
mod failed;
mod matching;
mod uneven;

use serde::{Deserialize, Serialize};

pub(super) use self::common::{depth_for_diversity, depth_with_most_reads};
pub(super) use self::failed::drop_failed_libraries;
use super::composition::Composition;
use super::relative::{self, Shares};
use super::{Preparer, rarefy};
use crate::design::{Cohort, Reason, Refusal};
use crate::numeric::Sorted;
use crate::numeric::random::{Purpose, Stream, stream};
use crate::numeric::vector::sum;
use crate::stats::Groups;
use crate::study::{Kind, Rank, Sparse, Study};

/// How depth is to be equalised.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Rarefy {
    /// If depth differs between the groups, the deeper samples are thinned to match the others. None is left out.
    Auto,
    /// If depth differs between the groups, every sample is brought to one depth, and those below it are left out.
    Common,
    None,
    /// Every sample is brought to this many reads, and those with fewer are left out.
    Depth(f64),
}

/// What was done about depth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Equalised {
    NotAsked,
    /// Depth differs, and was left so on request.
    Unequal,
    NotNeeded,
    /// Every sample was rarefied to this many reads.
    Rarefied {
        depth: f64,
    },
    /// Each pair was rarefied to its shallower sample.
    Thinned,
    /// Shares below this were set to zero.
    Floored {
        floor: f64,
    },
    /// Each sample was rarefied to the shallower group's depth at its own quantile, which kept this share of the reads.
    Matched {
        reads_kept: f64,
        /// Counts below this were then set to zero, since the table's pipeline reports none. It is at least 1.
        cutoff: f64,
    },
    /// Shares with no whole reads behind them were thinned to matching detection limits.
    LimitsMatched {
        /// In the median sample, no feature is left with a share below this.
        limit: f64,
    },
}

/// Each member's number of reads, before and after thinning.
pub(super) struct Thinning {
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

/// A decision about depth, ready to be applied to each rank.
pub struct DepthPlan {
    pub outcome: Equalised,
    /// What the table's values are taken for.
    kind: Kind,
    thinning: Option<Thinning>,
}

impl DepthPlan {
    /// Decides for an arranged cohort of two groups. A rule with one depth for all leaves out the samples below it.
    pub(super) fn decide(preparer: &Preparer, cohort: &mut Cohort, asked: Rarefy) -> Result<Self, Refusal> {
        let study = preparer.study;
        if preparer.scaling.is_signed {
            return Ok(Self::without_thinning(Equalised::NotAsked, study.kind));
        }
        let samples = cohort.samples();
        let totals: Vec<f64> = samples.iter().map(|&sample| preparer.depths[sample]).collect();
        let is_relative = study.kind != Kind::Counts
            || (asked == Rarefy::Auto && relative::are_parts_per_million(study, &samples, &totals));
        let shares = is_relative.then(|| Shares::new(study, &samples));
        match (asked, shares) {
            (Rarefy::Auto, None) => Ok(Self::matching_reads(study, cohort, totals, Kind::Counts)),
            (Rarefy::Auto, Some(shares)) => {
                let kind = if study.kind == Kind::Counts { Kind::Other } else { study.kind };
                Ok(match shares.reads_beyond_rounding() {
                    Some(reads) => Self::matching_reads(study, cohort, reads, kind),
                    None => Self::matching_limits(cohort, &shares, kind),
                })
            }
            (_, shares) => Self::with_one_depth(preparer, cohort, asked, totals, shares),
        }
    }

    fn without_thinning(outcome: Equalised, kind: Kind) -> Self {
        Self { outcome, kind, thinning: None }
    }

    fn matching_reads(study: &Study, cohort: &Cohort, reads: Vec<f64>, kind: Kind) -> Self {
        if !uneven::in_any_way(cohort, &reads) {
            return Self::without_thinning(Equalised::NotNeeded, kind);
        }
        let after: Vec<f64> = matching::matched_depths(cohort, &reads).into_iter().map(f64::round).collect();
        let cutoff = detection::denoiser_cutoff(&Shares::new(study, &cohort.samples()), &reads);
        let outcome = if cohort.layout().is_paired() && !cohort.has_repeats() && cutoff == 1.0 {
            Equalised::Thinned
        } else {
            Equalised::Matched { reads_kept: sum(&after) / sum(&reads), cutoff }
        };
        Self { outcome, kind, thinning: Some(Thinning { before: reads, after }) }
    }

    fn matching_limits(cohort: &Cohort, shares: &Shares, kind: Kind) -> Self {
        let before = shares.apparent_depths();
        if !shares.has_zeros() || !(shares.rounding_hides_depth() || uneven::in_any_way(cohort, &before)) {
            return Self::without_thinning(Equalised::NotNeeded, kind);
        }
        let after = matching::matched_depths(cohort, &before);
        let outcome = Equalised::LimitsMatched { limit: detection::typical_limit(&after) };
        Self { outcome, kind, thinning: Some(Thinning { before, after }) }
    }

    /// Every rule but [`Rarefy::Auto`]. `shares` is present if the table holds no counts.
    fn with_one_depth(
        preparer: &Preparer,
        cohort: &mut Cohort,
        asked: Rarefy,
        totals: Vec<f64>,
        shares: Option<Shares>,
    ) -> Result<Self, Refusal> {
        let study = preparer.study;
        let kind = study.kind;
        let only = |outcome| Ok(Self::without_thinning(outcome, kind));
        let measure = shares.as_ref().map_or(totals, Shares::smallest);
        match (asked, uneven::in_level(cohort, &measure)) {
            (Rarefy::None, true) => return only(Equalised::Unequal),
            (Rarefy::None, false) => return only(Equalised::NotAsked),
            (Rarefy::Common, false) => return only(Equalised::NotNeeded),
            _ => {}
        }
        let tests = cohort.sizes()[1];
        // A floor leaves false findings where samples vary little, so the reads are rarefied if they can be told.
        let reads = match shares.map(|shares| shares.reads()) {
            None => measure,
            Some(Some(reads)) => reads,
            Some(None) if asked == Rarefy::Common => {
                let floor = relative::floor(&Groups::new(&measure[..tests], &measure[tests..]));
                return only(Equalised::Floored { floor });
            }
            Some(None) => return Err(Refusal::RarefyNeedsCounts),
        };
        let depth = match asked {
            Rarefy::Depth(depth) => depth,
            _ if cohort.layout().is_paired() => {
                let after = common::shallowest_of_subject(cohort, &reads);
                let thinning = Some(Thinning { before: reads, after });
                return Ok(Self { outcome: Equalised::Thinned, kind, thinning });
            }
            _ => common::best_depth(&[&reads[..tests], &reads[tests..]].map(Sorted::new)),
        };
        let mut reads_of = vec![0.0; preparer.depths.len()];
        cohort.members.iter().zip(reads).for_each(|(member, reads)| reads_of[member.sample] = reads);
        cohort.retain(study, Reason::TooShallow { depth }, |member| reads_of[member.sample] >= depth)?;
        cohort.drop_unmatched(study, preparer.design)?;
        let before: Vec<f64> = cohort.members.iter().map(|member| reads_of[member.sample]).collect();
        let thinning = Some(Thinning { after: vec![depth; before.len()], before });
        Ok(Self { outcome: Equalised::Rarefied { depth }, kind, thinning })
    }

    /// `samples` has each member's place in the study.
    pub fn apply(&self, compositions: &mut [Composition], samples: &[usize], seed: u32) {
        match (self.outcome, &self.thinning) {
            (Equalised::Floored { floor }, _) => relative::apply_floor(compositions, self.kind, floor),
            (_, None) => {}
            (Equalised::LimitsMatched { .. }, Some(thinning)) => {
                for composition in compositions {
                    detection::thin_shares(composition, samples, self.kind, thinning, seed);
                }
            }
            (_, Some(thinning)) if self.kind == Kind::Counts => {
                self.thin_counts(compositions, samples, thinning, seed)
            }
            (_, Some(thinning)) => relative::as_counts(compositions, self.kind, thinning, |counts| {
                self.thin_counts(counts, samples, thinning, seed);
            }),
        }
    }

    fn thin_counts(
        &self,
        compositions: &mut [Composition],
        samples: &[usize],
        thinning: &Thinning,
        seed: u32,
    ) {
        thin(samples, compositions, thinning, seed);
        if let Equalised::Matched { cutoff, .. } = self.outcome {
            for composition in compositions {
                composition.values.update(|_, count| if count < cutoff { 0.0 } else { count });
            }
        }
    }
}

/// Each sample has its own draws at each rank, so they do not depend on which other samples are analysed.
fn draws_for(sample: usize, rank: Rank, seed: u32) -> Stream {
    stream(seed, Purpose::Rarefy, (sample as u64) << 8 | rank as u64)
}

/// Rarefies each sample to its depth. Every rank of a sample is thinned by the same fraction.
pub(super) fn thin(samples: &[usize], compositions: &mut [Composition], thinning: &Thinning, seed: u32) {
    for composition in compositions {
        let by_sample = composition.values.transposed();
        let mut thinned = Sparse::new(by_sample.width());
        for (place, total) in composition.totals.iter_mut().enumerate() {
            *total = (thinning.after[place] * (*total / thinning.before[place])).round().min(*total);
            let (features, counts) = by_sample.row(place);
            let random = &mut draws_for(samples[place], composition.rank, seed);
            let kept = rarefy::subsample(counts, *total as u64, random);
            thinned.push_row(features.iter().copied().zip(kept.into_iter().map(|count| count as f64)));
        }
        composition.values = thinned.transposed();
    }
}
