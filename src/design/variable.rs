//! The columns of a design as the variables of a model.

use serde::{Deserialize, Serialize};

use super::grouping::column;
use super::{Cohort, Design, Linking, Refusal};
use crate::study::{Column, Study};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableRole {
    Group,
    Covariate,
    /// It gives a term to each pair, which is of no interest in itself.
    Pairs,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub role: VariableRole,
    /// The first level is the one that the others are set against. A measurement has none.
    pub levels: Vec<String>,
    /// For each sample, its measurement or the place of its level.
    pub values: Vec<f64>,
}

impl Variable {
    /// The grouping, then the covariates and then the pairs, for the cohort's samples in a given order.
    ///
    /// # Errors
    /// Fails if the study lacks a column of the design.
    pub fn all(
        study: &Study,
        design: &Design,
        cohort: &Cohort,
        samples: &[usize],
    ) -> Result<Vec<Self>, Refusal> {
        let named = |name: &str| column(&study.metadata, name);
        let mut variables =
            vec![Self::categorical(named(&cohort.grouping.column)?, VariableRole::Group, samples)];
        for name in &design.covariates {
            variables.push(Self::covariate(named(name)?, samples));
        }
        if let Some(name) = design.units.column().filter(|_| cohort.linking == Linking::Paired) {
            variables.push(Self::categorical(named(name)?, VariableRole::Pairs, samples));
        }
        Ok(variables)
    }

    fn covariate(column: &Column, samples: &[usize]) -> Self {
        let Some(numbers) = column.measurements() else {
            return Self::categorical(column, VariableRole::Covariate, samples);
        };
        let codes = samples.iter().filter_map(|&sample| column.codes[sample]);
        let values = codes.map(|code| numbers[code as usize]).collect();
        Self { name: column.name.clone(), role: VariableRole::Covariate, levels: Vec::new(), values }
    }

    /// Its levels are the labels that the samples have, in the column's order.
    fn categorical(column: &Column, role: VariableRole, samples: &[usize]) -> Self {
        let codes: Vec<u32> = samples.iter().filter_map(|&sample| column.codes[sample]).collect();
        let mut used = codes.clone();
        used.sort_unstable();
        used.dedup();
        Self {
            name: column.name.clone(),
            role,
            levels: used.iter().map(|&code| column.labels[code as usize].clone()).collect(),
            values: codes.iter().map(|code| used.partition_point(|own| own < code) as f64).collect(),
        }
    }

    /// Moves one level to the front, so that the others are set against it.
    pub fn set_reference(&mut self, label: &str) {
        let Some(place) = self.levels.iter().position(|own| own == label) else { return };
        self.levels[..=place].rotate_right(1);
        for value in &mut self.values {
            *value = if *value == place as f64 { 0.0 } else { *value + f64::from(*value < place as f64) };
        }
    }

    /// The same variable in some of its samples.
    #[must_use]
    pub fn among(&self, samples: &[usize]) -> Self {
        Self { values: samples.iter().map(|&sample| self.values[sample]).collect(), ..self.clone() }
    }

    /// How many samples have a level.
    pub fn size_of(&self, level: usize) -> usize {
        self.values.iter().filter(|&&value| value == level as f64).count()
    }
}
