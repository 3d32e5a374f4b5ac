//! Axes, with their ticks and titles.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::style::text_anchor::HPos;

use super::pen::{Ink, Pen, Rect, Type};
use super::text;
use crate::text::significant;

pub const TICK_SIZE: f64 = 11.0;
pub const TITLE_SIZE: f64 = 12.0;
/// The room under a plotting area for ticks, the two directions and a title.
pub const EFFECT_AXIS_HEIGHT: f64 = 58.0;

/// Maps the values from `low` to `high` onto the pixels from `from` to `to`.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    from: f64,
    to: f64,
}

impl Axis {
    /// Makes an axis. An empty or infinite range is replaced, because plotters would hang while looking for its
    /// ticks.
    pub fn new(low: f64, high: f64, from: f64, to: f64) -> Self {
        let (low, high) =
            if low.is_finite() && high.is_finite() && low <= high { (low, high) } else { (0.0, 1.0) };
        let size = low.abs().max(high.abs());
        let pad = if high - low > size * 1e-9 && size > 1e-290 {
            0.0
        } else if size > 1e-290 {
            size / 10.0
        } else {
            1.0
        };
        Self { low: low - pad, high: high + pad, from, to }
    }

    pub fn contains(&self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// Returns the pixel of a value. A value beyond the axis is put at its end.
    pub fn at(&self, value: f64) -> f64 {
        self.from + (self.to - self.from) * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Chooses round values for ticks that are at least `spacing` pixels apart.
    pub fn ticks(&self, spacing: f64) -> Vec<f64> {
        let most = ((self.to - self.from).abs() / spacing).max(3.0) as usize;
        // plotters rounds ticks to fixed decimals, so it is given numbers near 1.
        let unit = 10_f64.powf((self.high - self.low).log10().floor());
        let ticks = RangedCoordf64::from(self.low / unit..self.high / unit).key_points(most);
        ticks.into_iter().map(|tick| if tick.abs() < 1e-9 { 0.0 } else { tick * unit }).collect()
    }

    /// Chooses ticks for an axis of log10 values. Each is given as its logarithm and its round value.
    pub fn log_ticks(&self, spacing: f64) -> Vec<(f64, f64)> {
        let span = self.high - self.low;
        let decade = (self.to - self.from).abs() / span;
        let multiples: &[f64] = match decade / spacing {
            room if room > 9.0 => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
            room if room > 3.3 => &[1.0, 2.0, 5.0],
            room if room > 2.0 => &[1.0, 3.0],
            _ => &[1.0],
        };
        let decades = (self.low.floor() as i32..=self.high.ceil() as i32)
            .step_by((spacing / decade).ceil().max(1.0) as usize);
        let values =
            decades.flat_map(|decade| multiples.iter().map(move |multiple| multiple * 10_f64.powi(decade)));
        values.map(|value| (value.log10(), value)).filter(|(place, _)| self.contains(*place)).collect()
    }

    /// Chooses round values for ticks, and gives each its label.
    pub fn labelled(&self, spacing: f64) -> Vec<(f64, String)> {
        self.ticks(spacing).into_iter().map(|tick| (tick, plain(tick))).collect()
    }

    /// Draws vertical grid lines, with their labels under the area.
    pub fn draw_across(&self, pen: &Pen, area: Rect, ticks: &[(f64, String)]) {
        for &(tick, ref label) in ticks {
            let color = if label == "0" { pen.theme.neutral } else { pen.theme.grid };
            pen.line(&[(self.at(tick), area.top), (self.at(tick), area.bottom)], color, 1.0);
            pen.text(
                label,
                (self.at(tick), area.bottom + 12.0),
                Type::new(TICK_SIZE, pen.theme.muted, HPos::Center),
            );
        }
        pen.line(&[(area.left, area.bottom), (area.right, area.bottom)], pen.theme.neutral, 1.0);
    }

    /// Draws horizontal grid lines, with their labels to the left of the area.
    pub fn draw_upward(&self, pen: &Pen, area: Rect, ticks: &[(f64, String)]) {
        for (tick, label) in ticks {
            pen.line(&[(area.left, self.at(*tick)), (area.right, self.at(*tick))], pen.theme.grid, 1.0);
            pen.text(
                label,
                (area.left - 6.0, self.at(*tick)),
                Type::new(TICK_SIZE, pen.theme.muted, HPos::Right),
            );
        }
    }
}

/// Returns the smallest and the largest of some values.
pub(super) fn range_of(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

pub fn plain(tick: f64) -> String {
    significant(tick, 6)
}

pub fn draw_upright_title(pen: &Pen, title: &str, x: f64, area: Rect) {
    let style = Type { upright: true, ..Type::new(TITLE_SIZE, pen.theme.ink, HPos::Center) };
    pen.text(&text::fitted(title, TITLE_SIZE, area.bottom - area.top + 30.0), (x, area.middle().1), style);
}

/// Says under each end of an axis what it means: the reference group's on the left, the test group's on the right.
pub fn draw_ends(pen: &Pen, area: Rect, ends: &[String; 2]) {
    let [left, right] =
        ends.each_ref().map(|end| text::fitted(end, TITLE_SIZE * text::BOLD, area.width() / 2.0 - 22.0));
    for (label, ink, x, align) in [
        (format!("← {left}"), Ink::Reference, area.left, HPos::Left),
        (format!("{right} →"), Ink::Test, area.right, HPos::Right),
    ] {
        pen.text(&label, (x, area.bottom + 30.0), Type::new(TITLE_SIZE, pen.theme.color(ink), align).bold());
    }
}

/// Draws a title at the foot of the bounds, under the middle of the area if it fits there.
pub fn draw_title(pen: &Pen, title: &str, area: Rect, bounds: Rect) {
    let title = text::fitted(title, TITLE_SIZE, bounds.width() - 8.0);
    let x = area.middle().0.min(bounds.right - 4.0 - text::width(&title, TITLE_SIZE) / 2.0);
    pen.text(&title, (x, bounds.bottom - 11.0), Type::new(TITLE_SIZE, pen.theme.ink, HPos::Center));
}
