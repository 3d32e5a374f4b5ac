//! Negative binomial features, as the HLE-CI paper draws them.

use rand::RngExt;
use rand_distr::{Binomial, Distribution, Exp1, Gamma, Poisson};

use crate::numeric::random::Stream;

/// Walking the distribution takes a step for each count, so it serves only up to so many steps a draw.
const MOST_STEPS: f64 = 12.0;

/// Failures before so many successes.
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
        // Sums of exponentials are sorted uniforms, so one walk up the distribution inverts them all.
        let mut sum = 0.0;
        let mut spaced = || {
            sum += random.sample::<f64, _>(Exp1);
            sum
        };
        let mut draws: Vec<f64> = (0..size).map(|_| spaced()).collect();
        mass *= spaced();
        let mut count = 0.0;
        let mut reached = mass;
        for draw in &mut draws {
            while reached < *draw && reached + mass > reached {
                mass *= (count + successes) / (count + 1.0) * failure;
                (count, reached) = (count + 1.0, reached + mass);
            }
            *draw = count;
        }
        draws
    }
}

/// Two groups from one distribution, in no useful order, drawn again while all values are equal.
pub fn null_feature(size: usize, random: &mut Stream) -> [Vec<f64>; 2] {
    loop {
        let law = NegativeBinomial {
            successes: f64::from(random.random_range(1..=9_u32)),
            probability: 1.0 - random.random::<f64>(),
        };
        let groups = [(); 2].map(|()| law.sample(size, random));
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
        (left, total) = (left - drawn, total - amount);
        drawn as f64
    };
    amounts.into_iter().map(draw).collect()
}
