//! What the worker that holds the study makes of it: exhibits, and packed experiments for the pool.

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Fallible;
use super::experiment::packed;
use super::workspace::Workspace;
use crate::analysis::rediscovery::{Rediscovery, Subsets};
use crate::analysis::{Spec, community};
use crate::diversity::Metric;
use crate::exhibit::diversity::{Beta, Separability, alpha, composition};
use crate::exhibit::{Exhibit, Experiment, calibration, scales};
use crate::prepare::Contrast;
use crate::simulate::{Planting, Power};
use crate::study::Rank;

#[wasm_bindgen]
impl Workspace {
    pub fn rediscovery(&self, spec: Ts<Spec>, subsets: Ts<Subsets>) -> Fallible<Vec<Uint8Array>> {
        packed(Experiment::Rediscovery(
            Rediscovery::new(self.study()?, &spec.to_rust()?, subsets.to_rust()?)?.into(),
        ))
    }

    pub fn power(&self, spec: Ts<Spec>, planting: Ts<Planting>) -> Fallible<Vec<Uint8Array>> {
        packed(Experiment::Power(Power::new(self.study()?, &spec.to_rust()?, planting.to_rust()?)?))
    }

    pub fn beta(
        &self,
        spec: Ts<Spec>,
        metric: Ts<Metric>,
        colour_by: Option<String>,
    ) -> Fallible<Vec<Uint8Array>> {
        let (study, spec) = (self.study()?, spec.to_rust()?);
        packed(Experiment::Beta(
            Beta::new(
                study,
                community(study, &spec)?,
                &[metric.to_rust()?],
                colour_by.as_deref(),
                spec.seed,
            )?
            .into(),
        ))
    }

    pub fn separability(&self, spec: Ts<Spec>) -> Fallible<Vec<Uint8Array>> {
        packed(Experiment::Separability(Separability::new(community(self.study()?, &spec.to_rust()?)?)?))
    }

    pub fn alpha(&self, spec: Ts<Spec>) -> Fallible<Ts<Exhibit>> {
        let (study, spec) = (self.study()?, spec.to_rust()?);
        Ok(alpha(study, &spec, &community(study, &spec)?).into_ts()?)
    }

    pub fn composition(&self, spec: Ts<Spec>, rank: Ts<Rank>) -> Fallible<Ts<Exhibit>> {
        Ok(composition(self.study()?, &spec.to_rust()?, Some(rank.to_rust()?))?.into_ts()?)
    }

    #[wasm_bindgen(js_name = acrossScales)]
    pub fn across_scales(
        &self,
        spec: Ts<Spec>,
        contrast: Ts<Contrast>,
        feature: &str,
    ) -> Fallible<Ts<Exhibit>> {
        Ok(scales::side_by_side(self.study()?, &spec.to_rust()?, &contrast.to_rust()?, feature)?.into_ts()?)
    }

    pub fn efficiencies(&self, confidence: f64, seed: u32) -> Fallible<Ts<Exhibit>> {
        let study = self.study()?;
        let bias = study
            .bias
            .as_ref()
            .ok_or_else(|| JsError::new("No file gives efficiencies or mock communities."))?;
        Ok(calibration::efficiencies(study, bias, confidence, seed).into_ts()?)
    }
}
