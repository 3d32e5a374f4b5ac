//! Pictures on the page's canvas, and as files.

use plotters_canvas::CanvasBackend;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::Fallible;
use crate::present::plot::{self, Figure, Frame, Look, Picture};

#[wasm_bindgen(getter_with_clone)]
pub struct Drawing {
    /// For each spot: its feature or tip, then its left, top, right and bottom.
    pub spots: Vec<f32>,
    pub tips: Vec<String>,
    pub frame: Option<Ts<Frame>>,
    pub description: String,
    pub height: f64,
}

pub fn no_canvas() -> JsError {
    JsError::new("The browser gave no canvas to draw on.")
}

/// Sizes the canvas and draws on it.
pub fn draw(picture: &dyn Picture, canvas: HtmlCanvasElement, look: Ts<Look>) -> Fallible<Drawing> {
    let look = look.to_rust()?;
    let height = picture.height(look.width);
    canvas.set_width((look.width * look.scale).round() as u32);
    canvas.set_height((height * look.scale).round() as u32);
    let backend = CanvasBackend::with_canvas_object(canvas).ok_or_else(no_canvas)?;
    let drawn = plot::render(picture, backend, look);
    let spots =
        drawn.spots.iter().flat_map(|(index, at)| [*index as f64, at.left, at.top, at.right, at.bottom]);
    Ok(Drawing {
        spots: spots.map(|number| number as f32).collect(),
        tips: drawn.tips,
        frame: drawn.frame.map(|frame| frame.into_ts()).transpose()?,
        description: drawn.description,
        height,
    })
}

#[wasm_bindgen(js_name = drawFigure)]
pub fn draw_figure(canvas: HtmlCanvasElement, figure: Ts<Figure>, look: Ts<Look>) -> Fallible<Drawing> {
    draw(figure.to_rust()?.picture(), canvas, look)
}

#[wasm_bindgen(js_name = figureSvg)]
pub fn figure_svg(figure: Ts<Figure>, width: f64) -> Fallible<String> {
    Ok(plot::svg(figure.to_rust()?.picture(), width))
}

#[wasm_bindgen(js_name = figurePdf)]
pub fn figure_pdf(figure: Ts<Figure>, width: f64, canvas: HtmlCanvasElement) -> Fallible<Vec<u8>> {
    super::pdf::pdf(figure.to_rust()?.picture(), width, canvas)
}

/// A canvas's PNG, told its resolution, which a journal's checks look for.
#[wasm_bindgen(js_name = withResolution)]
pub fn with_resolution(png: &[u8], dots_per_inch: f64) -> Vec<u8> {
    const AFTER_HEADER: usize = 33;
    let per_metre = ((dots_per_inch / 0.0254).round() as u32).to_be_bytes();
    let chunk = [&b"pHYs"[..], &per_metre, &per_metre, &[1]].concat();
    let mut sum = flate2::Crc::new();
    sum.update(&chunk);
    let (header, rest) = png.split_at(AFTER_HEADER.min(png.len()));
    [header, &9_u32.to_be_bytes(), &chunk, &sum.sum().to_be_bytes(), rest].concat()
}
