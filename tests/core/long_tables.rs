//! Past its first rows, a table takes a short cut through plain numbers and is decoded as it comes.

use proptest::prelude::*;

use crate::support::{read, seeded, study};

const ROWS: usize = 500;

fn cell() -> impl Strategy<Value = String> {
    prop_oneof![
        12 => Just("0".to_owned()),
        4 => Just("0.0".to_owned()),
        4 => "[0-9]{1,9}",
        2 => "[0-9]{1,3}\\.[0-9]{1,18}(e-0[0-9])?",
        1 => "( 5|\"12\"|00|\\+3)",
    ]
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn every_spelling_gives_the_number_that_the_standard_library_reads(
        rows in prop::collection::vec(prop::collection::vec(cell(), 9), ROWS),
        delimiter in "[,;\t]",
        ending in "(\n|\r\n|\r)",
        has_lineage: bool,
    ) {
        let line = |first: String, cells: &[String], last: &str| {
            let last = has_lineage.then(|| last.to_owned());
            [first].into_iter().chain(cells.iter().cloned()).chain(last).collect::<Vec<_>>().join(&delimiter)
        };
        let samples: Vec<String> = (0..9).map(|sample| format!("S{sample}")).collect();
        let mut lines = vec![line("#OTU ID".into(), &samples, "taxonomy")];
        let name = |row: usize| if row.is_multiple_of(3) { format!("\"F{row:03}, \"\"x\"\"\"") } else { format!("F{row:03}") };
        lines.extend(rows.iter().enumerate().map(|(row, cells)| line(name(row), cells, &format!("\"k__A;g__G{row}\""))));
        let study = study(&[("table.txt", lines.join(&ending))]);
        for (row, cells) in rows.iter().enumerate() {
            let numbers = cells.iter().map(|cell| cell.trim_matches([' ', '"']).parse::<f64>().unwrap());
            let expected: Vec<(u32, f64)> = (0..).zip(numbers).filter(|cell| cell.1 != 0.0).collect();
            prop_assert_eq!(study.table.values.cells(row).collect::<Vec<_>>(), expected);
            prop_assert_eq!(study.taxonomy.features_with_lineage(), if has_lineage { ROWS } else { 0 });
        }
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
