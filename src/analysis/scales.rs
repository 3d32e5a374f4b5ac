//! One feature's effect on every scale that the study allows.

use super::Spec;
use crate::design::{Grouping, Refusal};
use crate::prepare::{Filtered, Needs, PreparedContrast, Scale, Values};
use crate::stats::{FeatureResult, Tester};
use crate::study::Study;

pub struct OnScale {
    pub prepared: PreparedContrast,
    /// The feature's place among those that were tested on this scale.
    pub feature: usize,
    pub result: FeatureResult,
}

/// Gives at least one scale. The design must have one contrast.
///
/// # Errors
/// Fails if the spec does not fit the study, or the feature is tested on no scale.
pub fn on_each_scale(study: &Study, spec: &Spec, name: &str) -> Result<Vec<OnScale>, Refusal> {
    Grouping::new(study, &spec.design)?.only_contrast()?;
    let mut found = Vec::new();
    let mut is_removed = false;
    for scale in Scale::ALL {
        let is_chosen = spec.preparation.scale.unwrap_or(Scale::Tss) == scale;
        let mut on_scale = spec.clone();
        on_scale.preparation.scale = Some(scale);
        let mut prepared = match on_scale.prepare_for(study, &Needs::ScaledValues) {
            _ if scale == Scale::None && !is_chosen => continue,
            Err(refusal) if is_chosen => return Err(refusal),
            Err(_) => continue,
            Ok(prepared) => prepared,
        };
        let values = &prepared.data.contrasts[0];
        let contrast = prepared.contrasts.remove(0);
        let mut untested = contrast.features.filtered.iter();
        is_removed |=
            untested.any(|(own, reason)| own.name == name && matches!(reason, Filtered::Removed(_)));
        if let Some(feature) = contrast.features.tested.iter().position(|own| own.name == name) {
            let tester = Tester::new(&values.layout, values.kind, spec.confidence);
            let result = tester.run(&Values::feature_among(&values.batches, feature));
            found.push(OnScale { prepared: contrast, feature, result });
        }
    }
    if found.is_empty() && is_removed {
        Err(Refusal::RemovedFeature(name.to_owned()))
    } else if found.is_empty() {
        Err(Refusal::NoSuchFeature { wanted: name.to_owned(), matches: Vec::new() })
    } else {
        Ok(found)
    }
}
