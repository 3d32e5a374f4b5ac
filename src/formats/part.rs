//! Telling formats apart by their first bytes, never by a file's name.

use std::io::Read;

use super::grid::Grid;
use super::matrix::Matrix;
use super::{ReadError, SharedSource, archive, biom, delimited, gzip, limits, newick, workbook};
use crate::study::Tree;

/// Takes a file and its first bytes. Gives None if the file is of another format.
type Format = fn(&Input, &[u8]) -> Option<Result<Vec<Item>, ReadError>>;

/// Delimited text has no signature, so it comes last and takes whatever is left.
const FORMATS: [Format; 8] = [
    gzip::open,
    archive::open,
    workbook::open_legacy,
    biom::open_hdf5,
    biom::open_json,
    newick::open,
    refuse_foreign,
    delimited::open,
];

/// Files that people drop by mistake, and what to do instead.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"X\n\0\0\0", R_ADVICE),
    (b"RDX", R_ADVICE),
    (b"%PDF", "a PDF. Use the table's own file"),
    (b">", "a FASTA file of sequences, which hlebox does not need. Leave it out"),
    (b"#NEXUS", "a NEXUS file. Save the tree as Newick"),
    (b"BZh9", PACKING_ADVICE),
    (b"\xFD7zXZ", PACKING_ADVICE),
    (b"7z\xBC\xAF", PACKING_ADVICE),
    (b"\x28\xB5\x2F\xFD", PACKING_ADVICE),
];
const R_ADVICE: &str = "an R data file. In R, save each table with write.csv()";
const PACKING_ADVICE: &str = "compressed, but not with gzip or zip. Unpack it first";

pub enum Content {
    /// Rows of cells, whose role is still open.
    Grid(Grid),
    Matrix(Box<Matrix>),
    Tree(Tree),
}

/// One thing found in a file.
pub struct Item {
    /// A sheet or an entry, if the file holds several things.
    pub within: Option<String>,
    pub format: String,
    pub content: Result<Content, ReadError>,
}

impl Item {
    pub fn new(format: &str, content: Content) -> Self {
        Self { within: None, format: format.to_owned(), content: Ok(content) }
    }
}

/// An item under the name that the user knows it by.
pub struct Part {
    pub name: String,
    pub file: String,
    pub format: String,
    pub content: Result<Content, ReadError>,
}

/// A source, and how many archives deep it lies.
pub struct Input {
    pub source: SharedSource,
    pub depth: u32,
}

impl Input {
    pub fn items(&self) -> Vec<Item> {
        let recognise = || {
            limits::FILE_BYTES.check(self.source.size())?;
            limits::NESTING.check(self.depth)?;
            let mut start = Vec::new();
            self.source.open()?.take(1024).read_to_end(&mut start)?;
            FORMATS.iter().find_map(|format| format(self, &start)).unwrap_or(Err(ReadError::Binary))
        };
        recognise()
            .unwrap_or_else(|error| vec![Item { within: None, format: String::new(), content: Err(error) }])
    }

    /// The whole file, for formats that cannot be streamed.
    pub fn bytes(&self) -> Result<Vec<u8>, ReadError> {
        limits::HELD_BYTES.check(self.source.size())?;
        let mut bytes = Vec::with_capacity(self.source.size() as usize);
        limits::Capped::new(self.source.open()?, limits::HELD_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub fn open(source: &SharedSource) -> Vec<Part> {
    let file = source.name();
    let part = |Item { within, format, content }| {
        let name = within.map_or_else(|| file.to_owned(), |within| format!("{file}: {within}"));
        Part { name, file: file.to_owned(), format, content }
    };
    Input { source: source.clone(), depth: 0 }.items().into_iter().map(part).collect()
}

/// The first bytes of text, past any byte-order mark and spaces.
pub fn text_start(start: &[u8]) -> &[u8] {
    start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(start).trim_ascii_start()
}

fn refuse_foreign(_: &Input, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    FOREIGN
        .iter()
        .find(|(signature, _)| start.starts_with(signature))
        .map(|(_, advice)| Err(ReadError::Foreign((*advice).to_owned())))
}
