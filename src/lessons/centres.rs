//! The lesson on centres: the mean, the median and the pseudo-median of skewed counts.

use rand::seq::SliceRandom;

use super::{Checkpoint, Knobs, Lesson, LessonControl, Readout, View, format_value};
use crate::numeric::Sorted;
use crate::numeric::vector::mean;
use crate::present::exhibits::Exhibit;
use crate::present::plot::{BoxCell, BoxGroup, Boxes, Dot, Figure, Ink, Ruler, Series, Style, Xy};
use crate::simulate::draws::NegativeBinomial;
use crate::stats::pseudo_quartiles::PseudoQuartiles;

pub const LESSON: Lesson = Lesson { id: "centres", controls, view };

const SIZE: usize = 40;
const MEAN: f64 = 30.0;
const NAMES: [&str; 3] = ["Mean", "Median", "Pseudo-median"];

fn controls() -> Vec<LessonControl> {
    vec![
        LessonControl::decades("skew", "Skew (dispersion)", [-2, 1], 1.0),
        LessonControl::even("zeros", "Samples set to zero, of 40", [0, 39], 1, 0.0),
        LessonControl::among(
            "outlier",
            "One more sample's count",
            (0..=100).map(|stop| f64::from(10 * stop)),
            150.0,
        ),
        LessonControl::draw("Draw again"),
    ]
}

fn centres(values: &[f64]) -> [f64; 3] {
    let sorted = Sorted::new(values);
    [mean(values), sorted.quantile(0.5), PseudoQuartiles::of(&sorted).median]
}

fn view(knobs: &Knobs) -> View {
    let successes = knobs.get("skew").recip();
    let random = &mut knobs.random(0);
    let mut values =
        NegativeBinomial { successes, probability: successes / (successes + MEAN) }.sample(SIZE, random);
    values.shuffle(&mut knobs.random(1));
    values[..knobs.whole("zeros")].fill(0.0);
    values.push(knobs.get("outlier"));
    let found = centres(&values);
    let sorted = Sorted::new(&values);
    let [average, median, pseudo] = found.map(format_value);
    let mut exhibit =
        Exhibit::new(format!("The mean is {average}, the median {median} and the pseudo-median {pseudo}."));

    let mut series = vec![Series::new(
        "",
        Ink::Neutral,
        Style::Bars(0.8),
        (0..values.len()).map(|rank| Dot::at(rank as f64 + 1.0, sorted.nth(rank))),
    )];
    let level = |(index, name): (usize, &str)| {
        Series::new(
            name,
            Ink::Series([1, 0, 2][index]),
            Style::Line,
            [0.0, SIZE as f64 + 2.0].map(|x| Dot::at(x, found[index])),
        )
    };
    series.extend(NAMES.into_iter().enumerate().map(level));
    let chart = Xy {
        across: Ruler::new("Samples, in rising order"),
        upward: Ruler::new("Count"),
        series,
        guides: Vec::new(),
        description: exhibit.lead.clone(),
    };
    exhibit.add_figure("centres", "Three centres", chart);
    let [q1, median, q3] = [0.25, 0.5, 0.75].map(|probability| sorted.quantile(probability));
    let hle_box = BoxGroup::new("HLE-box", Ink::Series(2), &values);
    let widths = [q3 - q1, hle_box.quartiles.q3 - hle_box.quartiles.q1];
    let groups = vec![
        BoxGroup {
            quartiles: PseudoQuartiles { q1, median, q3 },
            ..BoxGroup::new("Ordinary box", Ink::Series(0), &values)
        },
        hle_box,
    ];
    let description = format!(
        "An ordinary box, {} high, beside an HLE-box, {} high.",
        format_value(widths[0]),
        format_value(widths[1])
    );
    exhibit.add_figure(
        "boxes",
        "Two boxes of the same counts",
        Figure::Boxes(Boxes {
            cells: vec![BoxCell { groups, ..BoxCell::default() }],
            quantity: "Count".into(),
            description,
            ..Boxes::default()
        }),
    );

    values[SIZE] += 10_000.0;
    let moves: Vec<f64> = centres(&values).iter().zip(found).map(|(after, before)| after - before).collect();
    let checkpoint = Checkpoint {
        question: "The last sample gains 10,000 reads. Which centre moves furthest?".into(),
        options: NAMES.map(str::to_owned).into(),
        answer: (0..3).max_by(|&a, &b| moves[a].total_cmp(&moves[b])).unwrap_or(0),
        explanation: format!(
            "The mean moves by {}, the median by {} and the pseudo-median by {}.",
            format_value(moves[0]),
            format_value(moves[1]),
            format_value(moves[2])
        ),
    };
    let mut readouts: Vec<Readout> =
        NAMES.into_iter().zip(found).map(|(name, value)| Readout::new(name, [value])).collect();
    readouts.push(Readout::new("IQR and pseudo-IQR", widths));
    View { exhibit, readouts, checkpoint }
}
