//! Taking the reads that are not of the community out of a table and its totals.

use foldhash::HashMap;

use super::origin::{Origin, origins};
use super::{Bias, Kind, Sparse, Study, Table};

/// Shares in a file are rounded, so two sums that should be equal may differ by this fraction.
const ROUNDING: f64 = 1e-3;

/// A study with only its community, and what was taken out of it.
pub struct Removal {
    /// It has the same samples. It has no tree, since distances take that from the original.
    pub study: Study,
    /// The rows of the original table that are gone.
    pub rows: Vec<(usize, Origin)>,
    /// For each origin that occurs, its share of each sample. A table with negative values has none.
    pub shares: Vec<(Origin, Vec<f64>)>,
    /// What each sample's values were multiplied by, if they are shares that were brought back to the whole.
    pub factors: Option<Vec<f64>>,
}

/// An ancestor's row after it lost the reads of some of its descendants.
struct Reduced {
    /// There is one value for each sample, here and in `lost`.
    left: Vec<f64>,
    lost: Vec<f64>,
    origin: Origin,
}

impl Removal {
    /// Gives None, without reading or copying any value, if every row is of the community.
    pub fn of(original: &Study) -> Option<Self> {
        let mut origins = origins(original);
        origins.iter().flatten().next()?;
        // Log ratios cannot be added up, so their rows can only be dropped.
        let is_additive = !original.table.values.has_negative_values();
        let mut lost = Vec::new();
        let mut reduced = HashMap::default();
        if is_additive {
            lost = lost_by_origin(original, &origins);
            reduced = reduce_ancestors(original, &origins);
        }
        for (&row, ancestor) in &reduced {
            if ancestor.left.iter().all(|&value| value == 0.0) {
                origins[row] = Some(ancestor.origin);
            }
        }
        let kept: Vec<usize> = (0..origins.len()).filter(|&row| origins[row].is_none()).collect();
        if kept.is_empty() {
            return None;
        }

        let study = with_rows(original, &kept, &reduced);
        let rows = origins.iter().enumerate().filter_map(|(row, origin)| Some((row, (*origin)?))).collect();
        let mut removal = Self { study, rows, shares: Vec::new(), factors: None };
        if is_additive {
            removal.settle_totals(lost);
        }
        Some(removal)
    }

    /// Works out the share of what was lost, and brings a table of shares back to its whole.
    fn settle_totals(&mut self, mut lost: Vec<(Origin, Vec<f64>)>) {
        let left = self.study.depths();
        let all_lost: Vec<f64> =
            (0..left.len()).map(|sample| lost.iter().map(|(_, values)| values[sample]).sum()).collect();
        let mut totals: Vec<f64> = left.iter().zip(&all_lost).map(|(left, lost)| left + lost).collect();

        if let Some(whole) = whole(self.study.kind, &totals) {
            // A table that was filtered beforehand adds up to less than the whole, and still does afterwards.
            let rest = |sample: usize| match all_lost[sample] {
                0.0 => whole,
                lost if totals[sample] < whole * (1.0 - ROUNDING) => whole - lost,
                _ => left[sample],
            };
            let rests: Vec<f64> = (0..left.len()).map(rest).collect();
            self.study.table.values.update(|sample, value| {
                if rests[sample] > 0.0 && rests[sample] != whole {
                    value / rests[sample] * whole
                } else {
                    value
                }
            });
            self.factors =
                Some(rests.iter().map(|&rest| if rest > 0.0 { whole / rest } else { 1.0 }).collect());
            totals.iter_mut().for_each(|total| *total = total.max(whole));
        }
        for (_, values) in &mut lost {
            for (value, total) in values.iter_mut().zip(&totals).filter(|(_, total)| **total > 0.0) {
                *value /= total;
            }
        }
        self.shares = lost;
    }
}

/// What every complete sample adds up to, if the values are shares. Copies per million are known by their equal totals.
fn whole(kind: Kind, totals: &[f64]) -> Option<f64> {
    let largest = totals.iter().copied().fold(0.0, f64::max);
    let are_equal = totals.iter().all(|&total| total == 0.0 || total >= largest * (1.0 - ROUNDING));
    kind.whole().or((kind == Kind::Other && are_equal && largest > 0.0).then_some(largest))
}

/// Each origin's amount in each sample. Stacked ranks repeat the same reads, so only the rank with the most counts.
fn lost_by_origin(study: &Study, origins: &[Option<Origin>]) -> Vec<(Origin, Vec<f64>)> {
    let ranks = study.taxonomy.own_ranks();
    let sum = |amounts: &[f64]| amounts.iter().sum::<f64>();
    let amounts_of = |origin: Origin| {
        let at_rank = |&rank| {
            let rows = study.taxonomy.rows_behind(rank).filter(|&row| origins[row] == Some(origin));
            study.table.values.column_totals(rows)
        };
        Some((origin, ranks.iter().map(at_rank).max_by(|a, b| sum(a).total_cmp(&sum(b)))?))
    };
    Origin::ALL.into_iter().filter(|&origin| origins.contains(&Some(origin))).filter_map(amounts_of).collect()
}

/// In a stacked table, gives the new values of each row that stays but has a descendant that goes.
fn reduce_ancestors(study: &Study, origins: &[Option<Origin>]) -> HashMap<usize, Reduced> {
    let values = &study.table.values;
    let children = study.taxonomy.children();
    let rounding = if study.kind == Kind::Counts { 0.0 } else { ROUNDING };
    let mut reduced: HashMap<usize, Reduced> = HashMap::default();
    for row in study.taxonomy.ancestors_from_below(&children) {
        let origin_in = |child: &usize| origins[*child].or_else(|| Some(reduced.get(child)?.origin));
        let Some(origin) = children[row].iter().find_map(origin_in).filter(|_| origins[row].is_none()) else {
            continue;
        };
        let own_children = || children[row].iter().copied();
        let mut lost = values.column_totals(own_children().filter(|&child| origins[child].is_some()));
        let mut left_below = values.column_totals(
            own_children().filter(|child| origins[*child].is_none() && !reduced.contains_key(child)),
        );
        for child in own_children().filter_map(|child| reduced.get(&child)) {
            lost.iter_mut().zip(&child.lost).for_each(|(sum, value)| *sum += value);
            left_below.iter_mut().zip(&child.left).for_each(|(sum, value)| *sum += value);
        }
        let mut left = vec![0.0; values.width()];
        for (sample, value) in values.cells(row) {
            let sample = sample as usize;
            let difference = value - lost[sample];
            // A difference that is only rounding would pass for a taxon that is present.
            left[sample] = if difference > rounding * value { difference } else { left_below[sample] };
        }
        reduced.insert(row, Reduced { left, lost, origin });
    }
    reduced
}

fn with_rows(study: &Study, kept: &[usize], reduced: &HashMap<usize, Reduced>) -> Study {
    let Table { features, samples, values } = &study.table;
    let mut kept_values = Sparse::with_room(values.width(), values.values().len());
    for row in kept {
        if let Some(ancestor) = reduced.get(row) {
            kept_values.push_row((0..).zip(ancestor.left.iter().copied()));
        } else {
            kept_values.extend(values.row(*row));
            kept_values.end_row();
        }
    }
    Study {
        table: Table {
            features: kept.iter().map(|&row| features[row].clone()).collect(),
            samples: samples.clone(),
            values: kept_values,
        },
        kind: study.kind,
        taxonomy: study.taxonomy.some_rows(kept),
        metadata: study.metadata.clone(),
        tree: None,
        bias: study.bias.as_ref().map(|bias| Bias {
            taxon_of: kept.iter().map(|&row| bias.taxon_of[row]).collect(),
            ..bias.clone()
        }),
    }
}
