//! The samples, groups and features that a text reports are the ones that the computation used.

use std::collections::BTreeSet;

use hlebox::analysis::{Contender, Report, Spec};
use hlebox::design::{Contrast, Grouping, Refusal};
use hlebox::driver::{self, Request};
use hlebox::methods::{Flaw, METHODS};
use hlebox::present::exhibits::Exhibit;
use hlebox::present::plot::Figure;
use hlebox::present::tables::Cell;
use hlebox::present::words::methods_text;
use hlebox::stats::adjust::Adjustment;
use hlebox::study::Study;

use crate::analysis::null_counts;
use crate::support::{
    Row, exhibit, metadata_of, report, sheet_rows, spec_of, study, table_of, within_deadline,
};

const GROUPS: [&str; 3] = ["control", "B", "C"];

fn study_of(counts: &[Vec<f64>], headings: &str, cells: impl Fn(usize) -> String) -> Study {
    study(&[("table.tsv", table_of(counts)), ("samples.tsv", metadata_of(headings, counts[0].len(), cells))])
}

/// Counts without a zero.
fn dense_counts(features: usize, samples: usize) -> Vec<Vec<f64>> {
    let mut counts = null_counts(features, &vec![20_000.0; samples], 0.7, 11);
    counts.iter_mut().flatten().for_each(|count| *count += 20.0);
    counts
}

/// The number in a sample's ID.
fn number_of(id: &str) -> usize {
    id[1..].parse().unwrap()
}

fn reported_samples(study: &Study, report: &Report) -> BTreeSet<usize> {
    report
        .prepared
        .cohort
        .members
        .iter()
        .map(|member| number_of(&study.table.samples[member.sample]))
        .collect()
}

fn warnings(exhibit: &Exhibit) -> String {
    exhibit.notes.iter().filter(|note| note.warning).map(|note| note.text.as_str()).collect()
}

/// The name and the number of values of each box of the first index of diversity.
fn box_sizes(alpha: &Exhibit) -> Vec<(&str, usize)> {
    let Figure::Boxes(boxes) = &alpha.figures[0].content else { panic!("no boxes") };
    boxes.cells[0].groups.iter().map(|group| (group.name.as_str(), group.values.len())).collect()
}

fn beta() -> Request {
    Request::Beta { metrics: Vec::new(), colour: None }
}

#[test]
fn a_model_fits_the_samples_that_it_reports() {
    let counts = dense_counts(20, 30);
    // Each group has ten samples. The 21 subjects wrap around, so nine of them are in two groups.
    let subject_of = |sample: usize| sample % 21;
    let whole = study_of(&counts, "Group\tSubject", |sample| {
        format!("{}\tP{}", GROUPS[sample / 10], subject_of(sample))
    });
    for method in ["ancombc2", "linda", "aldex2"] {
        let spec = spec_of(&format!("--method {method} --group Group --subject Subject --one-group-each"));
        let analysis = driver::analyze(&whole, &spec).unwrap();
        let kept = reported_samples(&whole, &analysis.reports[0]);
        let subjects: BTreeSet<usize> = kept.iter().map(|&sample| subject_of(sample)).collect();
        assert_eq!([kept.len(), subjects.len()], [21, 21], "{method}");
        let text = methods_text(&analysis);
        assert!(text.contains("in one model of 21 samples in 3 groups"), "{text}");
        assert!(text.contains("kept in another group (n = 9)"), "{text}");

        // A study in which only the reported samples have a group must give the same numbers.
        let group_of = |sample: usize| if kept.contains(&sample) { GROUPS[sample / 10] } else { "NA" };
        let part = study_of(&counts, "Group", |sample| group_of(sample).to_owned());
        let expected = driver::analyze(&part, &spec_of(&format!("--method {method}"))).unwrap();
        assert_eq!(analysis.reports.len(), 2);
        for (found, expected) in analysis.reports.iter().zip(&expected.reports) {
            assert_eq!(reported_samples(&whole, found), kept);
            assert_eq!(
                format!("{:?}", found.findings.statistics),
                format!("{:?}", expected.findings.statistics)
            );

            let size = |group: &str| kept.iter().filter(|&&sample| group_of(sample) == group).count();
            let test = &found.prepared.contrast.test;
            let sizes = format!("{} subjects of {test} with {} of control", size(test), size("control"));
            assert!(text.contains(&sizes), "{text}");
        }
        if method == "linda" {
            let statistics = &analysis.reports[0].findings.statistics;
            let degrees_of_freedom = statistics.iter().find(|statistic| statistic.heading == "df").unwrap();
            assert_eq!(degrees_of_freedom.values, [21.0 - 3.0; 20]);
        }
    }
}

#[test]
fn a_group_that_is_too_shallow_for_diversity_is_named_and_the_others_are_tested() {
    let depths: Vec<f64> = (0..30).map(|sample| if sample < 20 { 9000.0 } else { 400.0 }).collect();
    let study = study_of(&null_counts(20, &depths, 0.7, 3), "Group", |sample| GROUPS[sample / 10].to_owned());
    let spec = spec_of("--rarefy 5000");
    let said = warnings(&exhibit(&study, &spec, Request::Alpha));
    assert!(said.contains("The group C was left out") && said.contains("fewer than 5,000 reads"), "{said}");
    for request in [Request::Alpha, beta(), Request::Separability] {
        let found = exhibit(&study, &spec, request.clone());
        let two_groups = exhibit(&study, &spec_of("--rarefy 5000 --test B"), request);
        assert_eq!(sheet_rows(&found), sheet_rows(&two_groups));
    }
    let tests = sheet_rows(&exhibit(&study, &spec, beta()));
    let is_permanova = |row: &&Row| row["metric"] == "braycurtis" && row["test"] == "permanova";
    let statistic: f64 = tests.iter().find(is_permanova).unwrap()["statistic"].parse().unwrap();
    assert!(statistic.is_finite() && statistic > 0.0);
}

/// Twenty patients, of whom 0 to 15 came at baseline, 0 to 11 and 16 to 19 in week 4, and 6 to 19 in week 8.
fn three_visits() -> Study {
    let mut visits = Vec::new();
    visits.extend((0..16).map(|patient| format!("baseline\tP{patient}")));
    visits.extend((0..12).chain(16..20).map(|patient| format!("week4\tP{patient}")));
    visits.extend((6..20).map(|patient| format!("week8\tP{patient}")));
    study_of(&dense_counts(15, visits.len()), "Visit\tPatient", |sample| visits[sample].clone())
}

/// The ordination has so many samples, and the classifier gives an answer for both contrasts.
fn assert_other_views_end(study: Study, spec: Spec, samples: usize) {
    let views = move || [beta(), Request::Separability].map(|request| exhibit(&study, &spec, request));
    let [distances, separability] = within_deadline(views).unwrap();
    let Figure::Xy(ordination) = &distances.figures[0].content else { panic!("no ordination") };
    assert_eq!(ordination.series.iter().map(|series| series.dots.len()).sum::<usize>(), samples);
    assert_eq!(sheet_rows(&separability).len(), 2);
}

#[test]
fn diversity_of_three_paired_groups_has_every_sample_with_a_partner() {
    let study = three_visits();
    let spec = spec_of("--group Visit --reference baseline --pair Patient --rarefy none");
    let alpha = exhibit(&study, &spec, Request::Alpha);
    assert_eq!(box_sizes(&alpha), [("baseline", 16), ("week4", 12), ("week8", 10)]);
    let contrasts = spec.community(&study).unwrap().contrasts;
    assert_eq!(
        Vec::from_iter(contrasts.iter().map(|contrast| contrast.layout.sizes())),
        [[12, 12], [10, 10]]
    );
    assert!(warnings(&alpha).contains("no partner by Patient: 8 samples"));
    assert_other_views_end(study, spec, 38);
}

#[test]
fn diversity_with_one_group_each_counts_every_subject_once() {
    let study = three_visits();
    let spec = spec_of("--group Visit --subject Patient --one-group-each --rarefy none");
    let alpha = exhibit(&study, &spec, Request::Alpha);
    assert_eq!(box_sizes(&alpha).iter().map(|(_, size)| size).sum::<usize>(), 20);
    assert!(warnings(&alpha).contains("kept in another group: 26 samples"));
    assert_other_views_end(study, spec, 20);
}

#[test]
fn the_design_question_counts_all_three_groups() {
    let study = study_of(&dense_counts(5, 36), "Group\tPatient", |sample| {
        format!("{}\tP{}", GROUPS[sample / 12], sample / 3)
    });
    let Err(Refusal::Repeated(found)) = driver::analyze(&study, &spec_of("--group Group")) else {
        panic!("the repeated samples were not noticed")
    };
    let question = found.question();
    assert!(
        question.finding.starts_with("The 36 samples come from only 12 subjects"),
        "{}",
        question.finding
    );
    let titles: Vec<String> = question.answers.into_iter().map(|answer| answer.title).collect();
    assert_eq!(titles, ["Compare 12 subjects", "Treat the 36 samples as independent"]);
}

#[test]
fn a_subset_without_the_control_names_the_reference_that_it_uses() {
    let study = study_of(&dense_counts(5, 24), "Group\tClinic", |sample| {
        format!("{}\t{}", GROUPS[sample / 8], if sample < 8 || sample % 4 == 0 { "Oslo" } else { "Lund" })
    });
    let spec = spec_of("--group Group --where Clinic Lund");
    assert_eq!(Grouping::new(&study, &spec.design).unwrap().groups, ["B", "C"]);
    assert_eq!(report(&study, &spec).prepared.contrast, Contrast { test: "C".into(), reference: "B".into() });
}

#[test]
fn a_comparison_of_one_contrast_takes_only_its_two_groups() {
    let mut counts = dense_counts(20, 30);
    for (sample, factor) in (10..30).map(|sample| (sample, if sample < 20 { 4.0 } else { 1.0 })) {
        counts[..3].iter_mut().for_each(|row| row[sample] *= factor);
    }
    // This noise would hide the markers from a model that held the third group.
    counts[..3].iter_mut().for_each(|row| row[20..25].fill(1e7));
    let study = study_of(&counts, "Group", |sample| GROUPS[sample / 10].to_owned());
    let contender = |id: &str| Contender { method: id.to_owned(), confidence: None, adjustment: None };
    let contenders: Vec<Contender> = METHODS.iter().map(|method| contender(method.info().id)).collect();
    let contrast = Some(Contrast { test: "B".into(), reference: "control".into() });
    let compared =
        exhibit(&study, &spec_of(""), Request::Comparison { contrast, contenders: contenders.clone() });

    let by_method = &compared.sheets[0].content;
    let markers = by_method.columns.iter().position(|name| name == "markers").unwrap();
    assert_eq!(by_method.rows.len(), METHODS.len());
    for (row, Contender { method, .. }) in by_method.rows.iter().zip(&contenders) {
        let alone = report(&study, &spec_of(&format!("--method {method} --test B"))).markers().count();
        assert_eq!(row[markers], Cell::from(alone), "{method}");
    }
    let linda =
        |options: &str| report(&study, &spec_of(&format!("--method linda {options}"))).markers().count();
    assert_ne!(linda("--test B"), linda(""));
}

/// Of twenty features, three are absent from C, and two of those are absent from the controls too.
fn study_with_absent_features() -> Study {
    let mut counts = dense_counts(20, 30);
    counts[..3].iter_mut().for_each(|row| row[20..].fill(0.0));
    counts[..2].iter_mut().for_each(|row| row[..10].fill(0.0));
    study_of(&counts, "Group", |sample| GROUPS[sample / 10].to_owned())
}

#[test]
fn the_methods_text_counts_each_contrasts_features() {
    let analysis =
        driver::analyze(&study_with_absent_features(), &spec_of("--method hle --rarefy none")).unwrap();
    let text = methods_text(&analysis);
    assert!(text.contains("20 features for B against control; 18 features for C against control"), "{text}");
}

#[test]
fn a_structural_zero_is_not_counted_as_tested() {
    let spec = spec_of("--method ancombc2 --structural-zeros absent");
    let analysis = driver::analyze(&study_with_absent_features(), &spec).unwrap();
    let text = methods_text(&analysis);
    for (report, test) in analysis.reports.iter().zip(["B", "C"]) {
        let findings = &report.findings;
        let zeros = findings.features.iter().filter(|finding| finding.flaw == Some(Flaw::StructuralZero));
        let p_values = findings.lead_test().p_values.get(Adjustment::None);
        assert_eq!([zeros.count(), p_values.iter().filter(|p| !p.is_nan()).count()], [3, 17]);
        assert_eq!([report.headline().tested, report.counts_by_rank()[0].tested], [17, 17]);
        assert!(text.contains(&format!("17 of the 20 features for {test} against control")), "{text}");
    }
}
