//! Equalising depth. A group that was sequenced deeper shows more rare features, which every test
//! would take for a difference.

use serde::{Deserialize, Serialize};

use super::composition::{Composition, library_sizes};
use super::relative::{self, Shares};
use super::selection::Selection;
use super::{PrepareError, Rarefy, rarefy};
use crate::numeric::random::{Purpose, key_of, stream};
use crate::numeric::text::grouped;
use crate::stats::Groups;
use crate::stats::rank_tests::{ExactMannWhitney, Ranking};
use crate::study::{Kind, Sparse, Study};

/// Depth differs between the groups when its test gives a p-value below this.
const DIFFERS_BELOW: f64 = 0.1;

/// What was done about depth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Equalised {
    NotAsked,
    /// Depth differs, and was left so on request.
    Unequal,
    NotNeeded,
    Rarefied {
        depth: f64,
    },
    /// Shares below this were set to zero.
    Floored {
        floor: f64,
    },
}

/// Leaves out empty samples, then equalises depth as asked.
pub fn equalise(
    study: &Study,
    selection: &mut Selection,
    compositions: &mut [Composition],
    asked: Rarefy,
    seed: u32,
) -> Result<Equalised, PrepareError> {
    let sizes = library_sizes(compositions);
    let mut sizes = drop_shallow(study, selection, compositions, &sizes, f64::MIN_POSITIVE, "have no reads")?;
    let by_group =
        |values: &[f64]| Groups::new(&values[..selection.test.len()], &values[selection.test.len()..]);
    let shares = (study.kind != Kind::Counts).then(|| Shares::new(study, &selection.samples()));
    let measure = by_group(&shares.as_ref().map_or_else(|| sizes.clone(), Shares::smallest));
    let differs =
        Ranking::of(&measure).mann_whitney(&ExactMannWhitney::default()).is_ok_and(|p| p < DIFFERS_BELOW);
    match asked {
        Rarefy::None => return Ok(if differs { Equalised::Unequal } else { Equalised::NotAsked }),
        Rarefy::Auto if !differs => return Ok(Equalised::NotNeeded),
        _ => {}
    }
    if let Some(shares) = shares {
        // A floor leaves false findings where samples vary little, so the reads are rarefied if they can be told.
        sizes = match (shares.reads(), asked) {
            (Some(reads), _) => reads,
            (None, Rarefy::Auto) => {
                return Ok(Equalised::Floored {
                    floor: relative::apply_floor(compositions, study.kind, &measure),
                });
            }
            (None, _) => return Err(PrepareError::RarefyNeedsCounts),
        };
    }
    let depth = if let Rarefy::Depth(depth) = asked { depth } else { best_depth(&by_group(&sizes)) };
    let reason = format!("have fewer than {} reads", grouped(depth));
    let sizes = drop_shallow(study, selection, compositions, &sizes, depth, &reason)?;
    let depths = vec![depth; sizes.len()];
    let rarefy = |compositions: &mut [Composition]| {
        thin(study, &selection.samples(), compositions, [&sizes, &depths], seed)
    };
    match study.kind {
        Kind::Counts => rarefy(compositions),
        kind => relative::as_counts(compositions, kind, [&sizes, &depths], rarefy),
    }
    Ok(Equalised::Rarefied { depth })
}

/// Returns the sizes of the samples that stay.
fn drop_shallow(
    study: &Study,
    selection: &mut Selection,
    compositions: &mut [Composition],
    sizes: &[f64],
    least: f64,
    reason: &str,
) -> Result<Vec<f64>, PrepareError> {
    let kept = selection.retain(study, reason, |place| sizes[place] >= least)?;
    compositions.iter_mut().for_each(|composition| composition.keep_samples(&kept));
    Ok(kept.into_iter().map(|place| sizes[place]).collect())
}

/// The depth that retains the most reads while keeping at least 90% of each group.
fn best_depth(groups: &Groups) -> f64 {
    let both = [&groups.test, &groups.reference];
    let deepest = both.iter().map(|sizes| sizes.nth(sizes.len() / 10)).fold(f64::INFINITY, f64::min);
    let retained = |depth: f64| {
        depth * both.iter().map(|sizes| sizes.len() - sizes.count_at_most(depth - 1.0)).sum::<usize>() as f64
    };
    let candidates =
        both.iter().flat_map(|sizes| sizes.distinct()).copied().filter(|&depth| depth <= deepest);
    candidates.max_by(|&a, &b| retained(a).total_cmp(&retained(b)).then(b.total_cmp(&a))).unwrap_or(deepest)
}

/// Rarefies each sample to its depth. Every rank of a sample is thinned by the same fraction.
fn thin(
    study: &Study,
    samples: &[usize],
    compositions: &mut [Composition],
    [sizes, depths]: [&[f64]; 2],
    seed: u32,
) {
    for composition in compositions {
        let by_sample = composition.values.transposed();
        let mut thinned = Sparse::new(by_sample.width());
        for (place, total) in composition.totals.iter_mut().enumerate() {
            let key = key_of(&study.table.samples[samples[place]]).wrapping_add(composition.rank as u64);
            *total = (depths[place] * (*total / sizes[place])).round().min(*total);
            let (features, counts) = by_sample.row(place);
            let kept = rarefy::subsample(counts, *total as u64, &mut stream(seed, Purpose::Rarefy, key));
            thinned.push_row(features.iter().copied().zip(kept.into_iter().map(|count| count as f64)));
        }
        composition.values = thinned.transposed();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_gives_up_a_shallow_tenth_only_for_more_reads() {
        let sizes = |shallowest: f64| [vec![shallowest], vec![1000.0; 9]].concat();
        assert_eq!(best_depth(&Groups::new(&sizes(10.0), &[5000.0; 10])), 1000.0);
        assert_eq!(best_depth(&Groups::new(&sizes(990.0), &[5000.0; 10])), 990.0);
        assert_eq!(best_depth(&Groups::new(&sizes(10.0)[..9], &[5000.0; 10])), 10.0);
    }
}
