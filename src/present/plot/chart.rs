//! The charts of a report.

use serde::{Deserialize, Serialize};

use super::forest::Forest;
use super::pen::Pen;
use super::{
    BoxCell, BoxGroup, Boxes, Dot, Drawn, Grid, Guide, Ink, Picture, Rect, Ruler, Series, Style, Tile,
    Volcano, VolcanoForm, Xy,
};
use crate::analysis::Report;
use crate::numeric::Sorted;
use crate::prepare::Scale;
use crate::present::Views;
use crate::stats::Direction;
use crate::text::{counted, grouped, significant};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Chart {
    Volcano(Volcano),
    Forest {
        features: Vec<usize>,
    },
    /// One feature's HLE-box, or a grid of several.
    Boxes {
        features: Vec<usize>,
        log: bool,
    },
    /// Some features in every sample.
    Heat {
        features: Vec<usize>,
    },
    /// The markers that survive each factor of bias, with one factor picked out.
    Tipping {
        factor: f64,
    },
}

struct VolcanoOf<'a>(Volcano, &'a Report);

impl Picture for VolcanoOf<'_> {
    fn height(&self, width: f64) -> f64 {
        (width * 0.62).clamp(380.0, 540.0).round()
    }

    fn draw(&self, pen: &Pen, bounds: Rect) -> Drawn {
        self.0.draw(self.1, pen, bounds)
    }
}

impl Chart {
    pub fn picture<'a>(&self, report: &'a Report) -> Box<dyn Picture + 'a> {
        match self {
            Self::Volcano(volcano) => Box::new(VolcanoOf(volcano.fitted(report), report)),
            Self::Forest { features } => Box::new(Forest::new(report, features)),
            Self::Boxes { features, log } => Box::new(boxes(report, features, *log)),
            Self::Heat { features } => Box::new(heat(report, features)),
            Self::Tipping { factor } => Box::new(tipping(report, *factor)),
        }
    }
}

fn boxes(report: &Report, features: &[usize], log: bool) -> Boxes {
    let layout = &report.prepared.layout;
    let cell = |&feature: &usize| {
        let quartiles = report.quartiles(feature);
        let values = report.values_of(feature);
        let (test, reference) = values.split_at(layout.sizes()[0].min(values.len()));
        let group = |direction: Direction, values: &[f64]| BoxGroup {
            name: report.group_name(direction).to_owned(),
            ink: Some(direction).into(),
            values: values.to_vec(),
            quartiles: quartiles[direction as usize],
        };
        BoxCell {
            title: report.label(feature),
            summary: format!(
                "{}, q = {}",
                report.effect_summary(feature),
                significant(report.findings.q_value(feature), 2)
            ),
            groups: vec![group(Direction::Reference, reference), group(Direction::Test, test)],
            feature: Some(feature),
        }
    };
    let joined = if layout.is_paired() { " Lines join the pairs." } else { "" };
    Boxes {
        cells: features.iter().map(cell).collect(),
        quantity: report.value_title(),
        log: log && report.has_positive_values(),
        percent: report.prepared.scale.scale == Scale::Tss,
        paired: layout.is_paired(),
        description: match *features {
            [only] => format!("HLE-box plot of {}.{joined} {}", report.label(only), report.verdict(only)),
            _ => format!(
                "HLE-box plots of {}, by {}: pseudo-median, pseudo-quartiles and every value.{joined}",
                counted(features.len(), "feature"),
                report.value_title()
            ),
        },
    }
}

/// Each feature's values by their percentile among its own, so that rare and common features show alike.
fn heat(report: &Report, features: &[usize]) -> Grid {
    const MOST_COLUMNS: usize = 150;
    let [tests, references] = report.prepared.layout.sizes();
    let step = (tests + references).div_ceil(MOST_COLUMNS);
    let groups = [(Direction::Reference, tests..tests + references), (Direction::Test, 0..tests)]
        .map(|(direction, places)| (direction, places.step_by(step)));
    let row = |&feature: &usize| {
        let values = report.values_of(feature);
        let label = report.label(feature);
        let sorted = Sorted::new(&values);
        let tile = |place: usize| {
            let below_and_at =
                sorted.count_at_most(values[place].next_down()) + sorted.count_at_most(values[place]);
            Tile {
                value: 50.0 * below_and_at as f64 / values.len() as f64 - 50.0,
                tip: format!("{label}\n{}", report.show_value(values[place])),
                ..Tile::default()
            }
        };
        let tiles = groups.iter().flat_map(|(_, places)| places.clone()).map(tile).collect();
        (label, tiles)
    };
    let mut features = features.to_vec();
    features.sort_by(|&a, &b| report.effect(b).estimate.total_cmp(&report.effect(a).estimate));
    let some = if step > 1 { format!("; one {} in {step} is drawn", report.unit()) } else { String::new() };
    Grid {
        rows: features.iter().map(row).collect(),
        headings: groups
            .iter()
            .map(|(direction, places)| (report.group_name(*direction).to_owned(), places.len()))
            .collect(),
        reach: 50.0,
        title: format!("Percentiles from the feature's median{some}"),
        description: format!(
            "Heat map of {}, with a column for each {}, by {}.",
            counted(features.len(), "feature"),
            report.unit(),
            report.value_title()
        ),
    }
}

fn tipping(report: &Report, factor: f64) -> Xy {
    let points = |direction| {
        let markers = report.markers().filter(|&feature| report.direction(feature) == Some(direction));
        let mut points: Vec<f64> = markers.filter_map(|feature| report.tipping_point(feature)).collect();
        points.sort_by(f64::total_cmp);
        (direction, points)
    };
    let sides = [Direction::Reference, Direction::Test].map(points);
    let furthest = factor.max(10.0);
    let curve = |(direction, points): &(Direction, Vec<f64>)| {
        let left = |lost: usize| (points.len() - lost) as f64;
        let within = points.partition_point(|&point| point <= furthest);
        let steps = points[..within]
            .iter()
            .enumerate()
            .flat_map(|(lost, &point)| [Dot::at(point, left(lost)), Dot::at(point, left(lost + 1))]);
        let dots = [Dot::at(1.0, left(0))].into_iter().chain(steps).chain([Dot::at(furthest, left(within))]);
        let group = report.group_name(*direction);
        Series::new(format!("Markers higher in {group}"), Ink::from(Some(*direction)), Style::Line, dots)
    };
    let most = sides.iter().map(|(_, points)| points.len()).max().unwrap_or(0).max(4) as f64;
    let surviving = report.markers().filter(|&feature| report.survives(feature, factor)).count();
    Xy {
        across: Ruler::new("Factor by which total load or mean efficiency differs")
            .logarithmic()
            .between(1.0, furthest),
        upward: Ruler::new("Markers that survive").between(0.0, most * 1.08),
        series: sides.iter().map(curve).collect(),
        guides: vec![Guide::Upright(
            factor,
            format!("{} survive {}×", grouped(surviving), significant(factor, 3)),
        )],
        description: format!(
            "Markers of abundance that survive a difference in total load or mean efficiency between the groups: {} of {} survive a factor of {} either way.",
            grouped(surviving),
            grouped(sides.iter().map(|(_, points)| points.len()).sum::<usize>()),
            significant(factor, 3)
        ),
    }
}

/// The charts that stand for a report in files, with their names. They follow what the user has chosen to look at.
pub fn standard_charts(report: &Report, views: &Views) -> Vec<(&'static str, Chart)> {
    let mut charts = Vec::new();
    for (form, _) in report.volcano_forms() {
        let name = match form {
            VolcanoForm::Effect => "volcano",
            VolcanoForm::Delta => "volcano-delta",
            VolcanoForm::Prevalence => "volcano-presence",
        };
        let test = views.volcano_test.clone().filter(|_| form == views.volcano_form);
        charts.push((
            name,
            Chart::Volcano(Volcano { form, test, adjustment: views.query.adjustment, zoom: None }),
        ));
    }
    if !report.strongest(1).is_empty() {
        charts.push(("forest", Chart::Forest { features: report.strongest(50) }));
        charts.push(("heat-map", Chart::Heat { features: report.strongest(40) }));
        charts.push(("boxes", Chart::Boxes { features: report.strongest(12), log: views.log_axis }));
        charts.extend(
            report
                .markers()
                .any(|marker| report.tipping_point(marker).is_some())
                .then_some(("tipping", Chart::Tipping { factor: views.bias_factor })),
        );
    }
    charts
}
