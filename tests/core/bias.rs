//! Tipping points, log ratios and calibration.

use hlebox::prepare::calibration::Calibration;
use proptest::prelude::*;

use crate::analysis::{alternating, null_counts, sequence, shares_of};
use crate::support::{analyze, metadata_of, report, seeded, spec_of, study, table_of};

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
            let spec = spec_of(&format!("{design} --rarefy none --scale none"));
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
