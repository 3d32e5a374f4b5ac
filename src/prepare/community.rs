//! Every compared sample with every feature of one rank, which is what diversity is measured on.

use serde::{Deserialize, Serialize};

use super::calibration::calibrate;
use super::composition::Composition;
use super::depth::{Thinning, depth_for_diversity, depth_with_most_reads, thin};
use super::{Calibrated, Feature, Preparation, Preparer, Rarefy, ranks};
use crate::design::{Cohort, Contrast, Design, Member, Notice, Reason, Refusal};
use crate::stats::Layout;
use crate::study::taxonomy::is_remainder;
use crate::study::{Kind, Rank, Sparse, Study};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sample {
    pub id: String,
    /// Its place among the study's samples.
    pub index: usize,
    pub group: usize,
    pub subject: usize,
    /// Labels may be exchanged only within a block, which is a pair or a stratum.
    pub block: usize,
}

/// One contrast, in terms of the community's samples.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommunityContrast {
    pub contrast: Contrast,
    pub layout: Layout,
    /// For each place of the layout, the samples that are averaged to it.
    pub units: Vec<Vec<usize>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Community {
    pub cohort: Cohort,
    /// The cohort's members, in the study's order.
    pub samples: Vec<Sample>,
    pub contrasts: Vec<CommunityContrast>,
    pub rank: Rank,
    pub features: Vec<Feature>,
    /// It has a row for each feature that any sample has.
    pub values: Sparse,
    pub kind: Kind,
    /// This is present if the samples had reads that are not of the community.
    pub removed: Option<super::Removed>,
    /// What the samples were rarefied to, if they were.
    pub depth: Option<f64>,
    /// The places in the study of the samples that had too few reads for that depth.
    pub shallow: Vec<usize>,
    pub calibrated: Option<Calibrated>,
}

impl Community {
    /// Counts are rarefied unless the preparation says never. Of stacked ranks, the finest is taken.
    ///
    /// # Errors
    /// Fails if the settings do not fit the study, or the table has negative values.
    pub fn new(
        study: &Study,
        design: &Design,
        preparation: &Preparation,
        seed: u32,
    ) -> Result<Self, Refusal> {
        if study.table.values.has_negative_values() {
            return Err(Refusal::NegativeValues);
        }
        let rank = ranks(study, preparation.rank)?.last().copied().unwrap_or(Rank::Feature);
        let preparation = Preparation { rank: Some(rank), scale: None, ..preparation.clone() };
        let Preparer { mut cohort, depths, .. } = Preparer::new(study, design, &preparation, seed)?;
        cohort.arrange(study, design, seed)?;

        let depth = match preparation.rarefy {
            _ if study.kind != Kind::Counts => None,
            Rarefy::Auto => Some(depth_for_diversity(&cohort, &depths)),
            Rarefy::Common => Some(depth_with_most_reads(&cohort, &depths)),
            Rarefy::Depth(depth) => Some(depth),
            Rarefy::None => None,
        };
        let is_shallow = |sample: usize| depth.is_some_and(|depth| depths[sample] < depth);
        let shallow = cohort.samples().into_iter().filter(|&sample| is_shallow(sample)).collect();
        if let Some(depth) = depth {
            cohort.retain(study, Reason::TooShallow { depth }, |member| !is_shallow(member.sample))?;
            cohort.drop_unmatched(study, design)?;
        }
        let mut members = cohort.members.clone();
        members.sort_unstable_by_key(|member| member.sample);
        let indices: Vec<usize> = members.iter().map(|member| member.sample).collect();

        let mut compositions = [Composition::new(study, rank, &indices)];
        if let Some(depth) = depth {
            let before: Vec<f64> = indices.iter().map(|&sample| depths[sample]).collect();
            let thinning = Thinning { after: vec![depth; before.len()], before };
            thin(&indices, &mut compositions, &thinning, seed);
        }
        let calibrated =
            preparation.calibrate.then(|| calibrate(study, &indices, &mut compositions)).flatten();
        let [Composition { features, values, .. }] = compositions;
        let is_seen =
            |(row, feature): &(usize, Feature)| values.cells(*row).len() > 0 && !is_remainder(&feature.name);
        let (rows, features): (Vec<usize>, Vec<Feature>) =
            features.into_iter().enumerate().filter(is_seen).unzip();

        let sample = |member: &Member| Sample {
            id: study.table.samples[member.sample].clone(),
            index: member.sample,
            group: member.group,
            subject: member.subject,
            block: cohort.block_of(member),
        };
        Ok(Self {
            samples: members.iter().map(sample).collect(),
            contrasts: contrasts(study, design, &mut cohort, &indices),
            values: values.some_rows(&rows),
            kind: study.kind,
            removed: None,
            cohort,
            rank,
            features,
            depth,
            shallow,
            calibrated,
        })
    }

    /// The groups' labels, with the reference first.
    pub fn groups(&self) -> &[String] {
        &self.cohort.grouping.groups
    }

    /// For each subject of one group, the places of its samples among [`Self::samples`].
    pub fn units_of(&self, group: usize) -> Vec<Vec<usize>> {
        let place = |member: &Member| self.samples.partition_point(|own| own.index < member.sample);
        self.cohort
            .units()
            .filter(|unit| unit[0].group == group)
            .map(|unit| unit.iter().map(place).collect())
            .collect()
    }

    /// Forgets the table, and keeps what it takes to word and draw results.
    pub fn drop_inputs(&mut self) {
        self.features = Vec::new();
        self.values = Sparse::new(self.samples.len());
    }

    /// Each sample's shares, with a row for each sample.
    pub fn shares(&self) -> Sparse {
        let totals = self.values.totals();
        let mut shares = self.values.clone();
        shares.update(|sample, value| value / totals[sample]);
        shares.transposed()
    }

    /// What to add before a log: so many reads, or as many times the smallest value where there are no reads.
    pub fn offset(&self, reads: f64) -> f64 {
        if self.kind == Kind::Counts {
            return reads;
        }
        // A smaller offset would make the ratio of a large value to it overflow.
        (reads * self.values.values().iter().copied().fold(f64::INFINITY, f64::min)).max(1e-150)
    }
}

/// A contrast whose groups share no block is passed over, with a notice to the cohort.
fn contrasts(
    study: &Study,
    design: &Design,
    cohort: &mut Cohort,
    samples: &[usize],
) -> Vec<CommunityContrast> {
    let mut contrasts = Vec::new();
    for pair in cohort.grouping.pairs.clone() {
        let contrast = cohort.grouping.contrast(pair);
        let mut two_groups = cohort.of_pair(pair);
        match two_groups.drop_unmatched(study, design) {
            Err(refusal) => cohort.notices.push(Notice::ContrastSkipped { contrast, refusal }),
            Ok(()) => {
                let place = |member: &Member| samples.partition_point(|&own| own < member.sample);
                let units = two_groups.units().map(|unit| unit.iter().map(place).collect()).collect();
                contrasts.push(CommunityContrast { contrast, layout: two_groups.layout(), units });
            }
        }
    }
    contrasts
}
