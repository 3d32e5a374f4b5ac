//! Why one feature is a marker, is none, or was not tested.

use crate::analysis::{QUOTED_FDR, Report};
use crate::methods::MarkerRule;
use crate::prepare::Filtered;
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::Interval;
use crate::stats::{Direction, Test};
use crate::text::{counted, grouped, percent, significant};

impl Report {
    pub fn verdict(&self, feature: usize) -> String {
        let finding = &self.findings.features[feature];
        let verdict = match (finding.flaw, self.findings.rule, finding.shift) {
            (Some(flaw), ..) => {
                format!("Not a marker: {} has no usable coefficient, since {flaw}.", self.method_name())
            }
            (None, MarkerRule::Interval { .. }, Some(shift)) => self.verdict_by_interval(feature, shift),
            _ => self.verdict_by_p_value(feature),
        };
        verdict + &self.typical_remark(feature)
    }

    fn verdict_by_interval(&self, feature: usize, shift: Interval) -> String {
        let low = self.show_value(shift.low);
        let high = self.show_value(shift.high).replace('%', " percentage points");
        let interval =
            format!("The {} interval of the shift, {} to {high},", self.level(), low.trim_end_matches('%'));
        let Some(direction) = self.direction(feature) else {
            return self.why_interval_fails(feature, shift, &interval) + &self.presence_remark(feature);
        };
        let factor = self.findings.features[feature].fold_change.map(|fold| fold.estimate.abs().exp2());
        let size = match factor.filter(|factor| factor.is_finite()) {
            Some(factor) => format!("typically {} times as high", significant(factor, 3)),
            None => "higher".to_owned(),
        };
        format!(
            "A marker: its {} is {size} in {}. {interval} excludes zero. It {} at a {} false discovery rate (q = {}).",
            self.quantity(),
            self.group_name(direction),
            if self.holds(feature) { "holds" } else { "does not hold" },
            percent(QUOTED_FDR, 2),
            significant(self.findings.q_value(feature), 2)
        )
    }

    fn why_interval_fails(
        &self,
        feature: usize,
        Interval { low, high, .. }: Interval,
        interval: &str,
    ) -> String {
        if !self.prepared.layout.rule(self.spec.confidence).is_bounded() {
            format!("Not a marker: these groups are too small for a {} interval.", self.level())
        } else if low == 0.0 && high == 0.0 && self.prevalence[feature].iter().all(|&share| share <= 0.5) {
            "Not a marker: it is absent from at least half of both groups, and ties at zero count against a finding.".to_owned()
        } else if low == 0.0 || high == 0.0 {
            format!("Not a marker. {interval} touches zero: ties count against a finding.")
        } else {
            format!("Not a marker. {interval} includes zero.")
        }
    }

    fn presence_remark(&self, feature: usize) -> String {
        let [test, reference] = self.prevalence[feature];
        match self.findings.test(Test::Presence.id()).and_then(|presence| presence.name) {
            Some(name) if self.differs_only_in_presence(feature) => {
                format!(
                    " It is detected more often in {}, though ({name}).",
                    self.group_name(Direction::of(test - reference))
                )
            }
            _ => String::new(),
        }
    }

    fn verdict_by_p_value(&self, feature: usize) -> String {
        let method = self.method_name();
        let letter = if self.findings.q_adjustment() == Adjustment::None { "p" } else { "q" };
        let q = format!("{letter} = {}", significant(self.findings.q_value(feature), 2));
        let finding = format!(
            "its {} is {} times as high in {} ({q})",
            self.quantity(),
            significant(self.effect(feature).estimate.abs().exp2(), 3),
            self.group_name(self.findings.features[feature].leaning)
        );
        match self.direction(feature) {
            Some(_) if self.checks_sensitivity() => {
                format!("A marker by {method}: {finding}, whatever is done with its zeros.")
            }
            Some(_) => format!("A marker by {method}: {finding}."),
            None if self.is_fragile(feature) => {
                format!("Not a marker. By {method} {finding}, but that fails the sensitivity check.")
            }
            None => format!("Not a marker by {method} ({q})."),
        }
    }

    pub fn tipping_sentence(&self, feature: usize) -> Option<String> {
        let point = self.tipping_point(feature)?;
        let group = self.group_name(self.direction(feature)?);
        Some(if point.is_finite() {
            format!(
                "It holds unless total load or mean efficiency is more than {} times lower in {group}.",
                significant(point, 3)
            )
        } else {
            "No difference in total load or mean efficiency could erase it.".to_owned()
        })
    }

    /// Says how many markers survive a factor of bias, if there are markers and they have tipping points.
    pub fn survivors_sentence(&self, factor: f64) -> Option<String> {
        self.markers().next().filter(|_| self.has_tipping_points())?;
        let surviving = grouped(self.markers().filter(|&feature| self.survives(feature, factor)).count());
        Some(format!(
            "{surviving} of the markers survive a {}-fold difference in total load or mean efficiency.",
            significant(factor, 3)
        ))
    }

    pub fn why_filtered(&self, reason: Filtered) -> String {
        match reason {
            Filtered::Rare(0) => "Absent from every compared sample.".to_owned(),
            Filtered::Rare(present) => format!(
                "Taken by the prevalence filter: present in {}, under {}.",
                counted(present, "sample"),
                percent(self.spec.preparation.min_prevalence, 3)
            ),
            Filtered::Unclassified => "Taken by the filter on unclassified features.".to_owned(),
            Filtered::Denominator => "It is the reference that the others are divided by.".to_owned(),
            Filtered::Removed(origin) => origin.why_removed(),
            Filtered::Remainder => {
                "Reads with no known function count in the total but are not tested.".to_owned()
            }
        }
    }
}
