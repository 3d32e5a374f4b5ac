//! The ROC curve of a classifier, from comparisons between samples that were held out together.
//!
//! Scores from different fits must not be compared. A fit that lacks a test sample leans towards the reference
//! group, so pooled scores give an AUC far below 0.5 where nothing differs. Within one fit, neither of two held-out
//! samples is favoured. This is known as leave-pair-out cross-validation.

use serde::{Deserialize, Serialize};

use super::separability::TIED_WITHIN;

/// Where one test sample stands among the reference samples that it was compared with.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Standing {
    /// So many reference samples scored higher.
    above: u32,
    tied: u32,
    compared: u32,
}

impl Standing {
    /// Adds one comparison. Both scores must come from a fit that has seen neither sample.
    pub fn compare(&mut self, own_score: f64, reference_score: f64) {
        let lead = own_score - reference_score;
        self.above += u32::from(lead < -TIED_WITHIN);
        self.tied += u32::from(lead.abs() <= TIED_WITHIN);
        self.compared += 1;
    }

    pub fn merge(&mut self, other: Self) {
        self.above += other.above;
        self.tied += other.tied;
        self.compared += other.compared;
    }

    /// The false positive rates at which a falling threshold reaches the sample's ties, and has passed them.
    fn span(self) -> [f64; 2] {
        [self.above, self.above + self.tied].map(|count| f64::from(count) / f64::from(self.compared))
    }
}

pub struct Roc {
    /// Each corner has a false and a true positive rate.
    pub corners: Vec<[f64; 2]>,
    /// The chance that a test sample scores higher than a reference sample, where a tie counts half.
    pub area: f64,
}

impl Roc {
    /// Takes the standing of every test sample. Each must have been compared at least once.
    pub fn new(standings: &[Standing]) -> Self {
        let spans: Vec<[f64; 2]> = standings.iter().map(|standing| standing.span()).collect();
        let tests = spans.len() as f64;
        let mut rates = [spans.as_flattened(), &[0.0, 1.0]].concat();
        rates.sort_by(f64::total_cmp);
        rates.dedup();

        let mut corners = Vec::new();
        for rate in rates {
            // The curve climbs evenly through ties, and at once past a sample that has none.
            let passed = |&[start, end]: &[f64; 2]| {
                if start < end {
                    ((rate - start) / (end - start)).clamp(0.0, 1.0)
                } else {
                    f64::from(start < rate)
                }
            };
            let before: f64 = spans.iter().map(passed).sum();
            let at_once = spans.iter().filter(|&&span| span == [rate, rate]).count() as f64;
            corners.extend([[rate, before / tests], [rate, (before + at_once) / tests]]);
        }
        corners.dedup();
        let area = spans.iter().map(|[start, end]| 1.0 - (start + end) / 2.0).sum::<f64>() / tests;
        Self { corners, area }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_steps_at_clear_scores_and_slopes_through_ties() {
        let standing = |score: f64| {
            let mut standing = Standing::default();
            [1.0, 2.0].into_iter().for_each(|reference| standing.compare(score, reference));
            standing
        };
        let roc = Roc::new(&[standing(3.0), standing(1.0)]);
        assert_eq!(roc.corners, [[0.0, 0.0], [0.0, 0.5], [0.5, 0.5], [1.0, 1.0]]);
        assert_eq!(roc.area, 2.5 / 4.0);
    }
}
