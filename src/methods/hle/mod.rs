//! The Hodges-Lehmann confidence interval (HLE-CI) of each feature, with the baseline tests beside it.
//!
//! The interval is always the estimate of the effect. Which features are markers is decided by shuffled labels, or by
//! the rule of the method's paper.

mod batch;
mod findings;
mod parts;
mod words;

use super::{Account, ChanceTally, Criteria, Findings, Method, MethodInfo, Task};
use crate::design::{Refusal, has_unequal_repeats};
use crate::prepare::{ContrastValues, Dataset, Needs, PreparedContrast, Values};
use crate::setting::Setting;

pub struct Hle;

#[derive(Debug, Clone)]
pub struct Options {
    rule: Rule,
    /// The false discovery rate that the markers are held to.
    fdr: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// The false discovery rate is held by shuffled labels.
    Fdr,
    /// The unadjusted interval excludes zero, as in the paper.
    Interval,
}

impl Default for Options {
    fn default() -> Self {
        Self { rule: Rule::Fdr, fdr: 0.05 }
    }
}

impl Method for Hle {
    const INFO: &'static MethodInfo = &MethodInfo {
        id: "hle",
        name: "HLE-CI",
        is_adjusted: false,
        depends_on_level: false,
        takes_pairs: true,
        is_slow: false,
        usual_rules: &[(Some(0.95), None), (Some(0.99), None), (Some(0.999), None)],
        paper_options: &[("rule", "interval")],
    };
    type Options = Options;
    type Step = batch::Step;
    type Output = batch::Output;

    fn settings() -> Vec<Setting<Options>> {
        words::settings()
    }

    fn needs(_: &Options) -> Needs {
        Needs::ScaledValues
    }

    fn rule_label(options: &Options) -> Option<String> {
        words::rule_label(options)
    }

    fn plan(data: &Dataset, options: &Options, criteria: Criteria) -> Result<Vec<Task<batch::Step>>, Refusal> {
        let mut tasks = Vec::new();
        for (contrast, ContrastValues { layout, kind, batches }) in data.contrasts.iter().enumerate() {
            let step = batch::Step {
                contrast,
                layout: layout.clone(),
                kind: *kind,
                features: batches.iter().map(|values| values.features()).sum(),
                weighs_subjects: has_unequal_repeats(layout, batches[0].unit_sizes()),
                shuffles_labels: options.rule == Rule::Fdr || !criteria.only_markers,
                criteria,
            };
            for values in batches {
                let task = |counts_chance| Task { values: values.clone(), step: step.clone(), counts_chance };
                tasks.push(task(false));
                // The count is of intervals between subjects' means, which weighted subjects do not have.
                tasks.extend((!step.weighs_subjects).then(|| task(true)));
            }
        }
        Ok(tasks)
    }

    fn run(step: &batch::Step, values: &Values, _: &dyn Fn(f64)) -> batch::Output {
        step.run(values)
    }

    fn count_by_chance(step: &batch::Step, values: &Values) -> Vec<ChanceTally> {
        vec![step.count_intervals_by_chance(values)]
    }

    fn conclude(contrasts: &[PreparedContrast], outputs: Vec<batch::Output>, options: &Options, criteria: Criteria) -> Vec<(Findings, Account)> {
        let by_contrast = batch::Output::joined(outputs);
        let findings = findings::of_each(contrasts, &by_contrast, options, criteria);
        let account = |(contrast, output): (_, &batch::Output)| words::account(contrast, contrasts.len(), output, options, criteria);
        findings.into_iter().zip(contrasts.iter().zip(&by_contrast).map(account)).collect()
    }
}
