//! From a study to the values that are compared: samples, rank, depth, filter and scale, in that order.

pub mod calibration;
mod composition;
mod contrasts;
mod depth;
mod design;
mod error;
mod notice;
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
use self::depth::Levelling;
use self::design::Arrangement;
pub use self::design::{Design, Units};
pub use self::error::PrepareError;
pub use self::notice::{Kinship, Uneven, kinship};
pub use self::recipe::{Rarefy, Recipe, Scale};
pub use self::scaling::denominators;
use self::scaling::{Scaled, Scaling};
use self::selection::Selection;
pub use self::selection::{Member, NamedSamples};
pub use self::values::{LogRatio, Observed, Values};
use crate::numeric::text::{counted, grouped};
use crate::stats::Layout;
use crate::study::taxonomy::{is_remainder, is_unclassified, short_name};
use crate::study::{Kind, Note, Rank, Sparse, Study};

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
    recipe.check()?;
    let (signed, ranks) = (study.table.has_negative_values(), ranks(study, recipe.rank)?);
    let (scaling, sizes) = (Scaling::new(study, recipe, &ranks, signed)?, study.depths_among(&ranks));

    let mut selection = Selection::new(study, recipe, contrast)?;
    selection.retain("have no reads", &[], |member| signed || sizes[member.sample] > 0.0)?;
    scaling.admit(&mut selection)?;
    let arrangement = Arrangement::new(&mut selection, &recipe.design, seed)?;
    arrangement.settle(&mut selection)?;
    let levelling = if signed {
        Levelling::NONE
    } else {
        Levelling::decide(&mut selection, &arrangement, &sizes, recipe.rarefy)?
    };

    let samples = selection.samples();
    let mut compositions: Vec<_> =
        ranks.iter().map(|&rank| Composition::new(study, rank, &samples)).collect();
    levelling.apply(&mut compositions, &selection.members, study.kind, seed);
    let calibrated = recipe.calibrate && !signed && calibrate(&mut selection, &mut compositions);

    let (mut features, mut filtered, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for Composition { features: candidates, values, .. } in &compositions {
        let mut rows = Sparse::new(samples.len());
        for (row, feature) in candidates.iter().enumerate() {
            let is_denominator = scaling.denominator.as_ref().is_some_and(|own| own.feature == *feature);
            let reason = filter(feature, values.cells(row).len(), samples.len(), recipe, signed);
            match is_denominator.then_some(Filtered::Denominator).or(reason) {
                Some(reason) => filtered.push((feature.clone(), reason)),
                None => {
                    features.push(feature.clone());
                    rows.push_row(values.cells(row));
                }
            }
        }
        kept.push(rows);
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
