//! The scores that one feature gives its samples. They never depend on the labels.

use serde::{Deserialize, Serialize};

use super::Shuffles;

/// What a feature's values are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// Counts, shares or loads. They are never negative, and the feature is present where they are not zero.
    Amounts,
    /// Logs to base 2, such as log-ratios. Where the feature is present is given beside them.
    Logs,
    /// Values of any sign on an unknown scale. They have no presence, and only their ranks are used.
    Signed,
}

/// A way to score a sample. A *carrier* is a sample that has the feature. Ranks and medians are within the stratum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Score {
    /// `x / (x + 2m)`, where `m` is the carriers' median. It follows the log of typical amounts, and levels off so
    /// that neither an outlier nor the gap between absence and a trace counts for much.
    Amount,
    /// The mid-rank among all samples, as in the Mann-Whitney test.
    Rank,
    /// 1 for a carrier, else 0.
    Presence,
    /// A carrier's mid-rank less the carriers' mean, else 0.
    Carriers,
}

pub const SCORES: usize = 4;

impl Score {
    /// In the order of every array of scores.
    pub const ALL: [Self; SCORES] = [Self::Amount, Self::Rank, Self::Presence, Self::Carriers];

    /// What is taken off the score's |z|. The amount is the best single score, and the others are there for the
    /// changes that it misses, so they must beat it clearly.
    pub fn handicap(self) -> f32 {
        if self == Self::Amount { 0.0 } else { 0.25 }
    }
}

/// The amount's score is one half at this multiple of the carriers' median.
const HALF_SATURATION: f64 = 2.0;

/// One sample of one feature. A sample that is not listed scores 0 throughout.
#[derive(Debug, Clone, Copy)]
pub struct Scored {
    pub sample: u32,
    /// In units of [`Shuffles::score_unit`].
    pub scores: [i16; SCORES],
    is_carrier: bool,
    value: f64,
}

/// Scores one feature after another, reusing its memory.
#[derive(Default)]
pub struct ScoreSheet {
    rows: Vec<Scored>,
    order: Vec<SortKey>,
}

impl ScoreSheet {
    /// The scored samples, ascending. The arguments are those of [`super::Scorer::score`].
    pub fn fill(
        &mut self,
        shuffles: &Shuffles,
        measure: Measure,
        places: &[u32],
        values: &[f64],
        present: &[u32],
    ) -> &[Scored] {
        let row = |sample, value, is_carrier| Scored { sample, scores: [0; SCORES], is_carrier, value };
        let listed = places.iter().copied().zip(values.iter().copied());
        self.rows.clear();
        if measure == Measure::Amounts {
            let carriers = listed.filter(|&(_, value)| value > 0.0);
            self.rows.extend(carriers.map(|(sample, value)| row(sample, value, true)));
        } else {
            self.rows.extend((0..shuffles.samples.len() as u32).map(|sample| row(sample, 0.0, false)));
            listed.for_each(|(sample, value)| self.rows[sample as usize].value = value);
        }
        if measure == Measure::Logs {
            present.iter().for_each(|&sample| self.rows[sample as usize].is_carrier = true);
        }

        self.order.clear();
        self.order.extend(self.rows.iter().enumerate().map(|(index, row)| {
            SortKey::new(shuffles.samples[row.sample as usize].stratum, row.value, index)
        }));
        self.order.sort_unstable();
        for stratum in self.order.chunk_by(|a, b| a.stratum() == b.stratum()) {
            let size = shuffles.stratum_sizes[stratum[0].stratum()];
            score_stratum(&mut self.rows, stratum, size, measure, shuffles.score_unit);
        }
        &self.rows
    }
}

/// `order` lists the stratum's rows by rising value. Its other samples are zeros, which lie below them all.
fn score_stratum(rows: &mut [Scored], order: &[SortKey], size: u32, measure: Measure, unit: f64) {
    let mut carriers = 0;
    let mut carrier_ranks = 0.0;
    for_each_rank(order, size, |row, rank| {
        if rows[row].is_carrier {
            carriers += 1;
            carrier_ranks += rank;
        }
    });
    let mean_carrier_rank = carrier_ranks / carriers.max(1) as f64;
    let median = carrier_median(rows, order, carriers);
    // Dividing by the size gives each stratum the weight that it has in van Elteren's test.
    let rank_unit = unit / f64::from(size + 1);
    for_each_rank(order, size, |row, rank| {
        let row = &mut rows[row];
        let amount = match (measure, median) {
            (Measure::Amounts, Some(median)) => unit / (1.0 + HALF_SATURATION * (median / row.value)),
            (Measure::Logs, Some(median)) => unit / (1.0 + HALF_SATURATION * (median - row.value).exp2()),
            _ => 0.0,
        };
        let presence = if row.is_carrier { unit } else { 0.0 };
        let among_carriers = if row.is_carrier { (rank - mean_carrier_rank) * rank_unit } else { 0.0 };
        row.scores = [amount as i16, (rank * rank_unit) as i16, presence as i16, among_carriers as i16];
    });
}

/// Visits each row with its mid-rank less that of the unlisted zeros, which therefore keep a score of 0.
fn for_each_rank(order: &[SortKey], size: u32, mut visit: impl FnMut(usize, f64)) {
    let mut below = (f64::from(size) - order.len() as f64) / 2.0;
    for ties in order.chunk_by(|a, b| a.ties_with(*b)) {
        let count = f64::from(ties.len() as u32);
        ties.iter().for_each(|key| visit(key.row(), below + count / 2.0));
        below += count;
    }
}

fn carrier_median(rows: &[Scored], order: &[SortKey], carriers: usize) -> Option<f64> {
    let mut ascending = order.iter().map(|key| &rows[key.row()]).filter(|row| row.is_carrier);
    let lower = ascending.nth(carriers.checked_sub(1)? / 2)?.value;
    let upper = if carriers.is_multiple_of(2) { ascending.next()?.value } else { lower };
    Some(lower.midpoint(upper))
}

/// A stratum, a value and a row in one integer, which sorts without branches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey(u128);

impl SortKey {
    fn new(stratum: u32, value: f64, row: usize) -> Self {
        // Adding zero turns -0 into 0. The flips make the bits of floats rise with their values.
        let bits = (value + 0.0).to_bits();
        let rising = if value < 0.0 { !bits } else { bits | 1 << 63 };
        Self(u128::from(stratum) << 96 | u128::from(rising) << 32 | row as u128)
    }

    fn stratum(self) -> usize {
        (self.0 >> 96) as usize
    }

    fn row(self) -> usize {
        self.0 as u32 as usize
    }

    fn ties_with(self, other: Self) -> bool {
        self.0 >> 32 == other.0 >> 32
    }
}
