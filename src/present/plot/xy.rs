//! Points, lines and bars on two axes.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::{self, Axis, TICK_SIZE};
use super::labels::Labels;
use super::pen::{Ink, Pen, Point, Rect, Type};
use super::{Drawn, Picture, legend, text};
use crate::text::{percent, significant};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Xy {
    pub across: Ruler,
    pub upward: Ruler,
    pub series: Vec<Series>,
    pub guides: Vec<Guide>,
    pub description: String,
}

/// The description of an axis, before it is fitted to the data and placed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Ruler {
    pub title: String,
    pub log: bool,
    pub percent: bool,
    /// The ends of the axis. Without them, it spans the data.
    pub range: Option<[f64; 2]>,
    /// The ticks and their labels. If there are none, round values are chosen.
    pub ticks: Vec<(f64, String)>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Series {
    /// A series with an empty name is left out of the legend.
    pub name: String,
    pub ink: Ink,
    pub style: Style,
    pub dots: Vec<Dot>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Style {
    #[default]
    Points,
    Rings,
    Line,
    /// A faint line, for when many are drawn together.
    Hairline,
    /// A line through marks.
    Joined,
    /// Bars of this width, from zero or over each dot's span.
    Bars(f64),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Dot {
    pub x: f64,
    pub y: f64,
    /// The ends of a vertical error bar, or of the bar itself in a bar chart.
    pub span: Option<[f64; 2]>,
    /// This is written beside the point, if there is room.
    pub label: String,
    pub tip: String,
}

/// A dashed line to compare with, and its label.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Guide {
    Upright(f64, String),
    Level(f64, String),
    Diagonal,
}

impl Dot {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }

    #[must_use]
    pub fn with_tip(self, tip: String) -> Self {
        Self { tip, ..self }
    }
}

impl Series {
    pub fn new(name: impl Into<String>, ink: Ink, style: Style, dots: impl IntoIterator<Item = Dot>) -> Self {
        Self { name: name.into(), ink, style, dots: dots.into_iter().collect() }
    }

    fn draw_symbol(&self, pen: &Pen, (x, y): Point) {
        let color = pen.theme.color(self.ink);
        match self.style {
            Style::Points | Style::Joined => pen.mark((x, y), self.ink, 4.6, 1.0),
            Style::Rings => pen.ring((x, y), 3.4, color),
            Style::Line | Style::Hairline => pen.line(&[(x - 7.0, y), (x + 7.0, y)], color, 2.0),
            Style::Bars(_) => pen.fill(Rect::at((x, y)).inset(-5.0, -5.0, -5.0, -5.0), color),
        }
    }
}

impl Ruler {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Makes an axis from 0% to 100%.
    pub fn fraction(title: impl Into<String>) -> Self {
        Self { percent: true, ..Self::new(title).between(0.0, 1.0) }
    }

    #[must_use]
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    #[must_use]
    pub fn logarithmic(self) -> Self {
        Self { log: true, ..self }
    }

    /// Makes an axis of categories, which stand at 0, 1, 2 and so on.
    pub fn categories(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let ticks: Vec<(f64, String)> = (0..).map(f64::from).zip(names.into_iter().map(Into::into)).collect();
        Self { range: Some([-0.55, ticks.len() as f64 - 0.45]), ticks, ..Self::default() }
    }

    fn place(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    fn axis(&self, values: impl Iterator<Item = f64>, from: f64, to: f64) -> Axis {
        if let Some([low, high]) = self.range {
            return Axis::new(self.place(low), self.place(high), from, to);
        }
        let placed = values.map(|value| self.place(value)).filter(|value| value.is_finite());
        let (low, high) = axis::range_of(placed);
        let pad = (high - low) * 0.05;
        Axis::new(if low == 0.0 && !self.log { 0.0 } else { low - pad }, high + pad, from, to)
    }

    fn ticks(&self, axis: &Axis, spacing: f64) -> Vec<(f64, String)> {
        let show = if self.percent { percent } else { significant };
        if !self.ticks.is_empty() {
            self.ticks.iter().map(|(value, label)| (self.place(*value), label.clone())).collect()
        } else if self.log {
            axis.log_ticks(spacing).into_iter().map(|(place, value)| (place, show(value, 6))).collect()
        } else {
            axis.ticks(spacing).into_iter().map(|tick| (tick, show(tick, 6))).collect()
        }
    }
}

/// A chart's two axes, once they have been placed on the page.
struct Plane<'a> {
    xy: &'a Xy,
    across: Axis,
    upward: Axis,
}

impl Plane<'_> {
    fn at(&self, x: f64, y: f64) -> Point {
        (self.across.at(self.xy.across.place(x)), self.upward.at(self.xy.upward.place(y)))
    }

    fn draw_guide(&self, guide: &Guide, pen: &Pen, area: Rect) {
        let style = Type::new(TICK_SIZE, pen.theme.ink, HPos::Right);
        match guide {
            Guide::Upright(x, label) => {
                let x = self.at(*x, 1.0).0;
                pen.dashes((x, area.bottom), (x, area.top), pen.theme.muted);
                let (x, align) =
                    if x < area.middle().0 { (x + 5.0, HPos::Left) } else { (x - 5.0, HPos::Right) };
                pen.text(label, (x, area.top + 7.0), Type { align, ..style });
            }
            Guide::Level(y, label) => {
                let y = self.at(1.0, *y).1;
                pen.dashes((area.left, y), (area.right, y), pen.theme.muted);
                pen.text(label, (area.right - 4.0, y + if y < area.top + 16.0 { 9.0 } else { -8.0 }), style);
            }
            Guide::Diagonal => {
                let ends = [self.across.low.max(self.upward.low), self.across.high.min(self.upward.high)];
                let [from, to] = ends.map(|end| (self.across.at(end), self.upward.at(end)));
                pen.dashes(from, to, pen.theme.muted);
            }
        }
    }

    fn draw_series(&self, series: &Series, pen: &Pen, labels: &mut Labels, drawn: &mut Drawn) {
        let color = pen.theme.color(series.ink);
        let dots: Vec<&Dot> = series.dots.iter().filter(|dot| !dot.x.is_nan() && !dot.y.is_nan()).collect();
        let points: Vec<Point> = dots.iter().map(|dot| self.at(dot.x, dot.y)).collect();
        let (radius, opacity) = if dots.len() > 60 { (3.6, 0.7) } else { (4.6, 0.9) };
        match series.style {
            Style::Line | Style::Joined if points.len() > 1 => pen.line(&points, color, 1.8),
            Style::Hairline => pen.line(&points, color.mix(0.35), 0.9),
            _ => {}
        }
        for (dot, at) in dots.into_iter().zip(points) {
            let mut spot = Rect::at(at);
            if let Style::Bars(width) = series.style {
                let [low, high] = dot.span.unwrap_or([dot.y.min(0.0), dot.y.max(0.0)]);
                let (left, bottom) = self.at(dot.x - width / 2.0, low);
                let (right, top) = self.at(dot.x + width / 2.0, high);
                spot = Rect { left, top, right, bottom };
                pen.fill(spot, color);
                if !dot.label.is_empty() {
                    pen.text(
                        &dot.label,
                        (at.0, top - 8.0),
                        Type::new(TICK_SIZE, pen.theme.ink, HPos::Center),
                    );
                }
            } else if let Some([low, high]) = dot.span.filter(|[low, high]| low <= high) {
                pen.line(&[self.at(dot.x, low), self.at(dot.x, high)], color.mix(0.6), 1.4);
            }
            match series.style {
                Style::Points | Style::Joined => pen.mark(at, series.ink, radius, opacity),
                Style::Rings => pen.ring(at, radius, color),
                _ => {}
            }
            labels.reserve(Rect::at(at).inset(-3.0, -3.0, -3.0, -3.0));
            drawn.add_tip(&dot.tip, spot);
        }
    }
}

impl Xy {
    fn legend_entries(&self) -> (Vec<&Series>, Vec<String>) {
        self.series
            .iter()
            .filter(|series| !series.name.is_empty())
            .map(|series| (series, series.name.clone()))
            .unzip()
    }
}

impl Picture for Xy {
    fn height(&self, width: f64) -> f64 {
        (width * 0.56).clamp(250.0, 400.0).round() + legend::height(&self.legend_entries().1, width)
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        let (named, names) = self.legend_entries();
        legend::draw(pen, &names, bounds.width(), |entry, at| named[entry].draw_symbol(pen, at));
        let foot = if self.across.title.is_empty() { 26.0 } else { 44.0 };
        let mut area = bounds.inset(0.0, legend::height(&names, bounds.width()) + 14.0, 20.0, foot);
        let dots = || self.series.iter().flat_map(|series| &series.dots);
        let has_bars = self.series.iter().any(|series| matches!(series.style, Style::Bars(_)));
        let heights = dots()
            .flat_map(|dot| dot.span.into_iter().flatten().chain([dot.y]))
            .chain(has_bars.then_some(0.0));
        let levels = self
            .guides
            .iter()
            .filter_map(|guide| if let Guide::Level(y, _) = guide { Some(*y) } else { None });
        let upward = self.upward.axis(heights.chain(levels), area.bottom, area.top);
        let ticks = self.upward.ticks(&upward, 38.0);
        area.left += 34.0 + ticks.iter().map(|(_, label)| text::width(label, TICK_SIZE)).fold(12.0, f64::max);
        let across = self.across.axis(dots().map(|dot| dot.x), area.left, area.right);

        upward.draw_upward(pen, area, &ticks);
        if !self.upward.log && upward.low < 0.0 && upward.high > 0.0 {
            pen.line(&[(area.left, upward.at(0.0)), (area.right, upward.at(0.0))], pen.theme.neutral, 1.0);
        }
        let mut ticks = self.across.ticks(&across, 58.0);
        let room = area.width() / ticks.len().max(1) as f64 - 3.0;
        ticks.iter_mut().for_each(|(_, label)| *label = text::fitted(label, TICK_SIZE, room.max(52.0)));
        across.draw_across(pen, if has_bars { Rect { top: area.bottom, ..area } } else { area }, &ticks);
        axis::draw_upright_title(pen, &self.upward.title, 12.0, area);
        axis::draw_title(pen, &self.across.title, area, bounds);

        let plane = Plane { xy: self, across, upward };
        let mut labels = Labels::new(area);
        let mut drawn = Drawn { description: self.description.clone(), ..Drawn::default() };
        self.series.iter().for_each(|series| plane.draw_series(series, pen, &mut labels, &mut drawn));
        self.guides.iter().for_each(|guide| plane.draw_guide(guide, pen, area));
        let marks = self
            .series
            .iter()
            .filter(|series| !matches!(series.style, Style::Bars(_)))
            .flat_map(|series| &series.dots);
        for dot in marks.filter(|dot| !dot.label.is_empty() && !(dot.x + dot.y).is_nan()) {
            labels.place(pen, plane.at(dot.x, dot.y), &dot.label);
        }
        drawn
    }
}
