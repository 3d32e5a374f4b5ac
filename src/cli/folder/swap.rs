//! Replacing several files of a folder in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Writes some files and removes others, or changes nothing.
///
/// The new files are first written whole to a hidden folder on the same disk, which is where a full
/// disk shows. After that only names change. All old files leave before any new one comes, so even a
/// run that is killed leaves no mixture of two runs.
pub fn all_or_nothing(
    folder: &Path,
    command: &str,
    to_write: &[(&str, &[u8])],
    to_remove: &[&str],
) -> Result<()> {
    let staging = folder.join(format!(".hlebox-{command}.partial"));
    // A run that was killed while writing has left this behind.
    if staging.exists() {
        fs::remove_dir_all(&staging)?;
    }
    let new = staging.join("new");
    let old = staging.join("old");

    let names = || to_write.iter().map(|(name, _)| *name);
    let leaving = to_remove.iter().copied().chain(names().rev()).filter(|name| folder.join(name).exists());
    let mut moves: Vec<Move> = leaving.map(|name| Move::new(name, folder, &old)).collect();
    moves.extend(names().map(|name| Move::new(name, &new, folder)));

    let mut done = Vec::new();
    let outcome = stage(&new, &old, to_write).and_then(|()| {
        moves.iter().try_for_each(|step| {
            fs::rename(&step.from, &step.to).with_context(|| {
                format!("cannot replace {}. Close it if another program has it open", step.name)
            })?;
            done.push(step);
            Ok(())
        })
    });
    if outcome.is_err() {
        for step in done.iter().rev() {
            fs::rename(&step.to, &step.from)
                .with_context(|| format!("the earlier files could not be put back from {}", old.display()))?;
        }
    }
    // What cannot be cleared away now is cleared by the next run, and does not change the outcome.
    let _ = fs::remove_dir_all(&staging);
    outcome
}

struct Move<'a> {
    name: &'a str,
    from: PathBuf,
    to: PathBuf,
}

impl<'a> Move<'a> {
    fn new(name: &'a str, from_folder: &Path, to_folder: &Path) -> Self {
        Self { name, from: from_folder.join(name), to: to_folder.join(name) }
    }
}

fn stage(new: &Path, old: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    fs::create_dir_all(new)?;
    fs::create_dir_all(old)?;
    for (name, bytes) in files {
        write_to_disk(&new.join(name), bytes).with_context(|| format!("cannot write {name}"))?;
    }
    Ok(())
}

fn write_to_disk(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    // A network drive may report that it is full only now.
    file.sync_all()
}
