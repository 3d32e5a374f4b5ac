//! The lesson on the HLE-CI: its bounds are the k-th smallest and the k-th largest of all pairwise differences.

use super::{Checkpoint, Knobs, Lesson, LessonControl, Readout, View, format_value};
use crate::numeric::Sorted;
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Figure, Grid, Guide, Ink, Ruler, Series, Style, Tile, Xy};
use crate::stats::Groups;
use crate::stats::hodges_lehmann::{Interval, Rule, Signs};
use crate::text::percent;

pub const LESSON: Lesson = Lesson { id: "pairs", controls, view };

const SIZE: usize = 5;
const POINTS: [&str; SIZE] = ["1", "2", "3", "4", "5"];

fn controls() -> Vec<LessonControl> {
    [
        LessonControl::each("case", "Cases", &POINTS, 20, &[6.0, 9.0, 11.0, 14.0, 18.0]),
        LessonControl::each("control", "Controls", &POINTS, 20, &[1.0, 2.0, 4.0, 5.0, 8.0]),
        vec![LessonControl::among(
            "level",
            "Confidence level, percent",
            [50.0, 60.0, 70.0, 80.0, 90.0, 95.0, 98.0, 99.0, 99.9],
            95.0,
        )],
    ]
    .concat()
}

fn shift(rule: &Rule, cases: &[f64], controls: &[f64]) -> Interval {
    let groups = Groups::new(cases, controls);
    let signs = Signs::of(&groups);
    rule.shift(&[groups], signs)
}

fn view(knobs: &Knobs) -> View {
    let [mut cases, mut controls] = ["case", "control"].map(|group| knobs.each::<SIZE>(group));
    cases.sort_by(f64::total_cmp);
    controls.sort_by(f64::total_cmp);
    let confidence = knobs.get("level") / 100.0;
    let pairs = SIZE * SIZE;
    let rule = Rule::two_sample(SIZE, SIZE, confidence);
    let interval @ Interval { estimate, low, high } = shift(&rule, &cases, &controls);
    let k = pairs + 1 - rule.majority() as usize;
    let differences = Sorted::new(
        &cases.iter().flat_map(|case| controls.map(|control| case - control)).collect::<Vec<_>>(),
    );
    let level = percent(confidence, 4);
    let bounds = format!("{} to {}", format_value(low), format_value(high));
    let mut exhibit = Exhibit::new(if !rule.is_bounded() {
        format!(
            "Five against five cannot reach {level}: the interval has no bounds, and nothing is a marker."
        )
    } else if interval.excludes_zero() {
        format!("A marker: the {level} interval, {bounds}, excludes zero.")
    } else if low == 0.0 || high == 0.0 {
        format!("No marker: the {level} interval, {bounds}, touches zero. A tie counts against a finding.")
    } else {
        format!("No marker: the {level} interval, {bounds}, includes zero.")
    });
    let tile = |value: f64| Tile {
        value,
        text: format_value(value),
        marked: value == low || value == high,
        tip: String::new(),
    };
    let grid = Grid {
        rows: cases
            .iter()
            .map(|case| (format!("Case {case}"), controls.map(|control| tile(case - control)).into()))
            .collect(),
        headings: controls.map(|control| (format!("less {control}"), 1)).into(),
        reach: 20.0,
        title: "The bounds are framed".into(),
        description: format!("Each case less each control. {}", exhibit.lead),
    };
    exhibit.add_figure("grid", "Each case less each control", Figure::Grid(grid));
    let series = |name: &str, ink, is_inside: bool| {
        let ranks = (1..=pairs).filter(|rank| (k..=pairs + 1 - k).contains(rank) == is_inside);
        Series::new(
            name,
            ink,
            Style::Points,
            ranks.map(|rank| Dot::at(rank as f64, differences.nth(rank - 1))),
        )
    };
    let chart = Xy {
        across: Ruler::new("Rank among the 25 differences").between(0.0, 26.0),
        upward: Ruler::new("Difference").between(-20.0, 20.0),
        series: vec![
            series("In the interval", Ink::Series(2), true),
            series("Cut off", Ink::Series(1), false),
        ],
        guides: vec![Guide::Level(estimate, format!("shift {}", format_value(estimate)))],
        description: format!("The differences in order. {}", exhibit.lead),
    };
    exhibit.add_figure("ordered", "The same, in order", chart);
    let ties = differences.count_at_most(0.0) - differences.count_at_most(-0.5);
    let readouts = vec![
        Readout::new("Shift", [estimate]),
        Readout::new("Bounds", [low, high]),
        Readout::new("k", [k as f64]),
        Readout::new("Ties at zero", [ties as f64]),
    ];
    cases[..2].fill(0.0);
    controls[..2].fill(0.0);
    let with_zeros = shift(&rule, &cases, &controls);
    let checkpoint = Checkpoint {
        question: "The two lowest cases and the two lowest controls all go undetected, and become 0. Is the feature then a marker?".into(),
        options: vec!["No".into(), "Yes".into()],
        answer: usize::from(with_zeros.excludes_zero()),
        explanation: format!("The interval is then {} to {}. Zeros tie with zeros, and those pairs support neither side.", format_value(with_zeros.low), format_value(with_zeros.high)),
    };
    View { exhibit, readouts, checkpoint }
}
