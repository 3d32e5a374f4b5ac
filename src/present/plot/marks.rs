//! The symbols of a volcano chart, and the legend that explains them.

use foldhash::HashSet;
use plotters::style::Color;

use super::axis::TICK_SIZE;
use super::labels::Labels;
use super::pen::{Ink, Pen, Point, Rect};
use super::{legend, text};
use crate::analysis::Report;
use crate::methods::Aspect;
use crate::stats::Direction;
use crate::text::grouped;

/// How a feature is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    /// It is no marker, but it is a lead, or significant by the chart's test.
    Ringed(Direction),
    Marker(Direction, Aspect),
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub feature: usize,
    pub x: f64,
    pub y: f64,
    pub kind: Kind,
}

impl Kind {
    /// Higher layers lie on top.
    fn layer(self) -> u8 {
        match self {
            Self::Plain => 0,
            Self::Ringed(_) => 1,
            Self::Marker(..) => 2,
        }
    }

    fn draw(self, pen: &Pen, at: Point) {
        match self {
            Self::Plain => pen.mark(at, Ink::Neutral, 4.0, 0.55),
            Self::Ringed(direction) => pen.ring(at, 2.8, pen.theme.of(Some(direction)).mix(0.75)),
            Self::Marker(direction, aspect) => draw_marker(pen, Some(direction).into(), aspect, at),
        }
    }
}

/// A filled triangle differs in abundance, an open one in presence, and a diamond among the samples that have it.
fn draw_marker(pen: &Pen, ink: Ink, aspect: Aspect, (x, y): Point) {
    const RADIUS: f64 = 4.2;
    let color = pen.theme.color(ink);
    let tip = if ink == Ink::Reference { RADIUS } else { -RADIUS };
    match aspect {
        Aspect::Abundance => pen.mark((x, y), ink, RADIUS, 0.85),
        Aspect::Presence => {
            let base = y - 0.75 * tip;
            pen.line(
                &[(x, base), (x - RADIUS, base), (x, y + tip), (x + RADIUS, base), (x, base)],
                color,
                1.3,
            );
        }
        Aspect::Carriers => {
            pen.polygon(
                &[(x, y - RADIUS), (x + RADIUS, y), (x, y + RADIUS), (x - RADIUS, y)],
                color.mix(0.85),
            );
        }
    }
}

pub fn draw(pen: &Pen, placed: &[(Mark, Point)], labels: &mut Labels) {
    // A mark that would land on a like one adds nothing, which bounds the work on huge tables.
    let grain = if placed.len() > 10_000 { 3.0 } else { 1.0 };
    for layer in 0..3 {
        let mut covered = HashSet::default();
        for &(mark, at) in placed.iter().filter(|(mark, _)| mark.kind.layer() == layer) {
            if covered.insert(((at.0 / grain) as u32, (at.1 / grain) as u32)) {
                mark.kind.draw(pen, at);
                if mark.kind != Kind::Plain {
                    labels.reserve(Rect::at(at).inset(-3.5, -3.5, -3.5, -3.5));
                }
            }
        }
    }
}

/// The symbol of an entry of the legend.
#[derive(Clone, Copy)]
enum Symbol {
    Marker(Ink, Aspect),
    Ring,
    Plain,
    None,
}

/// Draws the legend and returns the height that it took. `ringed` says what the rings stand for.
pub fn draw_legend(report: &Report, marks: &[Mark], ringed: &str, pen: &Pen, bounds: Rect) -> f64 {
    let count = |is_kind: &dyn Fn(Kind) -> bool| marks.iter().filter(|mark| is_kind(mark.kind)).count();
    let mut entries: Vec<(Symbol, String)> = Vec::new();
    for direction in [Direction::Reference, Direction::Test] {
        let name = text::fitted(report.group_name(direction), TICK_SIZE, 130.0);
        let markers = count(&|kind| matches!(kind, Kind::Marker(own, _) if own == direction));
        let symbol = Symbol::Marker(Some(direction).into(), Aspect::Abundance);
        entries.push((symbol, format!("Marker, higher in {name} ({})", grouped(markers))));
    }
    let mut add_if_any = |symbol, label: &str, count: usize| {
        entries.extend((count > 0).then(|| (symbol, format!("{label} ({})", grouped(count)))));
    };
    for aspect in [Aspect::Presence, Aspect::Carriers] {
        let markers = count(&|kind| matches!(kind, Kind::Marker(_, own) if own == aspect));
        add_if_any(Symbol::Marker(Ink::Text, aspect), &format!("Of these, in {}", aspect.name()), markers);
    }
    add_if_any(Symbol::Ring, ringed, count(&|kind| matches!(kind, Kind::Ringed(_))));
    add_if_any(Symbol::Plain, "Not a marker", count(&|kind| kind == Kind::Plain));
    add_if_any(Symbol::None, "Undefined, not drawn", report.features().len() - marks.len());

    let (symbols, labels): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    legend::draw(pen, &labels, bounds.width(), |entry, at| match symbols[entry] {
        Symbol::Marker(ink, aspect) => draw_marker(pen, ink, aspect, at),
        Symbol::Ring => pen.ring(at, 3.0, pen.theme.muted),
        Symbol::Plain => Kind::Plain.draw(pen, at),
        Symbol::None => {}
    });
    legend::height(&labels, bounds.width())
}
