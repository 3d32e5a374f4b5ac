//! Mann-Whitney, van Elteren, Brunner-Munzel and Mood's median test, from one merge of the groups.
//! Two-sided, with SciPy's defaults.

use std::cell::OnceCell;

use super::{Groups, PValue, Undefined, tails};

/// What the rank tests need to know of two groups.
pub struct Ranking {
    n: f64,
    m: f64,
    /// Pairs in which the test value is the larger, ties counting a half.
    u: f64,
    /// The sum of `t^3 - t` over runs of `t` equal values.
    tie_term: f64,
    /// For each group, the sum of squared placements: how many of the other group lie below a value.
    placement_squares: [f64; 2],
    /// For each group, the values above the common median.
    above_median: [f64; 2],
}

impl Ranking {
    pub fn of(Groups { test, reference }: &Groups) -> Self {
        let a = test.distinct();
        let b = reference.distinct();
        let a_below = test.below();
        let b_below = reference.below();
        let n = test.len() as f64;
        let m = reference.len() as f64;
        let mut ranking =
            Self { n, m, u: 0.0, tie_term: 0.0, placement_squares: [0.0; 2], above_median: [0.0; 2] };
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
            (i, j) = (next_i, next_j);
        }
        ranking
    }

    fn u_variance(&self) -> f64 {
        let total = self.n + self.m;
        self.n * self.m / 12.0 * (total + 1.0 - self.tie_term / (total * (total - 1.0)))
    }

    /// With tie and continuity corrections; exact when a group has at most 8 values and nothing is tied.
    pub fn mann_whitney(&self, exact: &ExactMannWhitney) -> PValue {
        let pairs = self.n * self.m;
        let smaller_u = self.u.min(pairs - self.u);
        if self.n.min(self.m) <= 8.0 && self.tie_term == 0.0 {
            return Ok((2.0 * exact.cdf(self.n as usize, self.m as usize)[smaller_u as usize]).min(1.0));
        }
        let variance = self.u_variance();
        if variance <= 0.0 {
            return Ok(1.0);
        }
        Ok(tails::normal((pairs / 2.0 - smaller_u - 0.5) / variance.sqrt()))
    }

    pub fn brunner_munzel(&self) -> PValue {
        let n = self.n;
        let m = self.m;
        if n < 2.0 || m < 2.0 {
            return Err(Undefined::TooFewSamples);
        }
        let spread = |squares: f64, sum: f64, size: f64| (size * squares - sum * sum).max(0.0) / (size - 1.0);
        let test = spread(self.placement_squares[0], self.u, n);
        let reference = spread(self.placement_squares[1], n * m - self.u, m);
        if test + reference == 0.0 {
            return Err(Undefined::NoRankVariance);
        }
        let freedom =
            (test + reference).powi(2) / (test * test / (n - 1.0) + reference * reference / (m - 1.0));
        Ok(tails::student((self.u - n * m / 2.0) / (test + reference).sqrt(), freedom))
    }

    /// Values equal to the median count as below it; the chi-squared test has Yates's correction.
    pub fn mood(&self) -> PValue {
        let total = self.n + self.m;
        let above = self.above_median[0] + self.above_median[1];
        if above == 0.0 {
            return Err(Undefined::NothingAboveMedian);
        }
        let excess = ((self.above_median[0] - above * self.n / total).abs() - 0.5).max(0.0);
        let variance = self.n * self.m * above * (total - above) / total.powi(3);
        Ok(tails::normal(excess / variance.sqrt()))
    }
}

/// Mann-Whitney within strata, each weighted by one over its size plus one. Corrected for ties only.
pub fn van_elteren(strata: &[Ranking]) -> f64 {
    let (excess, variance) = strata.iter().fold((0.0, 0.0), |(excess, variance), ranking| {
        let weight = 1.0 / (ranking.n + ranking.m + 1.0);
        (
            excess + weight * (ranking.u - ranking.n * ranking.m / 2.0),
            variance + weight * weight * ranking.u_variance(),
        )
    });
    if variance > 0.0 { tails::normal(f64::abs(excess) / f64::sqrt(variance)) } else { 1.0 }
}

/// The exact null distribution of U, worked out on first use. One value serves one pair of group sizes.
#[derive(Default)]
pub struct ExactMannWhitney(OnceCell<Vec<f64>>);

impl ExactMannWhitney {
    /// `P(U < u)`.
    pub fn below(&self, n: usize, m: usize, u: usize) -> f64 {
        let cdf = self.cdf(n, m);
        match u.checked_sub(1) {
            None => 0.0,
            Some(at_most) => cdf.get(at_most).copied().unwrap_or_else(|| 1.0 - cdf[n * m - u]),
        }
    }

    /// `P(U <= u)` for the lower half, from the coefficients of the Gaussian binomial.
    fn cdf(&self, n: usize, m: usize) -> &[f64] {
        self.0.get_or_init(|| {
            let small = n.min(m);
            let large = n.max(m);
            let mut mass = vec![0.0; n * m / 2 + 1];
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
