//! Pairs, strata, repeated samples and several groups.

use hlebox::analysis::Report;
use hlebox::numeric::random::{Purpose, stream};
use hlebox::stats::adjust::Adjustment;
use rand_distr::{Distribution, LogNormal};

use crate::analysis::sequence;
use crate::support::{analyze, metadata_of, most_significant, spec_of, study, table_of};

const FEATURES: usize = 1500;

/// Counts in which the groups do not differ, but the samples of one cluster are alike.
fn clustered(clusters: &[usize]) -> String {
    let random = &mut stream(3, Purpose::Example, 7);
    let mut draw = |spread: f64| LogNormal::new(0.0, spread).unwrap().sample(random);
    let mut feature = |_| {
        let (level, effects): (f64, Vec<f64>) = (draw(1.0), clusters.iter().map(|_| draw(1.0)).collect());
        clusters.iter().map(|&cluster| level * effects[cluster] * draw(0.6)).collect()
    };
    let cells: Vec<Vec<f64>> = (0..FEATURES).map(&mut feature).collect();
    table_of(&sequence(&cells, &vec![20_000.0; clusters.len()], 3))
}

/// The highest rate of any test, of the markers, and of the markers under shuffled labels.
fn false_rate(report: &Report) -> f64 {
    let most = most_significant(report, Adjustment::None) as f64;
    // Where one group has more samples a subject, the interval has no chance count.
    assert_eq!(report.chance().is_some(), report.counts_chance);
    let by_chance = report.chance().map_or(0.0, |chance| chance.mean);
    most.max(by_chance).max(report.markers().count() as f64) / report.features().len() as f64
}

/// 5%, and three standard errors.
fn allowed() -> f64 {
    0.05 + 3.0 * (0.05 * 0.95 / FEATURES as f64).sqrt()
}

fn rate_under(design: &str, clusters: &[usize], is_case: impl Fn(usize) -> bool) -> f64 {
    let metadata = metadata_of("Group\tUnit", clusters.len(), |sample| {
        format!("{}\tU{}", if is_case(sample) { "case" } else { "control" }, clusters[sample])
    });
    false_rate(&analyze(&clustered(clusters), &metadata, spec_of(design)))
}

#[test]
fn pairs_keep_their_level() {
    let pairs: Vec<usize> = (0..60).map(|sample| sample / 2).collect();
    let rate = rate_under("--pair Unit", &pairs, |sample| sample % 2 == 1);
    assert!(0.03 < rate && rate < allowed(), "{rate}");
}

#[test]
fn a_confounded_batch_floods_the_plain_analysis_only() {
    let batches: Vec<usize> = (0..120).map(|sample| sample / 60).collect();
    let rate = |design| rate_under(design, &batches, |sample| (sample % 5 == 0) == (sample < 60));
    let stratified = rate("--independent --stratify Unit");
    assert!(rate("--independent") > 0.4 && stratified < allowed(), "{stratified}");
}

#[test]
fn repeated_samples_keep_their_level_also_when_one_group_has_more() {
    for controls_each in [3, 1] {
        let subjects: Vec<usize> = (0..60)
            .map(|sample| sample / 3)
            .chain((0..20 * controls_each).map(|sample| 20 + sample / controls_each))
            .collect();
        let rate = |design| rate_under(design, &subjects, |sample| sample < 60);
        assert!(rate("--independent") > allowed());
        assert!(rate("--subject Unit") < allowed(), "{}", rate("--subject Unit"));
    }
}

#[test]
fn what_a_design_or_scale_cannot_use_is_named() {
    let mut rows = vec![vec![5.0; 9], (1..=9).map(f64::from).collect()];
    rows[0][2] = 0.0;
    let metadata = metadata_of("Group\tPair\tSite\tLoad", 9, |sample| {
        let load = ["NA", "-1"].get(sample).map_or((sample * 10).to_string(), ToString::to_string);
        format!(
            "{}\tP{}\t{}\t{load}",
            ["control", "case"][sample % 2],
            sample / 2,
            if sample == 8 { "far" } else { "near" }
        )
    });
    let named = |options: &str| {
        let spec = spec_of(&format!("--rarefy none --denominator F0 {options}"));
        let steps = analyze(&table_of(&rows), &metadata, spec).headline().steps;
        steps.into_iter().filter(|note| note.warning).map(|note| note.text).collect::<String>()
    };
    let expect = |found: String, text: &str| assert!(found.contains(text), "{found}");
    expect(named("--scale tss --pair Pair"), "no partner by Pair: S8 (P4)");
    expect(named("--scale tss --independent --stratify Site"), "only one group: S8 (far)");
    expect(named("--scale load"), "no positive Load: S1, S0");
    expect(named("--scale reference"), "lack the reference feature, F0: S2");
    expect(named("--scale alr"), "the offset stands in: S2");
}

#[test]
fn several_groups_are_each_their_own_comparison_in_one_family() {
    let clusters: Vec<usize> = (0..36).map(|sample| sample % 3).collect();
    let metadata = metadata_of("Group\tSex", 36, |sample| {
        format!("{}\t{}", ["a", "b", "control"][sample % 3], ["f", "m"][sample / 18])
    });
    let study = study(&[("table.tsv", clustered(&clusters)), ("samples.tsv", metadata)]);
    let run = |options| hlebox::driver::analyze(&study, &spec_of(options)).unwrap().reports;
    let each = run("");
    let unadjusted = |report: &Report| {
        let findings = &report.findings;
        let tests = findings.tests.iter().map(|test| (test.p_values.get(Adjustment::None), &test.undefined));
        format!("{:?}{:?}", findings.features, Vec::from_iter(tests))
    };
    assert_eq!(unadjusted(&each[1]), unadjusted(&run("--test b")[0]));
    let family = |adjustment| {
        each.iter()
            .flat_map(|report| report.findings.tests[0].p_values.get(adjustment).to_vec())
            .collect::<Vec<_>>()
    };
    assert_eq!(family(Adjustment::Bh), Adjustment::Bh.apply(family(Adjustment::None)));
    assert_eq!(run("--all-pairs").len(), 3);
    assert_eq!(run("--where Sex f")[0].prepared.layout.sizes(), [6, 6]);
}
