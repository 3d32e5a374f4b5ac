//! What the page's own thread does: gather the workers' results, then list, draw and export them.

use std::collections::BTreeMap;

use plotters_canvas::CanvasBackend;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::{Fallible, each_to_ts, unpack};
use crate::analysis::wording::{DELTA_THRESHOLDS, Headline};
use crate::analysis::{Batch, Chance, FeatureResult, Plan, RankCount, Report, Spec};
use crate::export::{FeatureDetail, FilteredMatches, Heading, ListedRow, Names, Query, write_tsv};
use crate::plot::{self, Chart, Frame, Look};
use crate::prepare::{Contrast, Outline, Scale};
use crate::stats::adjust::Adjustment;

/// Takes in each batch as it arrives, so that no one task on the page is long.
#[wasm_bindgen]
pub struct Gathering {
    spec: Spec,
    outline: Outline,
    done: BTreeMap<usize, (Batch, Vec<FeatureResult>)>,
}

#[wasm_bindgen]
impl Gathering {
    #[wasm_bindgen(constructor)]
    pub fn new(spec: Ts<Spec>, outline: &[u8]) -> Fallible<Self> {
        Ok(Self { spec: spec.to_rust()?, outline: unpack(outline)?, done: BTreeMap::new() })
    }

    pub fn add(&mut self, index: usize, batch: &[u8], results: &[u8]) -> Fallible<()> {
        self.done.insert(index, (unpack(batch)?, unpack(results)?));
        Ok(())
    }

    pub fn finish(self) -> Results {
        let (batches, results): (Vec<_>, Vec<_>) = self.done.into_values().unzip();
        Results(Report::new(self.spec, Plan { outline: self.outline, batches }, results.concat()))
    }
}

#[wasm_bindgen]
pub struct Results(Report);

#[derive(serde::Serialize, Tsify)]
pub struct Summary {
    headline: Headline,
    contrast: Contrast,
    ranks: Vec<RankCount>,
    scale: Scale,
    signed: bool,
    delta_thresholds: [f64; 3],
}

#[wasm_bindgen(getter_with_clone)]
pub struct Drawing {
    /// For each spot: its feature, then its left, top, right and bottom.
    pub spots: Vec<f32>,
    pub frame: Option<Ts<Frame>>,
    pub description: String,
    pub height: f64,
}

#[wasm_bindgen]
impl Results {
    pub fn summary(&self) -> Fallible<Ts<Summary>> {
        let (report, outline) = (&self.0, &self.0.outline);
        let (headline, ranks) = (report.headline(), report.counts_by_rank());
        Ok(Summary {
            headline,
            contrast: outline.contrast.clone(),
            ranks,
            scale: outline.scale,
            signed: outline.signed,
            delta_thresholds: DELTA_THRESHOLDS,
        }
        .into_ts()?)
    }

    #[wasm_bindgen(js_name = setChance)]
    pub fn set_chance(&mut self, tallies: &[u32]) {
        self.0.chance = Some(Chance::from_tallies(tallies));
    }

    pub fn select(&self, query: Ts<Query>) -> Fallible<Vec<u32>> {
        Ok(self.0.select(&query.to_rust()?))
    }

    #[wasm_bindgen(js_name = filteredMatches)]
    pub fn filtered_matches(&self, search: &str) -> Fallible<Ts<FilteredMatches>> {
        Ok(self.0.filtered_matches(search).into_ts()?)
    }

    pub fn headings(&self, adjustment: Ts<Adjustment>) -> Fallible<Vec<Ts<Heading>>> {
        each_to_ts(self.0.headings(adjustment.to_rust()?))
    }

    pub fn rows(&self, features: &[u32], adjustment: Ts<Adjustment>) -> Fallible<Vec<Ts<ListedRow>>> {
        each_to_ts(self.0.rows(features, adjustment.to_rust()?))
    }

    pub fn detail(&self, feature: usize) -> Fallible<Ts<FeatureDetail>> {
        Ok(self.0.detail(feature).into_ts()?)
    }

    /// The tested feature of this name, which lets a selection outlast a change of settings.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.outline.features.iter().position(|feature| feature.name == name)
    }

    pub fn tsv(&self, adjustment: Ts<Adjustment>) -> Fallible<Vec<u8>> {
        let mut bytes = Vec::new();
        write_tsv(&self.0, adjustment.to_rust()?, Names::SafeInSpreadsheets, &mut bytes)?;
        Ok(bytes)
    }

    pub fn svg(&self, chart: Ts<Chart>, width: f64) -> Fallible<String> {
        Ok(plot::svg(&self.0, &chart.to_rust()?, width))
    }

    /// Sizes the canvas and draws on it.
    pub fn draw(&self, canvas: HtmlCanvasElement, chart: Ts<Chart>, look: Ts<Look>) -> Fallible<Drawing> {
        let (chart, look) = (chart.to_rust()?, look.to_rust()?);
        let height = chart.height(look.width);
        canvas.set_width((look.width * look.scale).round() as u32);
        canvas.set_height((height * look.scale).round() as u32);
        let backend = CanvasBackend::with_canvas_object(canvas)
            .ok_or_else(|| JsError::new("The browser gave no canvas to draw on."))?;
        let drawn = chart.draw(&self.0, backend, look);
        let spots = drawn
            .spots
            .iter()
            .flat_map(|(feature, at)| [*feature as f64, at.left, at.top, at.right, at.bottom]);
        Ok(Drawing {
            spots: spots.map(|number| number as f32).collect(),
            frame: drawn.frame.map(|frame| frame.into_ts()).transpose()?,
            description: drawn.description,
            height,
        })
    }
}
