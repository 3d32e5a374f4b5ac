//! The UpSet plot: how many members each combination of sets has to itself.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::TICK_SIZE;
use super::pen::{Ink, Pen, Rect, Type};
use super::{Drawn, Picture, text};
use crate::text::grouped;

const ROW_HEIGHT: f64 = 20.0;
const BARS_HEIGHT: f64 = 170.0;
const NARROWEST_COLUMN: f64 = 24.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Upset {
    pub sets: Vec<String>,
    /// Each overlap says which sets it belongs to, and how many members are in exactly those. The largest come
    /// first.
    pub overlaps: Vec<(Vec<bool>, usize)>,
    pub description: String,
}

impl Picture for Upset {
    fn height(&self, _: f64) -> f64 {
        BARS_HEIGHT + ROW_HEIGHT * self.sets.len() as f64 + 26.0
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        let name_room = self
            .sets
            .iter()
            .map(|name| text::width(name, TICK_SIZE))
            .fold(0.0, f64::max)
            .min(bounds.width() * 0.45);
        let area = bounds.inset(name_room + 14.0, BARS_HEIGHT, 6.0, 26.0);
        let shown = &self.overlaps[..self.overlaps.len().min((area.width() / NARROWEST_COLUMN) as usize)];
        let width = (area.width() / shown.len() as f64).min(56.0);
        let most = shown.first().map_or(1, |overlap| overlap.1);
        let style = Type::new(TICK_SIZE, pen.theme.ink, HPos::Right);
        let middle = |set: usize| area.top + ROW_HEIGHT * (set as f64 + 0.5);
        for (set, name) in self.sets.iter().enumerate() {
            if set % 2 == 0 {
                pen.fill(
                    Rect {
                        top: middle(set) - ROW_HEIGHT / 2.0,
                        bottom: middle(set) + ROW_HEIGHT / 2.0,
                        ..bounds
                    },
                    pen.theme.neutral.mix(0.09),
                );
            }
            pen.text(&text::fitted(name, TICK_SIZE, name_room + 0.5), (area.left - 8.0, middle(set)), style);
        }
        let mut drawn = Drawn { description: self.description.clone(), ..Drawn::default() };
        for (column, (members, size)) in shown.iter().enumerate() {
            let x = area.left + width * (column as f64 + 0.5);
            let foot = BARS_HEIGHT - 6.0;
            let bar = Rect {
                left: x - width * 0.34,
                right: x + width * 0.34,
                top: foot - (BARS_HEIGHT - 28.0) * *size as f64 / most as f64,
                bottom: foot,
            };
            pen.fill(bar, pen.theme.color(Ink::Series(2)));
            pen.text(&grouped(size), (x, bar.top - 8.0), Type { align: HPos::Center, ..style });
            let sets: Vec<usize> = (0..members.len()).filter(|&set| members[set]).collect();
            for (set, &is_member) in members.iter().enumerate() {
                pen.dot(
                    (x, middle(set)),
                    5.0,
                    if is_member { pen.theme.ink } else { pen.theme.neutral.mix(0.3) },
                );
            }
            pen.line(&sets.iter().map(|&set| (x, middle(set))).collect::<Vec<_>>(), pen.theme.ink, 2.0);
            let names: Vec<&str> = sets.iter().map(|&set| &*self.sets[set]).collect();
            drawn.add_tip(
                &format!("{} called by just\n{}", grouped(size), names.join("\n")),
                Rect { bottom: area.bottom, ..bar },
            );
        }
        let rest: usize = self.overlaps[shown.len()..].iter().map(|overlap| overlap.1).sum();
        if rest > 0 {
            pen.text(
                &format!("{} more in smaller overlaps", grouped(rest)),
                (area.right, area.bottom + 14.0),
                Type { color: pen.theme.muted, ..style },
            );
        }
        drawn
    }
}
