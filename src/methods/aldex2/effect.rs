//! ALDEx2's effect sizes, from the instances of two groups.

use rand::seq::SliceRandom;
use statrs::function::gamma::digamma;

use crate::numeric::random::Stream;
use crate::numeric::vector::median;

const MOST_DRAWN: usize = 10_000;

pub const COLUMNS: [&str; 6] =
    ["rab.all", "rab.win.reference", "rab.win.test", "diff.win", "effect", "overlap"];

/// The median difference between the groups, and the values of [`COLUMNS`]. The reference's pool comes first.
pub fn sizes(mut pools: [Vec<f64>; 2], random: &mut Stream) -> (f64, [f64; 6]) {
    let drawn = pools[0].len().min(pools[1].len()).min(MOST_DRAWN);
    let mut differences = |[from, less]: [usize; 2]| -> Vec<f64> {
        let first = pools[from].partial_shuffle(random, drawn).0.to_vec();
        first.into_iter().zip(pools[less].partial_shuffle(random, drawn).0).map(|(a, b)| a - *b).collect()
    };
    let mut between = differences([1, 0]);
    let mut within: Vec<f64> = differences([0, 0])
        .into_iter()
        .zip(differences([1, 1]))
        .map(|(a, b)| if a.abs() < b.abs() { b.abs() } else { a.abs() })
        .collect();
    let mut ratios: Vec<f64> = between
        .iter()
        .zip(&within)
        .map(|(&between, within)| if between == 0.0 { 0.0 } else { between / within })
        .collect();
    let weight = |sign: f64| {
        let count = between.iter().filter(|&&difference| difference * sign > 0.0).count() as f64;
        digamma((count + 0.5).round_ties_even() + 0.5).exp()
    };
    let (negative, positive) = (weight(-1.0), weight(1.0));
    let [reference, test] = pools.each_mut().map(|pool| median(pool));
    let overlap = negative.min(positive) / (negative + positive);
    (
        median(&mut between),
        [median(&mut pools.concat()), reference, test, median(&mut within), median(&mut ratios), overlap],
    )
}
