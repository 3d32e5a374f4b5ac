//! One feature's results, rounded and worded for the page.

use serde::Serialize;

use crate::analysis::wording::delta_size;
use crate::analysis::{Direction, Report, Test};
use crate::numeric::text::{percent, significant};
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::Interval;
use crate::study::{Rank, lineage};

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
        let (feature, result) = (&self.outline.features[index], &self.results[index]);
        let interval = |Interval { estimate, low, high }, show: &dyn Fn(f64) -> String| {
            let bare = |bound| show(bound).trim_end_matches(" pts").trim_end_matches('%').to_owned();
            if low.is_nan() {
                show(estimate)
            } else {
                format!("{} ({} to {})", show(estimate), bare(low), bare(high))
            }
        };
        let mut facts = Vec::new();
        if self.model.is_none() {
            facts.push((
                format!("Shift ({} CI)", self.level()),
                interval(result.shift, &|value| self.show_shift(value)),
            ));
        }
        if self.has_fold_changes() && !self.outline.scale.is_log_ratio() {
            facts.push((
                "log₂ fold change".into(),
                interval(self.effect(index), &|value| significant(value, 3)),
            ));
        }
        for (direction, quartiles) in
            [Direction::Test, Direction::Reference].into_iter().zip(self.quartiles(index))
        {
            let spread = Interval { estimate: quartiles.median, low: quartiles.q1, high: quartiles.q3 };
            facts.push((
                format!("Pseudo-median, {}", self.group_name(direction)),
                interval(spread, &|value| self.show_value(value)),
            ));
        }
        if !self.outline.signed {
            let present = |direction: Direction| {
                format!(
                    "{} of {}",
                    percent(result.prevalence[direction as usize], 2),
                    self.group_name(direction)
                )
            };
            facts.push((
                "Present in".into(),
                format!("{}, {}", present(Direction::Test), present(Direction::Reference)),
            ));
        }
        if let Some(model) = &self.model {
            facts.extend(
                model
                    .own_columns
                    .iter()
                    .zip(&model.estimates[index].own)
                    .map(|(name, &value)| (name.clone(), significant(value, 3))),
            );
        } else if !result.cliffs_delta.is_nan() {
            facts.push((
                "Cliff's δ".into(),
                format!("{} ({})", significant(result.cliffs_delta, 2), delta_size(result.cliffs_delta)),
            ));
        }
        FeatureDetail {
            short_name: feature.short_name(),
            name: feature.name.clone(),
            rank: feature.rank,
            lineage: lineage::taxa(&feature.lineage)
                .filter(|taxon| !taxon.name.is_empty())
                .map(|taxon| taxon.name.replace('_', " "))
                .collect(),
            direction: self.direction(index),
            verdict: self.verdict(index),
            tipping: self.tipping_sentence(index),
            facts,
            tests: self.tests().into_iter().map(|(test, _)| self.test_detail(index, test)).collect(),
        }
    }

    fn test_detail(&self, feature: usize, test: Test) -> TestDetail {
        let undefined = match &self.model {
            Some(model) => model.estimates[feature].flaw.map(|flaw| flaw.to_string()),
            None => self.results[feature].p_value(test).err().map(|reason| reason.to_string()),
        };
        let adjusted = Adjustment::ALL.map(|adjustment| self.p_values(test, adjustment)[feature]);
        let values = adjusted
            .into_iter()
            .filter(|p| !p.is_nan() && undefined.is_none())
            .map(|p| (significant(p, 2), p <= self.spec.alpha()));
        TestDetail { name: self.test_name(test).to_owned(), values: values.collect(), undefined }
    }
}
