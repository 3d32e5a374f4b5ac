//! The HLE-box: pseudo-quartiles, whiskers and every observation, for each group.

use foldhash::HashSet;
use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::{self, Axis, TICK_SIZE, TITLE_SIZE};
use super::pen::{Ink, Pen, Point, Rect, Type};
use super::{Drawn, Picture, text};
use crate::numeric::Sorted;
use crate::stats::pseudo_quartiles::PseudoQuartiles;
use crate::text::{grouped, percent, significant};

const SINGLE_HEIGHT: f64 = 290.0;
const CELL_HEIGHT: f64 = 236.0;
const NARROWEST_CELL: f64 = 175.0;
const GRID_TITLE_HEIGHT: f64 = 24.0;
const ZERO_LANE_HEIGHT: f64 = 22.0;
const MOST_JOINED_PAIRS: usize = 600;

/// A figure of box plots. It has one cell, or a grid of cells with one for each feature.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Boxes {
    pub cells: Vec<BoxCell>,
    pub quantity: String,
    pub log: bool,
    pub percent: bool,
    /// Each cell has two groups, whose values are joined in order.
    pub paired: bool,
    pub description: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BoxCell {
    pub title: String,
    pub summary: String,
    pub groups: Vec<BoxGroup>,
    pub feature: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BoxGroup {
    pub name: String,
    pub ink: Ink,
    pub values: Vec<f64>,
    pub quartiles: PseudoQuartiles,
}

impl Picture for Boxes {
    fn height(&self, width: f64) -> f64 {
        match self.cells.len() {
            0 | 1 => SINGLE_HEIGHT,
            cells => GRID_TITLE_HEIGHT + CELL_HEIGHT * cells.div_ceil(self.columns(width)) as f64,
        }
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        let mut drawn = Drawn { description: self.description.clone(), ..Drawn::default() };
        let quantity = format!("{}{}", self.quantity, if self.log { " (log axis)" } else { "" });
        if let [cell] = &self.cells[..] {
            let area = self.draw_cell(cell, pen, bounds.inset(20.0, 0.0, 0.0, 0.0));
            axis::draw_upright_title(pen, &quantity, 11.0, area);
            return drawn;
        }
        let title = text::fitted(&format!("HLE-boxes of {quantity}"), TICK_SIZE, bounds.width() - 16.0);
        pen.text(&title, (8.0, 13.0), Type::new(TICK_SIZE, pen.theme.muted, HPos::Left));
        let columns = self.columns(bounds.width());
        let width = bounds.width() / columns as f64;
        for (index, cell) in self.cells.iter().enumerate() {
            let left = width * (index % columns) as f64;
            let top = GRID_TITLE_HEIGHT + CELL_HEIGHT * (index / columns) as f64;
            let place = Rect { left, top, right: left + width, bottom: top + CELL_HEIGHT };
            self.draw_cell(cell, pen, place);
            drawn.spots.extend(cell.feature.map(|feature| (feature, place)));
        }
        drawn
    }
}

/// A linear axis, or a log axis with a lane under it for zeros.
struct ValueAxis {
    axis: Axis,
    log: bool,
    zero: Option<f64>,
}

impl ValueAxis {
    fn new(values: impl Iterator<Item = f64> + Clone, log: bool, area: Rect) -> Self {
        let has_lane = log && values.clone().any(|value| value == 0.0);
        let placed =
            values.filter(|&value| !log || value > 0.0).map(|value| if log { value.log10() } else { value });
        let (low, high) = axis::range_of(placed);
        let pad = if log { ((high - low) * 0.05).max(0.2) } else { (high - low) * 0.05 };
        let bottom = area.bottom - if has_lane { ZERO_LANE_HEIGHT } else { 0.0 };
        let zero = has_lane.then_some(area.bottom - ZERO_LANE_HEIGHT / 2.0);
        Self { axis: Axis::new(low - pad, high + pad, bottom, area.top), log, zero }
    }

    fn at(&self, value: f64) -> f64 {
        self.zero
            .filter(|_| value == 0.0)
            .unwrap_or_else(|| self.axis.at(if self.log { value.log10() } else { value }))
    }

    /// Returns each tick's position on the axis, and its value.
    fn ticks(&self) -> Vec<(f64, f64)> {
        if self.log {
            self.axis.log_ticks(26.0)
        } else {
            self.axis.ticks(32.0).into_iter().map(|tick| (tick, tick)).collect()
        }
    }
}

impl Boxes {
    fn columns(&self, width: f64) -> usize {
        ((width / NARROWEST_CELL) as usize).clamp(2, self.cells.len().clamp(2, 4))
    }

    /// Draws one cell's axis, points and boxes, and returns its plotting area.
    fn draw_cell(&self, BoxCell { title, summary, groups, .. }: &BoxCell, pen: &Pen, cell: Rect) -> Rect {
        let mut area = cell.inset(0.0, 42.0, 10.0, 38.0);
        let edges =
            groups.iter().flat_map(|group| [group.quartiles.q1, group.quartiles.median, group.quartiles.q3]);
        let upward = ValueAxis::new(
            groups.iter().flat_map(|group| group.values.iter().copied()).chain(edges),
            self.log,
            area,
        );
        let show = if self.percent { percent } else { significant };
        let ticks: Vec<(f64, String)> =
            upward.ticks().into_iter().map(|(place, value)| (place, show(value, 3))).collect();
        area.left += 12.0 + ticks.iter().map(|(_, label)| text::width(label, TICK_SIZE)).fold(24.0, f64::max);

        let small = Type::new(TICK_SIZE, pen.theme.muted, HPos::Center);
        let title = text::fitted(title, TITLE_SIZE * text::BOLD, cell.width() - 16.0);
        pen.text(
            &title,
            (cell.middle().0, cell.top + 13.0),
            Type::new(TITLE_SIZE, pen.theme.ink, HPos::Center).bold(),
        );
        pen.text(
            &text::fitted(summary, TICK_SIZE, cell.width() - 4.0),
            (cell.middle().0, cell.top + 28.0),
            small,
        );
        upward.axis.draw_upward(pen, area, &ticks);
        if let Some(y) = upward.zero {
            pen.fill(Rect { top: area.bottom - ZERO_LANE_HEIGHT + 2.0, ..area }, pen.theme.neutral.mix(0.14));
            pen.text("zero", (area.left - 6.0, y), Type { align: HPos::Right, ..small });
        }
        pen.line(&[(area.left, area.bottom), (area.right, area.bottom)], pen.theme.neutral, 1.0);

        let lane = area.width() / groups.len() as f64;
        let half_width = (lane * 0.34).min(42.0);
        let centre = |index: usize| area.left + lane * (index as f64 + 0.5);
        let spread = half_width * if self.paired { 0.4 } else { 0.86 };
        let points: Vec<Vec<Point>> = groups
            .iter()
            .enumerate()
            .map(|(index, group)| jitter(&group.values, &upward, centre(index), spread))
            .collect();
        if let (true, [first, second]) = (self.paired, &points[..]) {
            let color = pen.theme.neutral.mix((2.4 / (first.len() as f64).sqrt()).clamp(0.12, 0.7));
            let pairs = first.iter().zip(second).step_by(first.len().div_ceil(MOST_JOINED_PAIRS).max(1));
            pairs.for_each(|(&from, &to)| pen.line(&[from, to], color, 0.8));
        }
        for (index, (group, points)) in groups.iter().zip(&points).enumerate() {
            group.draw_points(pen, points);
            group.draw_box(pen, &upward, centre(index), half_width);
            let name = text::fitted(&group.name, TICK_SIZE * text::BOLD, lane - 4.0);
            pen.text(
                &name,
                (centre(index), area.bottom + 11.0),
                Type { color: pen.theme.color(group.ink), ..small }.bold(),
            );
            pen.text(&format!("n = {}", grouped(points.len())), (centre(index), area.bottom + 25.0), small);
        }
        area
    }
}

/// Spreads the points sideways. Steps of the golden ratio keep similar values far apart, and give the same picture
/// every time.
fn jitter(values: &[f64], upward: &ValueAxis, x: f64, spread: f64) -> Vec<Point> {
    let mut ascending: Vec<usize> = (0..values.len()).collect();
    ascending.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut points = vec![(0.0, 0.0); values.len()];
    for (rank, index) in ascending.into_iter().enumerate() {
        let offset = (rank as f64 * 0.618_033_988_749_895 + 0.3).fract() * 2.0 - 1.0;
        points[index] = (x + offset * spread, upward.at(values[index]));
    }
    points
}

impl BoxGroup {
    /// Makes a group and computes its pseudo-quartiles. There must be at least one value.
    pub fn new(name: &str, ink: Ink, values: &[f64]) -> Self {
        Self {
            name: name.to_owned(),
            ink,
            values: values.to_vec(),
            quartiles: PseudoQuartiles::of(&Sorted::new(values)),
        }
    }

    fn draw_points(&self, pen: &Pen, points: &[Point]) {
        let (radius, opacity) = if points.len() <= 25 { (3.0, 0.7) } else { (2.0, 0.42) };
        // In a large group, a point is skipped if another already covers its spot, which keeps the file small.
        let mut covered = HashSet::default();
        for &at in points {
            if points.len() < 1000 || covered.insert(((at.0 / 2.0) as u32, (at.1 / 2.0) as u32)) {
                pen.dot(at, radius, pen.theme.color(self.ink).mix(opacity));
            }
        }
    }

    fn draw_box(&self, pen: &Pen, upward: &ValueAxis, x: f64, half_width: f64) {
        let color = pen.theme.color(self.ink);
        let ink = pen.theme.ink;
        let quartiles = self.quartiles;
        let (low, high) = quartiles.whiskers(&Sorted::new(&self.values));
        let body = Rect {
            left: x - half_width,
            right: x + half_width,
            top: upward.at(quartiles.q3),
            bottom: upward.at(quartiles.q1),
        };
        for (edge, end) in [(body.bottom, upward.at(low)), (body.top, upward.at(high))] {
            pen.line(&[(x, edge), (x, end)], ink.mix(0.8), 1.0);
            pen.line(&[(x - half_width / 3.0, end), (x + half_width / 3.0, end)], ink.mix(0.8), 1.0);
        }
        pen.fill(body, color.mix(0.13));
        pen.outline(body, color, 1.4);
        pen.line(
            &[(body.left, upward.at(quartiles.median)), (body.right, upward.at(quartiles.median))],
            ink,
            2.2,
        );
    }
}
