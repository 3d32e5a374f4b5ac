//! Saved analyses. A fixture of each format was written by the release that introduced it, and is never rewritten.

use std::io::{Cursor, Read};

use hlebox::analysis::Spec;
use hlebox::present::plot::Figure;
use hlebox::saved::{Archive, Results, Saved};

use crate::support::{fixtures, hlebox, study};

fn fixture() -> Vec<u8> {
    std::fs::read(fixtures("saved").join("format-1.hlebox")).unwrap()
}

pub fn entries(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(entry.name_raw().to_vec()).unwrap(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(entry).collect()
}

/// A file with one entry changed and the archive whole.
pub fn with_entry_edited(file: &[u8], name: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut archive = Archive::default();
    entries(file)
        .into_iter()
        .for_each(|(own, bytes)| archive.add(&own, &if own == name { edit(bytes) } else { bytes }).unwrap());
    archive.finish().unwrap()
}

fn edited(name: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    with_entry_edited(&fixture(), name, edit)
}

fn replaced(name: &str, from: &str, to: &str) -> Vec<u8> {
    edited(name, |bytes| String::from_utf8(bytes).unwrap().replacen(from, to, 1).into())
}

fn notes_on(bytes: &[u8]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.hlebox"), bytes).unwrap();
    let outcome = hlebox(folder.path(), "analyze a.hlebox");
    (outcome.succeeded, outcome.notes)
}

#[test]
fn results_name_features_by_their_taxonomy() {
    let study = study(&crate::formats::files("qiime2-taxonomy.tsv qiime2-metadata.tsv qiime2.tsv"));
    let results = Results::of(&hlebox::driver::analyze(&study, &Spec::default()).unwrap());
    let table = String::from_utf8(results.table.clone()).unwrap();
    assert!(
        table.lines().next().unwrap().ends_with("\tlineage") && table.contains("D_5__Alistipes"),
        "{table}"
    );
    let Figure::Xy(volcano) = &results.exhibit().figures[0].content else { panic!("no volcano") };
    let mut dots = volcano.series.iter().flat_map(|series| &series.dots);
    assert!(dots.any(|dot| dot.tip.starts_with("Alistipes · ")));
}

#[test]
fn format_1_opens_whole() {
    let Saved { manifest, study, .. } = Saved::open(&fixture()).unwrap();
    let study = study.unwrap();
    assert!(study.tree.is_some() && study.bias.is_some() && study.metadata.columns.len() == 2);
    assert_eq!(
        (manifest.inputs.len(), manifest.settings.unwrap().spec.seed, study.table.samples.len()),
        (4, 7, 36)
    );
    assert!(notes_on(&fixture()).1.contains("equal the saved ones"));
    let results =
        Saved::open(&std::fs::read(fixtures("saved").join("format-1-results.hlebox")).unwrap()).unwrap();
    assert!(results.study.is_none() && results.results.exhibit().lead.contains("features differ"));
}

#[test]
fn a_changed_result_is_reported_and_a_newer_or_damaged_file_refused() {
    let (succeeded, notes) = notes_on(&replaced("results.tsv", "\tfalse\t", "\ttrue\t"));
    assert!(succeeded && notes.contains("differ from the saved ones in 1 row"), "{notes}");
    let mut flipped = fixture();
    flipped[3000] ^= 4;
    for (bytes, reason) in [
        (replaced("hlebox.json", r#""format": 1"#, r#""format": 99"#), "a newer format (99)"),
        (flipped, "damaged"),
        (fixture()[..2000].to_vec(), "damaged"),
        (edited("table/samples.u32", |bytes| vec![255; bytes.len()]), "do not fit together"),
        (b"age-encryption.org/v1".to_vec(), "encrypted"),
    ] {
        let (succeeded, notes) = notes_on(&bytes);
        assert!(!succeeded && notes.contains(reason), "{notes}");
    }
}

#[test]
fn options_override_a_saved_analysis() {
    let run = |words: &str| hlebox(&fixtures("saved"), &format!("analyze format-1.hlebox {words}")).notes;
    assert!(run("--confidence 0.8").contains("(80% HLE-CI)") && run("--confidence 0.8").contains("seed 7"));
    assert!(run("--preset default --group Group").contains("seed 1"));
}

#[test]
fn results_are_called_equal_only_if_their_values_were_compared() {
    let with_headings = |rename: fn(&str) -> String| {
        edited("results.tsv", |bytes| {
            let table = String::from_utf8(bytes).unwrap();
            let (header, rows) = table.split_once('\n').unwrap();
            let keys = ["feature", "rank", "test", "reference", "quantity"];
            let heading = |name: &str| if keys.contains(&name) { name.to_owned() } else { rename(name) };
            format!("{}\n{rows}", header.split('\t').map(heading).collect::<Vec<_>>().join("\t")).into()
        })
    };
    for (bytes, verdict) in [
        (with_headings(|name| format!("old_{name}")), "could not be compared"),
        (with_headings(|name| name.replace("marker", "verdict")), "could not be compared"),
        (with_headings(|name| name.replace("shift_low", "old_low")), "no longer computes old_low"),
        (edited("results.tsv", |_| Vec::new()), "could not be compared"),
    ] {
        let (succeeded, notes) = notes_on(&bytes);
        assert!(succeeded && notes.contains(verdict) && !notes.contains("equal the saved"), "{notes}");
    }
}

#[test]
fn format_2_opens_whole() {
    let bytes = std::fs::read(fixtures("saved").join("format-2.hlebox")).unwrap();
    let Saved { manifest, study, .. } = Saved::open(&bytes).unwrap();
    assert_eq!(manifest.format, 2);
    assert_eq!(manifest.settings.unwrap().spec, crate::support::spec_of("--group Group --fdr 0.1 --seed 3"));
    assert!(study.is_some_and(|study| study.tree.is_some() && study.bias.is_some()));
    assert!(notes_on(&bytes).1.contains("equal the saved ones"));
}
