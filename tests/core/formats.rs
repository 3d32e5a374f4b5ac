//! One made-up study, in every format. `tests/fixtures/formats/generate.py` writes the files.

use hlebox::analysis::Spec;

use hlebox::formats::{Choices, Role};
use hlebox::prepare::{Filtered, Rarefy};
use hlebox::study::{Kind, Origin, Rank, Study};

use crate::support::{fixtures, read, read_with, report, spec_of, study};

pub fn files(names: &str) -> Vec<(&str, Vec<u8>)> {
    names.split(' ').map(|name| (name, std::fs::read(fixtures("formats").join(name)).unwrap())).collect()
}

/// Each feature's shares of the cases, then of the controls, each in ascending order.
fn shares(study: &Study, rank: Option<Rank>) -> Vec<(String, Vec<f64>)> {
    let mut spec = Spec::default();
    spec.preparation.rank = rank;
    spec.preparation.keep_host = true;
    spec.preparation.rarefy = Rarefy::None;
    let report = report(study, &spec);
    let row = |index: usize| {
        let mut values: Vec<f64> =
            report.values_of(index).iter().map(|share| (share * 2000.0).round()).collect();
        values.chunks_mut(4).for_each(|group| group.sort_by(f64::total_cmp));
        (report.features()[index].short_name(), values)
    };
    (0..report.features().len()).map(row).collect()
}

#[test]
fn every_format_with_taxonomy_gives_the_same_genera() {
    // Every sample has 2,000 reads.
    let expected = [
        ("Enterococcus", [870, 900, 1010, 1300, 0, 15, 18, 22]),
        ("Streptococcus", [435, 440, 462, 520, 980, 1410, 1500, 1780]),
        ("Prevotella", [122, 555, 591, 596, 130, 485, 489, 927]),
        ("Alistipes", [0, 58, 64, 77, 0, 71, 83, 90]),
    ]
    .map(|(genus, reads)| (genus.to_owned(), reads.map(f64::from).to_vec()));
    for names in [
        "qiime1.txt qiime1-map.txt",
        "qiime2-taxonomy.tsv qiime2-metadata.tsv qiime2.tsv",
        "gtdb-names.tsv samples.tsv",
        "sparse.biom",
        "dense.biom",
        "hdf5.biom",
        "tree.qza taxonomy.qza qiime2-metadata.tsv table.qza",
        "dada2-taxa.csv dada2-seqtab.csv samples.tsv",
        "phyloseq-otu.txt phyloseq-tax.csv phyloseq-samples.csv",
        "metaphlan2.txt samples.tsv",
        "metaphlan3.txt samples.tsv",
        "metaphlan4.txt samples.tsv",
        "kraken-mpa.txt samples.tsv",
        "lefse.txt",
        "lefse-ids.txt",
        "mothur.design mothur.cons.taxonomy mothur.shared",
        "analyst.txt analyst-taxonomy.txt",
        "study.xlsx",
        "study.zip",
    ] {
        println!("{names}");
        assert_eq!(shares(&study(&files(names)), Some(Rank::Genus)), expected);
    }
}

#[test]
fn tables_without_taxonomy_equal_the_plain_one() {
    let plain = study(&files("plain.tsv samples.tsv"));
    assert_eq!(plain.table.samples, ["007", "037-1", "100.10", "1e5", "S5", "S6", "S7", "S8"]);
    for names in [
        "plain.tsv.gz samples.tsv",
        "plain.xlsx samples.tsv",
        "bracken.tsv samples.tsv",
        "table.qza samples.tsv",
    ] {
        let other = study(&files(names));
        assert_eq!((other.kind, shares(&other, None)), (Kind::Counts, shares(&plain, None)), "{names}");
    }
}

#[test]
fn humann_tests_totals_by_default_and_strata_on_request() {
    let study = study(&files("humann.tsv samples.tsv"));
    let totals = shares(&study, None);
    assert_eq!((study.kind, totals.len(), totals[0].1[0]), (Kind::Other, 4, 390.0));
    let first_filtered = |options| report(&study, &spec_of(options)).prepared.features.filtered[0].1;
    assert_eq!(first_filtered("--keep-host"), Filtered::Remainder);
    assert_eq!(first_filtered(""), Filtered::Removed(Origin::Unmapped));
    assert_eq!(shares(&study, Some(Rank::Strata)).len(), 2);
}

#[test]
fn trees_come_from_newick_artifacts_and_biom() {
    for names in ["plain.tsv tree.nwk", "table.qza tree.qza", "hdf5.biom"] {
        assert_eq!(
            study(&files(names)).tree.unwrap().tips().collect::<Vec<_>>(),
            ["OTU_1", "OTU_2", "OTU_3", "OTU_4", "OTU_5"]
        );
    }
}

#[test]
fn an_artifact_of_another_type_is_named() {
    assert!(
        read(&files("table.qza sequences.qza")).overview.errors()[0]
            .contains("of type FeatureData[Sequence]")
    );
}

#[test]
fn a_sheet_can_be_given_another_role() {
    let choices =
        Choices { roles: vec![("study.xlsx: Taxonomy".into(), Role::Unused)], ..Choices::default() };
    let reading = read_with(&files("study.xlsx"), &choices);
    let roles: Vec<Role> = reading.overview.parts.iter().map(|part| part.role).collect();
    assert_eq!(roles, [Role::Unused, Role::Metadata, Role::Table, Role::Unused]);
    assert_eq!(reading.study.unwrap().taxonomy.features_with_lineage(), 0);
}

#[test]
fn truncated_binary_files_are_refused_not_half_read() {
    for (name, bytes) in files("hdf5.biom sparse.biom table.qza study.xlsx study.zip plain.tsv.gz") {
        for length in (1..40).map(|step| bytes.len() * step / 40).chain([bytes.len() - 1]) {
            let reading = read(&[(name, &bytes[..length])]);
            assert!(
                reading.study.is_none() && !reading.overview.errors().is_empty(),
                "{name} cut at {length}"
            );
        }
    }
}

#[test]
fn every_text_format_is_told_after_decoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let plain = files("sparse.biom tree.nwk");
    let expected = study(&plain);
    assert!(expected.tree.is_some());
    for encode in encodings {
        let with_mark = |bytes: &[u8]| encode(&format!("\u{FEFF}{}", str::from_utf8(bytes).unwrap()));
        let encoded: Vec<_> = plain.iter().map(|(name, bytes)| (*name, with_mark(bytes))).collect();
        assert_eq!(format!("{:?}", study(&encoded)), format!("{expected:?}"));
        assert!(read(&[("reads", with_mark(b">OTU_1\nACGT\n"))]).overview.errors()[0].contains("FASTA"));
    }
}
