//! What the page's own thread does: gather the workers' results, then list, draw and export them.

use std::collections::BTreeMap;

use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::drawing::{Drawing, draw};
use super::{Fallible, each_to_ts, unpack};
use crate::analysis::wording::{DELTA_THRESHOLDS, Headline};
use crate::analysis::{Analysis, Batch, FeatureResult, Outcome, Plan, RankCount, Report, Spec, Test};
use crate::exhibit::{Exhibit, calibration, contrasts};
use crate::export::{FeatureDetail, FilteredMatches, Heading, ListedRow, Names, Query};
use crate::plot::{self, Chart, Look};
use crate::prepare::{Contrast, Outline, Scale, Uneven};
use crate::stats::adjust::Adjustment;

/// Takes in each batch as it arrives, so that no one task on the page is long.
#[wasm_bindgen]
pub struct Gathering {
    spec: Spec,
    outlines: Vec<Outline>,
    done: BTreeMap<usize, (Batch, Vec<FeatureResult>)>,
    outcomes: BTreeMap<usize, Outcome>,
}

#[wasm_bindgen]
impl Gathering {
    #[wasm_bindgen(constructor)]
    pub fn new(spec: Ts<Spec>, outlines: &[u8]) -> Fallible<Self> {
        Ok(Self {
            spec: spec.to_rust()?,
            outlines: unpack(outlines)?,
            done: BTreeMap::new(),
            outcomes: BTreeMap::new(),
        })
    }

    pub fn add(&mut self, index: usize, batch: &[u8], results: &[u8]) -> Fallible<()> {
        self.done.insert(index, (unpack(batch)?, unpack(results)?));
        Ok(())
    }

    #[wasm_bindgen(js_name = addFit)]
    pub fn add_fit(&mut self, index: usize, outcome: &[u8]) -> Fallible<()> {
        self.outcomes.insert(index, unpack(outcome)?);
        Ok(())
    }

    pub fn finish(self) -> Results {
        let (batches, results): (Vec<_>, Vec<_>) = self.done.into_values().unzip();
        let plan = Plan { outlines: self.outlines, batches, fits: Vec::new() };
        let outcomes: Vec<Outcome> = self.outcomes.into_values().collect();
        Results { analysis: Analysis::new(&self.spec, plan, results.concat(), &outcomes), contrast: 0 }
    }
}

/// An analysis, seen through one of its contrasts.
#[wasm_bindgen]
pub struct Results {
    pub(super) analysis: Analysis,
    contrast: usize,
}

impl Results {
    pub(super) fn report(&self) -> &Report {
        &self.analysis.reports[self.contrast]
    }
}

#[derive(serde::Serialize, Tsify)]
pub struct NamedChart {
    name: String,
    chart: Chart,
}

#[derive(serde::Serialize, Tsify)]
pub struct Summary {
    headline: Headline,
    contrast: Contrast,
    /// Every contrast of the analysis, with its number of markers.
    contrasts: Vec<(Contrast, usize)>,
    ranks: Vec<RankCount>,
    tests: Vec<(Test, String)>,
    uneven: Vec<Uneven>,
    scale: Scale,
    /// That of a model. None for the HLE-CI.
    adjustment: Option<Adjustment>,
    /// Of the test group and the reference group.
    sizes: [usize; 2],
    signed: bool,
    /// Whether the values can be drawn on a log axis.
    positive: bool,
    has_tipping_points: bool,
    delta_thresholds: [f64; 3],
}

#[wasm_bindgen]
impl Results {
    /// The same analysis through another contrast, or through the first if it has no such one.
    pub fn through(&self, test: &str, reference: &str) -> Self {
        let contrasts = self.analysis.reports.iter().map(|report| &report.outline.contrast);
        let contrast = contrasts.into_iter().position(|own| own.test == test && own.reference == reference);
        Self { analysis: self.analysis.clone(), contrast: contrast.unwrap_or(0) }
    }

    pub fn summary(&self) -> Fallible<Ts<Summary>> {
        let (report, outline) = (self.report(), &self.report().outline);
        let contrasts = self
            .analysis
            .reports
            .iter()
            .map(|report| (report.outline.contrast.clone(), report.markers().count()));
        Ok(Summary {
            headline: report.headline(),
            contrast: outline.contrast.clone(),
            contrasts: contrasts.collect(),
            ranks: report.counts_by_rank(),
            tests: report.tests().into_iter().map(|(test, name)| (test, name.to_owned())).collect(),
            uneven: outline.uneven.clone(),
            scale: outline.scale,
            adjustment: report.model.as_ref().map(|model| model.adjustment),
            sizes: outline.layout.sizes(),
            signed: outline.signed,
            positive: !outline.signed && !outline.scale.is_log_ratio(),
            has_tipping_points: report.has_tipping_points(),
            delta_thresholds: DELTA_THRESHOLDS,
        }
        .into_ts()?)
    }

    /// From each batch's packed follow-up, in order.
    pub fn complete(&self, follow_ups: Vec<js_sys::Uint8Array>) -> Fallible<()> {
        self.analysis.complete(
            &follow_ups.iter().map(|packed| unpack(&packed.to_vec())).collect::<Fallible<Vec<_>>>()?,
        );
        Ok(())
    }

    #[wasm_bindgen(js_name = acrossContrasts)]
    pub fn across_contrasts(&self) -> Fallible<Ts<Exhibit>> {
        Ok(contrasts::overview(&self.analysis).into_ts()?)
    }

    #[wasm_bindgen(js_name = afterCalibration)]
    pub fn after_calibration(&self, before: &Self) -> Fallible<Ts<Exhibit>> {
        Ok(calibration::before_and_after(before.report(), self.report()).into_ts()?)
    }

    pub fn select(&self, query: Ts<Query>) -> Fallible<Vec<u32>> {
        Ok(self.report().select(&query.to_rust()?))
    }

    #[wasm_bindgen(js_name = filteredMatches)]
    pub fn filtered_matches(&self, search: &str) -> Fallible<Ts<FilteredMatches>> {
        Ok(self.report().filtered_matches(search).into_ts()?)
    }

    pub fn headings(&self, adjustment: Ts<Adjustment>) -> Fallible<Vec<Ts<Heading>>> {
        each_to_ts(self.report().headings(adjustment.to_rust()?))
    }

    pub fn rows(&self, features: &[u32], adjustment: Ts<Adjustment>) -> Fallible<Vec<Ts<ListedRow>>> {
        each_to_ts(self.report().rows(features, adjustment.to_rust()?))
    }

    pub fn detail(&self, feature: usize) -> Fallible<Ts<FeatureDetail>> {
        Ok(self.report().detail(feature).into_ts()?)
    }

    /// The tested feature of this name, which lets a selection outlast a change of settings.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.report().outline.features.iter().position(|feature| feature.name == name)
    }

    pub fn tsv(&self, adjustment: Ts<Adjustment>) -> Fallible<Vec<u8>> {
        let mut bytes = Vec::new();
        self.analysis.write_tsv(adjustment.to_rust()?, Names::SafeInSpreadsheets, &mut bytes)?;
        Ok(bytes)
    }

    pub fn xlsx(&self, adjustment: Ts<Adjustment>) -> Fallible<Vec<u8>> {
        let (columns, rows) = self.analysis.table(adjustment.to_rust()?);
        super::tables::xlsx(&columns, rows)
    }

    /// The charts that stand for the results in a manuscript.
    #[wasm_bindgen(js_name = standardCharts)]
    pub fn standard_charts(&self) -> Fallible<Vec<Ts<NamedChart>>> {
        each_to_ts(
            plot::standard_charts(self.report())
                .into_iter()
                .map(|(name, chart)| NamedChart { name: name.to_owned(), chart })
                .collect(),
        )
    }

    pub fn pdf(&self, chart: Ts<Chart>, width: f64, canvas: HtmlCanvasElement) -> Fallible<Vec<u8>> {
        super::pdf::pdf(&*chart.to_rust()?.picture(self.report()), width, canvas)
    }

    pub fn svg(&self, chart: Ts<Chart>, width: f64) -> Fallible<String> {
        Ok(plot::svg(&*chart.to_rust()?.picture(self.report()), width))
    }

    pub fn draw(&self, canvas: HtmlCanvasElement, chart: Ts<Chart>, look: Ts<Look>) -> Fallible<Drawing> {
        draw(&*chart.to_rust()?.picture(self.report()), canvas, look)
    }
}
