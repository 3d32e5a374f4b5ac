//! Recognising the output of the first hlebox, which kept no record of what it wrote.
//!
//! A file counts as its output only if it has the name and the first bytes that a command gave it, and
//! lies beside that command's main file. These lists describe the past, so new outputs need no entry.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::record::{Record, checksum_of_file};

struct EarlyOutput {
    command: &'static str,
    /// Names, each with how its file starts. Every run wrote the first.
    files: &'static [(&'static str, &'static str)],
    /// Names without `.svg`, separated by spaces.
    charts: &'static str,
}

const CHART_START: &str = r#"<svg width="900" height=""#;
const TESTS_START: &str = "metric\ttest\tstatistic\tp\t";
const EFFICIENCIES: (&str, &str) = ("efficiencies.tsv", "feature\tefficiency\tlow\thigh\n");
const FIT: (&str, &str) = ("fit.tsv", "shares\tmean_squared_error\n");

const EARLY_OUTPUTS: [EarlyOutput; 9] = [
    EarlyOutput {
        command: "analyze",
        files: &[
            ("methods.txt", "Differential abundance was analysed with hlebox "),
            ("analysis.hlebox", "PK"),
            ("results.tsv", "feature\tshift\tshift_low\tshift_high\t"),
            ("results.tsv", "feature\tlfc\tse\tp\tq\t"),
            ("contrasts.tsv", "test\treference\ttested\tmarkers\t"),
            ("calibrated-effects.tsv", "feature\tlog2_ratio_before\t"),
        ],
        charts: "volcano volcano-delta volcano-presence forest heat-map boxes tipping contrasts \
                 calibrated-effects",
    },
    // A calibrated analysis wrote these too. It may replace them like any other file of ours.
    EarlyOutput { command: "calibrate", files: &[EFFICIENCIES, FIT], charts: "efficiencies fit" },
    EarlyOutput {
        command: "compare",
        files: &[("calls.tsv", "name\trules\t"), ("markers-by-method.tsv", "method\t")],
        charts: "overlaps effects-hle effects-ancombc2 effects-linda effects-aldex2",
    },
    EarlyOutput {
        command: "rediscover",
        files: &[
            ("rediscovery.tsv", "method\tn\tprecision_median\t"),
            ("rediscovery-rates.tsv", "method\tfeature\trediscovered_"),
        ],
        charts: "rediscovery-precision rediscovery-recall rediscovery-f1",
    },
    EarlyOutput {
        command: "diversity",
        files: &[
            ("beta-tests.tsv", TESTS_START),
            ("alpha-tests.tsv", TESTS_START),
            ("auc.tsv", TESTS_START),
            ("alpha.tsv", "sample\tgroup\tobserved\t"),
            ("pcoa.tsv", "sample\tmetric\tpco_1\t"),
            ("composition.tsv", "feature\t"),
        ],
        charts: "alpha rarefaction composition roc pcoa-jaccard pcoa-braycurtis pcoa-aitchison \
                 pcoa-unweighted_unifrac pcoa-weighted_unifrac",
    },
    EarlyOutput { command: "scales", files: &[("scales.tsv", "scale\tquantity\t")], charts: "scales" },
    EarlyOutput {
        command: "simulate-null",
        files: &[("null.tsv", "rule\talpha\tfalse_positives\t")],
        charts: "null-0.05 null-0.01 null-0.001 null-delta null-paper",
    },
    EarlyOutput {
        command: "simulate-markers",
        files: &[("markers.tsv", "rule\talpha\tf1_median\t")],
        charts: "f1 precision recall fdr rules",
    },
    EarlyOutput {
        command: "simulate-power",
        files: &[("power.tsv", "rule\talpha\tn\tpower\t")],
        charts: "power fdr",
    },
];

/// Adds a record for each command that has none, but whose early output is among the folder's files.
pub fn recognise(folder: &Path, names: &[String], records: &mut BTreeMap<String, Record>) -> io::Result<()> {
    let is_recorded = |name: &str| records.values().flat_map(Record::names).any(|listed| listed == name);
    let unrecorded: Vec<&String> = names.iter().filter(|name| !is_recorded(name)).collect();
    for output in &EARLY_OUTPUTS {
        let is_its_file =
            |name: &str| output.starts_of(name).any(|start| starts_with(&folder.join(name), start));
        if records.contains_key(output.command) || !is_its_file(output.files[0].0) {
            continue;
        }
        let mut record = Record::default();
        for name in unrecorded.iter().filter(|name| is_its_file(name)) {
            record.add(name, checksum_of_file(&folder.join(name))?);
        }
        records.insert(output.command.to_owned(), record);
    }
    Ok(())
}

impl EarlyOutput {
    /// Each way in which a file of this name could start. There is none if the command wrote no such file.
    fn starts_of(&self, name: &str) -> impl Iterator<Item = &'static str> {
        let chart = name.strip_suffix(".svg").map(without_contrast);
        let is_chart = self.charts.split(' ').any(|own| Some(own) == chart);
        let files = self.files.iter().filter(move |(own, _)| *own == name);
        files.map(|(_, start)| *start).chain(is_chart.then_some(CHART_START))
    }
}

/// With several contrasts, `volcano` was called `contrast-2-volcano`.
fn without_contrast(chart: &str) -> &str {
    let numbered = chart.strip_prefix("contrast-").and_then(|rest| rest.split_once('-'));
    numbered.filter(|(number, _)| number.parse::<u32>().is_ok()).map_or(chart, |(_, name)| name)
}

fn starts_with(path: &Path, start: &str) -> bool {
    let mut found = vec![0; start.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == start.as_bytes()
}
