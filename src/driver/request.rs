//! What can be asked of a study, and what each request sets going.

use serde::Deserialize;

use super::Plan;
use crate::analysis::rediscovery::{Rediscovery, Subsets};
use crate::analysis::scales::on_each_scale;
use crate::analysis::{Contender, Spec};
use crate::design::{Contrast, Refusal};
use crate::diversity::Metric;
use crate::present::exhibits::diversity::{Beta, Separability, alpha, composition};
use crate::present::exhibits::{Exhibit, calibration, scales};
use crate::simulate::{Planting, Power, Simulation};
use crate::study::{Rank, Study};

/// A view of a study. One that names a contrast is of those two groups alone; without it, the design must have two.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Alpha,
    /// Without metrics, it takes all that the study allows.
    Beta {
        metrics: Vec<Metric>,
        colour: Option<String>,
    },
    Composition {
        rank: Option<Rank>,
    },
    Separability,
    Comparison {
        contrast: Option<Contrast>,
        contenders: Vec<Contender>,
    },
    Rediscovery {
        contrast: Option<Contrast>,
        subsets: Subsets,
    },
    Scales {
        contrast: Option<Contrast>,
        feature: String,
    },
    Efficiencies,
    /// The markers before and after calibration. By default it takes the first contrast.
    Calibration {
        contrast: Option<Contrast>,
    },
    Power(Planting),
    /// The analysis once more on the scale `typical`. Ask for it if `Analysis::awaits_typical`, and hand the finished
    /// job to the analysis with `Job::share_typical`.
    Typical,
}

pub enum Started {
    /// The request was quick enough to answer at once.
    Done(Exhibit),
    Planned(Plan),
}

/// # Errors
/// Fails if the request or the spec does not fit the study.
pub fn start(study: &Study, spec: &Spec, request: Request) -> Result<Started, Refusal> {
    spec.check()?;
    let narrowed = |contrast: Option<Contrast>| spec.narrowed_to(contrast.as_ref());
    let experiment = |experiment| Started::Planned(Plan::of_experiment(experiment));
    Ok(match request {
        Request::Alpha => Started::Done(alpha(study, &spec.community(study)?, spec.confidence)),
        Request::Beta { metrics, colour } => experiment(
            Beta::new(study, spec.community(study)?, &metrics, colour.as_deref(), spec.seed)?.into(),
        ),
        Request::Composition { rank } => Started::Done(composition(study, spec, rank)?),
        Request::Separability => experiment(Separability::new(spec.community(study)?)?.into()),
        Request::Comparison { contrast, contenders } => {
            Started::Planned(Plan::of_comparison(study, spec, contrast.as_ref(), contenders)?)
        }
        Request::Rediscovery { contrast, subsets } => {
            experiment(Rediscovery::new(study, &narrowed(contrast), subsets)?.into())
        }
        Request::Scales { contrast, feature } => Started::Done(scales::side_by_side(
            &on_each_scale(study, &narrowed(contrast), &feature)?,
            spec.confidence,
        )),
        Request::Efficiencies => {
            let bias = study.bias.as_ref().ok_or(Refusal::NoEfficiencies)?;
            Started::Done(calibration::efficiencies(study, bias, spec.confidence, spec.seed))
        }
        Request::Calibration { contrast } => {
            Started::Planned(Plan::of_calibration(study, spec, contrast.as_ref())?)
        }
        Request::Power(planting) => experiment(Power::new(study, spec, planting)?.into()),
        Request::Typical => Started::Planned(Plan::of_typical(study, spec)),
    })
}

/// Starts a simulation, which needs no study.
///
/// # Errors
/// Fails if one of its settings is out of range.
pub fn simulate(simulation: Simulation) -> Result<Started, Refusal> {
    simulation.check()?;
    Ok(Started::Planned(Plan::of_experiment(simulation.into())))
}
