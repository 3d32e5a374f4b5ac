//! The design matrix that the linear models share.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Estimate, Fitted, ModelError, Term};
use crate::design::{Variable, VariableRole};
use crate::methods::Criteria;
use crate::numeric::LeastSquares;
use crate::numeric::vector::standardise;
use crate::study::Sparse;

/// The cost of a factorisation grows with the square of the terms, so their number is limited.
const MOST_TERMS: usize = 500;

/// The intercept, then a column for each number and for each level but the first.
pub struct ModelMatrix {
    pub columns: Vec<Vec<f64>>,
    /// The same matrix by sample, with only the cells that are not zero.
    pub rows: Sparse,
    labels: Vec<Label>,
    /// The columns of each categorical variable.
    pub factors: Vec<Range<usize>>,
    /// The columns that are reported: not the intercept, nor those of pairs.
    pub reported: Range<usize>,
    pub least_squares: LeastSquares,
}

/// What a column of the matrix stands for.
struct Label {
    name: String,
    /// This is the group that it sets against the reference, if it is a group's column.
    group: Option<String>,
    /// This is the place of the variable that it comes from. The intercept goes with the grouping.
    variable: usize,
}

impl ModelMatrix {
    /// With `standardised`, each measurement is brought to mean 0 and standard deviation 1.
    ///
    /// # Errors
    /// Fails if the coefficients cannot all be estimated.
    pub fn new(variables: &[Variable], standardised: bool) -> Result<Self, ModelError> {
        let groups = &variables[0];
        let samples = groups.values.len();
        if let Some(level) = (0..groups.levels.len()).find(|&level| groups.size_of(level) < 2) {
            return Err(ModelError::SmallGroup(groups.levels[level].clone()));
        }
        let terms = 1 + variables.iter().map(width).sum::<usize>();
        let most = MOST_TERMS.min(samples - 1);
        if terms > most {
            return Err(ModelError::TooManyTerms { terms, samples, most });
        }

        let mut columns = vec![vec![1.0; samples]];
        let mut labels = vec![Label { name: "intercept".to_owned(), group: None, variable: 0 }];
        let mut factors = Vec::new();
        for (place, variable) in variables.iter().enumerate().filter(|(_, variable)| width(variable) > 0) {
            if variable.levels.is_empty() {
                let mut column = variable.values.clone();
                if standardised {
                    standardise(&mut column);
                }
                columns.push(column);
                labels.push(Label { name: variable.name.clone(), group: None, variable: place });
                continue;
            }
            factors.push(columns.len()..columns.len() + width(variable));
            for level in distinct(variable).into_iter().skip(1) {
                let label = &variable.levels[level as usize];
                columns.push(variable.values.iter().map(|&value| f64::from(value == level)).collect());
                labels.push(Label {
                    name: format!("{}{label}", variable.name),
                    group: (variable.role == VariableRole::Group).then(|| label.clone()),
                    variable: place,
                });
            }
        }

        let least_squares = LeastSquares::new(columns.clone());
        if let Some(column) = (0..terms).find(|&column| least_squares.is_dependent(column)) {
            return Err(ModelError::Dependent(variables[labels[column].variable].name.clone()));
        }
        let is_of_pairs = |label: &Label| variables[label.variable].role == VariableRole::Pairs;
        let reported = 1..labels.iter().position(is_of_pairs).unwrap_or(terms);
        let mut rows = Sparse::new(terms);
        for sample in 0..samples {
            rows.push_row((0..).zip(columns.iter().map(|column| column[sample])));
        }
        Ok(Self { columns, rows, labels, factors, reported, least_squares })
    }

    pub fn samples(&self) -> usize {
        self.columns[0].len()
    }

    pub fn is_two_groups(&self) -> bool {
        self.columns.len() == 2
    }

    /// Gives the columns that set a group against the reference. They are the first that are reported.
    pub fn group_columns(&self) -> Range<usize> {
        1..1 + self.labels.iter().filter(|label| label.group.is_some()).count()
    }

    /// Gives the columns to test. The covariates' own tests decide no marker.
    pub fn wanted_columns(&self, criteria: Criteria) -> Range<usize> {
        if criteria.only_markers { self.group_columns() } else { self.reported.clone() }
    }

    /// Puts a fit together from the features' estimates for each wanted column.
    pub fn fitted<Remark>(
        &self,
        by_column: Vec<Vec<Estimate>>,
        further_headings: &[&str],
        remarks: Vec<Remark>,
    ) -> Fitted<Remark> {
        let term = |(label, estimates): (&Label, _)| Term {
            name: label.name.clone(),
            group: label.group.clone(),
            estimates,
        };
        Fitted {
            terms: self.labels[self.reported.clone()].iter().zip(by_column).map(term).collect(),
            further_headings: further_headings.iter().map(|&heading| heading.to_owned()).collect(),
            remarks,
            is_two_groups: self.is_two_groups(),
        }
    }
}

/// Lists a variable's values, each once. The levels of a categorical one come in their order.
fn distinct(variable: &Variable) -> Vec<f64> {
    let bits: BTreeSet<u64> = variable.values.iter().map(|value| value.to_bits()).collect();
    bits.into_iter().map(f64::from_bits).collect()
}

/// Gives the number of columns that a variable gets, which is 0 if all samples have the same value.
fn width(variable: &Variable) -> usize {
    let others = distinct(variable).len() - 1;
    if variable.levels.is_empty() { others.min(1) } else { others }
}
