//! Two-sided t-tests: Student's, Welch's, within strata and of one sample.

use super::{Groups, PValue, Undefined, tails};
use crate::numeric::Sorted;

#[derive(Clone, Copy)]
struct Moments {
    size: f64,
    mean: f64,
    /// The sum of squared deviations from the mean.
    squares: f64,
}

impl Moments {
    fn of(values: &Sorted) -> Self {
        let size = values.len() as f64;
        // Summing from the first value gives a constant group exactly no variance.
        let origin = values.distinct()[0];
        let offset: f64 = values.runs().map(|(value, copies)| (value - origin) * f64::from(copies)).sum();
        let mean = origin + offset / size;
        let squares = values.runs().map(|(value, copies)| (value - mean).powi(2) * f64::from(copies)).sum();
        Self { size, mean, squares }
    }
}

/// The means and spreads of both groups.
#[derive(Clone, Copy)]
pub struct Means {
    test: Moments,
    reference: Moments,
}

impl Means {
    pub fn of(groups: &Groups) -> Self {
        Self { test: Moments::of(&groups.test), reference: Moments::of(&groups.reference) }
    }

    pub fn difference(&self) -> f64 {
        self.test.mean - self.reference.mean
    }

    pub fn student(&self) -> PValue {
        let Self { test, reference } = self;
        let freedom = test.size + reference.size - 2.0;
        let variance =
            (test.squares + reference.squares) / freedom * (1.0 / test.size + 1.0 / reference.size);
        t_test(test.mean - reference.mean, variance, freedom)
    }

    pub fn welch(&self) -> PValue {
        let Self { test, reference } = self;
        if test.size < 2.0 || reference.size < 2.0 {
            return Err(Undefined::TooFewSamples);
        }
        let [a, b] = [test, reference].map(|group| group.squares / (group.size - 1.0) / group.size);
        let share = if a + b > 0.0 { a / (a + b) } else { 0.5 };
        let freedom =
            1.0 / (share.powi(2) / (test.size - 1.0) + (1.0 - share).powi(2) / (reference.size - 1.0));
        t_test(test.mean - reference.mean, a + b, freedom)
    }
}

/// The group's coefficient in a linear model with a term for each stratum.
pub fn within_strata(strata: &[Means]) -> PValue {
    let weight =
        |Means { test, reference }: &Means| test.size * reference.size / (test.size + reference.size);
    let gap = |means: &Means| means.test.mean - means.reference.mean;
    let sum = |term: &dyn Fn(&Means) -> f64| strata.iter().map(term).sum::<f64>();
    let difference = sum(&|means| weight(means) * gap(means)) / sum(&weight);
    let squares = sum(&|means| {
        means.test.squares + means.reference.squares + weight(means) * (gap(means) - difference).powi(2)
    });
    let freedom = sum(&|means| means.test.size + means.reference.size - 1.0) - 1.0;
    t_test(difference, squares / freedom / sum(&weight), freedom)
}

pub fn one_sample(values: &Sorted) -> PValue {
    let Moments { size, mean, squares } = Moments::of(values);
    t_test(mean, squares / (size - 1.0) / size, size - 1.0)
}

fn t_test(difference: f64, variance: f64, freedom: f64) -> PValue {
    if freedom <= 0.0 {
        Err(Undefined::TooFewSamples)
    } else if !(difference.is_finite() && variance.is_finite()) {
        Err(Undefined::OutOfRange)
    } else if variance == 0.0 && difference == 0.0 {
        Err(Undefined::Constant)
    } else {
        Ok(tails::student(difference / variance.sqrt(), freedom))
    }
}
