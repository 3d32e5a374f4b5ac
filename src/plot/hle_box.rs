//! The HLE-box: pseudo-quartiles, whiskers and every observation, for both groups.

use foldhash::HashSet;
use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::axis::{self, Axis, TICK_SIZE, TITLE_SIZE};
use super::pen::{Pen, Rect, Type};
use super::{Drawn, text};
use crate::analysis::{Direction, Report};
use crate::numeric::Sorted;
use crate::numeric::text::{counted, grouped, significant};
use crate::stats::pseudo_quartiles::PseudoQuartiles;

const SINGLE_HEIGHT: f64 = 290.0;
const CELL_HEIGHT: f64 = 236.0;
const NARROWEST_CELL: f64 = 175.0;
const GRID_TITLE_HEIGHT: f64 = 24.0;
const ZERO_LANE: f64 = 22.0;

fn columns(width: f64) -> usize {
    ((width / NARROWEST_CELL) as usize).clamp(2, 4)
}

pub fn height(features: usize, width: f64) -> f64 {
    if features <= 1 {
        SINGLE_HEIGHT
    } else {
        GRID_TITLE_HEIGHT + CELL_HEIGHT * features.div_ceil(columns(width)) as f64
    }
}

pub fn draw(report: &Report, features: &[usize], log: bool, pen: &Pen, bounds: Rect) -> Drawn {
    let log = log && !report.outline.signed;
    let quantity = format!("{}{}", report.quantity(), if log { " (log axis)" } else { "" });
    if let &[feature] = features {
        let area = draw_cell(report, feature, log, pen, bounds.inset(20.0, 0.0, 0.0, 0.0));
        axis::draw_upright_title(pen, &quantity, 11.0, area);
        let description = format!("HLE-box plot of {}. {}", report.label(feature), report.verdict(feature));
        return Drawn { description, ..Drawn::default() };
    }
    let title = text::fitted(&format!("HLE-boxes of {quantity}"), TICK_SIZE, bounds.width() - 16.0);
    pen.text(&title, (8.0, 13.0), Type::new(TICK_SIZE, pen.theme.muted, HPos::Left));
    let columns = columns(bounds.width());
    let width = bounds.width() / columns as f64;
    let mut spots = Vec::new();
    for (index, &feature) in features.iter().enumerate() {
        let (left, top) =
            (width * (index % columns) as f64, GRID_TITLE_HEIGHT + CELL_HEIGHT * (index / columns) as f64);
        let cell = Rect { left, top, right: left + width, bottom: top + CELL_HEIGHT };
        draw_cell(report, feature, log, pen, cell);
        spots.push((feature, cell));
    }
    let description = format!(
        "HLE-box plots of {}, by {quantity}. The table gives their pseudo-medians.",
        counted(features.len(), "feature")
    );
    Drawn { spots, frame: None, description }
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
        let (low, high) = placed
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
        let pad = if log { ((high - low) * 0.05).max(0.2) } else { (high - low) * 0.05 };
        let bottom = area.bottom - if has_lane { ZERO_LANE } else { 0.0 };
        Self {
            axis: Axis::new(low - pad, high + pad, bottom, area.top),
            log,
            zero: has_lane.then_some(area.bottom - ZERO_LANE / 2.0),
        }
    }

    fn at(&self, value: f64) -> f64 {
        self.zero
            .filter(|_| value == 0.0)
            .unwrap_or_else(|| self.axis.at(if self.log { value.log10() } else { value }))
    }

    /// Each tick's position on the axis and its value.
    fn ticks(&self) -> Vec<(f64, f64)> {
        if !self.log {
            return self.axis.ticks(32.0).into_iter().map(|tick| (tick, tick)).collect();
        }
        let span = self.axis.high - self.axis.low;
        let multiples: &[f64] = if span < 1.6 {
            &[1.0, 2.0, 5.0]
        } else if span < 2.6 {
            &[1.0, 3.0]
        } else {
            &[1.0]
        };
        let decades = (self.axis.low.floor() as i32..=self.axis.high.ceil() as i32)
            .step_by((span / 7.0).ceil() as usize);
        let values =
            decades.flat_map(|decade| multiples.iter().map(move |multiple| multiple * 10_f64.powi(decade)));
        values.map(|value| (value.log10(), value)).filter(|(place, _)| self.axis.contains(*place)).collect()
    }
}

/// Returns the plotting area.
fn draw_cell(report: &Report, feature: usize, log: bool, pen: &Pen, cell: Rect) -> Rect {
    let (result, values) = (&report.results[feature], report.values_of(feature));
    let (test, reference) = values.split_at(report.outline.test_size);
    let groups = [
        (Direction::Reference, reference, result.reference.quartiles),
        (Direction::Test, test, result.test.quartiles),
    ];
    let mut area = cell.inset(0.0, 42.0, 10.0, 38.0);
    let edges = groups.iter().flat_map(|(_, _, quartiles)| [quartiles.q1, quartiles.median, quartiles.q3]);
    let upward = ValueAxis::new(values.iter().copied().chain(edges), log, area);
    let ticks: Vec<(f64, String)> =
        upward.ticks().into_iter().map(|(place, value)| (place, report.show_value(value))).collect();
    area.left += 12.0 + ticks.iter().map(|(_, label)| text::width(label, TICK_SIZE)).fold(24.0, f64::max);

    let title = text::fitted(&report.label(feature), TITLE_SIZE * text::BOLD, cell.width() - 16.0);
    pen.text(
        &title,
        (cell.middle().0, cell.top + 13.0),
        Type::new(TITLE_SIZE, pen.theme.ink, HPos::Center).bold(),
    );
    let effect = if report.has_fold_changes() { "log₂ fold" } else { "shift" };
    let summary = format!(
        "{effect} {}, q = {}",
        significant(report.effect(feature).estimate, 2),
        significant(report.q_value(feature), 2)
    );
    pen.text(
        &summary,
        (cell.middle().0, cell.top + 28.0),
        Type::new(TICK_SIZE, pen.theme.muted, HPos::Center),
    );
    upward.axis.draw_upward(pen, area, &ticks);
    if let Some(y) = upward.zero {
        pen.fill(Rect { top: area.bottom - ZERO_LANE + 2.0, ..area }, pen.theme.neutral.mix(0.14));
        pen.text("zero", (area.left - 6.0, y), Type::new(TICK_SIZE, pen.theme.muted, HPos::Right));
    }
    pen.line(&[(area.left, area.bottom), (area.right, area.bottom)], pen.theme.neutral, 1.0);

    let half_width = (area.width() * 0.17).min(42.0);
    for (index, (direction, values, quartiles)) in groups.into_iter().enumerate() {
        let x = area.left + area.width() * (0.25 + 0.5 * index as f64);
        draw_points(pen, &upward, values, direction, x, half_width);
        draw_box(pen, &upward, values, quartiles, direction, x, half_width);
        let name =
            text::fitted(report.group_name(direction), TICK_SIZE * text::BOLD, area.width() / 2.0 - 4.0);
        pen.text(
            &name,
            (x, area.bottom + 11.0),
            Type::new(TICK_SIZE, pen.theme.of(Some(direction)), HPos::Center).bold(),
        );
        pen.text(
            &format!("n = {}", grouped(values.len())),
            (x, area.bottom + 25.0),
            Type::new(TICK_SIZE, pen.theme.muted, HPos::Center),
        );
    }
    area
}

fn draw_points(pen: &Pen, upward: &ValueAxis, values: &[f64], direction: Direction, x: f64, half_width: f64) {
    let mut ascending = values.to_vec();
    ascending.sort_unstable_by(f64::total_cmp);
    let (radius, opacity) = if values.len() <= 25 { (3.0, 0.7) } else { (2.0, 0.42) };
    let color = pen.theme.of(Some(direction)).mix(opacity);
    let mut covered = HashSet::default();
    for (rank, value) in ascending.into_iter().enumerate() {
        // Steps of the golden ratio keep neighbours in value far apart across the box.
        let offset = (rank as f64 * 0.618_033_988_749_895 + 0.3).fract() * 2.0 - 1.0;
        let at = (x + offset * half_width * 0.86, upward.at(value));
        if values.len() < 1000 || covered.insert(((at.0 / 2.0) as u32, (at.1 / 2.0) as u32)) {
            pen.dot(at, radius, color);
        }
    }
}

fn draw_box(
    pen: &Pen,
    upward: &ValueAxis,
    values: &[f64],
    quartiles: PseudoQuartiles,
    direction: Direction,
    x: f64,
    half_width: f64,
) {
    let (color, ink) = (pen.theme.of(Some(direction)), pen.theme.ink);
    let (low, high) = quartiles.whiskers(&Sorted::new(values));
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
