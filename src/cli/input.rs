//! Reads the files that a command is given, with the options that overrule the guesses about them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};

use super::{assignment, word};
use crate::formats::{self, Axis, Choices, DecimalMark, MemorySource, Overview, Role, SharedSource, Source};
use crate::saved::{Manifest, Results, Saved, SavedError};
use crate::study::{Kind, Study};

#[derive(clap::Args)]
pub struct Input {
    /// A feature table, with any metadata, taxonomy and tree, in any order; or a saved analysis
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Calibrate by this table of taxa and their relative efficiencies
    #[arg(long, value_name = "FILE", conflicts_with = "mock", help_heading = "Reading")]
    efficiencies: Option<PathBuf>,
    /// Calibrate by this table of what the mock communities among the samples really hold
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    mock: Option<PathBuf>,
    /// Give a file or sheet a role: table, metadata, taxonomy, tree, efficiencies, mock or unused
    #[arg(long, value_name = "FILE=ROLE", value_parser = assignment, help_heading = "Reading")]
    role: Vec<(String, String)>,
    /// The column of a file that holds its IDs
    #[arg(long, value_name = "FILE=COLUMN", value_parser = assignment, help_heading = "Reading")]
    id_column: Vec<(String, String)>,
    /// Where the table has its samples
    #[arg(long, value_name = "rows|columns", value_parser = word::<Axis>, help_heading = "Reading")]
    samples_in: Option<Axis>,
    /// What the table's values are
    #[arg(long, value_name = "counts|proportions|percent|other", value_parser = word::<Kind>, help_heading = "Reading")]
    kind: Option<Kind>,
    /// The decimal mark, where numbers such as 1,234 leave it open
    #[arg(long, value_name = "point|comma", value_parser = word::<DecimalMark>, help_heading = "Reading")]
    pub decimal_mark: Option<DecimalMark>,
    /// Match sample IDs exactly, with no repair
    #[arg(long, help_heading = "Reading")]
    exact_ids: bool,
}

pub struct Files {
    pub study: Study,
    pub overview: Overview,
    pub sources: Vec<SharedSource>,
    /// The manifest and results, if the file is a saved analysis.
    pub saved: Option<(Manifest, Results)>,
}

struct PathSource {
    path: PathBuf,
    name: String,
    size: u64,
}

impl Source for PathSource {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(&self.path)?))
    }
}

impl Input {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files
            .iter()
            .chain(self.efficiencies.iter().chain(&self.mock).filter(|path| !self.files.contains(path)))
    }

    /// A file goes by its name, or by its path if another has the same name.
    fn name_of(&self, path: &Path) -> String {
        let is_shared = self.paths().filter(|other| other.file_name() == path.file_name()).count() > 1;
        path.file_name().filter(|_| !is_shared).map_or(path, Path::new).display().to_string()
    }

    fn source(&self, path: &Path) -> io::Result<SharedSource> {
        let name = self.name_of(path);
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            return Ok(Rc::new(PathSource { path: path.to_owned(), name, size: metadata.len() }));
        }
        // A pipe can be read only once, and the readers open a source several times, so it is copied into memory.
        let mut bytes = Vec::new();
        File::open(path)?.take(formats::limits::FILE_BYTES.most + 1).read_to_end(&mut bytes)?;
        Ok(MemorySource::shared(&name, bytes))
    }

    fn choices(&self) -> Result<Choices> {
        let part = |given: &String| {
            if self.files.contains(&given.into()) { self.name_of(given.as_ref()) } else { given.clone() }
        };
        let roles = self.role.iter().map(|(name, role)| Ok((part(name), word(role).context("--role")?)));
        let named = [(&self.efficiencies, Role::Efficiencies), (&self.mock, Role::Mock)].into_iter();
        let named = named.filter_map(|(path, role)| Some(Ok((self.name_of(path.as_ref()?), role))));
        Ok(Choices {
            roles: roles.chain(named).collect::<Result<_>>()?,
            id_columns: self.id_column.iter().map(|(name, column)| (part(name), column.clone())).collect(),
            table: None,
            samples_in: self.samples_in,
            kind: self.kind,
            decimal_mark: self.decimal_mark,
            exact_ids: self.exact_ids,
        })
    }

    /// Reads the study. It fails if any file cannot be read, or if none is a feature table.
    pub fn read(&self) -> Result<Files> {
        let sources = self
            .paths()
            .map(|path| self.source(path).with_context(|| format!("cannot read {}", path.display())));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let choices = self.choices()?;
        if let Some(saved) = Saved::among(&sources).map_err(|(name, error)| anyhow!("{name}: {error}"))? {
            let name = sources[0].name().to_owned();
            let overview = saved.overview(sources[0].name());
            let mut study = saved.study.ok_or(SavedError::NoData).context(name)?;
            study.metadata.settle_open_columns(self.decimal_mark);
            return Ok(Files { study, overview, sources, saved: Some((saved.manifest, saved.results)) });
        }
        let formats::Reading { study, overview } = formats::read(&sources, &choices);

        let names: Vec<&str> = overview.parts.iter().map(|part| part.name.as_str()).collect();
        let mut named = choices
            .roles
            .iter()
            .map(|choice| &choice.0)
            .chain(choices.id_columns.iter().map(|choice| &choice.0));
        if let Some(unknown) = named.find(|name| !names.contains(&name.as_str())) {
            bail!("“{unknown}” is none of the files or sheets, which are: {}", names.join(", "));
        }
        if !overview.errors().is_empty() {
            let hint = if overview.parts.iter().any(|part| part.needs_decimal_mark) {
                " (--decimal-mark point|comma)"
            } else {
                ""
            };
            bail!("{}{hint}", overview.errors().join("\n"));
        }
        let study = study.with_context(|| {
            format!(
                "no feature table among {}: none has mostly numbers under a header. Add one, or name it with --role FILE=table.",
                names.join(", ")
            )
        })?;
        Ok(Files { study, overview, sources, saved: None })
    }
}
