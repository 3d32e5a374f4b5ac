//! ALDEx2 with scale models (Fernandes and others, 2014; Nixon, Gloor and Silverman, 2025), as in version 1.38.

mod effect;
mod instances;
mod testing;

use self::instances::Instances;
pub use self::testing::Tests;
use super::{Fit, Fitted, ModelError, ModelMatrix};
use crate::numeric::text::significant;
use crate::study::Note;

/// The share of the work that the first pass over the features is.
const FIRST_PASS: f64 = 0.2;

pub(super) fn fit(fit: &Fit, progress: &dyn Fn(f64)) -> Result<Fitted, ModelError> {
    let matrix = ModelMatrix::new(&fit.variables, false)?;
    let done = |feature: usize| feature as f64 / fit.features() as f64;
    let instances = Instances::new(fit, &matrix, &|feature| progress(FIRST_PASS * done(feature)));
    let (mut tests, mut effects) = (Tests::new(&matrix), Vec::new());
    for feature in 0..fit.features() {
        let (values, mut random) = instances.of(feature);
        tests.add(&values);
        effects.extend(matrix.is_two_groups().then(|| effect::sizes(tests.split(&values), &mut random)));
        progress(FIRST_PASS + (1.0 - FIRST_PASS) * done(feature));
    }
    let own_columns =
        tests.own_columns().iter().chain(effect::COLUMNS.iter().filter(|_| matrix.is_two_groups()));
    let (own_columns, mut terms) = (own_columns.map(|&name| name.to_owned()).collect(), tests.finish());
    for (estimate, (between, sizes)) in terms[0].iter_mut().zip(effects) {
        estimate.lfc = between;
        estimate.own.extend(sizes);
    }
    let gamma = significant(fit.settings.gamma, 3);
    let scale = match fit.loads {
        Some(_) => format!("Scale is the measured load, with an error of {gamma} in natural logs."),
        None if fit.settings.gamma > 0.0 => {
            format!("Scale is that of the CLR, with an uncertainty (gamma) of {gamma}.")
        }
        None => "Scale is that of the CLR, taken as certain.".to_owned(),
    };
    let test =
        if matrix.is_two_groups() { "Welch's t-test, and the effect is diff.btw" } else { "a linear model" };
    let note = format!(
        "Each of {} Monte Carlo instances (seed {}) was tested by {test}. {scale}",
        fit.settings.instances, fit.seed
    );
    Ok(Fitted {
        terms: matrix
            .reported
            .clone()
            .zip(terms)
            .map(|(column, estimates)| matrix.term(column, estimates))
            .collect(),
        own_columns,
        notes: vec![Note::info(note)],
    })
}
