//! The lesson on zeros: detection depends on sequencing depth, and the pseudocount decides a zero's log ratio.

use rand_distr::{Distribution, LogNormal};

use super::{Checkpoint, Knobs, Lesson, LessonControl, Readout, TREND, View, format_value, grouped_bars};
use crate::prepare::{LogRatio, rarefy};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::simulate::draws::multinomial;
use crate::stats::adjust::Adjustment;
use crate::stats::presence::{Detected, fisher};
use crate::stats::{Groups, Layout};
use crate::stats::{Observed, Test, Tester, ValueKind};
use crate::study::Sparse;
use crate::text::{grouped, percent};

pub const LESSON: Lesson = Lesson { id: "zeros", controls, view };

/// These three constants describe the simulated study, whose groups differ only in sequencing depth.
const FEATURES: usize = 120;
const GROUP_SIZE: usize = 40;
const SHALLOW_DEPTH: f64 = 500.0;

fn controls() -> Vec<LessonControl> {
    let grouped = |group: &str, controls: Vec<LessonControl>| {
        controls
            .into_iter()
            .map(|control| LessonControl { group: group.into(), ..control })
            .collect::<Vec<_>>()
    };
    [
        grouped(
            "A taxon that is there",
            vec![
                LessonControl::decades("share", "Its share", [-5, -1], 0.001),
                LessonControl::decades("depth", "Reads", [1, 6], 1000.0),
            ],
        ),
        grouped(
            "Zero beside a count",
            vec![
                LessonControl::decades("offset", "Offset", [-2, 1], 1.0),
                LessonControl::even("count", "The count", [0, 100], 1, 5.0),
            ],
        ),
        vec![
            LessonControl::even("deeper", "One group is this many times deeper", [1, 20], 1, 10.0),
            LessonControl::draw("Run the study again"),
        ],
    ]
    .concat()
}

fn log_ratio(count: f64, offset: f64) -> f64 {
    let mut zero = Sparse::new(1);
    let mut other = Sparse::new(1);
    zero.push_row([]);
    other.push_row([(0, count)]);
    LogRatio::new(&other, offset).of_row(&zero, 0)[0]
}

/// Counts the findings, after Benjamini-Hochberg, of three tests: the HLE-CI on CLR values, Mann-Whitney on
/// proportions, and Fisher's test on presence.
fn false_findings(libraries: &[Vec<f64>]) -> Vec<f64> {
    let mut table = Sparse::new(libraries.len());
    (0..FEATURES).for_each(|feature| table.push_row((0..).zip(libraries.iter().map(|reads| reads[feature]))));
    let clr = LogRatio::new(&table, 0.5);
    let totals = table.totals();
    let tester = Tester::new(&Layout::plain(GROUP_SIZE, GROUP_SIZE), ValueKind::Signed, 0.95);
    let tests = |feature: usize| {
        let shares: Vec<f64> =
            table.dense_row(feature).iter().zip(&totals).map(|(reads, total)| reads / total).collect();
        [
            tester.rule.p_value(tester.signs(&Observed::of_dense(&clr.of_row(&table, feature)))),
            tester.of_groups(Groups::new(&shares[..GROUP_SIZE], &shares[GROUP_SIZE..])).0[Test::Mwu as usize]
                .unwrap_or(1.0),
            fisher(
                [0..GROUP_SIZE, GROUP_SIZE..2 * GROUP_SIZE]
                    .map(|group| Detected::among(&group, table.row(feature).0)),
            ),
        ]
    };
    let p_values: Vec<[f64; 3]> = (0..FEATURES).map(tests).collect();
    let found = |test: usize| {
        Adjustment::Bh
            .apply(p_values.iter().map(|p| p[test]).collect())
            .into_iter()
            .filter(|&q| q <= 0.05)
            .count() as f64
    };
    (0..3).map(found).collect()
}

/// Simulates a study with no true difference, and counts its false findings as sequenced and after rarefying.
fn null_study(knobs: &Knobs) -> [Vec<f64>; 2] {
    let noise = LogNormal::new(0.0, 0.5).ok();
    let random = &mut knobs.random(0);
    let library = |sample: usize| {
        let amounts: Vec<f64> = (0..FEATURES)
            .map(|feature| (-0.07 * feature as f64).exp() * noise.map_or(1.0, |noise| noise.sample(random)))
            .collect();
        let depth = SHALLOW_DEPTH * if sample < GROUP_SIZE { knobs.get("deeper") } else { 1.0 };
        multinomial(
            amounts.iter().copied(),
            amounts.iter().sum(),
            depth,
            &mut knobs.random(1 + sample as u64),
        )
    };
    let libraries: Vec<Vec<f64>> = (0..2 * GROUP_SIZE).map(library).collect();
    let rarefied = libraries.iter().map(|reads| {
        rarefy::subsample(reads, SHALLOW_DEPTH as u64, random).into_iter().map(|reads| reads as f64).collect()
    });
    [false_findings(&libraries), false_findings(&rarefied.collect::<Vec<_>>())]
}

/// Plots a function on a log axis between two powers of ten, and marks the value that the student chose.
fn curve(across: Ruler, [low, high]: [i32; 2], upward: Ruler, at: f64, function: impl Fn(f64) -> f64) -> Xy {
    let dots = (12 * low..=12 * high)
        .map(|step| 10_f64.powf(f64::from(step) / 12.0))
        .map(|x| Dot::at(x, function(x)));
    let chosen_point = Dot {
        label: if upward.percent { percent(function(at), 3) } else { format_value(function(at)) },
        ..Dot::at(at, function(at))
    };
    Xy {
        description: format!(
            "{} against {}: {} at {}.",
            upward.title,
            across.title.to_lowercase(),
            chosen_point.label,
            format_value(at)
        ),
        series: vec![
            Series::new("", Ink::Series(0), Style::Line, dots),
            Series::new("", Ink::Series(1), Style::Points, [chosen_point]),
        ],
        across: across.logarithmic(),
        guides: Vec::new(),
        upward,
    }
}

fn view(knobs: &Knobs) -> View {
    let [share, depth, offset, count] = ["share", "depth", "offset", "count"].map(|id| knobs.get(id));
    let missed = |depth: f64| (1.0 - share).powf(depth);
    let [sequenced, rarefied] = null_study(knobs);
    let mut exhibit = Exhibit::new(format!(
        "A taxon at {} is missed by {} of libraries with {} reads.",
        percent(share, 3),
        percent(missed(depth), 3),
        grouped(depth)
    ));
    exhibit.add_figure(
        "missed",
        "There, but not seen",
        curve(Ruler::new("Reads"), [1, 6], Ruler::fraction("Chance of a zero"), depth, missed),
    );
    let ratios = curve(
        Ruler::new("Offset"),
        [-2, 1],
        Ruler::new(format!("log₂ ratio of 0 to {count}")).between(-14.0, 0.0),
        offset,
        |offset| log_ratio(count, offset),
    );
    exhibit.add_figure("offset", "The offset sets the ratio", ratios);
    let bars =
        [("As sequenced", Ink::Series(1), sequenced.clone()), ("Rarefied", Ink::Series(0), rarefied.clone())];
    exhibit.add_figure(
        "false",
        "Nothing differs but depth",
        grouped_bars(
            &["CLR", "Shares", "Presence"],
            &format!("False findings of {FEATURES}, after BH"),
            &bars,
        ),
    );
    let readouts = vec![
        Readout::new("Chance of a zero", [missed(depth)]),
        Readout::new("log₂ ratio of zero to the count", [log_ratio(count, offset)]),
        Readout::new("False findings as sequenced", sequenced),
        Readout::new("False findings once rarefied", rarefied),
    ];
    let ratios = [count, 10.0 * count].map(|count| log_ratio(count, offset));
    let checkpoint = Checkpoint::trend(
        format!(
            "Ten times the reads turn counts of 0 and {count} into 0 and {}. What happens to their log ratio?",
            10.0 * count
        ),
        TREND,
        ratios,
        format!(
            "It goes from {} to {}, though the shares are the same. With a zero, the ratio measures depth and the offset.",
            format_value(ratios[0]),
            format_value(ratios[1])
        ),
    );
    View { exhibit, readouts, checkpoint }
}
