//! The models against the outputs of their R packages on public data, which are not ours to ship.
//! `models_against_r.rs` holds the comparisons that run in any clone.

use hlebox::design::{Variable, VariableRole};
use hlebox::methods::aldex2::Tests;
use hlebox::methods::linear::ModelMatrix;
use hlebox::numeric::vector::{mean, variance};
use hlebox::stats::adjust::Adjustment;

use crate::public_data::data;
use crate::support::{Row, cells, hlebox, number, rows};

fn expected(path: &str) -> Vec<Row> {
    let table = rows(&std::fs::read_to_string(data("expected/models").join(path)).unwrap());
    assert!(!table.is_empty(), "{path} has no rows");
    table
}

fn analyze(input: &str, words: &str) -> Vec<Row> {
    let files = match input {
        "ibd_mixed" => "ibd_mixed_meta.tsv --reference HR --joint-ranks".to_owned(),
        _ if input.starts_with("ibd") => format!("{input}_meta.tsv --reference HR"),
        _ => "synthetic_meta.tsv".to_owned(),
    };
    let outcome =
        hlebox(&data("expected/models/inputs"), &format!("analyze {input}_counts.tsv {files} {words}"));
    assert!(outcome.succeeded, "{}", outcome.notes);
    rows(&outcome.output)
}

/// R gives every statistic for every term. For a covariate, the command writes only these four.
fn is_reported(term: &str, column: &str) -> bool {
    term != "covariate" || ["lfc", "se", "p", "q"].contains(&column)
}

/// Our value for a feature and one of R's terms. A covariate's columns end in its name.
/// Panics if the column is missing, so that no comparison is skipped.
fn found(ours: &[Row], feature: &str, term: &str, column: &str) -> f64 {
    let row = ours
        .iter()
        .find(|row| row["feature"] == feature && (term == "covariate" || term.ends_with(&row["test"])))
        .unwrap();
    let column = if term == "covariate" { format!("{column}_covariate") } else { column.to_owned() };
    number(row.get(&column).unwrap_or_else(|| panic!("the column {column} is missing")))
}

fn assert_close(ours: &[Row], theirs: &[Row], columns: &[(&str, &str, f64)]) {
    for row in theirs.iter().filter(|row| row["term"] != "(Intercept)") {
        for &(own, column, tolerance) in columns.iter().filter(|(own, ..)| is_reported(&row["term"], own)) {
            let value = found(ours, &row["feature"], &row["term"], own);
            // R gives a failed fit 999 degrees of freedom.
            let wanted = if row[column] == "999" { f64::NAN } else { number(&row[column]) };
            let tolerance = if own == "p" { tolerance.min(1e-4 * wanted) } else { tolerance };
            assert!(
                (value - wanted).abs() <= tolerance || (value.is_nan() && wanted.is_nan()),
                "{own} is {value} for {row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn ancombc2_matches_every_case() {
    for (case, input, options, tested) in [
        ("ibd_mixed", "ibd_mixed", "--structural-zeros off", 343),
        ("ibd_genus", "ibd_genus", "--structural-zeros off", 208),
        ("ibd_genus_small", "ibd_genus_small", "--structural-zeros off", 202),
        ("synthetic", "synthetic", "--covariate covariate --structural-zeros off", 41),
        ("synthetic_edge", "synthetic_edge", "--covariate covariate --structural-zeros off", 44),
        ("synthetic_struc_zero", "synthetic", "--covariate covariate --structural-zeros absent", 38),
        ("synthetic_struc_zero_neg_lb", "synthetic", "--covariate covariate --structural-zeros bound", 34),
    ] {
        let run = |sensitivity: &str, adjust: &str| {
            analyze(
                input,
                &format!("--method ancombc2 {options} --sensitivity {sensitivity} --adjust {adjust}"),
            )
        };
        let ours = run("replace", "holm");
        let theirs = expected(&format!("ancombc2/{case}/results.tsv"));
        assert_eq!(
            ours.iter().filter(|row| row["test"] == ours[0]["test"] && row["p"] != "NA").count(),
            tested
        );
        let columns = [
            ("lfc", 1e-6),
            ("se", 1e-6),
            ("W", 1e-5),
            ("p", 1e-5),
            ("q", 1e-5),
            ("df", 0.0),
            ("ss_score", 1e-15),
            ("passed_ss", 0.0),
        ];
        assert_close(&ours, &theirs, &columns.map(|(column, tolerance)| (column, column, tolerance)));
        assert_close(&run("replace", "bh"), &theirs, &[("q", "q_bh", 1e-5)]);
        if case == input && ["ibd_mixed", "ibd_genus", "synthetic"].contains(&case) {
            let refits = expected(&format!("ancombc2/{case}/pseudo_count_refits.tsv"));
            assert_close(&run("refit", "holm"), &refits, &[("passed_ss", "passed_holm", 0.0)]);
            assert_close(&run("refit", "bh"), &refits, &[("passed_ss", "passed_bh", 0.0)]);
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn linda_matches_every_case() {
    for (input, terms) in [("ibd_genus", ""), ("synthetic", " --covariate covariate")] {
        for (case, options) in [
            ("default", "adaptive"),
            ("pseudo", "pseudo"),
            ("imputed", "impute"),
            ("winsor", "pseudo --winsorise"),
        ] {
            let ours = analyze(
                input,
                &format!("--method linda --min-prevalence 0 --adjust bh --zeros {options}{terms}"),
            );
            let columns =
                ["lfc", "se", "stat", "df", "p", "q", "base_mean"].map(|column| (column, column, 1e-7));
            assert_close(&ours, &expected(&format!("linda/{input}_{case}/results.tsv")), &columns);
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn aldex2_tests_match_on_given_instances() {
    for (case, metadata) in [
        ("fixed_synthetic_AB", "synthetic"),
        ("fixed_ibd", "ibd_genus"),
        ("fixed_synthetic_glm", "synthetic"),
    ] {
        let (instances, theirs) = (
            expected(&format!("aldex2/{case}/instances.tsv")),
            expected(&format!("aldex2/{case}/results.tsv")),
        );
        let mut samples = expected(&format!("inputs/{metadata}_meta.tsv"));
        samples.retain(|row| instances[0].contains_key(&row["sample"]));
        let groups: Vec<String> =
            samples.iter().map(|row| row.get("group").unwrap_or_else(|| &row["Group"]).clone()).collect();
        let levels: Vec<String> =
            groups.iter().cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
        let values = groups.iter().map(|group| levels.binary_search(group).unwrap() as f64).collect();
        let mut variables =
            vec![Variable { name: "group".into(), role: VariableRole::Group, levels, values }];
        if case.ends_with("glm") {
            let values = samples.iter().map(|row| number(&row["covariate"])).collect();
            variables.push(Variable {
                name: "covariate".into(),
                role: VariableRole::Covariate,
                levels: Vec::new(),
                values,
            });
        }
        let matrix = ModelMatrix::new(&variables, false).unwrap();
        let mut tests = Tests::new(&matrix);
        for feature in &theirs {
            let own = instances.iter().filter(|row| row["feature"] == feature["feature"]);
            tests.add(
                &own.flat_map(|row| samples.iter().map(|sample| number(&row[&sample["sample"]])))
                    .collect::<Vec<_>>(),
            );
        }
        let estimates_by_term = tests.finish();
        assert_eq!(estimates_by_term.len(), if matrix.is_two_groups() { 1 } else { 3 });
        for (estimates, term) in estimates_by_term.iter().zip(["groupB", "groupC", "covariate"]) {
            assert_eq!(estimates.len(), theirs.len());
            for (ours, row) in estimates.iter().zip(&theirs) {
                let (values, columns) = if matrix.is_two_groups() {
                    (ours.further.clone(), ["we.ep", "we.eBH", "wi.ep", "wi.eBH"].map(str::to_owned).to_vec())
                } else {
                    (
                        vec![
                            ours.lfc,
                            ours.se,
                            ours.further[0],
                            ours.p_values[Adjustment::None],
                            ours.p_values[Adjustment::Holm],
                        ],
                        ["est", "se", "t", "p", "q"].map(|end| format!("{term}.{end}")).to_vec(),
                    )
                };
                assert!(values.len() >= columns.len(), "a statistic of {columns:?} is missing");
                values.iter().zip(columns).for_each(|(value, column)| {
                    assert!((value - number(&row[&column])).abs() < 1e-9, "{column} is {value} for {row:?}")
                });
            }
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn aldex2_matches_within_monte_carlo_error() {
    let folder = tempfile::tempdir().unwrap();
    let loads: String =
        (1..=20).map(|sample| format!("S{sample:02}\t{}\n", if sample > 10 { 2 } else { 1 })).collect();
    std::fs::write(folder.path().join("loads.tsv"), format!("sample\tload\n{loads}")).unwrap();
    let by_load = format!(
        "{} --test B --load load --gamma {}",
        folder.path().join("loads.tsv").display(),
        0.5 * std::f64::consts::LN_2
    );
    for (case, input, options, runs) in [
        ("ibd_genus_clr", "ibd_genus", "--gamma 0", 12),
        ("ibd_genus_gamma", "ibd_genus", "--gamma 0.5", 12),
        ("synthetic_AB_clr", "synthetic", "--test B --gamma 0", 20),
        ("synthetic_AB_gamma", "synthetic", "--test B --gamma 0.5", 20),
        ("synthetic_AB_scale_matrix", "synthetic", &by_load, 20),
        ("synthetic_glm_gamma", "synthetic", "--covariate covariate --gamma 0.5", 12),
    ] {
        let ours: Vec<_> = (1..=runs)
            .map(|seed| {
                analyze(input, &format!("--method aldex2 --min-prevalence 0 --seed {seed} {options}"))
            })
            .collect();
        for row in expected(&format!("aldex2/{case}/summary.tsv")) {
            let (term, column) = match row["statistic"].as_str() {
                "diff.btw" => ("", "lfc"),
                "rab.win.A" | "rab.win.HR" => ("", "rab.win.reference"),
                "rab.win.B" | "rab.win.IBD" => ("", "rab.win.test"),
                statistic if case.contains("glm") => statistic
                    .split_once('.')
                    .map(|(term, end)| (term, if end == "est" { "lfc" } else { end }))
                    .unwrap(),
                statistic => ("", statistic),
            };
            let term = if term.is_empty() { &ours[0][0]["test"] } else { term };
            if !is_reported(term, column) {
                continue;
            }
            let values: Vec<f64> =
                ours.iter().map(|ours| found(ours, &row["feature"], term, column)).collect();
            let allowed =
                5.0 * ((variance(&values) + number(&row["sd"]).powi(2)) / f64::from(runs)).sqrt() + 0.005;
            assert!(
                (mean(&values) - number(&row["mean"])).abs() <= allowed,
                "{case}: {} for {row:?}",
                mean(&values)
            );
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn the_papers_table_5_is_reproduced_for_ancombc2() {
    let outcome = hlebox(
        &data("data/ibd"),
        "compare data_counts.tsv meta.tsv --preset paper --methods hle,ancombc2:none,ancombc2:holm,ancombc2:bh",
    );
    let rows = cells(&outcome.output);
    let columns =
        ["phylum", "class", "order", "family", "genus", "species", "asv", "markers", "shared_with_first"];
    for (rule, published) in [
        ("unadjusted", [3, 5, 11, 22, 34, 19, 15, 109, 86]),
        ("Holm", [2, 3, 6, 10, 15, 7, 4, 47, 38]),
        ("BH", [2, 4, 11, 18, 31, 17, 13, 96, 76]),
    ] {
        assert_eq!(
            columns.map(|column| number(rows[&*format!("ANCOM-BC2, {rule}")][column]) as u32),
            published
        );
    }
}
