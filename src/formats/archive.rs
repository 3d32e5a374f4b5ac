//! Zip files: QIIME 2 artifacts, workbooks, and plain archives of other files.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::limits::Allowance;
use super::part::{InputFile, Item};
use super::{MemorySource, ReadError, limits, workbook};

type ZipReader<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// A QIIME 2 artifact keeps its table, taxonomy or tree under `data/`, in a file with one of these names.
const PAYLOADS: [&str; 3] = ["feature-table.biom", "taxonomy.tsv", "tree.nwk"];

/// Reads the file if it starts like a zip archive, and returns `None` if it does not.
pub fn open(input: &InputFile, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    start.starts_with(b"PK\x03\x04").then(|| read(input))
}

fn read(input: &InputFile) -> Result<Vec<Item>, ReadError> {
    let bytes = input.bytes()?;
    let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    limits::HELD_BYTES.check(archive.decompressed_size().unwrap_or(0))?;
    let mut names = Vec::new();
    for index in 0..archive.len() {
        names.push(archive.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.to_string());
    }
    let has = |name: &str| names.iter().any(|entry| entry == name);
    if has("xl/workbook.xml") || has("xl/workbook.bin") || has("content.xml") {
        // The workbook reader stops at the last cell and would miss a failed checksum, so each entry is first read
        // to its end.
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            io::copy(&mut limits::Capped::new(entry, limits::HELD_BYTES), &mut io::sink())?;
        }
        return workbook::read(&bytes, &input.allowance);
    }
    if has("word/document.xml") {
        return Err(ReadError::Foreign(
            "a Word document. Copy the table and paste it here, or save it as CSV".into(),
        ));
    }
    // A QIIME 2 artifact has one top folder, which holds `metadata.yaml` and `VERSION`.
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
        let items = unpack(&mut archive, &name, input)?;
        let is_too_large = items.iter().any(|item| matches!(item.content, Err(ReadError::TooLarge(_))));
        all.extend(items.into_iter().map(within));
        // The entries share their limits, so the rest would be unpacked only to be refused too.
        if is_too_large {
            break;
        }
    }
    if all.is_empty() { Err(ReadError::Empty) } else { Ok(all) }
}

fn read_entry(archive: &mut ZipReader, name: &str, allowance: &Allowance) -> Result<Vec<u8>, ReadError> {
    let entry = archive.by_name(name).map_err(damaged)?;
    // An entry may unpack to more than it declares, so the read is capped and the length is checked.
    let declared = entry.size();
    allowance.held_bytes.add(declared)?;
    let mut bytes = Vec::with_capacity(declared as usize);
    entry.take(declared + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == declared { Ok(bytes) } else { Err(damaged("an entry has the wrong size")) }
}

fn unpack(archive: &mut ZipReader, name: &str, input: &InputFile) -> Result<Vec<Item>, ReadError> {
    let bytes = read_entry(archive, name, &input.allowance)?;
    Ok(input.inner(MemorySource::shared(name, bytes)).items())
}

fn unsupported_artifact(archive: &mut ZipReader, root: &str) -> ReadError {
    let yaml = archive.by_name(&format!("{root}/metadata.yaml")).ok();
    let description = yaml.and_then(|yaml| io::read_to_string(yaml.take(1 << 16)).ok()).unwrap_or_default();
    let kind = description.lines().find_map(|line| line.strip_prefix("type:")).unwrap_or("unknown").trim();
    ReadError::Foreign(format!(
        "a QIIME 2 artifact of type {kind}. Use a FeatureTable, a FeatureData[Taxonomy] or a Phylogeny"
    ))
}

fn damaged(reason: impl ToString) -> ReadError {
    ReadError::damaged("zip archive", reason)
}
