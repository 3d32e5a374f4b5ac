//! The hidden file in which a command lists what it wrote to a folder.
//!
//! Each command has its own, so that two commands can write to one folder at the same time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Files;

const PREFIX: &str = ".hlebox-";
const SUFFIX: &str = ".json";

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// The checksum of each file, by its name.
    sha256: BTreeMap<String, String>,
}

impl Record {
    pub fn of(files: &Files) -> Self {
        let entries = files.iter().map(|(name, bytes)| (name.clone(), hexadecimal(&Sha256::digest(bytes))));
        Self { sha256: entries.collect() }
    }

    pub fn file_name(command: &str) -> String {
        format!("{PREFIX}{command}{SUFFIX}")
    }

    /// The records among a folder's files, by command. They keep only those files' names, so that no
    /// record can point outside its folder.
    pub fn read_all(folder: &Path, names: &[String]) -> Result<BTreeMap<String, Self>> {
        let mut records = BTreeMap::new();
        for name in names {
            let Some(command) = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX)) else {
                continue;
            };
            let mut record: Self =
                serde_json::from_slice(&fs::read(folder.join(name))?).with_context(|| {
                    format!("{name}, the list of an earlier run's files, is damaged. Delete it")
                })?;
            record.sha256.retain(|listed, _| names.contains(listed));
            records.insert(command.to_owned(), record);
        }
        Ok(records)
    }

    pub fn add(&mut self, name: &str, checksum: String) {
        self.sha256.insert(name.to_owned(), checksum);
    }

    pub fn has(&self, name: &str, checksum: &str) -> bool {
        self.sha256.get(name).is_some_and(|recorded| recorded == checksum)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sha256.keys().map(String::as_str)
    }
}

pub fn checksum_of_file(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hexadecimal(&hasher.finalize()))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
