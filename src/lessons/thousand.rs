//! The lesson on multiple testing: how many markers four rules find, invent and miss among a thousand features.

use super::{Checkpoint, Knobs, Lesson, LessonControl, Readout, View, format_value, grouped_bars};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::simulate::{Markers, Simulation};
use crate::stats::Test;
use crate::stats::adjust::Adjustment;

pub const LESSON: Lesson = Lesson { id: "thousand", controls, view };

const RULES: [(&str, Test, Adjustment); 4] = [
    ("Raw p", Test::Mwu, Adjustment::None),
    ("BH", Test::Mwu, Adjustment::Bh),
    ("Holm", Test::Mwu, Adjustment::Holm),
    ("HLE-CI", Test::Hle, Adjustment::None),
];
const ALPHA: f64 = 0.05;
const BINS: usize = 20;

fn controls() -> Vec<LessonControl> {
    vec![
        LessonControl::among(
            "features",
            "Features",
            (1..=20).map(|hundreds| f64::from(100 * hundreds)),
            1000.0,
        ),
        LessonControl::even("markers", "True markers", [0, 100], 1, 50.0),
        LessonControl::even("n", "Samples a group", [3, 60], 1, 25.0),
        LessonControl::choice("rule", "Rule", &RULES.map(|rule| rule.0)),
        LessonControl::draw("Simulate again"),
    ]
}

fn view(knobs: &Knobs) -> View {
    let [features, markers, size, chosen] = ["features", "markers", "n", "rule"].map(|id| knobs.whole(id));
    let planted = Markers { count: markers, shift: 0.6, whole_counts: true, runs: 1 };
    let tested = Simulation { sizes: vec![size], features, markers: Some(planted), seed: 0 }.draw(
        size,
        features,
        &mut knobs.random(0),
    );
    let p_values = |test: Test| -> Vec<f64> {
        tested.iter().map(|(p_values, _)| p_values[test as usize].unwrap_or(1.0)).collect()
    };
    let found = |q_values: &[f64]| q_values.iter().filter(|&&q| q <= ALPHA).count() as f64;
    // Each rule's outcome is its numbers of true findings, false findings and missed markers.
    let outcomes = RULES.map(|(_, test, adjustment)| {
        let q_values = adjustment.apply(p_values(test));
        [
            found(&q_values[..markers]),
            found(&q_values[markers..]),
            markers as f64 - found(&q_values[..markers]),
        ]
    });
    let (name, test, _) = RULES[chosen];
    let [hits, false_findings, missed] = outcomes[chosen];
    let mut exhibit = Exhibit::new(format!(
        "{name} flags {} of {features} features: {hits} true and {false_findings} false. It misses {missed}.",
        hits + false_findings
    ));
    let kinds = [("True", Ink::Series(2)), ("False", Ink::Series(1)), ("Missed", Ink::Neutral)];
    let bars =
        [0, 1, 2].map(|kind| (kinds[kind].0, kinds[kind].1, outcomes.map(|outcome| outcome[kind]).into()));
    exhibit.add_figure(
        "rules",
        "What each rule finds",
        grouped_bars(&RULES.map(|rule| rule.0), "Features", &bars),
    );

    let raw = p_values(test);
    let mut heights = [[0.0; 2]; BINS];
    raw.iter().enumerate().for_each(|(feature, p)| {
        heights[((p * BINS as f64) as usize).min(BINS - 1)][usize::from(feature < markers)] += 1.0
    });
    let part = |name: &str, ink, span: fn([f64; 2]) -> [f64; 2]| {
        let bar = |(bin, &counts): (usize, &[f64; 2])| Dot {
            span: Some(span(counts)),
            ..Dot::at((bin as f64 + 0.5) / BINS as f64, span(counts)[1])
        };
        Series::new(name, ink, Style::Bars(0.9 / BINS as f64), heights.iter().enumerate().map(bar))
    };
    let chart = Xy {
        across: Ruler::new(format!("Unadjusted p, {}", test.name())).between(0.0, 1.0),
        upward: Ruler::new("Features"),
        series: vec![
            part("No true difference", Ink::Neutral, |[null, _]| [0.0, null]),
            part("True markers", Ink::Series(2), |[null, planted]| [null, null + planted]),
        ],
        guides: Vec::new(),
        description: format!(
            "Histogram of the p-values. {} are below 0.05, of which {} have no true difference.",
            heights[0][0] + heights[0][1],
            heights[0][0]
        ),
    };
    exhibit.add_figure("p-values", "The p-values", chart);
    let readouts = vec![
        Readout::new("True findings", [hits]),
        Readout::new("False findings", [false_findings]),
        Readout::new("Missed markers", [missed]),
        Readout::new("False share of the findings", [false_findings / (hits + false_findings).max(1.0)]),
    ];
    let null_findings = found(&p_values(Test::Mwu)[markers..]);
    let checkpoint = Checkpoint {
        question: format!(
            "Take only the {} features with no true difference. How many have a raw p of 0.05 or less?",
            features - markers
        ),
        options: ["None", "1 to 9", "10 or more"].map(str::to_owned).into(),
        answer: usize::from(null_findings > 0.0) + usize::from(null_findings >= 10.0),
        explanation: format!(
            "Here {} do, and about {} would on average. The level bounds the share of null features that are flagged, not the share of findings that are false.",
            format_value(null_findings),
            format_value(ALPHA * (features - markers) as f64)
        ),
    };
    View { exhibit, readouts, checkpoint }
}
