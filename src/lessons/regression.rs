//! The lesson on bias in a regression: every species' slope is off by the slope of the log mean efficiency.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Checkpoint, Knobs, Lesson, LessonControl, Readout, TREND, View, format_value};
use crate::numeric::LeastSquares;
use crate::numeric::vector::{add_scaled, dot, mean};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::stats::tails;

pub const LESSON: Lesson = Lesson { id: "regression", controls, view };

const SAMPLES: usize = 50;
/// The true slopes of all but the last species, which is the most efficient.
const SLOPES: [f64; 9] = [0.0, 1.2, -0.4, 0.5, -1.0, 0.0, 0.8, -0.2, 0.3];
const SPECIES: usize = SLOPES.len() + 1;

fn controls() -> Vec<LessonControl> {
    vec![
        LessonControl::decades("spread", "Best over worst efficiency", [0, 3], 100.0),
        LessonControl::even("effect", "True slope of species 10, the most efficient", [-4, 4], 10, 3.0),
        LessonControl::choice("covariate", "The covariate is", &["Two groups", "Continuous"]),
        LessonControl::choice("response", "The response is", &["Log abundance", "Log ratio to species 1"]),
        LessonControl::choice(
            "part",
            "Keep of the error",
            &["All of it", "Its constant part", "The part unrelated to x"],
        ),
        LessonControl::draw("Simulate again"),
    ]
}

struct FittedLine {
    intercept: f64,
    slope: f64,
    standard_error: f64,
    residuals: Vec<f64>,
}

fn line(design: &LeastSquares, mut values: Vec<f64>) -> FittedLine {
    let coefficients = design.fit(&mut values);
    FittedLine {
        intercept: coefficients[0],
        slope: coefficients[1],
        standard_error: design.standard_error(1, dot(&values, &values)),
        residuals: values,
    }
}

struct Fits {
    x: Vec<f64>,
    log_mean_efficiencies: Vec<f64>,
    efficiency_line: FittedLine,
    /// For each species, the actual and the measured line.
    species: Vec<[FittedLine; 2]>,
}

/// Simulates the study and fits every line. A measured abundance is the share of the reads times the true total,
/// and logs are to base 2.
fn fits(knobs: &Knobs, effect: f64) -> Fits {
    let random = &mut knobs.random(0);
    let is_binary = knobs.whole("covariate") == 0;
    let x: Vec<f64> = (0..SAMPLES)
        .map(|sample| sample as f64 / (SAMPLES - 1) as f64)
        .map(|x| if is_binary { x.round() } else { x })
        .collect();
    let draw =
        |slope: f64| x.iter().map(|x| slope * x + 0.8 * random.sample::<f64, _>(StandardNormal)).collect();
    let actual: Vec<Vec<f64>> = SLOPES.into_iter().chain([effect]).map(draw).collect();
    let efficiencies: Vec<f64> = (0..SPECIES)
        .map(|species| knobs.get("spread").powf((species as f64 / (SPECIES - 1) as f64).powi(3)))
        .collect();
    let cells = |sample: usize| actual.iter().map(|logs| logs[sample].exp2()).collect::<Vec<_>>();
    let mut log_mean_efficiencies: Vec<f64> = (0..SAMPLES)
        .map(cells)
        .map(|cells| (dot(&cells, &efficiencies) / cells.iter().sum::<f64>()).log2())
        .collect();
    let design = LeastSquares::new(vec![vec![1.0; SAMPLES], x.clone()]);
    match (knobs.whole("part"), mean(&log_mean_efficiencies)) {
        (1, level) => log_mean_efficiencies.fill(level),
        (2, level) => {
            log_mean_efficiencies =
                line(&design, log_mean_efficiencies).residuals.into_iter().map(|rest| level + rest).collect()
        }
        _ => {}
    }
    let biased = |(logs, efficiency): (&Vec<f64>, &f64)| {
        logs.iter().zip(&log_mean_efficiencies).map(|(log, mean)| log + efficiency.log2() - mean).collect()
    };
    let measured: Vec<Vec<f64>> = actual.iter().zip(&efficiencies).map(biased).collect();
    let lines = |species: usize| {
        [&actual, &measured].map(|logs| {
            let mut response = logs[species].clone();
            add_scaled(&mut response, -knobs.get("response"), &logs[0]);
            line(&design, response)
        })
    };
    Fits {
        species: (0..SPECIES).map(lines).collect(),
        efficiency_line: line(&design, log_mean_efficiencies.clone()),
        x,
        log_mean_efficiencies,
    }
}

fn view(knobs: &Knobs) -> View {
    let Fits { x, log_mean_efficiencies, efficiency_line, species } = fits(knobs, knobs.get("effect"));
    let errors: Vec<f64> = species.iter().map(|[actual, measured]| measured.slope - actual.slope).collect();
    let mut exhibit = Exhibit::new(format!(
        "Log mean efficiency has the slope {}. Every species' slope is off by {}.",
        format_value(efficiency_line.slope),
        format_value(errors[1])
    ));
    let critical = tails::student_critical(0.05, SAMPLES as f64 - 2.0);
    let slopes = |side: usize, name: &str| {
        let dot = |(index, lines): (usize, &[FittedLine; 2])| {
            let FittedLine { slope, standard_error, .. } = lines[side];
            let tip = format!("Species {}\n{name}: {}", index + 1, format_value(slope));
            Dot {
                span: Some([slope - critical * standard_error, slope + critical * standard_error]),
                ..Dot::at(index as f64 + 0.3 * (side as f64 - 0.5), slope).with_tip(tip)
            }
        };
        Series::new(name, Ink::Series(side), Style::Points, species.iter().enumerate().map(dot))
    };
    let chart = Xy {
        across: Ruler {
            title: "Species, by rising efficiency".into(),
            ..Ruler::categories((1..=SPECIES).map(|species| species.to_string()))
        },
        upward: Ruler::new("Slope, with its 95% interval").between(-5.5, 5.5),
        series: vec![slopes(0, "Actual"), slopes(1, "Measured")],
        guides: Vec::new(),
        description: exhibit.lead.clone(),
    };
    exhibit.add_figure("slopes", "Each species' slope", chart);
    let fitted = Series::new(
        "",
        Ink::Text,
        Style::Line,
        [0.0, 1.0].map(|x| Dot::at(x, efficiency_line.intercept + x * efficiency_line.slope)),
    );
    let chart = Xy {
        across: Ruler::new("Covariate x").between(-0.1, 1.1),
        upward: Ruler::new("log₂ mean efficiency").between(-0.5, 10.0),
        series: vec![
            Series::new(
                "Samples",
                Ink::Series(2),
                Style::Points,
                x.iter().zip(&log_mean_efficiencies).map(|(&x, &y)| Dot::at(x, y)),
            ),
            fitted,
        ],
        guides: Vec::new(),
        description: format!(
            "Each sample's log mean efficiency against the covariate. The slope is {}.",
            format_value(efficiency_line.slope)
        ),
    };
    exhibit.add_figure("efficiency", "Where the error comes from", chart);
    let both = |value: fn(&FittedLine) -> f64| species[1].each_ref().map(value);
    let readouts = vec![
        Readout::new("Slope of log mean efficiency", [efficiency_line.slope]),
        Readout::new(
            "Least and greatest error in a slope",
            [f64::min, f64::max].map(|pick| errors.iter().copied().fold(errors[0], pick)),
        ),
        Readout::new("Species 2's intercept, actual and measured", both(|line| line.intercept)),
        Readout::new("Its standard error, actual and measured", both(|line| line.standard_error)),
    ];
    let [before, after] = [0.0, 1.0].map(|more| fits(knobs, knobs.get("effect") + more).species[1][1].slope);
    let explanation = format!(
        "It goes from {} to {}. Species 10 moves the mean efficiency, which only a ratio is free of.",
        format_value(before),
        format_value(after)
    );
    let question = "Species 10's true slope rises by 1, and nothing else changes. What happens to species 2's measured slope?";
    View { exhibit, readouts, checkpoint: Checkpoint::trend(question, TREND, [before, after], explanation) }
}
