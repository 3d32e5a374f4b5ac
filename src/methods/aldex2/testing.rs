//! ALDEx2's tests: each instance is tested in both directions, and the instances are then averaged.

use std::ops::Range;

use crate::methods::linear::{Estimate, ModelMatrix};
use crate::numeric::vector::{add_scaled, dot};
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::Signs;
use crate::stats::rank_tests::ExactMannWhitney;
use crate::stats::t_tests::Means;
use crate::stats::{Groups, tails};

/// The Wilcoxon test is exact while both groups are smaller than this.
const EXACT_BELOW: usize = 50;

/// One test's p-values. For each instance and direction, it holds twice the one-sided value of each feature.
#[derive(Clone, Default)]
struct Directed(Vec<[Vec<f64>; 2]>);

impl Directed {
    /// `p` is two-sided, or at least twice the tail on the side of `effect`.
    fn add(&mut self, instance: usize, effect: f64, p: f64) {
        self.0.resize_with(self.0.len().max(instance + 1), Default::default);
        let p = if p.is_nan() { 1.0 } else { p };
        self.0[instance][usize::from(effect > 0.0)].push(p.min(1.0));
        self.0[instance][usize::from(effect <= 0.0)].push((2.0 - p).min(1.0));
    }

    /// Gives the smaller of the two directions' means, so that a sign that changes between instances costs.
    fn expected(&self, adjustment: Adjustment) -> Vec<f64> {
        let means_towards = |direction: usize| {
            let mut means = vec![0.0; self.0[0][0].len()];
            for instance in &self.0 {
                let adjusted = adjustment.apply(instance[direction].clone());
                add_scaled(&mut means, 1.0 / self.0.len() as f64, &adjusted);
            }
            means
        };
        means_towards(0).into_iter().zip(means_towards(1)).map(|(down, up)| down.min(up).min(1.0)).collect()
    }
}

/// What is known so far of one column of the design.
#[derive(Clone, Default)]
struct TermTests {
    estimates: Vec<Estimate>,
    p_values: Directed,
}

/// The Wilcoxon test, which is reported beside Welch's and decides no marker.
#[derive(Default)]
struct Wilcoxon {
    p_values: Directed,
    exact: ExactMannWhitney,
}

impl Wilcoxon {
    /// The R package's exact test is lopsided, so it matters that `first` is the group of the first sample.
    fn add(&mut self, instance: usize, first: &[f64], second: &[f64]) {
        let larger = Signs::of(&Groups::new(first, second)).positive as usize;
        if first.len().max(second.len()) < EXACT_BELOW {
            self.p_values.add(instance, 0.0, 2.0 * self.exact.below(first.len(), second.len(), larger));
        } else {
            let pairs = first.len() as f64 * second.len() as f64;
            let samples = (first.len() + second.len()) as f64;
            let z = (larger as f64 - pairs / 2.0) / (pairs * (samples + 1.0) / 12.0).sqrt();
            self.p_values.add(instance, z, tails::normal(z.abs()));
        }
    }
}

/// Takes in the features one by one.
pub struct Tests<'a> {
    matrix: &'a ModelMatrix,
    columns: Range<usize>,
    /// There is one for each of those columns.
    terms: Vec<TermTests>,
    /// For two groups, these are the samples of the reference and of the test group.
    members: [Vec<usize>; 2],
    wilcoxon: Option<Wilcoxon>,
}

impl<'a> Tests<'a> {
    /// Makes every test that ALDEx2 reports.
    pub fn new(matrix: &'a ModelMatrix) -> Self {
        let wilcoxon = matrix.is_two_groups().then(Wilcoxon::default);
        Self { wilcoxon, ..Self::of_columns(matrix, matrix.reported.clone()) }
    }

    /// Makes only the tests that decide the markers.
    pub fn for_markers(matrix: &'a ModelMatrix) -> Self {
        Self::of_columns(matrix, matrix.group_columns())
    }

    fn of_columns(matrix: &'a ModelMatrix, columns: Range<usize>) -> Self {
        let samples_with =
            |code| (0..matrix.samples()).filter(|&own| matrix.columns[1][own] == code).collect();
        let terms = vec![TermTests::default(); columns.len()];
        Self { matrix, columns, terms, members: [0.0, 1.0].map(samples_with), wilcoxon: None }
    }

    /// Gives the reference's values and the test group's, from one or more instances.
    pub fn split(&self, values: &[f64]) -> [Vec<f64>; 2] {
        self.members.each_ref().map(|samples| {
            let mut own = Vec::new();
            for instance in values.chunks(self.matrix.samples()) {
                own.extend(samples.iter().map(|&sample| instance[sample]));
            }
            own
        })
    }

    /// Takes in a feature's values, instance by instance.
    pub fn add(&mut self, values: &[f64]) {
        if self.matrix.is_two_groups() { self.compare(values) } else { self.regress(values) }
    }

    fn compare(&mut self, values: &[f64]) {
        let first = self.matrix.columns[1][0] as usize;
        let share = self.matrix.samples() as f64 / values.len() as f64;
        let mut mean_difference = 0.0;
        for (instance, values) in values.chunks(self.matrix.samples()).enumerate() {
            let sides = self.split(values);
            let means = Means::of_unsorted(&sides[1], &sides[0]);
            mean_difference += share * means.difference();
            self.terms[0].p_values.add(instance, means.difference(), means.welch().unwrap_or(1.0));
            if let Some(wilcoxon) = &mut self.wilcoxon {
                wilcoxon.add(instance, &sides[first], &sides[1 - first]);
            }
        }
        self.terms[0].estimates.push(Estimate::new(mean_difference, f64::NAN, f64::NAN, f64::NAN));
    }

    fn regress(&mut self, values: &[f64]) {
        let least_squares = &self.matrix.least_squares;
        let share = self.matrix.samples() as f64 / values.len() as f64;
        let mut means = vec![[0.0; 3]; self.terms.len()];
        for (instance, values) in values.chunks(self.matrix.samples()).enumerate() {
            let mut residuals = values.to_vec();
            let coefficients = least_squares.fit(&mut residuals);
            let squares = dot(&residuals, &residuals);
            for ((column, term), means) in self.columns.clone().zip(&mut self.terms).zip(&mut means) {
                let lfc = coefficients[column];
                let se = least_squares.standard_error(column, squares);
                add_scaled(means, share, &[lfc, se, lfc / se]);
                term.p_values.add(
                    instance,
                    lfc,
                    tails::student(lfc / se, least_squares.degrees_of_freedom()),
                );
            }
        }
        for (term, [lfc, se, t]) in self.terms.iter_mut().zip(means) {
            term.estimates.push(Estimate { further: vec![t], ..Estimate::new(lfc, se, f64::NAN, f64::NAN) });
        }
    }

    pub fn further_headings(&self) -> &'static [&'static str] {
        match self.wilcoxon {
            Some(_) => &["we.ep", "we.eBH", "wi.ep", "wi.eBH"],
            None if self.matrix.is_two_groups() => &[],
            None => &["t"],
        }
    }

    /// Gives each feature's estimate for each tested column. For two groups, the effect is the difference of means.
    pub fn finish(self) -> Vec<Vec<Estimate>> {
        let finish = |TermTests { mut estimates, p_values }| {
            let expected = ByAdjustment::new(|adjustment| p_values.expected(adjustment));
            for (feature, estimate) in estimates.iter_mut().enumerate() {
                estimate.p_values = ByAdjustment::new(|adjustment| expected[adjustment][feature]);
            }
            if let Some(wilcoxon) = &self.wilcoxon {
                let columns = [
                    &expected[Adjustment::None],
                    &expected[Adjustment::Bh],
                    &wilcoxon.p_values.expected(Adjustment::None),
                    &wilcoxon.p_values.expected(Adjustment::Bh),
                ];
                for (feature, estimate) in estimates.iter_mut().enumerate() {
                    estimate.further = columns.iter().map(|column| column[feature]).collect();
                }
            }
            estimates
        };
        self.terms.into_iter().map(finish).collect()
    }
}
