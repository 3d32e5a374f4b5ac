//! The page's table: its headings, and the few rows that are in view.

use serde::Serialize;

use super::columns::{ASPECT, EFFECT, page_columns};
use crate::analysis::Report;
use crate::methods::Aspect;
use crate::stats::Direction;
use crate::stats::adjust::Adjustment;
use crate::study::Rank;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Heading {
    /// The column's heading in files.
    pub id: String,
    /// What the user's choice to show the column is kept under. For a test it is the same under any adjustment.
    pub key: String,
    pub label: String,
    /// It is shown only on request.
    pub optional: bool,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ListedRow {
    pub feature: usize,
    pub short_name: String,
    pub name: String,
    pub rank: Rank,
    pub direction: Option<Direction>,
    /// The effect's low bound, estimate and high bound, from -1 to 1 across the drawn range. They are NaN if it has none.
    pub bar: [f64; 3],
    /// Whether the bar is a difference in prevalence, and not a fold change.
    pub is_presence: bool,
    /// There is one for each of [`Report::headings`].
    pub cells: Vec<String>,
}

impl Heading {
    fn new(id: &str, label: impl Into<String>, optional: bool) -> Self {
        Self { id: id.to_owned(), key: id.to_owned(), label: label.into(), optional }
    }
}

impl Report {
    /// The page's columns of numbers. The first is the effect that each row draws.
    pub fn headings(&self, adjustment: Adjustment) -> Vec<Heading> {
        let findings = &self.findings;
        let first = &findings.features[0];
        let mut headings = Vec::new();
        let is_shuffled = findings.rule.is_shuffled();
        if is_shuffled {
            headings
                .extend([Heading::new(ASPECT, "Differs in", false), Heading::new(EFFECT, "Effect", false)]);
        }
        headings.extend(first.fold_change.map(|_| Heading::new("log2_ratio", "log₂ fold", is_shuffled)));
        headings.extend(
            first.shift.map(|_| Heading::new("shift", "Shift", is_shuffled || first.fold_change.is_some())),
        );
        headings.push(Heading::new(&findings.lead_test().headings[Adjustment::None], "p", is_shuffled));
        headings.push(self.q_heading(adjustment));
        headings.extend(is_shuffled.then(|| Heading::new("interval_marker", "Paper's rule", false)));
        headings.extend(self.checks_sensitivity().then(|| Heading::new("passed_ss", "Robust", false)));
        headings.extend(
            self.is_checked_on_typical().then(|| Heading::new("holds_on_typical", "Both scales", false)),
        );
        for (size, _) in self.rates() {
            headings.push(Heading::new(
                &format!("rediscovered_{size}"),
                format!("Found at n = {size}"),
                false,
            ));
        }
        headings.extend(
            self.has_tipping_points().then(|| Heading::new("tipping_point", "Tipping point", is_shuffled)),
        );
        for (id, label, optional) in
            [("pseudomedian", "Typical", !self.is_signed()), ("prevalence", "Present", self.is_signed())]
        {
            for (ending, group) in [("test", Direction::Test), ("reference", Direction::Reference)] {
                headings.push(Heading::new(
                    &format!("{id}_{ending}"),
                    format!("{label} in {}", self.group_name(group)),
                    optional,
                ));
            }
        }
        let listed = findings.statistics.iter().filter(|statistic| statistic.is_listed);
        headings.extend(listed.map(|statistic| Heading::new(&statistic.heading, &statistic.heading, true)));
        headings.extend(first.cliffs_delta.map(|_| Heading::new("cliffs_delta", "Cliff's δ", true)));
        for (place, test) in findings.defined_tests().skip(1).enumerate() {
            // An adjustment does not change the shuffles' own q, so choosing one brings the first test into view.
            let optional = !(is_shuffled && place == 0 && adjustment != Adjustment::None);
            headings.extend(test.name.map(|name| Heading {
                key: test.headings[Adjustment::None].clone(),
                ..Heading::new(
                    &test.headings[adjustment],
                    format!("{name} {}", adjustment.p_name()),
                    optional,
                )
            }));
        }
        headings
    }

    /// The table's q follows the adjustment that the volcano shows, and says which that is.
    fn q_heading(&self, adjustment: Adjustment) -> Heading {
        let shown = match self.findings.rule.adjustment().unwrap_or(adjustment) {
            Adjustment::None => Adjustment::Bh,
            chosen => chosen,
        };
        let label = if self.findings.rule.is_shuffled()
            || self.findings.rule.adjustment() == Some(Adjustment::None)
        {
            "q"
        } else {
            shown.p_name()
        };
        Heading {
            key: "q".to_owned(),
            ..Heading::new(&self.findings.lead_test().headings[shown], label, false)
        }
    }

    pub fn rows(&self, features: &[u32], adjustment: Adjustment) -> Vec<ListedRow> {
        let all = page_columns(self, adjustment);
        let headings = self.headings(adjustment);
        let shown: Vec<_> = headings
            .iter()
            .filter_map(|heading| all.iter().find(|column| column.heading == heading.id))
            .collect();
        let row = |index: usize| {
            let feature = &self.features()[index];
            let presence = self.findings.features[index]
                .presence
                .filter(|_| self.findings.shown_aspect(index) == Aspect::Presence);
            let effect = presence.unwrap_or(self.effect(index));
            // A difference in prevalence has a range of its own, from -1 to 1.
            let reach = if presence.is_some() { 1.0 } else { self.effect_reach() };
            let along =
                |bound: f64| (if bound.is_nan() { effect.estimate } else { bound } / reach).clamp(-1.0, 1.0);
            ListedRow {
                feature: index,
                short_name: feature.short_name(),
                name: feature.name.clone(),
                rank: feature.rank,
                direction: self.direction(index),
                is_presence: presence.is_some(),
                bar: effect.ascending().map(along),
                cells: shown.iter().map(|column| column.show(self, index)).collect(),
            }
        };
        features.iter().map(|&index| row(index as usize)).collect()
    }
}
