//! Input that goes wrong in other tools: each gives the clean file's study, or a message.

use std::io::Write;

use hlebox::formats::{Axis, Choices, DecimalMark, Reading};
use hlebox::study::{Kind, Study};

use crate::support::{read, read_with, study};

const TABLE: &str =
    "id\t007\t037-1\tSé\tS4\nOTU_1\t1200\t3.5\t0\t4\nOTU_2\t5\t6\t7\t8.25\nOTU_3\t9\t0\t11\t12\n";
const METADATA: &str = "sample\tGroup\n007\tCrohn's\n037-1\twell\nSé\tCrohn's\nS4\twell\n";

/// The values, and each sample's group.
fn essence(study: &Study) -> String {
    let group = study.metadata.obvious_grouping().expect("a grouping");
    let labels: Vec<_> = (0..study.table.samples.len()).map(|sample| group.label(sample)).collect();
    format!("{:?} {labels:?}", study.table)
}

fn pair(table: impl AsRef<[u8]>, metadata: impl AsRef<[u8]>) -> Reading {
    read(&[("m.txt", metadata.as_ref()), ("t.txt", table.as_ref())])
}

#[track_caller]
fn assert_clean(table: impl AsRef<[u8]>, metadata: impl AsRef<[u8]>) -> String {
    let reading = pair(table, metadata);
    assert_eq!(reading.overview.errors(), [""; 0]);
    assert_eq!(
        essence(reading.study.as_ref().expect("a table")),
        essence(&study(&[("t", TABLE), ("m", METADATA)]))
    );
    notes(&reading)
}

fn notes(reading: &Reading) -> String {
    let parts = reading.overview.parts.iter();
    parts
        .flat_map(|part| part.notes.iter().map(|note| note.text.clone()).chain(part.unused_because.clone()))
        .collect()
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

fn transposed(text: &str) -> String {
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split('\t').collect()).collect();
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>().join("\t") + "\n")
        .collect()
}

#[test]
fn ways_of_saving_give_the_clean_result() {
    let ways: [fn(&str) -> Vec<u8>; 17] = [
        |text| text.replace('\t', ",").into(),
        |text| text.replace('\t', ";").replace('.', ",").into(),
        |text| text.replace('\t', "   ").into(),
        |text| text.replace('\t', " , ").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\t\t\n\n").into(),
        |text| format!("\u{FEFF}{}", text.trim_end()).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        |text| format!("Our study\n\n{text}\nExported from the lab system\n").into(),
        |text| format!("Exported\t2024-01-31\n\n{text}").into(),
        |text| format!("sep=;\n{}", text.replace('\t', ";")).into(),
        |text| each_line(text, |_, line| format!("\"{}\"", line.replace('\t', "\",\""))).into(),
        |text| each_line(text, |_, line| format!("\t{line}")).into(),
        |text| text.split_once('\t').unwrap().1.into(),
        |text| transposed(text).into(),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        println!("way {index}");
        assert_clean(way(TABLE), METADATA);
        assert_clean(TABLE, way(METADATA));
    }
    assert_clean(TABLE.replace("1200", "1,200"), METADATA);
}

#[test]
fn metadata_is_joined_by_id_wherever_that_is() {
    assert_clean(
        TABLE,
        "Group\tsite\tname\nwell\tx\tS4\nCrohn's\tx\tSé\nwell\tx\t037-1\nCrohn's\tx\t007\nill\tx\tS9\n",
    );
    assert_clean(TABLE, METADATA.split_once('\n').unwrap().1);
    let partly = pair(TABLE, METADATA.replace("S4", "S14")).overview.study.unwrap();
    assert_eq!(
        (partly.matched_samples, partly.table_only, partly.metadata_only),
        (Some(3), vec!["S4".into()], vec!["S14".into()])
    );
    let mismatch = pair(TABLE, "id\tGroup\nA\tx\nB\ty\n").overview.study.unwrap().mismatch.unwrap();
    assert!(mismatch.contains("table has 007, 037-1") && mismatch.contains("metadata has A, B"));
}

#[test]
fn row_numbers_do_not_pass_for_numeric_ids() {
    let table = "id\t1\t2\t3\t4\nA\t1\t2\t3\t4\nB\t5\t6\t7\t8\n";
    let found = study(&[("t", table), ("m", ",SampleID,Group\n1,4,x\n2,3,x\n3,2,y\n4,1,y\n")]);
    assert_eq!(found.metadata.column("Group").unwrap().label(0), Some("y"));
}

#[test]
fn several_metadata_files_are_joined() {
    let (ages, codes) = ("\"age\"\n\"S4\"\t51\n\"007\"\t34\n", "007\tP1\n037-1\tP2\nSé\tP3\nS4\tP4\n");
    let diets = "patient\tdiet\nP4\tvegan\nP1\tmixed\nP2\tmixed\n";
    let found = study(&[("diets", diets), ("ages", ages), ("t", TABLE), ("m", METADATA), ("codes", codes)]);
    let of_s4 = ["Group", "age", "diet"].map(|name| found.metadata.column(name).unwrap().label(2));
    assert_eq!(of_s4, [Some("well"), Some("51"), Some("vegan")]);
}

#[test]
fn altered_ids_are_repaired_visibly_unless_exact_ones_are_asked_for() {
    let altered = METADATA.replace("007", "7").replace("037-1", "X037.1").replace("S4", "s4");
    assert!(assert_clean(TABLE, &altered).contains("007 = 7, 037-1 = X037.1, S4 = s4"));
    let exact =
        read_with(&[("t", TABLE), ("m", &altered)], &Choices { exact_ids: true, ..Choices::default() });
    assert_eq!(exact.overview.study.unwrap().matched_samples, Some(1));
}

#[test]
fn labels_are_trimmed_and_twins_merged_visibly() {
    let untidy = METADATA.replacen("Crohn's", " Crohn's\u{A0}", 1) + "S5\tWELL\n";
    let wider = each_line(TABLE, |index, line| format!("{line}\t{}", if index == 0 { "S5" } else { "1" }));
    let reading = pair(wider, untidy);
    assert!(notes(&reading).contains("“WELL” as “well”"));
    assert_eq!(reading.study.unwrap().metadata.columns[0].labels, ["Crohn's", "well"]);
}

#[test]
fn totals_and_annotations_are_not_data() {
    let with_column = |heading: &str, cell: &str| {
        each_line(TABLE, |index, line| format!("{line}\t{}", if index == 0 { heading } else { cell }))
    };
    assert!(
        assert_clean(format!("{TABLE}Total\t1214\t9.5\t18\t24.25\n"), METADATA).contains("“Total” sums up")
    );
    assert_clean(with_column("Sum", "99"), METADATA);
    assert!(assert_clean(with_column("NCBI_tax_id", "1280"), METADATA).contains("NCBI_tax_id"));
    assert_clean(with_column("taxonomy", "k__Bacteria; p__Bacillota"), METADATA);
}

#[test]
fn repeated_features_are_summed_and_said_so() {
    let split = TABLE.replace("OTU_3\t9\t0\t11\t12", "OTU_3\t4\t0\t11\t2\nOTU_3\t5\t0\t0\t10");
    assert!(assert_clean(split, METADATA).contains("more than once: OTU_3"));
}

#[test]
fn optional_files_never_shrink_the_table() {
    let taxonomy = "Feature ID\tTaxon\nOTU_1\tk__Bacteria; p__Bacillota\nOTU_9\tk__Archaea; p__\n";
    let reading = read(&[
        ("t", TABLE),
        ("taxa", taxonomy),
        ("tree", "(OTU_1:1,(OTU_2:1,'OTU 3':1));"),
        ("other", "(a,b);"),
    ]);
    let notes = notes(&reading);
    assert!(notes.contains("1 of 3 features. The others stay in the table: OTU_2, OTU_3"), "{notes}");
    assert!(notes.contains("2 of 3 features among its 3 tips") && notes.contains("none of its tips (a, b)"));
    assert_eq!(reading.study.unwrap().table.features.len(), 3);
}

#[test]
fn faults_are_refused_with_their_place() {
    for (table, metadata, message) in [
        (
            TABLE.replace("\t6\t", "\tn.d.\t"),
            METADATA.into(),
            "t.txt: line 3, column 3 (037-1): expected a number, found “n.d.”",
        ),
        (TABLE.replace("\t6\t", "\tNA\t").replace('\n', "\r\n\r\n"), METADATA.into(), "line 5, column 3"),
        (
            TABLE.replace("\t6\t", "\t\t").replace('\n', "\n\n"),
            METADATA.into(),
            "line 5, column 3 (037-1): the cell is empty",
        ),
        (TABLE.replace("\t6\t", "\t1e999\t"), METADATA.into(), "found “1e999”"),
        (TABLE.replace("\t6\t", "\t"), METADATA.into(), "line 3 has 4 cells, but the header has 5"),
        (TABLE.replace("\t6\t", "\t6\t6\t"), METADATA.into(), "line 3 has 6 cells"),
        (TABLE.replace("OTU_2", ""), METADATA.into(), "line 3, column 1: there is no name"),
        (TABLE.replace("S4", "007"), METADATA.into(), "“007” appears twice, in columns 2 and 5"),
        (
            TABLE.into(),
            format!("{METADATA}S4\tCrohn's\n"),
            "m.txt: sample “S4” appears twice, in lines 5 and 6",
        ),
        (TABLE.into(), METADATA.replacen("well", "\"well", 1), "line 3: a quotation mark is opened"),
        (
            each_line(TABLE, |_, line| line.split_once('\t').unwrap().1.into()),
            METADATA.into(),
            "first column, 007, holds",
        ),
        (TABLE.replace("OTU_2", "OTU\0_2"), METADATA.into(), "line 3 holds a NUL"),
        (" \n".into(), METADATA.into(), "the file is empty"),
        ("\0\u{1}\u{2}".into(), METADATA.into(), "binary file"),
        (">OTU_1\nACGT\n".into(), METADATA.into(), "FASTA"),
    ] {
        let errors = pair(table, metadata).overview.errors();
        assert!(errors.len() == 1 && errors[0].contains(message), "{message}: {errors:?}");
    }
}

#[test]
fn guesses_can_be_overruled() {
    let table = "id;A;B;C\nx;1,250;3;4\ny;7;2,500;1\n";
    assert!(read(&[("t", table)]).overview.parts[0].needs_decimal_mark);
    let choices = Choices {
        decimal_mark: Some(DecimalMark::Comma),
        samples_in: Some(Axis::Columns),
        kind: Some(Kind::Other),
        ..Choices::default()
    };
    let found = read_with(&[("t", table)], &choices).overview.study.unwrap();
    assert_eq!((found.samples, found.total, found.kind), (3, 18.75, Kind::Other));
    assert!(
        read_with(&[("t", table)], &Choices { kind: Some(Kind::Counts), ..choices }).overview.errors()[0]
            .contains("cannot be counts")
    );

    let swapped = "old\tnew\tGroup\n007\tS4\ta\nS4\t007\tb\n";
    let choices = Choices { id_columns: vec![("m".into(), "new".into())], ..Choices::default() };
    assert_eq!(
        read_with(&[("t", TABLE), ("m", swapped)], &choices)
            .study
            .unwrap()
            .metadata
            .column("Group")
            .unwrap()
            .label(0),
        Some("b")
    );
}

#[test]
fn sizes_past_a_limit_are_refused() {
    let wide = format!("id{}\nx{}\n", "\ts".repeat(2_000_200), "\t1".repeat(2_000_200));
    assert!(read(&[("t", wide)]).overview.errors()[0].contains("more than 2,000,100 columns"));
    let tall: String = (0..200_001).map(|sample| format!("Sample{sample}\t1\t2\n")).collect();
    assert!(
        read(&[("t", format!("id\tOTU1\tOTU2\n{tall}"))]).overview.errors()[0]
            .contains("more than 200,000 samples")
    );
    let packed = (0..5).fold(TABLE.as_bytes().to_vec(), |bytes, _| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&bytes).unwrap();
        packer.finish().unwrap()
    });
    assert!(read(&[("t", packed)]).overview.errors()[0].contains("more than 3 layers"));

    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("huge.tsv")).unwrap().set_len(2_000_000_001).unwrap();
    assert!(
        crate::support::hlebox(folder.path(), "inspect huge.tsv")
            .notes
            .contains("more than 2,000,000,000 bytes")
    );
}

#[test]
fn numeric_metadata_beside_the_features_is_not_analysed() {
    let rows = "A,5,0,1,2,2008,gut\nB,6,1,0,2,2009,gut\nC,7,2,3,0,2008,skin\nD,8,3,0,0,2009,skin\n";
    for header in
        ["index,d__A;p__B,d__A;p__C,d__A;__,Unassigned,year,site", "Sample,OTU1,OTU2,OTU3,Other,pH,site"]
    {
        let study = study(&[("level-2.csv", format!("{header}\n{rows}"))]);
        assert_eq!(study.depths(), [8.0, 9.0, 12.0, 11.0]);
        assert_eq!(study.metadata.columns[0].labels, ["2008", "2009"]);
    }
    let bare_names = study(&[("t.csv", format!("Sample,Dorea,Blautia,OTU3,Alistipes,Rothia,site\n{rows}"))]);
    assert_eq!(bare_names.table.features.len(), 5);
}

#[test]
fn a_shared_file_may_have_fewer_otus_at_each_distance() {
    let header: String = (1..=9).map(|otu| format!("\tOtu{otu}")).collect();
    let rows = |(label, otus): (&str, usize)| {
        ["A", "B"].map(|sample| format!("{label}\t{sample}\t{otus}{}\t\n", "\t2".repeat(otus))).concat()
    };
    let rows = [("unique", 9), ("0.01", 3), ("0.02", 2), ("0.03", 1), ("0.04", 1)].map(rows).concat();
    let reading = read(&[("all.shared", format!("label\tGroup\tnumOtus{header}\t\n{rows}"))]);
    assert!(notes(&reading).contains("only the rows whose label is unique"));
    assert_eq!(reading.study.unwrap().depths(), [18.0, 18.0]);
}

#[test]
fn a_report_that_is_no_feature_table_is_refused_with_advice() {
    for (text, advice) in [
        (
            "#mpa_v31\n#clade_name|NCBI_tax_id|relative_abundance|coverage\nk__A|2|100.0|0.1\nk__B|3|0.5|0.1",
            "merge_metaphlan_tables.py",
        ),
        ("#SampleID|Metaphlan2_Analysis\nk__A|100.0", "merge_metaphlan_tables.py"),
        ("# Pathway|S1_Abundance\nPWY-1|2.5", "humann_join_tables"),
        (
            "name|taxonomy_id|taxonomy_lvl|kraken_assigned_reads|added_reads\nA b|7|S|50|5",
            "combine_bracken_outputs.py",
        ),
        (" 10.00|8|8|U|0|unclassified\n 90.00|72|0|R|1|root\n 90.00|72|72|D|2|  Bacteria", "kreport2mpa.py"),
        ("taxlevel|rankID|taxon|daughterlevels|total|A|B\n0|0|Root|1|8|4|4", ".cons.taxonomy"),
        ("|OTU|Sample|Abundance|Depth\n1|ASV1|A|7|100", "otu_table()"),
    ] {
        let errors = read(&[("report", text.replace('|', "\t"))]).overview.errors().concat();
        assert!(errors.contains(advice), "{errors}");
    }
}

#[test]
fn metadata_of_mostly_numbers_is_not_taken_for_the_table() {
    let metadata = "#SampleID\tlatitude\tlongitude\tremark\nA\t38.306\t12.5\tnone\nB\t38.212\t12.5\t42\nC\t38.418\t12.5\tlate\n";
    assert_eq!(
        pair("OTU\tA\tB\tC\nF1\t1\t0\t7\nF2\t2\t3\t4\n", metadata).overview.study.unwrap().matched_samples,
        Some(3)
    );
    let with_gaps: String = (0..20).map(|row| format!("F{row}\t1\t{}\t7\n", ["", "2"][row % 2])).collect();
    let errors = pair(format!("OTU\tA\tB\tC\n{with_gaps}"), "id\tpH\tdose\nA\t7\t1\nB\t6\t2\nC\t7\t2\n")
        .overview
        .errors();
    assert!(errors.concat().starts_with("t.txt: line 2, column 3 (B): the cell is empty"), "{errors:?}");
    let alone = read(&[("map", "#SampleID\tdepth\tlatitude\tsite\nA\t1\t38.306\tx\nB\t2\t38.212\ty\n")]);
    assert!(alone.study.is_none() && alone.overview.errors().is_empty());
}

#[test]
fn a_taxonomy_with_no_header_may_cover_few_features() {
    let study = study(&[("t", TABLE), ("lineages", "OTU_1\tk__A; p__B\t0.9\nOTU_9\tk__A; p__C\t0.9\n")]);
    assert_eq!(study.taxonomy.lineage(0), "k__A; p__B");
}

#[test]
fn repeated_lineages_in_the_first_column_are_not_the_ids() {
    let study = study(&[("t", "Taxonomy,A,B,C,OTU\nk__A;p__B,1,2,3,F1\nk__A;p__B,4,5,6,F2\n")]);
    assert_eq!(study.table.features, ["F1", "F2"]);
    assert_eq!(study.taxonomy.lineage(1), "k__A;p__B");
}

#[test]
fn numeric_row_names_after_a_merge_in_r_are_the_ids() {
    let study =
        study(&[("t", "\"\",\"Row.names\",\"A\",\"B\"\n\"1\",\"540305\",1,2\n\"2\",\"71074\",3,4\n")]);
    assert_eq!([study.table.features, study.table.samples], [["540305", "71074"], ["A", "B"]]);
}

#[test]
fn an_accent_is_the_same_whether_composed_or_not() {
    assert!(assert_clean(TABLE, METADATA.replace('é', "e\u{301}")).contains("how accents are encoded"));
    let labels = METADATA.replacen("well", "santé", 1).replace("well", "sante\u{301}");
    assert_eq!(pair(TABLE, labels).study.unwrap().metadata.columns[0].labels.len(), 2);
}

#[test]
fn a_lone_class_row_puts_the_samples_in_columns() {
    let study = study(&[("t", "class,a,a,a,b,b,b\nDorea,1,2,3,4,5,6\nRothia,9,8,7,6,5,3\n")]);
    assert_eq!(study.table.features, ["Dorea", "Rothia"]);
    assert_eq!(study.metadata.obvious_grouping().unwrap().labels, ["a", "b"]);
}
