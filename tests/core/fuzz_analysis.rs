//! Makes up awkward studies and settings, then asks everything of them and words and draws each answer.
//!
//! Nothing may panic, hang or show NaN. `HLEBOX_FUZZ_STUDIES` lengthens the run, and `HLEBOX_FUZZ_FIRST` starts it at
//! the round that a failure names.

use std::collections::BTreeMap;

use hlebox::analysis::rediscovery::Subsets;
use hlebox::analysis::{Analysis, Contender, Report, Spec};
use hlebox::design::{Grouping, Refusal};
use hlebox::driver::{self, Request};
use hlebox::methods::METHODS;
use hlebox::numeric::random::{Purpose, Stream, stream};
use hlebox::prepare::Scale;
use hlebox::present::Views;
use hlebox::present::exhibits::{Exhibit, contrasts};
use hlebox::present::plot::{self, Picture};
use hlebox::present::tables::Query;
use hlebox::present::words::methods_text;
use hlebox::saved::Results;
use hlebox::setting::{Form, word};
use hlebox::simulate::Planting;
use hlebox::stats::adjust::Adjustment;
use hlebox::study::Study;
use hlebox::text::word_for;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::analysis::{null_counts, shares_of};
use crate::support::{Stopped, metadata_of, read, spec_of, table_of, within_deadline};

const DESIGNS: [&str; 9] = [
    "--independent",
    "--independent --all-pairs",
    "--independent --stratify Site",
    "--independent --stratify Age Site",
    "--pair Pair",
    "--pair Pair --stratify Site",
    "--subject Mouse",
    "--subject Pair --one-group-each",
    "--independent --where Site north --exclude S0",
];

const EXTREMES: [f64; 7] = [5e-324, 1e-310, 1e-150, 1e15, 1e20, 1e150, 4_294_967_296.0];

fn pick<T: Copy>(choices: &[T], random: &mut Stream) -> T {
    *choices.choose(random).unwrap()
}

/// Gives the table one of the shapes that trip up arithmetic, or leaves it as it is.
fn distort(rows: &mut Vec<Vec<f64>>, groups: &[usize], random: &mut Stream) {
    let feature = random.random_range(0..rows.len());
    let sample = random.random_range(0..groups.len());
    let in_group = |other: usize| groups[other] == groups[sample];
    match random.random_range(0..16) {
        // A further feature makes all depths equal.
        0..=1 => {
            let depths: Vec<f64> =
                (0..groups.len()).map(|own| rows.iter().map(|row| row[own]).sum()).collect();
            let deepest = depths.iter().copied().fold(0.0, f64::max);
            rows.push(depths.iter().map(|depth| deepest - depth).collect());
        }
        2 => rows[feature].fill(pick(&[0.0, 1.0, 500.0], random)),
        // All samples are alike, or alike within each group.
        3 => rows.iter_mut().for_each(|row| *row = vec![row[sample]; groups.len()]),
        4 => rows
            .iter_mut()
            .for_each(|row| *row = groups.iter().map(|&group| row[group % row.len()]).collect()),
        5 => rows.iter_mut().for_each(|row| row[sample] = 0.0),
        6 => (0..groups.len()).filter(|&own| in_group(own)).for_each(|own| rows[feature][own] = 0.0),
        7 => (0..groups.len()).filter(|&own| in_group(own)).for_each(|own| rows[feature][own] *= 50.0),
        8..=9 => rows[feature][sample] = pick(&EXTREMES, random),
        10 => {
            let factor = pick(&[1e-320, 1e-9, 1e12, 1e140], random);
            rows.iter_mut().flatten().for_each(|value| *value *= factor);
        }
        11 => *rows = shares_of(rows),
        12 => rows[feature][sample] = -3.5,
        _ => {}
    }
    rows.iter_mut().flatten().filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
}

fn random_files(random: &mut Stream) -> Vec<(&'static str, String)> {
    let group_count = pick(&[2, 2, 3], random);
    let usual_size = pick(&[1, 2, 3, 5, 6, 6, 8, 8], random);
    // For each sample, its group and its place in that group.
    let mut places = Vec::new();
    for group in 0..group_count {
        let size = if random.random_bool(0.15) { random.random_range(1..10) } else { usual_size };
        places.extend((0..size).map(|place| (group, place)));
    }
    let groups: Vec<usize> = places.iter().map(|&(group, _)| group).collect();
    let depth = pick(&[5.0, 300.0, 20_000.0], random);
    let deeper = pick(&[1.0, 1.0, 10.0], random);
    let depths: Vec<f64> =
        groups.iter().map(|&group| if group == 1 { depth * deeper } else { depth }).collect();
    let mut rows =
        null_counts(pick(&[1, 2, 3, 8, 14], random), &depths, pick(&[0.1, 1.5], random), random.random());
    for _ in 0..2 {
        distort(&mut rows, &groups, random);
    }

    let odd_number = format!("{:e}", pick(&EXTREMES, random));
    let odd_cell = pick(&["NA", "0", "-1", &odd_number, "40", "40"], random);
    let spread = pick(&[0, 7, 7], random);
    let metadata = metadata_of("Group\tPair\tMouse\tSite\tAge\tLoad", places.len(), |sample| {
        let (group, place) = places[sample];
        let number = if sample == 1 { odd_cell.to_owned() } else { (20 + sample * spread % 23).to_string() };
        let site = if place % 3 == 2 { "south" } else { "north" };
        format!(
            "{}\tP{place}\tM{group}-{}\t{site}\t{number}\t{number}",
            ["control", "b", "c"][group],
            place / 2
        )
    });
    let mut files = vec![("table.tsv", table_of(&rows)), ("samples.tsv", metadata)];
    if random.random_bool(0.4) {
        let length = pick(&[0.0, 1.0, 1.0, 1e-320, 1e150], random);
        files.push(("tree.nwk", format!("((F0:{length:e},F1:{length:e}):{length:e},F2:0.5,F5:0);")));
    }
    if random.random_bool(0.4) {
        let efficiency = pick(&[1.0, 4.0, 1e-6, 5e-324, 1e-150, 1e150], random);
        files.push(("bias.tsv", format!("taxon\tefficiency\nF0\t{efficiency:e}\nF1\t0.5\n")));
    } else if random.random_bool(0.3) {
        // The first three samples are mock communities, and this is what they really hold.
        let amount = |_| pick(&[0.0, 1.0, 1.0, 1.0, 3.0, 3.0, 5e-324, 1e150], random);
        let amounts: Vec<f64> = (0..9).map(amount).collect();
        files.push(("actual.tsv", table_of(&Vec::from_iter(amounts.chunks(3).map(<[f64]>::to_vec)))));
    }
    files
}

/// Adds the design and the scale to `tags`, which say what a round has tried.
fn random_spec(tags: &mut Vec<String>, random: &mut Stream) -> Spec {
    let design = pick(&DESIGNS, random);
    let mut spec = spec_of(&format!(
        "--group Group {design} --denominator F0 --load Load --rarefy {} --min-prevalence {} --confidence {} --seed {}",
        pick(&["auto", "auto", "none", "none", "1", "200"], random),
        pick(&[0.0, 0.1, 0.1, 1.0], random),
        pick(&[0.5, 0.95, 0.95, 0.999_999], random),
        random.random::<u32>()
    ));
    let scale = pick(&Scale::ALL, random);
    spec.preparation.scale = Some(scale);
    spec.preparation.spike = pick(&[None, Some("500"), Some("Load")], random).map(str::to_owned);
    for method in METHODS {
        for (about, ..) in method.options(&spec.options) {
            let words = match about.form {
                Form::Flag => word(random.random_bool(0.5)),
                Form::Choice(alternatives) => word(pick(&alternatives, random).0),
                // A whole number is a count of repeats, which must be small for the run to be quick.
                Form::Number { min, max, whole: true } => word(pick(&[min, max.min(min + 3.0)], random)),
                Form::Number { min, max, .. } => word(pick(&[min, min, max], random)),
                Form::NumericColumn if random.random_bool(0.3) => word("Load"),
                _ => continue,
            };
            method.set(&mut spec.options, about.name, &words).unwrap();
        }
    }
    tags.extend([design.to_owned(), word_for(scale)]);
    spec
}

const REQUESTS: [&str; 10] = [
    "alpha",
    "beta",
    "composition",
    "separability",
    "comparison",
    "rediscovery",
    "scales",
    "efficiencies",
    "calibration",
    "power",
];

/// There is one for each name in [`REQUESTS`], in that order.
fn requests(study: &Study, spec: &Spec, random: &mut Stream) -> [Request; REQUESTS.len()] {
    let grouping = Grouping::new(study, &spec.design).ok();
    let contrast = grouping.map(|grouping| grouping.contrast(pick(&grouping.pairs, random)));
    let subsets =
        Subsets { contenders: Contender::usual(spec), sizes: vec![pick(&[2, 3, 5], random)], runs: 2 };
    let colour = pick(&[None, Some("Age"), Some("Pair")], random).map(str::to_owned);
    [
        Request::Alpha,
        Request::Beta { metrics: Vec::new(), colour },
        Request::Composition { rank: None },
        Request::Separability,
        Request::Comparison { contrast: contrast.clone(), contenders: Contender::usual(spec) },
        Request::Rediscovery { contrast: contrast.clone(), subsets },
        Request::Scales { contrast: contrast.clone(), feature: "F1".to_owned() },
        Request::Efficiencies,
        Request::Calibration { contrast },
        Request::Power(Planting { sizes: Vec::new(), fold: 4.0, markers: 1, runs: 2 }),
    ]
}

#[track_caller]
fn assert_readable(text: &str) {
    let line = text.lines().find(|line| line.contains("NaN"));
    assert!(line.is_none(), "{}", line.unwrap_or_default());
}

fn draw(picture: &dyn Picture) {
    assert_readable(&plot::svg(picture, 600.0));
}

fn show_exhibit(exhibit: &Exhibit) {
    assert!(!exhibit.lead.is_empty());
    assert_readable(&exhibit.lead);
    exhibit.notes.iter().chain(&exhibit.named_samples).for_each(|note| assert_readable(&note.text));
    for figure in &exhibit.figures {
        // JSON has null for a number that is NaN, so this finds it only in the figure's captions and tips.
        assert_readable(&serde_json::to_string_pretty(figure).unwrap());
        draw(figure.content.picture());
    }
}

fn show_report(report: &Report) {
    assert_readable(&serde_json::to_string_pretty(&report.headline()).unwrap());
    assert_readable(&report.survivors_sentence(2.0).unwrap_or_default());
    for feature in 0..report.features().len() {
        assert_readable(&serde_json::to_string_pretty(&report.detail(feature)).unwrap());
    }
    for (show, _) in report.filters(2.0) {
        let listed = report.select(&report.fitted(&Query { show, ..Query::default() }));
        report.rows(&listed, Adjustment::Holm).iter().for_each(|row| assert_readable(&row.cells.join(" ")));
    }
    let mut charts = plot::standard_charts(report, &Views::default());
    charts.push(("one box", plot::Chart::Boxes { features: vec![0], log: true }));
    charts.iter().for_each(|(_, chart)| draw(&*chart.picture(report)));
}

fn show_analysis(analysis: &Analysis) {
    analysis.reports.iter().for_each(|report| show_report(report));
    assert_readable(&methods_text(analysis));
    show_exhibit(&Results::of(analysis).exhibit());
    if analysis.reports.len() > 1 {
        show_exhibit(&contrasts::overview(analysis));
    }
}

/// Words a refusal, which is a fine answer to an awkward study.
fn answered<T>(outcome: Result<T, Refusal>) -> Option<T> {
    outcome.inspect_err(|refusal| assert_readable(&refusal.to_string())).ok()
}

/// Gives the design, scale, methods and requests that came to a result.
fn run_round(round: u64) -> Vec<String> {
    let random = &mut stream(3, Purpose::Example, round);
    let files = random_files(random);
    let mut tags = Vec::new();
    let spec = random_spec(&mut tags, random);
    if std::env::var_os("HLEBOX_FUZZ_FIRST").is_some() {
        files.iter().for_each(|(name, text)| eprintln!("{name}\n{text}"));
        eprintln!("{spec:?}");
    }
    let Some(study) = read(&files).study else { return Vec::new() };

    let mut reached = Vec::new();
    for id in METHODS.iter().map(|method| method.info().id) {
        let Some(analysis) = answered(driver::analyze(&study, &spec.with_method(id))) else { continue };
        show_analysis(&analysis);
        reached.push(id.to_owned());
        if analysis.reports[0].spec.takes_scaled_values() {
            reached.append(&mut tags);
        }
    }
    let spec = spec.with_method(pick(METHODS, random).info().id);
    for (name, request) in REQUESTS.into_iter().zip(requests(&study, &spec, random)) {
        let Some(started) = answered(driver::start(&study, &spec, request)) else { continue };
        show_exhibit(&started.finish(&|_, _| ()));
        reached.push(name.to_owned());
    }
    reached
}

#[test]
fn awkward_studies_cause_no_panic_no_hang_and_no_nan() {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = number("HLEBOX_FUZZ_FIRST", 0);
    let rounds = number("HLEBOX_FUZZ_STUDIES", 800);
    let mut results = BTreeMap::<String, u64>::new();
    let mut failed = Vec::new();
    for round in first..first + rounds {
        match within_deadline(move || run_round(round)) {
            Ok(reached) => reached.into_iter().for_each(|tag| *results.entry(tag).or_default() += 1),
            Err(Stopped::Panicked) => failed.push(round),
            Err(Stopped::Hung) => panic!("round {round} hangs, and these panicked: {failed:?}"),
        }
    }
    assert_eq!(failed, [0_u64; 0]);

    // A fuzzer whose studies are all refused would test nothing. Each round has one design and one scale.
    let assert_reached = |tag: &str, one_in: u64| {
        assert!(
            results.get(tag).copied().unwrap_or(0) >= rounds / one_in,
            "too few results for {tag}: {results:?}"
        );
    };
    METHODS.iter().for_each(|method| assert_reached(method.info().id, 10));
    REQUESTS.iter().for_each(|name| assert_reached(name, 10));
    DESIGNS.iter().for_each(|design| assert_reached(design, 40));
    Scale::ALL.iter().for_each(|scale| assert_reached(&word_for(scale), 40));
}
