//! The columns of the results table, listed once for files, the page and sorting.

use crate::analysis::Report;
use crate::methods::{Aspect, Placement, TestResults, Unit};
use crate::prepare::Scale;
use crate::stats::Direction;
use crate::stats::adjust::Adjustment;
use crate::stats::pseudo_quartiles::PseudoQuartiles;
use crate::text::{percent, significant};

pub struct TableColumn<'a> {
    pub heading: String,
    pub unit: Unit,
    pub is_covariate: bool,
    /// Gives a feature's value, which is NaN where it has none.
    pub value: Box<dyn Fn(usize) -> f64 + 'a>,
}

impl<'a> TableColumn<'a> {
    fn new(heading: impl Into<String>, unit: Unit, value: impl Fn(usize) -> f64 + 'a) -> Self {
        Self { heading: heading.into(), unit, is_covariate: false, value: Box::new(value) }
    }

    fn of_test(test: &'a TestResults, adjustment: Adjustment) -> Self {
        Self::new(&test.headings[adjustment], Unit::Probability, move |feature| {
            test.p_values.get(adjustment)[feature]
        })
    }

    /// Writes a feature's value rounded, for reading.
    pub fn show(&self, report: &Report, feature: usize) -> String {
        let value = (self.value)(feature);
        match self.unit {
            _ if self.heading == ASPECT && report.leads().contains(&feature) => "only a lead".to_owned(),
            _ if self.heading == ASPECT => {
                report.findings.aspect(feature).map_or("", Aspect::name).to_owned()
            }
            _ if self.heading == EFFECT => report.short_effect(feature),
            _ if ["shift", "log2_ratio"].contains(&&*self.heading)
                && report.pinned_by_zeros(feature).is_some() =>
            {
                "mostly absent".to_owned()
            }
            Unit::Value => report.show_value(value),
            Unit::Shift => report.show_shift(value),
            Unit::Factor | Unit::Rate | Unit::Flag if value.is_nan() => String::new(),
            Unit::Fraction | Unit::Rate => percent(value, 2),
            Unit::Probability => significant(value, 2),
            Unit::Factor => significant(value, 3) + "×",
            Unit::Number => significant(value, 3),
            Unit::Flag => if value == 1.0 { "yes" } else { "no" }.to_owned(),
        }
    }
}

/// The columns that only the page has. They are worded from several of the files' columns.
pub const ASPECT: &str = "evidence";
pub const EFFECT: &str = "effect";

/// The files' columns, and the page's own.
pub fn page_columns(report: &Report, adjustment: Adjustment) -> Vec<TableColumn<'_>> {
    let mut columns = columns(report, adjustment);
    let aspect =
        |feature| report.findings.aspect(feature).map_or(f64::NAN, |aspect| -f64::from(aspect as u8));
    columns.push(TableColumn::new(ASPECT, Unit::Number, aspect));
    columns.push(TableColumn::new(EFFECT, Unit::Number, |feature| report.effect(feature).estimate));
    columns
}

/// The table's adjustment adds a column for each test, unless the method's own rule has an adjustment.
pub fn columns(report: &Report, adjustment: Adjustment) -> Vec<TableColumn<'_>> {
    let findings = &report.findings;
    let statistics = |placement: Placement| {
        findings.statistics.iter().filter(move |own| own.placement == placement).map(move |statistic| {
            TableColumn {
                is_covariate: placement == Placement::Covariate,
                ..TableColumn::new(&statistic.heading, statistic.unit, |feature| statistic.values[feature])
            }
        })
    };
    let mut columns: Vec<TableColumn> = statistics(Placement::BeforeMarker).collect();
    columns.push(TableColumn::new("marker", Unit::Flag, |feature| {
        f64::from(report.direction(feature).is_some())
    }));
    columns.extend(statistics(Placement::AfterMarker));
    for (ending, part) in [("", 1), ("_low", 0), ("_high", 2)] {
        columns.push(TableColumn::new(format!("log2_ratio{ending}"), Unit::Number, move |feature| {
            findings.features[feature].fold_change.map_or(f64::NAN, |fold| fold.ascending()[part])
        }));
    }
    columns.extend(group_columns(report, "reference", Direction::Reference));
    columns.extend(group_columns(report, "test", Direction::Test));
    columns.extend(findings.tests[1..].iter().map(|test| TableColumn::of_test(test, Adjustment::None)));
    columns.extend(statistics(Placement::AfterBaselines));
    if !report.prepared.is_raw {
        columns.push(TableColumn::new("tipping_point", Unit::Factor, |feature| {
            report.tipping_point(feature).unwrap_or(f64::NAN)
        }));
    }
    for test in findings.tests.iter().filter(|_| findings.rule.adjustment().is_none()) {
        if columns.iter().all(|column| column.heading != test.headings[adjustment]) {
            columns.push(TableColumn::of_test(test, adjustment));
        }
    }
    // Every contrast on shares has this column, so that they line up. It is empty unless a common shift was seen.
    if report.prepared.scale.scale == Scale::Tss && !report.prepared.is_raw {
        columns.push(TableColumn::new("holds_on_typical", Unit::Flag, |feature| {
            report.holds_on_typical(feature).map_or(f64::NAN, f64::from)
        }));
    }
    columns.extend(statistics(Placement::Covariate));
    for (size, rates) in report.rates() {
        columns.push(TableColumn::new(format!("rediscovered_{size}"), Unit::Rate, move |feature| {
            rates[feature]
        }));
    }
    columns
}

fn group_columns<'a>(report: &'a Report, ending: &str, group: Direction) -> [TableColumn<'a>; 4] {
    let quartile = |name: &str, pick: fn(PseudoQuartiles) -> f64| {
        TableColumn::new(format!("{name}_{ending}"), Unit::Value, move |feature| {
            pick(report.quartiles(feature)[group as usize])
        })
    };
    [
        TableColumn::new(format!("prevalence_{ending}"), Unit::Fraction, move |feature| {
            report.prevalence[feature][group as usize]
        }),
        quartile("pseudomedian", |own| own.median),
        quartile("pseudo_q1", |own| own.q1),
        quartile("pseudo_q3", |own| own.q3),
    ]
}
