//! An analysis on the page's own thread, which lists, draws and exports it.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::drawing::{Drawing, draw};
use super::{Fallible, each_to_ts};
use crate::analysis::{Analysis, RankCount, Report};
use crate::design::Contrast;
use crate::prepare::Scale;
use crate::present::Views;
use crate::present::exhibits::{Exhibit, contrasts};
use crate::present::plot::{self, Chart, Look, Volcano, VolcanoForm};
use crate::present::tables::{FeatureDetail, FilteredMatches, Heading, ListedRow, Names, Query, Show};
use crate::present::words::{Headline, methods_text};
use crate::settings::{Offer, Settings};
use crate::stats::adjust::Adjustment;

/// An analysis, seen through one of its contrasts.
#[wasm_bindgen]
pub struct Results {
    pub(super) analysis: Analysis,
    contrast: usize,
}

impl Results {
    pub(super) fn new(analysis: Analysis) -> Self {
        Self { analysis, contrast: 0 }
    }

    pub(super) fn report(&self) -> &Report {
        &self.analysis.reports[self.contrast]
    }
}

#[derive(Serialize, Tsify)]
pub struct NamedChart {
    name: &'static str,
    chart: Chart,
}

#[derive(Serialize, Tsify)]
pub struct NamedFilter(Show, String);

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    headline: Headline,
    contrast: Contrast,
    /// Every contrast of the analysis, with its number of markers.
    contrasts: Vec<(Contrast, usize)>,
    ranks: Vec<RankCount>,
    /// The ID and the name of each test that the design has.
    tests: Vec<(&'static str, &'static str)>,
    volcano_forms: Vec<(VolcanoForm, &'static str)>,
    scale: Scale,
    /// The adjustment that is part of the method's rule, if one is.
    adjustment: Option<Adjustment>,
    is_signed: bool,
    has_positive_values: bool,
    has_tipping_points: bool,
    /// Whether the chance count and the quartiles are in.
    is_complete: bool,
}

#[wasm_bindgen]
impl Results {
    /// The same analysis through another contrast, or through its first if it has no such one.
    pub fn through(&self, contrast: Option<Ts<Contrast>>) -> Fallible<Self> {
        let wanted = contrast.map(|contrast| contrast.to_rust()).transpose()?;
        let place = self
            .analysis
            .reports
            .iter()
            .position(|report| Some(&report.prepared.contrast) == wanted.as_ref());
        Ok(Self { analysis: self.analysis.clone(), contrast: place.unwrap_or(0) })
    }

    pub fn summary(&self) -> Fallible<Ts<Summary>> {
        let report = self.report();
        let contrasts = self
            .analysis
            .reports
            .iter()
            .map(|report| (report.prepared.contrast.clone(), report.markers().count()));
        let summary = Summary {
            headline: report.headline(),
            contrast: report.prepared.contrast.clone(),
            contrasts: contrasts.collect(),
            ranks: report.counts_by_rank(),
            tests: report.findings.defined_tests().filter_map(|test| Some((test.id, test.name?))).collect(),
            volcano_forms: report.volcano_forms(),
            scale: report.prepared.scale.scale,
            adjustment: report.findings.rule.adjustment(),
            is_signed: report.is_signed(),
            has_positive_values: report.has_positive_values(),
            has_tipping_points: report.has_tipping_points(),
            is_complete: report.is_complete(),
        };
        Ok(summary.into_ts()?)
    }

    /// Whether the markers have yet to be checked by the request `typical`.
    #[wasm_bindgen(js_name = awaitsTypical)]
    pub fn awaits_typical(&self) -> bool {
        self.analysis.awaits_typical()
    }

    #[wasm_bindgen(js_name = acrossContrasts)]
    pub fn across_contrasts(&self) -> Fallible<Ts<Exhibit>> {
        Ok(contrasts::overview(&self.analysis).into_ts()?)
    }

    /// The entries that a comparison of methods offers.
    pub fn offers(&self, settings: Ts<Settings>) -> Fallible<Vec<Ts<Offer>>> {
        each_to_ts(settings.to_rust()?.offers(self.report()))
    }

    pub fn filters(&self, bias_factor: f64) -> Fallible<Vec<Ts<NamedFilter>>> {
        each_to_ts(
            self.report()
                .filters(bias_factor)
                .into_iter()
                .map(|(show, label)| NamedFilter(show, label))
                .collect(),
        )
    }

    /// The query as it applies to these results.
    #[wasm_bindgen(js_name = fitQuery)]
    pub fn fit_query(&self, query: Ts<Query>) -> Fallible<Ts<Query>> {
        Ok(self.report().fitted(&query.to_rust()?).into_ts()?)
    }

    /// The volcano as it applies to these results.
    #[wasm_bindgen(js_name = fitVolcano)]
    pub fn fit_volcano(&self, volcano: Ts<Volcano>) -> Fallible<Ts<Volcano>> {
        Ok(volcano.to_rust()?.fitted(self.report()).into_ts()?)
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
        self.report().features().iter().position(|feature| feature.name == name)
    }

    pub fn methods(&self) -> String {
        methods_text(&self.analysis)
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
    pub fn standard_charts(&self, views: Ts<Views>) -> Fallible<Vec<Ts<NamedChart>>> {
        let charts = plot::standard_charts(self.report(), &views.to_rust()?);
        each_to_ts(charts.into_iter().map(|(name, chart)| NamedChart { name, chart }).collect())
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
