//! From a study to the values that are compared: samples, rank, depth, filter and scale, in that order.

mod composition;
mod depth;
mod error;
mod rarefy;
mod recipe;
mod relative;
mod selection;

use serde::{Deserialize, Serialize};

use self::composition::Composition;
pub use self::depth::Equalised;
pub use self::error::PrepareError;
pub use self::recipe::{Rarefy, Recipe, Scale};
use self::selection::Selection;
pub use self::selection::{Contrast, LeftOutSamples};
use crate::study::taxonomy::{is_remainder, is_unclassified, short_name};
use crate::study::{Kind, Rank, Sparse, Study};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// As in the file, or the lineage that rows were summed to.
    pub name: String,
    /// Empty if unknown.
    pub lineage: String,
    pub rank: Rank,
}

impl Feature {
    pub fn short_name(&self) -> String {
        short_name(&self.name, &self.lineage)
    }
}

/// Why a feature was not tested.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Filtered {
    /// Present in only this many of the compared samples.
    Rare(usize),
    Unclassified,
    Remainder,
}

/// What is compared, and each step taken on the way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub contrast: Contrast,
    /// The test group's samples, then the reference group's.
    pub samples: Vec<String>,
    pub test_size: usize,
    pub left_out: Vec<LeftOutSamples>,
    pub kind: Kind,
    pub scale: Scale,
    /// Values can be negative, so they have no logs, ratios or presence.
    pub signed: bool,
    pub equalised: Equalised,
    pub features: Vec<Feature>,
    pub filtered: Vec<(Feature, Filtered)>,
}

impl Outline {
    pub fn reference_size(&self) -> usize {
        self.samples.len() - self.test_size
    }
}

pub struct Prepared {
    pub outline: Outline,
    /// For each rank, a row for each of its tested features and a column for each sample.
    pub values: Vec<Sparse>,
}

/// # Errors
/// Fails if the recipe does not fit the study, or leaves nothing to compare.
pub fn prepare(study: &Study, recipe: &Recipe, seed: u32) -> Result<Prepared, PrepareError> {
    recipe.check()?;
    let signed = study.table.has_negative_values();
    let scale = match recipe.scale {
        None | Some(Scale::None) if signed => Scale::None,
        Some(_) if signed => return Err(PrepareError::NegativeValues),
        chosen => chosen.unwrap_or(Scale::Tss),
    };
    let mut selection = Selection::new(study, recipe)?;
    let mut compositions: Vec<Composition> = ranks(study, recipe.rank)?
        .into_iter()
        .map(|rank| Composition::new(study, rank, &selection.samples()))
        .collect();
    let equalised = if signed {
        Equalised::NotAsked
    } else {
        depth::equalise(study, &mut selection, &mut compositions, recipe.rarefy, seed)?
    };

    let (mut features, mut filtered, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for composition in compositions {
        let Composition { features: candidates, values: all, totals, .. } = composition;
        let mut kept = Sparse::new(all.width());
        for (row, feature) in candidates.into_iter().enumerate() {
            let present = all.cells(row).len();
            match filter(&feature, present, all.width(), recipe, signed) {
                Some(reason) => filtered.push((feature, reason)),
                None => {
                    features.push(feature);
                    kept.push_row(all.cells(row));
                }
            }
        }
        if scale == Scale::Tss {
            // One division, so that equal fractions stay tied.
            kept.update(|sample, value| value / study.kind.whole().unwrap_or(totals[sample]));
        }
        values.push(kept);
    }
    if features.is_empty() {
        return Err(PrepareError::NoFeatures(filtered.len()));
    }
    let samples = selection.samples().into_iter().map(|sample| study.table.samples[sample].clone()).collect();
    let Selection { contrast, test, left_out, .. } = selection;
    let outline = Outline {
        contrast,
        samples,
        test_size: test.len(),
        left_out,
        kind: study.kind,
        scale,
        signed,
        equalised,
        features,
        filtered,
    };
    Ok(Prepared { outline, values })
}

fn ranks(study: &Study, wanted: Option<Rank>) -> Result<Vec<Rank>, PrepareError> {
    let taxonomy = &study.taxonomy;
    let Some(wanted) = wanted else { return Ok(taxonomy.default_ranks()) };
    let available = taxonomy.available_ranks();
    if available.contains(&wanted) {
        Ok(vec![wanted])
    } else if matches!(wanted, Rank::Asv | Rank::Feature) && !taxonomy.is_stacked() {
        Ok(taxonomy.default_ranks())
    } else {
        Err(PrepareError::NoSuchRank {
            wanted: wanted.name(),
            available: available.into_iter().map(Rank::name).collect(),
        })
    }
}

/// The filter never looks at the groups, so it cannot bias a test.
fn filter(
    feature: &Feature,
    present: usize,
    samples: usize,
    recipe: &Recipe,
    signed: bool,
) -> Option<Filtered> {
    if is_remainder(&feature.name) {
        Some(Filtered::Remainder)
    } else if present == 0 || (!signed && (present as f64 / samples as f64) < recipe.min_prevalence) {
        Some(Filtered::Rare(present))
    } else if recipe.drop_unclassified && is_unclassified(&feature.name, &feature.lineage, feature.rank) {
        Some(Filtered::Unclassified)
    } else {
        None
    }
}
