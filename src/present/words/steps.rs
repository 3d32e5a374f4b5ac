//! What was done on the way to a result, and what must be read with it.

use super::cohort;
use crate::analysis::{QUOTED_FDR, Report};
use crate::design::Linking;
use crate::prepare::{AppliedScale, Calibrated, Filtered};
use crate::stats::Layout;
use crate::study::Note;
use crate::text::{counted, grouped, percent, significant, some_of};

const LACKS_DENOMINATOR: &str = "lack the reference feature, for which the offset stands in";

impl Calibrated {
    pub fn note(self) -> Note {
        Note::warning(format!(
            "Calibrated by the efficiencies of {} in the table; the other {} keep efficiency 1.",
            counted(self.known, "feature"),
            grouped(self.unknown)
        ))
    }
}

impl Report {
    /// What one value stands for.
    pub fn unit(&self) -> &'static str {
        if self.spec.design.units.column().is_some() { "subject" } else { "sample" }
    }

    /// Says what was compared with what, in words that follow "Compared".
    pub fn design(&self) -> String {
        let layout = &self.prepared.layout;
        let cohort = &self.prepared.cohort;
        let test = &self.prepared.contrast.test;
        let reference = &self.prepared.contrast.reference;
        let [tests, references] = layout.sizes();
        let by = self.spec.design.units.column().map(|name| format!(" by {name}")).unwrap_or_default();
        let mut text = match *layout {
            Layout::Pairs(pairs) => format!("{test} with {reference} within {}{by}", counted(pairs, "pair")),
            Layout::Strata(_) => format!(
                "{} of {test} with {} of {reference}{by}",
                counted(tests, self.unit()),
                grouped(references)
            ),
        };
        let samples = counted(cohort.members.len(), "sample");
        if cohort.has_repeats() {
            text += &format!(" (from {samples})");
        } else if cohort.grouping.groups.len() > 2 {
            let subjects =
                if cohort.linking == Linking::Paired { ", with a term for each subject" } else { "" };
            text +=
                &format!(" (in one model of {samples} in {} groups{subjects})", cohort.grouping.groups.len());
        }
        match (layout, self.spec.design.covariates.join(" and ")) {
            (_, covariates) if covariates.is_empty() => text,
            (_, covariates) if self.prepared.is_raw => format!("{text}, adjusted for {covariates}"),
            (Layout::Strata(sizes), covariates) if sizes.len() > 1 => {
                format!("{text}, within {} strata of {covariates}", grouped(sizes.len()))
            }
            (_, covariates) => format!("{text}, at the same {covariates}"),
        }
    }

    /// Every note on the way to the result. The warnings among them are cautions, and the others are steps.
    fn notes(&self) -> impl Iterator<Item = Note> {
        let calibration = self.prepared.calibrated.map(Calibrated::note);
        cohort::notes(&self.prepared.cohort)
            .chain(self.removal_note().filter(|note| !note.warning))
            .chain(self.depth_note())
            .chain(calibration)
            .chain(self.log_ratio_sentence().map(Note::info))
            .chain(self.typical_scale_sentence().map(Note::info))
            .chain(self.account.notes.iter().cloned())
    }

    pub(super) fn cautions(&self) -> Vec<Note> {
        let count = |test: &dyn Fn(usize) -> bool| {
            (0..self.features().len()).filter(|&feature| test(feature)).count()
        };
        let mut cautions = Vec::from_iter(self.leads_note());
        cautions.extend(self.common_shift_note());
        cautions.extend(self.removal_note().filter(|note| note.warning));
        let mut warn_of =
            |count: usize, text: String| cautions.extend((count > 0).then(|| Note::warning(text)));

        let flagged = count(&|feature| self.findings.features[feature].flaw.is_some());
        let features = counted(flagged, "feature");
        warn_of(
            flagged,
            format!(
                "Flagged, with no usable coefficient: {features}. Most often a group lacks the feature altogether."
            ),
        );
        let fragile = count(&|feature| self.is_fragile(feature));
        warn_of(
            fragile,
            format!("{} more reached the level but failed the sensitivity check.", grouped(fragile)),
        );
        let lacking = self.prepared.scale.lacking_denominator.len();
        warn_of(lacking, format!("{} of the samples {LACKS_DENOMINATOR}.", grouped(lacking)));
        let lost = self.prepared.cohort.exclusions.len();
        warn_of(lost, format!("{} left out.", counted(lost, "sample")));
        cautions.extend(self.notes().filter(|note| note.warning));

        let only_presence = count(&|feature| self.differs_only_in_presence(feature));
        if only_presence > 0 {
            let verb = if only_presence == 1 { "differs" } else { "differ" };
            let rate = percent(QUOTED_FDR, 2);
            cautions.push(Note::info(format!(
                "{} more {verb} only in presence ({rate} false discovery rate).",
                grouped(only_presence)
            )));
        }
        cautions
    }

    pub(super) fn log_ratio_sentence(&self) -> Option<String> {
        let AppliedScale { scale, denominator, offset, .. } = &self.prepared.scale;
        let reference = match denominator {
            _ if !scale.is_log_ratio() => return None,
            Some(denominator) => denominator.name.clone(),
            None if self.counts_by_rank().len() > 1 => {
                "the geometric mean of the tested features of the same rank".to_owned()
            }
            None => "the geometric mean of the tested features".to_owned(),
        };
        Some(if *offset > 0.0 {
            format!(
                "Values are log₂ ratios to {reference}, after adding {} to each.",
                significant(*offset, 3)
            )
        } else {
            format!("Values are log₂ ratios to {reference}. There are no zeros, so nothing was added.")
        })
    }

    pub(super) fn steps(&self, markers: usize) -> Vec<Note> {
        let contrast = &self.prepared.contrast;
        let mut steps = vec![Note::info(format!(
            "Compared {}, by {}. Groups are from column {}; effects are {} minus {}; charts are in log₂.",
            self.design(),
            self.quantity(),
            self.prepared.cohort.grouping.column,
            contrast.test,
            contrast.reference
        ))];
        for (reason, samples) in cohort::left_out(&self.prepared.cohort) {
            steps.push(Note::warning(format!("Left out samples that {reason}: {}.", samples.join(", "))));
        }
        let lacking = &self.prepared.scale.lacking_denominator;
        steps.extend((!lacking.is_empty()).then(|| {
            Note::warning(format!("Kept samples that {LACKS_DENOMINATOR}: {}.", lacking.join(", ")))
        }));
        steps.extend(self.filter_notes());
        steps.extend(self.notes().filter(|note| !note.warning));
        steps.extend(self.chance_note(markers));
        steps
    }

    fn filter_notes(&self) -> Vec<Note> {
        let filtered = &self.prepared.features.filtered;
        let count = |is_reason: fn(Filtered) -> bool| {
            filtered.iter().filter(|(_, reason)| is_reason(*reason)).count()
        };
        let absent: Vec<String> = filtered
            .iter()
            .filter(|(_, reason)| *reason == Filtered::Rare(0))
            .map(|(feature, _)| feature.short_name())
            .collect();
        let least = percent(self.spec.preparation.min_prevalence, 3);
        let reasons = [
            (absent.len(), format!("absent from every compared sample ({})", some_of(&absent))),
            (
                count(|reason| matches!(reason, Filtered::Rare(1..))),
                format!("present in under {least} of samples"),
            ),
            (count(|reason| reason == Filtered::Unclassified), "unclassified".to_owned()),
            (count(|reason| reason == Filtered::Remainder), "unmapped or unintegrated".to_owned()),
        ];
        let note = |(count, why): (usize, String)| {
            Note::info(format!("Not tested: {} {why}.", counted(count, "feature")))
        };
        reasons.into_iter().filter(|(count, _)| *count > 0).map(note).collect()
    }

    fn chance_note(&self, markers: usize) -> Option<Note> {
        let chance = self.chance().filter(|_| !self.findings.rule.is_shuffled())?;
        // A few shuffles that give no marker do not show that none is false.
        let share = if markers == 0 || chance.mean == 0.0 {
            String::new()
        } else {
            let share = percent((chance.mean / markers as f64).min(1.0), 2);
            format!(", so about {share} of the markers may be false")
        };
        Some(Note::info(format!(
            "{} shuffles of the labels give {} markers on average (95th percentile {}, seed {}){share}.",
            grouped(chance.shuffles),
            significant(chance.mean, 3),
            significant(chance.percentile_95, 3),
            self.spec.seed
        )))
    }
}
