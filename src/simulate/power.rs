//! Estimates power on the user's own data, by splitting the samples at random and planting fold changes in one
//! half.

use rand::seq::SliceRandom;

use serde::{Deserialize, Serialize};

use super::draws::multinomial;
use super::rules::{FindingCounts, LEVELS, tally};
use crate::analysis::Spec;
use crate::analysis::rediscovery::usual_sizes;
use crate::design::Refusal;
use crate::numeric::Sorted;
use crate::numeric::random::{Purpose, stream};
use crate::prepare::Rarefy;
use crate::stats::{Groups, Layout, Tester, ValueKind};
use crate::study::{Kind, Rank, Sparse, Study};

/// The settings of a power simulation.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Planting {
    /// The numbers of samples per group to try. If there are none, a few are chosen that the study allows.
    pub sizes: Vec<usize>,
    /// Half of the markers are multiplied by this fold change, and the other half are divided by it.
    pub fold: f64,
    pub markers: usize,
    pub runs: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Power {
    pub planting: Planting,
    pub rank: Rank,
    /// Whether the table holds counts, in which case the reads are drawn again after planting.
    pub has_reads: bool,
    /// A row for each independent sample, over the tested features.
    pub samples: Sparse,
    /// Each sample's total over all features, tested or not.
    totals: Vec<f64>,
    seed: u32,
}

impl Power {
    /// # Errors
    /// Fails if a size is beyond the samples at hand.
    pub fn new(study: &Study, spec: &Spec, mut planting: Planting) -> Result<Self, Refusal> {
        let mut spec = spec.clone();
        spec.preparation.rarefy = Rarefy::None;
        spec.preparation.calibrate = false;
        let community = spec.community(study)?;
        let mut independent: Vec<usize> = (0..community.samples.len()).collect();
        independent
            .sort_by_key(|&sample| (community.samples[sample].subject, community.samples[sample].group));
        independent
            .dedup_by_key(|sample| (community.samples[*sample].subject, community.samples[*sample].group));
        let values = community.values.some_columns(&independent);
        let is_tested = |&row: &usize| {
            values.cells(row).len() as f64
                >= (spec.preparation.min_prevalence * independent.len() as f64).max(1.0)
        };
        let tested = values.some_rows(&(0..values.height()).filter(is_tested).collect::<Vec<_>>());

        let most = independent.len() / 2;
        if planting.sizes.is_empty() {
            planting.sizes = [usual_sizes(most), vec![most]].concat();
        }
        if planting.sizes.iter().any(|&size| size > most) {
            return Err(Refusal::SplitSize(independent.len()));
        }
        Refusal::unless([
            (
                planting.sizes.len() <= 12 && planting.sizes.iter().all(|&size| size >= 2),
                "give up to 12 sizes, each at least 2 a group",
            ),
            ((1.0..=1000.0).contains(&planting.fold), "the fold change is from 1 to 1,000"),
            (
                (1..=tested.height()).contains(&planting.markers),
                "the markers are at least 1, and at most the tested features",
            ),
            ((1..=10_000).contains(&planting.runs), "there can be 1 to 10,000 runs"),
        ])?;
        let totals = values.totals();
        let has_reads = study.kind == Kind::Counts;
        Ok(Self {
            planting,
            rank: community.rank,
            has_reads,
            samples: tested.transposed(),
            totals,
            seed: spec.seed,
        })
    }

    /// Counts the pieces of work that can run in parallel: one for each run at each size.
    pub fn pieces(&self) -> usize {
        self.planting.sizes.len() * self.planting.runs
    }

    /// Forgets the values, and keeps the numbers of samples and features.
    pub fn drop_inputs(&mut self) {
        self.samples.update(|_, _| 0.0);
    }

    /// Simulates one study and counts what each rule finds in it.
    pub fn run(&self, piece: usize) -> FindingCounts {
        let Planting { sizes, fold, markers, .. } = &self.planting;
        let size = sizes[piece % sizes.len()];
        let features = self.samples.width();
        let random =
            &mut stream(self.seed, Purpose::Power, (size as u64) << 32 | (piece / sizes.len()) as u64);
        let mut drawn = |among: usize, count: usize| {
            (0..among).collect::<Vec<_>>().partial_shuffle(random, count).0.to_vec()
        };
        let planted = drawn(features, *markers);
        let samples = drawn(self.samples.height(), 2 * size);
        let mut folds = vec![None; features];
        planted
            .into_iter()
            .zip([*fold, fold.recip()].into_iter().cycle())
            .for_each(|(feature, fold)| folds[feature] = Some(fold));

        let mut proportions = vec![[Vec::new(), Vec::new()]; features];
        for (place, sample) in samples.into_iter().enumerate() {
            let group = place / size;
            let depth = self.totals[sample];
            let (present, values) = self.samples.row(sample);
            let fold_of = |feature: u32| folds[feature as usize].filter(|_| group == 0).unwrap_or(1.0);
            let mut amounts: Vec<f64> =
                present.iter().zip(values).map(|(&feature, value)| value * fold_of(feature)).collect();
            let mut total = depth - self.samples.row_total(sample) + amounts.iter().sum::<f64>();
            // Both groups' reads are drawn again, or only one would gain zeros.
            if self.has_reads {
                amounts = multinomial(amounts, total, depth, random);
                total = depth;
            }
            present
                .iter()
                .zip(amounts)
                .for_each(|(&feature, amount)| proportions[feature as usize][group].push(amount / total));
        }
        let tester = Tester::new(&Layout::plain(size, size), ValueKind::Amounts, 1.0 - LEVELS[0]);
        let test = |[test, reference]: &[Vec<f64>; 2]| {
            tester.of_groups(Groups {
                test: Sorted::padded(test, size),
                reference: Sorted::padded(reference, size),
            })
        };
        tally(&proportions.iter().map(test).collect::<Vec<_>>(), |feature| folds[feature].is_some())
    }
}
