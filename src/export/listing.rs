//! The page's table: searching, filtering and sorting, and the few rows in view.

use serde::{Deserialize, Serialize};

use super::columns::{columns, p_column_id};
use crate::analysis::{Direction, Report, Test};
use crate::prepare::Feature;
use crate::stats::adjust::Adjustment;
use crate::study::Rank;

/// Which features are listed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Show {
    All,
    Markers,
    HigherInTest,
    HigherInReference,
    /// Markers that hold at the quoted false discovery rate.
    Controlled,
    OnlyPresence,
    /// Those whose coefficient is missing or misleading.
    Flagged,
    /// Markers whose tipping point lies beyond this factor.
    Survives(f64),
    /// Those with p at most alpha, after the query's adjustment.
    Significant(Test),
    /// Cliff's delta at least this far from zero.
    Delta(f64),
    /// The same, and significant by Mann-Whitney.
    DeltaAndRankTest(f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub search: String,
    pub show: Show,
    pub rank: Option<Rank>,
    /// A column's ID, or `feature`.
    pub sort_by: String,
    pub descending: bool,
    pub adjustment: Adjustment,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Heading {
    pub id: String,
    pub label: String,
    /// Shown only on request.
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
    /// The effect's low bound, estimate and high bound, from -1 to 1 across the drawn range. NaN if it has none.
    pub bar: [f64; 3],
    /// One for each of [`Report::headings`].
    pub cells: Vec<String>,
}

/// Features that match a search but were not tested.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FilteredMatches {
    pub count: usize,
    /// The short name and the reason, for the first few.
    pub examples: Vec<(String, String)>,
}

/// Matches every word of a search, ignoring case, and taking `_` for a space.
struct Search(Vec<String>);

impl Search {
    fn new(text: &str) -> Self {
        Self(
            text.to_lowercase()
                .split([' ', '_', '·'])
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    fn matches(&self, feature: &Feature) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let mut text = feature.name.to_lowercase();
        if feature.lineage != feature.name {
            text = format!("{text} {} {}", feature.lineage, feature.short_name()).to_lowercase();
        }
        self.0.iter().all(|word| text.contains(word))
    }
}

impl Report {
    /// The features that the query lists, in its order.
    pub fn select(&self, query: &Query) -> Vec<u32> {
        let (search, features) = (Search::new(&query.search), &self.outline.features);
        let is_listed = |&index: &usize| {
            query.rank.is_none_or(|rank| features[index].rank == rank)
                && self.shows(index, query)
                && search.matches(&features[index])
        };
        let mut listed: Vec<usize> = (0..features.len()).filter(is_listed).collect();
        match columns(self, query.adjustment).iter().find(|column| column.id == query.sort_by) {
            Some(column) => {
                let sign = if query.descending { -1.0 } else { 1.0 };
                // Many features share p = 1; the clearer difference in ranks goes first.
                let key =
                    |index: usize| ((column.value)(index) * sign, -self.results[index].cliffs_delta.abs());
                let mut keyed: Vec<_> = listed.iter().map(|&index| (key(index), index)).collect();
                keyed.sort_unstable_by(|((a, a_tie), a_index), ((b, b_tie), b_index)| {
                    let by_value = a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
                    by_value.then(a_tie.total_cmp(b_tie)).then(a_index.cmp(b_index))
                });
                listed = keyed.into_iter().map(|(_, index)| index).collect();
            }
            None => {
                listed.sort_by_cached_key(|&index| features[index].short_name().to_lowercase());
                if query.descending {
                    listed.reverse();
                }
            }
        }
        listed.into_iter().map(|index| index as u32).collect()
    }

    fn shows(&self, feature: usize, query: &Query) -> bool {
        let is_significant = |test| self.p_values(test, query.adjustment)[feature] <= self.spec.alpha();
        let reaches = |threshold: f64| self.results[feature].cliffs_delta.abs() >= threshold;
        match query.show {
            Show::All => true,
            Show::Markers => self.direction(feature).is_some(),
            Show::HigherInTest => self.direction(feature) == Some(Direction::Test),
            Show::HigherInReference => self.direction(feature) == Some(Direction::Reference),
            Show::Controlled => self.holds(feature),
            Show::OnlyPresence => self.differs_only_in_presence(feature),
            Show::Flagged => self.model.as_ref().is_some_and(|model| model.estimates[feature].flaw.is_some()),
            Show::Survives(factor) => self.survives(feature, factor),
            Show::Significant(test) => is_significant(test),
            Show::Delta(threshold) => reaches(threshold),
            Show::DeltaAndRankTest(threshold) => reaches(threshold) && is_significant(Test::Mwu),
        }
    }

    pub fn filtered_matches(&self, search: &str) -> FilteredMatches {
        let search = Search::new(search);
        let found: Vec<_> = self
            .outline
            .filtered
            .iter()
            .filter(|(feature, _)| !search.0.is_empty() && search.matches(feature))
            .collect();
        let examples =
            found.iter().take(3).map(|(feature, reason)| (feature.short_name(), self.why_filtered(*reason)));
        FilteredMatches { count: found.len(), examples: examples.collect() }
    }

    /// The page's columns of numbers. The first is the effect that each row draws.
    pub fn headings(&self, adjustment: Adjustment) -> Vec<Heading> {
        let heading = |id: &str, label: String, optional| Heading { id: id.to_owned(), label, optional };
        let contrast = &self.outline.contrast;
        let mut headings = Vec::new();
        headings.extend(self.has_fold_changes().then(|| heading("log2_ratio", "log₂ fold".into(), false)));
        let (p, q) = (self.lead_test().column(), p_column_id(self.lead_test(), Adjustment::Bh));
        headings
            .extend(self.model.is_none().then(|| heading("shift", "Shift".into(), self.has_fold_changes())));
        headings.extend([heading(p, "p".into(), false), heading(&q, "q".into(), false)]);
        headings.extend(self.checks_sensitivity().then(|| heading("passed_ss", "Robust".into(), false)));
        headings.extend(self.rates().into_iter().map(|(size, _)| {
            heading(&format!("rediscovered_{size}"), format!("Found at n = {size}"), false)
        }));
        headings.extend(
            self.has_tipping_points().then(|| heading("tipping_point", "Tipping point".into(), false)),
        );
        for (id, label, optional) in [
            ("pseudomedian", "Typical", !self.outline.signed),
            ("prevalence", "Present", self.outline.signed),
        ] {
            headings.push(heading(&format!("{id}_test"), format!("{label} in {}", contrast.test), optional));
            headings.push(heading(
                &format!("{id}_reference"),
                format!("{label} in {}", contrast.reference),
                optional,
            ));
        }
        if let Some(model) = &self.model {
            headings.extend(
                ["lfc", "se"]
                    .into_iter()
                    .chain(model.own_columns.iter().map(String::as_str))
                    .map(|id| heading(id, id.into(), true)),
            );
            return headings;
        }
        headings.push(heading("cliffs_delta", "Cliff's δ".into(), true));
        for (test, name) in self.tests() {
            let id = p_column_id(test, adjustment);
            if headings.iter().all(|heading| heading.id != id) {
                headings.push(heading(&id, format!("{name} {}", adjustment.p_name()), true));
            }
        }
        headings
    }

    pub fn rows(&self, features: &[u32], adjustment: Adjustment) -> Vec<ListedRow> {
        let all = columns(self, adjustment);
        let shown: Vec<_> = self
            .headings(adjustment)
            .iter()
            .filter_map(|heading| all.iter().find(|column| column.id == heading.id))
            .collect();
        let row = |index: usize| {
            let (feature, effect) = (&self.outline.features[index], self.effect(index));
            ListedRow {
                feature: index,
                short_name: feature.short_name(),
                name: feature.name.clone(),
                rank: feature.rank,
                direction: self.direction(index),
                bar: [effect.low, effect.estimate, effect.high].map(|value| {
                    (if value.is_nan() { effect.estimate } else { value } / self.effect_reach())
                        .clamp(-1.0, 1.0)
                }),
                cells: shown.iter().map(|column| column.show(self, index)).collect(),
            }
        };
        features.iter().map(|&index| row(index as usize)).collect()
    }
}
