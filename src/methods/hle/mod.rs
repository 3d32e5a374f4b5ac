//! The Hodges-Lehmann confidence interval (HLE-CI) of each feature, with the baseline tests beside it.

mod findings;
mod words;

use serde::{Deserialize, Serialize};

use super::{Account, ChanceTally, Criteria, Findings, Method, MethodInfo, Task};
use crate::design::Refusal;
use crate::prepare::{ContrastValues, Dataset, Needs, PreparedContrast, Values};
use crate::setting::Setting;
use crate::stats::shuffle::{SHUFFLES, Shuffles};
use crate::stats::{Direction, FeatureResult, Layout, Tester, ValueKind};

pub struct Hle;

/// What is done to one batch of features.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    contrast: usize,
    layout: Layout,
    kind: ValueKind,
    criteria: Criteria,
}

/// What was worked out for one feature.
#[derive(Serialize, Deserialize)]
pub struct Tested {
    p: f64,
    leaning: Direction,
    /// This is None if only the markers were wanted.
    result: Option<FeatureResult>,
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
        paper_options: &[],
    };
    type Options = ();
    type Step = Step;
    type Output = Vec<Tested>;

    fn settings() -> Vec<Setting<()>> {
        Vec::new()
    }

    fn needs((): &()) -> Needs {
        Needs::ScaledValues
    }

    fn plan(data: &Dataset, (): &(), criteria: Criteria) -> Result<Vec<Task<Step>>, Refusal> {
        let mut tasks = Vec::new();
        for (contrast, ContrastValues { layout, kind, batches }) in data.contrasts.iter().enumerate() {
            let step = Step { contrast, layout: layout.clone(), kind: *kind, criteria };
            for values in batches {
                let task = |counts_chance| Task { values: values.clone(), step: step.clone(), counts_chance };
                tasks.extend([task(false), task(true)]);
            }
        }
        Ok(tasks)
    }

    fn run(step: &Step, values: &Values, _: &dyn Fn(f64)) -> Vec<Tested> {
        let tester = Tester::new(&step.layout, step.kind, step.criteria.confidence);
        let test = |row: usize| {
            let observed = values.feature(row);
            let result = (!step.criteria.only_markers).then(|| tester.run(&observed));
            let signs = result.as_ref().map_or_else(|| tester.signs(&observed), |result| result.signs);
            let leaning = Direction::of(signs.positive as f64 - signs.negative as f64);
            Tested { p: tester.rule.p_value(signs), leaning, result }
        };
        (0..values.features()).map(test).collect()
    }

    fn count_by_chance(step: &Step, values: &Values) -> Vec<ChanceTally> {
        let rule = step.layout.rule(step.criteria.confidence);
        let shuffles = Shuffles::new(&step.layout, step.criteria.seed);
        let mut markers = [0; SHUFFLES];
        for observed in (0..values.features()).map(|row| values.feature(row)) {
            shuffles.tally(&observed.places, &observed.values, &rule, &mut markers);
        }
        vec![ChanceTally { contrast: step.contrast, first_shuffle: 0, markers: markers.to_vec() }]
    }

    fn conclude(
        contrasts: &[PreparedContrast],
        outputs: Vec<Vec<Tested>>,
        (): &(),
        criteria: Criteria,
    ) -> Vec<(Findings, Account)> {
        let tested: Vec<Tested> = outputs.into_iter().flatten().collect();
        let accounts = contrasts.iter().map(|contrast| words::account(contrast, contrasts.len(), criteria));
        findings::of_each(contrasts, &tested, criteria).into_iter().zip(accounts).collect()
    }
}
