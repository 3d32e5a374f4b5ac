//! `hlebox analyze`: the results table, with its headline and notes on standard error.

use std::io;

use anyhow::Result;
use rayon::prelude::*;

use super::output::{Delivery, Output};
use super::settings::{Job, Loaded, with_option};
use super::{numbers, progress_bar, say, tell};
use crate::analysis::{Analysis, Outcome, Plan, Report, Spec};
use crate::exhibit::{calibration, contrasts};
use crate::export::{Names, methods};
use crate::numeric::text::{grouped, significant};
use crate::plot;
use crate::prepare::PrepareError;
use crate::saved::{Contents, InputFile, Results};

use crate::study::{Note, Study};

#[derive(clap::Args)]
pub struct Analyze {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    output: Output,

    /// Count the markers that survive this factor of difference in total load or mean efficiency
    #[arg(long, value_name = "X", default_value_t = 2.0, value_parser = numbers::bias_factor)]
    bias_factor: f64,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let loaded = self.job.open()?;
        let Loaded { study, spec, .. } = &loaded;
        let analysis = analyze(study, spec).map_err(with_option)?;
        if let Some((_, results)) =
            loaded.saved.as_ref().filter(|(manifest, _)| manifest.spec.as_ref() == Some(spec))
        {
            tell("", &results.compare_with(&analysis));
        }
        analysis.reports.iter().for_each(|report| self.tell(report));
        let mut delivery = self.output.start("analyze", self.job.paths());
        if analysis.reports.len() > 1 {
            delivery.add_exhibit(&contrasts::overview(&analysis))?;
        }
        if let Some(bias) = study.bias.as_ref().filter(|_| analysis.reports[0].outline.calibrated) {
            let mut uncalibrated = spec.clone();
            uncalibrated.recipe.calibrate = false;
            delivery.add_exhibit(&calibration::efficiencies(study, bias, spec.confidence, spec.seed))?;
            let before = analyze(study, &uncalibrated)?;
            delivery.add_exhibit(&calibration::before_and_after(&before.reports[0], &analysis.reports[0]))?;
        }
        if delivery.wants_files() {
            add_files(&loaded, &analysis, &mut delivery)?;
        }
        delivery.commit()?;
        Ok(analysis.write_tsv(
            spec.model.adjustment.unwrap_or_default(),
            Names::Verbatim,
            io::stdout().lock(),
        )?)
    }

    fn tell(&self, report: &Report) {
        let headline = report.headline();
        say(&headline.sentence());
        headline.cautions.iter().chain(&headline.steps).for_each(|note| tell("", note));
        for uneven in &report.outline.uneven {
            let remedy = if uneven.can_stratify {
                format!(" See --stratify {}.", uneven.column)
            } else {
                String::new()
            };
            tell("", &Note::warning(format!("{}{remedy}", uneven.text)));
        }
        if report.has_tipping_points() && headline.markers > 0 {
            let surviving = grouped(
                report.markers().filter(|&feature| report.survives(feature, self.bias_factor)).count(),
            );
            let factor = significant(self.bias_factor, 3);
            tell(
                "",
                &Note::info(format!(
                    "{surviving} of the markers survive a {factor}-fold difference in total load or mean efficiency."
                )),
            );
        }
    }
}

fn add_files(
    Loaded { study, spec, sources, saved }: &Loaded,
    analysis: &Analysis,
    delivery: &mut Delivery,
) -> Result<()> {
    let (notes, inputs) = saved.as_ref().map_or_else(
        || ("", sources.iter().map(InputFile::of).collect()),
        |(manifest, _)| (&manifest.notes, manifest.inputs.clone()),
    );
    // The page takes a grouping as chosen only if the spec names it.
    let mut named = spec.clone();
    named.recipe.group = Some(analysis.reports[0].outline.contrast.column.clone());
    let contents = Contents { study, spec: &named, results: &Results::of(analysis), notes, inputs };
    delivery.add_file("analysis.hlebox", contents.save()?);
    delivery.add_file("methods.txt", methods(analysis));
    let mut table = Vec::new();
    analysis.write_tsv(spec.model.adjustment.unwrap_or_default(), Names::SafeInSpreadsheets, &mut table)?;
    delivery.add_file("results.tsv", table);
    for (index, report) in analysis.reports.iter().enumerate() {
        let prefix = if report.contrasts > 1 { format!("contrast-{}-", index + 1) } else { String::new() };
        for (name, chart) in plot::standard_charts(report) {
            delivery.add_chart(&format!("{prefix}{name}"), &*chart.picture(report));
        }
    }
    Ok(())
}

/// Runs an analysis on the current thread pool.
///
/// # Errors
/// Fails if the settings do not fit the study.
pub fn analyze(study: &Study, spec: &Spec) -> Result<Analysis, PrepareError> {
    let plan = Plan::new(study, spec)?;
    let progress = progress_bar(plan.batches.len() + plan.fits.len());
    let done = plan
        .batches
        .par_iter()
        .map(|batch| (batch.run(spec.confidence), batch.follow_up(spec.confidence)))
        .inspect(|_| progress.inc(1));
    let (results, follow_ups): (Vec<_>, Vec<_>) = done.unzip();
    let outcomes: Vec<Outcome> =
        plan.fits.par_iter().map(|fit| Outcome::of(fit, &|_| ())).inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    let analysis = Analysis::new(spec, plan, results.into_iter().flatten().collect(), &outcomes);
    analysis.complete(&follow_ups);
    Ok(analysis)
}
