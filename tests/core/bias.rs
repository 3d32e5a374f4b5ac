//! Tipping points, log ratios and calibration.

use hlebox::diversity::Metric;
use hlebox::driver::Request;
use hlebox::prepare::calibration::Calibration;
use hlebox::study::Study;
use proptest::prelude::*;

use crate::analysis::{alternating, null_counts, sequence, shares_of};
use crate::support::{
    analyze, exhibit, metadata_of, number, report, seeded, sheet_rows, spec_of, study, table_of,
};

fn scaled(rows: &[Vec<f64>], factor: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let row = |(feature, row): (usize, &Vec<f64>)| {
        row.iter().enumerate().map(|(sample, value)| value * factor(feature, sample)).collect()
    };
    rows.iter().enumerate().map(row).collect()
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_marker_is_lost_just_past_its_tipping_point(seed: u32) {
        let planted = |feature: usize, sample: usize| if sample % 2 == 1 { [4.0, 0.25, 1.0][feature % 3] } else { 1.0 };
        let shares = scaled(&shares_of(&scaled(&null_counts(12, &[3000.0; 48], 0.7, seed), planted)), |_, _| 0.01);
        let metadata = metadata_of("Group\tPair\tSite\tMouse", 48, |s| format!("{}\t{}\t{}\t{}", ["control", "case"][s % 2], s / 2, s / 16, s / 4 * 2 + s % 2));
        for design in ["--independent", "--independent --stratify Site", "--pair Pair", "--subject Mouse"] {
            let spec = spec_of(&format!("{design} --rule interval --rarefy none --scale none"));
            let found = analyze(&table_of(&shares), &metadata, spec.clone());
            prop_assert!(found.markers().count() > 2);
            for marker in found.markers().filter(|&marker| found.tipping_point(marker).unwrap().is_finite()) {
                let against = -found.findings.features[marker].shift.unwrap().low.signum();
                let holds = |margin: f64| {
                    let factor = (found.tipping_point(marker).unwrap() * margin).powf(against);
                    let table = table_of(&scaled(&shares, |_, sample| if sample % 2 == 1 { factor } else { 1.0 }));
                    analyze(&table, &metadata, spec.clone()).direction(marker) == found.direction(marker)
                };
                prop_assert!(holds(1.0 - 1e-9) && !holds(1.0 + 1e-9));
            }
        }
    }

    #[test]
    fn log_ratios_ignore_each_taxons_efficiency(seed: u32, efficiencies in prop::collection::vec(1..50_u32, 10)) {
        let counts: Vec<Vec<f64>> = null_counts(10, &[3000.0; 30], 1.0, seed).iter().map(|row| row.iter().map(|reads| reads + 1.0).collect()).collect();
        for scale in ["clr", "alr"] {
            let spec = spec_of(&format!("--rarefy none --denominator F3 --scale {scale}"));
            let [plain, biased] = [counts.clone(), scaled(&counts, |feature, _| f64::from(efficiencies[feature]))].map(|rows| analyze(&table_of(&rows), &alternating(30), spec.clone()));
            for (a, b) in plain.findings.features.iter().zip(&biased.findings.features).map(|(a, b)| (a.shift.unwrap(), b.shift.unwrap())) {
                prop_assert!((a.estimate - b.estimate).abs() + (a.low - b.low).abs() + (a.high - b.high).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn planted_efficiencies_are_recovered_and_undone() {
    let planted = [0.25, 4.0, 1.0, 0.5, 2.0];
    let actual: Vec<Vec<f64>> =
        (0..5).map(|taxon| (0..20).map(|sample| ((taxon * 3 + sample) % 4) as f64).collect()).collect();
    let observed = table_of(&sequence(&scaled(&actual, |taxon, _| planted[taxon]), &[1e6; 20], 1));
    let mocks = study(&[("table.tsv", &observed), ("actual.tsv", &table_of(&actual))]);
    let calibration = Calibration::new(&mocks, mocks.bias.as_ref().unwrap());
    for ((found, [low, high]), planted) in
        calibration.efficiencies.iter().zip(calibration.intervals(0.999, 1)).zip(planted)
    {
        assert!(
            (found / planted - 1.0).abs() < 0.01 && low <= planted && planted <= high,
            "{found} ({low} to {high})"
        );
    }

    let listed: String =
        planted.iter().enumerate().map(|(taxon, value)| format!("F{taxon}\t{value}\n")).collect();
    let given = study(&[
        ("table.tsv", observed),
        ("samples.tsv", alternating(20)),
        ("bias.tsv", format!("taxon\tefficiency\n{listed}")),
    ]);
    let calibrated = report(&given, &spec_of("--rarefy none"));
    for (taxon, shares) in shares_of(&actual).iter().enumerate() {
        let ids = calibrated
            .prepared
            .cohort
            .members
            .iter()
            .map(|member| given.table.samples[member.sample][1..].parse::<usize>().unwrap());
        assert!(
            ids.zip(calibrated.values_of(taxon))
                .all(|(sample, share)| (share - shares[sample]).abs() < 0.005)
        );
    }
}

/// The cases have four times the controls' F0, which is measured eight times as well as the other two features.
fn biased_study() -> Study {
    let row = |feature: usize| {
        let reads =
            |sample: usize| if feature == 0 { [800, 3200][sample % 2] } else { 100 } + (sample + feature) % 5;
        (0..16).map(|sample| reads(sample) as f64).collect()
    };
    study(&[
        ("table.tsv", table_of(&[0, 1, 2].map(row))),
        ("samples.tsv", alternating(16)),
        ("bias.tsv", "taxon\tefficiency\nF0\t8\nF1\t1\nF2\t1\n".to_owned()),
    ])
}

#[test]
fn before_and_after_calibration_differ_also_when_a_model_is_chosen() {
    let study = biased_study();
    for (method, name) in [("ancombc2", "ANCOM-BC2"), ("linda", "LinDA"), ("aldex2", "ALDEx2")] {
        let spec = spec_of(&format!("--method {method} --rarefy none"));
        let shown = exhibit(&study, &spec, Request::Calibration { contrast: None });
        let effect = |column: &str| number(&sheet_rows(&shown)[0][column]);
        // F0's share rises from 8/10 to 32/34 as measured, and from 1/3 to 4/6 in truth.
        assert!((effect("log2_ratio_before") - (32.0 / 34.0 / 0.8_f64).log2()).abs() < 0.02);
        assert!((effect("log2_ratio_after") - 1.0).abs() < 0.02);
        assert!(shown.notes.iter().any(|note| note.text.contains(&format!("{name} takes the raw counts"))));
        assert_eq!(report(&study, &spec).prepared.calibrated, None);
    }
}

#[test]
fn diversity_is_calibrated_and_says_so() {
    let study = biased_study();
    for request in [Request::Alpha, Request::Composition { rank: None }] {
        let is_said = |options: &str| {
            let notes = exhibit(&study, &spec_of(options), request.clone()).notes;
            notes.iter().any(|note| note.text.starts_with("Calibrated by"))
        };
        assert!(is_said("") && is_said("--method linda") && !is_said("--no-calibration"), "{request:?}");
    }
    let distances = |options: &str| {
        let request = Request::Beta { metrics: vec![Metric::Braycurtis], colour: None };
        sheet_rows(&exhibit(&study, &spec_of(options), request))
    };
    assert_ne!(distances("--rarefy none"), distances("--rarefy none --no-calibration"));

    // In truth a control's shares are 1:1:1 and a case's 4:1:1, whose evenness is 1 and 0.790.
    // As measured they are 8:1:1 and 32:1:1, with 0.582 and 0.241.
    for (options, expected) in
        [("--rarefy none", 0.790 - 1.0), ("--rarefy none --no-calibration", 0.241 - 0.582)]
    {
        let tests = sheet_rows(&exhibit(&study, &spec_of(options), Request::Alpha));
        let shift = number(&tests.iter().find(|row| row["metric"] == "pielou").unwrap()["statistic"]);
        assert!((shift - expected).abs() < 0.01, "{options}: {shift}");
    }
}
