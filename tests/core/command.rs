//! The command, against SciPy's results on the project's own simulated studies.

use std::fs;

use crate::support::{assert_matches, cells, fixtures, hlebox, rows};

#[test]
fn every_column_matches_scipy() {
    let folder = fixtures("scipy");
    for (expected, words) in [
        ("counts-tss", "counts.tsv counts.samples.tsv --rarefy none"),
        ("counts-none", "counts.samples.tsv counts.tsv --rarefy none --scale none"),
        ("signed", "signed.tsv signed.samples.tsv"),
        ("paired", "design.tsv design.samples.tsv --rarefy none --pair Pair"),
        ("stratified", "design.tsv design.samples.tsv --rarefy none --independent --stratify Site"),
        ("subjects", "design.tsv design.samples.tsv --rarefy none --subject Mouse"),
        ("clr", "design.tsv design.samples.tsv --rarefy none --independent --scale clr"),
        ("alr", "design.tsv design.samples.tsv --rarefy none --independent --scale alr --denominator ASV00"),
        ("load", "design.tsv design.samples.tsv --rarefy none --independent --load Load"),
        (
            "reference",
            "design.tsv design.samples.tsv --rarefy none --independent --denominator ASV00 --spike 500",
        ),
    ] {
        assert_matches(
            &hlebox(&folder, &format!("analyze {words} --rule interval")),
            &folder.join(format!("{expected}.expected.tsv")),
        );
    }
}

#[test]
fn inspect_describes_the_table() {
    let json =
        |words| serde_json::from_str::<serde_json::Value>(&hlebox(&fixtures("scipy"), words).output).unwrap();
    let alone = json("inspect counts.tsv --json");
    assert_eq!(
        (&alone["samples"], &alone["features"], &alone["kind"]),
        (&41.into(), &24.into(), &"counts".into())
    );
    assert!(alone["matched_samples"].is_null());
    assert_eq!(json("inspect counts.tsv counts.samples.tsv --json")["matched_samples"], 41);
}

#[test]
fn a_refusal_writes_no_table_and_names_the_remedy() {
    for (words, remedy) in [
        ("counts.tsv", "No metadata"),
        ("counts.tsv absent.tsv", "cannot read absent.tsv"),
        ("counts.tsv counts.samples.tsv --group Diet", "It has: Group"),
        ("counts.tsv counts.samples.tsv --reference ill", "labels are case, control"),
        ("counts.tsv counts.samples.tsv --confidence 95", "--confidence takes a number from 0.5 to 0.9"),
        ("counts.tsv counts.samples.tsv --rank genus", "no rank “genus”"),
        ("counts.tsv counts.samples.tsv --rarefy 99999999", "fewer than 99,999,999 reads"),
        ("signed.tsv signed.samples.tsv --scale tss", "negative values"),
        ("design.tsv design.samples.tsv", "--subject Mouse"),
        ("design.tsv design.samples.tsv", "--independent"),
    ] {
        let outcome = hlebox(&fixtures("scipy"), &format!("analyze {words}"));
        assert!(
            !outcome.succeeded && outcome.output.is_empty() && outcome.notes.contains(remedy),
            "{words}: {}",
            outcome.notes
        );
    }
}

#[test]
fn names_stay_text_in_written_files() {
    let folder = tempfile::tempdir().unwrap();
    let original = |name| fs::read_to_string(fixtures("scipy").join(name)).unwrap();
    let table = original("counts.tsv").replace("ASV01", "<img onerror=x>\u{1}").replace("ASV02", "=1+1");
    fs::write(folder.path().join("t.tsv"), table).unwrap();
    fs::write(folder.path().join("m.tsv"), original("counts.samples.tsv").replace("case", "@a&b")).unwrap();
    let outcome = hlebox(folder.path(), "analyze t.tsv m.tsv --out out --adjust holm");
    assert!(cells(&outcome.output)["=1+1"].contains_key("p_mwu_holm"));
    let written = |name| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert_eq!(cells(&written("results.tsv"))["'=1+1"]["test"], "'@a&b");
    for chart in ["volcano.svg", "forest.svg", "boxes.svg"].map(written) {
        assert!(chart.contains("&lt;img onerror=x&gt;") && chart.contains("@a&amp;b"));
        assert!(!chart.contains("<img") && !chart.contains('\u{1}'));
    }
}

#[test]
fn a_senseless_number_is_refused_in_every_option() {
    let study = "counts.tsv counts.samples.tsv";
    for (command, option, out_of_range) in [
        (format!("analyze {study}"), "bias-factor", "0.5"),
        (format!("analyze {study}"), "spike", "0"),
        (format!("analyze {study}"), "confidence", "1"),
        (format!("analyze {study} --method linda"), "rarefy", "0.5"),
        (format!("compare {study}"), "min-prevalence", "2"),
        (format!("diversity {study} --method aldex2"), "gamma", "11"),
        (format!("simulate power {study}"), "rarefy", "0"),
        (format!("simulate power {study}"), "fold", "0"),
        ("simulate markers".to_owned(), "shift", "11"),
    ] {
        for value in ["nan", "inf", "-inf", "1e999", "-1", out_of_range] {
            let words = format!("{command} --{option}={value}");
            let outcome = hlebox(&fixtures("scipy"), &words);
            assert!(!outcome.succeeded && outcome.output.is_empty(), "{words}");
            let names_the_range = ["out of range", "expected a", &format!("--{option} takes ")]
                .iter()
                .any(|text| outcome.notes.contains(text));
            assert!(names_the_range, "{words}: {}", outcome.notes);
        }
    }
}

#[test]
fn a_run_goes_on_when_nobody_reads_its_notes() {
    let words = "analyze counts.tsv counts.samples.tsv";
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_hlebox"))
        .current_dir(fixtures("scipy"))
        .args(words.split(' '))
        .stderr(writer)
        .output()
        .unwrap();
    assert!(run.status.success());
    assert_eq!(run.stdout, hlebox(&fixtures("scipy"), words).output.as_bytes());
}

#[test]
fn an_option_of_a_method_that_is_not_run_is_refused() {
    for (command, options, owner) in [
        ("analyze", "--method linda --gamma 2", "--gamma is an option of aldex2"),
        ("analyze", "--winsorise", "--winsorise is an option of linda"),
        ("compare", "--methods hle,linda --sensitivity off", "--sensitivity is an option of ancombc2"),
    ] {
        let outcome = hlebox(&fixtures("scipy"), &format!("{command} model.tsv model.samples.tsv {options}"));
        assert!(
            !outcome.succeeded && outcome.output.is_empty() && outcome.notes.contains(owner),
            "{}",
            outcome.notes
        );
    }
}

#[test]
fn compare_passes_each_option_to_its_method() {
    let run = |command: &str, options: &str| {
        let study = "two-groups.counts.tsv two-groups.samples.tsv --group group";
        let outcome = hlebox(&fixtures("r"), &format!("{command} {study} {options}"));
        assert!(outcome.succeeded, "{}", outcome.notes);
        rows(&outcome.output)
    };
    let by_analyze = |options: &str| {
        run("analyze", options).iter().filter(|row| row["marker"] == "true").count().to_string()
    };
    let mut counts = Vec::new();
    for (of_ancombc2, of_aldex2) in
        [("--structural-zeros off", "--gamma 0"), ("--structural-zeros bound", "--gamma 5")]
    {
        let compared =
            run("compare", &format!("--methods ancombc2:none,aldex2:none {of_ancombc2} {of_aldex2}"));
        let markers = [0, 1].map(|row| compared[row]["markers"].clone());
        assert_eq!(markers[0], by_analyze(&format!("--method ancombc2 --adjust none {of_ancombc2}")));
        assert_eq!(markers[1], by_analyze(&format!("--method aldex2 --adjust none {of_aldex2}")));
        counts.push(markers);
    }
    assert!(
        counts[0][0] != counts[1][0] && counts[0][1] != counts[1][1],
        "an option changed nothing: {counts:?}"
    );
}
