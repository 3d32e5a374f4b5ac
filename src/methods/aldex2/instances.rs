//! Monte Carlo instances of each feature's log abundance.
//!
//! All of them together would not fit in memory. So a first pass keeps only what each sample is divided by,
//! and a feature's draws are made again, from its own stream, when it is tested.

use std::f64::consts::LN_2;

use rand::RngExt;
use rand_distr::{Distribution, Gamma, StandardNormal};

use super::Options;
use crate::methods::linear::{Fit, ModelMatrix};
use crate::numeric::random::{Purpose, Stream, stream};
use crate::numeric::vector::{add_scaled, standardise};

const PRIOR: f64 = 0.5;
const LEAST_DRAW: f64 = 1e-24;
/// So many draws can be multiplied within the range of a float, and then need one log between them.
const FACTORS_PER_LOG: usize = 12;

pub struct Instances<'a> {
    fit: &'a Fit<'a, Options>,
    /// This is added to the log of a draw, for each instance and in it for each sample.
    offsets: Vec<f64>,
}

/// One feature's values, for each instance and in it for each sample.
pub struct Drawn {
    pub values: Vec<f64>,
    /// This is the feature's own stream, which goes on from those draws.
    pub random: Stream,
}

impl<'a> Instances<'a> {
    /// `progress` is told each feature that the first pass has done.
    pub fn new(fit: &'a Fit<'a, Options>, matrix: &ModelMatrix, progress: &dyn Fn(usize)) -> Self {
        let size = matrix.samples() * fit.options.instances as usize;
        let mut offsets = vec![0.0; size];
        let mut products = vec![1.0; size];
        let mut totals = vec![0.0; size];
        for feature in 0..fit.features() {
            let draws = draw(fit, feature).values;
            add_scaled(&mut totals, 1.0, &draws);
            products.iter_mut().zip(draws).for_each(|(product, draw)| *product *= draw);
            if (fit.features() - 1 - feature).is_multiple_of(FACTORS_PER_LOG) {
                for (offset, product) in offsets.iter_mut().zip(&mut products) {
                    *offset -= std::mem::replace(product, 1.0).log2() / fit.features() as f64;
                }
            }
            progress(feature);
        }

        let random = &mut stream(fit.criteria.seed, Purpose::Instances, u64::MAX);
        let mut noise = || fit.options.gamma / LN_2 * random.sample::<f64, _>(StandardNormal);
        if let Some(loads) = fit.loads {
            let with_loads = totals.iter().zip(loads.iter().cycle());
            offsets = with_loads.map(|(total, load)| (load / total).log2() + noise()).collect();
        } else {
            for column in &matrix.columns[matrix.reported.clone()] {
                let column = in_units_of_noise(column);
                for instance in offsets.chunks_mut(matrix.samples()) {
                    add_scaled(instance, noise(), &column);
                }
            }
        }
        Self { fit, offsets }
    }

    /// Gives a feature's values in log2 units.
    pub fn of(&self, feature: usize) -> Drawn {
        let mut drawn = draw(self.fit, feature);
        drawn.values.iter_mut().zip(&self.offsets).for_each(|(draw, offset)| *draw = draw.log2() + offset);
        drawn
    }
}

/// Draws gamma variates, which a division by their sum over the features would make Dirichlet.
fn draw(fit: &Fit<Options>, feature: usize) -> Drawn {
    let samples = fit.counts.width();
    let mut random = stream(fit.criteria.seed, Purpose::Instances, feature as u64);
    let mut values = vec![0.0; samples * fit.options.instances as usize];
    for (sample, count) in fit.counts.dense_row(feature).into_iter().enumerate() {
        let own = values[sample..].iter_mut().step_by(samples);
        match Gamma::new(count + PRIOR, 1.0) {
            Ok(gamma) if count > 0.0 => own.for_each(|draw| *draw = gamma.sample(&mut random)),
            // Half a squared normal has the shape one half, at a fraction of the cost.
            _ => own
                .for_each(|draw| *draw = random.sample::<f64, _>(StandardNormal).powi(2) / 2.0 + LEAST_DRAW),
        }
    }
    Drawn { values, random }
}

/// The scale is uncertain by gamma between the two values of a column, or over one standard deviation of many.
fn in_units_of_noise(column: &[f64]) -> Vec<f64> {
    let least = column.iter().copied().fold(f64::INFINITY, f64::min);
    let most = column.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if column.iter().all(|&value| value == least || value == most) {
        return column.iter().map(|&value| f64::from(value == most)).collect();
    }
    let mut standardised = column.to_vec();
    standardise(&mut standardised);
    standardised
}
