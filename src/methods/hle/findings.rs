//! From the tested batches to each contrast's findings. The p-values of all contrasts are one family.

use super::Tested;
use crate::methods::{Criteria, Finding, Findings, MarkerRule, PValues, Placement, Statistic, TestResults, Unit};
use crate::prepare::PreparedContrast;
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::{Interval, paper_level};
use crate::stats::{Test, Undefined, ValueKind};

pub(super) fn of_each(contrasts: &[PreparedContrast], tested: &[Tested], criteria: Criteria) -> Vec<Findings> {
    let tests = if criteria.only_markers { &[Test::Hle][..] } else { &Test::ALL };
    let family = |&test: &Test| PValues::family(tested.iter().map(|own| own.p_value(test).unwrap_or(f64::NAN)).collect());
    let families: Vec<PValues> = tests.iter().map(family).collect();

    let mut each = Vec::new();
    let mut start = 0;
    for contrast in contrasts {
        let part = start..start + contrast.features.tested.len();
        start = part.end;
        let tested = &tested[part.clone()];
        let results = |(&test, family): (&Test, &PValues)| TestResults {
            id: test.id(),
            name: test.name_in(&contrast.layout),
            headings: ByAdjustment::new(|adjustment| heading(test, adjustment)),
            p_values: family.part(part.clone()),
            undefined: tested.iter().map(|own| own.p_value(test).err()).collect(),
        };
        let tests: Vec<TestResults> = tests.iter().zip(&families).map(results).collect();
        let features: Vec<Finding> = tested.iter().map(|own| own.finding(contrast.scale.kind)).collect();
        each.push(Findings {
            rule: MarkerRule::Interval { confidence: criteria.confidence },
            statistics: if criteria.only_markers { Vec::new() } else { statistics(&features, &tests[0]) },
            log_base: None,
            families: 1,
            features,
            tests,
        });
    }
    each
}

impl Tested {
    fn p_value(&self, test: Test) -> Result<f64, Undefined> {
        self.result.as_ref().map_or(Ok(self.p), |result| result.p_value(test))
    }

    fn finding(&self, kind: ValueKind) -> Finding {
        let result = self.result.as_ref();
        Finding {
            fold_change: result.map(|result| result.log2_ratio).filter(|_| kind != ValueKind::Signed),
            shift: result.map(|result| result.shift),
            cliffs_delta: result.map(|result| result.cliffs_delta),
            ..Finding::leaning(self.leaning)
        }
    }
}

fn heading(test: Test, adjustment: Adjustment) -> String {
    match (test, adjustment) {
        (_, Adjustment::None) => format!("p_{}", test.id()),
        (Test::Hle, Adjustment::Bh) => "q_hle".to_owned(),
        (_, Adjustment::Bh) => format!("p_{}_bh", test.id()),
        (_, Adjustment::Holm) => format!("p_{}_holm", test.id()),
    }
}

fn statistics(features: &[Finding], lead: &TestResults) -> Vec<Statistic> {
    let shift = |heading: &str, part: fn(Interval) -> f64| {
        let values = features.iter().map(|finding| finding.shift.map_or(f64::NAN, part));
        Statistic::new(heading, Unit::Shift, Placement::BeforeMarker, values)
    };
    let p_values = |adjustment| {
        let values = lead.p_values.get(adjustment).iter().copied();
        Statistic::new(&lead.headings[adjustment], Unit::Probability, Placement::AfterMarker, values)
    };
    let deltas = features.iter().map(|finding| finding.cliffs_delta.unwrap_or(f64::NAN));
    let levels = lead.p_values.get(Adjustment::None).iter().map(|&p| paper_level(p).unwrap_or(f64::NAN));
    vec![
        shift("shift", |shift| shift.estimate),
        shift("shift_low", |shift| shift.low),
        shift("shift_high", |shift| shift.high),
        p_values(Adjustment::None),
        p_values(Adjustment::Bh),
        Statistic::new("cliffs_delta", Unit::Number, Placement::AfterBaselines, deltas),
        Statistic::new("level", Unit::Probability, Placement::AfterBaselines, levels),
    ]
}
