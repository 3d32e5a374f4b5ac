//! Estimates and their intervals, each on a row of its own: the forest plot and its kin.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::{self, Axis, EFFECT_AXIS_HEIGHT, TICK_SIZE};
use super::pen::{Ink, Pen, Rect, Type};
use super::{Drawn, Picture, text};

const TOP: f64 = 28.0;
const NAME_SIZE: f64 = 12.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rows {
    pub rows: Vec<Row>,
    /// Of the axis.
    pub title: String,
    /// What its low and high ends mean.
    pub ends: Option<[String; 2]>,
    /// The axis reaches at least so far, which keeps it still while values move.
    pub least_range: [f64; 2],
    pub caption: String,
    pub aside_title: String,
    pub description: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    pub label: String,
    /// The low bound, the estimate and the high bound. What is NaN is not drawn.
    pub values: [f64; 3],
    /// Another value to compare with, drawn as a ring.
    pub other: Option<f64>,
    pub ink: Ink,
    pub aside: String,
    pub feature: Option<usize>,
}

impl Picture for Rows {
    fn height(&self, _: f64) -> f64 {
        TOP + self.row_height() * self.rows.len().max(1) as f64 + self.foot()
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        let widest = |text: fn(&Row) -> &String, size| {
            self.rows.iter().map(|row| text::width(text(row), size)).fold(0.0, f64::max)
        };
        let name_room = widest(|row| &row.label, NAME_SIZE).max(40.0).min(bounds.width() * 0.4);
        let aside_room = widest(|row| &row.aside, TICK_SIZE).max(text::width(&self.aside_title, TICK_SIZE));
        let has_aside = aside_room > 0.0 && bounds.width() - name_room - aside_room > 240.0;
        let area = bounds.inset(
            name_room + 20.0,
            TOP,
            if has_aside { aside_room + 28.0 } else { 14.0 },
            self.foot(),
        );

        let values = self
            .rows
            .iter()
            .flat_map(|row| row.values.into_iter().chain(row.other))
            .filter(|value| value.is_finite());
        let [low, high] =
            values.fold(self.least_range, |[low, high], value| [low.min(value), high.max(value)]);
        let pad = (high - low) * 0.06;
        let across = Axis::new(low - pad, high + pad, area.left + 8.0, area.right - 8.0);
        across.draw_across(pen, area, &across.labelled(56.0));
        if let Some(ends) = &self.ends {
            axis::draw_ends(pen, if area.width() < 300.0 { Rect { left: 8.0, ..area } } else { area }, ends);
        }
        axis::draw_title(pen, &self.title, area, bounds);
        let small = Type::new(TICK_SIZE, pen.theme.muted, HPos::Right);
        pen.text(
            &text::fitted(&self.caption, TICK_SIZE, area.right - 4.0),
            (area.right, bounds.top + 14.0),
            small,
        );
        if has_aside {
            pen.text(&self.aside_title, (bounds.right - 12.0, bounds.top + 14.0), small);
        }

        let mut drawn = Drawn { description: self.description.clone(), ..Drawn::default() };
        for (index, row) in self.rows.iter().enumerate() {
            let height = self.row_height();
            let top = area.top + self.row_height() * index as f64;
            let band = Rect { top, bottom: top + height, ..bounds };
            let y = top + height / 2.0;
            if index % 2 == 0 {
                pen.fill(band, pen.theme.neutral.mix(0.07));
            }
            let name = text::fitted(&row.label, NAME_SIZE, name_room + 0.5);
            pen.text(&name, (area.left - 10.0, y), Type::new(NAME_SIZE, pen.theme.ink, HPos::Right));
            row.draw(pen, &across, y);
            if has_aside {
                pen.text(&row.aside, (bounds.right - 12.0, y), small);
            }
            drawn.spots.extend(row.feature.map(|feature| (feature, band)));
        }
        drawn
    }
}

impl Rows {
    fn row_height(&self) -> f64 {
        (150.0 / self.rows.len() as f64).clamp(20.0, 44.0).round()
    }

    fn foot(&self) -> f64 {
        EFFECT_AXIS_HEIGHT - if self.ends.is_some() { 0.0 } else { 16.0 }
    }
}

impl Row {
    fn draw(&self, pen: &Pen, across: &Axis, y: f64) {
        let [low, estimate, high] = self.values;
        let color = pen.theme.color(self.ink);
        if low <= high {
            pen.line(&[(across.at(low), y), (across.at(high), y)], color, 1.6);
        }
        for bound in [low, high].into_iter().filter(|bound| bound.is_infinite()) {
            let x = across.at(bound);
            let way = bound.signum();
            pen.line(&[(x + 3.0 * way, y - 4.0), (x + 7.0 * way, y), (x + 3.0 * way, y + 4.0)], color, 1.6);
        }
        if estimate.is_finite() {
            pen.mark((across.at(estimate), y), self.ink, 5.0, 1.0);
        }
        if let Some(other) = self.other.filter(|other| other.is_finite()) {
            pen.ring((across.at(other), y), 6.0, pen.theme.ink);
        }
    }
}
