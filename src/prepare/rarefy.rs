//! Drawing reads without replacement, in time that follows the features and not the reads.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_distr::{Binomial, Distribution};

use crate::numeric::random::Stream;

/// Keeps exactly `depth` of the reads, each subset being equally likely.
///
/// Keeping each read with one probability gives a uniform subset of nearly the right size. Removing
/// or adding the few reads that are off, uniformly, leaves it uniform.
pub fn subsample(counts: &[f64], depth: u64, random: &mut Stream) -> Vec<u64> {
    let counts: Vec<u64> = counts.iter().map(|&count| count as u64).collect();
    let total: u64 = counts.iter().sum();
    if depth >= total {
        return counts;
    }
    let fraction = depth as f64 / total as f64;
    let draw = |&count: &u64| match count {
        ..=8 => (0..count).filter(|_| random.random::<f64>() < fraction).count() as u64,
        _ => Binomial::new(count, fraction).map_or(0, |binomial| binomial.sample(random)),
    };
    let mut kept: Vec<u64> = counts.iter().map(draw).collect();
    let drawn: u64 = kept.iter().sum();
    if drawn > depth {
        pick(&kept, drawn - depth, random).into_iter().for_each(|feature| kept[feature] -= 1);
    } else {
        let rest: Vec<u64> = counts.iter().zip(&kept).map(|(count, kept)| count - kept).collect();
        pick(&rest, depth - drawn, random).into_iter().for_each(|feature| kept[feature] += 1);
    }
    kept
}

/// The features of `amount` distinct reads. The draws are 64-bit, so they are the same in wasm.
fn pick(counts: &[u64], amount: u64, random: &mut Stream) -> Vec<usize> {
    let total: u64 = counts.iter().sum();
    let mut reads = BTreeSet::new();
    while (reads.len() as u64) < amount {
        reads.insert(random.random_range(0..total));
    }
    let mut feature = 0;
    let mut passed = 0;
    let feature_of = |read: u64| {
        while passed + counts[feature] <= read {
            passed += counts[feature];
            feature += 1;
        }
        feature
    };
    reads.into_iter().map(feature_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::{Purpose, stream};

    #[test]
    fn draws_have_the_hypergeometric_mean_and_variance() {
        let counts = [3.0, 40.0, 157.0];
        let depth = 60;
        let runs = 20_000;
        let draws: Vec<Vec<u64>> =
            (0..runs).map(|run| subsample(&counts, depth, &mut stream(1, Purpose::Rarefy, run))).collect();
        assert!(draws.iter().all(|draw| draw.iter().sum::<u64>() == depth && draw[0] <= 3));
        for (feature, count) in counts.into_iter().enumerate() {
            let share = count / 200.0;
            let mean = 60.0 * share;
            let variance = 60.0 * share * (1.0 - share) * 140.0 / 199.0;
            let moment = |power| {
                draws.iter().map(|draw| (draw[feature] as f64 - mean).powi(power)).sum::<f64>() / runs as f64
            };
            // Each bound is four standard errors.
            assert!(moment(1).abs() < 4.0 * (variance / runs as f64).sqrt());
            assert!((moment(2) / variance - 1.0).abs() < 4.0 * (2.0 / runs as f64).sqrt());
        }
    }
}
