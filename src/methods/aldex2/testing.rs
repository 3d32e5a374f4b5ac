//! ALDEx2's tests: each instance is tested in both directions, and the instances are then averaged.

use crate::methods::linear::{Estimate, ModelMatrix};
use crate::numeric::vector::{add_scaled, dot};
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::Signs;
use crate::stats::rank_tests::ExactMannWhitney;
use crate::stats::t_tests::Means;
use crate::stats::{Groups, tails};

/// The Wilcoxon test is exact while both groups are smaller than this.
const EXACT_BELOW: usize = 50;

/// One test's p-values: for each instance and direction, twice the one-sided value of each feature.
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

    /// The smaller of the two directions' means, so that a sign that changes between instances costs.
    fn expected(&self, adjustment: Adjustment) -> Vec<f64> {
        let [down, up] = [0, 1].map(|direction| {
            let mut means = vec![0.0; self.0[0][0].len()];
            for instance in &self.0 {
                add_scaled(
                    &mut means,
                    1.0 / self.0.len() as f64,
                    &adjustment.apply(instance[direction].clone()),
                );
            }
            means
        });
        down.into_iter().zip(up).map(|(down, up)| down.min(up).min(1.0)).collect()
    }
}

/// Takes in the features one by one.
pub struct Tests<'a> {
    matrix: &'a ModelMatrix,
    /// For each reported column: its estimates, and their p-values.
    terms: Vec<(Vec<Estimate>, Directed)>,
    wilcoxon: Directed,
    exact: ExactMannWhitney,
}

impl<'a> Tests<'a> {
    pub fn new(matrix: &'a ModelMatrix) -> Self {
        Self {
            matrix,
            terms: vec![Default::default(); matrix.reported.len()],
            wilcoxon: Directed::default(),
            exact: ExactMannWhitney::default(),
        }
    }

    /// The reference's values and the test group's, from one or more instances.
    pub fn split(&self, values: &[f64]) -> [Vec<f64>; 2] {
        let mut groups = [(); 2].map(|()| Vec::with_capacity(values.len()));
        values
            .iter()
            .zip(self.matrix.columns[1].iter().cycle())
            .for_each(|(&value, &is_test)| groups[is_test as usize].push(value));
        groups
    }

    /// A feature's values, instance by instance.
    pub fn add(&mut self, values: &[f64]) {
        if self.matrix.is_two_groups() { self.compare(values) } else { self.regress(values) }
    }

    fn compare(&mut self, values: &[f64]) {
        // The R package's exact test is lopsided, by the group of the first sample.
        let first = self.matrix.columns[1][0] as usize;
        for (instance, values) in values.chunks(self.matrix.samples()).enumerate() {
            let sides = self.split(values);
            let (groups, n, m) =
                (Groups::new(&sides[first], &sides[1 - first]), sides[first].len(), sides[1 - first].len());
            let (means, larger) = (Means::of(&groups), Signs::of(&groups).positive as usize);
            self.terms[0].1.add(instance, means.difference(), means.welch().unwrap_or(1.0));
            if n.max(m) < EXACT_BELOW {
                self.wilcoxon.add(instance, 0.0, 2.0 * self.exact.below(n, m, larger));
            } else {
                let (pairs, total) = (n as f64 * m as f64, (n + m) as f64);
                let z = (larger as f64 - pairs / 2.0) / (pairs * (total + 1.0) / 12.0).sqrt();
                self.wilcoxon.add(instance, z, tails::normal(z.abs()));
            }
        }
        self.terms[0].0.push(Estimate::new(f64::NAN, f64::NAN, f64::NAN, f64::NAN));
    }

    fn regress(&mut self, values: &[f64]) {
        let (least_squares, share) =
            (&self.matrix.least_squares, self.matrix.samples() as f64 / values.len() as f64);
        let mut means = vec![[0.0; 3]; self.terms.len()];
        for (instance, values) in values.chunks(self.matrix.samples()).enumerate() {
            let mut residuals = values.to_vec();
            let (coefficients, squares) = (least_squares.fit(&mut residuals), dot(&residuals, &residuals));
            for ((column, (_, directed)), means) in
                self.matrix.reported.clone().zip(&mut self.terms).zip(&mut means)
            {
                let (estimate, error) = (coefficients[column], least_squares.standard_error(column, squares));
                add_scaled(means, share, &[estimate, error, estimate / error]);
                directed.add(instance, estimate, tails::student(estimate / error, least_squares.degrees_of_freedom()));
            }
        }
        for ((estimates, _), [lfc, se, t]) in self.terms.iter_mut().zip(means) {
            estimates.push(Estimate { further: vec![t], ..Estimate::new(lfc, se, f64::NAN, f64::NAN) });
        }
    }

    pub fn further_headings(&self) -> &'static [&'static str] {
        if self.matrix.is_two_groups() { &["we.ep", "we.eBH", "wi.ep", "wi.eBH"] } else { &["t"] }
    }

    /// For each reported column, each feature's estimate. For two groups it has no effect yet.
    pub fn finish(self) -> Vec<Vec<Estimate>> {
        let finish = |(mut estimates, directed): (Vec<Estimate>, Directed)| {
            let expected = ByAdjustment::new(|adjustment| directed.expected(adjustment));
            let ranked = self.matrix.is_two_groups().then(|| {
                [Adjustment::None, Adjustment::Bh].map(|adjustment| self.wilcoxon.expected(adjustment))
            });
            for (feature, estimate) in estimates.iter_mut().enumerate() {
                estimate.p_values = ByAdjustment::new(|adjustment| expected[adjustment][feature]);
                if let Some([raw, adjusted]) = &ranked {
                    let welch = estimate.p_values;
                    estimate.further = vec![welch[Adjustment::None], welch[Adjustment::Bh], raw[feature], adjusted[feature]];
                }
            }
            estimates
        };
        self.terms.into_iter().map(finish).collect()
    }
}
