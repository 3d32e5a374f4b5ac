//! Draws shapes and text in CSS pixels on a plotters area, in hlebox's colours.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::{Deserialize, Serialize};

use super::text::FONT;
use crate::stats::Direction;

pub type Point = (f64, f64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn at((x, y): Point) -> Self {
        Self { left: x, top: y, right: x, bottom: y }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn middle(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    #[must_use]
    pub fn inset(self, left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self {
            left: self.left + left,
            top: self.top + top,
            right: self.right - right,
            bottom: self.bottom - bottom,
        }
    }
}

/// A colour by its role, so that a figure suits either theme.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Ink {
    Test,
    Reference,
    #[default]
    Neutral,
    Text,
    /// One of several series, by its index. Series differ in shape too, so that colour is not the only cue.
    Series(usize),
}

impl From<Option<Direction>> for Ink {
    fn from(direction: Option<Direction>) -> Self {
        direction.map_or(Self::Neutral, |direction| {
            if direction == Direction::Test { Self::Test } else { Self::Reference }
        })
    }
}

/// The first two series take the groups' colours, and the others take these. They are from Okabe and Ito and then
/// from Tol, and are legible on light and dark.
const SERIES: [u32; 10] =
    [0x009E73, 0xCC79A7, 0xD9A000, 0x7A68D8, 0x44AACC, 0x999933, 0xAA4499, 0xCC6677, 0x66BB99, 0xA67C52];

/// The groups' colours are Okabe and Ito's vermilion and blue, which colour-blind readers tell apart.
#[derive(Clone, Copy)]
pub struct Theme {
    pub paper: RGBAColor,
    pub ink: RGBAColor,
    pub muted: RGBAColor,
    pub grid: RGBAColor,
    pub neutral: RGBAColor,
    test: RGBAColor,
    reference: RGBAColor,
}

const fn hex(color: u32) -> RGBAColor {
    RGBAColor((color >> 16) as u8, (color >> 8) as u8, color as u8, 1.0)
}

impl Theme {
    pub const LIGHT: Self = Self {
        paper: hex(0xFFFFFF),
        ink: hex(0x1B2430),
        muted: hex(0x586474),
        grid: hex(0xE8EBEF),
        neutral: hex(0x97A1AE),
        test: hex(0xC75300),
        reference: hex(0x0072B2),
    };
    pub const DARK: Self = Self {
        paper: hex(0x171C23),
        ink: hex(0xE6EAF0),
        muted: hex(0x9DA9B8),
        grid: hex(0x272F39),
        neutral: hex(0x6B7786),
        test: hex(0xFF9552),
        reference: hex(0x56B4E9),
    };

    pub fn of(&self, direction: Option<Direction>) -> RGBAColor {
        self.color(direction.into())
    }

    pub fn color(&self, ink: Ink) -> RGBAColor {
        match ink {
            Ink::Reference | Ink::Series(0) => self.reference,
            Ink::Test | Ink::Series(1) => self.test,
            Ink::Neutral => self.neutral,
            Ink::Text => self.ink,
            Ink::Series(index) => hex(SERIES[(index - 2) % SERIES.len()]),
        }
    }
}

/// The style of a line of text.
#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub color: RGBAColor,
    pub align: HPos,
    pub bold: bool,
    /// Whether the text is turned to read from bottom to top.
    pub upright: bool,
}

impl Type {
    pub fn new(size: f64, color: RGBAColor, align: HPos) -> Self {
        Self { size, color, align, bold: false, upright: false }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }
}

/// Something to draw on. It hides the backend's type, so that each chart's code is compiled only once.
pub trait Surface {
    fn circle(&self, centre: (i32, i32), radius: i32, style: ShapeStyle);
    fn polygon(&self, corners: Vec<(i32, i32)>, style: ShapeStyle);
    fn path(&self, points: Vec<(i32, i32)>, style: ShapeStyle);
    fn text(&self, text: &str, at: (i32, i32), style: &TextStyle);
}

// Drawing to an SVG string or a canvas cannot fail, so the results are ignored.
impl<DB: DrawingBackend> Surface for DrawingArea<DB, Shift> {
    fn circle(&self, centre: (i32, i32), radius: i32, style: ShapeStyle) {
        let _ = self.draw(&Circle::new(centre, radius, style));
    }

    fn polygon(&self, corners: Vec<(i32, i32)>, style: ShapeStyle) {
        let _ = self.draw(&Polygon::new(corners, style));
    }

    fn path(&self, points: Vec<(i32, i32)>, style: ShapeStyle) {
        let _ = self.draw(&PathElement::new(points, style));
    }

    fn text(&self, text: &str, at: (i32, i32), style: &TextStyle) {
        let _ = self.draw_text(text, style, at);
    }
}

pub struct Pen<'a> {
    pub surface: &'a dyn Surface,
    pub scale: f64,
    pub font_scale: f64,
    pub theme: Theme,
}

impl Pen<'_> {
    fn scaled(&self, length: f64) -> i32 {
        (length * self.scale).round() as i32
    }

    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        (self.scaled(x), self.scaled(y))
    }

    fn stroke(&self, color: RGBAColor, width: f64) -> ShapeStyle {
        color.stroke_width(self.scaled(width).max(1) as u32)
    }

    pub fn line(&self, points: &[Point], color: RGBAColor, width: f64) {
        self.surface.path(points.iter().map(|&point| self.pixel(point)).collect(), self.stroke(color, width));
    }

    pub fn dashes(&self, from: Point, to: Point, color: RGBAColor) {
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let along = |distance: f64| {
            (from.0 + (to.0 - from.0) * distance / length, from.1 + (to.1 - from.1) * distance / length)
        };
        for start in (0..length as u32).step_by(8).map(f64::from) {
            self.line(&[along(start), along((start + 4.0).min(length))], color, 1.0);
        }
    }

    pub fn polygon(&self, corners: &[Point], color: RGBAColor) {
        self.surface.polygon(corners.iter().map(|&corner| self.pixel(corner)).collect(), color.filled());
    }

    pub fn fill(&self, Rect { left, top, right, bottom }: Rect, color: RGBAColor) {
        self.polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)], color);
    }

    pub fn outline(&self, Rect { left, top, right, bottom }: Rect, color: RGBAColor, width: f64) {
        self.line(
            &[(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)],
            color,
            width,
        );
    }

    pub fn dot(&self, centre: Point, radius: f64, color: RGBAColor) {
        self.surface.circle(self.pixel(centre), self.scaled(radius), color.filled());
    }

    pub fn ring(&self, centre: Point, radius: f64, color: RGBAColor) {
        self.surface.circle(self.pixel(centre), self.scaled(radius), self.stroke(color, 1.2));
    }

    /// Draws a data point. Its shape repeats what its colour says: a triangle points up for the test group and down
    /// for the reference.
    pub fn mark(&self, (x, y): Point, ink: impl Into<Ink>, radius: f64, opacity: f64) {
        let ink = ink.into();
        let corners: &[Point] = match ink {
            Ink::Test => &[(0.0, -1.0), (1.0, 0.75), (-1.0, 0.75)],
            Ink::Reference => &[(0.0, 1.0), (1.0, -0.75), (-1.0, -0.75)],
            Ink::Series(index) if index % 4 == 1 => &[(0.0, -1.0), (1.0, 0.75), (-1.0, 0.75)],
            Ink::Series(index) if index % 4 == 2 => {
                &[(-0.72, -0.72), (0.72, -0.72), (0.72, 0.72), (-0.72, 0.72)]
            }
            Ink::Series(index) if index % 4 == 3 => &[(0.0, -1.05), (1.05, 0.0), (0.0, 1.05), (-1.05, 0.0)],
            _ => &[],
        };
        let color = self.theme.color(ink).mix(opacity);
        if corners.is_empty() {
            return self.dot((x, y), radius * if ink == Ink::Neutral { 0.62 } else { 0.82 }, color);
        }
        let corners: Vec<Point> =
            corners.iter().map(|(across, down)| (x + across * radius, y + down * radius)).collect();
        self.polygon(&corners, color);
    }

    /// Writes one line, centred vertically on `at`.
    pub fn text(&self, text: &str, at: Point, style: Type) {
        let weight = if style.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::Name(FONT), style.size * self.scale * self.font_scale, weight)
            .transform(if style.upright { FontTransform::Rotate270 } else { FontTransform::None });
        // XML has no place for control characters, even escaped.
        let text = text
            .replace(|letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'), " ");
        self.surface.text(
            &text,
            self.pixel(at),
            &font.color(&style.color).pos(Pos::new(style.align, VPos::Center)),
        );
    }
}
