use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::panic::{UnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use hlebox::analysis::{Report, Spec};
use hlebox::driver::{self, Request};
use hlebox::formats::{self, Choices, MemorySource, Reading};
use hlebox::methods::TestResults;
use hlebox::present::exhibits::Exhibit;
use hlebox::present::tables::Names;
use hlebox::settings::Settings;
use hlebox::stats::adjust::Adjustment;
use hlebox::study::Study;

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

pub fn fixtures(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder)
}

pub fn read_with<B: AsRef<[u8]>>(files: &[(&str, B)], choices: &Choices) -> Reading {
    let sources: Vec<_> =
        files.iter().map(|(name, bytes)| MemorySource::shared(name, bytes.as_ref())).collect();
    formats::read(&sources, choices)
}

pub fn read<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Reading {
    read_with(files, &Choices::default())
}

pub fn study<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Study {
    let reading = read(files);
    assert_eq!(reading.overview.errors(), [""; 0]);
    reading.study.expect("a feature table")
}

pub fn analyze(table: &str, metadata: &str, spec: Spec) -> Arc<Report> {
    report(&study(&[("table.tsv", table), ("samples.tsv", metadata)]), &spec)
}

pub fn report(study: &Study, spec: &Spec) -> Arc<Report> {
    driver::analyze(study, spec).unwrap().reports.remove(0)
}

pub fn exhibit(study: &Study, spec: &Spec, request: Request) -> Exhibit {
    driver::start(study, spec, request).unwrap().finish(&|_, _| ())
}

/// The settings that some options give, such as `--method linda --winsorise --where Sex f`.
/// They are applied from left to right, and each takes all the words up to the next.
pub fn settings_of(options: &str) -> Settings {
    let mut settings = Settings::default();
    for option in options.split("--").skip(1) {
        let mut words: Vec<String> = option.split_whitespace().map(str::to_owned).collect();
        let name = words.remove(0);
        if words.is_empty() {
            words.push("true".to_owned());
        }
        settings.set(&name, &words).unwrap();
    }
    settings
}

pub fn spec_of(options: &str) -> Spec {
    settings_of(options).spec
}

/// How many features reach 5% by the test that finds the most.
pub fn most_significant(report: &Report, adjustment: Adjustment) -> usize {
    let significant =
        |test: &TestResults| test.p_values.get(adjustment).iter().filter(|&&p| p <= 0.05).count();
    report.findings.tests.iter().map(significant).max().unwrap()
}

/// A table with a row for each feature, named `F0`…, and samples named `S0`….
pub fn table_of(rows: &[Vec<f64>]) -> String {
    let header: String = (0..rows[0].len()).map(|sample| format!("\tS{sample}")).collect();
    let cells = |row: &[f64]| row.iter().map(|value| format!("\t{value}")).collect::<String>();
    let lines: String =
        rows.iter().enumerate().map(|(feature, row)| format!("F{feature}{}\n", cells(row))).collect();
    format!("feature{header}\n{lines}")
}

pub fn metadata_of(headings: &str, samples: usize, cells: impl Fn(usize) -> String) -> String {
    format!(
        "sample\t{headings}\n{}",
        (0..samples).map(|sample| format!("S{sample}\t{}\n", cells(sample))).collect::<String>()
    )
}

pub struct Outcome {
    pub succeeded: bool,
    pub output: String,
    pub notes: String,
}

/// Runs the command in a folder. Words are separated by spaces.
pub fn hlebox(folder: &Path, words: &str) -> Outcome {
    hlebox_with(folder, &words.split(' ').collect::<Vec<_>>())
}

pub fn hlebox_with(folder: &Path, words: &[impl AsRef<OsStr>]) -> Outcome {
    let done = Command::new(env!("CARGO_BIN_EXE_hlebox")).current_dir(folder).args(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { succeeded: done.status.success(), output: text(done.stdout), notes: text(done.stderr) }
}

/// Cells by feature and column.
pub fn cells(tsv: &str) -> BTreeMap<&str, BTreeMap<&str, &str>> {
    let mut lines = tsv.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = lines.next().expect("a header");
    lines.map(|row| (row[0], header.iter().copied().zip(row.iter().copied()).skip(1).collect())).collect()
}

pub fn number(cell: &str) -> f64 {
    match cell.to_lowercase().as_str() {
        "na" => f64::NAN,
        "true" => 1.0,
        "false" => 0.0,
        other => other.parse().unwrap(),
    }
}

/// Tail probabilities from two libraries agree to about 1e-10. A sum that cancels to zero in one
/// may leave 1e-15 in the other, so effects get that much absolute room; p-values get none.
pub fn assert_matches(outcome: &Outcome, expected: &Path) {
    assert_within(outcome, expected, 0.0);
}

pub fn assert_within(outcome: &Outcome, expected: &Path, absolute: f64) {
    assert!(outcome.succeeded, "{}", outcome.notes);
    let expected = std::fs::read_to_string(expected).unwrap();
    let (found, expected) = (cells(&outcome.output), cells(&expected));
    assert!(found.keys().eq(expected.keys()));
    for (feature, row) in expected {
        for (column, cell) in row {
            let (ours, theirs) = (number(found[feature][column]), number(cell));
            let room = if column.starts_with("p_") || column.starts_with("q_") { 0.0 } else { 1e-14 };
            let is_close =
                theirs.is_finite() && (ours - theirs).abs() <= 1e-8 * theirs.abs() + room + absolute;
            assert!(
                ours == theirs || is_close || (ours.is_nan() && theirs.is_nan()),
                "{feature} {column}: {ours}, not {theirs}"
            );
        }
    }
}

pub type Row = BTreeMap<String, String>;

pub fn rows(tsv: &str) -> Vec<Row> {
    let mut lines = tsv.lines().map(|line| line.split('\t').map(str::to_owned).collect::<Vec<_>>());
    let header = lines.next().expect("a header");
    lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect()
}

/// The rows of an exhibit's first sheet, which is the one that the command prints.
pub fn sheet_rows(exhibit: &Exhibit) -> Vec<Row> {
    let mut tsv = Vec::new();
    exhibit.sheets[0].content.write_tsv(Names::Verbatim, &mut tsv).unwrap();
    rows(&String::from_utf8(tsv).unwrap())
}

#[derive(Debug)]
pub enum Stopped {
    Panicked,
    Hung,
}

/// Runs work that takes well under a second. It gets a thread of its own, so that a hang blocks no other test.
pub fn within_deadline<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + UnwindSafe + 'static,
) -> Result<T, Stopped> {
    let (sender, receiver) = mpsc::channel();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.spawn(move || _ = sender.send(catch_unwind(work).map_err(|_| Stopped::Panicked)));
    receiver.recv_timeout(Duration::from_secs(60)).unwrap_or(Err(Stopped::Hung))
}
