//! The samples of one contrast, once every rule that can leave one out has had its say.

use super::composition::Composition;
use super::contrasts::column;
use super::depth::Levelling;
use super::design::{Arrangement, is_binned};
use super::scaling::Scaling;
use super::selection::Selection;
use super::{Contrast, Design, PrepareError, Recipe, ranks};
use crate::study::{Rank, Study};

pub struct Chosen<'a> {
    pub selection: Selection<'a>,
    pub arrangement: Arrangement<'a>,
    pub scaling: Scaling,
    pub levelling: Levelling,
    pub ranks: Vec<Rank>,
    /// The library size of each of the study's samples.
    pub sizes: Vec<f64>,
    pub signed: bool,
}

impl<'a> Chosen<'a> {
    /// Samples are arranged by `design`, and must have a value in each column that the recipe adjusts for.
    pub fn new(
        study: &'a Study,
        recipe: &Recipe,
        design: &Design,
        contrast: &Contrast,
        seed: u32,
    ) -> Result<Self, PrepareError> {
        recipe.check()?;
        let (signed, ranks) = (study.table.values.has_negative_values(), ranks(study, recipe.rank)?);
        let (scaling, sizes) = (Scaling::new(study, recipe, &ranks, signed)?, study.depths_among(&ranks));
        let mut selection = Selection::new(study, recipe, contrast)?;
        selection.retain("have no reads", &[], |member| signed || sizes[member.sample] > 0.0)?;
        scaling.admit(&mut selection)?;
        for name in &recipe.design.strata {
            let column = column(&study.metadata, name)?;
            selection.require(column)?;
            // A model takes a measurement as numbers. Strata need numbers only to cut them into bins.
            let is_model_term = !design.strata.contains(name);
            if column.measurements().is_some()
                && (is_model_term || is_binned(&selection, column, design.bins))
            {
                selection.require_numbers(column)?;
            }
        }
        let arrangement = Arrangement::new(&mut selection, design, seed)?;
        arrangement.settle(&mut selection)?;
        let levelling = if signed {
            Levelling::NONE
        } else {
            Levelling::decide(&mut selection, &arrangement, &sizes, recipe.rarefy)?
        };
        Ok(Self { selection, arrangement, scaling, levelling, ranks, sizes, signed })
    }

    pub fn is_paired(&self) -> bool {
        self.arrangement.layout(&self.selection).is_paired()
    }

    /// Each rank, with depth equalised.
    pub fn compositions(&self, seed: u32) -> Vec<Composition> {
        let (study, samples) = (self.selection.study, self.selection.samples());
        let mut compositions: Vec<_> =
            self.ranks.iter().map(|&rank| Composition::new(study, rank, &samples)).collect();
        self.levelling.apply(&mut compositions, &self.selection.members, study.kind, seed);
        compositions
    }
}
