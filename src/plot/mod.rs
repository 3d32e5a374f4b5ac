//! Each chart once, drawn by plotters on any backend: a canvas on the page, SVG for files.

mod axis;
mod forest;
mod hle_box;
mod labels;
mod pen;
mod text;
mod volcano;

use plotters::prelude::{DrawingBackend, IntoDrawingArea, SVGBackend};
use serde::{Deserialize, Serialize};

pub use self::pen::Rect;
use self::pen::{Pen, Theme};
pub use self::volcano::{Volcano, VolcanoForm};
use crate::analysis::{Report, Test};
use crate::stats::adjust::Adjustment;

/// Backends take whole coordinates, so SVG is drawn this much larger and scaled down by its view box.
const SVG_SCALE: f64 = 10.0;
/// The SVG backend divides font sizes by this; the canvas backend does not.
const SVG_FONT_SHRINKAGE: f64 = 1.24;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Chart {
    Volcano(Volcano),
    Forest {
        features: Vec<usize>,
    },
    /// One feature's HLE-box, or a grid of several.
    Boxes {
        features: Vec<usize>,
        log: bool,
    },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Look {
    /// In CSS pixels.
    pub width: f64,
    /// Backend pixels for each CSS pixel.
    pub scale: f64,
    pub dark: bool,
}

/// What a drawn chart offers to a pointer and a screen reader.
#[derive(Debug, Clone, Default)]
pub struct Drawn {
    /// Where each feature is. A point has no width or height.
    pub spots: Vec<(usize, Rect)>,
    /// For a chart that can be zoomed.
    pub frame: Option<Frame>,
    pub description: String,
}

/// The plotting area, and the data at its left, right, bottom and top.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Frame {
    pub area: Rect,
    pub data: [f64; 4],
}

impl Chart {
    pub fn height(&self, width: f64) -> f64 {
        match self {
            Self::Volcano(_) => (width * 0.62).clamp(380.0, 540.0).round(),
            Self::Forest { features } => forest::height(features.len()),
            Self::Boxes { features, .. } => hle_box::height(features.len(), width),
        }
    }

    /// The backend must be `look.scale` times the chart's width and height.
    pub fn draw<DB: DrawingBackend>(&self, report: &Report, backend: DB, look: Look) -> Drawn {
        self.draw_with(report, backend, look, 1.0)
    }

    fn draw_with<DB: DrawingBackend>(
        &self,
        report: &Report,
        backend: DB,
        look: Look,
        font_scale: f64,
    ) -> Drawn {
        let area = backend.into_drawing_area();
        let pen = Pen {
            surface: &area,
            scale: look.scale,
            font_scale,
            theme: if look.dark { Theme::DARK } else { Theme::LIGHT },
        };
        let bounds = Rect { left: 0.0, top: 0.0, right: look.width, bottom: self.height(look.width) };
        pen.fill(bounds, pen.theme.paper);
        match self {
            Self::Volcano(volcano) => volcano.draw(report, &pen, bounds),
            Self::Forest { features } => forest::draw(report, features, &pen, bounds),
            Self::Boxes { features, log } => hle_box::draw(report, features, *log, &pen, bounds),
        }
    }
}

/// A chart as an SVG document, in the light theme.
pub fn svg(report: &Report, chart: &Chart, width: f64) -> String {
    let height = chart.height(width);
    let size = ((width * SVG_SCALE) as u32, (height * SVG_SCALE) as u32);
    let mut document = String::new();
    let look = Look { width, scale: SVG_SCALE, dark: false };
    chart.draw_with(report, SVGBackend::with_string(&mut document, size), look, SVG_FONT_SHRINKAGE);
    let drawn_size = format!(r#"width="{}" height="{}""#, size.0, size.1);
    document.replacen(&drawn_size, &format!(r#"width="{width}" height="{height}""#), 1)
}

/// The charts that the command line writes, with their file names.
pub fn standard_charts(report: &Report) -> Vec<(&'static str, Chart)> {
    let volcano =
        |form, test| Chart::Volcano(Volcano { form, test, adjustment: Adjustment::None, zoom: None });
    let mut markers: Vec<usize> = report.markers().collect();
    markers.sort_by(|&a, &b| {
        report.p_values(Test::Hle, Adjustment::None)[a]
            .total_cmp(&report.p_values(Test::Hle, Adjustment::None)[b])
    });
    let strongest = |count: usize| markers.iter().copied().take(count).collect();
    let mut charts = vec![
        ("volcano", volcano(VolcanoForm::Effect, Test::Hle)),
        ("volcano-delta", volcano(VolcanoForm::Delta, Test::Mwu)),
    ];
    if !report.outline.signed {
        charts.push(("volcano-presence", volcano(VolcanoForm::Prevalence, Test::Presence)));
    }
    if !markers.is_empty() {
        charts.push(("forest", Chart::Forest { features: strongest(50) }));
        charts.push(("boxes", Chart::Boxes { features: strongest(12), log: true }));
    }
    charts
}
