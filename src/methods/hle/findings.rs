//! From the tested batches to each contrast's findings. The features of all contrasts are judged as one family.

use super::batch::{Output, Tested};
use super::{Options, Rule};
use crate::methods::{
    Aspect, Criteria, Finding, Findings, MarkerRule, PValues, Placement, ShuffleFindings, Statistic, TestResults, Unit, Verdict,
};
use crate::prepare::PreparedContrast;
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::{Interval, paper_level};
use crate::stats::verdict::{Evidence, Significance, family_q_values};
use crate::stats::{Direction, Test, Undefined, ValueKind};

pub(super) fn of_each(contrasts: &[PreparedContrast], outputs: &[Output], options: &Options, criteria: Criteria) -> Vec<Findings> {
    let tests = if criteria.only_markers { &[Test::Hle][..] } else { &Test::ALL };
    let all_tested = || outputs.iter().flat_map(|output| &output.features);
    let family = |&test: &Test| PValues::family(all_tested().map(|tested| tested.p_value(test).unwrap_or(f64::NAN)).collect());
    let families: Vec<PValues> = tests.iter().map(family).collect();
    let shuffled: Vec<_> = outputs.iter().flat_map(|output| &output.shuffled).map(|own| (&*own.evidence, &own.chance)).collect();
    let mut significance = family_q_values(&shuffled).into_iter();
    let interval_rule = MarkerRule::Interval { confidence: criteria.confidence };

    let mut each = Vec::new();
    let mut start = 0;
    for (contrast, output) in contrasts.iter().zip(outputs) {
        let part = start..start + output.features.len();
        start = part.end;
        let results = |(&test, family): (&Test, &PValues)| TestResults {
            id: test.id(),
            name: test.name_in(&contrast.layout).filter(|_| test == Test::Hle || !output.weighs_subjects),
            headings: ByAdjustment::new(|adjustment| heading(test, adjustment)),
            p_values: family.part(part.clone()),
            undefined: output.features.iter().map(|tested| tested.p_value(test).err()).collect(),
        };
        let mut findings = Findings {
            rule: if options.rule == Rule::Fdr { MarkerRule::Shuffled { rate: options.fdr } } else { interval_rule },
            features: output.features.iter().map(|tested| tested.finding(contrast.scale.kind)).collect(),
            tests: tests.iter().zip(&families).map(results).collect(),
            shuffled: None,
            statistics: Vec::new(),
            log_base: None,
        };
        if let (Some(shuffled), Some(significance)) = (&output.shuffled, significance.next()) {
            for ((finding, tested), evidence) in findings.features.iter_mut().zip(&output.features).zip(&shuffled.evidence) {
                finding.verdict = tested.verdict(evidence, criteria);
            }
            findings.shuffled = Some(ShuffleFindings { test: shuffle_test(&significance), smallest_q: shuffled.smallest_q });
        }
        if !criteria.only_markers {
            findings.statistics = statistics(&findings, interval_rule);
        }
        each.push(findings);
    }
    each
}

impl Tested {
    fn p_value(&self, test: Test) -> Result<f64, Undefined> {
        self.result.as_ref().map_or(Ok(self.p), |result| result.p_value(test))
    }

    fn finding(&self, kind: ValueKind) -> Finding {
        let result = self.result.as_ref();
        let presence = self.parts.and_then(|parts| parts.presence);
        Finding {
            fold_change: result.map(|result| result.log2_ratio).filter(|_| kind != ValueKind::Signed),
            shift: result.map(|result| result.shift),
            cliffs_delta: result.map(|result| result.cliffs_delta),
            presence: presence.map(|[difference, _]| difference),
            prevalence_ratio: presence.map(|[_, ratio]| ratio),
            carriers: self.parts.and_then(|parts| parts.carriers),
            ..Finding::leaning(self.leaning)
        }
    }

    /// Where the interval excludes zero it gives the direction, so that the verdict and the effect always agree.
    fn verdict(&self, evidence: &Evidence, criteria: Criteria) -> Option<Verdict> {
        let excludes_zero = self.p <= criteria.alpha();
        let direction = if excludes_zero { self.leaning } else { Direction::of(evidence.sign.into()) };
        let aspect = match self.parts {
            Some(parts) if parts.aspect == Aspect::Carriers && parts.carriers.is_none() => Aspect::Presence,
            Some(parts) => parts.aspect,
            None => Aspect::Abundance,
        };
        (excludes_zero || evidence.sign != 0).then_some(Verdict { direction, aspect })
    }
}

fn shuffle_test(significance: &[Significance]) -> TestResults {
    let value = |own: &Significance, adjustment| if adjustment == Adjustment::None { own.p() } else { own.q };
    TestResults {
        id: "shuffled",
        name: Some("Shuffles of all features"),
        headings: ByAdjustment::new(|adjustment| if adjustment == Adjustment::None { "p_shuffled" } else { "q" }.to_owned()),
        p_values: PValues::adjusted_by(|adjustment| significance.iter().map(|own| value(own, adjustment)).collect()),
        undefined: Vec::new(),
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

fn statistics(findings: &Findings, interval_rule: MarkerRule) -> Vec<Statistic> {
    let features = &findings.features;
    let with_bounds = |heading: &str, unit, placement, effect: fn(&Finding) -> Option<Interval>| {
        [("", 1), ("_low", 0), ("_high", 2)].map(|(ending, part)| {
            let values = features.iter().map(|finding| effect(finding).map_or(f64::NAN, |effect| effect.ascending()[part]));
            Statistic::new(format!("{heading}{ending}"), unit, placement, values)
        })
    };
    let p_and_q = |test: &TestResults, placement| {
        [Adjustment::None, Adjustment::Bh].map(|adjustment| {
            Statistic::new(&test.headings[adjustment], Unit::Probability, placement, test.p_values.get(adjustment).iter().copied())
        })
    };
    let later = Placement::AfterBaselines;
    let deltas = features.iter().map(|finding| finding.cliffs_delta.unwrap_or(f64::NAN));
    let levels = findings.tests[0].p_values.get(Adjustment::None).iter().map(|&p| paper_level(p).unwrap_or(f64::NAN));
    let by_interval = (0..features.len()).map(|feature| f64::from(findings.direction_by(interval_rule, feature).is_some()));

    let mut statistics = Vec::from(with_bounds("shift", Unit::Shift, Placement::BeforeMarker, |finding| finding.shift));
    statistics.extend(p_and_q(&findings.tests[0], Placement::AfterMarker));
    statistics.push(Statistic::new("cliffs_delta", Unit::Number, later, deltas));
    statistics.push(Statistic::new("level", Unit::Probability, later, levels));
    statistics.push(Statistic::new("interval_marker", Unit::Flag, later, by_interval));
    statistics.extend(findings.shuffled.iter().flat_map(|shuffled| p_and_q(&shuffled.test, later)));
    statistics.extend(with_bounds("prevalence_difference", Unit::Fraction, later, |finding| finding.presence));
    statistics.extend(with_bounds("prevalence_log2_ratio", Unit::Number, later, |finding| finding.prevalence_ratio));
    statistics.extend(with_bounds("carriers_log2_ratio", Unit::Number, later, |finding| finding.carriers));
    statistics
}
