//! Searching, filtering and sorting the page's table.

use serde::{Deserialize, Serialize};

use super::columns::page_columns;
use crate::analysis::Report;
use crate::methods::Aspect;
use crate::prepare::Feature;
use crate::stats::adjust::Adjustment;
use crate::stats::{DELTA_THRESHOLDS, Direction, Test};
use crate::study::Rank;
use crate::text::significant;

/// The heading by which a query sorts features by their names.
const BY_NAME: &str = "feature";

/// Which features are listed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Show {
    #[default]
    All,
    Markers,
    /// The markers, or the leads of a study that has none.
    MarkersOrLeads,
    Leads,
    DiffersIn(Aspect),
    /// The features whose interval excludes zero.
    IntervalMarkers,
    HigherInTest,
    HigherInReference,
    /// The markers that hold at the quoted false discovery rate.
    Controlled,
    OnlyPresence,
    /// The features whose coefficient is missing or misleading.
    Flagged,
    /// The markers whose tipping point lies beyond this factor.
    Survives(f64),
    /// The features that reach the level by the test with this ID, after the query's adjustment.
    Significant(String),
    /// The features whose Cliff's delta is at least this far from zero.
    Delta(f64),
    /// The same, if they also reach the level by Mann-Whitney.
    DeltaAndRankTest(f64),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub search: String,
    pub show: Show,
    pub rank: Option<Rank>,
    /// A column's heading, or `feature`. By default the strongest features come first.
    pub sort_by: Option<String>,
    pub descending: bool,
    /// How the tests' p-values are adjusted, unless the method's own rule decides that.
    pub adjustment: Adjustment,
}

/// The features that match a search but were not tested.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FilteredMatches {
    pub count: usize,
    /// The short name and the reason, for the first few.
    pub examples: Vec<(String, String)>,
}

/// It matches every word of a search, ignoring case, and takes `_` for a space.
pub struct Search(Vec<String>);

impl Search {
    pub fn new(text: &str) -> Self {
        Self(
            text.to_lowercase()
                .split([' ', '_', '·'])
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    pub fn matches(&self, feature: &Feature) -> bool {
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
    /// The filters that these findings allow, each with its label.
    pub fn filters(&self, bias_factor: f64) -> Vec<(Show, String)> {
        let findings = &self.findings;
        let mut filters = vec![
            (Show::All, "All features".to_owned()),
            (Show::Markers, "Markers".to_owned()),
            (Show::HigherInTest, format!("Higher in {}", self.group_name(Direction::Test))),
            (Show::HigherInReference, format!("Higher in {}", self.group_name(Direction::Reference))),
        ];
        if findings.rule.is_shuffled() {
            let aspects = [Aspect::Abundance, Aspect::Presence, Aspect::Carriers]
                .into_iter()
                .filter(|_| !self.is_signed());
            filters.extend(
                aspects.map(|aspect| (Show::DiffersIn(aspect), format!("Differ in {}", aspect.name()))),
            );
            filters.extend((!self.leads().is_empty()).then(|| (Show::Leads, "Leads".to_owned())));
            filters.push((Show::IntervalMarkers, "By the paper's rule".to_owned()));
        } else {
            filters.push((Show::Controlled, "Markers at a 5% FDR".to_owned()));
        }
        if findings.log_base.is_some() {
            filters.push((Show::Flagged, "Flagged".to_owned()));
        }
        if !findings.rule.is_shuffled() && findings.test(Test::Presence.id()).is_some() {
            filters.push((Show::OnlyPresence, "Differ only in presence".to_owned()));
        }
        if self.has_tipping_points() {
            filters.push((
                Show::Survives(bias_factor),
                format!("Survive a {}× bias", significant(bias_factor, 3)),
            ));
        }
        if findings.tests.len() > 1 {
            let named = findings.tests.iter().filter_map(|test| Some((test.id, test.name?)));
            filters.extend(
                named.map(|(id, name)| (Show::Significant(id.to_owned()), format!("Significant by {name}"))),
            );
        }
        if findings.test(Test::Mwu.id()).is_some() {
            filters.extend(DELTA_THRESHOLDS.map(|delta| (Show::Delta(delta), format!("|δ| ≥ {delta}"))));
            filters.extend(
                DELTA_THRESHOLDS
                    .map(|delta| (Show::DeltaAndRankTest(delta), format!("|δ| ≥ {delta} and Mann-Whitney"))),
            );
        }
        filters
    }

    /// The query as it applies to these findings: a filter, rank or column that they lack gives way to the default.
    pub fn fitted(&self, query: &Query) -> Query {
        let adjustment = self.findings.rule.adjustment().unwrap_or(query.adjustment);
        let factor = if let Show::Survives(factor) = query.show { factor } else { 1.0 };
        let is_offered = query.show == Show::MarkersOrLeads
            || self.filters(factor).iter().any(|(show, _)| *show == query.show);
        let is_sortable =
            |id: &String| id == BY_NAME || self.headings(adjustment).iter().any(|heading| heading.id == *id);
        let sort_by = query.sort_by.clone().filter(is_sortable);
        Query {
            search: query.search.clone(),
            show: if is_offered { query.show.clone() } else { Show::All },
            rank: query.rank.filter(|&rank| self.features().iter().any(|feature| feature.rank == rank)),
            descending: query.descending && sort_by.is_some(),
            sort_by: sort_by.or_else(|| Some(self.findings.lead_test().headings[Adjustment::None].clone())),
            adjustment,
        }
    }

    /// The features that a query lists, in its order.
    pub fn select(&self, query: &Query) -> Vec<u32> {
        let query = self.fitted(query);
        let search = Search::new(&query.search);
        let features = self.features();
        let is_listed = |&index: &usize| {
            query.rank.is_none_or(|rank| features[index].rank == rank)
                && self.shows(index, &query)
                && search.matches(&features[index])
        };
        let mut listed: Vec<usize> = (0..features.len()).filter(is_listed).collect();
        match page_columns(self, query.adjustment)
            .iter()
            .find(|column| Some(&column.heading) == query.sort_by.as_ref())
        {
            Some(column) => {
                let sign = if query.descending { -1.0 } else { 1.0 };
                listed = self.sorted(listed, |feature| (column.value)(feature) * sign);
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

    /// Missing values come last. Many features share p = 1, and of those the clearer difference in ranks goes first.
    fn sorted(&self, features: Vec<usize>, value: impl Fn(usize) -> f64) -> Vec<usize> {
        let tie_break = |feature: usize| -self.findings.features[feature].cliffs_delta.unwrap_or(0.0).abs();
        let mut keyed: Vec<_> =
            features.into_iter().map(|feature| (value(feature), tie_break(feature), feature)).collect();
        keyed.sort_unstable_by(|a, b| {
            let by_value = a.0.partial_cmp(&b.0).unwrap_or_else(|| a.0.is_nan().cmp(&b.0.is_nan()));
            by_value.then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2))
        });
        keyed.into_iter().map(|(.., feature)| feature).collect()
    }

    fn shows(&self, feature: usize, query: &Query) -> bool {
        let finding = &self.findings.features[feature];
        let is_significant = |id: &str| {
            self.findings
                .test(id)
                .is_some_and(|test| test.p_values.get(query.adjustment)[feature] <= self.spec.alpha())
        };
        let reaches = |threshold: f64| finding.cliffs_delta.is_some_and(|delta| delta.abs() >= threshold);
        match query.show {
            Show::All => true,
            Show::Markers => self.direction(feature).is_some(),
            Show::MarkersOrLeads => {
                self.direction(feature).is_some()
                    || (self.leads().contains(&feature) && self.markers().next().is_none())
            }
            Show::Leads => self.leads().contains(&feature),
            Show::DiffersIn(aspect) => self.findings.aspect(feature) == Some(aspect),
            Show::IntervalMarkers => self.is_interval_marker(feature),
            Show::HigherInTest => self.direction(feature) == Some(Direction::Test),
            Show::HigherInReference => self.direction(feature) == Some(Direction::Reference),
            Show::Controlled => self.holds(feature),
            Show::OnlyPresence => self.differs_only_in_presence(feature),
            Show::Flagged => finding.flaw.is_some(),
            Show::Survives(factor) => self.survives(feature, factor),
            Show::Significant(ref test) => is_significant(test),
            Show::Delta(threshold) => reaches(threshold),
            Show::DeltaAndRankTest(threshold) => reaches(threshold) && is_significant(Test::Mwu.id()),
        }
    }

    pub fn filtered_matches(&self, search: &str) -> FilteredMatches {
        let search = Search::new(search);
        let filtered = self.prepared.features.filtered.iter();
        let found: Vec<_> =
            filtered.filter(|(feature, _)| !search.0.is_empty() && search.matches(feature)).collect();
        let examples =
            found.iter().take(3).map(|(feature, reason)| (feature.short_name(), self.why_filtered(*reason)));
        FilteredMatches { count: found.len(), examples: examples.collect() }
    }
}
