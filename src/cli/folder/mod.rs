//! The folder of `--out`: which of its files a run may replace or remove.
//!
//! A file is ours only while it is as a command wrote it. Any other file, and any input, is left alone.

mod record;
mod swap;
mod unrecorded;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::record::Record;
use crate::study::Note;
use crate::text::some_of;

/// The contents of each file, by its name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Puts `files` in the place of what `command` wrote to the folder before. Returns notes for the user.
///
/// # Errors
/// Fails, with the folder as it was, if a name is taken by an input or by a file that is not ours, or
/// if writing fails.
pub fn commit(path: &Path, command: &str, inputs: &[PathBuf], files: &Files) -> Result<Vec<Note>> {
    fs::create_dir_all(path)?;
    let folder = Folder::open(path, inputs)?;
    let record = Record::of(files);

    let mut to_write: Vec<(&str, &[u8])> = Vec::new();
    let mut in_the_way = Vec::new();
    for (name, bytes) in files {
        match folder.occupant(name)? {
            Occupant::File { checksum } if record.has(name, &checksum) => continue,
            _ if folder.is_input(name) => bail!(
                "{name} is an input of this run, and its output would replace it. Choose another folder for --out."
            ),
            Occupant::Nothing => {}
            Occupant::File { checksum } if !folder.writers(name, &checksum).is_empty() => {}
            Occupant::File { .. } | Occupant::LinkOrFolder => in_the_way.push(name),
        }
        to_write.push((name, bytes));
    }
    if !in_the_way.is_empty() {
        bail!(
            "it would replace what hlebox did not write, or what has been changed since: {}. \
             Move or delete that, or choose another folder for --out.",
            some_of(&in_the_way)
        );
    }

    let mut to_remove = Vec::new();
    let mut left_over = Vec::new();
    let earlier_names = folder.records.get(command).into_iter().flat_map(Record::names);
    for name in earlier_names.filter(|name| !files.contains_key(*name)) {
        let Occupant::File { checksum } = folder.occupant(name)? else { continue };
        let writers = folder.writers(name, &checksum);
        if writers.is_empty() || folder.is_input(name) {
            left_over.push(name);
        } else if writers == [command] {
            to_remove.push(name);
        }
    }

    // The record goes in first, so that no file of ours is ever in the folder without it.
    let record_name = Record::file_name(command);
    let record_bytes = serde_json::to_vec_pretty(&record)?;
    to_write.insert(0, (&record_name, &record_bytes));
    swap::all_or_nothing(path, command, &to_write, &to_remove)?;

    let warning = Note::warning(format!(
        "Left from an earlier run, because it was changed since or is an input: {}.",
        some_of(&left_over)
    ));
    Ok(if left_over.is_empty() { Vec::new() } else { vec![warning] })
}

struct Folder<'a> {
    path: &'a Path,
    /// What each command wrote in its last run here.
    records: BTreeMap<String, Record>,
    /// With links resolved, so that another path to the same file is still known as an input.
    inputs: Vec<PathBuf>,
}

/// What a name in the folder stands for now.
enum Occupant {
    Nothing,
    File { checksum: String },
    LinkOrFolder,
}

impl<'a> Folder<'a> {
    fn open(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        let mut names = Vec::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                names.extend(entry.file_name().into_string());
            }
        }
        let mut records = Record::read_all(path, &names)?;
        unrecorded::recognise(path, &names, &mut records)?;
        // A pipe has no path to resolve, and cannot be in the way.
        let inputs = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        Ok(Self { path, records, inputs })
    }

    fn occupant(&self, name: &str) -> io::Result<Occupant> {
        let path = self.path.join(name);
        match path.symlink_metadata() {
            Ok(found) if found.is_file() => Ok(Occupant::File { checksum: record::checksum_of_file(&path)? }),
            Ok(_) => Ok(Occupant::LinkOrFolder),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Occupant::Nothing),
            Err(error) => Err(error),
        }
    }

    fn is_input(&self, name: &str) -> bool {
        self.path.join(name).canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    /// The commands whose last run wrote this very file.
    fn writers(&self, name: &str, checksum: &str) -> Vec<&str> {
        let matching = self.records.iter().filter(|(_, record)| record.has(name, checksum));
        matching.map(|(command, _)| command.as_str()).collect()
    }
}
