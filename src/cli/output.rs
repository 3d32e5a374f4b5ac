//! Where a command's results go: a table to standard output, and everything to a folder on request.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::folder::{self, Files};
use super::{say, tell};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{self, Picture};
use crate::present::tables::Names;
use crate::setting::word;
use crate::settings::Settings;

const PIXELS_PER_MILLIMETRE: f64 = 96.0 / 25.4;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Also write every table, and the charts as SVG, to this folder, in place of this command's earlier output there
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The width of those charts, in millimetres [default: 180]
    #[arg(long, value_name = "MM")]
    width: Option<String>,
}

impl Output {
    /// Starts collecting one run's files. Commands can share a folder, so `command` says whose earlier
    /// output they replace. The `inputs` are never replaced or removed.
    pub fn start<'a>(
        &self,
        command: &'static str,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        settings: &mut Settings,
    ) -> Result<Delivery> {
        if let Some(width) = &self.width {
            settings.set("width", &word(width)).map_err(|error| anyhow!("--{error}"))?;
        }
        Ok(Delivery {
            chart_width: settings.views.chart_width * PIXELS_PER_MILLIMETRE,
            folder: self.out.clone(),
            command,
            inputs: inputs.into_iter().cloned().collect(),
            files: Files::new(),
        })
    }
}

/// The files of one run. Nothing reaches the disk before [`Self::commit`], so a run that fails on the
/// way leaves the folder as it was.
#[must_use]
pub struct Delivery {
    folder: Option<PathBuf>,
    command: &'static str,
    inputs: Vec<PathBuf>,
    files: Files,
    /// In CSS pixels.
    chart_width: f64,
}

impl Delivery {
    /// Whether `--out` was given. Without it, a command need not make its files.
    pub fn wants_files(&self) -> bool {
        self.folder.is_some()
    }

    pub fn add_file(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert(name.to_owned(), bytes.into());
    }

    pub fn add_chart(&mut self, name: &str, picture: &dyn Picture) {
        self.add_file(&format!("{name}.svg"), plot::svg(picture, self.chart_width));
    }

    /// Tells the finding on standard error, and adds its charts and tables to the files.
    pub fn add_exhibit(&mut self, exhibit: &Exhibit) -> Result<()> {
        say(&exhibit.lead);
        exhibit.notes.iter().chain(&exhibit.named_samples).for_each(|note| tell("", note));
        if !self.wants_files() {
            return Ok(());
        }
        for figure in &exhibit.figures {
            self.add_chart(&figure.name, figure.content.picture());
        }
        for sheet in &exhibit.sheets {
            let mut bytes = Vec::new();
            sheet.content.write_tsv(Names::SafeInSpreadsheets, &mut bytes)?;
            self.add_file(&format!("{}.tsv", sheet.name), bytes);
        }
        Ok(())
    }

    /// Writes all the files to the folder, or none of them.
    pub fn commit(self) -> Result<()> {
        let Some(path) = &self.folder else { return Ok(()) };
        let notes = folder::commit(path, self.command, &self.inputs, &self.files)
            .with_context(|| format!("nothing was written to {}", path.display()))?;
        notes.iter().for_each(|note| tell("", note));
        Ok(())
    }

    /// Ends a command whose whole result is one exhibit. Its first table goes to standard output.
    pub fn show(mut self, exhibit: &Exhibit) -> Result<()> {
        self.add_exhibit(exhibit)?;
        self.commit()?;
        if let Some(sheet) = exhibit.sheets.first() {
            sheet.content.write_tsv(Names::Verbatim, io::stdout().lock())?;
        }
        Ok(())
    }
}
