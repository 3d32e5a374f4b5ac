//! Each chart once, drawn by plotters on any backend: a canvas on the page, SVG for files.
//!
//! A [`Figure`] is plain data that any part of the product can make. A [`Chart`] names a view of a report.

mod axis;
mod boxes;
mod chart;
mod forest;
mod grid;
mod labels;
mod legend;
mod marks;
mod pen;
mod rows;
mod text;
mod upset;
mod volcano;
mod xy;

use plotters::prelude::{DrawingBackend, IntoDrawingArea, SVGBackend};
use serde::{Deserialize, Serialize};

pub use self::boxes::{BoxCell, BoxGroup, Boxes};
pub use self::chart::{Chart, standard_charts};
pub use self::grid::{Grid, Tile};
pub use self::pen::{Ink, Rect, Surface};
use self::pen::{Pen, Theme};
pub use self::rows::{Row, Rows};
pub use self::text::FONT;
pub use self::upset::Upset;
pub use self::volcano::{Volcano, VolcanoForm};
pub use self::xy::{Dot, Guide, Ruler, Series, Style, Xy};

/// Backends take whole coordinates, so SVG is drawn this much larger and scaled down by its view box.
const SVG_SCALE: f64 = 10.0;
/// The SVG backend divides font sizes by this; the canvas backend does not.
const SVG_FONT_SHRINKAGE: f64 = 1.24;

pub trait Picture {
    fn height(&self, width: f64) -> f64;
    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Figure {
    Xy(Box<Xy>),
    Rows(Rows),
    Boxes(Boxes),
    Grid(Grid),
    Upset(Upset),
}

impl Figure {
    pub fn picture(&self) -> &dyn Picture {
        match self {
            Self::Xy(xy) => &**xy,
            Self::Rows(rows) => rows,
            Self::Boxes(boxes) => boxes,
            Self::Grid(grid) => grid,
            Self::Upset(upset) => upset,
        }
    }
}

impl From<Xy> for Figure {
    fn from(xy: Xy) -> Self {
        Self::Xy(Box::new(xy))
    }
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
    /// Where each feature is, or else each tip. A point has no width or height.
    pub spots: Vec<(usize, Rect)>,
    /// What to say of each spot, in a chart that is not of a report's features.
    pub tips: Vec<String>,
    /// For a chart that can be zoomed.
    pub frame: Option<Frame>,
    pub description: String,
}

impl Drawn {
    fn add_tip(&mut self, tip: &str, at: Rect) {
        if !tip.is_empty() {
            self.spots.push((self.tips.len(), at));
            self.tips.push(tip.to_owned());
        }
    }
}

/// The plotting area, and the data at its left, right, bottom and top.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Frame {
    pub area: Rect,
    pub data: [f64; 4],
}

/// The backend must be `look.scale` times the picture's width and height.
pub fn render<DB: DrawingBackend>(picture: &dyn Picture, backend: DB, look: Look) -> Drawn {
    render_on(picture, &backend.into_drawing_area(), look, 1.0)
}

/// Font sizes are multiplied by `font_scale`.
pub fn render_on(picture: &dyn Picture, surface: &dyn Surface, look: Look, font_scale: f64) -> Drawn {
    let theme = if look.dark { Theme::DARK } else { Theme::LIGHT };
    let pen = Pen { surface, scale: look.scale, font_scale, theme };
    let bounds = Rect { left: 0.0, top: 0.0, right: look.width, bottom: picture.height(look.width) };
    pen.fill(bounds, pen.theme.paper);
    picture.draw(&pen, bounds)
}

/// An SVG document, in the light theme.
pub fn svg(picture: &dyn Picture, width: f64) -> String {
    let height = picture.height(width);
    let size = ((width * SVG_SCALE) as u32, (height * SVG_SCALE) as u32);
    let mut document = String::new();
    let look = Look { width, scale: SVG_SCALE, dark: false };
    render_on(
        picture,
        &SVGBackend::with_string(&mut document, size).into_drawing_area(),
        look,
        SVG_FONT_SHRINKAGE,
    );
    let drawn_size = format!(r#"width="{}" height="{}""#, size.0, size.1);
    document.replacen(&drawn_size, &format!(r#"width="{width}" height="{height}""#), 1)
}
