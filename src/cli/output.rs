//! Where a command's results go: a table to standard output, and everything to a folder on request.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{printable, tell};
use crate::exhibit::Exhibit;
use crate::export::Names;
use crate::plot::{self, Picture};

const CHART_WIDTH: f64 = 900.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Also write every table, and the charts as SVG, to this folder
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

impl Output {
    /// Calls `write` with the folder, if there is one.
    pub fn to_folder(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let Some(folder) = &self.out else { return Ok(()) };
        let written = fs::create_dir_all(folder).map_err(Into::into).and_then(|()| write(folder));
        written.with_context(|| format!("cannot write to {}", folder.display()))
    }

    /// Tells the finding, and writes the rest to the folder.
    pub fn save(&self, exhibit: &Exhibit) -> Result<()> {
        eprintln!("{}", printable(&exhibit.lead));
        exhibit.notes.iter().for_each(|note| tell("", note));
        self.to_folder(|folder| {
            for figure in &exhibit.figures {
                write_chart(folder, &figure.name, figure.content.picture())?;
            }
            for sheet in &exhibit.sheets {
                sheet.content.write_tsv(
                    Names::SafeInSpreadsheets,
                    File::create(folder.join(format!("{}.tsv", sheet.name)))?,
                )?;
            }
            Ok(())
        })
    }

    /// As [`Self::save`], with the first table on standard output.
    pub fn show(&self, exhibit: &Exhibit) -> Result<()> {
        self.save(exhibit)?;
        exhibit
            .sheets
            .iter()
            .take(1)
            .try_for_each(|sheet| Ok(sheet.content.write_tsv(Names::Verbatim, io::stdout().lock())?))
    }
}

pub fn write_chart(folder: &Path, name: &str, picture: &dyn Picture) -> io::Result<()> {
    fs::write(folder.join(format!("{name}.svg")), plot::svg(picture, CHART_WIDTH))
}
