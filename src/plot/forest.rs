//! The forest plot: each feature's effect and interval on a row of its own.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::axis::{self, Axis, EFFECT_AXIS_HEIGHT, TICK_SIZE};
use super::pen::{Pen, Rect, Type};
use super::{Drawn, text};
use crate::analysis::Report;
use crate::numeric::text::{counted, significant};

const ROW: f64 = 20.0;
const TOP: f64 = 28.0;
const NAME_SIZE: f64 = 12.0;

pub fn height(features: usize) -> f64 {
    TOP + ROW * features.max(1) as f64 + EFFECT_AXIS_HEIGHT
}

pub fn draw(report: &Report, features: &[usize], pen: &Pen, bounds: Rect) -> Drawn {
    let mut features = features.to_vec();
    features.sort_by(|&a, &b| report.effect(b).estimate.total_cmp(&report.effect(a).estimate));
    let names: Vec<String> = features.iter().map(|&feature| report.label(feature)).collect();
    let name_room =
        names.iter().map(|name| text::width(name, NAME_SIZE)).fold(40.0, f64::max).min(bounds.width() * 0.4);
    let has_numbers = bounds.width() > 560.0;
    let area = bounds.inset(name_room + 20.0, TOP, if has_numbers { 72.0 } else { 14.0 }, EFFECT_AXIS_HEIGHT);

    let values = features
        .iter()
        .map(|&feature| report.effect(feature))
        .flat_map(|effect| [effect.low, effect.estimate, effect.high]);
    let (low, high) = values
        .filter(|value| value.is_finite())
        .fold((0.0_f64, 0.0_f64), |(low, high), value| (low.min(value), high.max(value)));
    let pad = (high - low) * 0.06;
    let across = Axis::new(low - pad, high + pad, area.left + 8.0, area.right - 8.0);
    across.draw_across(pen, area, axis::plain);
    axis::draw_effect_titles(
        pen,
        report,
        if area.width() < 300.0 { Rect { left: 8.0, ..area } } else { area },
        bounds,
        "higher",
        &axis::effect_title(report),
    );
    let small = Type::new(TICK_SIZE, pen.theme.muted, HPos::Right);
    pen.text(&format!("{} intervals; an arrow runs to infinity", report.level()), (area.right, 14.0), small);
    if has_numbers {
        pen.text("q", (bounds.right - 12.0, 14.0), small);
    }

    let mut spots = Vec::new();
    for (row, (&feature, name)) in features.iter().zip(&names).enumerate() {
        let top = area.top + ROW * row as f64;
        let (band, y) = (Rect { top, bottom: top + ROW, ..bounds }, top + ROW / 2.0);
        if row % 2 == 0 {
            pen.fill(band, pen.theme.neutral.mix(0.07));
        }
        pen.text(
            &text::fitted(name, NAME_SIZE, name_room + 0.5),
            (area.left - 10.0, y),
            Type::new(NAME_SIZE, pen.theme.ink, HPos::Right),
        );
        let (effect, direction) = (report.effect(feature), report.direction(feature));
        let color = pen.theme.of(direction);
        pen.line(&[(across.at(effect.low), y), (across.at(effect.high), y)], color, 1.6);
        for bound in [effect.low, effect.high].into_iter().filter(|bound| bound.is_infinite()) {
            let (x, way) = (across.at(bound), bound.signum());
            pen.line(&[(x + 3.0 * way, y - 4.0), (x + 7.0 * way, y), (x + 3.0 * way, y + 4.0)], color, 1.6);
        }
        if effect.estimate.is_finite() {
            pen.mark((across.at(effect.estimate), y), direction, 5.0, 1.0);
        }
        if has_numbers {
            pen.text(&significant(report.q_value(feature), 2), (bounds.right - 12.0, y), small);
        }
        spots.push((feature, band));
    }
    let description = format!(
        "Forest plot of {}: {}, with {} intervals. The table gives the same numbers.",
        counted(features.len(), "feature"),
        axis::effect_title(report),
        report.level()
    );
    Drawn { spots, frame: None, description }
}
