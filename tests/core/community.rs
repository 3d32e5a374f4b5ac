//! What the shares are of: the removal of reads that are not of the community, and the scale `typical`.

use std::sync::Arc;

use hlebox::analysis::{Report, Spec};
use hlebox::design::Refusal;
use hlebox::driver::{self, Request, Started};
use hlebox::formats::{self, Choices, MemorySource};
use hlebox::methods::METHODS;
use hlebox::numeric::random::{Purpose, stream};
use hlebox::prepare::{Rarefy, Scale};
use hlebox::present::words::methods_text;
use hlebox::saved::{link_text, settings_of_link};
use hlebox::settings::Settings;
use hlebox::stats::adjust::Adjustment;
use hlebox::study::{Origin, Rank, Study};
use rand_distr::{Distribution, LogNormal, Poisson};

type Rows = Vec<(String, Vec<f64>)>;

/// The first half of the samples are the controls, and the others the cases. Each has a load of 1,000.
fn study_of(rows: &Rows) -> Study {
    let samples = rows[0].1.len();
    let mut table = "taxon".to_owned();
    let mut metadata = "sample\tgroup\tcells\n".to_owned();
    for sample in 0..samples {
        table += &format!("\tS{sample:03}");
        metadata +=
            &format!("S{sample:03}\t{}\t1000\n", if 2 * sample < samples { "control" } else { "case" });
    }
    for (name, values) in rows {
        table += &format!("\n{name}");
        table.extend(values.iter().map(|value| format!("\t{value}")));
    }
    let files = [
        MemorySource::shared("table.tsv", table.into_bytes()),
        MemorySource::shared("metadata.tsv", metadata.into_bytes()),
    ];
    formats::read(&files, &Choices::default()).study.expect("a feature table")
}

/// Rows that have one value in all six controls and another in all six cases.
fn steady(rows: &[(&str, f64, f64)]) -> Rows {
    rows.iter().map(|&(name, control, case)| (name.to_owned(), [[control; 6], [case; 6]].concat())).collect()
}

fn spec(change: impl FnOnce(&mut Spec)) -> Spec {
    let mut spec = Spec::default();
    spec.design.group = Some("group".into());
    spec.preparation.rarefy = Rarefy::None;
    spec.preparation.min_reads = Some(0);
    change(&mut spec);
    spec
}

fn report(rows: &Rows, spec: &Spec) -> Arc<Report> {
    driver::analyze(&study_of(rows), spec).unwrap().reports.remove(0)
}

fn names(report: &Report) -> Vec<&str> {
    report.features().iter().map(|feature| &*feature.name).collect()
}

/// Checks a feature's value in the last control and the first case.
#[track_caller]
fn assert_values(report: &Report, name: &str, control: f64, case: f64) {
    let feature = names(report).iter().position(|own| *own == name).expect("a tested feature");
    let values = report.values_of(feature);
    // Only the rounding of a few divisions is allowed for.
    let is_close = |found: f64, expected: f64| (found - expected).abs() <= 1e-12 * expected;
    assert!(is_close(values[values.len() - 1], control) && is_close(values[0], case), "{name}: {values:?}");
}

/// Counts of 60 species in 40 samples of about 20,000 reads. `fold` gives each species' change in the cases.
fn simulated(seed: u32, fold: impl Fn(usize) -> f64) -> Rows {
    let random = &mut stream(seed, Purpose::Bootstrap, 0);
    let noise = LogNormal::new(0.0, 0.8).unwrap();
    let mut rows: Rows = (0..60).map(|species| (format!("Bacteroides sp{species:02}"), Vec::new())).collect();
    for sample in 0..40 {
        let amount = |species: usize| {
            noise.sample(random) / (species + 1) as f64 * if sample < 20 { 1.0 } else { fold(species) }
        };
        let amounts: Vec<f64> = (0..60).map(amount).collect();
        let total: f64 = amounts.iter().sum();
        for ((_, counts), amount) in rows.iter_mut().zip(amounts) {
            counts.push(Poisson::new(20_000.0 * amount / total).unwrap().sample(random));
        }
    }
    rows
}

fn with_host(mut rows: Rows) -> Rows {
    rows.push(("Homo sapiens".into(), [[2000.0; 20], [60_000.0; 20]].concat()));
    rows
}

#[test]
fn every_method_and_the_overview_see_the_table_as_if_it_had_no_host() {
    let without = study_of(&simulated(1, |_| 1.0));
    let with = study_of(&with_host(simulated(1, |_| 1.0)));
    let methods = METHODS.iter().map(|method| spec(|_| ()).with_method(method.info().id));
    let scales = [Scale::Typical, Scale::Clr, Scale::None]
        .map(|scale| spec(|own| own.preparation.scale = Some(scale)));
    for spec in methods.chain(scales) {
        let table = |study| {
            let analysis = driver::analyze(study, &spec).unwrap();
            format!("{:?}", analysis.table(Adjustment::None).1.collect::<Vec<_>>())
        };
        assert_eq!(table(&with), table(&without), "{}", spec.method);
    }
    let community = |study| spec(|_| ()).community(study).unwrap().values;
    assert_eq!(community(&with), community(&without));
}

#[test]
fn a_removal_is_recorded_explained_and_reversible() {
    let rows = steady(&[
        ("Escherichia coli", 60.0, 30.0),
        ("Bacteroides fragilis", 20.0, 10.0),
        ("Homo sapiens", 15.0, 55.0),
        ("Escherichia virus phiX174", 5.0, 5.0),
    ]);
    let analysis = driver::analyze(&study_of(&rows), &spec(|_| ())).unwrap();
    let cleaned = &analysis.reports[0];
    assert_values(cleaned, "Escherichia coli", 0.75, 0.75);
    let removed = cleaned.prepared.features.removed.as_ref().unwrap();
    assert_eq!(
        removed.parts.iter().map(|part| part.origin).collect::<Vec<_>>(),
        [Origin::Host, Origin::PhiX]
    );
    assert!(removed.differs);
    let listed = "host reads (Homo sapiens), on average 55% in case and 15% in control";
    assert!(cleaned.headline().cautions.iter().any(|note| note.warning && note.text.contains(listed)));
    assert!(methods_text(&analysis).contains(listed));
    assert!(cleaned.filtered_matches("sapiens").examples[0].1.contains("host reads"));

    for keeping in [spec(|own| own.preparation.keep_host = true), spec(|_| ()).with_paper_settings()] {
        let whole = report(&rows, &keeping);
        assert_values(&whole, "Escherichia coli", 0.6, 0.3);
        assert_eq!(whole.prepared.features.removed, None);
    }
}

#[test]
fn settings_from_before_the_removal_existed_keep_the_host() {
    let link = link_text(&Settings::default());
    assert!(!settings_of_link(&link).unwrap().spec.preparation.keep_host);
    let older = link.replace(r#""keep-host":"false","#, "");
    assert!(settings_of_link(&older).unwrap().spec.preparation.keep_host);
}

#[test]
fn stacked_ancestors_lose_the_removed_reads() {
    let rows = steady(&[
        ("unclassified", 50.0, 900.0),
        ("d__Bacteria", 130.0, 300.0),
        ("d__Bacteria|p__Bacillota", 60.0, 60.0),
        ("d__Bacteria|p__Bacillota|c__Bacillota_unclassified", 60.0, 60.0),
        ("d__Bacteria|p__Cyanobacteria", 50.0, 220.0),
        ("d__Bacteria|p__Cyanobacteria|c__Chloroplast", 30.0, 200.0),
        ("d__Bacteria|p__Cyanobacteria|c__Cyanophyceae", 15.0, 15.0),
        ("d__Eukaryota", 12.0, 510.0),
        ("d__Eukaryota|p__Chordata", 10.0, 500.0),
        ("d__Eukaryota|p__Chordata|c__Mammalia", 10.0, 500.0),
    ]);
    let counts = report(&rows, &spec(|own| own.preparation.scale = Some(Scale::None)));
    assert_eq!(names(&counts).len(), 5);
    assert_values(&counts, "d__Bacteria", 100.0, 100.0);
    assert_values(&counts, "d__Bacteria|p__Cyanobacteria", 20.0, 20.0);
    assert_values(&counts, "d__Bacteria|p__Bacillota|c__Bacillota_unclassified", 60.0, 60.0);
    let host = &counts.prepared.features.removed.as_ref().unwrap().parts[0];
    assert!((host.shares[0] - 12.0 / 192.0).abs() < 1e-12 && (host.shares[1] - 510.0 / 1710.0).abs() < 1e-12);
}

#[test]
fn percentages_return_to_the_whole_and_rounding_leaves_no_presence() {
    let rows = steady(&[
        ("UNCLASSIFIED", 10.0, 49.5),
        ("k__Bacteria", 60.0, 40.0),
        ("k__Bacteria|p__Bacillota", 45.0, 30.0),
        ("k__Bacteria|p__Bacteroidota", 15.0, 10.0),
        ("k__Eukaryota", 30.0, 10.50001),
        ("k__Eukaryota|p__Ascomycota", 20.0, 0.0),
        ("k__Eukaryota|p__Chordata", 10.0, 10.5),
    ]);
    let shares = report(&rows, &spec(|_| ()));
    assert_values(&shares, "k__Bacteria|p__Bacillota", 45.0 / 80.0, 0.75);
    assert_values(&shares, "k__Eukaryota", 0.25, 0.0);
    let as_given = report(&rows, &spec(|own| own.preparation.scale = Some(Scale::None)));
    assert_values(&as_given, "k__Bacteria", 75.0, 100.0);

    // This table lists only part of each sample, and the rest is community too.
    let partial = steady(&[("Blautia", 0.2, 0.1), ("Dorea", 0.2, 0.1), ("Chloroplast", 0.2, 0.6)]);
    assert_values(&report(&partial, &spec(|_| ())), "Blautia", 0.25, 0.25);
}

#[test]
fn humann_s_remainders_leave_the_totals_and_its_unclassified_strata_stay() {
    let rows = steady(&[
        ("UNMAPPED", 100_000.5, 500_000.5),
        ("UNINTEGRATED", 499_999.5, 299_999.5),
        ("UNINTEGRATED|g__Blautia.s__Blautia_obeum", 400_000.0, 200_000.0),
        ("PWY-1: mitochondrial shuttle", 300_000.0, 150_000.0),
        ("PWY-1: mitochondrial shuttle|g__Blautia.s__Blautia_obeum", 200_000.0, 100_000.0),
        ("PWY-1: mitochondrial shuttle|unclassified", 50_000.0, 25_000.0),
        ("PWY-2: glycolysis", 100_000.0, 50_000.0),
    ]);
    assert_values(&report(&rows, &spec(|_| ())), "PWY-2: glycolysis", 0.25, 0.25);
    let per_million = report(&rows, &spec(|own| own.preparation.scale = Some(Scale::None)));
    assert_values(&per_million, "PWY-2: glycolysis", 250_000.0, 250_000.0);
    let strata = report(&rows, &spec(|own| own.preparation.rank = Some(Rank::Strata)));
    assert_values(&strata, "PWY-1: mitochondrial shuttle|unclassified", 0.2, 0.2);
}

#[test]
fn only_a_survey_of_microbes_loses_its_animals_and_plants() {
    let removed_of = |names: &[&str]| {
        let rows: Vec<_> = names.iter().map(|&name| (name, 10.0, 20.0)).collect();
        names.len() - report(&steady(&rows), &spec(|_| ())).features().len()
    };
    let diet = ["Bos taurus", "Capreolus capreolus", "Cervus elaphus", "Lepus europaeus", "Homo sapiens"];
    assert_eq!(removed_of(&diet), 0);
    let [ciliate, diatom, copepod, yeast] = ["Ciliophora", "Diatomea", "Arthropoda", "Ascomycota"]
        .map(|phylum| format!("d__Eukaryota;p__{phylum}"));
    assert_eq!(removed_of(&[&ciliate, &diatom, &copepod, &yeast]), 0);
    let gut = [
        "d__Bacteria;p__Bacillota",
        "d__Bacteria;p__Bacteroidota",
        "d__Eukaryota;p__Chordata",
        &yeast,
        &ciliate,
    ];
    assert_eq!(removed_of(&gut), 1);
    let roots = ["k__Fungi;p__Ascomycota", "k__Fungi;p__Glomeromycota", "k__Viridiplantae;p__Anthophyta"];
    assert_eq!(removed_of(&roots), 1);
    assert_eq!(removed_of(&["Taxon 1", "Taxon 2", "Taxon 3", "Mus musculus"]), 1);
}

#[test]
fn a_removed_feature_can_be_the_denominator_and_a_load_is_of_the_community() {
    for unit in [1.0, 0.01] {
        let rows = steady(&[
            ("Escherichia coli", 60.0 * unit, 30.0 * unit),
            ("Bacteroides fragilis", 20.0 * unit, 10.0 * unit),
            ("Homo sapiens", 20.0 * unit, 60.0 * unit),
        ]);
        let to_host = spec(|own| {
            own.preparation.scale = Some(Scale::Reference);
            own.preparation.denominator = Some("Homo sapiens".into());
        });
        assert_values(&report(&rows, &to_host), "Escherichia coli", 3.0, 0.5);
        let on_load = spec(|own| {
            own.preparation.scale = Some(Scale::Load);
            own.preparation.load = Some("cells".into());
        });
        assert_values(&report(&rows, &on_load), "Escherichia coli", 750.0, 750.0);
    }
}

#[test]
fn the_typical_scale_follows_its_definition_for_counts_and_for_shares() {
    let typical = spec(|own| own.preparation.scale = Some(Scale::Typical));
    let mut counts = steady(&[("a", 1.0, 1.0), ("b", 1999.0, 1991.0), ("c", 0.0, 8.0), ("rare", 0.0, 0.0)]);
    counts[3].1[0] = 5.0;
    counts[3].1[1] = 5.0;
    let means = [(2.0_f64 * 2000.0 * 1.0).cbrt(), (2.0_f64 * 1992.0 * 9.0).cbrt()];
    let as_shares = |(name, counts): &(String, Vec<f64>)| {
        (name.clone(), counts.iter().map(|count| count / 2000.0).collect())
    };
    for rows in [counts.iter().map(as_shares).collect(), counts] {
        let report = report(&rows, &typical);
        assert_values(&report, "b", 1999.0 / means[0], 1991.0 / means[1]);
        assert_values(&report, "c", 0.0, 8.0 / means[1]);
    }

    let only_in = |own: usize| (0..12).map(|sample| f64::from(sample % 3 == own) * 9.0).collect();
    let sparse: Rows = (0..3).map(|own| (format!("OTU{own}"), only_in(own))).collect();
    let refusal = driver::analyze(&study_of(&sparse), &typical).unwrap_err();
    assert_eq!(refusal, Refusal::NoCommonFeature(Rank::Feature));
}

/// The first species blooms, and five others rise or fall eightfold.
fn bloom(species: usize) -> f64 {
    match species {
        0 => 10.0,
        10 | 30 => 8.0,
        20 | 40 | 50 => 0.125,
        _ => 1.0,
    }
}

#[test]
fn under_a_bloom_the_markers_that_hold_on_both_scales_are_the_true_ones() {
    let mut on_shares = Vec::new();
    let mut on_both = Vec::new();
    for seed in 0..10 {
        let report = report(&simulated(seed, bloom), &spec(|_| ()));
        assert!(report.common_shift().is_some_and(|shift| shift.median < -1.0));
        assert!(report.headline().cautions.iter().any(|note| note.text.contains("times lower in case")));
        for marker in report.markers() {
            let holds = report.holds_on_typical(marker).unwrap();
            assert_eq!(report.verdict(marker).contains("also holds against the typical"), holds);
            on_shares.push(bloom(marker) == 1.0);
            on_both.extend(holds.then_some(bloom(marker) == 1.0));
        }
    }
    let false_ones = |markers: &[bool]| markers.iter().filter(|&&is_false| is_false).count();
    println!(
        "False: {} of {}, then {} of {}",
        false_ones(&on_shares),
        on_shares.len(),
        false_ones(&on_both),
        on_both.len()
    );
    assert!(4 * false_ones(&on_shares) > 3 * on_shares.len());
    // At worst 5% of the 540 unchanged species pass by chance, beside the 60 changed ones.
    assert!(5 * false_ones(&on_both) < 2 * on_both.len());
    assert!(on_both.len() - false_ones(&on_both) >= 50);
}

#[test]
fn null_studies_rarely_show_a_common_shift() {
    let shows_shift = |&seed: &u32| report(&simulated(seed, |_| 1.0), &spec(|_| ())).common_shift().is_some();
    let shown = (100..200).filter(shows_shift).count();
    println!("A common shift in {shown} of 100");
    assert!(shown <= 4);
}

#[test]
fn the_check_can_follow_the_first_results_as_a_request() {
    let study = study_of(&simulated(3, bloom));
    let spec = spec(|_| ());
    let analysis = driver::Plan::of_analysis(&study, &spec).unwrap().run(&|_, _| ()).analysis().unwrap();
    assert!(analysis.awaits_typical());
    let Ok(Started::Planned(plan)) = driver::start(&study, &spec, Request::Typical) else {
        panic!("no plan")
    };
    plan.run(&|_, _| ()).share_typical(&analysis);
    assert!(!analysis.awaits_typical());

    let shares = &analysis.reports[0];
    let typical = &driver::analyze(&study, &spec.on_typical()).unwrap().reports[0];
    for marker in shares.markers() {
        assert_eq!(
            shares.holds_on_typical(marker),
            Some(shares.direction(marker) == typical.direction(marker))
        );
    }
    assert!(analysis.table(Adjustment::None).0.contains(&"holds_on_typical".to_owned()));
}
