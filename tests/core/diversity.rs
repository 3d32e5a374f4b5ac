//! Diversity against scikit-bio and scikit-learn, and its tests under the null.

use std::collections::BTreeMap;
use std::path::Path;

use hlebox::analysis::Spec;
use hlebox::diversity::{Metric, permutation};
use hlebox::driver::Request;
use hlebox::numeric::vector::{mean, variance};
use hlebox::present::tables::Cell;

use crate::analysis::{alternating, null_counts, shares_of};
use crate::public_data::data;
use crate::support::{exhibit, fixtures, hlebox, metadata_of, number, rows, spec_of, study, table_of};

/// Every number that the command writes, named as the fixtures' generator names it.
fn measured(folder: &Path, words: &str) -> BTreeMap<String, f64> {
    let out = tempfile::tempdir().unwrap();
    let outcome = hlebox(folder, &format!("diversity {words} --rarefy none --out {}", out.path().display()));
    assert!(outcome.succeeded, "{}", outcome.notes);
    let written = |name: &str| rows(&std::fs::read_to_string(out.path().join(name)).unwrap());
    let mut found: BTreeMap<_, _> = rows(&outcome.output)
        .iter()
        .map(|row| (format!("{} {}", row["metric"], row["test"]), number(&row["statistic"])))
        .collect();
    for row in written("alpha.tsv") {
        found.extend(
            ["observed", "shannon", "pielou", "faith_pd"]
                .iter()
                .filter_map(|&index| Some((format!("{index} {}", row["sample"]), number(row.get(index)?)))),
        );
    }
    for row in written("pcoa.tsv") {
        found.extend(
            ["pco_1", "pco_2"].map(|axis| {
                (format!("{} {axis} {}", row["metric"], row["sample"]), number(&row[axis]).abs())
            }),
        );
    }
    found
}

#[test]
fn every_measure_matches_scikit_bio_for_two_groups_and_three() {
    for column in ["Group", "Site"] {
        let found =
            measured(&fixtures("diversity"), &format!("table.tsv samples.tsv tree.nwk --group {column}"));
        for row in rows(
            &std::fs::read_to_string(fixtures("diversity").join(format!("{column}.expected.tsv"))).unwrap(),
        ) {
            assert!(
                (found[&row["name"]] - number(&row["value"])).abs() < 1e-9,
                "{} for {row:?}",
                found[&row["name"]]
            );
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn the_ibd_check_values_hold() {
    let found = measured(&data("data/ibd"), "data_counts.tsv meta.tsv --rank asv --no-auc --keep-host");
    for (name, value) in [
        ("jaccard anosim", 0.133_431),
        ("braycurtis anosim", 0.066_292),
        ("jaccard permanova", 7.227_359),
        ("braycurtis permanova", 4.436_627),
    ] {
        assert!((found[name] - value).abs() < 5e-7, "{name}: {}", found[name]);
    }
    assert!(
        (measured(&data("data/ibd"), "data_counts.tsv meta.tsv --rank genus --keep-host")["clr auc"] - 0.875)
            .abs()
            < 5e-4
    );
}

#[test]
fn without_a_difference_p_values_are_uniform_and_the_auc_is_one_half() {
    // Samples two by two are alike: as pairs across the groups, or as a subject's repeats within one.
    for (units, group_of) in [("--independent", 0), ("--pair Unit", 0), ("--subject Unit", 1)] {
        let (mut p_values, mut areas) = (vec![Vec::new(); 3], Vec::new());
        for seed in 0..100 {
            let (own, shared) =
                (null_counts(30, &[2000.0; 24], 1.0, seed), null_counts(30, &[8000.0; 12], 1.0, 1000 + seed));
            let weight = f64::from(units != "--independent");
            let counts: Vec<Vec<f64>> = own
                .iter()
                .zip(&shared)
                .map(|(own, shared)| {
                    (0..24).map(|sample| own[sample] + weight * shared[sample / 2]).collect()
                })
                .collect();
            let metadata = metadata_of("Group\tUnit", 24, |sample| {
                format!("{}\tU{}", ["control", "case"][(sample >> group_of) % 2], sample / 2)
            });
            let spec = spec_of(&format!("{units} --rarefy none"));
            let study = study(&[("t.tsv", table_of(&counts)), ("m.tsv", metadata)]);
            let community = spec.community(&study).unwrap();
            let tests = permutation::test(
                &Metric::Braycurtis.distances(&community, None).squared(),
                &community.samples,
                2,
                seed,
            );
            p_values.iter_mut().zip(tests).for_each(|(p_values, test)| p_values.push(test.p));
            let exhibit = exhibit(&study, &spec, Request::Separability);
            let Cell::Number(area) = exhibit.sheets[0].content.rows[0][2] else { panic!("no AUC") };
            areas.push(area);
        }
        for mut p_values in p_values {
            p_values.sort_by(f64::total_cmp);
            let distance = p_values
                .iter()
                .zip(0..)
                .map(|(p, rank)| (p - (f64::from(rank) + 0.5) / 100.0).abs())
                .fold(0.0, f64::max);
            // Kolmogorov's bound at 0.1%.
            assert!(distance < 0.195, "{units:?}: {p_values:?}");
        }
        let standard_error = (variance(&areas) / areas.len() as f64).sqrt();
        assert!((mean(&areas) - 0.5).abs() < 3.0 * standard_error, "{units:?}: {}", mean(&areas));
    }
}

#[test]
fn odd_studies_are_explained() {
    let words = |rows: &[Vec<f64>], tree: &str| {
        let study =
            study(&[("t.tsv", table_of(rows)), ("m.tsv", alternating(8)), ("tree.nwk", tree.to_owned())]);
        let mut said = String::new();
        for request in
            [Request::Alpha, Request::Beta { metrics: Vec::new(), colour: None }, Request::Separability]
        {
            let exhibit = exhibit(&study, &Spec::default(), request);
            assert!(exhibit.figures.iter().all(|figure| {
                !hlebox::present::plot::svg(figure.content.picture(), 500.0).contains("NaN")
            }));
            said.extend(
                exhibit
                    .notes
                    .into_iter()
                    .chain(exhibit.named_samples)
                    .map(|note| note.text)
                    .chain([exhibit.lead]),
            );
        }
        said
    };
    let tree = "((F0:1,F1:1):1,F2:2);";
    let identical = words(&[vec![5.0; 8], vec![7.0; 8], vec![0.0; 8]], tree);
    assert!(
        identical.contains("Bray-Curtis: there is nothing to test")
            && identical.contains("no better than chance"),
        "{identical}"
    );
    let mut counts = null_counts(4, &[900.0; 8], 2.0, 3);
    assert!(words(&shares_of(&counts), tree).contains("holds no counts"));
    counts.iter_mut().for_each(|row| row[2] = 0.0);
    let said = words(&counts, tree);
    for text in [
        "they have no reads: 1 sample.",
        "samples that have no reads: S2.",
        "The tree lacks 1 feature",
        "do not fit a flat space",
    ] {
        assert!(said.contains(text), "{said}");
    }
}
