//! Every compared sample with every feature of one rank: what diversity is measured on.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::chosen::Chosen;
use super::composition::Composition;
use super::depth::{best_depth, thin};
use super::design::Arrangement;
use super::selection::{Member, Selection};
use super::{Contrast, Feature, PrepareError, Rarefy, Recipe, column, ranks};
use crate::numeric::Sorted;
use crate::numeric::text::{counted, grouped, some_of};
use crate::stats::Layout;
use crate::study::taxonomy::is_remainder;
use crate::study::{Kind, Note, Rank, Sparse, Study};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sample {
    pub id: String,
    /// In the study.
    pub index: usize,
    pub group: usize,
    pub subject: usize,
    /// Labels may be exchanged only within one: a pair, or a stratum.
    pub block: usize,
}

/// One contrast, by the community's samples.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Compared {
    pub contrast: Contrast,
    pub layout: Layout,
    /// For each place of the layout, the samples that are averaged to it.
    pub units: Vec<Vec<usize>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Community {
    /// The reference comes first.
    pub groups: Vec<String>,
    pub samples: Vec<Sample>,
    pub contrasts: Vec<Compared>,
    pub rank: Rank,
    pub features: Vec<Feature>,
    /// A row for each feature that any sample has.
    pub values: Sparse,
    pub kind: Kind,
    /// What the samples were rarefied to, if they were.
    pub depth: Option<f64>,
    /// The samples that had too few reads for it, in the study.
    pub shallow: Vec<usize>,
    pub notes: Vec<Note>,
}

/// The contrasts that have something to compare. If none has, the last refusal.
fn choose<'a>(
    study: &'a Study,
    recipe: &Recipe,
    contrasts: &[Contrast],
    seed: u32,
) -> Result<Vec<Chosen<'a>>, PrepareError> {
    let (chosen, failed): (Vec<_>, Vec<_>) = contrasts
        .iter()
        .map(|contrast| Chosen::new(study, recipe, &recipe.design, contrast, seed))
        .partition(Result::is_ok);
    if chosen.is_empty() { failed } else { chosen }.into_iter().collect()
}

fn samples_of(chosen: &[Chosen]) -> BTreeSet<usize> {
    chosen.iter().flat_map(|chosen| chosen.selection.samples()).collect()
}

impl Community {
    /// Counts are rarefied unless the recipe says never. Of stacked ranks, the finest is taken.
    ///
    /// # Errors
    /// Fails if the recipe does not fit the study, or the table has negative values.
    pub fn new(
        study: &Study,
        recipe: &Recipe,
        contrasts: &[Contrast],
        seed: u32,
    ) -> Result<Self, PrepareError> {
        if study.table.values.has_negative_values() {
            return Err(PrepareError::NegativeValues);
        }
        let rank = ranks(study, recipe.rank)?.last().copied().unwrap_or(Rank::Feature);
        let (column, sizes) = (column(&study.metadata, &contrasts[0].column)?, study.depths_among(&[rank]));
        let at = |rarefy| Recipe { rank: Some(rank), rarefy, scale: None, ..recipe.clone() };
        let mut chosen = choose(study, &at(Rarefy::None), contrasts, seed)?;
        let mut groups = vec![chosen[0].selection.contrast.reference.clone()];
        for Contrast { test, reference, .. } in chosen.iter().map(|chosen| &chosen.selection.contrast) {
            groups.extend(
                [reference, test]
                    .into_iter()
                    .filter(|label| !groups.contains(label))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
        }
        let group_of =
            |sample: usize| groups.iter().position(|label| column.label(sample) == Some(label)).unwrap_or(0);

        let before = samples_of(&chosen);
        // A pair is lost with its shallower sample.
        let mut usable = sizes.clone();
        for Chosen { selection, .. } in chosen.iter().filter(|chosen| chosen.is_paired()) {
            let mut pairs = selection.members.clone();
            pairs.sort_unstable_by_key(|member| member.subject);
            for pair in pairs.chunk_by(|a, b| a.subject == b.subject) {
                let least = pair.iter().map(|member| usable[member.sample]).fold(f64::INFINITY, f64::min);
                pair.iter().for_each(|member| usable[member.sample] = least);
            }
        }
        let sizes_in = |group: usize| {
            Sorted::new(
                &before
                    .iter()
                    .filter(|&&sample| group_of(sample) == group)
                    .map(|&sample| usable[sample])
                    .collect::<Vec<_>>(),
            )
        };
        let depth = match recipe.rarefy {
            Rarefy::Auto if study.kind == Kind::Counts => {
                Some(best_depth(&(0..groups.len()).map(sizes_in).collect::<Vec<_>>()))
            }
            Rarefy::Depth(depth) if study.kind == Kind::Counts => Some(depth),
            _ => None,
        };
        if let Some(depth) = depth {
            chosen = choose(study, &at(Rarefy::Depth(depth)), contrasts, seed)?;
        }

        // Subjects and strata are numbered once for all groups.
        let member = |sample: usize| Member {
            is_reference: group_of(sample) == 0,
            stratum: 0,
            subject: sample,
            sample,
        };
        let mut all = Selection {
            members: samples_of(&chosen).into_iter().map(member).collect(),
            ..chosen[0].selection.clone()
        };
        Arrangement::new(&mut all, &recipe.design, seed)?;
        all.members.sort_unstable_by_key(|member| member.sample);
        let (indices, is_paired) = (all.samples(), chosen.iter().any(Chosen::is_paired));
        let mut composition = [Composition::new(study, rank, &indices)];
        if let Some(depth) = depth {
            let before: Vec<f64> = indices.iter().map(|&sample| sizes[sample]).collect();
            thin(&all.members, &mut composition, [&before, &vec![depth; before.len()]], seed);
        }
        let [Composition { features, values, .. }] = composition;
        let is_seen =
            |(row, feature): &(usize, Feature)| values.cells(*row).len() > 0 && !is_remainder(&feature.name);
        let (rows, features): (Vec<usize>, Vec<Feature>) =
            features.into_iter().enumerate().filter(is_seen).unzip();
        let values = values.some_rows(&rows);
        let compared = |Chosen { selection, arrangement, .. }: &Chosen| {
            let unit = |unit: &[Member]| {
                unit.iter().filter_map(|member| indices.binary_search(&member.sample).ok()).collect()
            };
            Compared {
                contrast: selection.contrast.clone(),
                layout: arrangement.layout(selection),
                units: selection.units().map(unit).collect(),
            }
        };
        let sample = |&Member { sample, subject, stratum, .. }: &Member| Sample {
            id: study.table.samples[sample].clone(),
            index: sample,
            group: group_of(sample),
            subject,
            block: if is_paired { subject } else { stratum },
        };
        Ok(Self {
            samples: all.members.iter().map(sample).collect(),
            contrasts: chosen.iter().map(compared).collect(),
            shallow: before
                .into_iter()
                .filter(|&sample| depth.is_some_and(|depth| sizes[sample] < depth))
                .collect(),
            notes: notes(&chosen, depth, study.kind),
            kind: study.kind,
            groups,
            rank,
            features,
            values,
            depth,
        })
    }

    /// Forgets the table, and keeps what it takes to word and draw results.
    pub fn lighten(&mut self) {
        (self.features, self.values) = (Vec::new(), Sparse::new(self.samples.len()));
    }

    /// A row for each sample.
    pub fn shares(&self) -> Sparse {
        let (mut shares, totals) = (self.values.clone(), self.values.totals());
        shares.update(|sample, value| value / totals[sample]);
        shares.transposed()
    }

    /// So many reads, or as many times the smallest value where there are no reads.
    pub fn offset(&self, reads: f64) -> f64 {
        reads
            * if self.kind == Kind::Counts {
                1.0
            } else {
                self.values.values().iter().copied().fold(f64::INFINITY, f64::min)
            }
    }
}

fn notes(chosen: &[Chosen], depth: Option<f64>, kind: Kind) -> Vec<Note> {
    let mut notes = vec![match depth {
        Some(depth) => Note::info(format!(
            "Counts are rarefied to {} reads a sample, and no feature is filtered.",
            grouped(depth)
        )),
        None if kind == Kind::Counts => {
            Note::warning("Counts are not rarefied, so a deeper sample looks richer.")
        }
        None => Note::warning(
            "The table holds no counts, so it cannot be rarefied: a deeper sample may look richer.",
        ),
    }];
    let mut by_reason = BTreeMap::<&str, BTreeSet<&str>>::new();
    for lost in chosen.iter().flat_map(|chosen| &chosen.selection.left_out) {
        by_reason.entry(&lost.reason).or_default().extend(lost.samples.iter().map(String::as_str));
    }
    for (reason, samples) in by_reason {
        notes.push(Note::warning(format!(
            "Left out, as they {reason}: {} ({}).",
            counted(samples.len(), "sample"),
            some_of(&Vec::from_iter(samples))
        )));
    }
    notes
}
