//! One entry of a comparison of methods: a method at a level, with an adjustment.

use serde::{Deserialize, Serialize};

use super::{Report, Spec};
use crate::methods::{Findings, METHODS, MarkerRule};
use crate::stats::adjust::Adjustment;

/// A level or an adjustment that is not given is the analysis's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contender {
    pub method: String,
    pub confidence: Option<f64>,
    pub adjustment: Option<Adjustment>,
}

impl Contender {
    /// The rules that each method offers for comparison.
    pub fn usual(analysis: &Spec) -> Vec<Self> {
        let mut contenders = Vec::new();
        for method in METHODS {
            let info = method.info();
            let own_rule = method.rule_label(&analysis.options).map(|_| &(None, None));
            let contender =
                |&(confidence, adjustment)| Self { method: info.id.to_owned(), confidence, adjustment };
            contenders.extend(own_rule.into_iter().chain(info.usual_rules).map(contender));
        }
        contenders
    }

    /// The analysis that its markers are read from. Contenders that differ only in their rule share one.
    pub fn spec(&self, analysis: &Spec) -> Spec {
        let mut spec = analysis.with_method(&self.method);
        if spec.method().info().depends_on_level {
            spec.confidence = self.confidence.unwrap_or(spec.confidence);
        }
        spec
    }

    /// The analyses that some contenders need, each once.
    pub fn specs(contenders: &[Self], analysis: &Spec) -> Vec<Spec> {
        let mut specs = Vec::new();
        for spec in contenders.iter().map(|contender| contender.spec(analysis)) {
            if !specs.contains(&spec) {
                specs.push(spec);
            }
        }
        specs
    }

    /// Whether it calls the very markers that a report has.
    pub fn is_rule_of(&self, report: &Report) -> bool {
        self.method == report.spec.method && self.rule(&report.findings) == report.findings.rule
    }

    /// The rule by which it calls markers among the findings of its [`Self::spec`].
    pub fn rule(&self, findings: &Findings) -> MarkerRule {
        findings.rule.changed(self.confidence, self.adjustment)
    }
}
