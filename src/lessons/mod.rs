//! Computes the numbers and figures of each lesson, with the same functions that the analysis uses.

mod bias;
mod centres;
mod controls;
mod pairs;
mod reference;
mod regression;
mod thousand;
mod worlds;
mod zeros;

use serde::Serialize;

pub use self::controls::{Knobs, LessonControl};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::text::significant;

pub struct Lesson {
    pub id: &'static str,
    pub controls: fn() -> Vec<LessonControl>,
    view: fn(&Knobs) -> View,
}

pub const LESSONS: [Lesson; 8] = [
    worlds::LESSON,
    reference::LESSON,
    zeros::LESSON,
    bias::LESSON,
    regression::LESSON,
    centres::LESSON,
    pairs::LESSON,
    thousand::LESSON,
];

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct View {
    pub exhibit: Exhibit,
    pub readouts: Vec<Readout>,
    pub checkpoint: Checkpoint,
}

/// A labelled row of numbers that is shown with a lesson's figures.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Readout {
    pub label: String,
    pub values: Vec<f64>,
    pub text: String,
}

/// A question about a change that the student has yet to make.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Checkpoint {
    pub question: String,
    pub options: Vec<String>,
    pub answer: usize,
    pub explanation: String,
}

impl Lesson {
    pub fn named(id: &str) -> Option<&'static Self> {
        LESSONS.iter().find(|lesson| lesson.id == id)
    }

    /// Turns settings into valid values. A control whose setting is missing or not finite keeps its initial value,
    /// and any other setting goes to the nearest stop.
    pub fn knobs(&self, settings: &[(String, f64)]) -> Knobs {
        Knobs::new(&(self.controls)(), settings)
    }

    pub fn view(&self, settings: &[(String, f64)]) -> View {
        (self.view)(&self.knobs(settings))
    }
}

/// Writes a value to three significant digits. A value that is only rounding error is written as 0.
fn format_value(value: f64) -> String {
    if value.is_nan() {
        "undefined".into()
    } else {
        significant(if value.abs() < 1e-12 { 0.0 } else { value }, 3)
    }
}

impl Readout {
    fn new(label: impl Into<String>, values: impl Into<Vec<f64>>) -> Self {
        let values = values.into();
        Self {
            label: label.into(),
            text: values.iter().map(|&value| format_value(value)).collect::<Vec<_>>().join(", "),
            values,
        }
    }
}

impl Checkpoint {
    /// Asks whether a value falls, stays the same or rises. An undefined value counts as staying the same.
    fn trend(
        question: impl Into<String>,
        options: [&str; 3],
        [before, after]: [f64; 2],
        explanation: String,
    ) -> Self {
        let answer = if (after - before).abs() > 1e-9 { 2 * usize::from(after > before) } else { 1 };
        Self { question: question.into(), options: options.map(str::to_owned).into(), answer, explanation }
    }
}

const TREND: [&str; 3] = ["It falls", "It stays the same", "It rises"];
const TAXA: [&str; 3] = ["A", "B", "C"];

fn shares(amounts: [f64; 3]) -> [f64; 3] {
    amounts.map(|amount| amount / amounts.iter().sum::<f64>())
}

/// Draws one bar for each name, with the three taxa stacked in it.
fn stacked_bars(upward: Ruler, bars: &[(&str, [f64; 3])]) -> Xy {
    let series = |taxon: usize| {
        let bar = |(place, (name, amounts)): (usize, &(&str, [f64; 3]))| {
            let [low, high] = [taxon, taxon + 1].map(|end| amounts[..end].iter().sum());
            Dot {
                span: Some([low, high]),
                ..Dot::at(place as f64, high).with_tip(format!(
                    "{name}\n{}: {}",
                    TAXA[taxon],
                    format_value(amounts[taxon])
                ))
            }
        };
        Series::new(
            format!("Taxon {}", TAXA[taxon]),
            Ink::Series(taxon),
            Style::Bars(0.62),
            bars.iter().enumerate().map(bar),
        )
    };
    let each: Vec<String> = bars
        .iter()
        .map(|(name, amounts)| format!("{name}: {}", amounts.map(format_value).join(", ")))
        .collect();
    Xy {
        across: Ruler::categories(bars.iter().map(|bar| bar.0)),
        description: format!("{} of taxa A, B and C. {}.", upward.title, each.join("; ")),
        series: (0..3).map(series).collect(),
        guides: Vec::new(),
        upward,
    }
}

/// Draws each series' count in each category, as labelled bars side by side.
fn grouped_bars(categories: &[&str], title: &str, series: &[(&str, Ink, Vec<f64>)]) -> Xy {
    let width = 0.8 / series.len() as f64;
    let bars = |(index, (name, ink, counts)): (usize, &(&str, Ink, Vec<f64>))| {
        let bar = |(place, &count): (usize, &f64)| Dot {
            label: format_value(count),
            ..Dot::at(place as f64 - 0.4 + width * (index as f64 + 0.5), count)
        };
        Series::new(*name, *ink, Style::Bars(0.9 * width), counts.iter().enumerate().map(bar))
    };
    let most = series.iter().flat_map(|series| &series.2).fold(4.0, |most, &count| count.max(most));
    let each: Vec<String> = series
        .iter()
        .map(|(name, _, counts)| format!("{name}: {}", Readout::new("", &**counts).text))
        .collect();
    Xy {
        across: Ruler::categories(categories.iter().copied()),
        upward: Ruler::new(title).between(0.0, 1.15 * most),
        series: series.iter().enumerate().map(bars).collect(),
        guides: Vec::new(),
        description: format!("{title} by {}. {}.", categories.join(", "), each.join("; ")),
    }
}
