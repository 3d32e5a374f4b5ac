//! Rediscovery: how many of a method's markers it finds again in fewer samples.

use std::sync::Arc;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{Caller, Direction, Nature, Plan, Report, Spec, Tester};
use crate::models::{Fit, Method};
use crate::numeric::random::{Purpose, stream};
use crate::prepare::{Feature, Outline, PrepareError, Prepared, Values};
use crate::stats::Layout;
use crate::stats::adjust::Adjustment;
use crate::study::{Note, Study};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Subsets {
    pub callers: Vec<Caller>,
    /// Samples, subjects or pairs a group. By default up to four that the study allows.
    pub sizes: Vec<usize>,
    /// At each size.
    pub runs: usize,
}

/// For each size, the share of subsets in which each feature was a marker again; NaN if it never was one.
pub type Rates = Vec<(usize, Arc<[f64]>)>;

#[derive(Serialize, Deserialize)]
pub struct Rediscovery {
    pub spec: Spec,
    pub subsets: Subsets,
    /// The subsets are drawn from its layout.
    pub outline: Outline,
    pub notes: Vec<Note>,
    values: Vec<Values>,
    models: Vec<Model>,
}

#[derive(Serialize, Deserialize)]
struct Model {
    spec: Spec,
    features: Vec<Feature>,
    /// In the study, ascending.
    samples: Vec<usize>,
    fits: Vec<Fit>,
}

/// A marker as one number: its index, counted from 1, signed by its direction.
fn call(feature: usize, effect: f64) -> f64 {
    (feature + 1) as f64 * if Direction::of(effect) == Direction::Test { 1.0 } else { -1.0 }
}

pub fn called_feature(call: f64) -> usize {
    call.abs() as usize - 1
}

/// Sizes a group below `most`: the paper's, or else fractions of it.
pub fn usual_sizes(most: usize) -> Vec<usize> {
    let mut sizes: Vec<usize> =
        if most > 60 { vec![15, 25, 50, 100] } else { [4, 6, 8].map(|tenths| most * tenths / 10).into() };
    sizes.retain(|&size| 2 <= size && size < most);
    sizes.dedup();
    sizes
}

impl Rediscovery {
    /// A method that cannot serve the study is passed over with a note.
    ///
    /// # Errors
    /// Fails if there are several contrasts, a size is too large, or no method is left.
    pub fn new(study: &Study, spec: &Spec, mut subsets: Subsets) -> Result<Self, PrepareError> {
        let Prepared { outline, values } =
            super::only_contrast(study, &Spec { method: Method::Hle, ..spec.clone() })?;
        let most = outline.layout.sizes().into_iter().min().unwrap_or(0);
        if subsets.sizes.is_empty() {
            subsets.sizes = usual_sizes(most);
        }
        subsets.sizes.sort_unstable();
        subsets.sizes.dedup();
        if subsets.sizes.is_empty() || subsets.sizes.iter().any(|size| !(2..=most).contains(size)) {
            return Err(PrepareError::SubsetSize(most));
        } else if !(1..=1000).contains(&subsets.runs) || subsets.callers.is_empty() {
            return Err(PrepareError::OutOfRange(
                "rediscovery takes at least one method, and 1 to 1,000 subsets",
            ));
        }
        let (mut models, mut refusals): (Vec<Model>, Vec<PrepareError>) = (Vec::new(), Vec::new());
        subsets.callers.retain(|caller| {
            let spec = caller.spec(spec);
            let is_known = caller.method == Method::Hle || models.iter().any(|model| model.spec == spec);
            is_known
                || Model::new(study, spec)
                    .map(|model| models.push(model))
                    .map_err(|error| refusals.push(error))
                    .is_ok()
        });
        if subsets.callers.is_empty() {
            return Err(refusals.remove(0));
        }
        let mut notes: Vec<Note> = refusals.iter().map(|error| Note::warning(error.to_string())).collect();
        notes.dedup();
        Ok(Self { spec: spec.clone(), subsets, outline, notes, values, models })
    }

    /// The first is the whole study. The sizes then take turns, so that every curve fills in at once.
    pub fn pieces(&self) -> usize {
        1 + self.subsets.sizes.len() * self.subsets.runs
    }

    /// Forgets the values, and keeps what it takes to score the pieces.
    pub fn lighten(&mut self) {
        (self.values, self.outline.filtered) = (Vec::new(), Vec::new());
        self.models.iter_mut().for_each(|model| model.fits.clear());
    }

    pub fn features_of(&self, caller: Caller) -> &[Feature] {
        self.models
            .iter()
            .find(|model| model.spec == caller.spec(&self.spec))
            .map_or(&self.outline.features, |model| &model.features)
    }

    /// For each caller, its markers.
    pub fn run(&self, piece: usize) -> Vec<Vec<f64>> {
        let (places, layout) = match piece.checked_sub(1) {
            None => ((0..self.outline.layout.size()).collect(), self.outline.layout.clone()),
            Some(subset) => self.draw(
                self.subsets.sizes[subset % self.subsets.sizes.len()],
                subset / self.subsets.sizes.len(),
            ),
        };
        let mut renumbered = vec![None; self.outline.layout.size()];
        places.iter().zip(0..).for_each(|(&place, new)| renumbered[place] = Some(new));
        let tester = Tester::new(&layout, Nature::of(&self.outline), self.spec.confidence);
        let features = self
            .values
            .iter()
            .flat_map(|values| (0..values.features()).map(|row| values.feature_among(row, &renumbered)));
        let signs = features.map(|observed| tester.signs(&observed));
        let (p_values, leads): (Vec<f64>, Vec<f64>) = signs
            .map(|signs| (tester.rule.p_value(signs), signs.positive as f64 - signs.negative as f64))
            .unzip();

        let fit = |model: &Model| {
            let mut columns: Vec<usize> = places
                .iter()
                .filter_map(|&place| model.samples.binary_search(&self.outline.members[place].sample).ok())
                .collect();
            columns.sort_unstable();
            let outcomes: Vec<_> = model
                .fits
                .iter()
                .map(|fit| {
                    super::Outcome::of(&if piece == 0 { fit.clone() } else { fit.among(&columns) }, &|_| ())
                })
                .collect();
            super::Outcome::estimates(&outcomes, &model.spec, &self.outline.contrast.test)
        };
        let fitted: Vec<_> = self.models.iter().map(fit).collect();
        let markers = |caller: &Caller| -> Vec<f64> {
            let alpha = 1.0 - caller.confidence.unwrap_or(self.spec.confidence);
            if let Some(model) = self.models.iter().position(|model| model.spec == caller.spec(&self.spec)) {
                let (estimates, usual) = &fitted[model];
                let found = estimates
                    .iter()
                    .enumerate()
                    .filter(|(_, estimate)| estimate.is_marker(alpha, caller.adjustment.unwrap_or(*usual)));
                return found.map(|(feature, estimate)| call(feature, estimate.lfc)).collect();
            }
            let adjusted = caller.adjustment.unwrap_or(Adjustment::None).apply(p_values.clone());
            (0..leads.len())
                .filter(|&feature| adjusted[feature] <= alpha)
                .map(|feature| call(feature, leads[feature]))
                .collect()
        };
        self.subsets.callers.iter().map(markers).collect()
    }

    /// Places of the layout, ascending, and the layout that they make. Strata left with one group are dropped.
    fn draw(&self, size: usize, run: usize) -> (Vec<usize>, Layout) {
        let (layout, random) = (
            &self.outline.layout,
            &mut stream(self.spec.seed, Purpose::Subsets, (size as u64) << 32 | run as u64),
        );
        let [tests, references] = layout.sizes();
        let mut some_of = |places: std::ops::Range<usize>| {
            let mut drawn = places.collect::<Vec<_>>().partial_shuffle(random, size).0.to_vec();
            drawn.sort_unstable();
            drawn
        };
        let test = some_of(0..tests);
        if layout.is_paired() {
            return (
                test.iter().copied().chain(test.iter().map(|place| place + tests)).collect(),
                Layout::Pairs(size),
            );
        }
        let drawn = [test, some_of(tests..tests + references)];
        let within = |block: [std::ops::Range<usize>; 2]| {
            [0, 1].map(|group| {
                drawn[group].iter().copied().filter(|place| block[group].contains(place)).collect::<Vec<_>>()
            })
        };
        let strata: Vec<[Vec<usize>; 2]> = layout
            .blocks()
            .into_iter()
            .map(within)
            .filter(|groups| !groups.iter().any(Vec::is_empty))
            .collect();
        let places = [0, 1]
            .into_iter()
            .flat_map(|group| strata.iter().flat_map(move |groups| groups[group].clone()))
            .collect();
        (places, Layout::Strata(strata.iter().map(|groups| groups.each_ref().map(Vec::len)).collect()))
    }

    /// The markers that a caller found in each finished subset of one size.
    pub fn found<'a>(
        &self,
        done: &'a [Vec<Vec<f64>>],
        caller: usize,
        size: usize,
    ) -> impl Iterator<Item = &'a Vec<f64>> + Clone {
        done.iter()
            .skip(1 + size)
            .step_by(self.subsets.sizes.len())
            .filter_map(move |piece| piece.get(caller))
    }

    /// Gives a report the rates of its own rule, if that was tried on the same features.
    pub fn share_rates(&self, done: &[Vec<Vec<f64>>], report: &Report) {
        let is_own = |caller: &Caller| {
            caller.label(&self.spec) == report.caller().label(&report.spec)
                && self.features_of(*caller) == report.outline.features
        };
        if let (Some(caller), Ok(mut rates)) =
            (self.subsets.callers.iter().position(is_own), report.rediscovered.lock())
        {
            *rates = self.rates(done, caller);
        }
    }

    pub fn rates(&self, done: &[Vec<Vec<f64>>], caller: usize) -> Rates {
        let at_size = |(index, &size): (usize, &usize)| {
            let mut rates = vec![f64::NAN; self.features_of(self.subsets.callers[caller]).len()];
            let subsets = self.found(done, caller, index);
            for &marker in done[0].get(caller).into_iter().flatten() {
                rates[called_feature(marker)] = subsets.clone().filter(|found| has(found, marker)).count()
                    as f64
                    / subsets.clone().count() as f64;
            }
            (size, rates.into())
        };
        self.subsets.sizes.iter().enumerate().map(at_size).collect()
    }
}

/// Whether the markers, which ascend by feature, hold this one in this direction.
pub fn has(markers: &[f64], marker: f64) -> bool {
    markers
        .binary_search_by(|own| own.abs().total_cmp(&marker.abs()))
        .is_ok_and(|place| markers[place] == marker)
}

impl Model {
    fn new(study: &Study, spec: Spec) -> Result<Self, PrepareError> {
        let Plan { mut outlines, fits, .. } = Plan::new(study, &spec)?;
        let Outline { features, members, .. } = outlines.remove(0);
        let mut samples: Vec<usize> = members.iter().map(|member| member.sample).collect();
        samples.sort_unstable();
        Ok(Self { spec, features, samples, fits })
    }
}
