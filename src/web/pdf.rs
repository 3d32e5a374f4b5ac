//! Writes charts as vector PDF.
//!
//! Western European text is set in Helvetica. Fonts for every other script would make the web page too large, so
//! the browser draws such letters, and they go in as a high-resolution image that carries their text.

use std::cell::RefCell;
use std::collections::BTreeSet;

use encoding_rs::WINDOWS_1252;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref, Str, TextStr};
use plotters::prelude::{Color, FontStyle, FontTransform, RGBAColor, ShapeStyle, TextStyle};
use plotters::style::text_anchor::HPos;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::Fallible;
use crate::present::plot::{self, FONT, Look, Picture, Surface};

/// Shapes arrive in whole units, so a CSS pixel is divided into this many to keep them precise.
const UNITS_PER_PIXEL: f64 = 10.0;
const POINTS_PER_PIXEL: f32 = 0.75;
/// The browser draws letters at this font size in pixels, which gives about 1,000 dpi in print.
const IMAGE_EM: f64 = 120.0;
/// An image's height, and its part above the baseline, in font sizes.
const IMAGE_LINE: [f32; 2] = [1.5, 1.1];
const FONTS: [(&[u8], &[u8]); 2] = [(b"F0", b"Helvetica"), (b"F1", b"Helvetica-Bold")];

/// Text that the browser drew, as one colour and a mask of opacities.
struct TextImage {
    size: [u32; 2],
    color: [u8; 3],
    alpha: Vec<u8>,
}

struct Page {
    content: Content,
    opacities: BTreeSet<u8>,
    text_images: Vec<TextImage>,
}

struct Writer {
    page: RefCell<Page>,
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

fn windows_1252_byte(letter: char) -> Option<u8> {
    let mut buffer = [0; 4];
    let (bytes, _, is_lacking) = WINDOWS_1252.encode(letter.encode_utf8(&mut buffer));
    (!is_lacking).then(|| bytes[0])
}

impl Page {
    fn paint(&mut self, RGBAColor(red, green, blue, alpha): RGBAColor) -> &mut Content {
        let [red, green, blue] = [red, green, blue].map(|part| f32::from(part) / 255.0);
        let opacity = (alpha * 100.0).round() as u8;
        self.opacities.insert(opacity);
        self.content
            .set_parameters(Name(format!("A{opacity}").as_bytes()))
            .set_fill_rgb(red, green, blue)
            .set_stroke_rgb(red, green, blue)
    }
}

impl Writer {
    fn shape(&self, style: ShapeStyle, trace: impl FnOnce(&mut Content)) {
        let mut page = self.page.borrow_mut();
        let content = page.paint(style.color).set_line_width(style.stroke_width as f32);
        trace(content);
        if style.filled {
            content.fill_nonzero()
        } else {
            content.stroke()
        };
    }

    fn set_font(&self, is_bold: bool) {
        self.context.set_font(&format!("{} {IMAGE_EM}px {FONT}", if is_bold { "bold" } else { "normal" }));
    }

    /// Measures the width of a text, as a multiple of the font size.
    fn width(&self, text: &str, is_bold: bool) -> f32 {
        self.set_font(is_bold);
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width() / IMAGE_EM) as f32
    }

    fn text_image(&self, text: &str, is_bold: bool, color: [u8; 3]) -> TextImage {
        let size = [self.width(text, is_bold), IMAGE_LINE[0]]
            .map(|length| (f64::from(length) * IMAGE_EM).ceil().max(1.0) as u32);
        self.canvas.set_width(size[0]);
        self.canvas.set_height(size[1]);
        self.set_font(is_bold);
        let _ = self.context.fill_text(text, 0.0, f64::from(IMAGE_LINE[1]) * IMAGE_EM);
        let pixels = self
            .context
            .get_image_data(0.0, 0.0, size[0].into(), size[1].into())
            .map(|image| image.data().0)
            .unwrap_or_default();
        TextImage { size, color, alpha: pixels.into_iter().skip(3).step_by(4).collect() }
    }
}

impl Surface for Writer {
    fn circle(&self, (x, y): (i32, i32), radius: i32, style: ShapeStyle) {
        // PDF has no circles, so one is drawn as four Bézier arcs whose handles have this share of the radius.
        const HANDLE: f32 = 0.552_284_8;
        let x = x as f32;
        let y = y as f32;
        let radius = radius as f32;
        self.shape(style, |content| {
            content.move_to(x + radius, y);
            for [a, b] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0_f32]]
                .map(|way| way.map(|part| part * radius))
            {
                content.cubic_to(
                    x + a - HANDLE * b,
                    y + b + HANDLE * a,
                    x - b + HANDLE * a,
                    y + a + HANDLE * b,
                    x - b,
                    y + a,
                );
            }
        });
    }

    fn polygon(&self, corners: Vec<(i32, i32)>, style: ShapeStyle) {
        self.path(corners, style);
    }

    fn path(&self, points: Vec<(i32, i32)>, style: ShapeStyle) {
        let Some((&(x, y), rest)) = points.split_first() else { return };
        self.shape(style, |content| {
            rest.iter().fold(content.move_to(x as f32, y as f32), |content, &(x, y)| {
                content.line_to(x as f32, y as f32)
            });
        });
    }

    fn text(&self, text: &str, (x, y): (i32, i32), style: &TextStyle) {
        let size = style.font.get_size() as f32;
        let is_bold = matches!(style.font.get_style(), FontStyle::Bold);
        let (red, green, blue) = style.color.rgb;
        let letters: Vec<char> = text.chars().collect();
        // A label that reads from right to left is drawn whole, because its pieces would come out in the wrong
        // order.
        let is_right_to_left = letters.iter().any(|letter| ('\u{590}'..='\u{8FF}').contains(letter));
        let runs = letters
            .chunk_by(|a, b| {
                is_right_to_left || windows_1252_byte(*a).is_some() == windows_1252_byte(*b).is_some()
            })
            .map(String::from_iter);
        let runs: Vec<(f32, String)> = runs.map(|run| (self.width(&run, is_bold), run)).collect();
        let before = match style.pos.h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let mut at = -before * runs.iter().map(|run| run.0).sum::<f32>();
        let axes = if matches!(style.font.get_transform(), FontTransform::Rotate270) {
            [0.0, -size, -size, 0.0]
        } else {
            [size, 0.0, 0.0, -size]
        };
        let mut page = self.page.borrow_mut();
        page.paint(plotters::style::RGBColor(red, green, blue).to_rgba())
            .save_state()
            .transform([axes[0], axes[1], axes[2], axes[3], x as f32, y as f32]);
        page.content
            .begin_marked_content_with_properties(Name(b"Span"))
            .properties()
            .actual_text(TextStr(text));
        let baseline = -0.34;
        for (width, run) in runs {
            if let Some(bytes) = run.chars().map(windows_1252_byte).collect::<Option<Vec<u8>>>() {
                page.content
                    .begin_text()
                    .set_font(Name(FONTS[usize::from(is_bold)].0), 1.0)
                    .next_line(at, baseline)
                    .show(Str(&bytes))
                    .end_text();
            } else {
                let name = format!("I{}", page.text_images.len());
                let foot = baseline + IMAGE_LINE[1] - IMAGE_LINE[0];
                page.text_images.push(self.text_image(&run, is_bold, [red, green, blue]));
                page.content
                    .save_state()
                    .transform([width, 0.0, 0.0, IMAGE_LINE[0], at, foot])
                    .x_object(Name(name.as_bytes()))
                    .restore_state();
                // PDF viewers attach a span's text only to glyphs, so a blank glyph is put beside the image to make
                // it searchable.
                page.content
                    .begin_text()
                    .set_font(Name(FONTS[0].0), 1.0)
                    .next_line(at, baseline)
                    .show(Str(b" "))
                    .end_text();
            }
            at += width;
        }
        page.content.end_marked_content().restore_state();
    }
}

fn deflated(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, bytes)?;
    encoder.finish()
}

/// Draws a picture as a one-page PDF. The canvas is scratch space on which the browser draws letters that Helvetica
/// lacks.
pub fn pdf(picture: &dyn Picture, width: f64, canvas: HtmlCanvasElement) -> Fallible<Vec<u8>> {
    let context =
        canvas.get_context("2d").ok().flatten().ok_or_else(super::drawing::no_canvas)?.unchecked_into();
    let unit = POINTS_PER_PIXEL / UNITS_PER_PIXEL as f32;
    let [right, top] = [width, picture.height(width)].map(|length| length as f32 * POINTS_PER_PIXEL);
    let mut content = Content::new();
    content.transform([unit, 0.0, 0.0, -unit, 0.0, top]);
    let writer = Writer {
        page: RefCell::new(Page { content, opacities: BTreeSet::new(), text_images: Vec::new() }),
        canvas,
        context,
    };
    plot::render_on(picture, &writer, Look { width, scale: UNITS_PER_PIXEL, dark: false }, 1.0);
    let Page { content, opacities, text_images } = writer.page.into_inner();

    let mut pdf = Pdf::new();
    let [catalog, pages, page, stream] = [1, 2, 3, 4].map(Ref::new);
    let image = |index: usize| [5, 6].map(|first| Ref::new(first + 2 * index as i32));
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.stream(stream, &deflated(&content.finish())?).filter(Filter::FlateDecode);
    for (index, TextImage { size: [width, height], color, alpha }) in text_images.iter().enumerate() {
        let [ink, mask] = image(index);
        let alpha = deflated(alpha)?;
        pdf.image_xobject(ink, color)
            .width(1)
            .height(1)
            .bits_per_component(8)
            .s_mask(mask)
            .color_space()
            .device_rgb();
        let mut mask = pdf.image_xobject(mask, &alpha);
        mask.filter(Filter::FlateDecode);
        mask.width(*width as i32).height(*height as i32).bits_per_component(8).color_space().device_gray();
    }
    let mut page = pdf.page(page);
    let mut resources = page
        .parent(pages)
        .media_box(pdf_writer::Rect::new(0.0, 0.0, right, top))
        .contents(stream)
        .resources();
    resources.x_objects().pairs(
        (0..text_images.len())
            .map(|index| format!("I{index}"))
            .collect::<Vec<_>>()
            .iter()
            .enumerate()
            .map(|(index, name)| (Name(name.as_bytes()), image(index)[0])),
    );
    let mut states = resources.ext_g_states();
    for opacity in opacities {
        states
            .insert(Name(format!("A{opacity}").as_bytes()))
            .dict()
            .pairs([b"ca", b"CA"].map(|key| (Name(key), f32::from(opacity) / 100.0)));
    }
    states.finish();
    let mut fonts = resources.fonts();
    for (name, font) in FONTS {
        fonts
            .insert(Name(name))
            .start::<pdf_writer::writers::Type1Font>()
            .base_font(Name(font))
            .encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    fonts.finish();
    resources.finish();
    page.finish();
    Ok(pdf.finish())
}
