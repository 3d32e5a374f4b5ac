//! Files that compete for one job are resolved alike, whatever their order.

use hlebox::formats::{Choices, Role};
use proptest::prelude::*;

use crate::support::{metadata_of, read, read_with, seeded, table_of};

const SAMPLES: usize = 12;

fn table(features: usize, unit: f64) -> String {
    let row = |feature: usize| (0..SAMPLES).map(|sample| ((feature + sample) % 9) as f64 * unit).collect();
    table_of(&(0..features).map(row).collect::<Vec<_>>())
}

fn groups(samples: usize, period: usize) -> String {
    metadata_of("Group", samples, |sample| ["control", "case"][sample / period % 2].to_owned())
}

fn clinical() -> String {
    metadata_of("a\tb\tc\td\te\tf\tg\th", SAMPLES, |sample| format!("{sample}\t2\t3\t4\t5\t6\t7\t8"))
}

fn for_each_feature(heading: &str, cell: &str) -> String {
    let rows: String = (0..20).map(|feature| format!("F{feature}\t{cell}\n")).collect();
    format!("Feature ID\t{heading}\n{rows}")
}

/// Two files for every job.
fn rivals() -> Vec<(&'static str, String)> {
    vec![
        ("run1.tsv", table(20, 1.0)),
        ("run2.tsv", table(20, 0.5)),
        ("groups.tsv", groups(SAMPLES, 1)),
        ("corrected.tsv", groups(SAMPLES, 2)),
        ("clinical.tsv", clinical()),
        ("silva.tsv", for_each_feature("Taxon", "k__Bacteria; p__Firmicutes")),
        ("gtdb.tsv", for_each_feature("Taxon", "k__Bacteria; p__Bacillota")),
        ("fast.nwk", "((F0:1,F1:1):1,F2:1);".to_owned()),
        ("slow.nwk", "((F0:1,F2:1):1,F1:1);".to_owned()),
        ("kit1.tsv", for_each_feature("efficiency", "2")),
        ("kit2.tsv", for_each_feature("efficiency", "3")),
    ]
}

fn whole_study(files: &[(&str, String)]) -> String {
    let study = read(files).study.unwrap();
    assert!(study.tree.is_some() && study.bias.is_some() && study.taxonomy.features_with_lineage() == 20);
    let parts = (study.table.values.values(), &study.metadata, &study.taxonomy, &study.tree, &study.bias);
    format!("{parts:?}")
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_order_of_files_does_not_change_the_study(shuffled in Just(rivals()).prop_shuffle()) {
        prop_assert_eq!(whole_study(&shuffled), whole_study(&rivals()));
    }
}

fn roles(files: &[(&str, String)]) -> Vec<Role> {
    read(files).overview.parts.iter().map(|part| part.role).collect()
}

#[test]
fn a_clinical_file_of_numbers_is_metadata_beside_counts_or_proportions() {
    for unit in [1.0, 0.015_625] {
        let files = [("table.tsv", table(100, unit)), ("clinical.tsv", clinical())];
        assert_eq!(roles(&files), [Role::Table, Role::Metadata]);
        assert_eq!(read(&files).study.unwrap().metadata.columns.len(), 8);
    }
}

#[test]
fn counts_beat_their_proportions_which_are_not_taken_for_metadata() {
    let with_samples_in_rows = |suffix: &str| {
        let headings: Vec<String> = (0..10).map(|feature| format!("ASV{feature}")).collect();
        metadata_of(&headings.join("\t"), SAMPLES, |sample| vec![format!("{sample}{suffix}"); 10].join("\t"))
    };
    let files = [("shares.tsv", with_samples_in_rows(".125")), ("counts.tsv", with_samples_in_rows(""))];
    assert_eq!(roles(&files), [Role::Unused, Role::Table]);
}

#[test]
fn a_file_that_is_set_aside_cannot_fail_the_reading() {
    let files = [("table.tsv", table(20, 1.0)), ("report.pdf", "%PDF-1.7".to_owned())];
    assert_eq!(read(&files).overview.errors().len(), 1);
    let choices = Choices { roles: vec![("report.pdf".into(), Role::Unused)], ..Choices::default() };
    assert_eq!(read_with(&files, &choices).overview.errors(), [""; 0]);
}
