//! Tells formats apart by their first bytes, never by a file's name, and splits a file into the parts that it
//! holds.

use std::io::{self, Cursor, Read};
use std::rc::Rc;

use super::decoded::{Text, decode};
use super::grid::CellGrid;
use super::limits::Allowance;
use super::matrix::Matrix;
use super::{ReadError, SharedSource, archive, biom, delimited, gzip, limits, newick, workbook};
use crate::study::Tree;

/// A reader of one binary format. It takes a file and its first bytes, and returns `None` if the file is of another
/// format.
type BinaryFormat = fn(&InputFile, &[u8]) -> Option<Result<Vec<Item>, ReadError>>;
/// A reader of one text format. It takes a file, the start of its decoded text, and a stream of the whole text.
type TextFormat = fn(&InputFile, &[u8], &mut Text) -> Option<Result<Vec<Item>, ReadError>>;

const BINARY_FORMATS: [BinaryFormat; 5] =
    [gzip::open, archive::open, workbook::open_legacy, biom::open_hdf5, refuse_foreign];
/// Delimited text has no signature, so it is not listed, and takes whatever is left.
const TEXT_FORMATS: [TextFormat; 3] =
    [biom::open_json, newick::open, |input, start, _| refuse_foreign(input, start)];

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
    Grid(CellGrid),
    Matrix(Box<Matrix>),
    Tree(Tree),
}

/// One thing found in a file.
pub struct Item {
    /// The name of the sheet or archive entry, if the file holds several things.
    pub within: Option<String>,
    pub format: String,
    pub content: Result<Content, ReadError>,
}

impl Item {
    pub fn new(format: &str, content: Content) -> Self {
        Self { within: None, format: format.to_owned(), content: Ok(content) }
    }
}

/// A file, sheet or archive entry, under the name that the user knows it by.
pub struct FilePart {
    pub name: String,
    pub file: String,
    pub format: String,
    pub content: Result<Content, ReadError>,
}

/// A file that is being read, with the number of archives around it and the memory that it may still use.
pub struct InputFile {
    pub source: SharedSource,
    pub depth: u32,
    pub allowance: Rc<Allowance>,
}

impl InputFile {
    pub fn items(&self) -> Vec<Item> {
        let recognise = || {
            limits::FILE_BYTES.check(self.source.size())?;
            limits::NESTING.check(self.depth)?;
            let (start, bytes) = peek(self.source.open()?)?;
            if let Some(items) = BINARY_FORMATS.iter().find_map(|format| format(self, &start)) {
                return items;
            }
            let (start, mut text) = peek(decode(bytes)?)?;
            let items = TEXT_FORMATS.iter().find_map(|format| format(self, &start, &mut text));
            items.unwrap_or_else(|| delimited::read(self, text))
        };
        recognise()
            .unwrap_or_else(|error| vec![Item { within: None, format: String::new(), content: Err(error) }])
    }

    /// Reads the whole file into memory, for formats that cannot be streamed.
    pub fn bytes(&self) -> Result<Vec<u8>, ReadError> {
        self.hold(self.source.open()?)
    }

    /// Reads a stream of this file's bytes or decoded text into memory, within the limit on size.
    pub fn hold(&self, stream: impl Read) -> Result<Vec<u8>, ReadError> {
        limits::HELD_BYTES.check(self.source.size())?;
        let mut bytes = Vec::with_capacity(self.source.size() as usize);
        limits::Capped::new(stream, limits::HELD_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Wraps a file that is packed in this one. The two share one allowance of memory.
    pub fn inner(&self, source: SharedSource) -> Self {
        Self { source, depth: self.depth + 1, allowance: self.allowance.clone() }
    }
}

pub fn open(source: &SharedSource) -> Vec<FilePart> {
    let file = source.name();
    let part = |Item { within, format, content }| {
        let name = within.map_or_else(|| file.to_owned(), |within| format!("{file}: {within}"));
        FilePart { name, file: file.to_owned(), format, content }
    };
    let allowance = Rc::new(Allowance::for_file_of(source.size()));
    InputFile { source: source.clone(), depth: 0, allowance }.items().into_iter().map(part).collect()
}

/// Returns the first bytes of a stream, and the stream with those bytes put back.
fn peek(mut stream: Box<dyn Read>) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    stream.by_ref().take(1024).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

fn refuse_foreign(_: &InputFile, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    FOREIGN
        .iter()
        .find(|(signature, _)| start.starts_with(signature))
        .map(|(_, advice)| Err(ReadError::Foreign((*advice).to_owned())))
}
