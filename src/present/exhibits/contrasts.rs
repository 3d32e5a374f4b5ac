//! Shows the markers of several contrasts side by side.

use super::Exhibit;
use crate::analysis::{Analysis, CalledFeature, Calls, Report};
use crate::cells;
use crate::present::plot::{Figure, Grid, Tile};
use crate::present::tables::Sheet;
use crate::text::{counted, significant};

const MOST_ROWS: usize = 40;

pub fn overview(analysis: &Analysis) -> Exhibit {
    let mut calls = Calls::default();
    let mut labels = Vec::new();
    for report in &analysis.reports {
        calls.add(report.features(), &report.findings, report.findings.rule);
        labels.push(format!("{}\nvs {}", report.prepared.contrast.test, report.prepared.contrast.reference));
    }
    let has_several_ranks = calls.ranks().len() > 1;
    let contrasts = 0..labels.len();
    let times_called = |feature: &CalledFeature| {
        contrasts.clone().filter(|&contrast| feature.direction(contrast).is_some()).count()
    };
    // An effect can be infinite, so each is capped before the sum that orders the rows.
    let summed_effect = |feature: &CalledFeature| {
        contrasts
            .clone()
            .filter_map(|contrast| feature.call(contrast))
            .map(|call| call.effect.clamp(-8.0, 8.0))
            .sum::<f64>()
    };
    let mut markers: Vec<&CalledFeature> =
        calls.features.values().filter(|feature| times_called(feature) > 0).collect();
    let everywhere = markers.iter().filter(|feature| times_called(feature) == contrasts.len()).count();
    let mut exhibit = Exhibit::new(format!(
        "{} in at least one of the {} contrasts, {everywhere} in all.",
        counted(markers.len(), "marker"),
        contrasts.len()
    ));
    // The markers found in the most contrasts are kept, and are then shown in order of their effect.
    markers.sort_by(|a, b| {
        times_called(b).cmp(&times_called(a)).then(summed_effect(b).abs().total_cmp(&summed_effect(a).abs()))
    });
    markers.truncate(MOST_ROWS);
    markers.sort_by(|a, b| summed_effect(b).total_cmp(&summed_effect(a)));

    let tile = |feature: &CalledFeature, contrast: usize| {
        let value = feature.call(contrast).map_or(f64::NAN, |call| call.effect);
        let text = if value.is_nan() { "not tested".to_owned() } else { significant(value, 2) };
        let tip = format!(
            "{}\n{}: {text}",
            feature.feature.label(has_several_ranks),
            labels[contrast].replace('\n', " ")
        );
        Tile { value, text, marked: feature.direction(contrast).is_some(), tip }
    };
    let first = &analysis.reports[0];
    let effect =
        format!("{} in {}", if first.is_signed() { "Shift" } else { "log₂ fold change" }, first.quantity());
    let grid = Grid {
        rows: markers
            .iter()
            .map(|feature| {
                (
                    feature.feature.label(has_several_ranks),
                    contrasts.clone().map(|contrast| tile(feature, contrast)).collect(),
                )
            })
            .collect(),
        headings: labels.iter().map(|label| (label.clone(), 1)).collect(),
        reach: first.effect_reach(),
        description: format!(
            "{effect} of the {} found in most contrasts. Markers are framed.",
            counted(markers.len(), "marker")
        ),
        title: format!("{effect}; markers are framed"),
    };
    if !markers.is_empty() {
        exhibit.add_figure("contrasts", "The markers found in most contrasts", Figure::Grid(grid));
    }
    let row = |report: &Report| {
        let contrast = &report.prepared.contrast;
        let holding = report.markers().filter(|&feature| report.holds(feature));
        let chance = report.markers_by_chance().unwrap_or(f64::NAN);
        cells![
            &*contrast.test,
            &*contrast.reference,
            report.findings.tested(),
            report.markers().count(),
            chance,
            holding.count()
        ]
    };
    let columns = ["test", "reference", "tested", "markers", "by_chance", "markers_at_5%_FDR"];
    exhibit.add_sheet(
        "contrasts",
        "Markers by contrast",
        Sheet::new(columns, analysis.reports.iter().map(|report| row(report))),
    );
    exhibit
}
