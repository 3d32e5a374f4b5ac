//! Failed libraries, equalising depth, and an Overview that claims no more than its samples can show.

use std::collections::BTreeMap;

use hlebox::analysis::Spec;
use hlebox::design::{Cohort, Notice, Reason, Units};
use hlebox::diversity::permutation::smallest_p;
use hlebox::driver::{self, Request};
use hlebox::formats::{self, Choices, MemorySource};
use hlebox::numeric::random::{Purpose, Stream, stream};
use hlebox::numeric::vector::mean;
use hlebox::prepare::{Equalised, Needs, Prepared, Rarefy, Scale};
use hlebox::present::exhibits::Exhibit;
use hlebox::present::tables::Cell;
use hlebox::stats::verdict::{Measure, Scorer, Shuffles, q_values};
use hlebox::study::Study;
use rand::RngExt;
use rand_distr::{Distribution, LogNormal, Poisson};

/// It has a row for each sample.
type Table = Vec<Vec<f64>>;

/// It gives a sample's subject or stratum.
type UnitOf = fn(usize) -> usize;

fn random(seed: u32) -> Stream {
    stream(seed, Purpose::Simulation, 0)
}

fn log_normals(count: usize, spread: f64, random: &mut Stream) -> Vec<f64> {
    LogNormal::new(0.0, spread).unwrap().sample_iter(random).take(count).collect()
}

fn scaled_to(total: f64, values: &[f64]) -> Vec<f64> {
    let sum: f64 = values.iter().sum();
    values.iter().map(|value| value / sum * total).collect()
}

/// Sequences one community at about each of the depths, so that nothing but depth sets the samples apart.
fn null_counts(features: usize, depths: &[f64], random: &mut Stream) -> Table {
    let means = log_normals(features, 2.0, random);
    let sample = |&depth: &f64| {
        let amounts: Vec<f64> =
            log_normals(features, 1.0, random).iter().zip(&means).map(|(own, mean)| own * mean).collect();
        scaled_to(depth, &amounts)
            .into_iter()
            .map(|reads| Poisson::new(reads).unwrap().sample(random))
            .collect()
    };
    depths.iter().map(sample).collect()
}

/// Each sample has exactly its depth, with two single reads among them.
fn counts_with_depths(depths: &[f64]) -> Table {
    depths
        .iter()
        .map(|depth| vec![1.0, 1.0, (depth / 3.0).floor(), depth - 2.0 - (depth / 3.0).floor()])
        .collect()
}

/// `labels` gives a sample's cells of the metadata, under `columns`. Both are separated by commas.
fn study_of(table: &Table, columns: &str, labels: impl Fn(usize) -> String) -> Study {
    let ids: Vec<String> = (0..table.len()).map(|sample| format!("S{sample:03}")).collect();
    let mut text = format!("feature,{}\n", ids.join(","));
    for feature in 0..table[0].len() {
        let cells: Vec<String> = table.iter().map(|sample| sample[feature].to_string()).collect();
        text += &format!("F{feature:03},{}\n", cells.join(","));
    }
    let rows: String =
        ids.iter().enumerate().map(|(sample, id)| format!("{id},{}\n", labels(sample))).collect();
    let files = [
        MemorySource::shared("table.csv", text.as_bytes()),
        MemorySource::shared("samples.csv", format!("sample,{columns}\n{rows}").as_bytes()),
    ];
    formats::read(&files, &Choices::default()).study.expect("a feature table")
}

fn group(is_case: bool) -> &'static str {
    if is_case { "case" } else { "control" }
}

/// The first samples are the cases.
fn two_groups(table: &Table, cases: usize) -> Study {
    study_of(table, "Group", |sample| group(sample < cases).to_owned())
}

fn spec_with(change: impl FnOnce(&mut Spec)) -> Spec {
    let mut spec = Spec::default();
    spec.design.group = Some("Group".to_owned());
    spec.design.units = Units::Samples;
    change(&mut spec);
    spec
}

fn plain() -> Spec {
    spec_with(|_| ())
}

fn with_rule(rarefy: Rarefy) -> Spec {
    spec_with(|spec| spec.preparation.rarefy = rarefy)
}

fn prepared(study: &Study, spec: &Spec) -> Prepared {
    spec.prepare_for(study, &Needs::ScaledValues).unwrap()
}

fn failed_ids(cohort: &Cohort) -> Vec<&str> {
    let failed = cohort.exclusions.iter().filter(|lost| matches!(lost.reason, Reason::FailedLibrary { .. }));
    failed.map(|lost| lost.id.as_str()).collect()
}

/// The reads that each sample is analysed with, in the study's order.
fn reads_after(study: &Study, spec: &Spec) -> Vec<f64> {
    let mut spec = spec.clone();
    spec.preparation.scale = Some(Scale::None);
    spec.preparation.min_prevalence = 0.0;
    let Prepared { contrasts, data } = prepared(study, &spec);
    let mut reads = BTreeMap::<usize, f64>::new();
    for batch in &data.contrasts[0].batches {
        for (sample, total) in contrasts[0].cohort.samples().into_iter().zip(batch.cells().totals()) {
            *reads.entry(sample).or_default() += total;
        }
    }
    reads.into_values().collect()
}

/// How many features the default verdict finds, at a false discovery rate of 5%.
fn markers(study: &Study, spec: &Spec) -> usize {
    let Prepared { contrasts, data } = prepared(study, spec);
    let sizes: Vec<u32> = contrasts[0].cohort.units().map(|unit| unit.len() as u32).collect();
    // Claiming many features gives the fewest shuffles, which keeps the tests quick.
    let shuffles = Shuffles::new(&contrasts[0].layout, &sizes, 2500, spec.seed);
    let mut scorer = Scorer::new(&shuffles, Measure::Amounts);
    let mut evidence = Vec::new();
    for batch in &data.contrasts[0].batches {
        for row in 0..batch.features() {
            let (places, values) = batch.cells().row(row);
            evidence.push(scorer.score(places, values, places));
        }
    }
    q_values(&evidence, &scorer.finish()).iter().filter(|feature| feature.q <= 0.05).count()
}

fn answer(study: &Study, spec: &Spec, request: Request) -> Exhibit {
    driver::start(study, spec, request).unwrap().finish(&|_, _| ())
}

fn auc(study: &Study, spec: &Spec) -> f64 {
    match answer(study, spec, Request::Separability).sheets[0].content.rows[0][2] {
        Cell::Number(area) => area,
        _ => panic!("the AUC is a number"),
    }
}

/// So many depths, which rise evenly from the first to half as much again.
fn depths_from(first: f64, count: usize) -> Vec<f64> {
    (0..count).map(|step| (first * (1.0 + 0.5 * step as f64 / count as f64)).round()).collect()
}

#[test]
fn failed_libraries_are_left_out_and_named_by_every_method_and_the_overview() {
    let mut depths = depths_from(1600.0, 20);
    depths[3] = 51.0;
    depths[15] = 309.0;
    depths[16] = 950.0;
    let study = two_groups(&counts_with_depths(&depths), 10);
    for needs in [Needs::ScaledValues, Needs::RawCounts { loads: None, unsummed: false }] {
        assert_eq!(
            failed_ids(&plain().prepare_for(&study, &needs).unwrap().contrasts[0].cohort),
            ["S003", "S015"]
        );
    }
    let named = &answer(&study, &plain(), Request::Alpha).named_samples[0].text;
    assert!(named.contains("(309 at most): S003, S015"), "{named}");
    assert_eq!(plain().community(&study).unwrap().depth, Some(950.0));

    let kept = |least| {
        let spec = spec_with(|spec| spec.preparation.min_reads = Some(least));
        prepared(&study, &spec).contrasts[0].cohort.members.len()
    };
    assert_eq!([0, 309, 310, 1000].map(kept), [20, 19, 18, 17]);
}

#[test]
fn a_shallow_group_or_site_is_no_failure_but_can_hold_one() {
    let failed = |study: &Study| failed_ids(&plain().community(study).unwrap().cohort).join(" ");
    let mut depths = [depths_from(600.0, 5), depths_from(60_000.0, 35)].concat();
    assert_eq!(failed(&two_groups(&counts_with_depths(&depths), 5)), "");

    let by_site = |depths: &[f64]| {
        let labels =
            |sample| format!("{},{}", group(sample % 2 == 0), if sample < 5 { "skin" } else { "gut" });
        study_of(&counts_with_depths(depths), "Group,Site", labels)
    };
    assert_eq!(failed(&by_site(&depths)), "");
    depths[0] = 12.0;
    depths[20] = 600.0;
    assert_eq!(failed(&by_site(&depths)), "S000 S020");
    assert_eq!(failed(&two_groups(&counts_with_depths(&depths), 5)), "S000 S020");
}

#[test]
fn small_studies_with_spread_out_depths_keep_their_samples() {
    let loses_a_sample = |&seed: &u32| {
        let size = 6 + 2 * (seed as usize % 4);
        let depths: Vec<f64> =
            log_normals(size, 1.0, &mut random(seed)).iter().map(|own| (own * 20_000.0).round()).collect();
        !failed_ids(&plain().community(&two_groups(&counts_with_depths(&depths), size / 2)).unwrap().cohort)
            .is_empty()
    };
    let losing = (0..200).filter(loses_a_sample).count();
    assert!(losing <= 4, "{losing} of 200");
}

#[test]
fn a_table_without_reads_has_no_failed_libraries() {
    let mut table: Table =
        null_counts(20, &[5000.0; 12], &mut random(1)).iter().map(|own| scaled_to(100.0, own)).collect();
    table[0] = scaled_to(0.1, &table[0]);
    let study = two_groups(&table, 6);
    for min_reads in [None, Some(1000)] {
        let cohort =
            spec_with(|spec| spec.preparation.min_reads = min_reads).community(&study).unwrap().cohort;
        assert_eq!(cohort.members.len(), 12);
        assert_eq!(cohort.notices.contains(&Notice::NoReadsToCount), min_reads.is_some());
    }
}

#[test]
fn each_sample_is_thinned_to_the_shallower_depth_at_its_quantile() {
    let table = counts_with_depths(&[9000.0, 1000.0, 8000.0, 7000.0, 2000.0, 3000.0, 4000.0, 5000.0]);
    let expected = [5000.0, 1000.0, 4000.0, 3000.0, 1000.0, 3000.0, 4000.0, 5000.0];
    assert_eq!(reads_after(&two_groups(&table, 4), &plain()), expected);

    let labels = |sample: usize| format!("{},U{},B{}", group(sample < 4), sample % 4, sample % 2);
    let study = study_of(&table, "Group,Unit,Batch", labels);
    let paired = spec_with(|spec| spec.design.units = Units::Pairs("Unit".to_owned()));
    assert_eq!(reads_after(&study, &paired), [[2000.0, 1000.0, 4000.0, 5000.0]; 2].concat());
    let stratified = spec_with(|spec| spec.design.covariates = vec!["Batch".to_owned()]);
    assert_eq!(
        reads_after(&study, &stratified),
        [4000.0, 1000.0, 2000.0, 5000.0, 2000.0, 1000.0, 4000.0, 5000.0]
    );
}

#[test]
fn a_subject_with_many_samples_weighs_as_one_when_depths_are_matched() {
    // The first case has three of the four samples, but covers only the lower half of the quantiles.
    let table = counts_with_depths(&[20_000.0, 21_000.0, 22_000.0, 30_000.0, 1000.0, 2000.0]);
    let study = study_of(&table, "Group,Unit", |sample| format!("{},U{}", group(sample < 4), sample.max(2)));
    let spec = spec_with(|spec| spec.design.units = Units::Subjects("Unit".to_owned()));
    assert_eq!(reads_after(&study, &spec), [1000.0, 1000.0, 1000.0, 2000.0, 1000.0, 2000.0]);
}

#[test]
fn groups_of_like_depth_keep_every_read() {
    let depths = [depths_from(5000.0, 10), depths_from(5050.0, 10)].concat();
    for rule in [Rarefy::Auto, Rarefy::Common] {
        assert_eq!(reads_after(&two_groups(&counts_with_depths(&depths), 10), &with_rule(rule)), depths);
    }
}

#[test]
fn depths_that_cancel_between_strata_are_matched_too() {
    let shallow = depths_from(1000.0, 6);
    let deep = depths_from(10_000.0, 6);
    let table = counts_with_depths(&[&shallow[..], &deep, &deep, &shallow].concat());
    let study =
        study_of(&table, "Group,Batch", |sample| format!("{},B{}", group(sample < 12), sample / 6 % 2));
    let spec = spec_with(|spec| spec.design.covariates = vec!["Batch".to_owned()]);
    assert_eq!(reads_after(&study, &spec), shallow.repeat(4));
}

#[test]
fn the_common_rule_gives_up_a_shallow_tenth_for_one_depth() {
    let depths = [vec![2000.0], depths_from(3000.0, 9), depths_from(9000.0, 10)].concat();
    let study = two_groups(&counts_with_depths(&depths), 10);
    assert_eq!(reads_after(&study, &with_rule(Rarefy::Common)), [3000.0; 19]);
    assert_eq!(with_rule(Rarefy::Common).community(&study).unwrap().depth, Some(3000.0));
    assert_eq!(plain().community(&study).unwrap().depth, Some(2000.0));
}

#[test]
fn diversity_gives_up_only_the_few_samples_that_would_cost_most_reads() {
    let depth_with = |shallow: &[f64]| {
        let depths = [shallow, &depths_from(50_000.0, 30 - shallow.len())].concat();
        let study =
            study_of(&counts_with_depths(&depths), "Group", |sample| group(sample % 2 == 0).to_owned());
        let community = plain().community(&study).unwrap();
        (community.depth.unwrap(), community.samples.len())
    };
    assert_eq!(depth_with(&[30_000.0, 35_000.0]), (30_000.0, 30));
    assert_eq!(depth_with(&[8000.0, 35_000.0]), (35_000.0, 29));
    assert_eq!(depth_with(&[8000.0; 6]), (8000.0, 30));
}

/// The ways in which a pipeline can report the same reads.
#[derive(Debug, Clone, Copy)]
enum Form {
    Counts,
    WithoutSingletons,
    Shares,
    RoundedPercent,
    WholePartsPerMillion,
    ByGenomeLength,
}

impl Form {
    const ALL: [Self; 6] = [
        Self::Counts,
        Self::WithoutSingletons,
        Self::Shares,
        Self::RoundedPercent,
        Self::WholePartsPerMillion,
        Self::ByGenomeLength,
    ];

    fn of(self, counts: &Table, random: &mut Stream) -> Table {
        let lengths = log_normals(counts[0].len(), 0.5, random);
        let report = |reads: &Vec<f64>| match self {
            Self::Counts => reads.clone(),
            Self::WithoutSingletons => reads.iter().map(|&own| if own < 2.0 { 0.0 } else { own }).collect(),
            Self::Shares => scaled_to(1.0, reads),
            Self::RoundedPercent => scaled_to(1e4, reads).iter().map(|own| own.round() / 100.0).collect(),
            Self::WholePartsPerMillion => scaled_to(1e6, reads).into_iter().map(f64::round).collect(),
            Self::ByGenomeLength => scaled_to(
                100.0,
                &reads.iter().zip(&lengths).map(|(own, length)| own / length).collect::<Vec<_>>(),
            ),
        };
        counts.iter().map(report).collect()
    }
}

/// Twenty cases are sequenced so many times deeper than twenty controls.
fn uneven_counts(ratio: f64, random: &mut Stream) -> Table {
    let depth = |sample| random.random_range(1500.0..3000.0) * if sample < 20 { ratio } else { 1.0 };
    let depths: Vec<f64> = (0..40).map(depth).collect();
    null_counts(150, &depths, random)
}

#[test]
fn depth_alone_makes_no_markers_in_any_form_of_table() {
    let mut total = 0;
    for (index, form) in (0..).zip(Form::ALL) {
        let study = |ratio: f64, seed: u32| {
            let random = &mut random(1000 * index + seed);
            two_groups(&form.of(&uneven_counts(ratio, random), random), 20)
        };
        assert!(markers(&study(10.0, 0), &with_rule(Rarefy::None)) > 10, "{form:?} poses no problem");
        let has_marker =
            |&seed: &u32| markers(&study([10.0, 10.0, 2.0, 1.1][seed as usize % 4], seed), &plain()) > 0;
        let with_markers = (0..160).filter(has_marker).count();
        // At a true rate of 5%, more than 17 of 160 happens once in 1,000.
        assert!(with_markers <= 17, "{form:?}: {with_markers} of 160");
        total += with_markers;
    }
    assert!(total <= 960 * 6 / 100, "{total} of 960");
}

#[test]
fn real_changes_outlast_the_thinning_and_no_sample_is_lost() {
    for form in Form::ALL {
        let random = &mut random(7);
        let mut counts = uneven_counts(10.0, random);
        // These ten features are eight times as abundant in the cases, which are ten times as deep.
        for (sample, reads) in counts.iter_mut().enumerate() {
            let level = if sample < 20 { 800.0 } else { 10.0 };
            reads.extend(log_normals(10, 0.5, random).iter().map(|own| (own * level).round()));
        }
        let study = two_groups(&form.of(&counts, random), 20);
        assert!(markers(&study, &plain()) >= 10, "{form:?}");
        let contrast = &prepared(&study, &plain()).contrasts[0];
        assert!(contrast.cohort.exclusions.is_empty());
        match form {
            Form::RoundedPercent | Form::ByGenomeLength => {
                assert!(matches!(contrast.equalised, Equalised::LimitsMatched { .. }), "{form:?}");
            }
            Form::WithoutSingletons => {
                assert!(matches!(contrast.equalised, Equalised::Matched { cutoff: 2.0, .. }))
            }
            _ => assert!(matches!(contrast.equalised, Equalised::Matched { cutoff: 1.0, .. }), "{form:?}"),
        }
    }
}

#[test]
fn the_auc_is_near_a_half_when_nothing_differs() {
    let unit = || "Unit".to_owned();
    // Each design gives its cases, its samples, and a sample's subject or stratum. Samples that share one are alike.
    let designs: [(usize, usize, UnitOf, Spec); 7] = [
        (3, 6, |sample| sample, plain()),
        (5, 10, |sample| sample, plain()),
        (3, 20, |sample| sample, plain()),
        (18, 24, |sample| sample, plain()),
        (6, 12, |sample| sample % 6, spec_with(|spec| spec.design.units = Units::Pairs(unit()))),
        (
            12,
            18,
            |sample| if sample < 12 { sample / 3 } else { sample },
            spec_with(|spec| spec.design.units = Units::Subjects(unit())),
        ),
        (6, 12, |sample| sample % 2, spec_with(|spec| spec.design.covariates = vec![unit()])),
    ];
    for (cases, samples, unit_of, spec) in designs {
        let area = |seed| {
            let random = &mut random(seed);
            let mut counts = null_counts(30, &vec![2000.0; samples], random);
            let shared = null_counts(30, &vec![6000.0; samples], random);
            for (sample, reads) in counts.iter_mut().enumerate() {
                reads.iter_mut().zip(&shared[unit_of(sample)]).for_each(|(own, shared)| *own += shared);
            }
            let labels = |sample| format!("{},U{}", group(sample < cases), unit_of(sample));
            auc(&study_of(&counts, "Group,Unit", labels), &spec)
        };
        let average = mean(&(0..150).map(area).collect::<Vec<_>>());
        // One AUC of three against three has a deviation of 0.3, so this is three standard errors.
        assert!((average - 0.5).abs() < 0.075, "{cases} of {samples}: {average}");
    }
}

#[test]
fn the_auc_shows_a_real_difference_in_small_and_unbalanced_studies() {
    for (cases, samples) in [(5, 10), (4, 24), (20, 40)] {
        let area = |seed| {
            let mut counts = null_counts(40, &vec![20_000.0; samples], &mut random(seed));
            counts[..cases].iter_mut().flat_map(|reads| &mut reads[..10]).for_each(|own| *own *= 6.0);
            auc(&two_groups(&counts, cases), &plain())
        };
        let average = mean(&(0..10).map(area).collect::<Vec<_>>());
        assert!(average > 0.9, "{cases} of {samples}: {average}");
    }
}

fn overview_leads(study: &Study) -> [String; 3] {
    [Request::Alpha, Request::Beta { metrics: Vec::new(), colour: None }, Request::Separability]
        .map(|request| answer(study, &plain(), request).lead)
}

#[test]
fn groups_too_small_for_a_finding_are_never_said_to_be_alike() {
    let counts = |samples| null_counts(30, &vec![2000.0; samples], &mut random(3));
    for (cases, samples) in [(3, 6), (2, 4), (1, 5)] {
        for lead in overview_leads(&two_groups(&counts(samples), cases)) {
            assert!(lead.starts_with("The groups are too small"), "{lead}");
            assert!(!lead.contains("No index") && !lead.contains("no better than chance"), "{lead}");
        }
    }
    assert!(overview_leads(&two_groups(&counts(12), 6)).iter().all(|lead| !lead.contains("small")));

    let identical = vec![counts(1).remove(0); 13];
    let study = study_of(&identical, "Group", |sample| ["control", "high", "low"][sample / 6].to_owned());
    let [alpha, ..] = overview_leads(&study);
    assert!(
        alpha.contains("that could be tested") && alpha.contains("Too small to tell: low vs control"),
        "{alpha}"
    );
}

#[test]
fn the_smallest_p_of_a_permutation_test_counts_the_distinct_splits() {
    let smallest = |groups: &[usize], units: Units| {
        let labels = |sample: usize| format!("G{},U{}", groups[sample], sample / 2);
        let study = study_of(&counts_with_depths(&vec![900.0; groups.len()]), "Group,Unit", labels);
        let community = spec_with(|spec| spec.design.units = units).community(&study).unwrap();
        smallest_p(&community.samples, community.groups().len())
    };
    for (found, splits) in [
        (smallest(&[0, 0, 0, 1, 1, 1], Units::Samples), 10.0),
        (smallest(&[0, 0, 0, 0, 1, 1], Units::Samples), 15.0),
        (smallest(&[0, 0, 1, 1, 2, 2], Units::Samples), 15.0),
        (smallest(&[0, 1].repeat(5), Units::Pairs("Unit".to_owned())), 16.0),
        (smallest(&[0, 0, 0, 0, 1, 1, 1, 1], Units::Subjects("Unit".to_owned())), 3.0),
    ] {
        assert!((found * splits - 1.0).abs() < 1e-12, "{found} for {splits} splits");
    }
}
