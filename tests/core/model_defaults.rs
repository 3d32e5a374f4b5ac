//! The models' defaults: ANCOM-BC2's bias at a summed rank and its sensitivity check, and the count of markers by chance.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use hlebox::analysis::Spec;
use hlebox::design::{Units, Variable, VariableRole};
use hlebox::driver::analyze;
use hlebox::formats::{self, Choices, MemorySource};
use hlebox::methods::linear::shuffled_groups;
use hlebox::methods::{Criteria, Findings};
use hlebox::numeric::random::{Purpose, stream};
use hlebox::prepare::{Dataset, Prepared};
use hlebox::stats::adjust::Adjustment;
use hlebox::study::{Rank, Study};
use rand::RngExt;
use rand_distr::StandardNormal;

type Row = BTreeMap<String, String>;

/// Each model with the options that change its way to the markers.
const MODELS: [(&str, &[(&str, &str)]); 4] = [
    ("ancombc2", &[]),
    ("ancombc2", &[("sensitivity", "replace")]),
    ("linda", &[]),
    ("aldex2", &[("instances", "8"), ("gamma", "0.1")]),
];

fn spec_of(method: &str, options: &[(&str, &str)]) -> Spec {
    let mut spec = Spec::default().with_method(method);
    spec.design.group = Some("group".to_owned());
    for &(name, word) in options {
        spec.method().set(&mut spec.options, name, &[word.to_owned()]).unwrap();
    }
    spec
}

/// Simulates 60 species in 20 genera, of which the first six species are eight times as abundant in group `b`.
/// Each of the `groups` is one letter, and sample `n` is in the group at place `n` modulo their number.
fn simulated(groups: &str, samples: &[usize]) -> Study {
    let group_of = |sample: usize| &groups[sample % groups.len()..][..1];
    let mut table: String = samples.iter().map(|sample| format!("\tS{sample:02}")).collect();
    table.insert_str(0, "taxon");
    for species in 0..60 {
        table += &format!("\nk__Bacteria;g__G{:02};s__S{species:02}", species / 3);
        for &sample in samples {
            let mut random = stream(7, Purpose::Example, (species * 1000 + sample) as u64);
            let change = if species < 6 && group_of(sample) == "b" { 8.0 } else { 1.0 };
            let count = 200.0 * change * (0.6 * random.sample::<f64, _>(StandardNormal)).exp();
            let is_missed = species >= 30 && random.random_bool(0.3);
            table += &format!("\t{}", if is_missed { 0.0 } else { count.ceil() });
        }
    }
    let mut metadata = "sample\tgroup\tpair\tage".to_owned();
    for &sample in samples {
        let pair = sample / groups.len();
        metadata += &format!("\nS{sample:02}\t{}\tP{pair}\t{}.5", group_of(sample), 20 + sample * 7 % 31);
    }
    let files = [
        MemorySource::shared("table.tsv", table.as_bytes()),
        MemorySource::shared("samples.tsv", metadata.as_bytes()),
    ];
    formats::read(&files, &Choices::default()).study.expect("a feature table")
}

fn first(samples: usize) -> Vec<usize> {
    (0..samples).collect()
}

/// Runs a method's estimates on some data, and gives each contrast's findings.
fn findings(spec: &Spec, prepared: &Prepared, data: &Dataset, criteria: Criteria) -> Vec<Findings> {
    let method = spec.method();
    let tasks = method.plan(data, &spec.options, criteria).unwrap();
    let estimates = tasks.iter().filter(|task| !task.counts_chance);
    let outputs: Vec<Vec<u8>> = estimates.map(|task| method.run(&task.step, &task.values, &|_| ())).collect();
    let outputs: Vec<&[u8]> = outputs.iter().map(Vec::as_slice).collect();
    let concluded = method.conclude(&prepared.contrasts, &outputs, &spec.options, criteria);
    concluded.into_iter().map(|(findings, _)| findings).collect()
}

/// Gives each contrast's count of markers in each shuffle, as the method's own tasks make it.
fn markers_by_chance(spec: &Spec, prepared: &Prepared) -> Vec<Vec<u32>> {
    let tasks = spec.method().plan(&prepared.data, &spec.options, spec.criteria()).unwrap();
    let mut by_contrast = vec![Vec::new(); prepared.contrasts.len()];
    for task in tasks.iter().filter(|task| task.counts_chance) {
        for tally in spec.method().count_by_chance(&task.step, &task.values) {
            assert_eq!(tally.first_shuffle, by_contrast[tally.contrast].len());
            by_contrast[tally.contrast].extend(tally.markers);
        }
    }
    by_contrast
}

fn command(folder: &Path, words: &str) -> Vec<Row> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlebox"));
    let done = command.current_dir(folder).args(words.split(' ')).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    rows(&String::from_utf8(done.stdout).unwrap())
}

fn rows(tsv: &str) -> Vec<Row> {
    let mut lines = tsv.lines().map(|line| line.split('\t').map(str::to_owned).collect::<Vec<_>>());
    let header = lines.next().expect("a header");
    lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect()
}

fn public_data() -> PathBuf {
    let root = std::env::var_os("HLEBOX_DATA").unwrap_or_else(|| "../shared".into());
    Path::new(env!("CARGO_MANIFEST_DIR")).join(root)
}

#[test]
fn ancombc2_refits_by_default_and_replaces_under_the_papers_settings() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/r");
    let run = |options: &str| {
        let files = "two-groups.counts.tsv two-groups.samples.tsv";
        command(&folder, &format!("analyze {files} --group group {options}--method ancombc2"))
    };
    assert_eq!(run(""), run("--sensitivity refit "));
    assert_ne!(run(""), run("--sensitivity replace "));
    assert_eq!(run("--preset paper "), run("--preset paper --sensitivity replace "));
    assert_ne!(run("--preset paper "), run("--preset paper --sensitivity refit "));
}

#[test]
fn a_subset_at_a_summed_rank_is_fitted_as_a_study_of_those_samples() {
    let mut spec = spec_of("ancombc2", &[]);
    spec.preparation.rank = Some(Rank::Genus);
    let kept: Vec<usize> = (6..30).collect();
    let whole = spec.prepare(&simulated("ab", &first(40))).unwrap();
    let counts = whole.data.counts.as_ref().unwrap();
    assert_eq!(counts.unsummed_rows, 60);

    let subset = Dataset { contrasts: Vec::new(), counts: Some(counts.among(&kept)) };
    let in_subset = findings(&spec, &whole, &subset, spec.criteria()).remove(0);
    let alone = analyze(&simulated("ab", &kept), &spec).unwrap().reports.remove(0);
    assert_eq!(in_subset.features.len(), 20);
    assert_eq!(
        in_subset.lead_test().p_values.get(Adjustment::None),
        alone.findings.lead_test().p_values.get(Adjustment::None)
    );
    assert_eq!(Vec::from_iter(in_subset.markers()), [0, 1]);
    assert!(
        alone.account.notes.iter().any(|note| note.text.contains("before summing to this rank, on the 60"))
    );
}

#[test]
fn wanting_only_the_markers_changes_none_under_any_adjustment() {
    for (groups, covariates) in [("ab", vec![]), ("abc", vec!["age".to_owned()])] {
        let study = simulated(groups, &first(36));
        for (method, options) in MODELS {
            let mut spec = spec_of(method, options);
            spec.design.covariates = covariates.clone();
            let prepared = spec.prepare(&study).unwrap();
            let markers = |only_markers| {
                let criteria = Criteria { only_markers, ..spec.criteria() };
                let mut markers = Vec::new();
                for findings in findings(&spec, &prepared, &prepared.data, criteria) {
                    for rule in
                        Adjustment::ALL.map(|adjustment| findings.rule.changed(None, Some(adjustment)))
                    {
                        markers.extend((0..60).map(|feature| findings.direction_by(rule, feature)));
                    }
                }
                markers
            };
            let in_full = markers(false);
            assert!(in_full.iter().flatten().count() >= 12, "{method}");
            assert_eq!(markers(true), in_full, "{method}, {groups}");
        }
    }
}

#[test]
fn each_shuffle_counts_the_markers_of_a_whole_analysis_with_its_labels() {
    let study = simulated("abc", &first(30));
    for (method, options) in MODELS {
        for adjustment in [Adjustment::None, Adjustment::Bh] {
            // At so lax a level, shuffles have markers to count.
            let mut spec = Spec { confidence: 0.6, adjustment: Some(adjustment), ..spec_of(method, options) };
            spec.design.covariates = vec!["age".to_owned()];
            spec.design.all_pairs = true;
            let prepared = spec.prepare(&study).unwrap();
            let by_chance = markers_by_chance(&spec, &prepared);
            assert_eq!(by_chance.len(), 3);
            assert!(adjustment == Adjustment::Bh || by_chance[0].iter().sum::<u32>() > 0, "{method}");

            for number in 0..5 {
                let mut shuffled = prepared.data.clone();
                let variables = &mut shuffled.counts.as_mut().unwrap().variables;
                variables[0] = shuffled_groups(variables, spec.seed, number);
                let found = findings(&spec, &prepared, &shuffled, spec.criteria());
                let expected: Vec<u32> = found.iter().map(|own| own.markers().count() as u32).collect();
                let counted: Vec<u32> = by_chance.iter().map(|markers| markers[number]).collect();
                assert_eq!(counted, expected, "{method} {options:?}, {adjustment:?}, shuffle {number}");
            }
        }
    }
}

#[test]
fn an_unadjusted_level_gives_about_its_share_of_the_features_by_chance() {
    let study = simulated("ab", &first(40));
    for units in [Units::Samples, Units::Pairs("pair".to_owned())] {
        let mut spec = Spec { adjustment: Some(Adjustment::None), ..spec_of("linda", &[]) };
        spec.design.units = units;
        let chance = analyze(&study, &spec).unwrap().reports[0].chance().unwrap();
        assert_eq!(chance.shuffles, 200);
        // A level of 5% allows 3 of 60. The bias is itself estimated, which adds some more.
        assert!((2.0..5.0).contains(&chance.mean), "{chance:?}");
    }
}

#[test]
fn a_costly_model_gets_few_shuffles() {
    let spec = spec_of("aldex2", &[("instances", "2048")]);
    let prepared = spec.prepare(&simulated("ab", &first(40))).unwrap();
    let tasks = spec.method().plan(&prepared.data, &spec.options, spec.criteria()).unwrap();
    assert_eq!(tasks.iter().filter(|task| task.counts_chance).count(), 5);
}

#[test]
fn labels_stay_within_pairs_or_else_within_the_covariate_most_tied_to_the_groups() {
    let variable = |role, level_of: fn(usize) -> usize| {
        let values: Vec<f64> = (0..24).map(|sample| level_of(sample) as f64).collect();
        Variable { name: String::new(), role, levels: vec![String::new(); 12], values }
    };
    let groups = variable(VariableRole::Group, |sample| sample % 2);
    let pairs = variable(VariableRole::Pairs, |sample| sample / 2);
    let balanced = variable(VariableRole::Covariate, |sample| sample / 12);
    let tied = variable(VariableRole::Covariate, |sample| (sample + usize::from(sample % 12 < 2)) % 2);
    let makeup = |groups: &Variable, blocks: &Variable| {
        let mut cells: Vec<[u32; 2]> =
            (0..24).map(|own| [blocks.values[own] as u32, groups.values[own] as u32]).collect();
        cells.sort_unstable();
        cells
    };
    for (others, kept, free) in [
        ([&balanced, &tied], &tied, &balanced),
        ([&tied, &balanced], &tied, &balanced),
        ([&tied, &pairs], &pairs, &tied),
    ] {
        let variables = [groups.clone(), others[0].clone(), others[1].clone()];
        let shuffles: Vec<Variable> = (0..20).map(|number| shuffled_groups(&variables, 1, number)).collect();
        assert!(shuffles.iter().all(|shuffled| makeup(shuffled, kept) == makeup(&groups, kept)));
        assert!(shuffles.iter().any(|shuffled| makeup(shuffled, free) != makeup(&groups, free)));
        assert_ne!(shuffles[0].values, shuffled_groups(&variables, 2, 0).values);
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn ancombc2_matches_r_on_the_genera_of_a_real_study() {
    let read = |path: &str| std::fs::read_to_string(public_data().join(path)).unwrap();
    let mut table = String::new();
    let mut taxonomy = "Feature ID\tTaxon\n".to_owned();
    for (place, line) in read("data/files/kostic-crc-paired/otutable.txt").lines().enumerate() {
        table += &format!("{line}\n");
        if place > 0 {
            let name = line.split('\t').next().unwrap();
            taxonomy += &format!("{name}\tk__Bacteria;g__{}\n", name.split('_').nth(2).unwrap());
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let samples = read("data/files/kostic-crc-paired/task.txt");
    for (name, text) in [("table.tsv", table), ("taxonomy.tsv", taxonomy), ("samples.tsv", samples)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |options: &str| {
        let design = "--group Var --reference Healthy --independent --rank genus --min-reads 0";
        let words =
            format!("analyze table.tsv taxonomy.tsv samples.tsv {design} --method ancombc2 {options}");
        let by_genus = |row: Row| (row["feature"].rsplit("g__").next().unwrap().to_owned(), row);
        command(folder.path(), &words).into_iter().map(by_genus).collect::<BTreeMap<String, Row>>()
    };
    let number = |row: &Row, column: &str| row[column].parse().unwrap_or(f64::NAN);

    let replaced = run("--sensitivity replace");
    let refitted = run("--sensitivity refit");
    let results = rows(&read("expected/mixed/ancombc2/kostic_genus/results.tsv"));
    let refits = rows(&read("expected/mixed/ancombc2/kostic_genus/pseudo_count_refits.tsv"));
    assert_eq!(replaced.len(), results.len());
    for theirs in &results {
        let genus = &theirs["feature"];
        for (column, tolerance) in
            [("lfc", 1e-6), ("se", 1e-6), ("p", 1e-5), ("q", 1e-5), ("ss_score", 1e-15)]
        {
            let found = number(&replaced[genus], column);
            let expected = number(theirs, column);
            let is_close = (found - expected).abs() <= tolerance || (found.is_nan() && expected.is_nan());
            assert!(is_close, "{genus}, {column}: {found}, but R has {expected}");
        }
        let runs = refits.iter().filter(|row| row["feature"] == *genus).chain([theirs]);
        let above = runs.filter(|row| number(row, "q") > 0.05).count();
        assert_eq!(number(&refitted[genus], "ss_score"), above as f64 / 4.0, "{genus}");
    }
}
