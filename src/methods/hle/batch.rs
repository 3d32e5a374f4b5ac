//! What is worked out for one batch of features, on any worker.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::parts::{PartEstimator, Parts};
use crate::methods::{ChanceTally, Criteria};
use crate::prepare::Values;
use crate::stats::hodges_lehmann::{Rule, Signs};
use crate::stats::verdict::{Chance, Evidence, Measure, Scorer, Shuffles};
use crate::stats::weighted::WeightedSubjects;
use crate::stats::{Direction, FeatureResult, Layout, Observed, Tester, ValueKind, shuffle};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub contrast: usize,
    pub layout: Layout,
    pub kind: ValueKind,
    /// How many features the whole contrast has, which decides the number of shuffles.
    pub features: usize,
    /// Whether the samples are compared with each subject weighing the same, in place of the subjects' means.
    pub weighs_subjects: bool,
    pub shuffles_labels: bool,
    pub criteria: Criteria,
}

#[derive(Serialize, Deserialize)]
pub struct Output {
    contrast: usize,
    pub weighs_subjects: bool,
    pub features: Vec<Tested>,
    pub shuffled: Option<Shuffled>,
}

/// What was worked out for one feature.
#[derive(Serialize, Deserialize)]
pub struct Tested {
    /// The smallest alpha at which its interval excludes zero.
    pub p: f64,
    pub leaning: Direction,
    /// This is None if only the markers were wanted, and so are the parts.
    pub result: Option<FeatureResult>,
    pub parts: Option<Parts>,
}

/// The features' evidence under the true labels, and what the shuffles made of the same features.
#[derive(Serialize, Deserialize)]
pub struct Shuffled {
    pub evidence: Vec<Evidence>,
    pub chance: Chance,
    /// No data of these group sizes could give a lower q.
    pub smallest_q: f64,
}

/// How the intervals of one contrast are found.
enum Intervals {
    OfUnits(Tester),
    OfWeightedSamples(WeightedSubjects),
}

impl Intervals {
    fn rule(&self) -> &Rule {
        match self {
            Self::OfUnits(tester) => &tester.rule,
            Self::OfWeightedSamples(subjects) => &subjects.rule,
        }
    }
}

impl Step {
    pub fn run(&self, values: &Values) -> Output {
        let confidence = self.criteria.confidence;
        let intervals = match self.weighs_subjects {
            true => Intervals::OfWeightedSamples(WeightedSubjects::new(&self.layout, values.unit_sizes(), confidence)),
            false => Intervals::OfUnits(Tester::new(&self.layout, self.kind, confidence)),
        };
        let estimator = PartEstimator::new(&self.layout, values.unit_sizes(), self.kind, confidence);
        let shuffles = self.shuffles_labels.then(|| self.shuffles(values.unit_sizes()));
        let mut scorer = shuffles.as_deref().map(|shuffles| Scorer::new(shuffles, self.measure()));

        let mut features = Vec::new();
        let mut evidence = Vec::new();
        for row in 0..values.features() {
            let by_sample = values.by_sample(row);
            let (signs, result) = self.test(&intervals, values, &by_sample);
            let its_evidence = scorer.as_mut().map(|scorer| scorer.score(&by_sample.places, &by_sample.values, &by_sample.present));
            let parts = result.as_ref().zip(its_evidence).map(|(result, evidence)| estimator.parts(&by_sample, result, &evidence));
            let leaning = Direction::of(signs.lead());
            features.push(Tested { p: intervals.rule().p_value(signs), leaning, result, parts });
            evidence.extend(its_evidence);
        }
        let smallest_q = shuffles.as_ref().map_or(1.0, |shuffles| shuffles.smallest_q(self.features));
        let shuffled = scorer.map(|scorer| Shuffled { evidence, chance: scorer.finish(), smallest_q });
        Output { contrast: self.contrast, weighs_subjects: self.weighs_subjects, features, shuffled }
    }

    fn test(&self, intervals: &Intervals, values: &Values, by_sample: &Observed) -> (Signs, Option<FeatureResult>) {
        let wants_effects = !self.criteria.only_markers;
        match intervals {
            Intervals::OfWeightedSamples(subjects) => {
                let (strata, signs) = subjects.strata(by_sample);
                (signs, wants_effects.then(|| FeatureResult::of_intervals(&subjects.rule, &strata, signs, self.kind)))
            }
            Intervals::OfUnits(tester) => {
                let means = values.means(by_sample);
                let observed = means.as_ref().unwrap_or(by_sample);
                let result = wants_effects.then(|| tester.run(observed));
                (result.as_ref().map_or_else(|| tester.signs(observed), |result| result.signs), result)
            }
        }
    }

    fn measure(&self) -> Measure {
        match self.kind {
            ValueKind::Counts | ValueKind::Amounts => Measure::Amounts,
            ValueKind::LogRatios => Measure::Logs,
            ValueKind::Signed => Measure::Signed,
        }
    }

    /// Drawing the shuffles takes about as long as scoring a batch, so each worker keeps its last ones for the next.
    fn shuffles(&self, unit_sizes: &[u32]) -> Rc<Shuffles> {
        type Drawn = (Step, Vec<u32>, Rc<Shuffles>);
        thread_local!(static LAST: RefCell<Option<Drawn>> = const { RefCell::new(None) });
        LAST.with_borrow_mut(|last| {
            last.take_if(|(step, sizes, _)| step != self || sizes != unit_sizes);
            let draw = || Rc::new(Shuffles::new(&self.layout, unit_sizes, self.features, self.criteria.seed));
            last.get_or_insert_with(|| (self.clone(), unit_sizes.to_vec(), draw())).2.clone()
        })
    }

    /// How many of the features' intervals would exclude zero under each of some shuffles.
    pub fn count_intervals_by_chance(&self, values: &Values) -> ChanceTally {
        let rule = self.layout.rule(self.criteria.confidence);
        let shuffles = shuffle::Shuffles::new(&self.layout, self.criteria.seed);
        let mut markers = [0; shuffle::SHUFFLES];
        for observed in (0..values.features()).map(|row| values.feature(row)) {
            shuffles.tally(&observed.places, &observed.values, &rule, &mut markers);
        }
        ChanceTally { contrast: self.contrast, first_shuffle: 0, markers: markers.to_vec() }
    }
}

impl Output {
    /// Joins the batches of each contrast into one output. They must come in the plan's order.
    pub fn joined(batches: Vec<Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for batch in batches {
            let Some(whole) = joined.last_mut().filter(|whole| whole.contrast == batch.contrast) else {
                joined.push(batch);
                continue;
            };
            whole.features.extend(batch.features);
            if let (Some(whole), Some(batch)) = (&mut whole.shuffled, batch.shuffled) {
                whole.evidence.extend(batch.evidence);
                whole.chance.merge(&batch.chance);
            }
        }
        joined
    }
}
