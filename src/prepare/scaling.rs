//! The scales: what each value is measured against.

use serde::{Deserialize, Serialize};

use super::composition::Composition;
use super::values::{LogRatio, Values};
use super::{Feature, Preparation, Scale, typical};
use crate::design::{Cohort, Reason, Refusal, column};
use crate::numeric::rounding::half_offset;
use crate::stats::ValueKind;
use crate::study::numbers::read_typed;
use crate::study::taxonomy::{Aggregate, is_remainder};
use crate::study::{Column, Kind, Rank, Removal, Sparse, Study, origins};

/// No scaled value is larger, so that sums and differences of values stay finite.
const LARGEST: f64 = 1e300;

/// A scale, with what it needs from the study.
pub struct Scaling {
    scale: Scale,
    /// The table has negative values, so it has no logs, ratios or presence.
    pub is_signed: bool,
    /// The table's shares were brought back to the whole after a removal, which rounded them once more.
    is_rescaled: bool,
    denominator: Option<Denominator>,
    amounts: Option<Amounts>,
}

/// For each of the study's samples, its total load or its spike-in's abundance.
struct Amounts {
    values: Vec<f64>,
    /// This is None if one number was given for all samples.
    column: Option<String>,
}

/// A scale as it was applied to one contrast.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedScale {
    pub scale: Scale,
    pub kind: ValueKind,
    pub denominator: Option<Feature>,
    /// Whether values were multiplied by a load or by a spike-in's known abundance.
    pub has_amounts: bool,
    pub amounts_column: Option<String>,
    /// What was added before taking logs. It is 0 where there are no zeros or no logs.
    pub offset: f64,
    /// The samples that lack the denominator and stay, so that their values rest on the offset.
    pub lacking_denominator: Vec<String>,
}

pub struct Denominator {
    pub feature: Feature,
    /// It has one value for each of the study's samples, before any rarefying.
    values: Vec<f64>,
}

/// The features that suit as a denominator, best first. Those of the community come first, then those in
/// the most samples, and then the most abundant.
pub fn denominators(study: &Study, ranks: &[Rank], most: usize) -> Vec<Feature> {
    let samples: Vec<usize> = (0..study.table.samples.len()).collect();
    let finest = ranks.iter().rev().find(|&&rank| rank != Rank::Strata).copied().unwrap_or(Rank::Feature);
    let composition = Composition::new(study, finest, &samples);
    let Composition { features, values, .. } = &composition;
    let origins = origins(study);
    let mut rows: Vec<usize> =
        (0..features.len()).filter(|&row| !is_remainder(&features[row].name)).collect();
    rows.sort_by_cached_key(|&row| {
        let is_community = composition.rows_behind(row).iter().any(|&own| origins[own].is_none());
        std::cmp::Reverse((is_community, values.cells(row).len(), values.row_total(row).to_bits()))
    });
    rows.into_iter().take(most).map(|row| features[row].clone()).collect()
}

impl Denominator {
    /// Finds it in the community, or else among the removed rows, since a host or a spike-in may serve too.
    fn find_anywhere(
        original: &Study,
        removal: Option<&Removal>,
        ranks: &[Rank],
        wanted: &str,
    ) -> Result<Self, Refusal> {
        let Some(removal) = removal else { return Self::find(original, ranks, wanted) };
        match Self::find(&removal.study, ranks, wanted) {
            Err(Refusal::NoSuchFeature { matches, .. }) if matches.is_empty() => {
                let mut removed = Self::find(original, ranks, wanted)?;
                // It is rescaled as the community was, so that the ratios stay those of the file.
                for (value, factor) in removed.values.iter_mut().zip(removal.factors.iter().flatten()) {
                    *value *= factor;
                }
                Ok(removed)
            }
            found => found,
        }
    }

    /// Finds it by its name in the analysed ranks or the table, else by a short name that only one feature has.
    fn find(study: &Study, ranks: &[Rank], wanted: &str) -> Result<Self, Refusal> {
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
            return Err(Refusal::NoSuchFeature { wanted: wanted.to_owned(), matches });
        }
        let (feature, rows) = found.remove(0);
        Ok(Self { feature, values: study.table.values.column_totals(rows) })
    }

    /// Gives its value in each member, after the same rarefying and calibration as the features that it divides.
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
    pub fn new(
        study: &Study,
        removal: Option<&Removal>,
        preparation: &Preparation,
        ranks: &[Rank],
    ) -> Result<Self, Refusal> {
        let is_signed = study.table.values.has_negative_values();
        let scale = match preparation.scale {
            None | Some(Scale::None) if is_signed => Scale::None,
            Some(_) if is_signed => return Err(Refusal::NegativeValues),
            chosen => chosen.unwrap_or(Scale::Tss),
        };
        let denominator = scale.has_denominator().then(|| {
            let wanted = preparation.denominator.as_deref().ok_or(Refusal::NoDenominator)?;
            Denominator::find_anywhere(study, removal, ranks, wanted)
        });
        let from_column = |column: &Column| {
            column.sample_values().map(|values| Amounts { values, column: Some(column.name.clone()) })
        };
        let amounts = match (scale, &preparation.load, &preparation.spike) {
            (Scale::Load, Some(name), _) => Some(from_column(column(&study.metadata, name)?)?),
            (Scale::Load, None, _) => {
                Some(from_column(study.metadata.likely_load().ok_or(Refusal::NoLoad)?)?)
            }
            (Scale::Reference, _, Some(spike)) => Some(match read_typed(spike)? {
                Some(amount) => Amounts { values: vec![amount; study.table.samples.len()], column: None },
                None => from_column(column(&study.metadata, spike)?)?,
            }),
            _ => None,
        };
        let is_rescaled = removal.is_some_and(|removal| removal.factors.is_some());
        Ok(Self { scale, is_signed, is_rescaled, denominator: denominator.transpose()?, amounts })
    }

    pub fn denominator(&self) -> Option<&Feature> {
        self.denominator.as_ref().map(|denominator| &denominator.feature)
    }

    pub fn amounts_of(&self, samples: &[usize]) -> Option<Vec<f64>> {
        self.amounts.as_ref().map(|amounts| samples.iter().map(|&sample| amounts.values[sample]).collect())
    }

    /// Leaves out the samples that have no value on this scale.
    pub fn admit(&self, study: &Study, cohort: &mut Cohort) -> Result<(), Refusal> {
        if let Some(Amounts { values, column }) = &self.amounts {
            if let Some(column) = column.as_deref().and_then(|name| study.metadata.column(name)) {
                cohort.require_numbers(study, column)?;
            }
            cohort.retain(study, Reason::NoAmount { column: column.clone() }, |member| {
                values[member.sample] > 0.0
            })?;
        }
        match &self.denominator {
            Some(Denominator { feature, values }) if self.scale == Scale::Reference => {
                let reason = Reason::LacksDenominator { feature: feature.short_name() };
                cohort.retain(study, reason, |member| values[member.sample] > 0.0)
            }
            _ => Ok(()),
        }
    }

    /// The denominator's value in each sample, if the scale has one. `depths` has each of the study's library sizes.
    pub fn divisors(
        &self,
        compositions: &[Composition],
        samples: &[usize],
        depths: &[f64],
    ) -> Option<Vec<f64>> {
        let denominator = self.denominator.as_ref()?;
        Some(denominator.among(compositions, samples, depths, self.scale == Scale::Alr))
    }

    /// Puts each rank's tested features on the scale. `totals` has each rank's sum in each of the cohort's members.
    pub fn apply(
        &self,
        study: &Study,
        cohort: &Cohort,
        tested: Vec<Sparse>,
        totals: &[impl AsRef<[f64]>],
        divisors: Option<Vec<f64>>,
    ) -> (AppliedScale, Vec<Values>) {
        let samples = cohort.samples();
        let amounts = self.amounts_of(&samples).unwrap_or_else(|| vec![1.0; samples.len()]);
        let unit_sizes: Vec<u32> = if cohort.has_repeats() {
            cohort.units().map(|unit| unit.len() as u32).collect()
        } else {
            Vec::new()
        };
        let mut divisor_row = Sparse::new(samples.len());
        divisor_row.push_row((0..).zip(divisors.iter().flatten().copied()));
        let is_full = |cells: &Sparse| cells.values().len() == cells.height() * cells.width();
        let has_zeros = !tested.iter().all(is_full) || (divisors.is_some() && !is_full(&divisor_row));
        let offset = if self.scale.is_log_ratio() && has_zeros { offset(study) } else { 0.0 };
        // A sum of fractions is rounded, so a share of it is not exact as a share of whole reads is.
        let is_one_division =
            self.amounts.is_none() && (study.kind != Kind::Other || self.scale == Scale::None);
        let is_one_division = is_one_division && !self.is_rescaled && self.scale != Scale::Typical;
        let one_read =
            if self.scale == Scale::Typical { typical::one_read(study, &samples) } else { Vec::new() };

        let mut by_rank = Vec::new();
        for (mut cells, totals) in tested.into_iter().zip(totals) {
            match (self.scale, &divisors) {
                (Scale::Tss | Scale::Load, _) => {
                    let total = |place: usize| study.kind.whole().unwrap_or(totals.as_ref()[place]);
                    cells.update(|place, value| (value / total(place) * amounts[place]).min(LARGEST));
                }
                (Scale::Typical, _) => {
                    let typical = typical::typical_values(&cells, &one_read);
                    cells.update(|place, value| (value / typical[place]).min(LARGEST));
                }
                (Scale::Reference, Some(divisors)) => {
                    cells.update(|place, value| (value / divisors[place] * amounts[place]).min(LARGEST));
                }
                _ => {}
            }
            let reference = if self.scale == Scale::Clr { &cells } else { &divisor_row };
            let log_ratio = self.scale.is_log_ratio().then(|| LogRatio::new(reference, offset));
            let has_exact_ties = is_one_division && (divisors.is_none() || study.kind == Kind::Counts);
            by_rank.push(Values { cells, log_ratio, unit_sizes: unit_sizes.clone(), has_exact_ties });
        }

        let lacking = divisors.iter().flatten().zip(&samples).filter(|(divisor, _)| **divisor == 0.0);
        let applied = AppliedScale {
            scale: self.scale,
            kind: self.value_kind(study.kind),
            denominator: self.denominator().cloned(),
            has_amounts: self.amounts.is_some(),
            amounts_column: self.amounts.as_ref().and_then(|amounts| amounts.column.clone()),
            offset,
            lacking_denominator: lacking.map(|(_, &sample)| study.table.samples[sample].clone()).collect(),
        };
        (applied, by_rank)
    }

    fn value_kind(&self, table: Kind) -> ValueKind {
        match self.scale {
            _ if self.is_signed => ValueKind::Signed,
            Scale::Clr | Scale::Alr => ValueKind::LogRatios,
            Scale::None if table == Kind::Counts => ValueKind::Counts,
            _ => ValueKind::Amounts,
        }
    }
}

/// Half a read, or half the table's smallest value.
pub fn offset(study: &Study) -> f64 {
    match study.kind {
        Kind::Counts => 0.5,
        _ => half_offset(study.table.values.values().iter().copied().fold(f64::INFINITY, f64::min)),
    }
}
