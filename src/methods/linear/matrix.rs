//! The design matrix that the linear models share.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Estimate, Fitted, ModelError, Term};
use crate::design::{Variable, VariableRole};
use crate::numeric::LeastSquares;
use crate::numeric::vector::standardise;
use crate::study::Sparse;

/// Factorising costs the square of this.
const MOST_TERMS: usize = 500;

/// The intercept, then a column for each number and for each level but the first.
pub struct ModelMatrix {
    pub columns: Vec<Vec<f64>>,
    /// The same matrix by sample, with only the cells that are not zero.
    pub rows: Sparse,
    /// Each column's name, and its group if it stands for one.
    labels: Vec<(String, Option<String>)>,
    /// The columns of each categorical variable.
    pub factors: Vec<Range<usize>>,
    /// The columns that are reported: not the intercept, nor those of pairs.
    pub reported: Range<usize>,
    pub least_squares: LeastSquares,
}

impl ModelMatrix {
    /// # Errors
    /// Fails if the coefficients cannot all be estimated.
    pub fn new(variables: &[Variable], standardised: bool) -> Result<Self, ModelError> {
        let (groups, samples) = (&variables[0], variables[0].values.len());
        if let Some(level) = (0..groups.levels.len()).find(|&level| groups.size_of(level) < 2) {
            return Err(ModelError::SmallGroup(groups.levels[level].clone()));
        }
        let distinct = |variable: &Variable| {
            variable.values.iter().map(|value| value.to_bits()).collect::<BTreeSet<_>>()
        };
        let width = |variable: &Variable| {
            (distinct(variable).len() - 1).min(if variable.levels.is_empty() { 1 } else { samples })
        };
        let (terms, most) = (1 + variables.iter().map(width).sum::<usize>(), MOST_TERMS.min(samples - 1));
        if terms > most {
            return Err(ModelError::TooManyTerms { terms, samples, most });
        }

        let (mut columns, mut labels, mut owners) =
            (vec![vec![1.0; samples]], vec![("intercept".to_owned(), None)], vec![groups]);
        let mut factors = Vec::new();
        for variable in variables.iter().filter(|variable| width(variable) > 0) {
            if variable.levels.is_empty() {
                let mut column = variable.values.clone();
                if standardised {
                    standardise(&mut column);
                }
                columns.push(column);
                labels.push((variable.name.clone(), None));
            } else {
                factors.push(columns.len()..columns.len() + width(variable));
                for level in distinct(variable).into_iter().skip(1).map(f64::from_bits) {
                    let label = &variable.levels[level as usize];
                    columns.push(variable.values.iter().map(|&value| f64::from(value == level)).collect());
                    labels.push((
                        format!("{}{label}", variable.name),
                        (variable.role == VariableRole::Group).then(|| label.clone()),
                    ));
                }
            }
            owners.resize(columns.len(), variable);
        }
        let least_squares = LeastSquares::new(columns.clone());
        if let Some(column) = (0..terms).find(|&column| least_squares.is_dependent(column)) {
            return Err(ModelError::Dependent(owners[column].name.clone()));
        }
        let reported = 1..owners.iter().filter(|owner| owner.role != VariableRole::Pairs).count();
        let mut rows = Sparse::new(terms);
        (0..samples).for_each(|sample| rows.push_row((0..).zip(columns.iter().map(|column| column[sample]))));
        Ok(Self { columns, rows, labels, factors, reported, least_squares })
    }

    pub fn samples(&self) -> usize {
        self.columns[0].len()
    }

    pub fn is_two_groups(&self) -> bool {
        self.columns.len() == 2
    }

    /// Puts a fit together from the features' estimates for each reported column.
    pub fn fitted<Remark>(
        &self,
        by_column: Vec<Vec<Estimate>>,
        further_headings: &[&str],
        remarks: Vec<Remark>,
    ) -> Fitted<Remark> {
        let term = |((name, group), estimates): (&(String, Option<String>), _)| Term {
            name: name.clone(),
            group: group.clone(),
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
