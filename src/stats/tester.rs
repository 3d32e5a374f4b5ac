//! Every statistic of one feature, under any design.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::hodges_lehmann::{Interval, Rule, Signs};
use super::paired::{self, Differences, ExactSignedRank};
use super::presence::{Detected, fisher, mantel_haenszel, mcnemar};
use super::rank_tests::{ExactMannWhitney, Ranking, van_elteren};
use super::t_tests::{Means, within_strata};
use super::{Groups, Layout, Observed, PValue, Test, Undefined, ValueKind};
use crate::numeric::rounding::half_offset;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FeatureResult {
    pub shift: Interval,
    /// The shift itself on a log-ratio scale; NaN if the table has negative values.
    pub log2_ratio: Interval,
    pub signs: Signs,
    pub cliffs_delta: f64,
    p_values: EachPValue,
}

pub type EachPValue = [PValue; Test::ALL.len()];

impl FeatureResult {
    /// The intervals alone, of values that have no baseline tests.
    pub fn of_intervals(rule: &Rule, strata: &[Groups], signs: Signs, kind: ValueKind) -> Self {
        let shift = rule.shift(strata, signs);
        let log2_ratio = match kind {
            ValueKind::Signed => Interval::UNDEFINED,
            ValueKind::LogRatios => shift,
            ValueKind::Counts | ValueKind::Amounts => rule.log2_ratio(strata, signs),
        };
        let p_values = Test::ALL.map(|test| {
            if test == Test::Hle { Ok(rule.p_value(signs)) } else { Err(Undefined::NotInDesign) }
        });
        Self { shift, log2_ratio, signs, cliffs_delta: signs.lead() / rule.pairs() as f64, p_values }
    }

    pub fn is_marker(&self) -> bool {
        self.shift.excludes_zero()
    }

    /// # Errors
    /// Says why the test is undefined for this feature.
    pub fn p_value(&self, test: Test) -> PValue {
        self.p_values[test as usize]
    }
}

/// What all features of a comparison share, worked out once.
pub struct Tester {
    pub rule: Rule,
    kind: ValueKind,
    paired: bool,
    blocks: Vec<[Range<usize>; 2]>,
    whole: [Range<usize>; 2],
    exact: (ExactMannWhitney, ExactSignedRank),
}

/// One feature's values, sorted as its design compares them.
enum Sides {
    Strata(Vec<Groups>),
    /// The test group's values, then the reference group's, and the differences between them.
    Pairs(Vec<f64>, Differences),
}

impl Tester {
    pub fn new(layout: &Layout, kind: ValueKind, confidence: f64) -> Self {
        let [test, reference] = layout.sizes();
        Self {
            rule: layout.rule(confidence),
            kind,
            paired: layout.is_paired(),
            blocks: layout.blocks(),
            whole: [0..test, test..test + reference],
            exact: Default::default(),
        }
    }

    fn sides(&self, observed: &Observed) -> Sides {
        if self.paired {
            return self.pairs(observed.dense(self.whole[1].end));
        }
        Sides::Strata(
            self.blocks
                .iter()
                .map(|block| Groups::of_block(block, &observed.places, &observed.values))
                .collect(),
        )
    }

    fn pairs(&self, values: Vec<f64>) -> Sides {
        let (test, reference) = values.split_at(self.whole[0].end);
        let differences = Differences::new(test, reference);
        Sides::Pairs(values, differences)
    }

    /// The signs of the pairwise differences, which are all that a verdict needs.
    pub fn signs(&self, observed: &Observed) -> Signs {
        self.sides(observed).signs()
    }

    /// The p-values and Cliff's delta of two plain groups, without the intervals or the test of presence.
    pub fn of_groups(&self, groups: Groups) -> (EachPValue, f64) {
        let least = [&groups.test, &groups.reference].map(|group| least_positive(group.distinct()));
        let sides = Sides::Strata(vec![groups]);
        let signs = sides.signs();
        (
            self.tests(&sides, signs, least[0].min(least[1]), Err(Undefined::NotInDesign)),
            self.cliffs_delta(&sides, signs),
        )
    }

    pub fn run(&self, observed: &Observed) -> FeatureResult {
        let sides = self.sides(observed);
        let rule = &self.rule;
        let signs = sides.signs();
        let intervals = match &sides {
            Sides::Strata(strata) => FeatureResult::of_intervals(rule, strata, signs, self.kind),
            Sides::Pairs(values, differences) => {
                let shift = differences.shift(rule, signs);
                let (test, reference) = values.split_at(self.whole[0].end);
                let log2_ratio = match self.kind {
                    ValueKind::Signed => Interval::UNDEFINED,
                    ValueKind::LogRatios => shift,
                    ValueKind::Counts | ValueKind::Amounts => {
                        paired::log2_ratio(test, reference, rule, signs)
                    }
                };
                let p_values = [Err(Undefined::NotInDesign); Test::ALL.len()];
                FeatureResult { shift, log2_ratio, signs, cliffs_delta: differences.cliffs_delta(), p_values }
            }
        };
        let p_values =
            self.tests(&sides, signs, least_positive(&observed.values), self.presence(&observed.present));
        FeatureResult { p_values, ..intervals }
    }

    /// Among the values that the design compares with each other.
    fn cliffs_delta(&self, sides: &Sides, signs: Signs) -> f64 {
        match sides {
            Sides::Strata(_) => signs.lead() / self.rule.pairs() as f64,
            Sides::Pairs(_, differences) => differences.cliffs_delta(),
        }
    }

    fn logs(&self, sides: &Sides, least: f64) -> Result<Sides, Undefined> {
        let offset = match self.kind {
            ValueKind::Counts => 1.0,
            ValueKind::Amounts if least.is_infinite() => return Err(Undefined::Constant),
            ValueKind::Amounts => half_offset(least),
            ValueKind::LogRatios | ValueKind::Signed => return Err(Undefined::NegativeValues),
        };
        let log = |value: f64| (value + offset).ln();
        let log_of_zero = offset.ln();
        Ok(match sides {
            Sides::Strata(strata) => {
                Sides::Strata(strata.iter().map(|groups| groups.map_rising(log)).collect())
            }

            Sides::Pairs(values, _) => self.pairs(
                values.iter().map(|&value| if value == 0.0 { log_of_zero } else { log(value) }).collect(),
            ),
        })
    }

    fn tests(&self, sides: &Sides, signs: Signs, least: f64, presence: PValue) -> EachPValue {
        let [t, welch] = sides.t_tests();
        let [log_t, log_welch] =
            self.logs(sides, least).map_or_else(|reason| [Err(reason); 2], |logs| logs.t_tests());
        let only = |p| [Ok(p), Err(Undefined::NotInDesign), Err(Undefined::NotInDesign)];
        let [mwu, bm, mood] = match sides {
            Sides::Strata(strata) if strata.len() == 1 => {
                let ranking = Ranking::of(&strata[0]);
                [ranking.mann_whitney(&self.exact.0), ranking.brunner_munzel(), ranking.mood()]
            }
            Sides::Strata(strata) => only(van_elteren(&strata.iter().map(Ranking::of).collect::<Vec<_>>())),
            Sides::Pairs(_, differences) => only(differences.signed_rank(&self.exact.1)),
        };
        [Ok(self.rule.p_value(signs)), t, welch, log_t, log_welch, mwu, bm, mood, presence]
    }

    fn presence(&self, present: &[u32]) -> PValue {
        let detected =
            |block: &[Range<usize>; 2]| [0, 1].map(|group| Detected::among(&block[group], present));
        match &self.blocks[..] {
            _ if self.kind == ValueKind::Signed => Err(Undefined::NegativeValues),
            pairs if self.paired => Ok(mcnemar(pairs.len(), present)),
            [only] => Ok(fisher(detected(only))),
            strata => Ok(mantel_haenszel(strata.iter().map(detected))),
        }
    }
}

fn least_positive(values: &[f64]) -> f64 {
    values.iter().copied().filter(|&value| value > 0.0).fold(f64::INFINITY, f64::min)
}

impl Sides {
    fn signs(&self) -> Signs {
        match self {
            Self::Strata(strata) => strata.iter().map(Signs::of).sum(),
            Self::Pairs(_, differences) => differences.signs(),
        }
    }

    /// With one variance for both groups, then with two.
    fn t_tests(&self) -> [PValue; 2] {
        let only = |p| [p, Err(Undefined::NotInDesign)];
        match self {
            Self::Strata(strata) if strata.len() == 1 => {
                let means = Means::of(&strata[0]);
                [means.student(), means.welch()]
            }
            Self::Strata(strata) => only(within_strata(&strata.iter().map(Means::of).collect::<Vec<_>>())),
            Self::Pairs(_, differences) => only(differences.t_test()),
        }
    }
}
