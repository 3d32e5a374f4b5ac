//! Coded and results-only files: no real ID or label leaves unless its column is ticked, and no number changes.

use hlebox::design::Units;
use hlebox::driver::analyze;
use hlebox::methods::METHODS;
use hlebox::prepare::Scale;
use hlebox::saved::{Coded, Disclosure, Level, Results, Saved, ShareError};
use hlebox::settings::Settings;
use hlebox::study::bias::{Evidence, Mock};
use hlebox::study::{Bias, Study};
use proptest::prelude::*;

use crate::analysis::null_counts;
use crate::saved::entries;
use crate::support::{metadata_of, seeded, settings_of, study, table_of};

const SAMPLES: usize = 48;
/// Every real ID and text label holds this word.
const SECRET: &str = "SECRET";
/// Every real number starts with these digits, which no computed value has by chance.
const DIGITS: &str = "918273645";

/// No heading says what its column is. Kin and PID name pairs, Donor names subjects within a group.
fn secret_study(seed: u32) -> Study {
    let depths: Vec<f64> =
        (0..SAMPLES).map(|sample| [2000.0, 5000.0][sample % 2] + 50.0 * sample as f64).collect();
    let cells = |sample: usize| {
        let cells = [
            ["control", "case"][sample % 2].to_owned(),
            format!("{SECRET}-kin{}", sample / 2),
            format!("{DIGITS}{:02}", sample / 2),
            format!("{SECRET}-donor{}", sample / 4 * 2 + sample % 2),
            format!("{SECRET}-ward{}", sample / 2 % 3),
            format!("{DIGITS}{}", sample / 12),
            format!("{DIGITS}{:02}", (sample / 2 * 7 + seed as usize % 5) % 20),
            format!("{DIGITS}{:03}", sample * 37 % 101),
            format!("{SECRET}-remark{}", sample % 5),
        ];
        cells.join("\t")
    };
    let metadata = metadata_of("Group\tKin\tPID\tDonor\tWard\tCage\tBorn\tLoad\tSECRET", SAMPLES, cells);
    let table = table_of(&null_counts(16, &depths, 1.0, seed));
    let mut study = study(&[("table.tsv", table), ("samples.tsv", metadata)]);
    study.table.samples.iter_mut().for_each(|id| *id = format!("{SECRET}-{id}"));
    study
}

fn with_mocks(mut study: Study) -> Study {
    let mocks = [0, 1].map(|sample| Mock { sample, actual: vec![1.0; study.table.features.len()] });
    let taxa = study.table.features.clone();
    study.bias = Some(Bias::new(taxa, Evidence::Mocks(mocks.into()), &study.table.features, &study.taxonomy));
    study
}

fn results_of(study: &Study, settings: &Settings) -> Results {
    Results::of(&analyze(study, &settings.spec).unwrap())
}

/// Every entry of the archive, unzipped, as one text.
fn unzipped(archive: &[u8]) -> String {
    entries(archive)
        .iter()
        .map(|(name, bytes)| format!("{name}\n{}", String::from_utf8_lossy(bytes)))
        .collect()
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn any_settings() -> impl Strategy<Value = Settings> {
    let units = prop::sample::select(vec![
        Units::Samples,
        Units::Pairs("Kin".into()),
        Units::Pairs("PID".into()),
        Units::Subjects("Donor".into()),
        Units::OneGroupEach("pid".into()),
    ]);
    let strata = prop::sample::subsequence(vec!["Ward", "Cage", "Born", "PID", "kin"], 0..=2);
    let wards = [0, 2].map(|ward| ("ward".to_owned(), format!("{SECRET}-ward{ward}")));
    let patients = (2..22).map(|patient| ("PID".to_owned(), format!("{DIGITS}{patient:02}")));
    let subset = prop::sample::select(vec![Vec::new(), wards.into(), patients.collect()]);
    let scale = prop::sample::select(vec![None, Some(Scale::Clr), Some(Scale::Load), Some(Scale::Reference)]);
    let method = prop::sample::select(Vec::from_iter(METHODS.iter().map(|method| method.info().id)));
    (units, strata, subset, scale, method, 0..6_u32, any::<u32>()).prop_map(
        |(units, strata, subset, scale, method, bins, seed)| {
            let loads = if scale == Some(Scale::Load) { "--load Load" } else { "" };
            let mut settings =
                settings_of(&format!("--method aldex2 --instances 4 {loads} --method {method}"));
            let spec = &mut settings.spec;
            spec.seed = seed;
            spec.design.units = units;
            spec.design.covariates = names(&strata);
            spec.design.bins = bins;
            spec.design.subset = subset;
            spec.design.excluded = vec![format!("{SECRET}-S4"), format!("{SECRET}-S5")];
            spec.preparation.scale = scale;
            spec.preparation.denominator = Some("F0".into());
            spec.preparation.spike = Some("Load".into());
            // The views can name a column too, and whatever the user searched for.
            settings.views.colour = Some(SECRET.into());
            settings.views.query.search = format!("{SECRET}-S7");
            settings
        },
    )
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_id_or_label_leaves_and_no_number_changes(mut settings in any_settings()) {
        let mut study = with_mocks(secret_study(settings.spec.seed));
        let original = analyze(&study, &settings.spec);
        prop_assume!(original.is_ok());
        let mut original = Results::of(&original.unwrap());

        // Numbers that are computed with must be ticked. They lose their mark, so any that is left has leaked.
        let preview = Disclosure::new(&study, &settings, Level::Coded, &[], "").unwrap();
        let needed = preview.columns.into_iter().filter(|column| column.needs_consent);
        let ticked: Vec<String> = needed.map(|column| column.name).collect();
        let may_be_needed = if settings.spec.takes_scaled_values() { &["Load"][..] } else { &["Load", "Born", "PID"] };
        prop_assert!(ticked.iter().all(|name| may_be_needed.contains(&name.as_str())), "{ticked:?}");
        if !ticked.is_empty() {
            let unticked = Coded::new(&study, &settings, &[]).unwrap().save(&original, "");
            prop_assert!(matches!(unticked, Err(ShareError::NeedsConsent(_))));
            let columns = study.metadata.columns.iter_mut().filter(|column| ticked.contains(&column.name));
            let kept = settings.spec.design.subset.iter_mut().filter(|(name, _)| ticked.contains(name));
            for label in columns.flat_map(|column| &mut column.labels).chain(kept.map(|(_, label)| label)) {
                *label = label.replace(DIGITS, "1");
            }
            original = results_of(&study, &settings);
        }

        let coded = Coded::new(&study, &settings, &ticked).unwrap();
        let results = results_of(&coded.study, &coded.settings);
        let file = coded.save(&results, "").unwrap();
        for text in [unzipped(&file), unzipped(&coded.save_results_only(&results, "").unwrap())] {
            prop_assert!(!text.contains(SECRET) && !text.contains(DIGITS), "{text}");
            // A bin edge is rounded to four digits.
            prop_assert!(!text.contains("bins at 9.183"), "{text}");
        }

        let saved = Saved::open(&file).unwrap();
        let shared = saved.study.unwrap();
        prop_assert!(saved.results.table == original.table);
        prop_assert!(results_of(&shared, &saved.manifest.settings.unwrap()).table == original.table);
        let preview = Disclosure::new(&study, &settings, Level::Coded, &ticked, "").unwrap();
        let previewed = preview.columns.iter().map(|column| &column.values);
        prop_assert!(previewed.eq(shared.metadata.columns.iter().map(|column| &column.labels)));
    }
}

#[test]
fn a_ticked_column_keeps_its_labels_and_bin_edges_are_ranks() {
    let study = secret_study(0);
    let mut settings = settings_of("--pair Kin --stratify Born --bins 2");
    settings.spec.design.subset =
        (0..3).map(|ward| ("Ward".into(), format!("{SECRET}-ward{ward}"))).collect();
    let coded = Coded::new(&study, &settings, &names(&["Ward"])).unwrap();
    let results = results_of(&coded.study, &coded.settings);
    for file in [coded.save(&results, ""), coded.save_results_only(&results, "")] {
        let text = unzipped(&file.unwrap());
        assert!(text.contains("SECRET-ward2") && !text.contains("SECRET-kin"), "{text}");
        // The 24 pairs have the ranks 1 to 20 once each, and 1, 2, 8 and 15 again. Their median is 9.5.
        assert!(text.contains("Born (rank) was cut into bins at 9.5."), "{text}");
    }
}

#[test]
fn no_code_is_also_a_real_id() {
    let metadata =
        metadata_of("Group\tPair", 24, |sample| format!("{}\tB{:02}", sample % 2, 12 - sample / 2));
    let table = table_of(&null_counts(8, &[900.0; 24], 1.0, 1));
    let study = study(&[("table.tsv", table), ("samples.tsv", metadata)]);
    let settings = settings_of("--pair Pair");
    let coded = Coded::new(&study, &settings, &[]).unwrap().study;
    assert!(coded.table.samples.iter().all(|code| !study.table.samples.contains(code)));
    let pairs = &study.metadata.columns[1].labels;
    assert!(coded.metadata.columns[1].labels.iter().all(|code| !pairs.contains(code)));
}

#[test]
fn ids_in_notes_and_feature_names_are_pointed_out() {
    let mut study = secret_study(0);
    let settings = settings_of("--pair Kin");
    let warnings = |study: &Study, notes: &str| -> Vec<String> {
        let items = Disclosure::new(study, &settings, Level::Coded, &[], notes).unwrap().items;
        items.into_iter().filter(|note| note.warning).map(|note| note.text).collect()
    };
    assert_eq!(warnings(&study, "SECRET-S100 is none of ours, é"), [""; 0]);
    study.table.features[3] = "SECRET-S12_bin.4".to_owned();
    assert_eq!(
        warnings(&study, "SECRET-S7 and (SECRET-kin3) thawed."),
        [
            "Your notes are not coded, and they hold real IDs: SECRET-S7, SECRET-kin3.",
            "The features' names are not coded, and they hold real IDs: SECRET-S12."
        ]
    );
}
