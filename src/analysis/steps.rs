//! What was done on the way to a result, and what must be read with it.

use super::{QUOTED_FDR, Report};
use crate::numeric::text::{counted, grouped, percent, significant, some_of};
use crate::prepare::{Equalised, Filtered, NamedSamples};
use crate::stats::Layout;
use crate::stats::hodges_lehmann::samples_needed;
use crate::study::{Kind, Note};

fn named(start: &str, NamedSamples { reason, samples }: &NamedSamples) -> Note {
    Note::warning(format!("{start} that {reason}: {}.", samples.join(", ")))
}

impl Report {
    /// What one value stands for.
    pub fn unit(&self) -> &'static str {
        if self.spec.recipe.design.units.column().is_some() { "subject" } else { "sample" }
    }

    /// Completes "Compared…".
    pub fn design(&self) -> String {
        let (outline, design) = (&self.outline, &self.spec.recipe.design);
        let ([n, m], test, reference) =
            (outline.layout.sizes(), &outline.contrast.test, &outline.contrast.reference);
        let by = design.units.column().map(|name| format!(" by {name}")).unwrap_or_default();
        let mut text = match outline.layout {
            Layout::Pairs(pairs) => format!("{test} with {reference} within {}{by}", counted(pairs, "pair")),
            Layout::Strata(_) => {
                format!("{} of {test} with {} of {reference}{by}", counted(n, self.unit()), grouped(m))
            }
        };
        if outline.members.len() > n + m {
            text += &format!(" (means of {})", counted(outline.members.len(), "sample"));
        }
        match (&outline.layout, design.strata.join(" and ")) {
            (_, strata) if strata.is_empty() => text,
            (_, strata) if self.model.is_some() => format!("{text}, adjusted for {strata}"),
            (Layout::Strata(sizes), strata) if sizes.len() > 1 => {
                format!("{text}, within {} strata of {strata}", grouped(sizes.len()))
            }
            (_, strata) => format!("{text}, at the same {strata}"),
        }
    }

    pub(super) fn cautions(&self) -> Vec<Note> {
        let (outline, rule) = (&self.outline, self.rule());
        let mut cautions = Vec::new();
        if let Some(model) = &self.model {
            cautions.extend(self.model_notes(model).into_iter().filter(|note| note.warning));
        } else if !rule.is_bounded() {
            let reachable = ((1.0 - rule.smallest_p()) * 1000.0).floor() / 1000.0;
            cautions.push(Note::warning(format!(
                "{} cannot be reached with {} against {}, so nothing can be flagged. These sizes reach {} at most; {} needs {} {}.",
                self.level(),
                counted(outline.layout.sizes()[0], self.unit()),
                outline.layout.sizes()[1],
                percent(reachable, 3),
                self.level(),
                samples_needed(outline.layout.is_paired(), self.spec.confidence),
 if outline.layout.is_paired() { "pairs".to_owned() } else { format!("{}s a group", self.unit()) }
            )));
        }
        cautions.extend(self.depth_note().filter(|note| note.warning));
        cautions.extend(outline.notes.iter().filter(|note| note.warning).cloned());
        cautions.extend(outline.doubtful.iter().map(|NamedSamples { reason, samples }| {
            Note::warning(format!("{} of the samples {reason}.", grouped(samples.len())))
        }));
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
            Equalised::Unequal if self.model.is_some() => Note::warning(
                "Depth differs between the groups. The model takes raw counts, so check its rarer markers with the HLE-CI.",
            ),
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
            Equalised::Thinned => {
                Note::warning("Each pair was rarefied to its shallower sample, to equalise depth.")
            }
            Equalised::Floored { floor } => Note::warning(format!(
                "Values below {} were set to zero, to equalise depth.",
                percent(floor, 2)
            )),
        })
    }

    pub(super) fn steps(&self, markers: usize) -> Vec<Note> {
        let (outline, contrast) = (&self.outline, &self.outline.contrast);
        let mut steps = vec![Note::info(format!(
            "Compared {}, by {}. Groups are from column {}; effects are {} minus {}; charts are in log₂.",
            self.design(),
            self.quantity(),
            contrast.column,
            contrast.test,
            contrast.reference
        ))];
        steps.extend(outline.left_out.iter().map(|samples| named("Left out samples", samples)));
        steps.extend(outline.doubtful.iter().map(|samples| named("Kept samples", samples)));
        steps.extend(outline.notes.iter().filter(|note| !note.warning).cloned());
        steps.extend(outline.treatments.iter().map(Note::info));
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
        if let Some(model) = &self.model {
            steps.extend(self.model_notes(model).into_iter().filter(|note| !note.warning));
        } else if self.contrasts > 1 {
            steps.push(Note::info(format!(
                "The p-values of all {} contrasts are adjusted as one family.",
                self.contrasts
            )));
        }
        if let Some(chance) = self.chance.get() {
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
}
