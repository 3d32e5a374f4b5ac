//! From files to a [`Study`]: telling formats apart, reading each, and joining what they hold.

mod assemble;
mod choices;
mod delimited;
mod error;
mod grid;
mod join;
pub mod limits;
mod matrix;
mod overview;
mod roles;
mod source;

pub use choices::{Axis, Choices, DecimalMark, Role};
pub use error::ReadError;
pub use overview::{Overview, PartSummary, StudySummary};
pub use source::{MemorySource, Source};

use self::grid::Grid;
use crate::study::Study;

/// What a file, or one sheet of it, turned out to hold.
enum Content<'a> {
    /// Rows of cells, whose role is still open.
    Grid(Grid<'a>),
}

struct Part<'a> {
    name: String,
    file: String,
    format: String,
    /// Which drop it came with. A later table replaces an earlier one.
    batch: u32,
    content: Result<Content<'a>, ReadError>,
}

/// The outcome of reading. A file that fails is reported in the overview and spoils no other.
pub struct Reading {
    pub study: Option<Study>,
    pub overview: Overview,
}

/// Reads files in any order, guessing whatever `choices` leaves open.
pub fn read(sources: &[&dyn Source], choices: &Choices) -> Reading {
    let parts = sources.iter().map(|&source| open(source)).collect();
    assemble::assemble(parts, choices)
}

fn open(source: &dyn Source) -> Part<'_> {
    let grid = limits::FILE_BYTES.check(source.size()).and_then(|()| delimited::open(source));
    let (format, content) = match grid {
        Ok((format, grid)) => (format, Ok(Content::Grid(grid))),
        Err(error) => (String::new(), Err(error)),
    };
    Part {
        name: source.name().to_owned(),
        file: source.name().to_owned(),
        format,
        batch: source.batch(),
        content,
    }
}
