//! The kernel: one feature's scores times the matrix of labellings, eight labellings at a time.
//!
//! The sums are exact integers. What follows them is single IEEE operations in a fixed order, the same for the true
//! labels as for a shuffle, so equal sums give equal evidence on every platform.

use serde::{Deserialize, Serialize};
use wide::bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::moments::{MomentSheet, Moments};
use super::scores::{SCORES, ScoreSheet, Scored};
use super::shuffles::LANES;
use super::{Chance, Measure, Score, Shuffles};

/// How strongly one feature differs under the true labels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The largest |z| less its score's handicap, and at least 0.
    pub strength: f32,
    /// 1 if the winning score is higher in the test group, -1 if it is lower, and 0 if the strength is 0.
    pub sign: i8,
    /// The score that gave the strength.
    pub winner: Score,
    z: [f32; SCORES],
}

impl Evidence {
    /// The test group's sum of a score, in standard deviations of its shuffles. It is 0 if the score does not vary.
    pub fn z(&self, score: Score) -> f32 {
        self.z[score as usize]
    }

    fn from_first_lane(z: [f32x4; SCORES]) -> Self {
        let strongest = Strongest::of(z);
        let strength = strongest.strength.to_array()[0];
        let direction = if strongest.is_higher.to_array()[0] == 1 { 1.0 } else { -1.0 };
        let z = z.map(|lanes| lanes.to_array()[0]);
        let gives_strength = |score: &Score| direction * z[*score as usize] - score.handicap() == strength;
        Self {
            strength,
            sign: if strength > 0.0 { direction as i8 } else { 0 },
            winner: Score::ALL.into_iter().find(gives_strength).unwrap_or(Score::Amount),
            z,
        }
    }
}

/// Scores one batch of features, and pools what the shuffles make of them.
pub struct Scorer<'a> {
    shuffles: &'a Shuffles,
    measure: Measure,
    scores: ScoreSheet,
    moments: MomentSheet,
    terms: Vec<Term<'a>>,
    /// For each labelling, the histogram's cell that the current feature falls in.
    cells: Vec<[i32; 4]>,
    chance: Chance,
}

impl<'a> Scorer<'a> {
    pub fn new(shuffles: &'a Shuffles, measure: Measure) -> Self {
        Self {
            shuffles,
            measure,
            scores: ScoreSheet::default(),
            moments: MomentSheet::new(shuffles),
            terms: Vec::new(),
            cells: Vec::new(),
            chance: Chance::new(shuffles),
        }
    }

    /// Scores one feature from its finite `values` at the ascending `places`. Every other value is 0.
    ///
    /// A place here is a sample, in the layout's order and before any repeats are averaged. `present` lists the
    /// samples that have the feature, and is read only for [`Measure::Logs`].
    pub fn score(&mut self, places: &[u32], values: &[f64], present: &[u32]) -> Evidence {
        let rows = self.scores.fill(self.shuffles, self.measure, places, values, present);
        let scales = self.moments.of(self.shuffles, rows).map(Standardiser::new);
        self.terms.clear();
        self.terms.extend(rows.chunks(2).map(|rows| Term::new(self.shuffles, rows)));

        let standardised = |sums: [i32x4; SCORES]| std::array::from_fn(|score| scales[score].z(sums[score]));
        let labellings = self.shuffles.labellings();
        let mut true_z = [f32x4::ZERO; SCORES];
        self.cells.clear();
        for group in 0..labellings.div_ceil(LANES) {
            let z = weighted_sums(&self.terms, group).map(standardised);
            if group == 0 {
                true_z = z[0];
            }
            for strongest in z.map(Strongest::of) {
                self.cells.push(Chance::cells(strongest.strength, strongest.is_higher).to_array());
            }
        }
        self.chance.add_feature(&self.cells.as_flattened()[1..labellings]);
        Evidence::from_first_lane(true_z)
    }

    /// The pooled evidence of the shuffles, for all features scored.
    pub fn finish(self) -> Chance {
        self.chance
    }
}

/// Two samples, since one SIMD instruction multiplies 16-bit numbers and adds the products in twos.
struct Term<'a> {
    weights: [&'a [[i16; LANES]]; 2],
    /// For each score, the first and the second sample's value in turn.
    scores: [i16x8; SCORES],
}

impl<'a> Term<'a> {
    /// A sample that is left over is joined by itself with scores of 0.
    fn new(shuffles: &'a Shuffles, rows: &[Scored]) -> Self {
        let first = rows[0].scores;
        let second = rows.get(1).map_or([0; SCORES], |row| row.scores);
        Self {
            weights: [shuffles.weights_of(rows[0].sample), shuffles.weights_of(rows[rows.len() - 1].sample)],
            scores: std::array::from_fn(|score| cast(i32x4::splat(cast([first[score], second[score]])))),
        }
    }
}

/// Each score's sum under the first four and the last four labellings of a group.
fn weighted_sums(terms: &[Term], group: usize) -> [[i32x4; SCORES]; 2] {
    let mut low_sums = [i32x4::ZERO; SCORES];
    let mut high_sums = [i32x4::ZERO; SCORES];
    for term in terms {
        let first = i16x8::from_array(term.weights[0][group]);
        let second = i16x8::from_array(term.weights[1][group]);
        let low = first.interleave_low(second);
        let high = first.interleave_high(second);
        for score in 0..SCORES {
            low_sums[score] += low.dot(term.scores[score]);
            high_sums[score] += high.dot(term.scores[score]);
        }
    }
    [low_sums, high_sums]
}

/// Turns one score's sums into z. The mean's whole part comes off first, while the sum is still exact.
struct Standardiser {
    whole_mean: i32x4,
    rest_of_mean: f32x4,
    per_deviation: f32x4,
}

impl Standardiser {
    fn new(Moments { mean, variance }: Moments) -> Self {
        let whole_mean = mean as i32;
        Self {
            whole_mean: i32x4::splat(whole_mean),
            rest_of_mean: f32x4::splat((mean - f64::from(whole_mean)) as f32),
            per_deviation: f32x4::splat(if variance > 0.0 { (1.0 / variance.sqrt()) as f32 } else { 0.0 }),
        }
    }

    fn z(&self, sums: i32x4) -> f32x4 {
        ((sums - self.whole_mean).round_float() - self.rest_of_mean) * self.per_deviation
    }
}

/// The evidence under four labellings.
struct Strongest {
    strength: f32x4,
    /// 1 where the winning score is higher in the test group, else 0.
    is_higher: i32x4,
}

impl Strongest {
    fn of(z: [f32x4; SCORES]) -> Self {
        let mut higher = f32x4::ZERO;
        let mut lower = f32x4::ZERO;
        for (z, score) in z.into_iter().zip(Score::ALL) {
            let handicap = f32x4::splat(score.handicap());
            higher = higher.fast_max(z - handicap);
            lower = lower.fast_max(-z - handicap);
        }
        let is_higher: i32x4 = cast(higher.simd_gt(lower));
        // Adding zero turns -0 into 0, as platforms differ in which of the two is the larger.
        Self { strength: higher.fast_max(lower) + f32x4::ZERO, is_higher: is_higher & i32x4::ONE }
    }
}
