//! The simulations, against the distribution's formulas and the paper's figures.

use hlebox::numeric::random::{Purpose, stream};
use hlebox::numeric::vector::{mean, variance};
use hlebox::simulate::draws::NegativeBinomial;

use crate::support::{Row, fixtures, hlebox, number, rows};

fn simulate(words: &str) -> Vec<Row> {
    let outcome = hlebox(&fixtures("scipy"), &format!("simulate {words}"));
    assert!(outcome.succeeded, "{}", outcome.notes);
    rows(&outcome.output)
}

fn cell(rows: &[Row], rule: &str, column: &str) -> f64 {
    number(&rows.iter().find(|row| row["rule"] == rule && row["alpha"] == "0.05").unwrap()[column])
}

#[test]
fn draws_have_the_negative_binomial_mean_and_variance_at_any_probability() {
    let random = &mut stream(1, Purpose::Simulation, 0);
    for (successes, probability) in
        [(1.0, 0.5), (9.0, 0.05), (3.0, 0.01), (2.0, 0.98), (9.0, 1e-9), (4.0, 1.2e-16)]
    {
        let draws: Vec<f64> =
            (0..2000).flat_map(|_| NegativeBinomial { successes, probability }.sample(25, random)).collect();
        let centre = successes * (1.0 - probability) / probability;
        assert!(
            (mean(&draws) - centre).abs() < 4.0 * (centre / probability / 50_000.0).sqrt(),
            "{probability}"
        );
        assert!((variance(&draws) / (centre / probability) - 1.0).abs() < 0.1, "{probability}");
    }
    assert_eq!(NegativeBinomial { successes: 9.0, probability: 1.0 }.sample(3, random), [0.0; 3]);
}

#[test]
fn a_small_table_1_agrees_with_the_paper_on_any_threads() {
    let found = simulate("null --n 25,50 --features 9000 --threads 1");
    assert_eq!(found, simulate("null --n 25,50 --features 9000 --threads 3"));
    let gaps: Vec<f64> =
        found.iter().map(|row| number(&row["errors_from_paper"])).filter(|gap| !gap.is_nan()).collect();
    assert!(gaps.len() == 60 && gaps.iter().all(|gap| gap.abs() <= 4.0), "{gaps:?}");
    assert!(cell(&found, "mwu_bh", "false_positives") <= 1.0);
}

#[test]
fn a_small_table_2_agrees_with_the_paper_and_whole_counts_halve_the_lead() {
    let [constant, whole] = ["", " --whole-counts"]
        .map(|kind| simulate(&format!("markers --n 100 --shift 0.15 --runs 25{kind}")));
    for rule in ["hle", "mwu", "mood"] {
        let [ours, low, high] =
            ["f1_median", "paper_q1", "paper_q3"].map(|column| cell(&constant, rule, column));
        assert!(low <= ours && ours <= high, "{rule}: {ours}");
    }
    assert!(cell(&whole, "hle", "f1_median") < 0.7 * cell(&constant, "hle", "f1_median"));
}

#[test]
fn power_is_the_level_with_no_change_and_grows_with_size() {
    let run = |words: &str| simulate(&format!("power model.tsv model.samples.tsv --runs 60 {words}"));
    assert!((2.0..8.0).contains(&cell(&run("--fold 1 --n 20"), "mwu", "power")));
    let [small, large] = ["5", "20"].map(|size| cell(&run(&format!("--fold 4 --n {size}")), "hle", "power"));
    assert!(small + 20.0 < large && large > 60.0, "{small}, {large}");
}

#[test]
fn requests_out_of_reach_are_refused() {
    for (words, reason) in [
        ("power model.tsv model.samples.tsv --n 21", "at most 20"),
        ("markers --shift 15", "such as 0.25"),
        ("null --n 1", "from 2 to 10,000"),
    ] {
        assert!(hlebox(&fixtures("scipy"), &format!("simulate {words}")).notes.contains(reason), "{words}");
    }
}
