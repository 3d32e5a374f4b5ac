//! Two-sided t-tests: Student's, Welch's, within strata and of one sample.

use super::{Groups, PValue, Undefined, tails};
use crate::numeric::Sorted;
use crate::numeric::vector::{dot, sum};

#[derive(Clone, Copy)]
struct GroupMoments {
    size: f64,
    mean: f64,
    /// The sum of squared deviations from the mean.
    sum_of_squares: f64,
}

impl GroupMoments {
    fn of(values: &Sorted) -> Self {
        let size = values.len() as f64;
        // Summing from the first value gives a constant group exactly no variance.
        let origin = values.distinct()[0];
        let offset: f64 = values.runs().map(|(value, copies)| (value - origin) * f64::from(copies)).sum();
        let mean = origin + offset / size;
        let sum_of_squares =
            values.runs().map(|(value, copies)| (value - mean).powi(2) * f64::from(copies)).sum();
        Self { size, mean, sum_of_squares }
    }

    fn of_unsorted(values: &[f64]) -> Self {
        let size = values.len() as f64;
        let mean = sum(values) / size;
        let deviations: Vec<f64> = values.iter().map(|value| value - mean).collect();
        Self { size, mean, sum_of_squares: dot(&deviations, &deviations) }
    }
}

/// The means and spreads of both groups.
#[derive(Clone, Copy)]
pub struct Means {
    test: GroupMoments,
    reference: GroupMoments,
}

impl Means {
    pub fn of(groups: &Groups) -> Self {
        Self { test: GroupMoments::of(&groups.test), reference: GroupMoments::of(&groups.reference) }
    }

    /// Saves the sorting, for continuous values. Equal values may be left with a variance of rounding error.
    pub fn of_unsorted(test: &[f64], reference: &[f64]) -> Self {
        Self { test: GroupMoments::of_unsorted(test), reference: GroupMoments::of_unsorted(reference) }
    }

    pub fn difference(&self) -> f64 {
        self.test.mean - self.reference.mean
    }

    pub fn student(&self) -> PValue {
        let Self { test, reference } = self;
        let degrees_of_freedom = test.size + reference.size - 2.0;
        let variance = (test.sum_of_squares + reference.sum_of_squares) / degrees_of_freedom
            * (1.0 / test.size + 1.0 / reference.size);
        t_test(self.difference(), variance, degrees_of_freedom)
    }

    pub fn welch(&self) -> PValue {
        let Self { test, reference } = self;
        if test.size < 2.0 || reference.size < 2.0 {
            return Err(Undefined::TooFewSamples);
        }
        let [a, b] = [test, reference].map(|group| group.sum_of_squares / (group.size - 1.0) / group.size);
        // This is the Welch-Satterthwaite formula, written with shares of the variance so that its squares cannot
        // overflow.
        let share = if a + b > 0.0 { a / (a + b) } else { 0.5 };
        let degrees_of_freedom =
            1.0 / (share.powi(2) / (test.size - 1.0) + (1.0 - share).powi(2) / (reference.size - 1.0));
        t_test(self.difference(), a + b, degrees_of_freedom)
    }
}

/// Tests the group's coefficient in a linear model that has a term for each stratum.
pub fn within_strata(strata: &[Means]) -> PValue {
    let weight =
        |Means { test, reference }: &Means| test.size * reference.size / (test.size + reference.size);

    let sum = |term: &dyn Fn(&Means) -> f64| strata.iter().map(term).sum::<f64>();
    let difference = sum(&|means| weight(means) * means.difference()) / sum(&weight);
    let sum_of_squares = sum(&|means| {
        means.test.sum_of_squares
            + means.reference.sum_of_squares
            + weight(means) * (means.difference() - difference).powi(2)
    });
    let degrees_of_freedom = sum(&|means| means.test.size + means.reference.size - 1.0) - 1.0;
    t_test(difference, sum_of_squares / degrees_of_freedom / sum(&weight), degrees_of_freedom)
}

pub fn one_sample(values: &Sorted) -> PValue {
    let GroupMoments { size, mean, sum_of_squares } = GroupMoments::of(values);
    t_test(mean, sum_of_squares / (size - 1.0) / size, size - 1.0)
}

fn t_test(difference: f64, variance: f64, degrees_of_freedom: f64) -> PValue {
    if degrees_of_freedom <= 0.0 {
        Err(Undefined::TooFewSamples)
    } else if !(difference.is_finite() && variance.is_finite()) {
        Err(Undefined::OutOfRange)
    } else if variance == 0.0 && difference == 0.0 {
        Err(Undefined::Constant)
    } else {
        Ok(tails::student(difference / variance.sqrt(), degrees_of_freedom))
    }
}
