//! One feature's results, rounded and worded for the page.

use serde::Serialize;

use crate::analysis::Report;
use crate::methods::{Placement, TestResults};
use crate::present::words::delta_size;
use crate::present::words::effect::{points, with_bounds};
use crate::stats::Direction;
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::Interval;
use crate::study::{Rank, lineage};
use crate::text::{percent, significant};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FeatureDetail {
    pub short_name: String,
    pub name: String,
    pub rank: Rank,
    pub lineage: Vec<String>,
    pub direction: Option<Direction>,
    pub verdict: String,
    pub tipping: Option<String>,
    /// A name and a value.
    pub facts: Vec<(String, String)>,
    pub tests: Vec<TestDetail>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TestDetail {
    pub name: String,
    /// Raw, Benjamini-Hochberg and Holm, each with whether it is at most alpha. Empty if undefined.
    pub values: Vec<(String, bool)>,
    pub undefined: Option<String>,
}

impl Report {
    pub fn detail(&self, index: usize) -> FeatureDetail {
        let feature = &self.features()[index];
        let named_taxa = lineage::taxa(&feature.lineage).filter(|taxon| !taxon.name.is_empty());
        FeatureDetail {
            short_name: feature.short_name(),
            name: feature.name.clone(),
            rank: feature.rank,
            lineage: named_taxa.map(|taxon| taxon.name.replace('_', " ")).collect(),
            direction: self.direction(index),
            verdict: self.verdict(index),
            tipping: self.tipping_sentence(index),
            facts: self.facts(index),
            tests: self.findings.tests.iter().filter_map(|test| self.test_detail(index, test)).collect(),
        }
    }

    fn facts(&self, feature: usize) -> Vec<(String, String)> {
        let finding = &self.findings.features[feature];
        let mut facts = Vec::new();
        let unless_pinned = |text: String| self.pinned_by_zeros(feature).map_or(text, str::to_owned);
        let log_ratio = |effect| with_bounds(effect, |value| significant(value, 3));
        if let Some(shift) = finding.shift {
            facts.push((
                format!("Shift ({} CI)", self.level()),
                unless_pinned(with_bounds(shift, |value| self.show_shift(value))),
            ));
        }
        // On a log-ratio scale the shift is the fold change already.
        if let Some(fold) = finding.fold_change.filter(|_| !self.prepared.scale.scale.is_log_ratio()) {
            facts.push(("log₂ fold change".into(), unless_pinned(log_ratio(fold))));
        }
        let is_everywhere = self.prevalence[feature] == [1.0; 2];
        if let Some(carriers) = finding.carriers.filter(|_| !is_everywhere) {
            facts.push(("log₂ fold change if present".into(), log_ratio(carriers)));
        }
        if let Some(presence) = finding.presence.filter(|_| !is_everywhere) {
            facts.push((
                "Difference in prevalence".into(),
                with_bounds(presence, |difference| points(difference) + " pts"),
            ));
        }
        let groups = [Direction::Test, Direction::Reference].map(|direction| self.group_name(direction));
        for (group, quartiles) in groups.into_iter().zip(self.quartiles(feature)) {
            let spread = Interval { estimate: quartiles.median, low: quartiles.q1, high: quartiles.q3 };
            let text = match spread.ascending() == [0.0; 3] && self.has_positive_values() {
                true => "absent from most samples".to_owned(),
                false => with_bounds(spread, |value| self.show_value(value)),
            };
            facts.push((format!("Pseudo-median, {group}"), text));
        }
        if !self.is_signed() {
            let present = [0, 1]
                .map(|group| format!("{} of {}", percent(self.prevalence[feature][group], 2), groups[group]));
            facts.push(("Present in".into(), present.join(", ")));
        }
        let further = self
            .findings
            .statistics
            .iter()
            .filter(|own| own.is_listed && own.placement != Placement::BeforeMarker);
        facts.extend(
            further.map(|statistic| (statistic.heading.clone(), significant(statistic.values[feature], 3))),
        );
        if let Some(delta) = finding.cliffs_delta.filter(|delta| !delta.is_nan()) {
            facts.push(("Cliff's δ".into(), format!("{} ({})", significant(delta, 2), delta_size(delta))));
        }
        facts
    }

    /// This is None if the test has no form for the design.
    fn test_detail(&self, feature: usize, test: &TestResults) -> Option<TestDetail> {
        let flaw = self.findings.features[feature].flaw.map(|flaw| flaw.to_string());
        let undefined = flaw.or_else(|| Some(test.undefined.get(feature)?.as_ref()?.to_string()));
        let adjusted = Adjustment::ALL.map(|adjustment| test.p_values.get(adjustment)[feature]);
        let defined = adjusted.into_iter().filter(|p| !p.is_nan() && undefined.is_none());
        let values = defined.map(|p| (significant(p, 2), p <= self.spec.alpha())).collect();
        Some(TestDetail { name: test.name?.to_owned(), values, undefined })
    }
}
