//! What a model found, in plain words.

use super::{Direction, Modelled, Report};
use crate::models::{Method, Sensitivity};
use crate::numeric::text::{counted, grouped, significant};
use crate::prepare::Scale;
use crate::stats::adjust::Adjustment;
use crate::study::Note;

impl Report {
    /// What the effects are about.
    pub fn quantity(&self) -> &str {
        match self.spec.method {
            Method::Ancombc2 | Method::Linda => "bias-corrected abundance",
            Method::Aldex2 if self.outline.scale != Scale::Load => "ratio to the geometric mean",
            Method::Hle | Method::Aldex2 => &self.outline.quantity,
        }
    }

    pub fn checks_sensitivity(&self) -> bool {
        self.spec.method == Method::Ancombc2 && self.spec.model.sensitivity != Sensitivity::Off
    }

    /// What makes a marker.
    pub fn rule_name(&self) -> String {
        let Some(model) = &self.model else { return format!("{} HLE-CI", self.level()) };
        let p = if model.adjustment == Adjustment::None {
            "unadjusted p".to_owned()
        } else {
            format!("{} q", model.adjustment.name())
        };
        format!("{}, {p} ≤ {}", self.spec.method.name(), significant(self.spec.alpha(), 3))
    }

    /// Shuffling would take 200 fits, so this is what the level promises.
    pub(super) fn model_chance(&self, model: &Modelled) -> String {
        let alpha = self.spec.alpha();
        let expected = match model.adjustment {
            Adjustment::None => alpha * self.results.len() as f64,
            Adjustment::Bh => alpha * self.markers().count() as f64,
            Adjustment::Holm => alpha * model.fits as f64,
        };
        let count = if expected < 0.95 {
            "fewer than 1".to_owned()
        } else {
            format!("up to about {}", grouped(expected.round()))
        };
        format!("If the model holds, {count} would by chance.")
    }

    pub fn model_notes(&self, model: &Modelled) -> Vec<Note> {
        let (name, base) = (
            self.spec.method.name(),
            if self.spec.method == Method::Ancombc2 { "natural logs" } else { "base 2" },
        );
        let mut notes = vec![Note::info(format!(
            "{name} takes the raw counts: nothing is rarefied, scaled or calibrated for it. Its lfc and se are in {base}."
        ))];
        let features = &self.outline.features;
        if model.fits > 1 {
            notes.push(Note::info("Each rank is fitted, and its p-values adjusted, by itself."));
        } else if features[0].rank != features[features.len() - 1].rank {
            notes.push(Note::info("All ranks are fitted together, as in the HLE-CI paper. That counts each read once for each rank."));
        }
        if self.contrasts > 1 {
            notes.push(Note::info(
                "One model holds all groups. As in R, each contrast's p-values are adjusted by themselves.",
            ));
        }
        let flawed = model.estimates.iter().filter(|estimate| estimate.flaw.is_some()).count();
        if flawed > 0 {
            notes.push(Note::warning(format!(
                "Flagged, with no usable coefficient: {}. Most often a group lacks the feature altogether.",
                counted(flawed, "feature")
            )));
        }
        let fragile = (0..features.len()).filter(|&feature| self.is_fragile(model, feature)).count();
        if fragile > 0 {
            notes.push(Note::warning(format!(
                "{} more reached the level but failed the sensitivity check.",
                grouped(fragile)
            )));
        }
        notes.extend(model.notes.iter().cloned());
        notes
    }

    fn is_fragile(&self, model: &Modelled, feature: usize) -> bool {
        model.estimates[feature].flaw.is_none()
            && self.q_value(feature) <= self.spec.alpha()
            && self.direction(feature).is_none()
    }

    pub(super) fn model_verdict(&self, model: &Modelled, feature: usize) -> String {
        let (name, effect) = (self.spec.method.name(), model.effects[feature].estimate);
        let q = format!(
            "{} = {}",
            if model.adjustment == Adjustment::None { "p" } else { "q" },
            significant(self.q_value(feature), 2)
        );
        let finding = format!(
            "its {} is {} times as high in {} ({q})",
            self.quantity(),
            significant(effect.abs().exp2(), 3),
            self.group_name(Direction::of(effect))
        );
        match (model.estimates[feature].flaw, self.direction(feature)) {
            (Some(flaw), _) => format!("Not a marker: {name} has no usable coefficient, since {flaw}."),
            (None, Some(_)) if self.checks_sensitivity() => {
                format!("A marker by {name}: {finding}, whatever is done with its zeros.")
            }
            (None, Some(_)) => format!("A marker by {name}: {finding}."),
            _ if self.is_fragile(model, feature) => {
                format!("Not a marker. By {name} {finding}, but that fails the sensitivity check.")
            }
            _ => format!("Not a marker by {name} ({q})."),
        }
    }
}
