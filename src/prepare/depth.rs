//! Equalising depth. A group that was sequenced deeper shows more rare features, which every test
//! would take for a difference.

use serde::{Deserialize, Serialize};

use super::composition::{Composition, library_sizes};
use super::selection::Selection;
use super::{PrepareError, Rarefy, rarefy};
use crate::numeric::random::{Purpose, key_of, stream};
use crate::numeric::text::grouped;
use crate::stats::Groups;
use crate::stats::rank_tests::{ExactMannWhitney, Ranking};
use crate::study::{Kind, Study};

/// Depth differs between the groups when its test gives a p-value below this.
const DIFFERS_BELOW: f64 = 0.1;
/// A sample with few taxa has a large smallest share at any depth, so the floor stops here.
const HIGHEST_FLOOR: f64 = 0.001;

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
    drop_shallow(study, selection, compositions, f64::MIN_POSITIVE, "have no reads")?;
    let is_counts = study.kind == Kind::Counts;
    let measure =
        if is_counts { library_sizes(compositions) } else { smallest_shares(study, &selection.samples()) };
    let groups = Groups::new(&measure[..selection.test.len()], &measure[selection.test.len()..]);
    let differs =
        Ranking::of(&groups).mann_whitney(&ExactMannWhitney::default()).is_ok_and(|p| p < DIFFERS_BELOW);
    let depth = match asked {
        Rarefy::None => return Ok(if differs { Equalised::Unequal } else { Equalised::NotAsked }),
        Rarefy::Auto if !differs => return Ok(Equalised::NotNeeded),
        Rarefy::Auto if is_counts => best_depth(&groups),
        Rarefy::Auto => {
            let floor = groups.test.quantile(0.9).max(groups.reference.quantile(0.9)).min(HIGHEST_FLOOR);
            compositions.iter_mut().for_each(|composition| apply_floor(composition, study.kind, floor));
            return Ok(Equalised::Floored { floor });
        }
        Rarefy::Depth(depth) if is_counts => depth,
        Rarefy::Depth(_) => return Err(PrepareError::RarefyNeedsCounts),
    };
    drop_shallow(
        study,
        selection,
        compositions,
        depth,
        &format!("have fewer than {} reads", grouped(depth)),
    )?;
    thin(study, &selection.samples(), compositions, |_| depth, seed);
    Ok(Equalised::Rarefied { depth })
}

fn drop_shallow(
    study: &Study,
    selection: &mut Selection,
    compositions: &mut [Composition],
    least: f64,
    reason: &str,
) -> Result<(), PrepareError> {
    let sizes = library_sizes(compositions);
    let kept = selection.retain(study, reason, |place| sizes[place] >= least)?;
    compositions.iter_mut().for_each(|composition| composition.keep_samples(&kept));
    Ok(())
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
    depth_of: impl Fn(usize) -> f64,
    seed: u32,
) {
    let sizes = library_sizes(compositions);
    for composition in compositions {
        let by_sample = composition.values.transposed();
        let mut thinned = crate::study::Sparse::new(by_sample.width());
        for (place, total) in composition.totals.iter_mut().enumerate() {
            let key = key_of(&study.table.samples[samples[place]]).wrapping_add(composition.rank as u64);
            *total = (depth_of(place) * (*total / sizes[place])).round().min(*total);
            let (features, counts) = by_sample.row(place);
            let kept = rarefy::subsample(counts, *total as u64, &mut stream(seed, Purpose::Rarefy, key));
            thinned.push_row(features.iter().copied().zip(kept.into_iter().map(|count| count as f64)));
        }
        composition.values = thinned.transposed();
    }
}

/// Relative values have no library size, but the smallest share seen in a sample is about one read.
fn smallest_shares(study: &Study, samples: &[usize]) -> Vec<f64> {
    let values = &study.table.values;
    let mut smallest = vec![f64::INFINITY; values.width()];
    for (sample, value) in (0..values.height()).flat_map(|row| values.cells(row)) {
        smallest[sample as usize] = smallest[sample as usize].min(value);
    }
    let wholes = study.kind.whole().map_or_else(|| study.depths(), |whole| vec![whole; values.width()]);
    samples.iter().map(|&sample| smallest[sample] / wholes[sample]).collect()
}

fn apply_floor(composition: &mut Composition, kind: Kind, floor: f64) {
    let totals = &composition.totals;
    composition.values.update(|sample, value| {
        if value / kind.whole().unwrap_or(totals[sample]) < floor { 0.0 } else { value }
    });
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
