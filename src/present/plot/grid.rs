//! A heat map. Its tiles run from the reference group's colour through blank to the test group's.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::TICK_SIZE;
use super::pen::{Ink, Pen, Rect, Type};
use super::{Drawn, Picture, legend, text};
use crate::text::significant;

const WIDEST_TILE: f64 = 120.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Grid {
    /// Each row's label and tiles.
    pub rows: Vec<(String, Vec<Tile>)>,
    /// Each heading, which may have two lines, and how many columns it spans.
    pub headings: Vec<(String, usize)>,
    /// A value of this size or more, of either sign, gets the full colour.
    pub reach: f64,
    /// The legend's words for what the values are.
    pub title: String,
    pub description: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Tile {
    /// A value of NaN leaves the tile blank.
    pub value: f64,
    pub text: String,
    /// Whether the tile is framed and its text is bold.
    pub marked: bool,
    pub tip: String,
}

impl Grid {
    fn row_height(&self) -> f64 {
        (190.0 / self.rows.len() as f64).clamp(19.0, 38.0).round()
    }

    fn legend_labels(&self) -> [String; 3] {
        [significant(-self.reach, 2), significant(self.reach, 2), self.title.clone()]
    }

    fn top(&self, width: f64) -> f64 {
        let lines = self.headings.iter().map(|(heading, _)| heading.lines().count()).max().unwrap_or(0);
        legend::height(&self.legend_labels(), width) + 8.0 + 14.0 * lines as f64
    }

    fn fill(&self, pen: &Pen, place: Rect, value: f64) {
        let color = pen.theme.color(if value > 0.0 { Ink::Test } else { Ink::Reference });
        if value.abs() > 0.0 {
            pen.fill(place, color.mix(0.72 * (value.abs() / self.reach).min(1.0)));
        }
    }
}

impl Picture for Grid {
    fn height(&self, width: f64) -> f64 {
        self.top(width) + self.row_height() * self.rows.len() as f64 + 8.0
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        legend::draw(pen, &self.legend_labels(), bounds.width(), |entry, at| {
            self.fill(pen, Rect::at(at).inset(-6.0, -5.0, -6.0, -5.0), [-self.reach, self.reach, 0.0][entry]);
        });
        let names = self.rows.iter().map(|(label, _)| text::width(label, TICK_SIZE));
        let name_room = names.fold(16.0, f64::max).min(bounds.width() * 0.36);
        let area = bounds.inset(name_room + 16.0, self.top(bounds.width()), 8.0, 8.0);
        let columns: usize = self.headings.iter().map(|(_, span)| span).sum();
        let width = (area.width() / columns.max(1) as f64).min(WIDEST_TILE);
        let style = Type::new(TICK_SIZE, pen.theme.ink, HPos::Center);

        let mut drawn = Drawn { description: self.description.clone(), ..Drawn::default() };
        for (row, (label, tiles)) in self.rows.iter().enumerate() {
            let top = area.top + self.row_height() * row as f64;
            let label = text::fitted(label, TICK_SIZE, name_room + 0.5);
            pen.text(
                &label,
                (area.left - 8.0, top + self.row_height() / 2.0),
                Type { align: HPos::Right, ..style },
            );
            for (column, tile) in tiles.iter().enumerate() {
                let left = area.left + width * column as f64;
                let gap = if width > 12.0 { 1.0 } else { 0.0 };
                let place = Rect { left, top, right: left + width, bottom: top + self.row_height() }
                    .inset(gap, 0.5, gap, 0.5);
                self.fill(pen, place, tile.value);
                if tile.marked {
                    pen.outline(place.inset(0.5, 0.5, 0.5, 0.5), pen.theme.ink, 1.0);
                }
                if !tile.text.is_empty() && text::width(&tile.text, TICK_SIZE * text::BOLD) < width - 2.0 {
                    pen.text(&tile.text, place.middle(), Type { bold: tile.marked, ..style });
                }
                drawn.add_tip(&tile.tip, place);
            }
        }
        let mut left = area.left;
        for (heading, span) in &self.headings {
            let room = width * *span as f64;
            for (line, words) in heading.lines().rev().enumerate() {
                pen.text(
                    &text::fitted(words, TICK_SIZE, room - 3.0),
                    (left + room / 2.0, area.top - 9.0 - 14.0 * line as f64),
                    style,
                );
            }
            if *span > 1 && left > area.left {
                pen.line(&[(left, area.top - 14.0), (left, area.bottom)], pen.theme.ink, 1.2);
            }
            left += room;
        }
        drawn
    }
}
