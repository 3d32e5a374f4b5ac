//! A report's headline, and the titles that its charts and tables share.

use serde::Serialize;

use crate::analysis::{QUOTED_FDR, Report};
use crate::design::Imbalance;
use crate::methods::{Alternative, Aspect, MarkerRule};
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
    /// The count by the other kind of rule.
    pub control: String,
    pub alternative: Option<Alternative>,
    /// How many markers differ in each aspect, where the rule tells aspects apart.
    pub aspects: Vec<AspectCount>,
    /// What was compared with what, and on which scale.
    pub basis: String,
    /// What must be read with the count, such as a level that cannot be reached.
    pub cautions: Vec<Note>,
    pub advice: Vec<Advice>,
    /// Each step from the table to the result.
    pub steps: Vec<Note>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AspectCount {
    pub aspect: Aspect,
    pub name: &'static str,
    pub markers: usize,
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
        let chance = self
            .chance
            .as_ref()
            .filter(|chance| !chance.is_empty())
            .map(|chance| format!("{chance} "))
            .unwrap_or_default();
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

    /// As [`Self::effect_title`], for an axis on which some features stand by their ratio of prevalences.
    pub fn mixed_effect_title(&self) -> String {
        let is_by_presence = |feature| self.findings.shown_aspect(feature) == Aspect::Presence;
        let sparse = if (0..self.features().len()).any(is_by_presence) {
            "; for sparse features, in prevalence"
        } else {
            ""
        };
        self.effect_title() + sparse
    }

    pub fn prevalence_title(&self) -> String {
        let contrast = &self.prepared.contrast;
        format!("Prevalence, {} − {} (percentage points)", contrast.test, contrast.reference)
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
            MarkerRule::Shuffled { rate } => format!("{} false discovery rate", percent(rate, 6)),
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
        let claim = if self.can_find_markers() {
            verb(markers, "differ")
        } else {
            "can be shown to differ".to_owned()
        };
        let features = if tested == 1 { "feature" } else { "features" };
        Headline {
            markers,
            tested,
            finding: format!(
                "{features} {claim} between {} and {} ({}).",
                contrast.test,
                contrast.reference,
                self.rule_name()
            ),
            chance: self.limit_of_study().or_else(|| self.chance_sentence(markers)),
            control: if self.findings.rule.is_shuffled() {
                self.second_tier()
            } else {
                self.holding_sentence()
            },
            alternative: self.account.alternative,
            aspects: self.aspect_counts(),
            basis: format!("Compares {}, by {}.", self.design(), self.quantity()),
            cautions: self.cautions(),
            advice: self.prepared.imbalances.iter().map(advice).collect(),
            steps: self.steps(markers),
        }
    }

    fn aspect_counts(&self) -> Vec<AspectCount> {
        let count = |aspect: Aspect| {
            let markers =
                self.markers().filter(|&marker| self.findings.aspect(marker) == Some(aspect)).count();
            AspectCount { aspect, name: aspect.name(), markers }
        };
        let counts = [Aspect::Abundance, Aspect::Presence, Aspect::Carriers].map(count).into_iter();
        counts.filter(|count| count.markers > 0 && self.findings.rule.is_shuffled()).collect()
    }

    /// It is empty if there will be no count, and None if the count is still to come.
    fn chance_sentence(&self, markers: usize) -> Option<String> {
        let is_shuffled = self.findings.rule.is_shuffled();
        match self.markers_by_chance() {
            None => (!self.counts_chance).then(String::new),
            Some(_) if is_shuffled && markers == 0 => {
                Some("None stands out from what shuffled labels give.".to_owned())
            }
            Some(mean) if is_shuffled => Some(format!("{} of them may be false.", capitalised(&about(mean)))),
            Some(mean) => Some(format!("{} would by chance.", capitalised(&about(mean)))),
        }
    }

    fn holding_sentence(&self) -> String {
        let holding = self.markers().filter(|&feature| self.holds(feature)).count();
        format!(
            "{} {} at a {} false discovery rate.",
            grouped(holding),
            verb(holding, "hold"),
            percent(QUOTED_FDR, 2)
        )
    }

    /// The count by the paper's rule, which stands below the default one.
    fn second_tier(&self) -> String {
        if !self.prepared.layout.rule(self.spec.confidence).is_bounded() {
            return format!("The groups are too small for a {} interval.", self.level());
        }
        let count = (0..self.features().len()).filter(|&feature| self.is_interval_marker(feature)).count();
        let by_chance = self
            .chance()
            .map(|chance| format!("; {} would by chance", about(chance.mean)))
            .unwrap_or_default();
        format!(
            "By the paper's rule ({} {} excludes zero), {} {}{by_chance}.",
            self.level(),
            self.method_name(),
            grouped(count),
            verb(count, "differ")
        )
    }
}

fn verb(count: usize, plural: &str) -> String {
    if count == 1 { format!("{plural}s") } else { plural.to_owned() }
}

/// A mean count of markers, as closely as it is known.
fn about(mean: f64) -> String {
    match mean {
        0.0 => "none".to_owned(),
        ..0.95 => "fewer than 1".to_owned(),
        _ => format!("about {}", grouped(mean.round())),
    }
}

fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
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
