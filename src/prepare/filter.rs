//! Which features are tested: the ranks, and the filters within each.

use serde::{Deserialize, Serialize};

use super::composition::Composition;
use super::{Preparation, Removed, Scale, typical};
use crate::design::Refusal;
use crate::study::taxonomy::{is_remainder, is_unclassified, short_name};
use crate::study::{Origin, Rank, Sparse, Study};

/// A row of the table, or several rows that were summed to a rank.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// This is the name in the file, or the lineage that rows were summed to.
    pub name: String,
    /// This is empty if it is not known.
    pub lineage: String,
    pub rank: Rank,
}

impl Feature {
    pub fn short_name(&self) -> String {
        short_name(&self.name, &self.lineage)
    }

    /// Its short name, and its rank if it stands among features of other ranks.
    pub fn label(&self, is_among_ranks: bool) -> String {
        if is_among_ranks {
            format!("{} ({})", self.short_name(), self.rank.name())
        } else {
            self.short_name()
        }
    }
}

/// Why a feature was not tested.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Filtered {
    /// It is present in only this many of the compared samples.
    Rare(usize),
    Unclassified,
    /// It holds the reads with no known function.
    Remainder,
    /// The other features are divided by it.
    Denominator,
    /// It is not of the community, and left the table before any other step.
    Removed(Origin),
}

/// The features of all ranks, sorted into those that are tested and those that are not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    pub tested: Vec<Feature>,
    pub filtered: Vec<(Feature, Filtered)>,
    /// This is present if the compared samples had reads that are not of the community.
    pub removed: Option<Removed>,
}

impl Features {
    /// Also returns the values of each rank's tested features. No filter looks at the groups, so none can bias a test.
    pub(super) fn filter(
        compositions: &[Composition],
        preparation: &Preparation,
        denominator: Option<&Feature>,
        is_signed: bool,
    ) -> Result<(Self, Vec<Sparse>), Refusal> {
        let mut sorted = Self::default();
        let mut tables = Vec::new();
        for Composition { rank, features, values, .. } in compositions {
            let mut rows = Vec::new();
            for (row, feature) in features.iter().enumerate() {
                let present = values.cells(row).len();
                let prevalence = present as f64 / values.width() as f64;
                let reason = if denominator == Some(feature) {
                    Filtered::Denominator
                } else if is_remainder(&feature.name) {
                    Filtered::Remainder
                } else if present == 0 || (!is_signed && prevalence < preparation.min_prevalence) {
                    Filtered::Rare(present)
                } else if preparation.drop_unclassified
                    && is_unclassified(&feature.name, &feature.lineage, feature.rank)
                {
                    Filtered::Unclassified
                } else {
                    sorted.tested.push(feature.clone());
                    rows.push(row);
                    continue;
                };
                sorted.filtered.push((feature.clone(), reason));
            }
            let tested = values.some_rows(&rows);
            let needs_common = preparation.scale == Some(Scale::Typical) && !rows.is_empty();
            if needs_common && typical::common_rows(&tested).next().is_none() {
                return Err(Refusal::NoCommonFeature(*rank));
            }
            tables.push(tested);
        }
        if sorted.tested.is_empty() {
            Err(Refusal::NoFeatures(sorted.filtered.len()))
        } else {
            Ok((sorted, tables))
        }
    }
}

/// The ranks that are analysed.
///
/// # Errors
/// Fails if the table neither has the wanted rank nor can be summed to it.
pub fn ranks(study: &Study, wanted: Option<Rank>) -> Result<Vec<Rank>, Refusal> {
    let taxonomy = &study.taxonomy;
    let Some(wanted) = wanted else { return Ok(taxonomy.default_ranks()) };
    let available = taxonomy.available_ranks();
    if available.contains(&wanted) {
        Ok(vec![wanted])
    } else if matches!(wanted, Rank::Asv | Rank::Feature) && !taxonomy.is_stacked() {
        Ok(taxonomy.default_ranks())
    } else {
        Err(Refusal::NoSuchRank { wanted, available })
    }
}
