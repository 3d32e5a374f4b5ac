//! Turns files into a [`Study`]: it tells their formats apart, reads each, and joins what they hold.

mod archive;
mod assemble;
mod biom;
mod choices;

mod decoded;
mod delimited;
mod error;
mod grid;
mod gzip;
mod join;
pub mod limits;
mod matrix;
mod newick;
mod overview;
mod part;
mod roles;
mod source;

mod workbook;

pub use choices::{Axis, Choices, DecimalMark, Role};
pub use error::ReadError;
pub use overview::{Overview, PartSummary, StudySummary};
pub use source::{MemorySource, SharedSource, Source};

use crate::study::Study;

/// The outcome of reading. A file that fails is reported in the overview, and the other files are still read.
pub struct Reading {
    pub study: Option<Study>,
    pub overview: Overview,
}

/// Reads files, guessing whatever `choices` leaves open. Their order has no effect on the study.
pub fn read(sources: &[SharedSource], choices: &Choices) -> Reading {
    assemble::assemble(sources.iter().flat_map(part::open).collect(), choices)
}
