//! The models on the project's own studies, and rediscovery.

use hlebox::methods::Flaw;
use hlebox::stats::adjust::Adjustment;

use crate::analysis::{alternating, null_counts, sequence, shares_of};
use crate::support::{
    analyze, assert_within, cells, fixtures, hlebox, metadata_of, number, spec_of, study, table_of,
};

const MODELS: [&str; 3] = ["ancombc2", "linda", "aldex2"];

#[test]
fn ancombc2_and_linda_match_independent_implementations() {
    for (expected, words) in [("ancombc2", "--method ancombc2"), ("linda", "--method linda --zeros pseudo")] {
        let outcome = hlebox(
            &fixtures("scipy"),
            &format!("analyze model.tsv model.samples.tsv --covariate Age {words}"),
        );
        assert_within(&outcome, &fixtures("scipy").join(format!("{expected}.expected.tsv")), 1e-6);
    }
}

#[test]
fn each_model_finds_planted_changes_through_a_change_in_depth() {
    let mut cells = null_counts(80, &[1e7; 60], 0.5, 2);
    for (feature, row) in cells.iter_mut().enumerate() {
        let level = row.iter().sum::<f64>();
        row.iter_mut().enumerate().for_each(|(sample, value)| {
            *value *= if feature < 4 && sample % 2 == 1 { 8.0 } else { 1.0 } / level
        });
    }
    let depths: Vec<f64> = (0..60).map(|sample| [20_000.0, 60_000.0][sample % 2]).collect();
    for method in MODELS {
        let report = analyze(
            &table_of(&sequence(&cells, &depths, 2)),
            &alternating(60),
            spec_of(&format!("--method {method}")),
        );
        let planted = |feature: &usize| report.features()[*feature].name[1..].parse::<usize>().unwrap() < 4;
        assert!(report.markers().filter(planted).count() == 4 && report.markers().count() <= 5, "{method:?}");
        assert!(
            report
                .markers()
                .filter(planted)
                .all(|feature| (report.effect(feature).estimate - 3.0).abs() < 0.7)
        );
    }
}

#[test]
fn a_coefficient_against_an_absent_reference_is_no_finding() {
    let mut rows = null_counts(60, &[50_000.0; 30], 0.5, 4);
    rows[0] = (0..30).map(|sample| [0.0, 10.0, 5000.0][sample % 3] * (1.0 + (sample / 3) as f64)).collect();
    let metadata = metadata_of("Group", 30, |sample| ["control", "a", "b"][sample % 3].to_owned());
    let spec = spec_of("--method ancombc2 --adjust none --structural-zeros off");
    let reports = hlebox::driver::analyze(&study(&[("t.tsv", table_of(&rows)), ("m.tsv", metadata)]), &spec)
        .unwrap()
        .reports;
    let findings = &reports[1].findings;
    assert!(findings.lead_test().p_values.get(Adjustment::None)[0] < 1e-6);
    assert_eq!(findings.features[0].flaw, Some(Flaw::ReferenceAbsent));
    assert!(reports[1].direction(0).is_none() && reports[1].effect(0).estimate.is_nan());
}

#[test]
fn a_model_that_cannot_serve_says_why() {
    let counts = null_counts(20, &[3000.0; 12], 1.0, 1);
    let metadata = metadata_of("Group\tPair\tCage\tWard", 12, |s| {
        format!("{}\tP{}\tC{}\tW{}", ["control", "case"][s % 2], s / 2, s % 4, s % 2)
    });
    for (rows, design, reason) in [
        (shares_of(&counts), "--independent", "needs raw read counts"),
        (counts.clone(), "--independent --stratify Ward", "cannot tell Ward from the groups"),
        (counts.clone(), "--pair Pair", "cannot model pairs"),
        (counts.clone(), "--subject Cage", "repeated samples"),
    ] {
        let spec = spec_of(&format!("--method ancombc2 {design}"));
        let error =
            hlebox::driver::analyze(&study(&[("t.tsv", &table_of(&rows)), ("m.tsv", &metadata)]), &spec)
                .unwrap_err()
                .to_string();
        assert!(error.starts_with("ANCOM-BC2 ") && error.contains(reason), "{error}");
    }
}

#[test]
fn linda_on_pairs_has_the_error_of_a_paired_t_test() {
    let outcome = hlebox(
        &fixtures("scipy"),
        "analyze design.tsv design.samples.tsv --pair Pair --method linda --zeros pseudo",
    );
    assert_within(&outcome, &fixtures("scipy").join("linda-paired.expected.tsv"), 0.0);
}

#[test]
fn rediscovery_is_whole_at_full_size_and_the_same_on_any_threads() {
    let run = |words: &str| {
        hlebox(&fixtures("scipy"), &format!("rediscover model.tsv model.samples.tsv --rarefy none --methods hle,hle:99:bh,ancombc2:bh,linda --runs 6 {words}")).output
    };
    let (whole, small) = (run("--sizes 20"), run("--sizes 8 --threads 1"));
    assert_eq!(cells(&whole).len(), 4);
    for (method, row) in cells(&whole) {
        assert_eq!([row["precision_q1"], row["recall_q1"]], ["100"; 2], "{method}");
        assert!(number(cells(&small)[method]["recall_median"]) < 100.0);
    }
    assert_eq!(small, run("--sizes 8 --threads 3"));
    assert!(
        hlebox(&fixtures("scipy"), "rediscover model.tsv model.samples.tsv --rarefy none --sizes 21")
            .notes
            .contains("The smaller group has 20")
    );
}
