//! Long computations, cut into pieces that any worker can run in any order.

use serde::{Deserialize, Serialize};

use super::{Exhibit, rediscovery};
use crate::analysis::rediscovery::Rediscovery;

/// Lists of numbers, which its experiment knows how to read. Empty until it has run.
pub type Piece = Vec<Vec<f64>>;

#[derive(Serialize, Deserialize)]
pub enum Experiment {
    Rediscovery(Box<Rediscovery>),
}

impl Experiment {
    pub fn pieces(&self) -> usize {
        match self {
            Self::Rediscovery(own) => own.pieces(),
        }
    }

    pub fn run(&self, piece: usize) -> Piece {
        match self {
            Self::Rediscovery(own) => own.run(piece),
        }
    }

    /// From whichever pieces are done.
    pub fn exhibit(&self, done: &[Piece]) -> Exhibit {
        match self {
            Self::Rediscovery(own) => rediscovery::exhibit(own, done),
        }
    }
}
