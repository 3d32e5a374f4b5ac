//! What a worker does: read files, hold the study, and plan what is asked of it.

use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub use super::dropped_file::{SlicedFile, source};
use super::jobs::PackedPlan;
use super::{Fallible, each_to_ts};

use crate::analysis::Spec;
use crate::design::{Cohort, Design, Grouping, MOST_UNBINNED, RepeatedMeasures};
use crate::driver::{self, Plan, Request, Started};

use crate::formats::{self, Choices, Overview, SharedSource};
use crate::prepare;
use crate::present::words::Question;
use crate::saved::{Manifest, Results, Saved};
use crate::study::Study;

/// Holds the study between changes of settings.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workspace {
    study: Option<Study>,
    pub(super) sources: Vec<SharedSource>,
    pub(super) saved: Option<(Manifest, Results)>,
}

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(&mut self, files: Vec<SlicedFile>, choices: Ts<Choices>) -> Fallible<Ts<Overview>> {
        *self = Self { sources: files.into_iter().map(source).collect(), ..Self::default() };
        if let Some(saved) =
            Saved::among(&self.sources).map_err(|(name, error)| JsError::new(&format!("{name}: {error}")))?
        {
            let overview = saved.overview(self.sources[0].name());
            (self.study, self.saved) = (saved.study, Some((saved.manifest, saved.results)));
            if let Some(study) = &mut self.study {
                study.metadata.settle_open_columns(choices.to_rust()?.decimal_mark);
            }
            return Ok(overview.into_ts()?);
        }
        let reading = formats::read(&self.sources, &choices.to_rust()?);
        self.study = reading.study;
        Ok(reading.overview.into_ts()?)
    }

    pub(super) fn study(&self) -> Fallible<&Study> {
        self.study.as_ref().ok_or_else(|| JsError::new("None of the files is a feature table. Add one."))
    }

    pub fn analyze(&self, spec: Ts<Spec>) -> Fallible<PackedPlan> {
        PackedPlan::new(Started::Planned(Plan::of_analysis(self.study()?, &spec.to_rust()?)?))
    }

    pub fn start(&self, spec: Ts<Spec>, request: Ts<Request>) -> Fallible<PackedPlan> {
        PackedPlan::new(driver::start(self.study()?, &spec.to_rust()?, request.to_rust()?)?)
    }

    /// What a design comes to in this study, before anything is computed.
    pub fn outline(&self, design: Ts<Design>) -> Fallible<Ts<Outline>> {
        let study = self.study()?;
        let design = design.to_rust()?;
        let cohort = Cohort::named_by(study, &design)?;
        let question = RepeatedMeasures::find(study, &cohort).map(|found| found.question());
        let mut covariates = design.covariates.iter().filter_map(|name| study.metadata.column(name));
        let has_bins =
            covariates.any(|column| column.labels.len() > MOST_UNBINNED && column.measurements().is_some());
        // A column can have too many groups to test them all, and then only the chosen ones are offered.
        let all = Grouping::new(study, &Design { test: None, all_pairs: false, ..design });
        let offered = all.map_or_else(|_| cohort.grouping.groups.clone(), |all| all.groups);
        Ok(Outline { grouping: cohort.grouping, offered, has_bins, question }.into_ts()?)
    }

    /// The features that can be divided by, best first: those of the analysed ranks, then the table's others.
    pub fn denominators(&self, spec: Ts<Spec>, most: Option<usize>) -> Fallible<Vec<Ts<Named>>> {
        let study = self.study()?;
        let most = most.unwrap_or(usize::MAX);
        let analysed = prepare::ranks(study, spec.to_rust()?.preparation.rank)?;
        let mut ranks = study.taxonomy.default_ranks();
        ranks.retain(|rank| !analysed.contains(rank));
        ranks.extend(analysed);
        let mut seen = std::collections::HashSet::new();
        let features = ranks.into_iter().rev().flat_map(|rank| prepare::denominators(study, &[rank], most));
        let features = features.filter(|feature| seen.insert(feature.name.clone())).take(most);
        each_to_ts(
            features.map(|feature| Named { label: feature.short_name(), name: feature.name }).collect(),
        )
    }
}

#[derive(serde::Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// The groups and contrasts that the analysis will have, with the reference first.
    grouping: Grouping,
    /// All the groups that the subset leaves.
    offered: Vec<String>,
    /// Whether a covariate has so many measurements that its strata would be bins.
    has_bins: bool,
    /// This is present if a column suggests that samples belong together, whether or not that has been answered.
    question: Option<Question>,
}

#[derive(serde::Serialize, Tsify)]
pub struct Named {
    name: String,
    label: String,
}
