//! Past its first rows, a table takes a short cut through plain numbers and is decoded as it comes.

use hlebox::numeric::sort_by_text;
use proptest::prelude::*;

use crate::support::{read, seeded, study};

const ROWS: usize = 600;

fn cell() -> impl Strategy<Value = String> {
    prop_oneof![
        24 => Just("0".to_owned()),
        8 => "0{1,2}\\.0{1,6}",
        8 => "[0-9]{1,9}(\\.0)?",
        4 => "[0-9]{1,2}\\.[0-9]{4,18}(e-0[0-9])?",
        1 => "( 5|\"12\"|\"0\"|00|\\.0|\\+3|-0|0\\.|7 |0\\.0{60,70}1)",
    ]
}

proptest! {
    #![proptest_config(seeded(32))]
    #[test]
    fn every_spelling_gives_the_number_that_the_standard_library_reads(
        rows in (9..40_usize).prop_flat_map(|width| prop::collection::vec(prop::collection::vec(cell(), width), ROWS)),
        (delimiter, mark) in prop::sample::select(vec![(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
        ending in "(\n|\r\n|\r)",
        has_lineage: bool,
    ) {
        let line = |first: String, cells: &[String], last: &str| {
            let (cells, last) = (cells.iter().map(|cell| cell.replace('.', mark)), has_lineage.then(|| last.to_owned()));
            [first].into_iter().chain(cells).chain(last).collect::<Vec<_>>().join(delimiter)
        };
        let samples: Vec<String> = (0..rows[0].len()).map(|sample| format!("S{sample:02}")).collect();
        let name = |row: usize| format!("F{row:03}{}", ["", "", ", x;", "\"x\"y"][row % 4]);
        let quoted = |row: usize| if !row.is_multiple_of(4) { format!("\"{}\"", name(row).replace('"', "\"\"")) } else { name(row) };
        let mut lines = vec![line("OTU".into(), &samples, "taxonomy")];
        lines.extend(rows.iter().enumerate().map(|(row, cells)| line(quoted(row), cells, &format!("\"k__A;g__G{row}\""))));
        let study = study(&[("table.txt", lines.join(&ending))]);
        for (row, cells) in rows.iter().enumerate() {
            let numbers = cells.iter().map(|cell| cell.trim_matches([' ', '"']).parse::<f64>().unwrap());
            let expected: Vec<(u32, f64)> = (0..).zip(numbers).filter(|cell| cell.1 != 0.0).collect();
            prop_assert_eq!(study.table.values.cells(row).collect::<Vec<_>>(), expected);
            prop_assert_eq!(&study.table.features[row], &name(row));
            prop_assert_eq!(study.taxonomy.lineage(row), if has_lineage { format!("k__A;g__G{row}") } else { String::new() });
        }
    }

    #[test]
    fn ids_are_sorted_as_the_standard_library_sorts_them(ids in prop::collection::vec("(k__Bacteria;|x{520})?[a\\x00é]{0,10}", 0..300)) {
        let (mut ours, mut expected): (Vec<usize>, Vec<usize>) = ((0..ids.len()).rev().collect(), (0..ids.len()).collect());
        let runs = sort_by_text(&mut ours, &ids);
        expected.sort_by_key(|&index| &ids[index]);
        prop_assert_eq!(runs, expected.chunk_by(|&a, &b| ids[a] == ids[b]).map(<[_]>::len).collect::<Vec<_>>());
        prop_assert_eq!(ours, expected);
    }
}

/// Counts that can be told from their place, over several blocks of text.
fn counts(row: usize) -> Vec<f64> {
    (0..30).map(|column| ((row * 31 + column * column) % 1009).saturating_sub(700) as f64).collect()
}

#[test]
fn a_table_of_many_blocks_is_read_whole_in_each_layout() {
    let joined = |cells: &dyn Fn(usize) -> String| (0..30).map(cells).collect::<Vec<_>>().join("\t");
    let samples = joined(&|column| format!("S{column:02}"));
    let plain = |row: usize| joined(&|column| counts(row)[column].to_string());
    let table = |header: String, line: &dyn Fn(usize) -> String| {
        study(&[("table", [header].into_iter().chain((0..9_000).map(line)).collect::<Vec<_>>().join("\n"))])
            .table
            .values
    };

    // Some notes run over two lines, so that one of them meets the end of a block.
    let note = |row: usize| if row % 2 == 1 { "\"seen\nagain\"" } else { "seen" };
    let with_notes =
        table(format!("OTU\t{samples}\tNote"), &|row| format!("F{row:04}\t{}\t{}", plain(row), note(row)));
    let bracken = table(
        format!(
            "name\ttaxonomy_id\ttaxonomy_lvl\t{}",
            joined(&|column| format!("S{column:02}_num\tS{column:02}_frac"))
        ),
        &|row| format!("F{row:04}\t7\tS\t{}", joined(&|column| format!("{}\t0.01", counts(row)[column]))),
    );
    let mothur = table(format!("label\tGroup\tnumOtus\t{samples}"), &|row| {
        format!("0.03\tF{row:04}\t30\t{}\t\n0.05\tF{row:04}\t30\t{}", plain(row), plain(row + 1))
    });
    for values in [with_notes, bracken, mothur.transposed()] {
        assert_eq!(values.height(), 9_000);
        (0..9_000).for_each(|row| assert_eq!(values.dense_row(row), counts(row)));
    }
}

fn ending_in(last_line: &[u8]) -> Vec<u8> {
    let rows: String = (0..20_000).map(|row| format!("F{row}\t0\t0\t7\n")).collect();
    [b"OTU\tA\tB\tC\n", rows.as_bytes(), last_line].concat()
}

#[test]
fn a_late_fault_is_placed() {
    for (line, message) in [
        ("X\t0\t0\n", "line 20002 has 3 cells"),
        ("X\t0\t0\t0\t0\n", "line 20002 has 5 cells"),
        ("X\t0\t\t1\n", "line 20002, column 3 (B)"),
        ("X\t0\t1\t2x\n", "line 20002, column 4 (C)"),
        ("X\t0\tinf\t2\n", "line 20002, column 3 (B)"),
        ("X\t0\t0.0.0\t2\n", "line 20002, column 3 (B)"),
        ("X\t0\t1\t\n", "line 20002, column 4 (C)"),
        ("X\t0\t1\t2\t\"note\nY\t1\t2\t3\n", "line 20002: a quotation mark is opened"),
        ("X\t.\t1\t0\n", "line 20002, column 2 (A)"),
        ("X\t\"1\t2\"\t0\n", "line 20002 has 3 cells"),
    ] {
        let errors = read(&[("table.tsv", ending_in(line.as_bytes()))]).overview.errors().concat();
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn a_late_accent_is_decoded() {
    for line in ["Zoé à côté\t1\t2\t3".as_bytes(), b"Zo\xE9 \xE0 c\xF4t\xE9\t1\t2\t3"] {
        assert_eq!(study(&[("table.tsv", ending_in(line))]).table.features[20_000], "Zoé à côté");
    }
}

#[test]
fn a_letter_that_cannot_be_decoded_is_named() {
    // More than a megabyte of ASCII comes first, so the file passes for UTF-8.
    let rows: String = (0..100_000).map(|row| format!("G{row}\t0\t0\t7\n")).collect();
    let reading = read(&[("table.tsv", ending_in(&[rows.as_bytes(), b"Zo\xE9\t1\t2\t3"].concat()))]);
    let note = &reading.overview.parts[0].notes[0];
    assert!(note.warning && note.text.contains("in: Zo\u{FFFD}. Save the file as UTF-8"), "{note:?}");
}
