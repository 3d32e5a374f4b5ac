//! What the commands that analyse a study share: its files and its settings.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::input::{Files, Input};
use super::options::Options;
use super::{tell, with_progress_bar};
use crate::design::{Refusal, Units};
use crate::driver::{self, Request};
use crate::formats::SharedSource;
use crate::methods::AnyMethod;
use crate::present::exhibits::Exhibit;
use crate::saved::{Manifest, Results};
use crate::settings::Settings;
use crate::study::numbers::{self, OpenNumber};
use crate::study::{Note, Study};
use crate::text::some_of;

#[derive(clap::Args)]
pub struct StudyArguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: Options,
}

/// What the files and the options come to.
pub struct Loaded {
    pub study: Study,
    pub settings: Settings,
    pub sources: Vec<SharedSource>,
    /// This is present if the file was a saved analysis.
    pub saved: Option<(Manifest, Results)>,
}

impl StudyArguments {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.paths()
    }

    /// Reads the files, and tells how they were read. Options override a saved analysis's settings.
    pub fn load(&self) -> Result<Loaded> {
        self.load_for(&[])
    }

    /// As [`Self::load`], for a command that runs these methods in place of the analysis's own.
    pub fn load_for(&self, methods: &[&dyn AnyMethod]) -> Result<Loaded> {
        let Files { study, overview, sources, saved } = self.input.read()?;
        let summary = overview.study.context("no feature table")?;
        if let Some(mismatch) = summary.mismatch {
            bail!(mismatch);
        }
        for part in &overview.parts {
            for note in part.unused_because.iter().map(Note::warning).chain(part.notes.iter().cloned()) {
                tell(&format!("{}: ", part.name), &note);
            }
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
        let base = saved.as_ref().and_then(|(manifest, _)| manifest.settings.clone()).unwrap_or_default();
        let mut settings = self.options.apply(base, methods)?;
        if let (Some(spike), Some(mark)) = (&mut settings.spec.preparation.spike, self.input.decimal_mark) {
            *spike = numbers::unambiguous(spike, mark);
        }
        Ok(Loaded { study, settings, sources, saved })
    }
}

impl Loaded {
    pub fn answer(&self, request: Request) -> Result<Exhibit> {
        let started = driver::start(&self.study, &self.settings.spec, request).map_err(with_option)?;
        Ok(with_progress_bar(|progress| started.finish(progress)))
    }
}

/// Adds to a refusal the option that settles it.
pub fn with_option(refusal: Refusal) -> anyhow::Error {
    let option = |units: &Units| match units {
        Units::Subjects(name) => format!("--subject {name}"),
        Units::Pairs(name) => format!("--pair {name}"),
        Units::OneGroupEach(name) => format!("--subject {name} --one-group-each"),
        Units::Samples | Units::Unsaid => "--independent".to_owned(),
    };
    let remedy = match &refusal {
        Refusal::NoGrouping(_) | Refusal::SeveralGroupings(_) => " Use --group COLUMN.".to_owned(),
        Refusal::Repeated(found) => {
            let answers = found.question().answers.into_iter();
            answers
                .map(|answer| {
                    format!("\n  {}\n      {}. {}", option(&answer.units), answer.title, answer.consequence)
                })
                .collect()
        }
        Refusal::PartlyPaired { column, .. } => format!(" Use --pair {column}, or add --one-group-each."),
        Refusal::NoDenominator => " Use --denominator FEATURE.".to_owned(),
        Refusal::SeveralContrasts => " Use --test LEVEL.".to_owned(),
        Refusal::NoLoad => " Use --load COLUMN.".to_owned(),
        Refusal::NoEfficiencies => " Name one with --mock FILE or --efficiencies FILE.".to_owned(),
        Refusal::OpenNumber(OpenNumber::InColumn { .. }) => " Use --decimal-mark point|comma.".to_owned(),
        _ => String::new(),
    };
    anyhow!("{refusal}{remedy}")
}
