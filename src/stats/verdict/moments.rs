//! The mean and the variance of each score's weighted sum over all labellings, by formula.

use super::Shuffles;
use super::scores::{SCORES, Scored};

/// Of one score's weighted sum.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    pub mean: f64,
    pub variance: f64,
}

/// The sum and the sum of squares of each score.
#[derive(Clone, Copy, Default)]
struct Sums {
    is_used: bool,
    values: [f64; SCORES],
    squares: [f64; SCORES],
}

impl Sums {
    fn add(&mut self, scores: [f64; SCORES]) {
        self.is_used = true;
        self.values = std::array::from_fn(|score| self.values[score] + scores[score]);
        self.squares = std::array::from_fn(|score| self.squares[score] + scores[score] * scores[score]);
    }

    /// The variance among `count` values, of which those never added are 0. Equal integers give exactly 0.
    fn variances(&self, count: f64) -> [f64; SCORES] {
        let per_pair = 1.0 / (count * (count - 1.0)).max(1.0);
        std::array::from_fn(|score| {
            (count * self.squares[score] - self.values[score] * self.values[score]) * per_pair
        })
    }
}

/// Takes the moments of one feature after another, at a cost that follows the feature's scored samples.
pub struct MomentSheet {
    /// The sums of the subjects' mean scores. All are empty between features.
    by_block: Vec<Sums>,
    used_blocks: Vec<usize>,
}

impl MomentSheet {
    pub fn new(shuffles: &Shuffles) -> Self {
        Self { by_block: vec![Sums::default(); shuffles.blocks.len()], used_blocks: Vec::new() }
    }

    pub fn of(&mut self, shuffles: &Shuffles, rows: &[Scored]) -> [Moments; SCORES] {
        let mut moments = [Moments::default(); SCORES];
        let subject_of = |row: &Scored| shuffles.samples[row.sample as usize].subject as usize;
        for rows in rows.chunk_by(|a, b| subject_of(a) == subject_of(b)) {
            let subject = &shuffles.subjects[subject_of(&rows[0])];
            let means = if subject.samples.len() == 1 {
                rows[0].scores.map(f64::from)
            } else {
                let size = subject.samples.len() as f64;
                let mut within = Sums::default();
                rows.iter().for_each(|row| within.add(row.scores.map(f64::from)));
                for (moments, variance) in moments.iter_mut().zip(within.variances(size)) {
                    moments.variance += subject.unevenness * variance;
                }
                within.values.map(|sum| sum / size)
            };
            if !self.by_block[subject.block].is_used {
                self.used_blocks.push(subject.block);
            }
            self.by_block[subject.block].add(means);
        }
        for index in self.used_blocks.drain(..) {
            let block = &shuffles.blocks[index];
            let sums = std::mem::take(&mut self.by_block[index]);
            let variances = sums.variances(block.subjects);
            for (score, moments) in moments.iter_mut().enumerate() {
                moments.mean += block.mean_weight * sums.values[score];
                moments.variance += block.weight_variance * block.subjects * variances[score];
            }
        }
        moments
    }
}
