//! A report in plain words, the same on the page and the command line.

use serde::Serialize;

use super::report::QUOTED_FDR;
use super::{Direction, Report, Test};
use crate::numeric::text::{counted, grouped, percent, significant};
use crate::prepare::{Filtered, Scale};
use crate::stats::hodges_lehmann::Interval;
use crate::study::Note;

/// Reads "`markers` of `tested` `finding` `chance` `control`".
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Headline {
    pub markers: usize,
    pub tested: usize,
    pub finding: String,
    pub chance: Option<String>,
    pub control: String,
    /// What was compared with what, and on which scale.
    pub basis: String,
    /// What must be read with the count: an unreachable level, equalised depth, presence.
    pub cautions: Vec<Note>,
    /// Each step from the table to the result.
    pub steps: Vec<Note>,
}

impl Headline {
    pub fn sentence(&self) -> String {
        let chance = self.chance.as_ref().map(|chance| format!("{chance} ")).unwrap_or_default();
        format!("{} of {} {} {chance}{}", self.markers, self.tested, self.finding, self.control)
    }
}

impl Report {
    pub fn level(&self) -> String {
        percent(self.spec.confidence, 8)
    }

    pub fn group_name(&self, direction: Direction) -> &str {
        match direction {
            Direction::Test => &self.outline.contrast.test,
            Direction::Reference => &self.outline.contrast.reference,
        }
    }

    /// A feature's short name, with its rank where several ranks are tested.
    pub fn label(&self, feature: usize) -> String {
        let features = &self.outline.features;
        let (name, rank) = (features[feature].short_name(), features[feature].rank);
        if features[0].rank == features[features.len() - 1].rank {
            name
        } else {
            format!("{name} ({})", rank.name())
        }
    }

    /// What the values are: the quantity, or its log.
    pub fn value_title(&self) -> String {
        format!("{}{}", if self.outline.scale.is_log_ratio() { "log₂ " } else { "" }, self.outline.quantity)
    }

    /// What [`Self::effect`] is.
    pub fn effect_title(&self) -> String {
        let contrast = &self.outline.contrast;
        let (effect, sign) =
            if self.has_fold_changes() { ("log₂ fold change", "/") } else { ("Shift", "−") };
        format!("{effect} in {} ({} {sign} {})", self.quantity(), contrast.test, contrast.reference)
    }

    /// What the low and the high end of an effect's axis mean.
    pub fn axis_ends(&self, word: &str) -> [String; 2] {
        [Direction::Reference, Direction::Test]
            .map(|direction| format!("{word} in {}", self.group_name(direction)))
    }

    pub fn tipping_sentence(&self, feature: usize) -> Option<String> {
        let (point, group) = (self.tipping_point(feature)?, self.group_name(self.direction(feature)?));
        Some(if point.is_finite() {
            format!(
                "It holds unless total load or mean efficiency is more than {} times lower in {group}.",
                significant(point, 3)
            )
        } else {
            "No difference in total load or mean efficiency could erase it.".to_owned()
        })
    }

    /// A value, as a percentage where it is a share.
    pub fn show_value(&self, value: f64) -> String {
        if self.outline.scale == Scale::Tss { percent(value, 3) } else { significant(value, 3) }
    }

    /// A shift in a share is in percentage points, not percent of the share.
    pub fn show_shift(&self, shift: f64) -> String {
        self.show_value(shift).replace('%', " pts")
    }

    pub fn headline(&self) -> Headline {
        let contrast = &self.outline.contrast;
        let markers = self.markers().count();
        let holding = self.markers().filter(|&feature| self.holds(feature)).count();
        let chance = self.chance.get().map(|chance| match chance.mean {
            0.0 => "None would by chance.".to_owned(),
            mean if mean < 0.95 => "Fewer than 1 would by chance.".to_owned(),
            mean => format!("About {} would by chance.", grouped(mean.round())),
        });
        let verb =
            |count: usize, plural: &str| if count == 1 { format!("{plural}s") } else { plural.to_owned() };
        Headline {
            markers,
            tested: self.results.len(),
            finding: format!(
                "{} {} between {} and {} ({}).",
                if self.results.len() == 1 { "feature" } else { "features" },
                verb(markers, "differ"),
                contrast.test,
                contrast.reference,
                self.rule_name()
            ),
            chance: self.model.as_ref().map(|model| self.model_chance(model)).or(chance),
            control: format!(
                "{} {} at a {} false discovery rate.",
                grouped(holding),
                verb(holding, "hold"),
                percent(QUOTED_FDR, 2)
            ),
            basis: format!("Compares {}, by {}.", self.design(), self.quantity()),
            cautions: self.cautions(),
            steps: self.steps(markers),
        }
    }

    pub fn why_filtered(&self, reason: Filtered) -> String {
        match reason {
            Filtered::Rare(0) => "Absent from every compared sample.".to_owned(),
            Filtered::Rare(present) => format!(
                "Taken by the prevalence filter: present in {}, under {}.",
                counted(present, "sample"),
                percent(self.spec.recipe.min_prevalence, 3)
            ),
            Filtered::Unclassified => "Taken by the filter on unclassified features.".to_owned(),
            Filtered::Denominator => "It is the reference that the others are divided by.".to_owned(),
            Filtered::Remainder => {
                "Reads with no known function count in the total but are not tested.".to_owned()
            }
        }
    }

    /// Why a feature is or is not a marker.
    pub fn verdict(&self, feature: usize) -> String {
        if let Some(model) = &self.model {
            return self.model_verdict(model, feature);
        }
        let result = &self.results[feature];
        let Interval { low, high, .. } = result.shift;
        let [low_text, high_text] = [low, high].map(|bound| self.show_value(bound));
        let bounds =
            format!("{} to {}", low_text.trim_end_matches('%'), high_text.replace('%', " percentage points"));
        let interval = format!("The {} interval of the shift, {bounds},", self.level());
        let Some(direction) = self.direction(feature) else {
            let mut text = if !self.rule().is_bounded() {
                format!("Not a marker: these groups are too small for a {} interval.", self.level())
            } else if low == 0.0 && high == 0.0 && result.prevalence[0].max(result.prevalence[1]) <= 0.5 {
                "Not a marker: it is absent from at least half of both groups, and ties at zero count against a finding.".to_owned()
            } else if low == 0.0 || high == 0.0 {
                format!("Not a marker. {interval} touches zero: ties count against a finding.")
            } else {
                format!("Not a marker. {interval} includes zero.")
            };
            if self.differs_only_in_presence(feature) {
                let more = if result.prevalence[0] > result.prevalence[1] {
                    Direction::Test
                } else {
                    Direction::Reference
                };
                text += &format!(
                    " It is detected more often in {}, though ({}).",
                    self.group_name(more),
                    self.test_name(Test::Presence)
                );
            }
            return text;
        };
        let factor = result.log2_ratio.estimate.abs().exp2();
        let size = if factor.is_finite() {
            format!("typically {} times as high", significant(factor, 3))
        } else {
            "higher".to_owned()
        };
        let q = self.q_value(feature);
        format!(
            "A marker: its {} is {size} in {}. {interval} excludes zero. It {} at a {} false discovery rate (q = {}).",
            self.quantity(),
            self.group_name(direction),
            if q <= QUOTED_FDR { "holds" } else { "does not hold" },
            percent(QUOTED_FDR, 2),
            significant(q, 2)
        )
    }
}

/// Cliff's delta in the paper's words.
pub fn delta_size(delta: f64) -> &'static str {
    let passed = DELTA_THRESHOLDS.iter().filter(|&&threshold| delta.abs() >= threshold).count();
    ["negligible", "small", "medium", "large"][passed]
}

pub const DELTA_THRESHOLDS: [f64; 3] = [0.15, 0.33, 0.47];
