//! Rediscovery: how many of a method's markers it finds again in fewer samples.

use std::ops::Range;
use std::sync::Arc;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{Contender, Report, Spec};
use crate::design::{Grouping, Refusal};
use crate::methods::{Criteria, Findings};
use crate::numeric::random::{Purpose, stream};
use crate::prepare::{ContrastValues, Dataset, Feature, Needs, Prepared, PreparedContrast};
use crate::stats::{Direction, Layout};
use crate::study::Study;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Subsets {
    pub contenders: Vec<Contender>,
    /// Samples, subjects or pairs a group. By default there are up to four sizes that the study allows.
    pub sizes: Vec<usize>,
    /// How many subsets are drawn at each size.
    pub runs: usize,
}

/// For each size, the share of subsets in which each feature was a marker again, or NaN if it never was one.
pub type Rates = Vec<(usize, Arc<[f64]>)>;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub feature: usize,
    pub direction: Direction,
}

/// The markers of each contender in one set of samples, ascending by feature.
pub type MarkersByContender = Vec<Vec<Marker>>;

#[derive(Serialize, Deserialize)]
pub struct Rediscovery {
    pub spec: Spec,
    /// It holds only the contenders whose method can serve the study.
    pub subsets: Subsets,
    /// Why the other methods cannot.
    pub refusals: Vec<Refusal>,
    /// The subsets are drawn from the places of this layout.
    layout: Layout,
    /// The first sample of each of those places.
    samples: Vec<usize>,
    analyses: Vec<PreparedAnalysis>,
}

/// The whole study, as one method needs it.
#[derive(Serialize, Deserialize)]
struct PreparedAnalysis {
    spec: Spec,
    contrasts: Vec<PreparedContrast>,
    data: Dataset,
}

/// Sizes a group below `most`, which are the paper's if they fit and otherwise fractions of it.
pub fn usual_sizes(most: usize) -> Vec<usize> {
    let mut sizes: Vec<usize> =
        if most > 60 { vec![15, 25, 50, 100] } else { [4, 6, 8].map(|tenths| most * tenths / 10).into() };
    sizes.retain(|&size| 2 <= size && size < most);
    sizes.dedup();
    sizes
}

impl Rediscovery {
    /// # Errors
    /// Fails if there are several contrasts, a size is too large, or no method can serve the study.
    pub fn new(study: &Study, spec: &Spec, mut subsets: Subsets) -> Result<Self, Refusal> {
        Grouping::new(study, &spec.design)?.only_contrast()?;
        let PreparedContrast { layout, cohort, .. } =
            spec.prepare_for(study, &Needs::ScaledValues)?.contrasts.remove(0);
        let most = layout.sizes().into_iter().min().unwrap_or(0);
        if subsets.sizes.is_empty() {
            subsets.sizes = usual_sizes(most);
        }
        subsets.sizes.sort_unstable();
        subsets.sizes.dedup();
        if subsets.sizes.is_empty() || subsets.sizes.iter().any(|size| !(2..=most).contains(size)) {
            return Err(Refusal::SubsetSize(most));
        }
        let is_in_range = (1..=1000).contains(&subsets.runs) && !subsets.contenders.is_empty();
        Refusal::unless([(is_in_range, "rediscovery takes at least one method, and 1 to 1,000 subsets")])?;

        let mut analyses: Vec<PreparedAnalysis> = Vec::new();
        let mut refusals = Vec::new();
        for wanted in Contender::specs(&subsets.contenders, spec) {
            match PreparedAnalysis::new(study, wanted) {
                Ok(analysis) => analyses.push(analysis),
                Err(refusal) => refusals.push(refusal),
            }
        }
        subsets.contenders.retain(|contender| analyses.iter().any(|own| own.spec == contender.spec(spec)));
        if subsets.contenders.is_empty() {
            return Err(refusals.remove(0));
        }
        let samples = cohort.units().map(|unit| unit[0].sample).collect();
        Ok(Self { spec: spec.clone(), subsets, refusals, layout, samples, analyses })
    }

    /// The first piece is the whole study. The sizes then take turns, so that every curve fills in at once.
    pub fn pieces(&self) -> usize {
        1 + self.subsets.sizes.len() * self.subsets.runs
    }

    /// Forgets the values, and keeps what it takes to score the pieces.
    pub fn drop_inputs(&mut self) {
        for analysis in &mut self.analyses {
            analysis.data = Dataset { contrasts: Vec::new(), counts: None };
            analysis.contrasts[0].features.filtered = Vec::new();
        }
    }

    fn analysis_of(&self, contender: &Contender) -> usize {
        let spec = contender.spec(&self.spec);
        self.analyses.iter().position(|analysis| analysis.spec == spec).unwrap_or(0)
    }

    pub fn features_of(&self, contender: &Contender) -> &[Feature] {
        &self.analyses[self.analysis_of(contender)].contrasts[0].features.tested
    }

    pub fn run(&self, piece: usize) -> MarkersByContender {
        let sizes = &self.subsets.sizes;
        let subset =
            piece.checked_sub(1).map(|subset| self.draw(sizes[subset % sizes.len()], subset / sizes.len()));
        let analyse = |analysis: &PreparedAnalysis| match &subset {
            None => analysis.findings(&analysis.data),
            Some((places, _)) if places.is_empty() => None,
            Some((places, layout)) => analysis.findings(&self.among(&analysis.data, places, layout)),
        };
        let findings: Vec<Option<Findings>> = self.analyses.iter().map(analyse).collect();
        let markers = |contender: &Contender| {
            let Some(findings) = &findings[self.analysis_of(contender)] else { return Vec::new() };
            let rule = contender.rule(findings);
            let marker = |feature| Some(Marker { feature, direction: findings.direction_by(rule, feature)? });
            (0..findings.features.len()).filter_map(marker).collect()
        };
        self.subsets.contenders.iter().map(markers).collect()
    }

    fn among(&self, data: &Dataset, places: &[usize], layout: &Layout) -> Dataset {
        if let Some(counts) = &data.counts {
            let samples: Vec<usize> = places.iter().map(|&place| self.samples[place]).collect();
            return Dataset { contrasts: Vec::new(), counts: Some(counts.among(&samples)) };
        }
        let ContrastValues { kind, batches, .. } = &data.contrasts[0];
        let batches = batches.iter().map(|values| Arc::new(values.among(places))).collect();
        Dataset {
            contrasts: vec![ContrastValues { layout: layout.clone(), kind: *kind, batches }],
            counts: None,
        }
    }

    /// Draws ascending places of the layout, and gives the layout that they make. A stratum left with one group is dropped.
    fn draw(&self, size: usize, run: usize) -> (Vec<usize>, Layout) {
        let random = &mut stream(self.spec.seed, Purpose::Subsets, (size as u64) << 32 | run as u64);
        let [tests, references] = self.layout.sizes();
        let mut some_of = |places: Range<usize>| {
            let mut drawn = places.collect::<Vec<_>>().partial_shuffle(random, size).0.to_vec();
            drawn.sort_unstable();
            drawn
        };
        let test = some_of(0..tests);
        if self.layout.is_paired() {
            let partners = test.iter().map(|place| place + tests);
            return (test.iter().copied().chain(partners).collect(), Layout::Pairs(size));
        }
        let drawn = [test, some_of(tests..tests + references)];
        let within = |block: [Range<usize>; 2]| {
            [0, 1].map(|group| {
                drawn[group].iter().copied().filter(|place| block[group].contains(place)).collect::<Vec<_>>()
            })
        };
        let mut strata: Vec<[Vec<usize>; 2]> = self.layout.blocks().into_iter().map(within).collect();
        strata.retain(|groups| !groups.iter().any(Vec::is_empty));
        let places =
            [0, 1].into_iter().flat_map(|group| strata.iter().flat_map(move |groups| groups[group].clone()));
        (
            places.collect(),
            Layout::Strata(strata.iter().map(|groups| groups.each_ref().map(Vec::len)).collect()),
        )
    }

    /// The markers that a contender found in each finished subset of one size. Both go by their places.
    pub fn found<'a>(
        &self,
        done: &'a [Option<MarkersByContender>],
        contender: usize,
        size: usize,
    ) -> impl Iterator<Item = &'a Vec<Marker>> + Clone {
        done.iter()
            .skip(1 + size)
            .step_by(self.subsets.sizes.len())
            .flatten()
            .map(move |piece| &piece[contender])
    }

    /// Gives a report the rates of its own rule, if that was tried on the same features.
    pub fn share_rates(&self, done: &[Option<MarkersByContender>], report: &Report) {
        let is_own = |contender: &Contender| {
            contender.is_rule_of(report) && self.features_of(contender) == report.features()
        };
        if let Some(contender) = self.subsets.contenders.iter().position(is_own)
            && let Ok(mut rates) = report.rediscovered.lock()
        {
            *rates = self.rates(done, contender);
        }
    }

    pub fn rates(&self, done: &[Option<MarkersByContender>], contender: usize) -> Rates {
        let at_size = |(place, &size): (usize, &usize)| {
            let mut rates = vec![f64::NAN; self.features_of(&self.subsets.contenders[contender]).len()];
            let subsets = self.found(done, contender, place);
            for marker in done[0].iter().flat_map(|whole| &whole[contender]) {
                let again = subsets.clone().filter(|found| marker.is_among(found)).count();
                rates[marker.feature] = again as f64 / subsets.clone().count() as f64;
            }
            (size, rates.into())
        };
        self.subsets.sizes.iter().enumerate().map(at_size).collect()
    }
}

impl Marker {
    /// Whether some markers, which ascend by feature, hold this one in this direction.
    pub fn is_among(&self, markers: &[Self]) -> bool {
        markers
            .binary_search_by_key(&self.feature, |own| own.feature)
            .is_ok_and(|place| markers[place] == *self)
    }
}

impl PreparedAnalysis {
    fn new(study: &Study, spec: Spec) -> Result<Self, Refusal> {
        let Prepared { contrasts, data } = spec.prepare(study)?;
        spec.method().plan(&data, &spec.options, spec.criteria())?;
        Ok(Self { spec, contrasts, data })
    }

    /// Runs the method on this thread. It finds nothing in a subset that it refuses.
    fn findings(&self, data: &Dataset) -> Option<Findings> {
        let method = self.spec.method();
        let criteria = Criteria { only_markers: true, ..self.spec.criteria() };
        let tasks = method.plan(data, &self.spec.options, criteria).ok()?;
        let estimates = tasks.iter().filter(|task| !task.counts_chance);
        let outputs: Vec<Vec<u8>> =
            estimates.map(|task| method.run(&task.step, &task.values, &|_| ())).collect();
        let outputs: Vec<&[u8]> = outputs.iter().map(Vec::as_slice).collect();
        Some(method.conclude(&self.contrasts, &outputs, &self.spec.options, criteria).remove(0).0)
    }
}
