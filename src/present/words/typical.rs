//! The scale `typical`, and whether markers only follow a shift that most shares have in common.

use crate::analysis::{CommonShift, Report};
use crate::prepare::Scale;
use crate::stats::Direction;
use crate::study::{Kind, Note};
use crate::text::{grouped, significant};

impl Report {
    /// Says what the typical feature is, if the values are measured against it.
    pub(super) fn typical_scale_sentence(&self) -> Option<String> {
        (self.prepared.scale.scale == Scale::Typical).then(|| self.typical_definition())
    }

    fn typical_definition(&self) -> String {
        let mean = match self.prepared.table_kind {
            Kind::Counts => "(count + 1)",
            _ => {
                "(share + one read's share, taken as the median of the samples' smallest shares and at most 0.1%)"
            }
        };
        let rank = if self.counts_by_rank().len() > 1 { " of the same rank" } else { "" };
        format!(
            "A sample's typical feature is the geometric mean of {mean} over the tested features{rank} that are present in at least half of the samples; zeros stay zeros."
        )
    }

    /// The size and the direction of a shift, in words that follow "is".
    fn shift_size(&self, shift: CommonShift) -> String {
        format!(
            "{} times {} in {}",
            significant(shift.median.abs().exp2(), 2),
            if shift.median < 0.0 { "lower" } else { "higher" },
            self.group_name(Direction::Test)
        )
    }

    /// Says how many markers hold on both scales, as in "3 of 40".
    fn holding_on_typical(&self) -> String {
        let holding = self.markers().filter(|&feature| self.holds_on_typical(feature) == Some(true));
        format!("{} of {}", grouped(holding.count()), grouped(self.markers().count()))
    }

    pub(super) fn common_shift_note(&self) -> Option<Note> {
        let shift = self.common_shift()?;
        let markers = if self.is_checked_on_typical() {
            let do_all_hold = self.markers().all(|marker| self.holds_on_typical(marker) == Some(true));
            format!(
                " Markers that also hold against the typical feature: {}.{}",
                self.holding_on_typical(),
                if do_all_hold { "" } else { " The others may only follow this shift." }
            )
        } else if self.markers().next().is_some() {
            " Some markers may only follow this shift.".to_owned()
        } else {
            String::new()
        };
        Some(Note::warning(format!(
            "Most shares move together, as when a few taxa bloom or collapse: the median common feature is {}.{markers}",
            self.shift_size(shift)
        )))
    }

    /// The sentences of a methods text. `scope` names the contrast, where the analysis has several.
    pub(super) fn typical_statements(&self, scope: &str) -> Vec<String> {
        let Some(shift) = self.common_shift().filter(|_| self.is_checked_on_typical()) else {
            return Vec::from_iter(self.typical_scale_sentence());
        };
        let check = format!(
            "The median share of the {} common features was {}{scope}, so we repeated the analysis on ratios to the typical feature, where {} markers held.",
            grouped(shift.features),
            self.shift_size(shift),
            self.holding_on_typical()
        );
        vec![check, self.typical_definition()]
    }

    /// What a marker's verdict says of the other scale. It starts with a space, or is empty.
    pub(super) fn typical_remark(&self, feature: usize) -> String {
        match (self.holds_on_typical(feature), self.direction_on_typical(feature)) {
            (None, _) => String::new(),
            (Some(true), _) => {
                " It also holds against the typical feature, so it does more than follow the common shift."
                    .to_owned()
            }
            (Some(false), None) => {
                " It does not hold against the typical feature, so it may only follow the common shift."
                    .to_owned()
            }
            (Some(false), Some(direction)) => format!(
                " Against the typical feature it is higher in {} instead: it moves less than most features do.",
                self.group_name(direction)
            ),
        }
    }
}
