//! Zip files: QIIME 2 artifacts, workbooks, and plain archives of other files.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::part::{Input, Item};
use super::{MemorySource, ReadError, limits, workbook};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// What a QIIME 2 artifact holds under `data/` if it is a table, a taxonomy or a tree.
const PAYLOADS: [&str; 3] = ["feature-table.biom", "taxonomy.tsv", "tree.nwk"];

pub fn open(input: &Input, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    start.starts_with(b"PK\x03\x04").then(|| read(input))
}

fn read(input: &Input) -> Result<Vec<Item>, ReadError> {
    let bytes = input.bytes()?;
    let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    limits::HELD_BYTES.check(archive.decompressed_size().unwrap_or(0))?;
    let mut names = Vec::new();
    for index in 0..archive.len() {
        names.push(archive.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.to_string());
    }
    let has = |name: &str| names.iter().any(|own| own == name);
    if has("xl/workbook.xml") || has("xl/workbook.bin") || has("content.xml") {
        // The workbook reader stops at the last cell, so it would miss a failed checksum.
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            std::io::copy(&mut limits::Capped::new(entry, limits::HELD_BYTES), &mut std::io::sink())?;
        }
        return workbook::read(&bytes);
    }
    if has("word/document.xml") {
        return Err(ReadError::Foreign(
            "a Word document. Copy the table and paste it here, or save it as CSV".into(),
        ));
    }
    let mut roots = names
        .iter()
        .filter_map(|name| name.strip_suffix("/metadata.yaml"))
        .filter(|root| !root.contains('/'));
    if let Some(root) = roots.find(|root| has(&format!("{root}/VERSION"))) {
        let Some(payload) =
            PAYLOADS.iter().map(|payload| format!("{root}/data/{payload}")).find(|path| has(path))
        else {
            return Err(unsupported_artifact(&mut archive, root));
        };
        let mut items = unpack(&mut archive, &payload, input)?;
        items.iter_mut().for_each(|item| item.format = format!("QIIME 2 artifact, {}", item.format));
        return Ok(items);
    }

    let is_hidden = |name: &str| name.split('/').any(|step| step.starts_with('.') || step == "__MACOSX");
    names.retain(|name| !name.ends_with('/') && !is_hidden(name));
    limits::ARCHIVED_FILES.check(names.len())?;
    let mut all = Vec::new();
    for name in names {
        let within = |item: Item| Item {
            within: Some(item.within.map_or_else(|| name.clone(), |inner| format!("{name}: {inner}"))),
            ..item
        };
        all.extend(unpack(&mut archive, &name, input)?.into_iter().map(within));
    }
    if all.is_empty() { Err(ReadError::Empty) } else { Ok(all) }
}

fn entry(archive: &mut Archive, name: &str) -> Result<Vec<u8>, ReadError> {
    let entry = archive.by_name(name).map_err(damaged)?;
    // An entry may unpack to more than it declares.
    let (declared, mut bytes) = (entry.size(), Vec::new());
    limits::HELD_BYTES.check(declared)?;
    entry.take(declared + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == declared { Ok(bytes) } else { Err(damaged("an entry has the wrong size")) }
}

fn unpack(archive: &mut Archive, name: &str, input: &Input) -> Result<Vec<Item>, ReadError> {
    Ok(Input { source: MemorySource::shared(name, entry(archive, name)?), depth: input.depth + 1 }.items())
}

fn unsupported_artifact(archive: &mut Archive, root: &str) -> ReadError {
    let description = entry(archive, &format!("{root}/metadata.yaml")).unwrap_or_default();
    let description = String::from_utf8_lossy(&description);
    let kind = description.lines().find_map(|line| line.strip_prefix("type:")).unwrap_or("unknown").trim();
    ReadError::Foreign(format!(
        "a QIIME 2 artifact of type {kind}. Use a FeatureTable, a FeatureData[Taxonomy] or a Phylogeny"
    ))
}

fn damaged(reason: impl ToString) -> ReadError {
    ReadError::damaged("zip archive", reason)
}
