//! `--out` replaces a command's own earlier files, all at once, and touches nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{fixtures, hlebox};

const THREE_GROUPS: &str = "analyze table.tsv samples.tsv --group Site";
const TWO_GROUPS: &str = "analyze table.tsv samples.tsv --group Group";
const DIVERSITY: &str = "diversity table.tsv samples.tsv --group Group --no-auc --metrics jaccard";

fn workplace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["table.tsv", "samples.tsv"] {
        fs::copy(fixtures("diversity").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

/// Runs a command that must succeed, and returns its notes.
#[track_caller]
fn write(place: &TempDir, command: &str, folder: &str) -> String {
    let outcome = hlebox(place.path(), &format!("{command} --out {folder}"));
    assert!(outcome.succeeded, "{}", outcome.notes);
    outcome.notes
}

/// The files of a folder, hidden ones included, with their contents.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    files.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

#[track_caller]
fn assert_refused(place: &TempDir, command: &str, folder: &str, reason: &str) {
    let before = contents(&place.path().join(folder));
    let outcome = hlebox(place.path(), &format!("{command} --out {folder}"));
    assert!(!outcome.succeeded && outcome.notes.contains(reason), "{}", outcome.notes);
    assert!(contents(&place.path().join(folder)) == before);
}

/// Every chart of the first hlebox was 900 pixels wide.
fn give_charts_their_first_width(folder: &Path) {
    for (name, bytes) in contents(folder).into_iter().filter(|(name, _)| name.ends_with(".svg")) {
        let chart = String::from_utf8(bytes).unwrap();
        let (_, rest) = chart.split_once(" height=").unwrap();
        fs::write(folder.join(name), format!(r#"<svg width="900" height={rest}"#)).unwrap();
    }
}

#[test]
fn a_run_replaces_its_own_files_and_keeps_all_others() {
    for has_records in [true, false] {
        let place = workplace();
        let used = place.path().join("used");
        write(&place, THREE_GROUPS, "used");
        if !has_records {
            give_charts_their_first_width(&used);
        }
        write(&place, DIVERSITY, "used");
        assert!(used.join("contrast-2-volcano.svg").exists());
        if !has_records {
            // The first hlebox wrote the same files, but no record of them.
            fs::remove_file(used.join(".hlebox-analyze.json")).unwrap();
            fs::remove_file(used.join(".hlebox-diversity.json")).unwrap();
        }
        write(&place, DIVERSITY, "fresh");
        write(&place, TWO_GROUPS, "fresh");
        for folder in ["used", "fresh"] {
            fs::write(place.path().join(folder).join("contrast-9-forest.svg"), "<svg>mine</svg>").unwrap();
        }

        write(&place, TWO_GROUPS, "used");
        let mut expected = contents(&place.path().join("fresh"));
        if !has_records {
            expected.remove(".hlebox-diversity.json");
        }
        let found = contents(&used);
        assert_eq!(found.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
        assert!(found == expected);
        assert_eq!(fs::read_dir(&used).unwrap().count(), found.len());
    }
}

#[test]
fn an_input_is_never_replaced() {
    let place = workplace();
    fs::rename(place.path().join("table.tsv"), place.path().join("results.tsv")).unwrap();
    let command = "analyze results.tsv samples.tsv --group Group";
    assert_refused(&place, command, ".", "results.tsv is an input");

    write(&place, command, "out");
    assert_refused(
        &place,
        "analyze out/../out/analysis.hlebox --seed 2",
        "out",
        "analysis.hlebox is an input",
    );
}

#[test]
fn a_file_that_is_not_ours_is_never_replaced() {
    let place = workplace();
    fs::write(place.path().join("methods.txt"), "My own methods.").unwrap();
    assert_refused(&place, TWO_GROUPS, ".", "methods.txt");

    write(&place, TWO_GROUPS, "out");
    let methods = place.path().join("out/methods.txt");
    fs::write(&methods, fs::read_to_string(&methods).unwrap() + "A sentence of mine.").unwrap();
    assert_refused(&place, THREE_GROUPS, "out", "changed since: methods.txt");
}

#[test]
fn an_edited_chart_of_an_earlier_run_stays_and_is_named() {
    let place = workplace();
    write(&place, THREE_GROUPS, "out");
    let chart = place.path().join("out/contrast-1-volcano.svg");
    fs::write(&chart, "edited").unwrap();
    assert!(write(&place, TWO_GROUPS, "out").contains("contrast-1-volcano.svg"));
    assert_eq!(fs::read_to_string(chart).unwrap(), "edited");
}

#[cfg(unix)]
#[test]
fn a_link_is_not_written_through() {
    let place = workplace();
    fs::create_dir(place.path().join("out")).unwrap();
    std::os::unix::fs::symlink("../table.tsv", place.path().join("out/results.tsv")).unwrap();
    assert_refused(&place, TWO_GROUPS, "out", "results.tsv");
}

#[cfg(unix)]
#[test]
fn a_run_that_cannot_finish_writing_leaves_the_earlier_one_whole() {
    let place = workplace();
    let folder = place.path().join("out");
    write(&place, THREE_GROUPS, "out");
    let before = contents(&folder);
    // Past the limit on a file's size, a write fails if the signal is ignored, and kills the run if not.
    for trap in ["trap '' XFSZ;", ""] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" {TWO_GROUPS} --out out");
        let run = std::process::Command::new("sh")
            .current_dir(place.path())
            .args(["-c", &script, env!("CARGO_BIN_EXE_hlebox")])
            .output()
            .unwrap();
        assert!(!run.status.success());
        assert!(contents(&folder) == before);
    }
    write(&place, TWO_GROUPS, "out");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), contents(&folder).len());
}
