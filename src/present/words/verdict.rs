//! Why one feature is a marker, is none, or was not tested.

use super::effect::points;
use crate::analysis::{QUOTED_FDR, Report};
use crate::methods::{Aspect, MarkerRule};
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
            (None, MarkerRule::Shuffled { .. }, Some(shift)) => self.verdict_by_shuffles(feature, shift),
            (None, MarkerRule::Interval { .. }, Some(shift)) => self.verdict_by_interval(feature, shift),
            _ => self.verdict_by_p_value(feature),
        };
        verdict + &self.typical_remark(feature)
    }

    fn verdict_by_shuffles(&self, feature: usize, shift: Interval) -> String {
        let q = significant(self.findings.q_value(feature), 2);
        if self.direction(feature).is_some() {
            let is_hidden_by_zeros =
                !shift.excludes_zero() && self.prevalence[feature].iter().any(|&share| share < 1.0);
            let remark = " The HLE-CI over all samples does not show this, since samples that lack the feature tie at zero.";
            return format!(
                "A marker (q = {q}): {}.{}",
                self.what_differs(feature),
                if is_hidden_by_zeros { remark } else { "" }
            );
        } else if self.leads().contains(&feature) {
            return format!(
                "A lead, not a finding (q = {q}): {}. The study is too small to tell that from chance.",
                self.what_differs(feature)
            );
        }
        let reason = match self.out_of_reach() {
            Some(_) => "these groups are too small for any feature to be one",
            None => "shuffled labels too often give evidence as strong",
        };
        let second_tier =
            format!(" Its {} interval does exclude zero, so the paper's rule would flag it.", self.level());
        format!("Not a marker (q = {q}): {reason}.{}", if shift.excludes_zero() { &second_tier } else { "" })
    }

    /// Says what differs in a feature, in which group, and by how much with its interval.
    fn what_differs(&self, feature: usize) -> String {
        let finding = &self.findings.features[feature];
        let direction = self.findings.leaning(feature);
        let group = self.group_name(direction);
        let level = self.level();
        let [in_test, in_reference] = self.prevalence[feature].map(|share| percent(share, 2));
        // Each effect is turned to face the group in which the feature is higher.
        let facing = |effect: Interval| match direction {
            Direction::Test => effect.ascending(),
            Direction::Reference => [-effect.high, -effect.estimate, -effect.low],
        };
        let aspect = self.findings.shown_aspect(feature);
        if let (Aspect::Presence, Some(presence)) = (aspect, finding.presence) {
            let [low, estimate, high] =
                facing(presence).map(|difference| points(difference).replace('+', ""));
            let other = self.group_name(if direction == Direction::Test {
                Direction::Reference
            } else {
                Direction::Test
            });
            let [higher, lower] =
                if direction == Direction::Test { [in_test, in_reference] } else { [in_reference, in_test] };
            return format!(
                "it is present more often in {group} ({higher}) than in {other} ({lower}), by {estimate} percentage points ({level} interval {low} to {high})"
            );
        }
        let effect = facing(self.effect(feature));
        if self.is_signed() {
            let [low, estimate, high] = effect.map(|shift| significant(shift, 3));
            return format!(
                "its value is typically higher in {group}, by {estimate} ({level} interval {low} to {high})"
            );
        }
        let [low, estimate, high] = effect.map(|log| significant(log.exp2(), 3));
        let among = if aspect == Aspect::Carriers && self.prevalence[feature] != [1.0; 2] {
            "where it is present, "
        } else {
            ""
        };
        match effect[1].is_finite() {
            true => format!(
                "{among}its {} is typically {estimate} times as high in {group} ({level} interval {low} to {high})",
                self.quantity()
            ),
            false => {
                format!("its {} is higher in {group}, and the other group mostly lacks it", self.quantity())
            }
        }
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
        } else if let Some(absent) = self.pinned_by_zeros(feature) {
            format!("Not a marker: it is {absent}, and ties at zero count against a finding.")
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
        let at_stake = self.markers().filter_map(|marker| self.tipping_point(marker)).count();
        let surviving = grouped(self.markers().filter(|&feature| self.survives(feature, factor)).count());
        let factor = significant(factor, 3);
        let markers = counted(at_stake, "marker");
        (at_stake > 0).then(|| format!("Of the {markers} in abundance, {surviving} survive a {factor}-fold difference in total load or mean efficiency."))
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
