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
    samples: usize,
    /// What is added to the log of a draw, for each instance and in it for each sample.
    offsets: Vec<f64>,
}

impl<'a> Instances<'a> {
    pub fn new(fit: &'a Fit<'a, Options>, matrix: &ModelMatrix, progress: &dyn Fn(usize)) -> Self {
        let (samples, size) = (matrix.samples(), matrix.samples() * fit.options.instances as usize);
        let mut instances = Self { fit, samples, offsets: Vec::new() };
        let (mut offsets, mut products, mut totals) = (vec![0.0; size], vec![1.0; size], vec![0.0; size]);
        for feature in 0..fit.features() {
            let draws = instances.draws(feature).0;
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
            offsets = totals
                .iter()
                .zip(loads.iter().cycle())
                .map(|(total, load)| (load / total).log2() + noise())
                .collect();
        } else {
            for mut column in matrix.columns[matrix.reported.clone()].iter().cloned() {
                let (least, most) =
                    column.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), &value| {
                        (least.min(value), most.max(value))
                    });
                if column.iter().all(|&value| value == least || value == most) {
                    column.iter_mut().for_each(|value| *value = f64::from(*value == most));
                } else {
                    standardise(&mut column);
                }
                offsets.chunks_mut(samples).for_each(|instance| add_scaled(instance, noise(), &column));
            }
        }
        instances.offsets = offsets;
        instances
    }

    /// Gamma variates, which a division by their sum makes Dirichlet. The stream goes on from them.
    fn draws(&self, feature: usize) -> (Vec<f64>, Stream) {
        let mut random = stream(self.fit.criteria.seed, Purpose::Instances, feature as u64);
        let mut draws = vec![0.0; self.samples * self.fit.options.instances as usize];
        for (sample, count) in self.fit.counts.dense_row(feature).into_iter().enumerate() {
            let own = draws[sample..].iter_mut().step_by(self.samples);
            match Gamma::new(count + PRIOR, 1.0) {
                Ok(gamma) if count > 0.0 => own.for_each(|draw| *draw = gamma.sample(&mut random)),
                // Half a squared normal has the shape one half, at a fraction of the cost.
                _ => own.for_each(|draw| {
                    *draw = random.sample::<f64, _>(StandardNormal).powi(2) / 2.0 + LEAST_DRAW
                }),
            }
        }
        (draws, random)
    }

    /// In log2 units, instance by instance.
    pub fn of(&self, feature: usize) -> (Vec<f64>, Stream) {
        let (mut draws, random) = self.draws(feature);
        draws.iter_mut().zip(&self.offsets).for_each(|(draw, offset)| *draw = draw.log2() + offset);
        (draws, random)
    }
}
