//! Preparing each contrast by itself, as a study of two groups.

use super::calibration::calibrate;
use super::composition::Composition;
use super::depth::DepthPlan;
use super::{ContrastValues, Dataset, Features, Prepared, PreparedContrast, Preparer};
use crate::design::{GroupPair, Imbalance, Notice, Refusal};

/// Of several contrasts, one that has nothing to compare is passed over, and the others say so.
pub(super) fn prepare(preparer: &Preparer) -> Result<Prepared, Refusal> {
    let grouping = &preparer.cohort.grouping;
    let mut contrasts = Vec::new();
    let mut values = Vec::new();
    let mut skipped = Vec::new();
    for &pair in &grouping.pairs {
        match prepare_pair(preparer, pair) {
            Ok((contrast, its_values)) => {
                contrasts.push(contrast);
                values.push(its_values);
            }
            Err(refusal @ (Refusal::EmptyGroup { .. } | Refusal::NoFeatures(_)))
                if skipped.len() + 1 < grouping.pairs.len() =>
            {
                skipped.push(Notice::ContrastSkipped { contrast: grouping.contrast(pair), refusal });
            }
            Err(refusal) => return Err(refusal),
        }
    }
    for contrast in &mut contrasts {
        contrast.cohort.notices.extend_from_slice(&skipped);
    }
    Ok(Prepared { contrasts, data: Dataset { contrasts: values, counts: None } })
}

fn prepare_pair(preparer: &Preparer, pair: GroupPair) -> Result<(PreparedContrast, ContrastValues), Refusal> {
    let &Preparer { study, design, preparation, seed, ref scaling, .. } = preparer;
    let mut cohort = preparer.cohort.of_pair(pair);
    cohort.arrange(study, design, seed)?;
    let depth = DepthPlan::decide(preparer, &mut cohort, preparation.rarefy)?;

    let samples = cohort.samples();
    let mut compositions = Composition::each(study, &preparer.ranks, &samples);
    depth.apply(&mut compositions, &samples, seed);
    let is_calibrated = preparation.calibrate && !scaling.is_signed;
    let calibrated = is_calibrated.then(|| calibrate(study, &samples, &mut compositions)).flatten();
    let (features, tested) =
        Features::filter(&compositions, preparation, scaling.denominator(), scaling.is_signed)?;
    let totals: Vec<&[f64]> = compositions.iter().map(|composition| &*composition.totals).collect();
    let divisors = scaling.divisors(&compositions, &samples, &preparer.depths);
    let (scale, mut by_rank) = scaling.apply(study, &cohort, tested, &totals, divisors);
    by_rank.iter_mut().for_each(|values| values.has_exact_ties &= calibrated.is_none());

    let values = ContrastValues::new(cohort.layout(), scale.kind, by_rank);
    let contrast = PreparedContrast {
        contrast: preparer.cohort.grouping.contrast(pair),
        layout: cohort.layout(),
        imbalances: Imbalance::find(study, design, &cohort),
        table_kind: study.kind,
        is_raw: false,
        equalised: depth.outcome,
        cohort,
        scale,
        calibrated,
        features,
    };
    Ok((contrast, values))
}
