//! Results as words, figures and tables, which the page shows and the command line writes alike.

pub mod calibration;
pub mod comparison;
pub mod contrasts;
mod curves;
pub mod diversity;
pub mod markers;
mod null;
pub mod rediscovery;
pub mod scales;

use serde::{Deserialize, Serialize};

use crate::analysis::{CalledFeature, Calls};
use crate::present::plot::{Dot, Figure, Guide, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::Sheet;
use crate::study::Note;
use crate::text::{grouped, significant};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Exhibit {
    /// The finding, in a sentence.
    pub lead: String,
    pub notes: Vec<Note>,
    /// Further notes that name samples. They are shown, and never go into a caption.
    pub named_samples: Vec<Note>,
    pub figures: Vec<Titled<Figure>>,
    /// The first is the one that the command line prints.
    pub sheets: Vec<Titled<Sheet>>,
    /// The first sheet is shown before the figures, not on demand.
    pub leads_with_sheet: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Titled<T> {
    /// For its file.
    pub name: String,
    pub title: String,
    pub content: T,
}

impl Exhibit {
    pub fn new(lead: impl Into<String>) -> Self {
        Self { lead: lead.into(), ..Self::default() }
    }

    pub fn add_figure(&mut self, name: &str, title: impl Into<String>, figure: impl Into<Figure>) {
        self.figures.push(Titled { name: name.to_owned(), title: title.into(), content: figure.into() });
    }

    pub fn add_sheet(&mut self, name: &str, title: impl Into<String>, content: Sheet) {
        self.sheets.push(Titled { name: name.to_owned(), title: title.into(), content });
    }
}

/// One analysis's effects against another's, by which of them calls each feature.
fn effect_against_effect(calls: &Calls, [across, upward]: [usize; 2], [first, second]: [&str; 2]) -> Xy {
    let is_among_ranks = calls.ranks().len() > 1;
    let dot = |feature: &CalledFeature| {
        let x = feature.call(across)?.effect;
        let y = feature.call(upward)?.effect;
        let tip = format!(
            "{}\n{first}: {}\n{second}: {}",
            feature.feature.label(is_among_ranks),
            significant(x, 3),
            significant(y, 3)
        );
        (x + y).is_finite().then(|| Dot::at(x, y).with_tip(tip))
    };
    let kinds = [
        ([false, false], "Neither".to_owned(), Ink::Neutral),
        ([true, true], "Both".to_owned(), Ink::Series(2)),
        ([true, false], format!("Only {first}"), Ink::Series(0)),
        ([false, true], format!("Only {second}"), Ink::Series(1)),
    ];
    let series = kinds.map(|(called, name, ink)| {
        let is_kind = |feature: &&CalledFeature| {
            [across, upward].map(|side| feature.direction(side).is_some()) == called
        };
        let features = calls.features.values().filter(is_kind);
        Series::new(
            format!("{name} ({})", grouped(features.clone().count())),
            ink,
            Style::Points,
            features.filter_map(dot),
        )
    });
    Xy {
        across: Ruler::new(format!("log₂ fold change, {first}")),
        upward: Ruler::new(format!("log₂ fold change, {second}")),
        description: format!(
            "Effects by {second} against those by {first}, which share {}. Infinite effects are not drawn.",
            crate::text::counted(calls.shared(across, upward), "marker")
        ),
        series: series.into(),
        guides: vec![Guide::Diagonal],
    }
}
