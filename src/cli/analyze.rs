//! `hlebox analyze`: the results table, with its headline and notes on standard error.

use std::io;

use anyhow::{Result, anyhow};

use super::job::{Loaded, StudyArguments, with_option};
use super::output::{Delivery, Output};
use super::{say, tell, with_progress_bar};
use crate::analysis::{Analysis, Report};
use crate::driver::{self, Request};
use crate::present::exhibits::contrasts;
use crate::present::plot;
use crate::present::tables::Names;
use crate::present::words::methods_text;
use crate::saved::{Contents, InputFile, Results};
use crate::setting::word;
use crate::study::Note;

#[derive(clap::Args)]
pub struct Analyze {
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    output: Output,
    /// Count the markers that survive this factor of difference in total load or mean efficiency [default: 2]
    #[arg(long, value_name = "X")]
    bias_factor: Option<String>,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let mut loaded = self.study.load()?;
        if let Some(factor) = &self.bias_factor {
            loaded.settings.set("bias-factor", &word(factor)).map_err(|error| anyhow!("--{error}"))?;
        }
        let mut delivery = self.output.start("analyze", self.study.paths(), &mut loaded.settings)?;
        let Loaded { study, settings, saved, .. } = &loaded;
        let analysis =
            with_progress_bar(|progress| driver::analyze_with_progress(study, &settings.spec, progress))
                .map_err(with_option)?;
        if let Some((manifest, results)) = saved
            && manifest.settings.as_ref().is_some_and(|saved| saved.spec == settings.spec)
        {
            tell("", &results.compare_with(&analysis));
        }
        analysis.reports.iter().for_each(|report| tell_headline(report, settings.views.bias_factor));

        if analysis.reports.len() > 1 {
            delivery.add_exhibit(&contrasts::overview(&analysis))?;
        }
        let first = &analysis.reports[0].prepared;
        if first.calibrated.is_some() {
            delivery.add_exhibit(&loaded.answer(Request::Efficiencies)?)?;
            delivery.add_exhibit(
                &loaded.answer(Request::Calibration { contrast: Some(first.contrast.clone()) })?,
            )?;
        }
        if delivery.wants_files() {
            add_files(&loaded, &analysis, &mut delivery)?;
        }
        delivery.commit()?;
        Ok(analysis.write_tsv(settings.views.query.adjustment, Names::Verbatim, io::stdout().lock())?)
    }
}

fn tell_headline(report: &Report, bias_factor: f64) {
    let headline = report.headline();
    say(&headline.sentence());
    headline.cautions.iter().chain(&headline.steps).for_each(|note| tell("", note));
    for advice in &headline.advice {
        let remedy =
            advice.adjust_for.as_ref().map(|column| format!(" See --stratify {column}.")).unwrap_or_default();
        tell("", &Note::warning(format!("{}{remedy}", advice.text)));
    }
    report.survivors_sentence(bias_factor).into_iter().for_each(|sentence| tell("", &Note::info(sentence)));
}

fn add_files(
    Loaded { study, settings, sources, saved }: &Loaded,
    analysis: &Analysis,
    delivery: &mut Delivery,
) -> Result<()> {
    let (notes, inputs) = match saved {
        Some((manifest, _)) => (&*manifest.notes, manifest.inputs.clone()),
        None => ("", sources.iter().map(InputFile::of).collect()),
    };
    // The page takes a grouping as chosen only if the settings name it.
    let mut named = settings.clone();
    named.spec.design.group = Some(analysis.reports[0].prepared.cohort.grouping.column.clone());
    let contents = Contents { study, settings: &named, results: &Results::of(analysis), notes, inputs };
    delivery.add_file("analysis.hlebox", contents.save()?);
    delivery.add_file("methods.txt", methods_text(analysis));
    let mut table = Vec::new();
    analysis.write_tsv(settings.views.query.adjustment, Names::SafeInSpreadsheets, &mut table)?;
    delivery.add_file("results.tsv", table);
    for (index, report) in analysis.reports.iter().enumerate() {
        let prefix = if report.contrasts > 1 { format!("contrast-{}-", index + 1) } else { String::new() };
        for (name, chart) in plot::standard_charts(report, &settings.views) {
            delivery.add_chart(&format!("{prefix}{name}"), &*chart.picture(report));
        }
    }
    Ok(())
}
