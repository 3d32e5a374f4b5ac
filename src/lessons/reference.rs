//! The lesson on reference frames: one change in a taxon reads differently, depending on what it is compared with.

use super::{
    Checkpoint, Knobs, Lesson, LessonControl, Readout, TAXA, TREND, View, format_value, shares, stacked_bars,
};
use crate::prepare::LogRatio;
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Figure, Row, Rows, Ruler};
use crate::stats::Direction;
use crate::study::Sparse;

pub const LESSON: Lesson = Lesson { id: "reference", controls, view };

const SETS: [(&str, &[usize]); 4] =
    [("A, B and C", &[0, 1, 2]), ("A and B", &[0, 1]), ("A and C", &[0, 2]), ("A alone", &[0])];

fn controls() -> Vec<LessonControl> {
    let choices = [
        LessonControl::choice("reference", "Compare A with", &["B", "C"]),
        LessonControl::choice("set", "Taxa in the CLR", &SETS.map(|set| set.0)),
    ];
    [
        LessonControl::each("before", "Cells before", &TAXA, 100, &[10.0, 20.0, 30.0]),
        LessonControl::each("after", "Cells after", &TAXA, 100, &[20.0, 40.0, 30.0]),
        choices.into(),
    ]
    .concat()
}

/// Returns a taxon's log2 ratio to the geometric mean of the reference taxa, before and after. It is NaN if any of
/// them is zero.
fn log_ratios(communities: [[f64; 3]; 2], taxon: usize, reference: &[usize]) -> [f64; 2] {
    let table = |taxa: &[usize]| {
        let mut table = Sparse::new(2);
        taxa.iter().for_each(|&taxon| table.push_row((0..).zip(communities.map(|amounts| amounts[taxon]))));
        table
    };
    let ratios = LogRatio::new(&table(reference), 0.0).of_row(&table(&[taxon]), 0);
    [0, 1].map(|side| if ratios[side].is_finite() { ratios[side] } else { f64::NAN })
}

fn view(knobs: &Knobs) -> View {
    let communities @ [before, after] = [knobs.each::<3>("before"), knobs.each("after")];
    let reference = 1 + knobs.whole("reference");
    let set = SETS[knobs.whole("set")].1;
    let change = |taxon: usize, reference: &[usize]| {
        let [before, after] = log_ratios(communities, taxon, reference);
        after - before
    };
    let changes = [
        ("A's cells".to_owned(), (after[0] / before[0]).log2()),
        ("A's share".to_owned(), (shares(after)[0] / shares(before)[0]).log2()),
        (format!("A / {}", TAXA[reference]), change(0, &[reference])),
        ("CLR of A".to_owned(), change(0, set)),
    ];
    let [cells, _, ratio, centred] = changes.each_ref().map(|(_, change)| format_value(change.exp2()));
    let mut exhibit = Exhibit::new(if changes.iter().any(|(_, change)| !change.is_finite()) {
        "A zero has no logarithm, so a ratio that holds one is undefined. The next lesson is about zeros."
            .to_owned()
    } else if set.len() == 1 {
        "With A alone in the CLR, A is compared with itself, and can never change.".to_owned()
    } else {
        format!(
            "A's cells change {cells}-fold. Against {} that reads as {ratio}-fold, and on the CLR as {centred}-fold.",
            TAXA[reference]
        )
    });
    exhibit.add_figure(
        "cells",
        "What happens",
        stacked_bars(Ruler::new("Cells"), &[("Before", before), ("After", after)]),
    );
    let row = |(label, change): (String, f64)| {
        let ink = (change.abs() > 1e-12).then(|| Direction::of(change)).into();
        Row {
            label,
            values: [change.min(0.0), change, change.max(0.0)],
            ink,
            aside: format_value(change),
            ..Row::default()
        }
    };
    let rows = Rows {
        rows: changes.map(row).into(),
        title: "log₂ change".into(),
        least_range: [-1.2, 1.2],
        description: format!("The change in A, on four scales. {}", exhibit.lead),
        ..Rows::default()
    };
    exhibit.add_figure("changes", "Four answers to “did A change?”", Figure::Rows(rows));
    let readouts = vec![
        Readout::new("log₂ change in A / B", [change(0, &[1])]),
        Readout::new("log₂ change in A / C", [change(0, &[2])]),
        Readout::new("Change in the CLR of A", [change(0, set)]),
        Readout::new(
            "Sum of the CLR values, after",
            [set.iter().map(|&taxon| log_ratios(communities, taxon, set)[1]).sum()],
        ),
    ];
    let [with, without] = [SETS[0].1, SETS[1].1].map(|set| change(0, set));
    let explanation = format!(
        "It is {} with C and {} without. The filter changed the reference, and so the question.",
        format_value(with),
        format_value(without)
    );
    View {
        exhibit,
        readouts,
        checkpoint: Checkpoint::trend(
            "A filter drops C from the table. What happens to the change in A's CLR?",
            TREND,
            [with, without],
            explanation,
        ),
    }
}
