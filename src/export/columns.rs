//! The columns of the results table, listed once for files, the page and sorting.

use crate::analysis::{Direction, FeatureResult, Modelled, Report, Test};
use crate::models::Estimate;
use crate::numeric::text::{percent, significant};
use crate::stats::adjust::Adjustment;
use crate::stats::hodges_lehmann::paper_level;
use crate::stats::pseudo_quartiles::PseudoQuartiles;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// On the analysis's scale.
    Value,
    Shift,
    Fraction,
    Probability,
    Number,
    Factor,
    /// A fraction that only markers have.
    Rate,
    /// 1 or 0.
    Flag,
}

pub struct Column<'a> {
    pub id: String,
    pub unit: Unit,
    pub is_covariate: bool,
    /// NaN where there is none.
    pub value: Box<dyn Fn(usize) -> f64 + 'a>,
}

impl Column<'_> {
    /// The value rounded for reading.
    pub fn show(&self, report: &Report, feature: usize) -> String {
        let value = (self.value)(feature);
        match self.unit {
            Unit::Value => report.show_value(value),
            Unit::Shift => report.show_shift(value),
            Unit::Factor | Unit::Rate if value.is_nan() => String::new(),
            Unit::Fraction | Unit::Rate => percent(value, 2),
            Unit::Probability => significant(value, 2),

            Unit::Factor => significant(value, 3) + "×",
            Unit::Number => significant(value, 3),
            Unit::Flag => if value == 1.0 { "yes" } else { "no" }.to_owned(),
        }
    }
}

pub fn p_column_id(test: Test, adjustment: Adjustment) -> String {
    match (test, adjustment) {
        (_, Adjustment::None) => test.column().to_owned(),
        (Test::Hle, Adjustment::Bh) => "q_hle".to_owned(),
        (Test::Model, _) => "q".to_owned(),
        (_, Adjustment::Bh) => format!("{}_bh", test.column()),
        (_, Adjustment::Holm) => format!("{}_holm", test.column()),
    }
}

impl<'a> Column<'a> {
    fn new(id: impl Into<String>, unit: Unit, value: impl Fn(usize) -> f64 + 'a) -> Self {
        Self { id: id.into(), unit, is_covariate: false, value: Box::new(value) }
    }
}

/// An adjustment adds a column for each of the HLE-CI's tests, and replaces none.
pub fn columns(report: &Report, adjustment: Adjustment) -> Vec<Column<'_>> {
    let mut columns = report
        .model
        .as_ref()
        .map_or_else(|| hle_columns(report, adjustment), |model| model_columns(report, model));
    for (size, rates) in report.rates() {
        columns.push(Column::new(format!("rediscovered_{size}"), Unit::Rate, move |feature| rates[feature]));
    }
    columns
}

fn model_columns<'a>(report: &'a Report, model: &'a Modelled) -> Vec<Column<'a>> {
    let adjustment = model.adjustment as usize;
    let coefficient = |ending: &str, estimates: &'a [Estimate]| {
        [
            Column::new(format!("lfc{ending}"), Unit::Number, move |feature| estimates[feature].lfc),
            Column::new(format!("se{ending}"), Unit::Number, move |feature| estimates[feature].se),
            Column::new(format!("p{ending}"), Unit::Probability, move |feature| {
                estimates[feature].p_values[0]
            }),
            Column::new(format!("q{ending}"), Unit::Probability, move |feature| {
                estimates[feature].p_values[adjustment]
            }),
        ]
    };
    let mut columns = Vec::from(coefficient("", &model.estimates));
    columns.push(Column::new("marker", Unit::Flag, |feature| f64::from(report.direction(feature).is_some())));
    if report.checks_sensitivity() {
        columns.push(Column::new("passed_ss", Unit::Flag, move |feature| {
            f64::from(model.estimates[feature].robust[adjustment])
        }));
    }
    for (index, id) in model.own_columns.iter().enumerate() {
        columns.push(Column::new(id, Unit::Number, move |feature| {
            model.estimates[feature].own.get(index).copied().unwrap_or(f64::NAN)
        }));
    }
    columns.extend([
        Column::new("log2_ratio", Unit::Number, |feature| model.effects[feature].estimate),
        Column::new("log2_ratio_low", Unit::Number, |feature| model.effects[feature].low),
        Column::new("log2_ratio_high", Unit::Number, |feature| model.effects[feature].high),
    ]);
    columns.extend(
        hle_columns(report, Adjustment::None)
            .into_iter()
            .filter(|column| column.id.starts_with("prevalence") || column.id.starts_with("pseudomedian")),
    );
    columns.extend(
        model
            .covariates
            .iter()
            .flat_map(|term| coefficient(&format!("_{}", term.name), &term.estimates))
            .map(|column| Column { is_covariate: true, ..column }),
    );
    columns
}

fn hle_columns(report: &Report, adjustment: Adjustment) -> Vec<Column<'_>> {
    let own = |id: &str, unit, value: fn(&FeatureResult) -> f64| {
        Column::new(id, unit, move |feature| value(&report.results[feature]))
    };
    let p_values = |test, adjustment| {
        Column::new(p_column_id(test, adjustment), Unit::Probability, move |feature| {
            report.p_values(test, adjustment)[feature]
        })
    };
    let mut columns = vec![
        own("shift", Unit::Shift, |result| result.shift.estimate),
        own("shift_low", Unit::Shift, |result| result.shift.low),
        own("shift_high", Unit::Shift, |result| result.shift.high),
        own("marker", Unit::Flag, |result| f64::from(result.is_marker())),
        p_values(Test::Hle, Adjustment::None),
        p_values(Test::Hle, Adjustment::Bh),
        own("log2_ratio", Unit::Number, |result| result.log2_ratio.estimate),
        own("log2_ratio_low", Unit::Number, |result| result.log2_ratio.low),
        own("log2_ratio_high", Unit::Number, |result| result.log2_ratio.high),
    ];
    for (group, side) in [("reference", Direction::Reference as usize), ("test", Direction::Test as usize)] {
        let quartile = |name: &str, pick: fn(PseudoQuartiles) -> f64| {
            Column::new(format!("{name}_{group}"), Unit::Value, move |feature| {
                pick(report.quartiles(feature)[side])
            })
        };
        columns.push(Column::new(format!("prevalence_{group}"), Unit::Fraction, move |feature| {
            report.results[feature].prevalence[side]
        }));
        columns.extend([
            quartile("pseudomedian", |own| own.median),
            quartile("pseudo_q1", |own| own.q1),
            quartile("pseudo_q3", |own| own.q3),
        ]);
    }
    columns.extend(Test::all()[1..].iter().map(|&test| p_values(test, Adjustment::None)));
    columns.push(own("cliffs_delta", Unit::Number, |result| result.cliffs_delta));
    columns.push(own("level", Unit::Probability, |result| {
        result.p_value(Test::Hle).ok().and_then(paper_level).unwrap_or(f64::NAN)
    }));
    columns.push(Column::new("tipping_point", Unit::Factor, |feature| {
        report.tipping_point(feature).unwrap_or(f64::NAN)
    }));
    for test in Test::all() {
        let adjusted = p_values(test, adjustment);
        if columns.iter().all(|column| column.id != adjusted.id) {
            columns.push(adjusted);
        }
    }
    columns
}
