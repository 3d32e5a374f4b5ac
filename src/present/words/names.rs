//! What things are called: adjustments, scales, distances, flaws and the entries of a comparison.

use std::fmt;

use crate::analysis::{Contender, Spec};
use crate::diversity::Metric;
use crate::methods::Flaw;
use crate::prepare::{PreparedContrast, Scale};
use crate::stats::adjust::Adjustment;
use crate::study::Kind;
use crate::text::{percent, significant, word_for};

impl Adjustment {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "unadjusted",
            Self::Bh => "BH",
            Self::Holm => "Holm",
        }
    }

    /// What to call a p-value with this adjustment.
    pub fn p_name(self) -> &'static str {
        match self {
            Self::None => "p",
            Self::Bh => "q (BH)",
            Self::Holm => "q (Holm)",
        }
    }
}

impl Scale {
    pub fn title(self) -> &'static str {
        match self {
            Self::Tss => "Share (TSS)",
            Self::Typical => "Typical feature",
            Self::None => "As given",
            Self::Clr => "CLR",
            Self::Alr => "ALR",
            Self::Load => "Measured load",
            Self::Reference => "Ratio to reference",
        }
    }
}

impl Metric {
    pub fn id(self) -> String {
        word_for(self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Jaccard => "Jaccard",
            Self::Braycurtis => "Bray-Curtis",
            Self::Aitchison => "Aitchison",
            Self::UnweightedUnifrac => "Unweighted UniFrac",
            Self::WeightedUnifrac => "Weighted UniFrac",
        }
    }
}

/// Each flaw completes "There is no usable coefficient, since…".
impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::StructuralZero => "it is a structural zero in a group",
            Self::OneLevel => "it occurs at only one level of the groups or of a covariate",
            Self::LevelAbsent => "it does not occur in this group",
            Self::ReferenceAbsent => "it does not occur in the reference group",
            Self::Dependent => "its samples cannot separate the terms of the model",
            Self::NoVariation => {
                "its values do not vary beyond what the model explains, so there is no error to test against"
            }
            Self::NoFit => "the model could not be fitted to its rank",
        })
    }
}

impl PreparedContrast {
    /// What the values are about, in words that follow "fold change in".
    pub fn quantity(&self) -> String {
        let denominator =
            self.scale.denominator.as_ref().map(|feature| feature.short_name()).unwrap_or_default();
        let are_counts = self.table_kind == Kind::Counts;
        let quantity = match self.scale.scale {
            Scale::Tss if are_counts => "share of reads".into(),
            Scale::Tss => "relative abundance".into(),
            Scale::None if are_counts => "read count".into(),
            Scale::None => "value as given".into(),
            Scale::Typical => "ratio to the typical feature".into(),
            Scale::Clr => "ratio to the geometric mean".into(),
            Scale::Load => {
                format!("measured load (share × {})", self.scale.amounts_column.as_deref().unwrap_or("load"))
            }
            Scale::Reference if self.scale.has_amounts => format!("abundance by the spike-in {denominator}"),
            Scale::Reference | Scale::Alr => format!("ratio to {denominator}"),
        };
        if self.calibrated.is_some() { format!("calibrated {quantity}") } else { quantity }
    }
}

impl Contender {
    /// As the command takes it, such as `hle:99` or `ancombc2:holm`.
    pub fn id(&self) -> String {
        let level = self.confidence.map(|level| significant(level * 100.0, 8));
        let parts = [Some(self.method.clone()), level, self.adjustment.map(word_for)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(":")
    }

    pub fn label(&self, analysis: &Spec) -> String {
        let method = self.spec(analysis).method();
        let info = method.info();
        if let (Some(rule), None, None) =
            (method.rule_label(&analysis.options), self.confidence, self.adjustment)
        {
            return format!("{}, {rule}", info.name);
        }
        let level = self.confidence.or((!info.is_adjusted).then_some(analysis.confidence));
        let level = level.map(|level| percent(level, 8) + " ").unwrap_or_default();
        let adjustment =
            self.adjustment.map(|adjustment| format!(", {}", adjustment.name())).unwrap_or_default();
        format!("{level}{}{adjustment}", info.name)
    }
}
