//! A feature's effect in a few words, by what differs in it.

use crate::analysis::Report;
use crate::methods::Aspect;
use crate::stats::hodges_lehmann::Interval;
use crate::text::significant;

impl Aspect {
    /// The word that stands for it in tables.
    pub fn id(self) -> &'static str {
        match self {
            Self::Abundance => "abundance",
            Self::Presence => "presence",
            Self::Carriers => "carriers",
        }
    }

    /// It completes "differs in".
    pub fn name(self) -> &'static str {
        match self {
            Self::Abundance => "abundance",
            Self::Presence => "presence",
            Self::Carriers => "amount if present",
        }
    }
}

/// A difference of two fractions, in percentage points and with its sign.
pub fn points(difference: f64) -> String {
    format!("{}{}", if difference > 0.0 { "+" } else { "" }, significant(100.0 * difference, 2))
}

/// Writes an estimate with its bounds, which need not repeat its unit.
pub fn with_bounds(Interval { estimate, low, high }: Interval, show: impl Fn(f64) -> String) -> String {
    let bare = |bound| show(bound).trim_end_matches(" pts").trim_end_matches('%').to_owned();
    if low.is_nan() {
        show(estimate)
    } else {
        format!("{} ({} to {})", show(estimate), bare(low), bare(high))
    }
}

impl Report {
    /// What is said in place of an estimate that ties at zero have pinned there, if they have.
    pub fn pinned_by_zeros(&self, feature: usize) -> Option<&'static str> {
        let shift = self.findings.features[feature].shift.filter(|shift| shift.estimate == 0.0)?;
        let [test, reference] = self.prevalence[feature];
        if test + reference <= 1.0 {
            Some("absent from most samples")
        } else {
            (test < 1.0 && reference < 1.0 && shift.low == shift.high).then_some("absent from many samples")
        }
    }

    /// The effect of what differs, for a cell of the table: a factor, or percentage points of prevalence.
    pub fn short_effect(&self, feature: usize) -> String {
        let finding = &self.findings.features[feature];
        let estimate = self.effect(feature).estimate;
        match (self.findings.shown_aspect(feature), finding.presence) {
            (Aspect::Presence, Some(presence)) => format!("{} pts", points(presence.estimate)),
            _ if self.is_signed() => significant(estimate, 3),
            _ => format!("{}×", significant(estimate.exp2(), 2)),
        }
    }

    /// The effect in a few words, for the title of a feature's chart.
    pub fn effect_summary(&self, feature: usize) -> String {
        let estimate = significant(self.effect(feature).estimate, 2);
        match self.findings.shown_aspect(feature) {
            Aspect::Presence => format!("prevalence {}", self.short_effect(feature)),
            Aspect::Carriers if self.prevalence[feature] != [1.0; 2] => {
                format!("log₂ fold {estimate} if present")
            }
            _ if self.is_signed() => format!("shift {estimate}"),
            _ => self.pinned_by_zeros(feature).map_or(format!("log₂ fold {estimate}"), str::to_owned),
        }
    }
}
