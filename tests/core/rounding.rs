//! The limits of floating point make no marker, no panic and no endless loop.

use hlebox::driver;
use hlebox::methods::METHODS;

use crate::analysis::{alternating, null_counts};
use crate::support::{analyze, metadata_of, report, spec_of, study, table_of, within_deadline};

#[test]
fn linda_adds_its_pseudo_count_when_all_depths_are_equal() {
    // Whether equal depths leave any rounding error depends on their value and on the number of samples.
    for depth in [1000.0, 2500.0, 10_000.0, 12_345.0] {
        for samples in [8, 10, 14, 20, 26] {
            let mut counts = null_counts(20, &vec![depth / 2.0; samples], 1.5, 7);
            let rest = |sample: usize| depth - counts.iter().map(|row| row[sample]).sum::<f64>();
            counts.push((0..samples).map(rest).collect());
            assert!(counts.iter().flatten().any(|&count| count == 0.0));
            let statistics = |zeros: &str| {
                let spec = spec_of(&format!("--method linda --zeros {zeros}"));
                format!("{:?}", analyze(&table_of(&counts), &alternating(samples), spec).findings.statistics)
            };
            assert!(statistics("adaptive") == statistics("pseudo"), "{samples} samples of {depth} reads");
        }
    }
}

/// Every sample has the same composition, and is multiplied by its group's factor.
fn same_composition(factors: [f64; 2]) -> String {
    let row = |feature: u32| {
        (0..48).map(|sample| f64::from(11 + feature * 37 % 149) * factors[sample % 2]).collect()
    };
    table_of(&(0..30).map(row).collect::<Vec<_>>())
}

fn markers(table: &str, options: &str) -> usize {
    let metadata = metadata_of("Group\tPair\tMouse\tLoad", 48, |sample| {
        format!(
            "{}\tP{}\tM{}\t1234.5",
            ["control", "case"][sample % 2],
            sample / 2,
            sample / 6 * 2 + sample % 2
        )
    });
    analyze(table, &metadata, spec_of(&format!("--group Group {options}"))).markers().count()
}

#[test]
fn rounding_error_is_no_marker_for_a_model() {
    for factor in [3.0, 7.0, 10.0] {
        let table = same_composition([1.0, factor]);
        for model in ["linda --independent", "linda --pair Pair", "ancombc2 --independent --sensitivity off"]
        {
            assert_eq!(markers(&table, &format!("--method {model} --adjust none")), 0, "{model}, {factor}");
        }
    }
}

#[test]
fn rounding_error_is_no_marker_on_any_scale_or_design() {
    let scales =
        ["--scale tss", "--scale clr", "--denominator F0 --scale alr", "--denominator F0", "--load Load"];
    for factors in [[1.0, 3.0], [7.0, 10.0], [0.1, 0.7]] {
        let table = same_composition(factors);
        for scale in scales {
            for design in ["--independent", "--pair Pair", "--subject Mouse"] {
                let options = format!("--method hle --rarefy none {scale} {design}");
                assert_eq!(markers(&table, &options), 0, "{options}, {factors:?}");
            }
        }
    }
}

#[test]
fn rounding_error_is_no_marker_after_calibration() {
    let efficiencies: String = (0..30).map(|feature| format!("F{feature}\t{}.3\n", feature % 7)).collect();
    let study = study(&[
        ("table.tsv", same_composition([1.0, 3.0])),
        ("samples.tsv", alternating(48)),
        ("bias.tsv", format!("taxon\tefficiency\n{efficiencies}")),
    ]);
    for scale in ["--scale tss", "--scale clr", "--denominator F0"] {
        let report = report(&study, &spec_of(&format!("--method hle --rarefy none {scale}")));
        assert!(report.prepared.calibrated.is_some());
        assert_eq!(report.markers().count(), 0, "{scale}");
    }
}

#[test]
fn calibration_overflows_nothing() {
    let row = |feature: usize| (0..8).map(|sample| ((sample + feature) % 5 + 1) as f64 * 1e140).collect();
    let study = study(&[
        ("table.tsv", table_of(&[0, 1, 2].map(row))),
        ("samples.tsv", alternating(8)),
        ("bias.tsv", "taxon\tefficiency\nF0\t1e-150\nF1\t1\n".to_owned()),
    ]);
    let shares = report(&study, &spec_of("--method hle --rarefy none")).values_of(0);
    assert!(shares.iter().all(|share| (share - 1.0).abs() < 1e-12), "{shares:?}");
}

#[test]
fn the_smallest_number_gives_a_result_or_a_refusal_at_once() {
    let table = table_of(&[
        vec![5e-324, 0.0, 1.5, 2.0, 6.0, 1.0],
        vec![2.0, 1.0, 4.0, 3.0, 8.0, 5.0],
        vec![4.0, 3.0, 0.0, 2.0, 7.0, 6.0],
    ]);
    within_deadline(move || {
        let study = study(&[("table.tsv", table), ("samples.tsv", alternating(6))]);
        for scale in ["clr", "alr"] {
            let analysis =
                driver::analyze(&study, &spec_of(&format!("--denominator F1 --scale {scale}"))).unwrap();
            assert!(analysis.reports[0].values_of(0).iter().all(|value| value.is_finite()), "{scale}");
        }
        for method in METHODS {
            let outcome = driver::analyze(&study, &spec_of(&format!("--method {}", method.info().id)));
            assert!(
                outcome.is_err() || outcome.is_ok_and(|analysis| analysis.reports[0].markers().count() == 0)
            );
        }
    })
    .unwrap();
}
