//! A small packed file that would fill the memory is refused by a limit.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::read;

const SAMPLES: usize = 10_000;
const TOO_MANY_VALUES: &str = "more than 25,000,000 values that are not zero";

/// Gzip members can follow each other, so the repeated part is packed only once.
fn gzip(start: &str, repeated: &str, times: usize, end: &str) -> Vec<u8> {
    let member = |text: &str| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    [member(start), member(repeated).repeat(times), member(end)].concat()
}

fn dense_biom(value: &str, features: usize) -> Vec<u8> {
    let ids = |letter: char, count: usize| {
        (0..count).map(|index| format!(r#"{{"id":"{letter}{index}"}}"#)).collect::<Vec<_>>().join(",")
    };
    let row = |value: &str| format!("[{}]", vec![value; SAMPLES].join(","));
    let start = format!(r#"{{"rows":[{}],"columns":[{}],"data":["#, ids('F', features), ids('S', SAMPLES));
    gzip(&start, &(row(value) + ","), features - 1, &(row("1") + r#"],"matrix_type":"dense"}"#))
}

#[test]
fn dense_rows_of_text_are_refused() {
    let header: String = (0..SAMPLES).map(|sample| format!("\tS{sample}")).collect();
    let row = format!("OTU1{}\n", "\t1".repeat(SAMPLES));
    let packed = gzip(&format!("id{header}\n"), &row.repeat(100), 300, "");
    let errors = read(&[("table.tsv.gz", packed)]).overview.errors().concat();
    assert!(errors.contains(TOO_MANY_VALUES), "{errors}");
}

#[test]
fn the_entries_of_an_archive_share_one_limit() {
    let table = dense_biom("1", 1300);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..10 {
        archive.start_file(format!("{index}.biom.gz"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&table).unwrap();
    }
    let errors = read(&[("tables.zip", archive.finish().unwrap().into_inner())]).overview.errors();
    assert!(
        errors.len() == 1 && errors[0].contains("1.biom.gz") && errors[0].contains(TOO_MANY_VALUES),
        "{errors:?}"
    );
}

#[test]
fn zeros_do_not_count_against_the_limit() {
    let study = read(&[("table.biom.gz", dense_biom("0", 2600))]).study.unwrap();
    assert_eq!(study.table.features.len(), 2600);
    assert_eq!(study.depths(), [1.0; SAMPLES]);
}
