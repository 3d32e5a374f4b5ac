//! Random counts for the simulations, including the negative binomial features of the HLE-CI paper.

use rand::RngExt;
use rand_distr::{Binomial, Distribution, Exp1, Gamma, Poisson};

use crate::numeric::random::Stream;

/// Inverting the cumulative distribution takes one step for each possible count. Beyond this many steps a draw, a
/// gamma-Poisson mixture is used instead.
const MOST_STEPS: f64 = 12.0;

/// The distribution of the number of failures before so many successes, each of which has this probability.
#[derive(Debug, Clone, Copy)]
pub struct NegativeBinomial {
    pub successes: f64,
    pub probability: f64,
}

pub fn poisson(mean: f64, random: &mut Stream) -> f64 {
    // Past the sampler's range the noise is below a billionth of the mean.
    Poisson::new(mean).map_or(mean.round(), |counts| counts.sample(random))
}

impl NegativeBinomial {
    /// Draws `size` counts. They may come out in ascending order, so shuffle them if their order matters.
    pub fn sample(self, size: usize, random: &mut Stream) -> Vec<f64> {
        let Self { successes, probability } = self;
        let failure = 1.0 - self.probability;
        let odds = failure / probability;
        let mut mass = probability.powf(successes);
        if (successes + 6.0) * odds > MOST_STEPS * size as f64 || mass < 1e-200 {
            let rates = Gamma::new(successes, odds).ok();
            return (0..size)
                .map(|_| poisson(rates.map_or(0.0, |rates| rates.sample(random)), random))
                .collect();
        }
        // Running sums of exponential draws, divided by one further sum, are sorted uniform draws. One walk up the
        // cumulative distribution therefore inverts them all. The masses are multiplied by that last sum, which
        // saves the divisions.
        let mut sum = 0.0;
        let mut next_sum = || {
            sum += random.sample::<f64, _>(Exp1);
            sum
        };
        let mut draws: Vec<f64> = (0..size).map(|_| next_sum()).collect();
        mass *= next_sum();
        let mut count = 0.0;
        let mut cumulative = mass;
        for draw in &mut draws {
            while cumulative < *draw && cumulative + mass > cumulative {
                mass *= (count + successes) / (count + 1.0) * failure;
                count += 1.0;
                cumulative += mass;
            }
            *draw = count;
        }
        draws
    }
}

/// Draws a feature with no true difference: two groups from one random distribution. A feature whose values are all
/// equal cannot be tested, so it is drawn again.
pub fn null_feature(size: usize, random: &mut Stream) -> [Vec<f64>; 2] {
    loop {
        let distribution = NegativeBinomial {
            successes: f64::from(random.random_range(1..=9_u32)),
            probability: 1.0 - random.random::<f64>(),
        };
        let groups = [(); 2].map(|()| distribution.sample(size, random));
        if groups.iter().flatten().any(|&count| count != groups[0][0]) {
            return groups;
        }
    }
}

/// Shares `reads` out among amounts, which may sum to less than `total`: the rest goes to what is not listed.
pub fn multinomial(
    amounts: impl IntoIterator<Item = f64>,
    mut total: f64,
    reads: f64,
    random: &mut Stream,
) -> Vec<f64> {
    let mut left = reads as u64;
    let draw = |amount: f64| {
        let drawn =
            Binomial::new(left, (amount / total).clamp(0.0, 1.0)).map_or(0, |reads| reads.sample(random));
        left -= drawn;
        total -= amount;
        drawn as f64
    };
    amounts.into_iter().map(draw).collect()
}
