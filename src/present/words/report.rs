//! A report's headline, and the titles that its charts and tables share.

use serde::Serialize;

use crate::analysis::{QUOTED_FDR, Report};
use crate::design::Imbalance;
use crate::methods::MarkerRule;
use crate::prepare::Scale;
use crate::stats::adjust::Adjustment;
use crate::stats::{DELTA_THRESHOLDS, Direction};
use crate::study::Note;
use crate::text::{grouped, percent, significant};

/// It reads "`markers` of `tested` `finding` `chance` `control`".
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Headline {
    pub markers: usize,
    pub tested: usize,
    pub finding: String,
    /// This is None until the shuffles have been counted.
    pub chance: Option<String>,
    pub control: String,
    /// What was compared with what, and on which scale.
    pub basis: String,
    /// What must be read with the count, such as a level that cannot be reached.
    pub cautions: Vec<Note>,
    pub advice: Vec<Advice>,
    /// Each step from the table to the result.
    pub steps: Vec<Note>,
}

/// A warning of a column that may confound the groups.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    pub text: String,
    /// The column to adjust for, if that can be done.
    pub adjust_for: Option<String>,
}

impl Headline {
    pub fn sentence(&self) -> String {
        let chance = self.chance.as_ref().map(|chance| format!("{chance} ")).unwrap_or_default();
        format!("{} of {} {} {chance}{}", self.markers, self.tested, self.finding, self.control)
    }
}

impl Report {
    pub fn method_name(&self) -> &'static str {
        self.spec.method().info().name
    }

    pub fn level(&self) -> String {
        percent(self.spec.confidence, 8)
    }

    pub fn group_name(&self, direction: Direction) -> &str {
        match direction {
            Direction::Test => &self.prepared.contrast.test,
            Direction::Reference => &self.prepared.contrast.reference,
        }
    }

    /// A feature's short name, with its rank where several ranks are tested.
    pub fn label(&self, feature: usize) -> String {
        let features = self.features();
        features[feature].label(features[0].rank != features[features.len() - 1].rank)
    }

    /// What the effects are about.
    pub fn quantity(&self) -> String {
        self.account.quantity.clone().unwrap_or_else(|| self.prepared.quantity())
    }

    /// What the values that are drawn are: a quantity, or its log.
    pub fn value_title(&self) -> String {
        let log = if self.prepared.scale.scale.is_log_ratio() { "log₂ " } else { "" };
        format!("{log}{}", self.prepared.quantity())
    }

    /// What [`Self::effect`] is.
    pub fn effect_title(&self) -> String {
        let contrast = &self.prepared.contrast;
        let [effect, sign] = if self.is_signed() { ["Shift", "−"] } else { ["log₂ fold change", "/"] };
        format!("{effect} in {} ({} {sign} {})", self.quantity(), contrast.test, contrast.reference)
    }

    /// What the low and the high end of an effect's axis mean.
    pub fn axis_ends(&self, word: &str) -> [String; 2] {
        [Direction::Reference, Direction::Test]
            .map(|direction| format!("{word} in {}", self.group_name(direction)))
    }

    /// Writes a value for reading, as a percentage where it is a share.
    pub fn show_value(&self, value: f64) -> String {
        if self.prepared.scale.scale == Scale::Tss { percent(value, 3) } else { significant(value, 3) }
    }

    /// A shift in a share is in percentage points, and not in percent of the share.
    pub fn show_shift(&self, shift: f64) -> String {
        self.show_value(shift).replace('%', " pts")
    }

    /// What makes a marker, in a few words.
    pub fn rule_name(&self) -> String {
        let method = self.method_name();
        match self.findings.rule {
            MarkerRule::Interval { .. } => format!("{} {method}", self.level()),
            MarkerRule::PValue { alpha, adjustment: Adjustment::None } => {
                format!("{method}, unadjusted p ≤ {}", significant(alpha, 3))
            }
            MarkerRule::PValue { alpha, adjustment } => {
                format!("{method}, {} q ≤ {}", adjustment.name(), significant(alpha, 3))
            }
        }
    }

    pub fn headline(&self) -> Headline {
        let contrast = &self.prepared.contrast;
        let markers = self.markers().count();
        let tested = self.findings.tested();
        let holding = self.markers().filter(|&feature| self.holds(feature)).count();
        let verb =
            |count: usize, plural: &str| if count == 1 { format!("{plural}s") } else { plural.to_owned() };
        Headline {
            markers,
            tested,
            finding: format!(
                "{} {} between {} and {} ({}).",
                if tested == 1 { "feature" } else { "features" },
                verb(markers, "differ"),
                contrast.test,
                contrast.reference,
                self.rule_name()
            ),
            chance: self.chance_sentence(markers),
            control: format!(
                "{} {} at a {} false discovery rate.",
                grouped(holding),
                verb(holding, "hold"),
                percent(QUOTED_FDR, 2)
            ),
            basis: format!("Compares {}, by {}.", self.design(), self.quantity()),
            cautions: self.cautions(),
            advice: self.prepared.imbalances.iter().map(advice).collect(),
            steps: self.steps(markers),
        }
    }

    fn chance_sentence(&self, markers: usize) -> Option<String> {
        if !self.counts_chance {
            return Some(self.promised_chance(markers));
        }
        Some(match self.chance()?.mean {
            0.0 => "None would by chance.".to_owned(),
            mean if mean < 0.95 => "Fewer than 1 would by chance.".to_owned(),
            mean => format!("About {} would by chance.", grouped(mean.round())),
        })
    }

    /// Where a method is not run on shuffled labels, this is how many false markers its level allows.
    fn promised_chance(&self, markers: usize) -> String {
        let at_risk = match self.findings.rule.adjustment().unwrap_or_default() {
            Adjustment::None => self.findings.tested(),
            Adjustment::Bh => markers,
            Adjustment::Holm => self.findings.families,
        };
        match self.findings.rule.alpha() * at_risk as f64 {
            expected if expected < 0.95 => "If the model holds, fewer than 1 would by chance.".to_owned(),
            expected => {
                format!("If the model holds, up to about {} would by chance.", grouped(expected.round()))
            }
        }
    }
}

fn advice(Imbalance { column, can_adjust, .. }: &Imbalance) -> Advice {
    let text = if *can_adjust {
        format!("{column} is unevenly spread between the groups, and could explain some markers.")
    } else {
        format!("No value of {column} occurs in both groups, so its effect cannot be told from theirs.")
    };
    Advice { text, adjust_for: can_adjust.then(|| column.clone()) }
}

/// The size of a Cliff's delta, in the paper's words.
pub fn delta_size(delta: f64) -> &'static str {
    let passed = DELTA_THRESHOLDS.iter().filter(|&&threshold| delta.abs() >= threshold).count();
    ["negligible", "small", "medium", "large"][passed]
}
