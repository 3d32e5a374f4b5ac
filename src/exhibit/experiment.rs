//! Long computations, cut into pieces that any worker can run in any order.

use serde::{Deserialize, Serialize};

use super::diversity::{Beta, Separability};
use super::{Exhibit, markers, null, rediscovery};
use crate::analysis::rediscovery::Rediscovery;
use crate::simulate::{Power, Simulation};

/// Lists of numbers, which its experiment knows how to read. Empty until it has run.
pub type Piece = Vec<Vec<f64>>;

#[derive(Serialize, Deserialize)]
pub enum Experiment {
    Rediscovery(Box<Rediscovery>),
    Simulation(Simulation),
    Power(Power),
    Beta(Box<Beta>),
    Separability(Separability),
}

impl Experiment {
    pub fn pieces(&self) -> usize {
        match self {
            Self::Rediscovery(own) => own.pieces(),
            Self::Simulation(own) => own.pieces(),
            Self::Power(own) => own.pieces(),
            Self::Beta(own) => own.pieces(),
            Self::Separability(own) => own.pieces(),
        }
    }

    pub fn run(&self, piece: usize) -> Piece {
        match self {
            Self::Rediscovery(own) => own.run(piece),
            Self::Simulation(own) => own.run(piece),
            Self::Power(own) => own.run(piece),
            Self::Beta(own) => own.run(piece),
            Self::Separability(own) => own.run(piece),
        }
    }

    /// Drops the bulk of what only [`Self::run`] needs.
    pub fn lighten(&mut self) {
        match self {
            Self::Rediscovery(own) => own.lighten(),
            Self::Beta(own) => own.community.lighten(),
            Self::Separability(own) => own.0.lighten(),
            Self::Simulation(_) | Self::Power(_) => {}
        }
    }

    /// From whichever pieces are done.
    pub fn exhibit(&self, done: &[Piece]) -> Exhibit {
        match self {
            Self::Rediscovery(own) => rediscovery::exhibit(own, done),
            Self::Simulation(own) => own
                .markers
                .map_or_else(|| null::exhibit(own, done), |planted| markers::simulated(own, planted, done)),
            Self::Power(own) => markers::power(own, done),
            Self::Beta(own) => own.exhibit(done),
            Self::Separability(own) => own.exhibit(done),
        }
    }
}
