//! What the user has chosen to look at. None of it changes a result, and all of it is saved with the analysis.

use serde::{Deserialize, Serialize};

use super::plot::VolcanoForm;
use super::tables::Query;
use crate::design::Contrast;
use crate::diversity::Metric;
use crate::study::Rank;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Views {
    /// The contrast on show. By default, or if the analysis lacks it, that is the first.
    pub contrast: Option<Contrast>,
    /// The selected feature goes by its name, so that it outlasts a change of settings.
    pub feature: Option<String>,
    pub chart: ChartKind,
    pub volcano_form: VolcanoForm,
    /// The ID of the test on the volcano's upward axis. By default it is the one that suits the form.
    pub volcano_test: Option<String>,
    pub log_axis: bool,
    /// The factor of bias that the tipping chart picks out.
    pub bias_factor: f64,
    /// The width of charts in files, in millimetres.
    pub chart_width: f64,
    pub query: Query,
    /// The columns of the page's table that the user turned on or off.
    pub columns: Vec<(String, bool)>,
    pub metric: Metric,
    /// The column that colours an ordination. By default it is the grouping.
    pub colour: Option<String>,
    pub composition_rank: Option<Rank>,
    /// The entries of the comparison of methods that the user turned on or off.
    pub contenders: Vec<(String, bool)>,
    /// The sizes of rediscovery's subsets. If there are none, they are chosen to suit the study.
    pub subset_sizes: Vec<usize>,
    pub subset_runs: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    Volcano,
    Forest,
    Boxes,
    Tipping,
}

impl Default for Views {
    fn default() -> Self {
        Self {
            contrast: None,
            feature: None,
            chart: ChartKind::Volcano,
            volcano_form: VolcanoForm::Effect,
            volcano_test: None,
            log_axis: true,
            bias_factor: 2.0,
            chart_width: 180.0,
            query: Query::default(),
            columns: Vec::new(),
            metric: Metric::Braycurtis,
            colour: None,
            composition_rank: None,
            contenders: Vec::new(),
            subset_sizes: Vec::new(),
            subset_runs: 50,
        }
    }
}
