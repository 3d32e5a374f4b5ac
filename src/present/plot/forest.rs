//! The forest plot of a report: fold changes in one panel, and differences in presence in another.

use super::pen::Pen;
use super::{Drawn, Picture, Rect, Row, Rows};
use crate::analysis::Report;
use crate::methods::Aspect;
use crate::text::{counted, significant};

/// The panels lie one above the other, since their effects have different units.
pub struct Forest(Vec<Rows>);

impl Picture for Forest {
    fn height(&self, width: f64) -> f64 {
        self.0.iter().map(|panel| panel.height(width)).sum()
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        let mut drawn = Drawn::default();
        let mut descriptions = Vec::new();
        let mut top = bounds.top;
        for panel in &self.0 {
            let bottom = top + panel.height(bounds.width());
            let own = panel.draw(pen, Rect { top, bottom, ..bounds });
            drawn.spots.extend(own.spots);
            descriptions.push(own.description);
            top = bottom;
        }
        Drawn { description: descriptions.join(" "), ..drawn }
    }
}

impl Forest {
    pub fn new(report: &Report, features: &[usize]) -> Self {
        let (in_presence, in_amount): (Vec<usize>, Vec<usize>) =
            features.iter().partition(|&&feature| report.findings.shown_aspect(feature) == Aspect::Presence);
        let mut panels = Vec::new();
        if !in_amount.is_empty() || in_presence.is_empty() {
            panels.push(amounts(report, &in_amount));
        }
        if !in_presence.is_empty() {
            panels.push(presence(report, &in_presence));
        }
        // The panel that holds the first of the features comes first.
        if features.first() == in_presence.first() {
            panels.reverse();
        }
        Self(panels)
    }
}

fn row(report: &Report, feature: usize, values: [f64; 3]) -> Row {
    let among_carriers = report.findings.shown_aspect(feature) == Aspect::Carriers;
    let label = report.label(feature);
    Row {
        label: if among_carriers { format!("{label}, if present") } else { label },
        values,
        other: None,
        ink: report.direction(feature).into(),
        aside: significant(report.findings.q_value(feature), 2),
        feature: Some(feature),
    }
}

fn panel(report: &Report, mut rows: Vec<Row>, title: String, intervals: String, word: &str) -> Rows {
    rows.sort_by(|a, b| b.values[1].total_cmp(&a.values[1]));
    let are_leads =
        rows.iter().filter_map(|row| row.feature).any(|feature| report.leads().contains(&feature));
    Rows {
        description: format!(
            "Forest plot of {}: {title}, with {} intervals.",
            counted(rows.len(), "feature"),
            report.level()
        ),
        caption: if are_leads {
            format!("Grey rows are leads, not findings. {intervals}")
        } else {
            intervals
        },
        aside_title: "q".into(),
        ends: Some(report.axis_ends(word)),
        least_range: [0.0; 2],
        title,
        rows,
    }
}

fn amounts(report: &Report, features: &[usize]) -> Rows {
    let rows = features.iter().map(|&feature| row(report, feature, report.effect(feature).ascending()));
    panel(report, rows.collect(), report.effect_title(), report.account.intervals.clone(), "higher")
}

fn presence(report: &Report, features: &[usize]) -> Rows {
    let in_points = |&feature: &usize| {
        let difference = report.findings.features[feature].presence?;
        Some(row(report, feature, difference.ascending().map(|bound| 100.0 * bound)))
    };
    let intervals = format!("{} Newcombe intervals", report.level());
    panel(
        report,
        features.iter().filter_map(in_points).collect(),
        report.prevalence_title(),
        intervals,
        "more often",
    )
}
