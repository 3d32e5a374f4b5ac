//! From the features' evidence and the shuffles' to false discovery rates and p-values.
//!
//! Higher and lower features are judged apart. Real changes often lean one way, and then many findings in one
//! direction neither pay for chance in the other nor carry weak features of the other along.

use std::f64::consts::{LN_10, PI};

use serde::{Deserialize, Serialize};

use super::chance::{step_of, strength_of};
use super::{Chance, Evidence};

/// A p-value is counted while so many shuffled features reach the strength, and is extrapolated beyond.
const FEWEST_COUNTED: u64 = 20;

/// What the shuffles say of one feature.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Significance {
    /// The least false discovery rate at which it is a marker. It falls with strength within each direction.
    pub q: f64,
    /// The mean number of features as strong and in the same direction, over the shuffles and the true labels.
    pub by_chance: f64,
    /// Minus log10 of [`Self::p`], which rises with strength and stays finite: the height in a volcano plot.
    pub height: f64,
}

impl Significance {
    /// The share of all features, in all labellings, that are as strong in either direction.
    ///
    /// Where random shuffles run out, it goes on falling as a normal tail does. That keeps the strongest features
    /// apart, but is only a guide. No q depends on it.
    pub fn p(&self) -> f64 {
        10_f64.powf(-self.height)
    }
}

/// Judges all features of one contrast, given the merged [`Chance`] of the same features.
pub fn q_values(evidence: &[Evidence], chance: &Chance) -> Vec<Significance> {
    family_q_values(&[(evidence, chance)]).swap_remove(0)
}

/// Judges several contrasts as one family, so that the rate holds for their markers taken together.
///
/// It also holds within each contrast, so that many markers in one cannot carry weak features of another along.
pub fn family_q_values(contrasts: &[(&[Evidence], &Chance)]) -> Vec<Vec<Significance>> {
    let mut family = pooled_q_values(contrasts);
    for (in_family, &contrast) in family.iter_mut().zip(contrasts).filter(|_| contrasts.len() > 1) {
        for (significance, alone) in in_family.iter_mut().zip(&pooled_q_values(&[contrast])[0]) {
            significance.q = significance.q.max(alone.q);
        }
    }
    family
}

fn pooled_q_values(contrasts: &[(&[Evidence], &Chance)]) -> Vec<Vec<Significance>> {
    let tails: Vec<Tails> = contrasts.iter().map(|(evidence, chance)| Tails::new(evidence, chance)).collect();
    let steps = tails.iter().map(|tails| tails.found.len()).max().unwrap_or(0);
    let by_direction = [0, 1].map(|direction| {
        let mut q: f64 = 1.0;
        let at_step = |step| {
            let found: u64 = tails.iter().map(|tails| reaching(&tails.found, step)[direction]).sum();
            let by_chance: f64 = tails.iter().map(|tails| tails.by_chance(step, direction)).sum();
            // The first step holds the features with no direction, which are never markers.
            if step > 0 && found > 0 {
                q = q.min(false_discovery_rate(by_chance, found as f64));
            }
            Threshold { q, by_chance }
        };
        (0..steps).map(at_step).collect::<Vec<Threshold>>()
    });
    let judge = |evidence: &Evidence, tails: &Tails| {
        let Threshold { q, by_chance } = by_direction[direction_of(evidence)][step_of(evidence.strength)];
        Significance { q, by_chance, height: tails.height(evidence.strength) }
    };
    contrasts
        .iter()
        .zip(&tails)
        .map(|((evidence, _), tails)| evidence.iter().map(|evidence| judge(evidence, tails)).collect())
        .collect()
}

/// The mean number of features that chance makes as strong as the weakest markers at this rate, higher or lower.
/// For a family, pass the features of all its contrasts.
pub fn markers_by_chance(evidence: &[Evidence], significance: &[Significance], rate: f64) -> f64 {
    let mut by_direction = [0.0_f64; 2];
    for (evidence, significance) in evidence.iter().zip(significance) {
        if significance.q <= rate {
            let most = &mut by_direction[direction_of(evidence)];
            *most = most.max(significance.by_chance);
        }
    }
    by_direction.iter().sum()
}

/// The rate in one direction. The last factor doubles it for a lone finding, as a two-sided test does, and fades as
/// findings add up. Without it, a study in which nothing differs would have two tries at a marker.
pub(super) fn false_discovery_rate(by_chance: f64, found: f64) -> f64 {
    (by_chance / found * (1.0 + 1.0 / found)).min(1.0)
}

#[derive(Clone, Copy)]
struct Threshold {
    q: f64,
    by_chance: f64,
}

/// For each step of strength, how many lower and higher features of one contrast reach it.
struct Tails {
    /// Under the true labels.
    found: Vec<[u64; 2]>,
    /// Summed over the shuffles.
    shuffled: Vec<[u64; 2]>,
    labellings: f64,
    /// The last step at which p is counted.
    last_counted: usize,
}

impl Tails {
    fn new(evidence: &[Evidence], chance: &Chance) -> Self {
        let steps = evidence.iter().map(|evidence| step_of(evidence.strength) + 1).max().unwrap_or(0);
        let mut found = vec![[0; 2]; steps];
        for evidence in evidence {
            found[step_of(evidence.strength)][direction_of(evidence)] += 1;
        }
        let shuffled = summed_from_the_top(chance.counts().to_vec());
        let well_counted = shuffled.partition_point(|[lower, higher]| lower + higher >= FEWEST_COUNTED);
        Self {
            found: summed_from_the_top(found),
            shuffled,
            labellings: chance.labellings() as f64,
            last_counted: if chance.is_exhaustive() { usize::MAX } else { well_counted.saturating_sub(1) },
        }
    }

    /// The true labels count as one of the labellings, so no finding is ever beyond chance.
    fn by_chance(&self, step: usize, direction: usize) -> f64 {
        let count = reaching(&self.shuffled, step)[direction] + reaching(&self.found, step)[direction];
        count as f64 / self.labellings
    }

    fn height(&self, strength: f32) -> f64 {
        let either_way = |step| self.by_chance(step, 0) + self.by_chance(step, 1);
        let counted = |step| (either_way(0) / either_way(step)).log10();
        if step_of(strength) <= self.last_counted {
            return counted(step_of(strength));
        }
        let fall = ln_normal_tail(strength_of(self.last_counted)) - ln_normal_tail(strength.into());
        counted(self.last_counted) + fall / LN_10
    }
}

fn direction_of(evidence: &Evidence) -> usize {
    usize::from(evidence.sign > 0)
}

fn reaching(tail: &[[u64; 2]], step: usize) -> [u64; 2] {
    tail.get(step).copied().unwrap_or_default()
}

fn summed_from_the_top(mut counts: Vec<[u64; 2]>) -> Vec<[u64; 2]> {
    let mut sums = [0; 2];
    for [lower, higher] in counts.iter_mut().rev() {
        sums = [sums[0] + *lower, sums[1] + *higher];
        *lower = sums[0];
        *higher = sums[1];
    }
    counts
}

/// The log of the normal tail beyond `z`, less a constant. This bound is within 6% of it, and never underflows.
fn ln_normal_tail(z: f64) -> f64 {
    -z * z / 2.0 - (z + (z * z + 8.0 / PI).sqrt()).ln()
}
