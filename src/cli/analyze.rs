//! `hlebox analyze`: the results table, with its headline and notes on standard error.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;

use super::input::Input;
use super::settings::Settings;
use super::{printable, progress_bar, tell, word};
use crate::analysis::{Chance, Plan, Report, Spec};
use crate::export::{Names, write_tsv};
use crate::numeric::text::some_of;
use crate::plot;
use crate::prepare::PrepareError;
use crate::stats::adjust::Adjustment;
use crate::study::{Note, Study};

#[derive(clap::Args)]
pub struct Analyze {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    settings: Settings,
    /// Add each test's adjusted p-values as further columns
    #[arg(long, value_name = "bh|holm|none", value_parser = word::<Adjustment>, default_value = "none")]
    adjust: Adjustment,
    /// Also write the table and the charts (SVG) to this folder
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let (study, overview) = self.input.read()?;
        let summary = overview.study.context("no feature table")?;
        if let Some(mismatch) = summary.mismatch {
            bail!(mismatch);
        }
        for part in &overview.parts {
            part.unused_because
                .iter()
                .map(Note::warning)
                .for_each(|note| tell(&format!("{}: ", part.name), &note));
            part.notes.iter().for_each(|note| tell(&format!("{}: ", part.name), note));
        }
        if !summary.metadata_only.is_empty() {
            tell(
                "",
                &Note::warning(format!(
                    "In the metadata but not the table: {}.",
                    some_of(&summary.metadata_only)
                )),
            );
        }
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        let report = pool.install(|| analyze(&study, self.settings.spec())).map_err(with_option)?;

        let headline = report.headline();
        let chance = headline.chance.unwrap_or_default();
        let sentence = format!(
            "{} of {} {} {chance} {}",
            headline.markers, headline.tested, headline.finding, headline.control
        );
        eprintln!("{}", printable(&sentence));
        headline.cautions.iter().chain(&headline.steps).for_each(|note| tell("", note));
        if let Some(folder) = &self.out {
            write_folder(&report, self.adjust, folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        Ok(write_tsv(&report, self.adjust, Names::Verbatim, io::stdout().lock())?)
    }
}

/// Runs an analysis on the current thread pool.
///
/// # Errors
/// Fails if the settings do not fit the study.
pub fn analyze(study: &Study, spec: Spec) -> Result<Report, PrepareError> {
    let plan = Plan::new(study, &spec)?;
    let progress = progress_bar(plan.batches.len());
    let done = plan
        .batches
        .par_iter()
        .map(|batch| (batch.run(), batch.shuffled_markers()))
        .inspect(|_| progress.inc(1));
    let (results, tallies): (Vec<_>, Vec<_>) = done.unzip();
    progress.finish_and_clear();
    let mut report = Report::new(spec, plan, results.into_iter().flatten().collect());
    report.chance = Some(Chance::from_tallies(&tallies.concat()));
    Ok(report)
}

/// Names the option that settles a choice.
fn with_option(error: PrepareError) -> anyhow::Error {
    match error {
        PrepareError::NoGrouping(_) | PrepareError::SeveralGroupings(_) => {
            anyhow!("{error} Use --group COLUMN.")
        }
        PrepareError::SeveralGroups { .. } => anyhow!("{error} Use --test LEVEL."),
        other => other.into(),
    }
}

fn write_folder(report: &Report, adjustment: Adjustment, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    write_tsv(report, adjustment, Names::SafeInSpreadsheets, File::create(folder.join("results.tsv"))?)?;
    for (name, chart) in plot::standard_charts(report) {
        fs::write(folder.join(format!("{name}.svg")), plot::svg(report, &chart, 900.0))?;
    }
    Ok(())
}
