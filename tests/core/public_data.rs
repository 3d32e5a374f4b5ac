//! Published data sets, which are not ours to ship. `npm test` runs these where the data are present.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{assert_matches, cells, hlebox, number, read};

/// A folder of the public data. Panics if it is missing.
pub fn data(folder: &str) -> PathBuf {
    let root = std::env::var_os("HLEBOX_DATA").unwrap_or_else(|| "../shared".into());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(root).join(folder);
    assert!(path.is_dir(), "{} is missing. HLEBOX_DATA must name the folder of public data.", path.display());
    path
}

/// A plain `cargo test` ignores the tests on public data, so a mistyped folder would pass without this one.
#[test]
fn the_public_data_are_there_if_their_folder_is_named() {
    if std::env::var_os("HLEBOX_DATA").is_some() {
        for folder in ["data/ibd", "data/files", "expected/ibd", "expected/models"] {
            data(folder);
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn the_ibd_results_match_enumeration() {
    for (expected, words) in [
        ("paper-95", "meta.tsv --preset paper"),
        ("genus-defaults", "meta.tsv --rank genus --rule interval --keep-host"),
        ("paired-95", "meta-design.tsv --group Group --preset paper --pair Family"),
        ("stratified-95", "meta-design.tsv --group Group --preset paper --stratify Block"),
    ] {
        let outcome = hlebox(&data("data/ibd"), &format!("analyze data_counts.tsv {words}"));
        assert_matches(&outcome, &data("expected/ibd").join(format!("{expected}.tsv")));
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn the_papers_table_5_is_reproduced_from_counts_and_percentages() {
    let published = [
        ("0.95", [3, 5, 11, 24, 47, 20, 24]),
        ("0.99", [3, 3, 10, 22, 42, 19, 22]),
        ("0.999", [2, 3, 5, 15, 28, 13, 15]),
    ];
    for table in ["data_counts.tsv", "data_tss.tsv"] {
        for (level, markers) in published {
            let outcome = hlebox(
                &data("data/ibd"),
                &format!("analyze {table} meta.tsv --preset paper --confidence {level}"),
            );
            let rows = cells(&outcome.output);
            let count =
                |rank| rows.values().filter(|row| row["rank"] == rank && row["marker"] == "true").count();
            assert_eq!(rows.len(), 343);
            assert_eq!(["phylum", "class", "order", "family", "genus", "species", "asv"].map(count), markers);
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn public_files_are_read_as_their_tools_wrote_them() {
    let mut cases = 0;
    for folder in std::fs::read_dir(data("data/files")).unwrap().map(|entry| entry.unwrap().path()) {
        let expected: Value =
            serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        let mut names: Vec<&str> = ["tree", "taxonomy", "metadata", "table"]
            .iter()
            .filter_map(|role| expected[role].as_str())
            .collect();
        names.dedup();
        let files: Vec<_> =
            names.iter().map(|&name| (name, std::fs::read(folder.join(name)).unwrap())).collect();
        let reading = read(&files);
        assert_eq!(reading.overview.errors(), [""; 0]);
        let (study, found) = (reading.study.unwrap(), serde_json::to_value(reading.overview.study).unwrap());
        for fact in ["samples", "features", "matched_samples", "kind", "samples_in"] {
            // Indexing would read a missing fact as null, which some facts rightly are.
            let wanted = expected.get(fact).unwrap_or_else(|| panic!("{folder:?} does not give {fact}"));
            assert_eq!(found.get(fact), Some(wanted), "{fact} of {folder:?}");
        }
        assert!(
            (found["total"].as_f64().unwrap() / expected["grand_total"].as_f64().unwrap() - 1.0).abs() < 1e-9
        );
        assert_eq!(
            study.tree.map(|tree| tree.tips().count() as u64),
            expected["tree_tips"].as_u64(),
            "{folder:?}"
        );
        if let Some(with_lineage) = expected["features_with_taxonomy"].as_u64() {
            assert_eq!(found["features_with_lineage"], with_lineage, "{folder:?}");
        }
        for (label, size) in expected["group_sizes"].as_object().into_iter().flatten() {
            let column = study.metadata.column(expected["group_column"].as_str().unwrap()).unwrap();
            assert!(
                column.can_group() && column.sizes()[column.code_of(label).unwrap() as usize] == *size,
                "{folder:?}"
            );
        }
        cases += 1;
    }
    assert!(cases > 0);
}

#[test]
#[ignore = "needs the public data sets"]
fn calibration_cuts_the_error_of_held_out_mocks_by_over_90_percent() {
    let out = tempfile::tempdir().unwrap();
    let words = format!(
        "calibrate brooks2015-observed.csv --mock brooks2015-actual.csv --out {}",
        out.path().display()
    );
    assert!(hlebox(&data("data/files/brooks-mock"), &words).succeeded);
    let fit = std::fs::read_to_string(out.path().join("fit.tsv")).unwrap();
    let error = |shares| number(cells(&fit)[shares]["mean_squared_error"]);
    assert!(error("calibrated, held out") < 0.1 * error("observed"));
}
