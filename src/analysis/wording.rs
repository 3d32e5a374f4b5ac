//! A report in plain words, the same on the page and the command line.

use serde::Serialize;

use super::report::QUOTED_FDR;
use super::{Direction, Report, Test};
use crate::numeric::text::{counted, grouped, percent, significant, some_of};
use crate::prepare::{Equalised, Filtered, Scale};
use crate::stats::hodges_lehmann::{Interval, samples_needed};
use crate::study::{Kind, Note};

/// Reads "`markers` of `tested` `finding` `chance` `control`".
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Headline {
    pub markers: usize,
    pub tested: usize,
    pub finding: String,
    pub chance: Option<String>,
    pub control: String,
    /// What must be read with the count: an unreachable level, equalised depth, presence.
    pub cautions: Vec<Note>,
    /// Each step from the table to the result.
    pub steps: Vec<Note>,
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

    /// What the values are.
    pub fn quantity(&self) -> String {
        match (self.outline.scale, self.outline.kind) {
            (Scale::Tss, Kind::Counts) => "share of reads",
            (Scale::Tss, _) => "relative abundance",
            (Scale::None, Kind::Counts) => "read count",
            (Scale::None, _) => "value as given",
        }
        .to_owned()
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
        let holding = self.markers().filter(|&feature| self.q_value(feature) <= QUOTED_FDR).count();
        let chance = self.chance.map(|chance| match chance.mean {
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
                "{} {} between {} and {} ({} HLE-CI).",
                if self.results.len() == 1 { "feature" } else { "features" },
                verb(markers, "differ"),
                contrast.test,
                contrast.reference,
                self.level()
            ),
            chance,
            control: format!(
                "{} {} at a {} false discovery rate.",
                grouped(holding),
                verb(holding, "hold"),
                percent(QUOTED_FDR, 2)
            ),
            cautions: self.cautions(),
            steps: self.steps(markers),
        }
    }

    fn cautions(&self) -> Vec<Note> {
        let (outline, rule) = (&self.outline, self.rule());
        let mut cautions = Vec::new();
        if !rule.is_bounded() {
            let reachable = ((1.0 - rule.smallest_p()) * 1000.0).floor() / 1000.0;
            cautions.push(Note::warning(format!(
                "{} cannot be reached with {} against {}, so nothing can be flagged. These sizes reach {} at most; {} needs {} samples a group.",
                self.level(),
                counted(outline.test_size, "sample"),
                outline.reference_size(),
                percent(reachable, 3),
                self.level(),
                samples_needed(self.spec.confidence)
            )));
        }
        cautions.extend(self.depth_note().filter(|note| note.warning));
        let lost: usize = outline.left_out.iter().map(|left_out| left_out.samples.len()).sum();
        if lost > 0 {
            cautions.push(Note::warning(format!("{} left out.", counted(lost, "sample"))));
        }
        let only_presence =
            (0..self.results.len()).filter(|&feature| self.differs_only_in_presence(feature)).count();
        if only_presence > 0 {
            let (count, verb) =
                (grouped(only_presence), if only_presence == 1 { "differs" } else { "differ" });
            cautions.push(Note::info(format!(
                "{count} more {verb} only in presence ({} false discovery rate).",
                percent(QUOTED_FDR, 2)
            )));
        }
        cautions
    }

    fn depth_note(&self) -> Option<Note> {
        Some(match self.outline.equalised {
            Equalised::NotAsked => return None,
            Equalised::NotNeeded => Note::info("Depth is alike in both groups, so it was not equalised."),
            Equalised::Unequal => Note::warning(
                "Depth differs between the groups and was not equalised, which can make false markers.",
            ),
            Equalised::Rarefied { depth } if self.outline.kind != Kind::Counts => Note::warning(format!(
                "The reads behind the shares were worked out and rarefied to {} a sample, to equalise depth.",
                grouped(depth)
            )),
            Equalised::Rarefied { depth } => Note::warning(format!(
                "Counts were rarefied to {} reads a sample, to equalise depth.",
                grouped(depth)
            )),
            Equalised::Floored { floor } => Note::warning(format!(
                "Values below {} were set to zero, to equalise depth.",
                percent(floor, 2)
            )),
        })
    }

    fn steps(&self, markers: usize) -> Vec<Note> {
        let (outline, contrast) = (&self.outline, &self.outline.contrast);
        let mut steps = vec![Note::info(format!(
            "Compared {} of {} with {} of {} (column {}), by {}. Effects are {} minus {}; logs are base 2.",
            counted(outline.test_size, "sample"),
            contrast.test,
            grouped(outline.reference_size()),
            contrast.reference,
            contrast.column,
            self.quantity(),
            contrast.test,
            contrast.reference
        ))];
        steps.extend(outline.left_out.iter().map(|left_out| {
            Note::warning(format!(
                "Left out samples that {}: {}.",
                left_out.reason,
                left_out.samples.join(", ")
            ))
        }));
        steps.extend(self.depth_note().filter(|note| !note.warning));
        let filtered = |is_reason: fn(&Filtered) -> bool| {
            outline.filtered.iter().filter(move |(_, reason)| is_reason(reason))
        };
        let rare = filtered(|reason| matches!(reason, Filtered::Rare(1..))).count();
        let absent: Vec<String> = filtered(|reason| *reason == Filtered::Rare(0))
            .map(|(feature, _)| feature.short_name())
            .collect();
        for (count, why) in [
            (absent.len(), format!("absent from every compared sample ({})", some_of(&absent))),
            (rare, format!("present in under {} of samples", percent(self.spec.recipe.min_prevalence, 3))),
            (filtered(|reason| *reason == Filtered::Unclassified).count(), "unclassified".to_owned()),
            (
                filtered(|reason| *reason == Filtered::Remainder).count(),
                "unmapped or unintegrated".to_owned(),
            ),
        ] {
            steps.extend(
                (count > 0).then(|| Note::info(format!("Not tested: {} {why}.", counted(count, "feature")))),
            );
        }
        if let Some(chance) = self.chance {
            let share = (markers > 0).then(|| {
                format!(
                    ", so about {} of the markers may be false",
                    percent((chance.mean / markers as f64).min(1.0), 2)
                )
            });
            steps.push(Note::info(format!(
                "Shuffled labels give {} markers on average (95th percentile {}, seed {}){}.",
                significant(chance.mean, 3),
                significant(chance.percentile_95, 3),
                self.spec.seed,
                share.unwrap_or_default()
            )));
        }
        steps
    }

    pub fn why_filtered(&self, reason: Filtered) -> String {
        match reason {
            Filtered::Rare(0) => "Absent from every compared sample.".to_owned(),
            Filtered::Rare(present) => format!(
                "Taken by the prevalence filter: present in {present} of {} samples, under {}.",
                self.outline.samples.len(),
                percent(self.spec.recipe.min_prevalence, 3)
            ),
            Filtered::Unclassified => "Taken by the filter on unclassified features.".to_owned(),
            Filtered::Remainder => {
                "Reads with no known function count in the total but are not tested.".to_owned()
            }
        }
    }

    /// Why a feature is or is not a marker.
    pub fn verdict(&self, feature: usize) -> String {
        let result = &self.results[feature];
        let Interval { low, high, .. } = result.shift;
        let [low_text, high_text] = [low, high].map(|bound| self.show_value(bound));
        let bounds =
            format!("{} to {}", low_text.trim_end_matches('%'), high_text.replace('%', " percentage points"));
        let interval = format!("The {} interval of the shift, {bounds},", self.level());
        let Some(direction) = self.direction(feature) else {
            let mut text = if !self.rule().is_bounded() {
                format!("Not a marker: these groups are too small for a {} interval.", self.level())
            } else if result.test.prevalence.max(result.reference.prevalence) <= 0.5 {
                "Not a marker: it is absent from at least half of both groups, and ties at zero count against a finding.".to_owned()
            } else if low == 0.0 || high == 0.0 {
                format!("Not a marker. {interval} touches zero: ties count against a finding.")
            } else {
                format!("Not a marker. {interval} includes zero.")
            };
            if self.differs_only_in_presence(feature) {
                let more = if result.test.prevalence > result.reference.prevalence {
                    Direction::Test
                } else {
                    Direction::Reference
                };
                text += &format!(
                    " It is detected more often in {}, though ({}).",
                    self.group_name(more),
                    Test::Presence.name()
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
