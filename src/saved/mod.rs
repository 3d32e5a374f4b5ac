//! Saved analyses: the `.hlebox` file, which `docs/saved-format.md` specifies.

mod coding;
mod comparison;
mod container;
mod data;
mod disclosure;
mod format_1;
mod results;
mod settings;
mod study_schema;

use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::coding::Coded;
pub use self::container::{Archive, is_saved, payload};
pub use self::disclosure::{DisclosedColumn, Disclosure};
pub use self::results::Results;
use self::settings::StoredSettings;
pub use self::settings::{link_text, settings_of_link};
use crate::design::{Design, Grouping};
use crate::formats::{Overview, SharedSource};
use crate::setting::SettingError;
use crate::settings::Settings;
use crate::study::Study;

/// A new setting needs no new format. Any other change to what is written does, with a fixture and a migration of the last.
pub const FORMAT: u32 = 2;
pub const PRODUCT: &str = concat!("hlebox ", env!("CARGO_PKG_VERSION"));

#[derive(Debug, thiserror::Error)]
pub enum SavedError {
    #[error(
        "it was saved by {product}, in a newer format ({format}) than this version reads ({FORMAT}). Open it in a newer hlebox."
    )]
    Newer { product: String, format: u32 },
    #[error("it was saved by {product}, and {cause}. Open it in a newer hlebox.")]
    UnknownSetting { product: String, cause: SettingError },
    #[error("it is damaged or was altered ({0}). Get a fresh copy.")]
    Damaged(String),
    #[error("it is encrypted. Open it on the page, or decrypt it with the age tool first.")]
    Locked,
    #[error("it is a web page with no analysis in it.")]
    NoAnalysis,
    #[error(
        "a saved analysis holds all its data, and cannot be joined with other files. Open it alone, or start over to use other files."
    )]
    NotAlone,
    #[error("it holds results only, and no data to analyse. Open it on the page to see them.")]
    NoData,
}

/// Why a coded file could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ShareError {
    #[error(
        "No code can stand for the numbers in {0}. Tick that column to share them, or leave it out of the analysis."
    )]
    NeedsConsent(String),
    #[error(transparent)]
    Unwritten(#[from] io::Error),
}

fn damaged(cause: impl ToString) -> SavedError {
    SavedError::Damaged(cause.to_string())
}

/// How much a file discloses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Everything,
    /// The metadata columns in use, with codes for IDs and for all labels but the groups'.
    Coded,
    /// Rounded results, and no data.
    Results,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct InputFile {
    pub name: String,
    pub bytes: f64,
    /// None if the file could no longer be read.
    pub sha256: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Manifest {
    pub format: u32,
    pub product: String,
    pub level: Level,
    pub notes: String,
    pub inputs: Vec<InputFile>,
    /// A file with results only has none.
    pub settings: Option<Settings>,
}

/// The schema of `hlebox.json`. Format 1 has `spec` where later formats have `settings`.
#[derive(Serialize, Deserialize)]
struct StoredManifest {
    format: u32,
    product: String,
    level: Level,
    notes: String,
    inputs: Vec<InputFile>,
    settings: Option<StoredSettings>,
    #[serde(skip_serializing)]
    spec: Option<format_1::Spec>,
}

pub struct Saved {
    pub manifest: Manifest,
    /// None with results only.
    pub study: Option<Study>,
    pub results: Results,
}

impl InputFile {
    pub fn of(source: &SharedSource) -> Self {
        let digest = || -> io::Result<String> {
            let mut reader = source.open()?;
            let mut hasher = Sha256::new();
            let mut buffer = vec![0; 1 << 16];
            while let length @ 1.. = reader.read(&mut buffer)? {
                hasher.update(&buffer[..length]);
            }
            Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
        };
        Self { name: source.name().to_owned(), bytes: source.size() as f64, sha256: digest().ok() }
    }
}

/// What a file is made from.
pub struct Contents<'a> {
    pub study: &'a Study,
    pub settings: &'a Settings,
    pub results: &'a Results,
    pub notes: &'a str,
    pub inputs: Vec<InputFile>,
}

impl Contents<'_> {
    /// A file with everything in it. [`Coded`] makes the files that disclose less.
    ///
    /// # Errors
    /// Fails if the archive cannot be written, for lack of memory.
    pub fn save(self) -> io::Result<Vec<u8>> {
        self.write(Level::Everything)
    }

    fn write(self, level: Level) -> io::Result<Vec<u8>> {
        let manifest = StoredManifest {
            format: FORMAT,
            product: PRODUCT.to_owned(),
            level,
            notes: self.notes.to_owned(),
            inputs: self.inputs,
            settings: (level != Level::Results).then(|| StoredSettings::of(self.settings, |_| true)),
            spec: None,
        };
        let mut archive = Archive::default();
        archive.add(container::MANIFEST, &serde_json::to_vec_pretty(&manifest)?)?;
        if level == Level::Results {
            self.results.rounded().write(&mut archive)?;
        } else {
            self.results.write(&mut archive)?;
            data::write(self.study, &mut archive)?;
        }
        archive.finish()
    }
}

impl Coded<'_> {
    /// A file with the coded study. `results` must be those of the coded study, whose texts hold only codes.
    ///
    /// # Errors
    /// Fails if real numbers would leave in a column that the user has not ticked.
    pub fn save(&self, results: &Results, notes: &str) -> Result<Vec<u8>, ShareError> {
        self.write(Level::Coded, results, notes, |_| true)
    }

    /// A file with rounded results and no data. `results` must be those of the coded study.
    ///
    /// # Errors
    /// Fails if the methods text would quote real numbers from a column that the user has not ticked.
    pub fn save_results_only(&self, results: &Results, notes: &str) -> Result<Vec<u8>, ShareError> {
        let is_quoted =
            |column: &str| self.settings.spec.design.subset.iter().any(|(name, _)| name == column);
        self.write(Level::Results, results, notes, is_quoted)
    }

    fn write(
        &self,
        level: Level,
        results: &Results,
        notes: &str,
        has_values_in_file: impl Fn(&str) -> bool,
    ) -> Result<Vec<u8>, ShareError> {
        let mut unticked = self.columns.iter().filter(|column| column.needs_consent());
        if let Some(column) = unticked.find(|column| has_values_in_file(&column.original.name)) {
            return Err(ShareError::NeedsConsent(column.original.name.clone()));
        }
        Ok(Contents { study: &self.study, settings: &self.settings, results, notes, inputs: Vec::new() }
            .write(level)?)
    }
}

/// A design that names no reference takes a control-like label, and later releases know more such labels.
/// The saved reference then has to be named, or every effect would change its sign.
fn keep_reference(design: &mut Design, study: &Study, results: &Results) {
    let usual = Grouping::new(study, design).ok().map(|mut grouping| grouping.groups.remove(0));
    if design.reference.is_none() && usual.is_some_and(|usual| Some(&*usual) != results.reference()) {
        design.reference = results.reference().map(str::to_owned);
    }
}

impl Saved {
    /// The saved analysis among some files, if there is one.
    ///
    /// # Errors
    /// Gives its name, and why it cannot be opened.
    pub fn among(sources: &[SharedSource]) -> Result<Option<Self>, (String, SavedError)> {
        let Some(source) = sources.iter().find(|source| is_saved(source)) else { return Ok(None) };
        let opened = if sources.len() > 1 {
            Err(SavedError::NotAlone)
        } else {
            payload(source).and_then(|bytes| Self::open(&bytes))
        };
        opened.map(Some).map_err(|error| (source.name().to_owned(), error))
    }

    /// # Errors
    /// Fails if the file is encrypted, newer than this version, or damaged.
    pub fn open(bytes: &[u8]) -> Result<Self, SavedError> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
            product: String,
        }
        let mut entries = container::Entries::new(bytes)?;
        let Stamp { format, product } = entries.json(container::MANIFEST)?;
        if format > FORMAT {
            return Err(SavedError::Newer { product, format });
        }
        let StoredManifest { level, notes, inputs, settings, spec, .. } =
            entries.json(container::MANIFEST)?;
        let study = (settings.is_some() || spec.is_some()).then(|| data::read(&mut entries)).transpose()?;
        let guessed_load =
            study.as_ref().and_then(|study| study.metadata.likely_load()).map(|column| column.name.clone());
        let stored = settings.or(spec.map(|spec| spec.migrated(guessed_load)));
        let settings = stored.map(StoredSettings::restore).transpose();
        let mut settings =
            settings.map_err(|cause| SavedError::UnknownSetting { product: product.clone(), cause })?;
        let mut results = Results::read(&mut entries)?;
        if format == 1 {
            results.drop_column_if_empty(format_1::LATER_FILLED_COLUMN);
        }
        if let (Some(settings), Some(study), ..FORMAT) = (&mut settings, &study, format) {
            keep_reference(&mut settings.spec.design, study, &results);
        }
        let manifest = Manifest { format, product, level, notes, inputs, settings };
        Ok(Self { manifest, study, results })
    }

    pub fn overview(&self, name: &str) -> Overview {
        Overview::of_whole(
            name,
            &format!("an analysis saved by {}", self.manifest.product),
            self.study.as_ref(),
        )
    }
}
