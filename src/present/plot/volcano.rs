//! Volcano charts: an effect against -log10 p, for every tested feature.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::{self, Axis, EFFECT_AXIS_HEIGHT, TICK_SIZE};
use super::labels::Labels;
use super::marks::{self, Kind, Mark};
use super::pen::{Pen, Point, Rect, Type};
use super::{Drawn, Frame};
use crate::analysis::Report;
use crate::methods::TestResults;
use crate::stats::adjust::Adjustment;
use crate::stats::{DELTA_THRESHOLDS, Direction, Test};
use crate::text::{counted, grouped, significant};

/// The width of the lane at each edge that holds infinite fold changes.
const LANE: f64 = 26.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum VolcanoForm {
    Effect,
    Delta,
    Prevalence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Volcano {
    pub form: VolcanoForm,
    /// The ID of the test on the upward axis. By default, or if the findings lack it, it is the one that suits the form.
    pub test: Option<String>,
    pub adjustment: Adjustment,
    /// The data at the left, right, bottom and top.
    pub zoom: Option<[f64; 4]>,
}

impl Report {
    /// The effects that a volcano of these findings can show, each with its label.
    pub fn volcano_forms(&self) -> Vec<(VolcanoForm, &'static str)> {
        let mut forms = vec![(VolcanoForm::Effect, if self.is_signed() { "Shift" } else { "Fold change" })];
        forms.extend(self.findings.features[0].cliffs_delta.map(|_| (VolcanoForm::Delta, "Cliff's δ")));
        if !self.is_signed() && self.findings.test(Test::Presence.id()).is_some() {
            forms.push((VolcanoForm::Prevalence, "Prevalence"));
        }
        forms
    }
}

/// Whether a test is the one against shuffled labels, whose markers no single level of p sets apart.
fn is_by_shuffles(report: &Report, test: &str) -> bool {
    report.findings.rule.is_shuffled() && report.findings.lead_test().id == test
}

impl Volcano {
    fn has_level(&self, report: &Report) -> bool {
        !is_by_shuffles(report, self.test(report).id)
    }

    /// The chart as it applies to a report, with a form, a test and an adjustment that its findings have.
    #[must_use]
    pub fn fitted(&self, report: &Report) -> Self {
        let is_offered = report.volcano_forms().iter().any(|(form, _)| *form == self.form);
        let form = if is_offered { self.form } else { VolcanoForm::Effect };
        let test = Self { form, ..self.clone() }.test(report).id;
        let adjustment = match report.findings.rule.adjustment() {
            // Rates from shuffles level off among the strongest features, which their p-values still tell apart.
            _ if is_by_shuffles(report, test) => Adjustment::None,
            own => own.unwrap_or(self.adjustment),
        };
        Self { form, test: Some(test.to_owned()), adjustment, zoom: self.zoom }
    }

    fn test<'a>(&self, report: &'a Report) -> &'a TestResults {
        let usual = match self.form {
            VolcanoForm::Effect => None,
            VolcanoForm::Delta => Some(Test::Mwu.id()),
            VolcanoForm::Prevalence => Some(Test::Presence.id()),
        };
        let mut wanted = self.test.as_deref().into_iter().chain(usual);
        wanted.find_map(|id| report.findings.test(id)).unwrap_or(report.findings.lead_test())
    }

    fn marks(&self, report: &Report) -> Vec<Mark> {
        let has_level = self.has_level(report);
        let mark = |(feature, &p): (usize, &f64)| {
            let finding = &report.findings.features[feature];
            let [in_test, in_reference] = report.prevalence[feature];
            let x = match self.form {
                VolcanoForm::Effect => report.effect(feature).estimate,
                VolcanoForm::Delta => finding.cliffs_delta?,
                VolcanoForm::Prevalence => 100.0 * (in_test - in_reference),
            };
            let leaning = if x == 0.0 { report.findings.leaning(feature) } else { Direction::of(x) };
            let is_ringed =
                if has_level { p <= report.spec.alpha() } else { report.leads().contains(&feature) };
            let kind = match report.direction(feature) {
                Some(direction) => Kind::Marker(direction, report.findings.shown_aspect(feature)),
                None if is_ringed => Kind::Ringed(leaning),
                None => Kind::Plain,
            };
            (!x.is_nan() && !p.is_nan()).then(|| Mark { feature, x, y: -p.log10(), kind })
        };
        self.test(report).p_values.get(self.adjustment).iter().enumerate().filter_map(mark).collect()
    }

    fn titles(&self, report: &Report) -> (String, String) {
        let across = match self.form {
            VolcanoForm::Effect => report.mixed_effect_title(),
            VolcanoForm::Delta => format!("Cliff's δ of {}", report.quantity()),
            VolcanoForm::Prevalence => report.prevalence_title(),
        };
        (
            across,
            format!("−log₁₀ {}, {}", self.adjustment.p_name(), self.test(report).name.unwrap_or_default()),
        )
    }

    pub(super) fn draw(&self, report: &Report, pen: &Pen, bounds: Rect) -> Drawn {
        let marks = self.marks(report);
        let has_level = self.has_level(report);
        let ringed = match report.findings.tests.len() {
            _ if !has_level => "Lead, not a finding",
            1 => "Below the level, but no marker",
            _ => "By this test only",
        };
        let legend_height = marks::draw_legend(report, &marks, ringed, pen, bounds);
        let area = bounds.inset(52.0, legend_height + 10.0, 14.0, EFFECT_AXIS_HEIGHT);
        let threshold = -report.spec.alpha().log10();
        let largest = |values: &mut dyn Iterator<Item = f64>| {
            values.filter(|value| value.is_finite()).fold(0.0, f64::max)
        };
        let reach = 1.08 * largest(&mut marks.iter().map(|mark| mark.x.abs()));
        let top = 1.07 * largest(&mut marks.iter().map(|mark| mark.y)).max(threshold * 1.2);
        let [left, right, bottom, top] = self.zoom.unwrap_or([-reach, reach, -0.02 * top, top]);
        let lane =
            if self.zoom.is_none() && marks.iter().any(|mark| mark.x.is_infinite()) { LANE } else { 0.0 };
        let inner = area.inset(lane, 0.0, lane, 0.0);
        let across = Axis::new(left, right, inner.left, inner.right);
        let upward = Axis::new(bottom, top, area.bottom, area.top);

        let (across_title, upward_title) = self.titles(report);
        upward.draw_upward(pen, area, &upward.labelled(44.0));
        across.draw_across(pen, area, &across.labelled(56.0));
        axis::draw_upright_title(pen, &upward_title, 13.0, area);
        let word = if self.form == VolcanoForm::Prevalence { "more often" } else { "higher" };
        axis::draw_ends(pen, area, &report.axis_ends(word));
        axis::draw_title(pen, &across_title, area, bounds);
        let mut labels = Labels::new(inner);
        if lane > 0.0 {
            draw_lanes(pen, area);
        }
        if !report.can_find_markers() {
            let style = Type::new(TICK_SIZE, pen.theme.muted, HPos::Right);
            pen.text("Too few samples for any marker", (inner.right - 4.0, area.bottom - 10.0), style);
        }
        if has_level && upward.contains(threshold) {
            let y = upward.at(threshold);
            let label = significant(report.spec.alpha(), 3);
            pen.dashes((area.left, y), (area.right, y), pen.theme.muted);
            pen.text(
                &label,
                (inner.right - 4.0, y + 9.0),
                Type::new(TICK_SIZE, pen.theme.muted, HPos::Right),
            );
            labels.reserve(Rect { left: inner.right - 40.0, right: inner.right, top: y, bottom: y + 16.0 });
            labels.reserve(Rect { top: y, bottom: y, ..inner });
        }
        if self.form == VolcanoForm::Delta {
            for delta in DELTA_THRESHOLDS
                .into_iter()
                .flat_map(|delta| [-delta, delta])
                .filter(|&delta| across.contains(delta))
            {
                pen.dashes(
                    (across.at(delta), area.top),
                    (across.at(delta), area.bottom),
                    pen.theme.neutral.mix(0.6),
                );
            }
        }

        let place = |mark: &Mark| {
            let x = match mark.x {
                x if x.is_infinite() && lane > 0.0 => {
                    area.middle().0 + x.signum() * (area.width() - LANE) / 2.0
                }
                x if across.contains(x) => across.at(x),
                _ => return None,
            };
            // A p-value too small for a float sits on the top edge.
            (upward.contains(mark.y) || (mark.y.is_infinite() && self.zoom.is_none()))
                .then(|| (*mark, (x, upward.at(mark.y))))
        };
        let placed: Vec<(Mark, Point)> = marks.iter().filter_map(place).collect();
        marks::draw(pen, &placed, &mut labels);
        self.label_strongest(report, pen, &placed, &mut labels, area);

        let count = |direction| {
            report.markers().filter(|&marker| report.direction(marker) == Some(direction)).count()
        };
        let level = has_level.then(|| " The dashed line is the level.".to_owned());
        Drawn {
            spots: placed.iter().map(|(mark, at)| (mark.feature, Rect::at(*at))).collect(),
            tips: Vec::new(),
            frame: Some(Frame { area: inner, data: [across.low, across.high, upward.low, upward.high] }),
            description: format!(
                "Volcano chart of {}: {upward_title}, against {across_title}. Markers ({}): {} higher in {} and {} in {}.{}{}",
                counted(marks.len(), "feature"),
                report.rule_name(),
                grouped(count(Direction::Test)),
                report.group_name(Direction::Test),
                grouped(count(Direction::Reference)),
                report.group_name(Direction::Reference),
                level.unwrap_or_default(),
                report.limit_of_study().map(|limit| format!(" {limit}")).unwrap_or_default()
            ),
        }
    }

    fn label_strongest(
        &self,
        report: &Report,
        pen: &Pen,
        placed: &[(Mark, Point)],
        labels: &mut Labels,
        area: Rect,
    ) {
        let wanted =
            (area.width() / 100.0).clamp(3.0, 9.0) as usize * if self.zoom.is_some() { 2 } else { 1 };
        let mut findings: Vec<&(Mark, Point)> =
            placed.iter().filter(|(mark, _)| mark.kind != Kind::Plain).collect();
        // Of ranks that coincide, the finest comes later in the report and is the one to name.
        findings.sort_by(|(a, _), (b, _)| b.y.total_cmp(&a.y).then(b.feature.cmp(&a.feature)));
        for is_right in [false, true] {
            let side = findings.iter().filter(|(mark, _)| (mark.x > 0.0) == is_right).take(3 * wanted);
            side.filter(|(mark, at)| labels.place(pen, *at, &report.features()[mark.feature].short_name()))
                .take(wanted)
                .count();
        }
    }
}

fn draw_lanes(pen: &Pen, area: Rect) {
    for (left, label) in [(area.left, "−∞"), (area.right - LANE, "+∞")] {
        pen.fill(Rect { left, right: left + LANE, ..area }, pen.theme.neutral.mix(0.12));
        pen.text(
            label,
            (left + LANE / 2.0, area.bottom + 12.0),
            Type::new(TICK_SIZE, pen.theme.muted, HPos::Center),
        );
    }
}
