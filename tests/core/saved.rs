//! Saved analyses. A fixture of each format was written by the release that introduced it, and is never rewritten.

use std::io::{Cursor, Read};

use hlebox::analysis::Spec;
use hlebox::models::Method;
use hlebox::plot::Figure;
use hlebox::prepare::Units;
use hlebox::saved::{Archive, Contents, Level, Results, Saved};
use proptest::prelude::*;

use crate::analysis::null_counts;
use crate::designs::design;
use crate::support::{fixtures, hlebox, metadata_of, seeded, spec_with, study, table_of};

fn fixture() -> Vec<u8> {
    std::fs::read(fixtures("saved").join("format-1.hlebox")).unwrap()
}

fn entries(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(entry.name_raw().to_vec()).unwrap(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(entry).collect()
}

/// The fixture, with one entry changed and the archive whole.
fn edited(name: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut archive = Archive::default();
    entries(&fixture())
        .into_iter()
        .for_each(|(own, bytes)| archive.add(&own, &if own == name { edit(bytes) } else { bytes }).unwrap());
    archive.finish().unwrap()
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
    let results = Results::of(&hlebox::cli::analyze(&study, &Spec::default()).unwrap());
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
    assert_eq!((manifest.inputs.len(), manifest.spec.unwrap().seed, study.table.samples.len()), (4, 7, 36));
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
        (replaced("hlebox.json", r#""format": 1"#, r#""format": 2"#), "a newer format (2)"),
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

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn coding_hides_every_id_and_changes_no_number(seed: u32, kind in 0..4_usize) {
        let depths: Vec<f64> = (0..32).map(|sample| [2000.0, 9000.0][sample % 2] + 50.0 * sample as f64).collect();
        let metadata = metadata_of("Group\tPatient\tSECRET", 32, |s| format!("{}\tSECRET{}\tSECRET{}", ["control", "case"][s % 2], (s / 2).min(11 + kind % 2 * 9), s % 3));
        let hide = |text: String| text.replace("\tS", "\tSECRET").replace("\nS", "\nSECRET").replace("SECRETECRET", "SECRET");
        let study = study(&[("t.tsv", hide(table_of(&null_counts(40, &depths, 1.0, seed)))), ("m.tsv", hide(metadata))]);
        let patient = || "Patient".to_owned();
        let design = [design(Units::Subjects(patient()), &[]), design(Units::Pairs(patient()), &[]), design(Units::OneGroupEach(patient()), &[]), design(Units::Samples, &["Patient"])][kind].clone();
        let subset = (1..12).map(|patient| ("Patient".to_owned(), format!("SECRET{patient}"))).collect();
        let spec = spec_with(|recipe| (recipe.design, recipe.subset, recipe.group, recipe.excluded) = (design, subset, Some("Group".into()), vec!["SECRET2".into(), "SECRET3".into()]));
        let spec = Spec { seed, method: if kind == 3 { Method::Linda } else { Method::Hle }, ..spec };
        let results = Results::of(&hlebox::cli::analyze(&study, &spec).unwrap());
        let save = |level| Contents { study: &study, spec: &spec, results: &results, notes: "", inputs: Vec::new() }.save(level).unwrap();
        for (name, bytes) in [Level::Coded, Level::Results].into_iter().flat_map(|level| entries(&save(level))) {
            prop_assert!(!String::from_utf8_lossy(&bytes).contains("SECRET"), "{name}");
        }
        let Saved { manifest, study, .. } = Saved::open(&save(Level::Coded)).unwrap();
        prop_assert!(Results::of(&hlebox::cli::analyze(&study.unwrap(), &manifest.spec.unwrap()).unwrap()).table == results.table);
    }
}
