//! The lesson on measurement bias: between two samples, it puts the same error into every taxon's fold change.

use super::{
    Checkpoint, Knobs, Lesson, LessonControl, Readout, TAXA, TREND, View, format_value, shares, stacked_bars,
};
use crate::numeric::vector::dot;
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Figure, Ink, Row, Rows, Ruler};

pub const LESSON: Lesson = Lesson { id: "bias", controls, view };

const MEASURES: [&str; 5] = [
    "Shares",
    "Ratios to C",
    "Scaled by a known amount of C",
    "Scaled by the true total",
    "Scaled by a total with the same bias",
];

fn controls() -> Vec<LessonControl> {
    [
        LessonControl::each("e", "Efficiency", &TAXA, 30, &[1.0, 18.0, 6.0]),
        LessonControl::each("first", "Parts of sample 1", &TAXA, 20, &[1.0, 1.0, 1.0]),
        LessonControl::each("second", "Parts of sample 2", &TAXA, 20, &[15.0, 1.0, 4.0]),
        vec![LessonControl::choice("measure", "What is compared", &MEASURES)],
    ]
    .concat()
}

/// Returns the shares of the reads, when each taxon is detected with its own efficiency.
fn measured_shares(actual: [f64; 3], efficiencies: [f64; 3]) -> [f64; 3] {
    shares([0, 1, 2].map(|taxon| actual[taxon] * efficiencies[taxon]))
}

/// Returns each taxon's actual and measured fold change. Each sample sums to 1, and `measure` is an index into
/// [`MEASURES`].
fn fold_changes(samples: [[f64; 3]; 2], efficiencies: [f64; 3], measure: usize) -> [[f64; 3]; 2] {
    let [first, second] = samples.map(|actual| {
        let reads = measured_shares(actual, efficiencies);
        let [truth, scale] = match measure {
            1 => [actual[2].recip(), reads[2].recip()],
            2 => [1.0, actual[2] / reads[2]],
            4 => [1.0, dot(&actual, &efficiencies)],
            _ => [1.0, 1.0],
        };
        [actual.map(|share| share * truth), reads.map(|share| share * scale)]
    });
    [0, 1].map(|side| [0, 1, 2].map(|taxon| second[side][taxon] / first[side][taxon]))
}

fn error_of(actual: f64, measured: f64) -> &'static str {
    match [actual.ln(), measured.ln()] {
        [actual, measured] if !(actual + measured).is_finite() => "undefined",
        [actual, measured] if (actual - measured).abs() < 1e-9 => "exact",
        [actual, measured] if actual * measured < 0.0 => "flipped",
        [actual, measured] if measured.abs() > actual.abs() => "inflated",
        _ => "shrunk",
    }
}

fn view(knobs: &Knobs) -> View {
    let efficiencies = knobs.each::<3>("e");
    let samples = [knobs.each("first"), knobs.each("second")].map(shares);
    let [actual, measured] = fold_changes(samples, efficiencies, knobs.whole("measure"));
    let means = samples.map(|sample| dot(&sample, &efficiencies));
    let errors = [0, 1, 2].map(|taxon| error_of(actual[taxon], measured[taxon]));
    let error = (0..3)
        .map(|taxon| measured[taxon] / actual[taxon])
        .find(|error| error.is_normal())
        .unwrap_or(f64::NAN);
    let mut exhibit = Exhibit::new(match error {
        error if error.is_nan() => {
            "No taxon is seen in both samples, so there is no fold change. Raise a part or an efficiency."
                .to_owned()
        }
        error if (error - 1.0).abs() < 1e-9 => {
            "The bias cancels: every fold change that can be measured is exact.".to_owned()
        }
        error => format!(
            "Every fold change is off by the same factor, {}: A's is {}, B's {} and C's {}.",
            format_value(error),
            errors[0],
            errors[1],
            errors[2]
        ),
    });
    let bars = [
        ("1, actual", samples[0]),
        ("1, read", measured_shares(samples[0], efficiencies)),
        ("2, actual", samples[1]),
        ("2, read", measured_shares(samples[1], efficiencies)),
    ];
    exhibit.add_figure(
        "samples",
        "What is there, and what is read",
        stacked_bars(Ruler::fraction("Share"), &bars),
    );
    let row = |taxon: usize| {
        let [truth, found] = [actual[taxon], measured[taxon]].map(f64::log2);
        Row {
            label: format!("{}: {}", TAXA[taxon], errors[taxon]),
            values: [truth.min(found), found, truth.max(found)],
            other: Some(truth),
            ink: Ink::Series(taxon),
            ..Row::default()
        }
    };
    let rows = Rows {
        rows: (0..3).map(row).collect(),
        title: "log₂ fold change, sample 2 / sample 1".into(),
        caption: "A ring is the truth".into(),
        least_range: [-3.0, 3.0],
        description: exhibit.lead.clone(),
        ..Rows::default()
    };
    exhibit.add_figure("changes", "Measured fold changes", Figure::Rows(rows));
    let readouts = vec![
        Readout::new("Actual fold changes", actual),
        Readout::new("Measured fold changes", measured),
        Readout::new("Mean efficiency of each sample", means),
        Readout::new("Common error", [error]),
    ];
    let [before, after] = [1.0, 2.0].map(|factor| {
        fold_changes(samples, [efficiencies[0], efficiencies[1] * factor, efficiencies[2]], 0)[1][0]
    });
    let explanation = format!(
        "It goes from {} to {}, though nothing about A changed. B's efficiency is part of each sample's mean.",
        format_value(before),
        format_value(after)
    );
    let question =
        "A new kit reads B twice as efficiently. What happens to the measured fold change in A's share?";
    View { exhibit, readouts, checkpoint: Checkpoint::trend(question, TREND, [before, after], explanation) }
}
