//! The Mann-Whitney, van Elteren, Brunner-Munzel and Mood's median tests, all from one merge of the sorted groups.
//! They are two-sided, and follow SciPy's defaults.

use std::cell::OnceCell;

use super::{Groups, PValue, Undefined, tails};

/// What the rank tests need to know of two groups.
pub struct Ranking {
    test_size: f64,
    reference_size: f64,
    /// Mann-Whitney's U: the number of pairs in which the test value is the larger, where a tie counts a half.
    u: f64,
    /// The sum of `t^3 - t` over runs of `t` equal values.
    tie_term: f64,
    /// Each group's sum of squared placements. A value's placement is how many of the other group lie below it.
    placement_squares: [f64; 2],
    /// How many of each group's values lie above the median of both groups together.
    above_median: [f64; 2],
}

impl Ranking {
    pub fn of(Groups { test, reference }: &Groups) -> Self {
        let a = test.distinct();
        let b = reference.distinct();
        let a_below = test.below();
        let b_below = reference.below();
        let test_size = test.len() as f64;
        let reference_size = reference.len() as f64;
        let mut ranking = Self {
            test_size,
            reference_size,
            u: 0.0,
            tie_term: 0.0,
            placement_squares: [0.0; 2],
            above_median: [0.0; 2],
        };
        // Whatever exceeds the lower of the two middle values exceeds the median.
        let lower_middle = ((test.len() + reference.len() - 1) / 2) as u32;
        let mut i = 0;
        let mut j = 0;
        while i < a.len() || j < b.len() {
            let x = a.get(i).unwrap_or(&f64::INFINITY);
            let y = b.get(j).unwrap_or(&f64::INFINITY);
            let next_i = i + usize::from(x <= y && i < a.len());
            let next_j = j + usize::from(y <= x && j < b.len());
            let copies = [f64::from(a_below[next_i] - a_below[i]), f64::from(b_below[next_j] - b_below[j])];
            let placements =
                [f64::from(b_below[j]) + copies[1] / 2.0, f64::from(a_below[i]) + copies[0] / 2.0];
            let above = f64::from(a_below[i] + b_below[j] > lower_middle);
            let run = copies[0] + copies[1];
            ranking.u += copies[0] * placements[0];
            ranking.tie_term += run * run * run - run;
            for group in 0..2 {
                ranking.placement_squares[group] += copies[group] * placements[group] * placements[group];
                ranking.above_median[group] += copies[group] * above;
            }
            i = next_i;
            j = next_j;
        }
        ranking
    }

    fn u_variance(&self) -> f64 {
        let total = self.test_size + self.reference_size;
        self.test_size * self.reference_size / 12.0 * (total + 1.0 - self.tie_term / (total * (total - 1.0)))
    }

    /// Runs the Mann-Whitney test with corrections for ties and continuity. It is exact when a group has at most 8
    /// values and nothing is tied.
    pub fn mann_whitney(&self, exact: &ExactMannWhitney) -> PValue {
        let pairs = self.test_size * self.reference_size;
        let smaller_u = self.u.min(pairs - self.u);
        if self.test_size.min(self.reference_size) <= 8.0 && self.tie_term == 0.0 {
            return Ok((2.0
                * exact.cdf(self.test_size as usize, self.reference_size as usize)[smaller_u as usize])
                .min(1.0));
        }
        let variance = self.u_variance();
        if variance <= 0.0 {
            return Ok(1.0);
        }
        Ok(tails::normal((pairs / 2.0 - smaller_u - 0.5) / variance.sqrt()))
    }

    pub fn brunner_munzel(&self) -> PValue {
        let test_size = self.test_size;
        let reference_size = self.reference_size;
        if test_size < 2.0 || reference_size < 2.0 {
            return Err(Undefined::TooFewSamples);
        }
        let spread = |squares: f64, sum: f64, size: f64| (size * squares - sum * sum).max(0.0) / (size - 1.0);
        let test = spread(self.placement_squares[0], self.u, test_size);
        let reference =
            spread(self.placement_squares[1], test_size * reference_size - self.u, reference_size);
        if test + reference == 0.0 {
            return Err(Undefined::NoRankVariance);
        }
        let degrees_of_freedom = (test + reference).powi(2)
            / (test * test / (test_size - 1.0) + reference * reference / (reference_size - 1.0));
        Ok(tails::student(
            (self.u - test_size * reference_size / 2.0) / (test + reference).sqrt(),
            degrees_of_freedom,
        ))
    }

    /// Runs Mood's median test, as a chi-squared test with Yates's correction. Values equal to the median count as
    /// below it.
    pub fn mood(&self) -> PValue {
        let total = self.test_size + self.reference_size;
        let above = self.above_median[0] + self.above_median[1];
        if above == 0.0 {
            return Err(Undefined::NothingAboveMedian);
        }
        let excess = ((self.above_median[0] - above * self.test_size / total).abs() - 0.5).max(0.0);
        let variance = self.test_size * self.reference_size * above * (total - above) / total.powi(3);
        Ok(tails::normal(excess / variance.sqrt()))
    }
}

/// Runs the Mann-Whitney test within strata, and weights each stratum by `1 / (size + 1)`. It corrects for ties but
/// not for continuity.
pub fn van_elteren(strata: &[Ranking]) -> f64 {
    let (excess, variance) = strata.iter().fold((0.0, 0.0), |(excess, variance), ranking| {
        let weight = 1.0 / (ranking.test_size + ranking.reference_size + 1.0);
        (
            excess + weight * (ranking.u - ranking.test_size * ranking.reference_size / 2.0),
            variance + weight * weight * ranking.u_variance(),
        )
    });
    if variance > 0.0 { tails::normal(f64::abs(excess) / f64::sqrt(variance)) } else { 1.0 }
}

/// The exact null distribution of U, worked out on first use. It must be reused only for the same two group sizes.
#[derive(Default)]
pub struct ExactMannWhitney(OnceCell<Vec<f64>>);

impl ExactMannWhitney {
    /// Returns `P(U < u)`.
    pub fn below(&self, test_size: usize, reference_size: usize, u: usize) -> f64 {
        let cdf = self.cdf(test_size, reference_size);
        match u.checked_sub(1) {
            None => 0.0,
            Some(at_most) => {
                cdf.get(at_most).copied().unwrap_or_else(|| 1.0 - cdf[test_size * reference_size - u])
            }
        }
    }

    /// Returns `P(U <= u)` for the lower half of the values of U, from the coefficients of the Gaussian binomial.
    fn cdf(&self, test_size: usize, reference_size: usize) -> &[f64] {
        self.0.get_or_init(|| {
            let small = test_size.min(reference_size);
            let large = test_size.max(reference_size);
            let mut mass = vec![0.0; test_size * reference_size / 2 + 1];
            mass[0] = 1.0;
            for step in 1..=small {
                for u in (large + step..mass.len()).rev() {
                    mass[u] -= mass[u - large - step];
                }
                for u in step..mass.len() {
                    mass[u] += mass[u - step];
                }
            }
            let orders: f64 = (1..=small).map(|step| (large + step) as f64 / step as f64).product();
            let mut sum = 0.0;
            for probability in &mut mass {
                sum += *probability;
                *probability = sum / orders;
            }
            mass
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_mann_whitney_counts_both_extreme_orders() {
        let low = [1.0, 2.0, 3.0, 4.0, 5.0];
        let high = [6.0, 7.0, 8.0, 9.0, 10.0];
        for groups in [Groups::new(&low, &high), Groups::new(&high, &low)] {
            let p = Ranking::of(&groups).mann_whitney(&ExactMannWhitney::default()).unwrap();
            assert!((p - 2.0 / 252.0).abs() < 1e-15);
        }
    }
}
