//! From a study to the values that are compared: samples, rank, depth, filter and scale, in that order.

pub mod calibration;
mod chosen;
mod community;
mod composition;
mod contrasts;
mod depth;
mod design;
mod error;
mod notice;
mod pool;
pub mod rarefy;
mod recipe;
mod relative;
mod scaling;
mod selection;
mod values;

use serde::{Deserialize, Serialize};

use self::calibration::Calibration;
use self::composition::Composition;
pub use self::contrasts::{Contrast, column, contrasts};
pub use self::depth::Equalised;

use self::chosen::Chosen;
pub use self::community::{Community, Compared, Sample};
pub use self::design::{Design, Units};
pub use self::error::PrepareError;
pub use self::notice::{Kinship, Uneven, kinship, names_subjects};
pub use self::pool::{Pool, prepare_pooled};
pub use self::recipe::{Rarefy, Recipe, Scale};
use self::scaling::Scaled;
pub use self::scaling::denominators;
use self::selection::Selection;
pub use self::selection::{Member, NamedSamples};
pub use self::values::{LogRatio, Observed, Values};
use crate::numeric::text::{counted, grouped};
use crate::stats::Layout;
use crate::study::taxonomy::{is_remainder, is_unclassified, short_name};
use crate::study::{Kind, Note, Rank, Study};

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
    Denominator,
}

/// What is compared, and each step taken on the way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub contrast: Contrast,
    /// The compared samples, in the order of the layout.
    pub members: Vec<Member>,
    pub layout: Layout,
    pub left_out: Vec<NamedSamples>,
    /// Samples that stay, but that the user should know of.
    pub doubtful: Option<NamedSamples>,
    pub notes: Vec<Note>,
    /// The subset in words, with no subject named.
    pub conditions: Vec<String>,
    /// Sentences on what was done to the values, for a methods text.
    pub treatments: Vec<String>,
    pub uneven: Vec<Uneven>,
    pub kind: Kind,
    pub scale: Scale,
    /// What the values are about, such as "share of reads".
    pub quantity: String,
    pub calibrated: bool,
    /// The table has negative values, so it has no logs, ratios or presence.
    pub signed: bool,
    pub equalised: Equalised,
    pub features: Vec<Feature>,
    pub filtered: Vec<(Feature, Filtered)>,
}

pub struct Prepared {
    pub outline: Outline,
    /// For each rank, its tested features.
    pub values: Vec<Values>,
}

/// # Errors
/// Fails if the recipe does not fit the study, or leaves nothing to compare.
pub fn prepare(
    study: &Study,
    recipe: &Recipe,
    contrast: &Contrast,
    seed: u32,
) -> Result<Prepared, PrepareError> {
    let chosen = Chosen::new(study, recipe, &recipe.design, contrast, seed)?;
    let compositions = chosen.compositions(seed);
    finish(chosen, compositions, recipe, None)
}

/// Filters and scales. Prevalence is counted in `pool`, if there is one.
fn finish(
    chosen: Chosen,
    mut compositions: Vec<Composition>,
    recipe: &Recipe,
    pool: Option<&[Composition]>,
) -> Result<Prepared, PrepareError> {
    let Chosen { mut selection, arrangement, scaling, levelling, sizes, signed, .. } = chosen;
    let study = selection.study;
    let calibrated = recipe.calibrate && !signed && calibrate(&mut selection, &mut compositions);

    let (mut features, mut filtered, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for (Composition { features: candidates, values, .. }, counted) in
        compositions.iter().zip(pool.unwrap_or(&compositions))
    {
        let mut rows = Vec::new();
        for (row, feature) in candidates.iter().enumerate() {
            let is_denominator = scaling.denominator.as_ref().is_some_and(|own| own.feature == *feature);
            match is_denominator.then_some(Filtered::Denominator).or(filter(counted, row, recipe, signed)) {
                Some(reason) => filtered.push((feature.clone(), reason)),
                None => {
                    features.push(feature.clone());
                    rows.push(row);
                }
            }
        }
        kept.push(values.some_rows(&rows));
    }
    if features.is_empty() {
        return Err(PrepareError::NoFeatures(filtered.len()));
    }
    let Scaled { values, doubtful } = scaling.apply(&mut selection, &compositions, kept, &sizes);
    let outline = Outline {
        layout: arrangement.layout(&selection),
        uneven: notice::uneven(&selection, recipe),
        contrast: selection.contrast,
        members: selection.members,
        left_out: selection.left_out,
        doubtful,
        notes: selection.notes,
        conditions: contrasts::conditions(study, recipe),
        treatments: selection.treatments,
        kind: study.kind,
        scale: scaling.scale,
        quantity: format!("{}{}", if calibrated { "calibrated " } else { "" }, scaling.quantity(study.kind)),
        calibrated,
        signed,
        equalised: levelling.outcome,
        features,
        filtered,
    };
    Ok(Prepared { outline, values })
}

/// Returns whether the study has efficiencies to calibrate by.
fn calibrate(selection: &mut Selection, compositions: &mut [Composition]) -> bool {
    let (study, samples) = (selection.study, selection.samples());
    let Some(bias) = &study.bias else { return false };
    let calibration = Calibration::new(study, bias);
    let by_row = calibration.by_row(bias);
    compositions.iter_mut().for_each(|composition| composition.calibrate(study, &samples, &by_row));
    let known =
        bias.taxon_of.iter().flatten().filter(|&&taxon| !calibration.efficiencies[taxon].is_nan()).count();
    selection.notes.push(Note::warning(format!(
        "Calibrated by the efficiencies of {} in the table; the other {} keep efficiency 1.",
        counted(known, "feature"),
        grouped(by_row.len() - known)
    )));
    true
}

/// The ranks that are analysed.
///
/// # Errors
/// Fails if the table neither has the wanted rank nor can be summed to it.
pub fn ranks(study: &Study, wanted: Option<Rank>) -> Result<Vec<Rank>, PrepareError> {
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
fn filter(composition: &Composition, row: usize, recipe: &Recipe, signed: bool) -> Option<Filtered> {
    let (feature, present, samples) =
        (&composition.features[row], composition.values.cells(row).len(), composition.values.width());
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
