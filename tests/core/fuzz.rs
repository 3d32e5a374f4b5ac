//! Mutates the fixtures, then reads, analyses and draws whatever comes of it. Nothing may panic.
//!
//! `HLEBOX_FUZZ_ROUNDS` lengthens the run. A failure names its round, which repeats it.

use hlebox::analysis::Spec;
use hlebox::formats::Choices;
use hlebox::formats::DecimalMark::{Comma, Point};
use hlebox::numeric::random::{Purpose, Stream, stream};
use hlebox::present::{Views, plot};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::formats::files;
use crate::support::{analyze, read, read_with, table_of};

const STUDIES: [&str; 16] = [
    "plain.tsv samples.tsv tree.nwk",
    "qiime1.txt qiime1-map.txt",
    "qiime2.tsv qiime2-taxonomy.tsv qiime2-metadata.tsv",
    "gtdb-names.tsv samples.tsv",
    "dada2-taxa.csv dada2-seqtab.csv phyloseq-samples.csv",
    "phyloseq-otu.txt phyloseq-tax.csv samples.tsv",
    "metaphlan3.txt samples.tsv",
    "humann.tsv samples.tsv",
    "bracken.tsv samples.tsv",
    "mothur.design mothur.cons.taxonomy mothur.shared",
    "lefse.txt",
    "analyst.txt analyst-taxonomy.txt",
    "sparse.biom",
    "dense.biom",
    "hdf5.biom",
    "study.xlsx study.zip table.qza",
];

const TOKENS: [&str; 34] = [
    "\t",
    "\n",
    "\r",
    ",",
    ";",
    "|",
    " ",
    "\"",
    "'",
    "#",
    "(",
    ")",
    "[",
    "]",
    ":",
    "-",
    ".",
    "0",
    "__",
    "é",
    "İ",
    "\u{A0}",
    "NA",
    "1e150",
    "1e-320",
    "-1",
    "99999999999999999999",
    "null",
    "Total",
    "taxonomy",
    "Genus",
    "class",
    "id",
    "non",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Stream) {
    let at = random.random_range(0..=bytes.len());
    let end = (at + random.random_range(0..12_usize).pow(2)).min(bytes.len());
    let token = TOKENS.choose(random).unwrap().bytes();
    let cell_end =
        bytes[at..].iter().position(|byte| b"\t\n,".contains(byte)).map_or(bytes.len(), |length| at + length);
    match random.random_range(0..12) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(..at)),
        2 => drop(bytes.drain(at..end)),
        3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        4..=5 => drop(bytes.splice(at..at, token)),
        6..=8 => drop(bytes.splice(at..cell_end, token)),
        _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte = random.random()),
    }
}

fn rounds() -> u64 {
    std::env::var("HLEBOX_FUZZ_ROUNDS").map_or(6000, |rounds| rounds.parse().unwrap())
}

/// The first rows of a table go through the CSV library, and later ones through the short cut if they can.
#[test]
fn a_mutated_line_is_read_alike_early_and_late() {
    for round in 0..rounds() / 2 {
        let random = &mut stream(2, Purpose::Example, round);
        let (delimiter, mark) = [("\t", Point), (",", Point), (";", Comma), (" ", Point)][round as usize % 4];
        let written = |line: &str| {
            line.replace('.', if mark == Comma { "," } else { "." }).replace('|', delimiter) + "\n"
        };
        let mut line = written("\"X y\"|0|12|0.0|0.50|\"3\"|1e-3|\"k__A;g__B\"").into_bytes();
        (0..random.random_range(1..3)).for_each(|_| mutate(&mut line, random));
        let [early, late] = [300, 420].map(|place| {
            let mut lines: Vec<Vec<u8>> =
                (0..430).map(|row| written(&format!("F{row}|0|1|2|3|4|5|k__A")).into()).collect();
            lines[0] = written("OTU|A|B|C|D|E|F|taxonomy").into();
            lines.insert(place, [&line[..], b"\n"].concat());
            let choices = Choices { decimal_mark: Some(mark), ..Choices::default() };
            let study = read_with(&[("table", lines.concat())], &choices).study;
            study.map(|study| (study.table.features, study.table.values, format!("{:?}", study.taxonomy)))
        });
        assert!(early == late, "round {round}: {}", line.escape_ascii());
    }
}

#[test]
fn mutated_files_cause_no_panic() {
    let studies = STUDIES.map(files);
    let is_analysed = |round: u64| {
        let random = &mut stream(1, Purpose::Example, round);
        let mut files = studies.choose(random).unwrap().clone();
        for _ in 0..random.random_range(1..6) {
            let file = random.random_range(0..files.len());
            mutate(&mut files[file].1, random);
        }
        let Some(study) = read(&files).study else { return false };
        let mut spec = Spec::default();
        spec.preparation.rank = study.taxonomy.available_ranks().choose(random).copied();
        let Ok(analysis) = hlebox::driver::analyze(&study, &spec) else { return false };
        let report = &analysis.reports[0];
        assert!(!report.detail(0).verdict.contains("NaN") && report.headline().tested > 0);
        plot::standard_charts(report, &Views::default())
            .iter()
            .for_each(|(_, chart)| assert!(!plot::svg(&*chart.picture(report), 600.0).contains("NaN\"")));
        true
    };
    let mut failed = Vec::new();
    let mut analysed = 0;
    for round in 0..rounds() {
        match std::panic::catch_unwind(|| is_analysed(round)) {
            Ok(is_analysed) => analysed += u64::from(is_analysed),
            Err(_) => failed.push(round),
        }
    }
    assert_eq!(failed, [0_u64; 0]);
    assert!(analysed >= rounds() / 10, "only {analysed} rounds reached the analysis");
}

#[test]
fn huge_and_tiny_values_overflow_nothing() {
    for extreme in [1e20, 1e150, 5e-324, -1e150] {
        let rows = [0, 1].map(|row| {
            (0..12)
                .map(|sample| if sample == row { extreme } else { f64::from(1 + sample % 2 * 90) })
                .collect()
        });
        let report = analyze(&table_of(&rows), &crate::analysis::alternating(12), Spec::default());
        assert!(
            report.findings.features.iter().all(|finding| finding.shift.unwrap().estimate.is_finite()),
            "{extreme}"
        );
    }
}
