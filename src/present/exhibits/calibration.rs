//! Shows the taxa's efficiencies, how well they fit the mock communities, and what calibration does to the results.

use super::{Exhibit, effect_against_effect};
use crate::analysis::Calls;
use crate::cells;
use crate::prepare::calibration::Calibration;
use crate::present::plot::{Dot, Figure, Guide, Ink, Row, Rows, Ruler, Series, Style, Xy};
use crate::present::tables::Sheet;
use crate::study::taxonomy::short_name;
use crate::study::{Bias, Note, Study};
use crate::text::{counted, grouped, percent, significant};

const MOST_ROWS: usize = 60;

pub fn efficiencies(study: &Study, bias: &Bias, confidence: f64, seed: u32) -> Exhibit {
    let calibration = Calibration::new(study, bias);
    let estimates = &calibration.efficiencies;
    let intervals = calibration.intervals(confidence, seed);
    let mut known: Vec<usize> = (0..bias.taxa.len()).filter(|&taxon| !estimates[taxon].is_nan()).collect();
    known.sort_by(|&a, &b| estimates[b].total_cmp(&estimates[a]));
    let name = |taxon: usize| short_name(&bias.taxa[taxon], &bias.taxa[taxon]);
    let mut exhibit = Exhibit::new(match known[..] {
        [best, .., worst] => format!(
            "{} is measured {} times as efficiently as {}.",
            name(best),
            significant(estimates[best] / estimates[worst], 3),
            name(worst)
        ),
        _ => "Fewer than two taxa have an efficiency. A mock must have two that are detected.".to_owned(),
    });

    let row = |&taxon: &usize| Row {
        label: name(taxon),
        values: [intervals[taxon][0], estimates[taxon], intervals[taxon][1]].map(f64::log2),
        ink: Ink::Series(2),
        aside: significant(estimates[taxon], 3) + "×",
        ..Row::default()
    };
    let figure = Rows {
        rows: known.iter().step_by(known.len().div_ceil(MOST_ROWS).max(1)).map(row).collect(),
        title: "log₂ relative efficiency".into(),
        caption: if calibration.mocks.len() > 1 {
            format!("{} bootstrap intervals", percent(confidence, 8))
        } else {
            String::new()
        },
        description: format!("Relative efficiencies of {} taxa. {}", known.len(), exhibit.lead),
        ..Rows::default()
    };
    exhibit.add_figure("efficiencies", "Efficiencies", Figure::Rows(figure));
    let rows = (0..bias.taxa.len())
        .map(|taxon| cells![&*bias.taxa[taxon], estimates[taxon], intervals[taxon][0], intervals[taxon][1]]);
    exhibit.add_sheet(
        "efficiencies",
        "Efficiencies",
        Sheet::new(["feature", "efficiency", "low", "high"], rows),
    );
    if known.len() < bias.taxa.len() {
        let lacking = grouped(bias.taxa.len() - known.len());
        exhibit.notes.push(Note::warning(format!(
            "{lacking} of the taxa were never detected in a mock, and keep efficiency 1."
        )));
    }
    if calibration.is_disjoint {
        exhibit.notes.push(Note::warning(
            "The mocks fall into sets with no taxon in common, so efficiencies compare only within a set.",
        ));
    }
    if !calibration.mocks.is_empty() {
        add_fit(&mut exhibit, study, &calibration, &name);
    }
    exhibit
}

/// Adds the check of the calibration. Each mock is corrected by the other mocks only, or the fit would flatter
/// itself.
fn add_fit(exhibit: &mut Exhibit, study: &Study, calibration: &Calibration, name: &dyn Fn(usize) -> String) {
    let mocks = &calibration.mocks;
    let observed: Vec<Vec<f64>> = mocks.iter().map(|mock| mock.observed.clone()).collect();
    let held_out = calibration.held_out();
    let [before, after] = [&observed, &held_out].map(|shares| calibration.error(shares));
    let summary = if mocks.len() > 1 && before > 0.0 {
        format!(
            "In {}, each left out of its own fit, calibration takes the mean squared error of the shares from {} to {}: {} {}.",
            counted(mocks.len(), "mock sample"),
            significant(before, 3),
            significant(after, 3),
            percent((1.0 - after / before).abs(), 3),
            if after <= before { "less" } else { "more" }
        )
    } else {
        "The fit cannot be checked: that takes two mock samples with some error.".to_owned()
    };
    let series = |title: &str, ink, style, shares: &[Vec<f64>]| {
        let dots = mocks.iter().zip(shares).flat_map(|(mock, shares)| {
            let sample = &study.table.samples[mock.sample];
            let dot = move |((&taxon, &actual), &share)| {
                Dot::at(actual, share).with_tip(format!("{}\n{sample}: {}", name(taxon), percent(share, 3)))
            };
            mock.taxa.iter().zip(&mock.actual).zip(shares).map(dot)
        });
        Series::new(title, ink, style, dots)
    };
    let fit = Xy {
        across: Ruler { percent: true, ..Ruler::new("Actual share").logarithmic() },
        upward: Ruler { percent: true, ..Ruler::new("Measured share").logarithmic() },
        series: vec![
            series("As observed", Ink::Neutral, Style::Rings, &observed),
            series("Calibrated by the other mocks", Ink::Series(2), Style::Points, &held_out),
        ],
        guides: vec![Guide::Diagonal],
        description: format!("Measured against actual shares in the mock communities. {summary}"),
    };
    exhibit.add_figure("fit", "The fit", fit);
    let errors = [cells!["observed", before], cells!["calibrated, held out", after]];
    exhibit.add_sheet(
        "fit",
        "Error of the mocks' shares",
        Sheet::new(["shares", "mean_squared_error"], errors),
    );
    exhibit.notes.insert(0, Note::info(summary));
}

/// Compares the markers without calibration (first in `calls`) and with it (second), both found by `method`.
/// `chosen` names the analysis's own method, which differs if that one cannot use calibrated values.
pub fn before_and_after(calls: &Calls, method: &str, chosen: &str) -> Exhibit {
    let mut exhibit = Exhibit::new(format!(
        "{} before calibration and {} after; {} in both.",
        counted(calls.markers(0), "marker"),
        grouped(calls.markers(1)),
        grouped(calls.shared(0, 1))
    ));
    if method != chosen {
        exhibit.notes.push(Note::warning(format!(
            "These markers are by the {method}. {chosen} takes the raw counts, so calibration does not change its results."
        )));
    }
    exhibit.add_figure(
        "calibrated-effects",
        "Effects before and after calibration",
        effect_against_effect(calls, [0, 1], ["before", "after"]),
    );
    let rows = calls.features.iter().map(|((_, name), feature)| {
        let [before, after] = [0, 1].map(|side| feature.call(side).map_or(f64::NAN, |call| call.effect));
        cells![&**name, before, after, feature.direction(0).is_some(), feature.direction(1).is_some()]
    });
    let columns = ["feature", "log2_ratio_before", "log2_ratio_after", "marker_before", "marker_after"];
    exhibit.add_sheet(
        "calibrated-effects",
        "Results before and after calibration",
        Sheet::new(columns, rows),
    );
    exhibit
}
