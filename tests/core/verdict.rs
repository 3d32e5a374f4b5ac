//! The default list of markers, from a table to what the user reads.

use std::sync::Arc;

use hlebox::analysis::{Report, Spec};
use hlebox::driver;
use hlebox::methods::Aspect;
use hlebox::present::Views;
use hlebox::present::plot::{standard_charts, svg};
use hlebox::present::words::methods_text;
use hlebox::saved::Results;
use hlebox::stats::Direction;

use crate::analysis::{alternating, null_counts};
use crate::public_data::data;
use crate::support::{analyze, cells, hlebox, number, spec_of, study, table_of};

fn chart(report: &Report, name: &str) -> String {
    let (_, chart) =
        standard_charts(report, &Views::default()).into_iter().find(|own| own.0 == name).unwrap();
    svg(&*chart.picture(report), 680.0)
}

/// Of 100 cases and 100 controls, 40 and 2 have the first feature.
fn with_a_sparse_marker(options: &str) -> Arc<Report> {
    let mut counts = null_counts(30, &[5000.0; 200], 0.5, 4);
    counts[0] = (0..200).map(|sample| f64::from(sample < [4, 80][sample % 2]) * 9.0).collect();
    analyze(&table_of(&counts), &alternating(200), spec_of(options))
}

#[test]
fn a_feature_that_most_samples_lack_is_found_by_its_presence() {
    let report = with_a_sparse_marker("");
    assert_eq!(report.direction(0), Some(Direction::Test));
    assert_eq!(report.findings.aspect(0), Some(Aspect::Presence));
    // From statsmodels' confint_proportions_2indep(40, 100, 2, 100, method="newcomb").
    let presence = report.findings.features[0].presence.unwrap().ascending();
    for (ours, theirs) in presence.into_iter().zip([0.276_514, 0.38, 0.479_064]) {
        assert!((ours - theirs).abs() < 1e-6, "{presence:?}");
    }
    assert!(report.effect(0).estimate > 3.0);
    assert!(!report.verdict(0).contains("0 (0 to 0)"), "{}", report.verdict(0));
    assert!(chart(&report, "volcano").contains("F0") && chart(&report, "forest").contains("Newcombe"));
    assert_eq!(with_a_sparse_marker("--rule interval").direction(0), None);
}

#[test]
fn few_null_studies_have_a_marker() {
    let has_marker = |seed| {
        let counts = null_counts(60, &[2000.0; 30], 1.0, seed);
        analyze(&table_of(&counts), &alternating(30), Spec { seed, ..Spec::default() })
            .markers()
            .next()
            .is_some()
    };
    // At a rate of 5%, more than 18 of 200 has a chance of 0.6%.
    let with_markers = (0..200).filter(|&seed| has_marker(seed)).count();
    assert!(with_markers <= 18, "{with_markers}");
}

#[test]
fn every_summary_says_when_nothing_could_have_been_found() {
    let rows: Vec<Vec<f64>> = (1..20)
        .map(|n| (0..6).map(|s| f64::from(if (s + n) % 2 == 0 { 900 + s } else { n + s })).collect())
        .collect();
    let study = study(&[("table.tsv", table_of(&rows)), ("samples.tsv", alternating(6))]);
    for options in ["", "--rule interval"] {
        let analysis = driver::analyze(&study, &spec_of(options)).unwrap();
        let report = &analysis.reports[0];
        assert_eq!(report.markers().count(), 0);
        for text in
            [report.headline().sentence(), methods_text(&analysis), Results::of(&analysis).exhibit().lead]
        {
            assert!(text.contains("cannot be reached"), "{text}");
        }
        assert!(chart(report, "volcano").contains("Too few samples"));
    }
}

#[test]
fn five_against_five_get_their_leads() {
    let mut counts = null_counts(80, &[5000.0; 10], 0.3, 2);
    counts[0] = (0..10).map(|sample| f64::from([40, 70][sample % 2] + 8 * sample as u8)).collect();
    counts[0][8] = 85.0;
    let report = analyze(&table_of(&counts), &alternating(10), spec_of("--scale none --rarefy none"));
    assert!(
        !report.leads().is_empty() && report.leads().iter().all(|&lead| report.direction(lead).is_none())
    );
    assert!(report.headline().cautions.iter().any(|note| note.text.contains("which are not findings")));
    assert!(chart(&report, "forest").contains("leads"));
}

#[test]
#[ignore = "needs the public data sets"]
fn the_known_markers_of_colorectal_cancer_stand_out() {
    let out = tempfile::tempdir().unwrap();
    let words = format!("analyze counts.tsv.gz metadata.tsv --group Group --out {}", out.path().display());
    let outcome = hlebox(&data("data/studies/crc-cohorts"), &words);
    let rows = cells(&outcome.output);
    let volcano = std::fs::read_to_string(out.path().join("volcano.svg")).unwrap();
    for name in ["Parvimonas micra", "Fusobacterium nucleatum s. animalis"] {
        let (_, row) = rows.iter().find(|(feature, _)| feature.contains(name)).unwrap();
        assert_eq!(
            (row["reference"], row["direction"], row["evidence"]),
            ("CTR", "up", "presence"),
            "{name}"
        );
        assert!(volcano.contains(name), "{name}");
    }
    for row in rows.values().filter(|row| row["marker"] == "true") {
        let effect = match row["evidence"] {
            "presence" => "prevalence_difference",
            "carriers" => "carriers_log2_ratio",
            _ => "log2_ratio",
        };
        assert!(number(row[effect]).abs() > 0.0, "{row:?}");
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn repeated_samples_are_all_used_whatever_the_seed() {
    let run = |seed: u32| {
        let words = format!(
            "analyze HMP2_taxonomy.tsv HMP2_metadata.tsv --group diagnosis --test CD --subject subject --rarefy none --seed {seed}"
        );
        hlebox(&data("data/files/maaslin2-hmp2"), &words)
    };
    let effects =
        |output: &str| cells(output).values().map(|row| row["shift"].to_owned()).collect::<Vec<_>>();
    let [first, second] = [1, 2].map(run);
    assert!(first.notes.contains("from 1,158 samples"), "{}", first.notes);
    assert_eq!(effects(&first.output), effects(&second.output));
}
