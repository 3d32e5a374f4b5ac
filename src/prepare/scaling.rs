//! The scales: what each value is measured against.

use super::composition::Composition;
use super::contrasts::column;
use super::selection::{NamedSamples, Selection};
use super::values::{LogRatio, Values};
use super::{Feature, PrepareError, Recipe, Scale};
use crate::numeric::rounding::half_offset;
use crate::numeric::text::{counted, significant};
use crate::study::numbers::read_typed;
use crate::study::taxonomy::{Aggregate, is_remainder};
use crate::study::{Column, Kind, Rank, Sparse, Study};

/// A scale, with what it needs from the study.
pub struct Scaling {
    pub scale: Scale,
    pub denominator: Option<Denominator>,
    /// For each of the study's samples, its load or its spike-in's abundance, and that column's name.
    amounts: Option<(Vec<f64>, String)>,
}

pub struct Denominator {
    pub feature: Feature,
    /// In each of the study's samples, as read.
    values: Vec<f64>,
}

/// The features that suit as a denominator, best first: in most samples, then most abundant.
pub fn denominators(study: &Study, ranks: &[Rank], most: usize) -> Vec<Feature> {
    let samples: Vec<usize> = (0..study.table.samples.len()).collect();
    let finest = ranks.iter().rev().find(|&&rank| rank != Rank::Strata).copied().unwrap_or(Rank::Feature);
    let Composition { features, values, .. } = Composition::new(study, finest, &samples);
    let mut rows: Vec<usize> =
        (0..features.len()).filter(|&row| !is_remainder(&features[row].name)).collect();
    rows.sort_by_cached_key(|&row| {
        std::cmp::Reverse((values.cells(row).len(), values.row_total(row).to_bits()))
    });
    rows.into_iter().take(most).map(|row| features[row].clone()).collect()
}

impl Denominator {
    /// By its name in the analysed ranks or the table, else by a short name that only one feature has.
    fn find(study: &Study, ranks: &[Rank], wanted: &str) -> Result<Self, PrepareError> {
        let mut ranks = ranks.to_vec();
        ranks.extend(
            study.taxonomy.own_ranks().into_iter().filter(|rank| !ranks.contains(rank)).collect::<Vec<_>>(),
        );
        let of_rank = |rank| {
            let aggregates = study.taxonomy.aggregates(&study.table.features, rank).into_iter();
            aggregates.map(move |Aggregate { name, lineage, rows }| (Feature { name, lineage, rank }, rows))
        };
        let mut found: Vec<_> = ranks.into_iter().flat_map(of_rank).collect();
        let spelt = |text: &str| text.to_lowercase().replace('_', " ");
        if found.iter().any(|(feature, _)| feature.name == wanted) {
            found.retain(|(feature, _)| feature.name == wanted);
            found.truncate(1);
        } else {
            found.retain(|(feature, _)| {
                let last = feature.name.rsplit([';', '|']).next().unwrap_or("");
                [last.trim(), &feature.short_name()].into_iter().any(|name| spelt(name) == spelt(wanted))
            });
        }
        if found.len() != 1 {
            let matches = found.into_iter().map(|(feature, _)| feature.name).collect();
            return Err(PrepareError::NoSuchFeature { wanted: wanted.to_owned(), matches });
        }
        let (feature, rows) = found.remove(0);
        Ok(Self { feature, values: study.table.values.column_totals(rows) })
    }

    /// In each member, after the same rarefying and calibration as the features that it divides.
    fn among(
        &self,
        compositions: &[Composition],
        samples: &[usize],
        sizes: &[f64],
        keep_zeros: bool,
    ) -> Vec<f64> {
        let depths = super::composition::library_sizes(compositions);
        let expected =
            samples.iter().zip(depths).map(|(&sample, depth)| self.values[sample] * (depth / sizes[sample]));
        let mut values: Vec<f64> = expected.collect();
        for composition in compositions {
            if let Some(row) = composition.features.iter().position(|feature| *feature == self.feature) {
                if keep_zeros {
                    values.fill(0.0);
                }
                composition.values.cells(row).for_each(|(place, value)| values[place as usize] = value);
            }
        }
        values
    }
}

impl Scaling {
    pub fn new(study: &Study, recipe: &Recipe, ranks: &[Rank], signed: bool) -> Result<Self, PrepareError> {
        let scale = match recipe.scale {
            None | Some(Scale::None) if signed => Scale::None,
            Some(_) if signed => return Err(PrepareError::NegativeValues),
            chosen => chosen.unwrap_or(Scale::Tss),
        };
        let denominator = scale.has_denominator().then(|| {
            Denominator::find(study, ranks, recipe.denominator.as_deref().ok_or(PrepareError::NoDenominator)?)
        });
        let from_column =
            |column: &Column| column.sample_values().map(|values| (values, column.name.clone()));
        let amounts = match (scale, &recipe.load, &recipe.spike) {
            (Scale::Load, Some(name), _) => Some(from_column(column(&study.metadata, name)?)?),
            (Scale::Load, None, _) => Some(from_column(
                study.metadata.columns.iter().find(|column| column.is_load()).ok_or(PrepareError::NoLoad)?,
            )?),
            (Scale::Reference, _, Some(spike)) => Some(match read_typed(spike)? {
                Some(amount) => (vec![amount; study.table.samples.len()], "known abundance".to_owned()),
                None => from_column(column(&study.metadata, spike)?)?,
            }),
            _ => None,
        };
        Ok(Self { scale, denominator: denominator.transpose()?, amounts })
    }

    pub fn amounts_of(&self, samples: &[usize]) -> Option<Vec<f64>> {
        self.amounts.as_ref().map(|(amounts, _)| samples.iter().map(|&sample| amounts[sample]).collect())
    }

    /// Leaves out the samples that have no value on this scale.
    pub fn admit(&self, selection: &mut Selection) -> Result<(), PrepareError> {
        if let Some((amounts, name)) = &self.amounts {
            if let Some(column) = selection.study.metadata.column(name) {
                selection.require_numbers(column)?;
            }
            selection
                .retain(&format!("have no positive {name}"), &[], |member| amounts[member.sample] > 0.0)?;
        }
        match &self.denominator {
            Some(Denominator { feature, values }) if self.scale == Scale::Reference => {
                let reason = format!("lack the reference feature, {}", feature.short_name());
                selection.retain(&reason, &[], |member| values[member.sample] > 0.0)
            }
            _ => Ok(()),
        }
    }

    /// What the values are about, in words that follow "fold change in".
    pub fn quantity(&self, kind: Kind) -> String {
        let denominator = self.denominator.as_ref().map(|own| own.feature.short_name()).unwrap_or_default();
        match (self.scale, &self.amounts) {
            (Scale::Tss, _) if kind == Kind::Counts => "share of reads".into(),
            (Scale::Tss, _) => "relative abundance".into(),
            (Scale::None, _) if kind == Kind::Counts => "read count".into(),
            (Scale::None, _) => "value as given".into(),
            (Scale::Clr, _) => "ratio to the geometric mean".into(),
            (Scale::Load, Some((_, name))) => format!("measured load (share × {name})"),
            (Scale::Reference, Some(_)) => format!("abundance by the spike-in {denominator}"),
            _ => format!("ratio to {denominator}"),
        }
    }

    /// Puts the tested features of each rank, `kept`, on the scale.
    pub fn apply(
        &self,
        selection: &mut Selection,
        compositions: &[Composition],
        kept: Vec<Sparse>,
        sizes: &[f64],
    ) -> Scaled {
        let (study, samples) = (selection.study, selection.samples());
        let divisors = self
            .denominator
            .as_ref()
            .map(|own| own.among(compositions, &samples, sizes, self.scale == Scale::Alr));
        let mut divisor_row = Sparse::new(samples.len());
        divisor_row.push_row((0..).zip(divisors.iter().flatten().copied()));
        let amount = |place: usize| self.amounts.as_ref().map_or(1.0, |(amounts, _)| amounts[samples[place]]);
        let mut unit_sizes: Vec<u32> = selection.units().map(|unit| unit.len() as u32).collect();
        if unit_sizes.len() == samples.len() {
            unit_sizes.clear();
        }

        let is_full = |cells: &Sparse| cells.values().len() == cells.height() * cells.width();
        let has_zeros = !kept.iter().all(is_full) || (divisors.is_some() && !is_full(&divisor_row));
        let offset = if self.scale.is_log_ratio() && has_zeros { offset(study) } else { 0.0 };
        if self.scale.is_log_ratio() {
            selection.treatments.push(self.log_ratio_note(&kept, offset));
        }
        let scale = |(mut cells, Composition { totals, .. }): (Sparse, &Composition)| {
            match (self.scale, &divisors) {
                // One division, so that equal fractions stay tied.
                (Scale::Tss | Scale::Load, _) => {
                    cells.update(|place, value| {
                        value / study.kind.whole().unwrap_or(totals[place]) * amount(place)
                    });
                }
                (Scale::Reference, Some(divisors)) => {
                    cells.update(|place, value| value / divisors[place] * amount(place))
                }
                _ => {}
            }
            let reference = if self.scale == Scale::Clr { &cells } else { &divisor_row };
            let log_ratio = self.scale.is_log_ratio().then(|| LogRatio::new(reference, offset));
            Values { cells, log_ratio, unit_sizes: unit_sizes.clone() }
        };
        let values = kept.into_iter().zip(compositions).map(scale).collect();
        let lacking = divisors.iter().flatten().zip(&samples).filter(|(divisor, _)| **divisor == 0.0);
        let samples: Vec<String> = lacking.map(|(_, &sample)| study.table.samples[sample].clone()).collect();
        let reason = "lack the reference feature, for which the offset stands in".to_owned();
        Scaled { values, doubtful: (!samples.is_empty()).then_some(NamedSamples { reason, samples }) }
    }

    fn log_ratio_note(&self, kept: &[Sparse], offset: f64) -> String {
        let reference = match (&self.denominator, kept) {
            (Some(denominator), _) => denominator.feature.name.clone(),
            (None, [only]) => {
                format!("the geometric mean of the {} tested", counted(only.height(), "feature"))
            }
            (None, _) => "the geometric mean of the tested features of the same rank".to_owned(),
        };
        if offset > 0.0 {
            format!("Values are log₂ ratios to {reference}, after adding {} to each.", significant(offset, 3))
        } else {
            format!("Values are log₂ ratios to {reference}. There are no zeros, so nothing was added.")
        }
    }
}

pub struct Scaled {
    pub values: Vec<Values>,
    /// Samples that stay, though their values rest on the offset.
    pub doubtful: Option<NamedSamples>,
}

/// Half a read, or half the table's smallest value.
pub fn offset(study: &Study) -> f64 {
    match study.kind {
        Kind::Counts => 0.5,
        _ => half_offset(study.table.values.values().iter().copied().fold(f64::INFINITY, f64::min)),
    }
}
