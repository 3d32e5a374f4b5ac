//! A shift that most shares have in common, and the check of each marker against it.
//!
//! Shares add up to a whole, so when one taxon blooms all others fall together, and many become markers. The scale
//! `typical` is blind to such a shift. Where one is seen, the analysis is repeated on that scale.

use std::sync::OnceLock;

use super::{Analysis, Report, Spec};
use crate::methods::Findings;
use crate::numeric::Sorted;
use crate::prepare::{PreparedContrast, Scale};
use crate::stats::{Direction, Observed, Tester, ValueKind};

/// With fewer common features there is no crowd for a marker to follow.
const FEWEST_FEATURES: usize = 5;
/// A smaller median log2 fold change, about 1.2-fold, is too slight to speak of.
const SMALLEST_SHIFT: f64 = 0.25;
/// The level at which the samples must bear the shift out. Five samples a group can reach it.
const CONFIDENCE: f64 = 0.98;

/// The features that are present in most samples of both groups move together.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CommonShift {
    /// The median of their log2 fold changes.
    pub median: f64,
    /// How many such features there are, in the rank that has the most.
    pub features: usize,
}

/// What a report learns of a common shift after its findings are in.
#[derive(Debug, Default)]
pub(super) struct ShiftCheck {
    shift: OnceLock<Option<CommonShift>>,
    /// Each feature's direction on the scale `typical`. It holds None if the study cannot be put on that scale.
    on_typical: OnceLock<Option<Vec<Option<Direction>>>>,
}

impl Spec {
    /// The same analysis on the scale `typical`.
    #[must_use]
    pub fn on_typical(&self) -> Self {
        let mut spec = self.clone();
        spec.preparation.scale = Some(Scale::Typical);
        spec
    }
}

impl Analysis {
    /// Whether some markers have yet to be checked on the scale `typical`. `driver::Request::Typical` does that.
    pub fn awaits_typical(&self) -> bool {
        self.reports.iter().any(|report| report.awaits_typical())
    }

    /// Gives each report that awaits them its findings on the scale `typical`. There are none if that was refused.
    pub(crate) fn accept_typical(&self, on_typical: &[(&PreparedContrast, Findings)]) {
        for report in self.reports.iter().filter(|report| report.awaits_typical()) {
            let own = on_typical.iter().find(|(prepared, _)| {
                prepared.contrast == report.prepared.contrast && prepared.features.tested == report.features()
            });
            let directions = own.map(|(_, findings)| {
                (0..findings.features.len()).map(|feature| findings.direction(feature)).collect()
            });
            report.shift_check.on_typical.get_or_init(|| directions);
        }
    }
}

impl Report {
    /// The shift that most shares have in common, if it is clearly not zero. The models correct for one themselves.
    pub fn common_shift(&self) -> Option<CommonShift> {
        let is_on_shares = self.prepared.scale.scale == Scale::Tss && !self.prepared.is_raw;
        *self.shift_check.shift.get_or_init(|| is_on_shares.then(|| self.find_common_shift()).flatten())
    }

    pub fn awaits_typical(&self) -> bool {
        self.shift_check.on_typical.get().is_none()
            && self.markers().next().is_some()
            && self.common_shift().is_some()
    }

    /// Whether the markers have been checked on the scale `typical`.
    pub fn is_checked_on_typical(&self) -> bool {
        matches!(self.shift_check.on_typical.get(), Some(Some(_)))
    }

    /// Where a feature is higher on the scale `typical`, if that was checked and it is a marker there.
    pub fn direction_on_typical(&self, feature: usize) -> Option<Direction> {
        self.shift_check.on_typical.get()?.as_ref()?[feature]
    }

    /// Whether a marker is one on the scale `typical` too, in the same direction. This is None for any other feature,
    /// and where no check was called for.
    pub fn holds_on_typical(&self, feature: usize) -> Option<bool> {
        let direction = self.direction(feature).filter(|_| self.is_checked_on_typical())?;
        Some(self.direction_on_typical(feature) == Some(direction))
    }

    fn find_common_shift(&self) -> Option<CommonShift> {
        let fold_change = |feature: usize| self.findings.features[feature].effect().estimate;
        // Ties at zero pin the fold change of a sparser feature, so it would only pull the median to zero.
        let is_common = |&feature: &usize| {
            self.prevalence[feature].iter().all(|&share| share > 0.5) && fold_change(feature).is_finite()
        };
        let features = self.features();
        let common: Vec<usize> = (0..features.len()).filter(is_common).collect();
        let common = common
            .chunk_by(|&a, &b| features[a].rank == features[b].rank)
            .max_by_key(|of_rank| of_rank.len())
            .filter(|of_rank| of_rank.len() >= FEWEST_FEATURES)?;
        let folds: Vec<f64> = common.iter().map(|&feature| fold_change(feature)).collect();
        let median = Sorted::new(&folds).quantile(0.5);
        let is_clear =
            median.abs() >= SMALLEST_SHIFT && self.shift_of_samples(common) == Some(Direction::of(median));
        is_clear.then_some(CommonShift { median, features: common.len() })
    }

    /// The group whose samples have the higher mean log share of some features, if that is clear.
    ///
    /// The features of one sample rise and fall together, so they are no independent witnesses. The samples are.
    fn shift_of_samples(&self, features: &[usize]) -> Option<Direction> {
        let layout = &self.prepared.layout;
        let mut means = vec![0.0; layout.size()];
        for &feature in features {
            let shares = self.values_of(feature);
            // A zero counts as the feature's smallest share, so that it does not outweigh the rest.
            let smallest = shares.iter().copied().filter(|&share| share > 0.0).fold(1.0, f64::min);
            for (mean, share) in means.iter_mut().zip(shares) {
                *mean += share.max(smallest).log2() / features.len() as f64;
            }
        }
        let shift =
            Tester::new(layout, ValueKind::LogRatios, CONFIDENCE).run(&Observed::of_dense(&means)).shift;
        shift.excludes_zero().then(|| Direction::of(shift.estimate))
    }
}
