//! Properties of a whole analysis.

use std::sync::Arc;

use hlebox::analysis::{Analysis, Report, Spec};
use hlebox::numeric::random::{Purpose, stream};
use hlebox::prepare::{Equalised, Filtered};
use hlebox::present::tables::Names;
use hlebox::present::words::cohort;
use hlebox::stats::Test;
use hlebox::stats::adjust::Adjustment;
use proptest::prelude::*;
use rand::seq::SliceRandom;
use rand_distr::{Distribution, LogNormal, Poisson};

use crate::support::{analyze, metadata_of, most_significant, number, seeded, spec_of, table_of};

pub fn alternating(samples: usize) -> String {
    metadata_of("Group", samples, |sample| ["control", "case"][sample % 2].to_owned())
}

/// Reads from communities that differ only by chance, with log-normal noise of this spread.
pub fn null_counts(features: usize, depths: &[f64], spread: f64, seed: u32) -> Vec<Vec<f64>> {
    let random = &mut stream(seed, Purpose::Example, 99);
    let mut draw = |spread: f64| LogNormal::new(0.0, spread).unwrap().sample(random);
    let levels: Vec<f64> = (0..features).map(|_| draw(2.5)).collect();
    let cells: Vec<Vec<f64>> =
        levels.iter().map(|level| depths.iter().map(|_| level * draw(spread)).collect()).collect();
    sequence(&cells, depths, seed)
}

pub fn sequence(cells: &[Vec<f64>], depths: &[f64], seed: u32) -> Vec<Vec<f64>> {
    let random = &mut stream(seed, Purpose::Example, 98);
    let shares = shares_of(cells);
    let mut reads =
        |(share, depth): (&f64, &f64)| Poisson::new(share * depth).map_or(0.0, |reads| reads.sample(random));
    shares.iter().map(|row| row.iter().zip(depths).map(&mut reads).collect()).collect()
}

pub fn shares_of(rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let totals: Vec<f64> =
        (0..rows[0].len()).map(|sample| rows.iter().map(|row| row[sample]).sum()).collect();
    rows.iter().map(|row| row.iter().zip(&totals).map(|(value, total)| value / total).collect()).collect()
}

fn uneven_depths(samples: usize, shallow: f64) -> Vec<f64> {
    (0..samples)
        .map(|sample| shallow * [1.0, 10.0][sample % 2] * (1.0 + (sample * 7 % 11) as f64 / 11.0))
        .collect()
}

fn everything(report: &Arc<Report>) -> String {
    let mut tsv = Vec::new();
    Analysis { reports: vec![report.clone()] }
        .write_tsv(Adjustment::Holm, Names::Verbatim, &mut tsv)
        .unwrap();
    format!("{}{:?}{:?}", String::from_utf8(tsv).unwrap(), report.chance(), report.prepared)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn order_orientation_and_threads_change_nothing(seed: u32, threads in 2..6_usize, relative: bool) {
        let counts = null_counts(1500, &uneven_depths(40, 30_000.0), 1.0, seed);
        let (table, metadata) = (table_of(&if relative { shares_of(&counts) } else { counts }), alternating(40));
        let on = |threads, table: &str, metadata: &str| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            everything(&pool.install(|| analyze(table, metadata, Spec::default())))
        };
        let random = &mut stream(seed, Purpose::Shuffle, 0);
        let mut rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
        rows[1..].shuffle(random);
        let mut transposed: Vec<String> = (0..=40).map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>().join(",")).collect();
        transposed[1..].shuffle(random);
        let mut samples: Vec<&str> = metadata.lines().collect();
        samples[1..].shuffle(random);
        prop_assert!(on(1, &table, &metadata) == on(threads, &transposed.join("\n"), &samples.join("\n")));
    }
}

fn most_findings(report: &Report) -> usize {
    most_significant(report, Adjustment::Bh)
}

#[test]
fn a_tenfold_deeper_group_floods_no_test_by_default() {
    for (shallow, spread) in [(5000.0, 1.5), (5000.0, 0.5), (500.0, 1.0), (40_000.0, 1.0)] {
        let counts = null_counts(400, &uneven_depths(200, shallow), spread, 5);
        let rounded = |rows: Vec<Vec<f64>>| -> Vec<Vec<f64>> {
            rows.iter().map(|row| row.iter().map(|share| (share * 1e7).round() / 1e5).collect()).collect()
        };
        let per_million =
            shares_of(&counts).iter().map(|row| row.iter().map(|share| share * 1e6).collect()).collect();
        for (kind, rows) in [
            ("shares", shares_of(&counts)),
            ("percent", rounded(shares_of(&counts))),
            ("per million", per_million),
            ("counts", counts),
        ] {
            let careless = spec_of("--rarefy none");
            let [safe, careless] =
                [Spec::default(), careless].map(|spec| analyze(&table_of(&rows), &alternating(200), spec));
            assert!(most_findings(&careless) > 50 && careless.prepared.equalised == Equalised::Unequal);
            // A false discovery rate of 5% allows a stray finding or two among nine tests.
            assert!(most_findings(&safe) <= 3, "{kind} at {shallow}, {spread}: {}", most_findings(&safe));
            assert!(safe.markers().count() <= safe.features().len() / 10);
            assert!(safe.headline().cautions.iter().any(|note| note.text.contains("to equalise depth")));
        }
    }
}

#[test]
fn shares_that_hide_their_reads_get_matching_detection_limits() {
    // Dividing by marker length, as MetaPhlAn does, leaves no whole multiples.
    let mut rows = null_counts(400, &uneven_depths(200, 5000.0), 1.5, 5);
    rows.iter_mut()
        .zip(0..)
        .for_each(|(row, index)| row.iter_mut().for_each(|reads| *reads /= 1.0 + f64::from(index) / 1000.0));
    let report = analyze(&table_of(&shares_of(&rows)), &alternating(200), Spec::default());
    assert!(matches!(report.prepared.equalised, Equalised::LimitsMatched { .. }));
    assert!(most_findings(&report) <= 3, "{}", most_findings(&report));
}

#[test]
fn three_against_three_cannot_reach_95_percent() {
    let rows = [vec![1.0, 90.0, 2.0, 95.0, 3.0, 99.0], vec![99.0, 10.0, 98.0, 5.0, 97.0, 1.0]];
    let headline = analyze(&table_of(&rows), &alternating(6), spec_of("--rule interval")).headline();
    assert_eq!(headline.markers, 0);
    let caution = &headline.chance.unwrap();
    // 2 Phi(-4 / sqrt(63 / 12)) = 0.0809.
    assert!(
        caution.starts_with("95% cannot be reached")
            && caution.contains("91.9%")
            && caution.contains("4 samples a group")
    );
}

#[test]
fn odd_samples_and_features_are_named_and_the_run_goes_on() {
    let table = "id\tS0\tS1\tS2\tS3\tS4\tS5\tS6\tS7\tS8\n\
                 absent\t0\t0\t0\t0\t0\t0\t0\t0\t0\n\
                 constant\t5\t5\t5\t5\t5\t5\t0\t5\t5\n\
                 one-sided\t0\t5\t0\t5\t0\t5\t0\t5\t5\n\
                 rest\t5\t0\t5\t0\t5\t0\t0\t5\t5\n";
    let report = analyze(table, &alternating(8).replace("S7\tcase", "S7\tNA"), Spec::default());
    let left_out: Vec<_> = cohort::left_out(&report.prepared.cohort)
        .into_iter()
        .map(|(reason, samples)| format!("{reason}: {}", samples.join("")))
        .collect();
    assert_eq!(left_out, ["have no value for Group: S7", "are not in the metadata: S8", "have no reads: S6"]);
    let (feature, reason) = &report.prepared.features.filtered[0];
    assert_eq!((feature.name.as_str(), *reason), ("absent", Filtered::Rare(0)));
    let t_test = report.findings.test(Test::T.id()).unwrap();
    assert_eq!(t_test.undefined[0].unwrap().to_string(), "every value is the same");
    assert_eq!(report.findings.features[1].fold_change.unwrap().estimate, f64::INFINITY);
}

#[test]
fn ranks_are_summed_by_whole_lineage_and_never_across_a_stack() {
    let at_genus = |table: &str| {
        let report = analyze(table, &alternating(4), spec_of("--rank genus"));
        let features = report.features().iter().enumerate();
        features
            .map(|(index, feature)| (feature.name.clone(), report.values_of(index)[0]))
            .collect::<Vec<_>>()
    };
    let rows = |rows: &[(&str, u32)]| -> String {
        let lines = rows.iter().map(|(name, count)| format!("{name}{}\n", format!("\t{count}").repeat(4)));
        format!("taxon\tS0\tS1\tS2\tS3\n{}", lines.collect::<String>())
    };
    let flat = rows(&[
        ("f__A;g__uncultured;s__x", 1),
        ("f__A;g__uncultured;s__y", 1),
        ("f__B;g__uncultured;s__z", 5),
        ("f__B;g__;s__", 3),
    ]);
    let summed = [("f__A;g__uncultured", 0.2), ("f__B;g__unclassified", 0.3), ("f__B;g__uncultured", 0.5)];
    assert_eq!(at_genus(&flat), summed.map(|(name, share)| (name.to_owned(), share)));
    let stacked = rows(&[("f__A", 10), ("f__A|g__X", 6), ("f__A|g__X|s__x", 6), ("f__A|g__Y", 2)]);
    assert_eq!(at_genus(&stacked), [("f__A|g__X".to_owned(), 0.75), ("f__A|g__Y".to_owned(), 0.25)]);
}

#[test]
fn the_tables_q_follows_the_chosen_adjustment() {
    let mut counts = null_counts(12, &[5000.0; 24], 0.5, 8);
    counts[..4].iter_mut().for_each(|row| row.iter_mut().step_by(2).for_each(|count| *count *= 2.0));
    let report = analyze(&table_of(&counts), &alternating(24), spec_of("--rule interval --rarefy none"));
    let p_values = report.findings.lead_test().p_values.get(Adjustment::None);
    let smallest_p = p_values.iter().copied().fold(1.0, f64::min);
    let strongest = p_values.iter().position(|&p| p == smallest_p).unwrap();
    let shown_q = |adjustment| -> Vec<f64> {
        let column = report.headings(adjustment).iter().position(|heading| heading.key == "q").unwrap();
        let features: Vec<u32> = (0..p_values.len() as u32).collect();
        report.rows(&features, adjustment).iter().map(|row| number(&row.cells[column])).collect()
    };
    let holm = shown_q(Adjustment::Holm);
    // Holm multiplies the smallest p-value by the number of tests. The table shows at least two digits.
    assert!((holm[strongest] / (smallest_p * p_values.len() as f64) - 1.0).abs() < 0.05, "{holm:?}");
    for (shown, exact) in holm.iter().zip(Adjustment::Holm.apply(p_values.to_vec())) {
        assert!((shown / exact - 1.0).abs() < 0.05, "{shown}, not {exact}");
    }
    assert_ne!(holm, shown_q(Adjustment::Bh));
}
