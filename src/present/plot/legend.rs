//! Draws a legend along the top of a chart, on as many lines as it needs.

use plotters::style::text_anchor::HPos;

use super::axis::TICK_SIZE;
use super::pen::{Pen, Point, Type};
use super::text;

const LINE_HEIGHT: f64 = 17.0;

/// Returns the position of each entry's symbol.
fn places(labels: &[String], width: f64) -> Vec<Point> {
    let start = if width < 480.0 { 14.0 } else { 56.0 };
    let mut x = start;
    let mut y = 14.0;
    let place = |label: &String| {
        let length = 14.0 + text::width(label, TICK_SIZE);
        if x > start && x + length > width - 6.0 {
            x = start;
            y += LINE_HEIGHT;
        }
        x += length + 18.0;
        (x - length - 18.0, y)
    };
    labels.iter().map(place).collect()
}

pub fn height(labels: &[String], width: f64) -> f64 {
    places(labels, width).last().map_or(0.0, |(_, y)| y + 8.0)
}

pub fn draw(pen: &Pen, labels: &[String], width: f64, draw_symbol: impl Fn(usize, Point)) {
    for (index, (label, (x, y))) in labels.iter().zip(places(labels, width)).enumerate() {
        draw_symbol(index, (x, y));
        let label = text::fitted(label, TICK_SIZE, width - x - 16.0);
        pen.text(&label, (x + 12.0, y), Type::new(TICK_SIZE, pen.theme.muted, HPos::Left));
    }
}
