//! Numbers in metadata and in typed fields follow the rule of tables, column by column.

use std::fs;

use hlebox::study::Column;
use tempfile::TempDir;

use crate::support::{Outcome, cells, hlebox, metadata_of, number, read, study, table_of};

const SAMPLES: usize = 24;

/// A study of twelve controls and twelve cases, with more columns of metadata. `F0` is half of every sample.
fn study_with(headings: &str, more: impl Fn(usize) -> String) -> TempDir {
    let varying = |feature: usize, sample: usize| ((sample * sample * feature + 7 * feature) % 41) as f64;
    let mut rows = vec![vec![500.0; SAMPLES]];
    for feature in 1..=5 {
        rows.push((0..SAMPLES).map(|sample| 50.0 + varying(feature, sample)).collect());
        rows.push((0..SAMPLES).map(|sample| 50.0 - varying(feature, sample)).collect());
    }
    for row in &mut rows {
        row.iter_mut().zip([1.0, 2.0, 3.0].iter().cycle()).for_each(|(count, depth)| *count *= depth);
    }
    let line = |sample: usize| format!("{}\t{}", if sample < 12 { "control" } else { "case" }, more(sample));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.tsv"), table_of(&rows)).unwrap();
    fs::write(folder.path().join("m.tsv"), metadata_of(&format!("Group\t{headings}"), SAMPLES, line))
        .unwrap();
    folder
}

fn analyze(folder: &TempDir, options: &str) -> Outcome {
    hlebox(folder.path(), &format!("analyze t.tsv m.tsv --group Group {options}"))
}

/// Read with a decimal point, the load falls eightfold. With a decimal comma, it rises 125-fold.
fn load(sample: usize) -> &'static str {
    if sample < 12 { "2,000" } else { "250" }
}

#[track_caller]
fn assert_fold_change(outcome: &Outcome, expected: f64) {
    assert!(outcome.succeeded, "{}", outcome.notes);
    let found = number(cells(&outcome.output)["F0"]["log2_ratio"]).exp2();
    assert!((found / expected - 1.0).abs() < 1e-9, "{found}");
}

#[test]
fn a_column_or_its_file_shows_the_decimal_mark() {
    for (text, expected) in [
        ("id\tx\nS0\t2,132\nS1\t1,200,000\n", [2132.0, 1_200_000.0]),
        ("id\tx\nS0\t2,132\nS1\t0,5\n", [2.132, 0.5]),
        ("id\tx\tbmi\nS0\t2,132\t25.5\nS1\t475\t30\n", [2132.0, 475.0]),
        ("id\tx\tbmi\nS0\t2.132\t25.5\nS1\t475\t30\n", [2.132, 475.0]),
        ("id;x;bmi\nS0;2,132;25,5\nS1;475;30,5\n", [2.132, 475.0]),
        ("id;x;bmi\nS0;2.132;25,5\nS1;3.475;30,5\n", [2132.0, 3475.0]),
        ("id\tx\tbmi\nS0\t2,132\t25.5\nS1\t0,5\t30\n", [2.132, 0.5]),
        ("id,x\nS0,\"2,132\"\nS1,475\n", [2132.0, 475.0]),
        ("id\tx\nS0\t1,5\nS1\t3\n", [1.5, 3.0]),
        ("id\tx\nS0\t2 132\nS1\t−4.5%\n", [2132.0, -4.5]),
    ] {
        let found = study(&[("t", &*table_of(&vec![vec![1.0, 2.0]; 9])), ("m", text)]);
        assert_eq!(found.metadata.column("x").unwrap().sample_values().unwrap(), expected, "{text}");
    }
}

#[test]
fn a_respelt_label_is_told_and_found_by_its_old_spelling() {
    let metadata = "id,dose\nS0,\"1,000\"\nS1,10\n";
    let reading = read(&[("m", metadata), ("t", &*table_of(&vec![vec![1.0, 2.0]; 9]))]);
    assert!(reading.overview.parts[0].notes[0].text.contains("“1,000” as 1000 in dose"));
    let column = &reading.study.unwrap().metadata.columns[0];
    assert_eq!(column.code_of("1,000"), column.codes[0]);
}

#[test]
fn an_open_mark_is_asked_about_only_when_the_column_is_used_as_numbers() {
    let folder = study_with("qpcr\tdose\tweight", |sample| {
        format!("{}\t{}\t1,{}", load(sample), ["1,000", "10"][sample % 2], 100 + sample * 7 % 24)
    });
    for options in ["--seed 1", "--stratify dose", "--where dose=1,000"] {
        assert!(analyze(&folder, options).succeeded, "{options}");
    }
    for options in [
        "--load qpcr",
        "--denominator F1 --spike qpcr",
        "--method linda --covariate dose",
        "--stratify weight",
    ] {
        let outcome = analyze(&folder, options);
        assert!(!outcome.succeeded && outcome.notes.contains("--decimal-mark"), "{}", outcome.notes);
    }
    assert_fold_change(&analyze(&folder, "--load qpcr --decimal-mark point"), 1.0 / 8.0);
    assert_fold_change(&analyze(&folder, "--load qpcr --decimal-mark comma"), 125.0);
}

#[test]
fn a_saved_analysis_keeps_the_answer_or_the_question() {
    let folder = study_with("qpcr", |sample| load(sample).to_owned());
    analyze(&folder, "--load qpcr --decimal-mark point --out answered");
    assert_fold_change(&hlebox(folder.path(), "analyze answered/analysis.hlebox"), 1.0 / 8.0);

    analyze(&folder, "--out open");
    let reopen = "analyze open/analysis.hlebox --load qpcr";
    assert!(hlebox(folder.path(), reopen).notes.contains("“2,000” could be 2000 or 2"));
    assert_fold_change(&hlebox(folder.path(), &format!("{reopen} --decimal-mark comma")), 125.0);
}

#[test]
fn an_answer_for_the_metadata_does_not_overrule_what_the_table_shows() {
    let folder = study_with("qpcr", |sample| load(sample).to_owned());
    fs::write(folder.path().join("t.tsv"), table_of(&vec![vec![0.25; SAMPLES]; 4])).unwrap();
    assert_fold_change(&analyze(&folder, "--load qpcr --decimal-mark comma"), 125.0);
}

#[test]
fn a_typed_amount_follows_the_same_rule() {
    let folder = study_with("note", |_| "x".to_owned());
    let with_spike = |amount: &str| analyze(&folder, &format!("--denominator F0 --spike {amount}"));
    let asked = with_spike("1,000");
    assert!(!asked.succeeded && asked.notes.contains("could be 1000 or 1"), "{}", asked.notes);
    for (typed, plain) in [("1,000 --decimal-mark point", "1000"), ("1,000,000", "1e6"), ("2,5", "2.5")] {
        let outcome = with_spike(typed);
        assert!(outcome.succeeded, "{}", outcome.notes);
        assert_eq!(outcome.output, with_spike(plain).output);
    }
}

#[test]
fn stray_text_in_a_measurement_is_named_and_counts_as_missing() {
    let with_cell = |cell: &'static str| {
        study_with(
            "bmi",
            move |sample| if sample == 4 { cell.into() } else { format!("{}.5", 18 + sample * 5 % 17) },
        )
    };
    for options in ["--method linda --covariate bmi", "--stratify bmi", "--load bmi"] {
        let expected = analyze(&with_cell("NA"), options);
        assert!(expected.succeeded, "{}", expected.notes);
        for cell in [">30", "#DIV/0!"] {
            let outcome = analyze(&with_cell(cell), options);
            assert_eq!(outcome.output, expected.output, "{options}");
            assert!(outcome.notes.contains(&format!("S4 ({cell})")), "{}", outcome.notes);
        }
    }
}

#[test]
fn a_word_that_is_a_level_keeps_its_column_a_factor() {
    let is_numeric = |cells: &str| {
        Column::new("x".into(), &cells.split(' ').collect::<Vec<_>>(), &mut Vec::new()).numbers().is_some()
    };
    assert!(!is_numeric("control control control 10 10 10 20 20 20"));
    assert!(!is_numeric("1 1 1 1 1 other"));
    assert!(!is_numeric("1 2 3 4 5 6 7 8 9 1a 2a 3a 4a 5a 6a"));
    assert!(is_numeric("0 1 2 0 1 2 #DIV/0!"));
    assert!(is_numeric("<5 <5 <5 6 7 8 9 10 11 12 13 14"));
}
