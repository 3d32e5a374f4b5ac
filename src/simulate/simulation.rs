//! The HLE-CI paper's experiments: false positives under the null, and rare markers among null features.

use serde::{Deserialize, Serialize};

use super::draws::{null_feature, poisson};
use super::published;
use super::rules::{ADJUSTED, FindingCounts, LEVELS, TestedFeature, tally};
use crate::design::Refusal;
use crate::numeric::random::{Purpose, Stream, stream};
use crate::numeric::{Pairs, Sorted};
use crate::stats::{Groups, Layout, Tester, ValueKind};

/// A null simulation is split into pieces of this many features, so that they can run in parallel.
const FEATURES_PER_PIECE: usize = 2000;
/// This many features are run to estimate how long the whole simulation will take.
const PROBED_FEATURES: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Simulation {
    /// The numbers of samples per group to try.
    pub sizes: Vec<usize>,
    pub features: usize,
    /// The markers to plant. Without them, no feature has a true difference and there is one run.
    pub markers: Option<Markers>,
    pub seed: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Markers {
    pub count: usize,
    /// The amount added to the test group, as a fraction of the feature's pseudo-median.
    pub shift: f64,
    /// Whether to add Poisson counts whose mean is the shift. The HLE-CI paper adds the shift itself, as a
    /// constant.
    pub whole_counts: bool,
    pub runs: usize,
}

impl Simulation {
    /// Returns the settings behind one of the HLE-CI paper's tables, numbered from 1 to 4.
    pub fn of_table(table: usize, seed: u32) -> Self {
        let markers = table.checked_sub(2).map(|index| Markers {
            count: 10,
            shift: published::SHIFTS[index],
            whole_counts: false,
            runs: 100,
        });
        Self {
            sizes: published::SIZES.into(),
            features: if markers.is_some() { 1000 } else { published::NULL_FEATURES },
            markers,
            seed,
        }
    }

    /// # Errors
    /// Names the setting that is out of range.
    pub fn check(&self) -> Result<(), Refusal> {
        let Markers { count, shift, runs, .. } =
            self.markers.unwrap_or(Markers { count: 1, shift: 0.0, whole_counts: false, runs: 1 });
        Refusal::unless([
            (
                (1..=12).contains(&self.sizes.len())
                    && self.sizes.iter().all(|size| (2..=10_000).contains(size)),
                "give 1 to 12 sizes, each from 2 to 10,000 a group",
            ),
            (
                (1..=if self.markers.is_some() { 200_000 } else { 10_000_000 }).contains(&self.features),
                "there can be 1 to 10,000,000 null features, or up to 200,000 with markers",
            ),
            ((1..=self.features).contains(&count), "the markers are at least 1, and at most the features"),
            ((0.0..=10.0).contains(&shift), "the shift is a fraction from 0 to 10, such as 0.25"),
            ((1..=10_000).contains(&runs), "there can be 1 to 10,000 runs"),
        ])
    }

    pub fn pieces(&self) -> usize {
        self.sizes.len()
            * self.markers.map_or(self.features.div_ceil(FEATURES_PER_PIECE), |markers| markers.runs)
    }

    /// Counts the features in a piece. The last piece of a null simulation may be short.
    pub fn features_in(&self, piece: usize) -> usize {
        if self.markers.is_some() {
            self.features
        } else {
            FEATURES_PER_PIECE.min(self.features - piece / self.sizes.len() * FEATURES_PER_PIECE)
        }
    }

    /// Runs a few features of each size. Returns how many times as long the whole would take.
    pub fn probe(&self) -> f64 {
        let small = Self { features: PROBED_FEATURES, markers: None, ..self.clone() };
        (0..small.pieces()).for_each(|piece| drop(std::hint::black_box(small.run(piece))));
        self.features as f64 * self.markers.map_or(1, |markers| markers.runs) as f64 / PROBED_FEATURES as f64
    }

    /// A simulation holds no data, so there is nothing to drop.
    pub fn drop_inputs(&mut self) {}

    pub fn run(&self, piece: usize) -> FindingCounts {
        let size = self.sizes[piece % self.sizes.len()];
        let run = piece / self.sizes.len();
        let features = self.draw(
            size,
            self.features_in(piece),
            &mut stream(self.seed, Purpose::Simulation, (size as u64) << 32 | run as u64),
        );
        let mut tallies =
            tally(&features, |feature| self.markers.is_some_and(|markers| feature < markers.count));
        if self.markers.is_none() {
            tallies.small_p_values.extend(ADJUSTED.map(|test| {
                features
                    .iter()
                    .filter_map(|feature| feature.0[test as usize].ok())
                    .filter(|&p| p <= LEVELS[0])
                    .collect()
            }));
        }
        tallies
    }

    /// Draws and tests features. The markers come first.
    pub fn draw(&self, size: usize, features: usize, random: &mut Stream) -> Vec<TestedFeature> {
        let tester = Tester::new(&Layout::plain(size, size), ValueKind::Counts, 1.0 - LEVELS[0]);
        let feature = |index: usize| {
            let [mut test, reference] = null_feature(size, random);
            if let Some(markers) = self.markers.filter(|markers| index < markers.count) {
                let shift = markers.shift
                    * Pairs::walsh_averages(&Sorted::new(&[&*test, &*reference].concat())).quantile(0.5);
                test.iter_mut().for_each(|count| {
                    *count += if markers.whole_counts { poisson(shift, random) } else { shift }
                });
            }
            tester.of_groups(Groups::new(&test, &reference))
        };
        (0..features).map(feature).collect()
    }
}
