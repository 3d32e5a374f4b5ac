//! Draws a study of each design from real samples, with groups assigned at random.

use hlebox::design::{Design, Units};
use hlebox::numeric::random::Stream;
use hlebox::study::{Column, Kind, Metadata, Sparse, Study, Table, Taxonomy};
use rand::seq::IndexedRandom;
use rand_distr::{Binomial, Distribution};

use crate::pools::Pool;

/// An implanted change keeps this share of a feature's reads in the group `b`.
const KEPT: f64 = 0.2;
const SUBJECTS: usize = 20;

#[derive(Clone, Copy)]
pub enum Plan {
    Groups(usize),
    ThreeGroups,
    /// The group `b` has a tenth of its reads.
    Shallow {
        as_shares: bool,
    },
    Pairs,
    /// Two batches differ in a seventh of the features, and hold 70% and 30% of the group `b`.
    Strata,
    /// The subjects of the two groups have so many samples each.
    Repeats([usize; 2]),
}

pub const PLANS: [(&str, Plan); 11] = [
    ("5 a group", Plan::Groups(5)),
    ("10 a group", Plan::Groups(10)),
    ("20 a group", Plan::Groups(20)),
    ("50 a group", Plan::Groups(50)),
    ("Three groups", Plan::ThreeGroups),
    ("Pairs", Plan::Pairs),
    ("Strata", Plan::Strata),
    ("3 samples a subject", Plan::Repeats([3, 3])),
    ("2 against 6 a subject", Plan::Repeats([2, 6])),
    ("Tenfold depth, counts", Plan::Shallow { as_shares: false }),
    ("Tenfold depth, shares", Plan::Shallow { as_shares: true }),
];

struct Sample {
    counts: Vec<u64>,
    group: usize,
    /// Its subject or its batch.
    block: usize,
}

fn thinned(count: u64, kept: f64, stream: &mut Stream) -> u64 {
    if count == 0 { 0 } else { Binomial::new(count, kept).expect("a probability").sample(stream) }
}

/// A seventh of the common features.
pub fn some_features(pool: &Pool, stream: &mut Stream) -> Vec<usize> {
    pool.common.sample(stream, pool.common.len() / 7).copied().collect()
}

impl Sample {
    fn thin(&mut self, features: impl IntoIterator<Item = usize>, kept: f64, stream: &mut Stream) {
        for feature in features {
            self.counts[feature] = thinned(self.counts[feature], kept, stream);
        }
    }
}

impl Plan {
    /// How many samples each subject has in each group.
    fn subjects(self) -> Vec<[usize; 3]> {
        let kinds = match self {
            Self::ThreeGroups => vec![[1, 0, 0], [0, 1, 0], [0, 0, 1]],
            Self::Pairs => vec![[1, 1, 0]],
            Self::Repeats([a, b]) => vec![[a, 0, 0], [0, b, 0]],
            _ => vec![[1, 0, 0], [0, 1, 0]],
        };
        kinds.repeat(if let Self::Groups(size) = self { size } else { SUBJECTS })
    }

    pub fn fits(self, pool: &Pool) -> bool {
        self.subjects().len() <= pool.samples.len()
    }

    fn has_subjects(self) -> bool {
        matches!(self, Self::Pairs | Self::Repeats(_))
    }

    pub fn design(self) -> Design {
        Design {
            group: Some("group".into()),
            reference: Some("a".into()),
            units: if self.has_subjects() { Units::Subjects("block".into()) } else { Units::Samples },
            covariates: matches!(self, Self::Strata).then(|| "block".into()).into_iter().collect(),
            ..Design::default()
        }
    }

    fn samples(self, pool: &Pool, stream: &mut Stream) -> Vec<Sample> {
        let subjects = self.subjects();
        let bases: Vec<&Vec<u64>> = pool.samples.sample(stream, subjects.len()).collect();
        let mut samples = Vec::new();
        for (block, (sizes, base)) in subjects.iter().zip(bases).enumerate() {
            for group in (0..3).flat_map(|group| vec![group; sizes[group]]) {
                let mut counts = base.clone();
                // A subject's samples are alike, since each takes half of the reads of the same real sample.
                if self.has_subjects() {
                    let other = pool.samples.choose(stream).expect("some samples");
                    counts
                        .iter_mut()
                        .zip(other)
                        .for_each(|(own, other)| *own = thinned(*own + other, 0.5, stream));
                }
                samples.push(Sample { counts, group, block });
            }
        }
        samples
    }

    /// Draws a study in which only the features in `changed` differ. A feature is named by its place in the pool.
    pub fn draw(self, pool: &Pool, changed: &[usize], stream: &mut Stream) -> Study {
        let mut samples = self.samples(pool, stream);
        let by_batch = some_features(pool, stream);
        for (place, sample) in samples.iter_mut().enumerate() {
            if sample.group == 1 {
                sample.thin(changed.iter().copied(), KEPT, stream);
            }
            match self {
                Self::Shallow { .. } if sample.group == 1 => sample.thin(0..sample.counts.len(), 0.1, stream),
                Self::Strata => {
                    sample.block = usize::from(place / 2 % 10 < [3, 7][sample.group]);
                    if sample.block == 1 {
                        sample.thin(by_batch.iter().copied(), KEPT, stream);
                    }
                }
                _ => {}
            }
        }
        study_of(&samples, matches!(self, Self::Shallow { as_shares: true }))
    }
}

fn study_of(samples: &[Sample], as_shares: bool) -> Study {
    let features = samples[0].counts.len();
    let mut by_sample = Sparse::new(features);
    for Sample { counts, .. } in samples {
        let total = if as_shares { counts.iter().sum::<u64>() as f64 } else { 1.0 };
        by_sample.push_row(
            (0..)
                .zip(counts)
                .filter(|cell| *cell.1 > 0)
                .map(|(feature, &count)| (feature, count as f64 / total)),
        );
    }
    let names = |count: usize| (0..count).map(|place| format!("{place:06}")).collect();
    let table = Table {
        features: names(features),
        samples: names(samples.len()),
        values: by_sample.into_transposed(),
    };
    let column = |name: &str, label: fn(&Sample) -> String| {
        let labels: Vec<String> = samples.iter().map(label).collect();
        Column::new(name.into(), &labels.iter().map(String::as_str).collect::<Vec<_>>(), &mut Vec::new())
    };
    let columns = vec![
        column("group", |sample| ["a", "b", "c"][sample.group].into()),
        column("block", |sample| format!("block {}", sample.block)),
    ];
    Study {
        kind: if as_shares { Kind::Proportions } else { Kind::Counts },
        taxonomy: Taxonomy::new(&table, Vec::new()),
        metadata: Metadata { columns, described: vec![true; samples.len()] },
        tree: None,
        bias: None,
        table,
    }
}
