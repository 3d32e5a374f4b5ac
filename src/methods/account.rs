//! What a method says of its own work. These are the only words that the presenting layer cannot write for it.

use crate::study::Note;

#[derive(Debug, Clone, Default)]
pub struct Account {
    /// What the effects are about, unless that is the scale that the values were prepared on.
    pub quantity: Option<String>,
    /// What its intervals are, for the caption of a forest plot.
    pub intervals: String,
    /// What must be read with the count of markers, and the steps that were taken.
    pub notes: Vec<Note>,
    /// Its part of the methods text.
    pub statements: Vec<Statement>,
    pub alternative: Option<Alternative>,
}

/// Another rule that is offered beside the count of markers, and the option that chooses it.
#[derive(Debug, Clone, Copy, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Alternative {
    pub label: &'static str,
    pub setting: &'static str,
    pub word: &'static str,
}

/// A sentence of a methods text. Each `[]` in it is where the next of its references is cited.
#[derive(Debug, Clone)]
pub struct Statement {
    pub text: String,
    pub references: Vec<&'static str>,
}

impl Statement {
    pub fn new(text: impl Into<String>, references: &[&'static str]) -> Self {
        Self { text: text.into(), references: references.to_vec() }
    }
}
