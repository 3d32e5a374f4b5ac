//! Places labels near their points, so that they cover neither each other nor any marker.

use plotters::style::text_anchor::HPos;

use super::pen::{Pen, Point, Rect, Type};
use super::text;

const SIZE: f64 = 11.0;
const LONG_LABEL: f64 = 140.0;
/// The side of the squares by which taken space is tracked, in pixels.
const SQUARE: f64 = 3.0;

pub struct Labels {
    area: Rect,
    columns: usize,
    taken: Vec<bool>,
    labelled: Vec<Point>,
}

impl Labels {
    pub fn new(area: Rect) -> Self {
        let columns = (area.right / SQUARE) as usize + 1;
        let rows = (area.bottom / SQUARE) as usize + 1;
        Self { area, columns, taken: vec![false; columns * rows], labelled: Vec::new() }
    }

    fn squares(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let span = |from: f64, to: f64, end: f64| (from / SQUARE) as usize..=(to.min(end) / SQUARE) as usize;
        let across = span(rect.left, rect.right, self.area.right);
        let columns = self.columns;
        span(rect.top, rect.bottom, self.area.bottom)
            .flat_map(move |row| across.clone().map(move |column| row * columns + column))
    }

    pub fn reserve(&mut self, rect: Rect) {
        self.squares(rect).for_each(|square| self.taken[square] = true);
    }

    fn is_free(&self, rect: Rect) -> bool {
        let area = self.area;
        let is_inside = rect.left >= area.left
            && rect.right <= area.right
            && rect.top >= area.top
            && rect.bottom <= area.bottom;
        is_inside && !self.squares(rect).any(|square| self.taken[square])
    }

    /// Labels a point if there is room, and says whether there was.
    pub fn place(&mut self, pen: &Pen, (x, y): Point, label: &str) -> bool {
        // A family with one genus lies on top of it; one label serves both.
        if self.labelled.iter().any(|other| (other.0 - x).hypot(other.1 - y) < 4.0) {
            return false;
        }
        // A long name loses its closing accession first, which the tooltip still gives.
        let is_long = text::width(label, SIZE) > LONG_LABEL && label.ends_with(']');
        let label = label.rsplit_once(" [").filter(|_| is_long).map_or(label, |(name, _)| name);
        let label = text::fitted(label, SIZE, (self.area.width() * 0.42).min(210.0));
        let width = text::width(&label, SIZE);
        let outward = if x < self.area.middle().0 { -1.0 } else { 1.0 };
        let offsets = [
            (9.0, 0.0),
            (8.0, -10.0),
            (8.0, 10.0),
            (22.0, 0.0),
            (18.0, -18.0),
            (18.0, 18.0),
            (36.0, -8.0),
            (36.0, 8.0),
            (56.0, 0.0),
            (-40.0, -11.0),
            (-40.0, 11.0),
        ];
        for ((across, down), side) in
            [outward, -outward].into_iter().flat_map(|side| offsets.map(|offset| (offset, side)))
        {
            let anchor = (x + side * across, y + down);
            let left = if side > 0.0 { anchor.0 } else { anchor.0 - width };
            let rect = Rect { left, right: left + width, top: anchor.1 - 5.0, bottom: anchor.1 + 5.0 };
            // Some room must be free beyond the label's far end, or it could seem to name another point.
            if !self.is_free(if side > 0.0 {
                rect.inset(0.0, 0.0, -10.0, 0.0)
            } else {
                rect.inset(-10.0, 0.0, 0.0, 0.0)
            }) {
                continue;
            }
            let along = |share: f64| (x + (anchor.0 - x) * share, y + (anchor.1 - y) * share);
            // A label that lies right above or below its point needs no line to it.
            if across > 0.0 && (across > 10.0 || down != 0.0) {
                let distance = across.hypot(down);
                pen.line(&[along(4.0 / distance), along(1.0 - 1.5 / distance)], pen.theme.muted, 0.7);
            }
            (1..8).for_each(|step| self.reserve(Rect::at(along(f64::from(step) / 8.0))));
            pen.text(
                &label,
                anchor,
                Type::new(SIZE, pen.theme.ink, if side > 0.0 { HPos::Left } else { HPos::Right }),
            );
            self.reserve(rect.inset(-3.0, -1.0, -3.0, -1.0));
            self.labelled.push((x, y));
            return true;
        }
        false
    }
}
