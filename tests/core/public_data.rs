//! Published data sets, which are not ours to ship. `npm test` runs these where the data are present.

use std::path::{Path, PathBuf};

use crate::support::{assert_matches, cells, hlebox};

pub fn data(folder: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    std::env::var_os("HLEBOX_DATA").map_or_else(beside, PathBuf::from).join(folder)
}

#[test]
#[ignore = "needs the public data sets"]
fn the_ibd_results_match_enumeration() {
    for (expected, words) in
        [("paper-95", "meta.tsv --preset paper"), ("genus-defaults", "meta.tsv --rank genus")]
    {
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
