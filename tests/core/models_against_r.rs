//! The command's models against the outputs of their R packages on two simulated studies.
//! `tests/fixtures/r/README.md` tells how those outputs were made.

use std::collections::BTreeMap;

use crate::support::{fixtures, hlebox, number, rows};

/// A simulated study, and the options that give its design.
struct Study {
    name: &'static str,
    design: &'static str,
}

const TWO_GROUPS: Study = Study { name: "two-groups", design: "--group group --reference control" };

const THREE_GROUPS: Study = Study {
    name: "three-groups",
    design: "--group group --reference control --covariate age --covariate site",
};

/// A table of results, by feature and test group, and then by column.
struct Results(BTreeMap<(String, String), BTreeMap<String, String>>);

/// The place of one number in a table of results.
#[derive(Debug)]
struct Cell<'a> {
    row: &'a (String, String),
    column: &'a str,
}

impl Results {
    /// Reads the rows that were tested. R leaves out the others, such as structural zeros.
    fn parse(tsv: &str) -> Self {
        let mut table = BTreeMap::new();
        for mut row in rows(tsv).into_iter().filter(|row| row["p"] != "NA") {
            let feature = row.remove("feature").expect("a column of features");
            let test = row.remove("test").expect("a column of test groups");
            assert!(table.insert((feature, test), row).is_none(), "a row is repeated");
        }
        assert!(!table.is_empty(), "no feature was tested");
        Self(table)
    }

    fn from_r(study: &Study, case: &str) -> Self {
        let path = fixtures("r/expected").join(format!("{}.{case}.tsv", study.name));
        Self::parse(&std::fs::read_to_string(path).unwrap())
    }

    fn from_command(study: &Study, options: &str) -> Self {
        let Study { name, design } = study;
        let words = format!("analyze {name}.counts.tsv {name}.samples.tsv {design} {options}");
        let outcome = hlebox(&fixtures("r"), &words);
        assert!(outcome.succeeded, "{words}: {}", outcome.notes);
        Self::parse(&outcome.output)
    }

    fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.0.iter().flat_map(|(row, columns)| columns.keys().map(move |column| Cell { row, column }))
    }

    /// Panics if the column is missing, so that no comparison is skipped.
    fn value(&self, cell: &Cell) -> f64 {
        let text = self.0[cell.row].get(cell.column);
        number(text.unwrap_or_else(|| panic!("the column {} is missing", cell.column)))
    }

    fn assert_tests_the_same_features_as(&self, other: &Self, case: &str) {
        assert_eq!(Vec::from_iter(self.0.keys()), Vec::from_iter(other.0.keys()), "{case}");
    }
}

/// Compares every number that R gave. `tolerance` takes a statistic's name and R's value.
fn assert_matches_r(study: &Study, case: &str, options: &str, tolerance: fn(&str, f64) -> f64) {
    let label = format!("{}, {case}", study.name);
    let ours = Results::from_command(study, options);
    let theirs = Results::from_r(study, case);
    ours.assert_tests_the_same_features_as(&theirs, &label);
    for cell in theirs.cells() {
        let found = ours.value(&cell);
        let expected = theirs.value(&cell);
        // The column of a covariate, such as `p_age`, has the tolerance of its statistic.
        let statistic = cell.column.split('_').next().unwrap();
        let is_close = (found - expected).abs() <= tolerance(statistic, expected);
        let is_undefined_in_both = found.is_nan() && expected.is_nan();
        assert!(is_close || is_undefined_in_both, "{label}, {cell:?}: {found}, but R has {expected}");
    }
}

/// The bias comes from a numerical search that R stops at a relative step of 1e-6, and another
/// minimiser may stop elsewhere. W and the p-values magnify that difference.
fn ancombc2_tolerance(statistic: &str, expected: f64) -> f64 {
    match statistic {
        "W" => 1e-5,
        "p" | "q" => f64::min(1e-5, 1e-4 * expected),
        _ => 1e-6,
    }
}

fn assert_ancombc2_matches_r(study: &Study, case: &str, options: &str) {
    let options = format!("--method ancombc2 --min-prevalence 0.1 --confidence 0.95 {options}");
    assert_matches_r(study, &format!("ancombc2-{case}"), &options, ancombc2_tolerance);
}

#[test]
fn ancombc2_matches_r_under_both_sensitivity_rules() {
    for study in [TWO_GROUPS, THREE_GROUPS] {
        for rule in ["replace", "refit"] {
            let options = format!("--sensitivity {rule} --structural-zeros off --adjust holm");
            assert_ancombc2_matches_r(&study, rule, &options);
        }
    }
}

#[test]
fn ancombc2_matches_r_with_structural_zeros() {
    for study in [TWO_GROUPS, THREE_GROUPS] {
        let absent = "--sensitivity replace --structural-zeros absent --adjust holm";
        assert_ancombc2_matches_r(&study, "absent", absent);
        let bound = "--sensitivity refit --structural-zeros bound --adjust bh";
        assert_ancombc2_matches_r(&study, "bound", bound);
    }
}

#[test]
fn ancombc2_matches_r_at_a_higher_rank() {
    for rule in ["replace", "refit"] {
        let options = format!(
            "two-groups.taxonomy.tsv --rank genus --sensitivity {rule} --structural-zeros off --adjust holm"
        );
        assert_ancombc2_matches_r(&TWO_GROUPS, &format!("genus-{rule}"), &options);
    }
}

/// The search for the mode stops at a relative step of 1.5e-8. All else is exact arithmetic.
fn linda_tolerance(statistic: &str, expected: f64) -> f64 {
    match statistic {
        "p" | "q" => f64::min(1e-7, 1e-6 * expected),
        _ => 1e-7 + 1e-10 * expected.abs(),
    }
}

#[test]
fn linda_matches_r_for_each_treatment_of_zeros() {
    for study in [TWO_GROUPS, THREE_GROUPS] {
        for (case, zeros) in [("pseudo", "pseudo"), ("impute", "impute"), ("winsorise", "pseudo --winsorise")]
        {
            let options = format!("--method linda --min-prevalence 0.1 --adjust bh --zeros {zeros}");
            assert_matches_r(&study, &format!("linda-{case}"), &options, linda_tolerance);
        }
    }
}

#[test]
fn adaptive_linda_imputes_only_where_depth_differs_between_the_groups() {
    let options = "--method linda --min-prevalence 0.1 --adjust bh --zeros adaptive";
    assert_matches_r(&TWO_GROUPS, "linda-pseudo", options, linda_tolerance);
    assert_matches_r(&THREE_GROUPS, "linda-impute", options, linda_tolerance);
}

/// The number of runs that `generate.R` summarises, and that the command makes to match.
const ALDEX2_RUNS: u32 = 16;

/// R and hlebox draw different random numbers, so each statistic's mean over the runs must agree
/// within five standard errors of the difference. A further 0.005 covers the adjusted p-values that
/// are 1 in nearly every instance, whose spread so few runs underestimate.
fn assert_aldex2_matches_r(study: &Study, case: &str, options: &str) {
    let label = format!("{}, {case}", study.name);
    let means_in_r = Results::from_r(study, &format!("aldex2-{case}.mean"));
    let deviations_in_r = Results::from_r(study, &format!("aldex2-{case}.sd"));
    let options = format!("--method aldex2 --min-prevalence 0 --instances 128 {options}");
    let runs: Vec<Results> = (1..=ALDEX2_RUNS)
        .map(|seed| Results::from_command(study, &format!("{options} --seed {seed}")))
        .collect();
    for run in &runs {
        run.assert_tests_the_same_features_as(&means_in_r, &label);
    }

    let count = f64::from(ALDEX2_RUNS);
    for cell in means_in_r.cells() {
        let values: Vec<f64> = runs.iter().map(|run| run.value(&cell)).collect();
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let variance_in_r = deviations_in_r.value(&cell).powi(2);
        let tolerance = 5.0 * ((variance + variance_in_r) / count).sqrt() + 0.005;
        let expected = means_in_r.value(&cell);
        assert!(
            (mean - expected).abs() <= tolerance,
            "{label}, {cell:?}: {mean}, but R has {expected} ± {tolerance}"
        );
    }
}

#[test]
fn aldex2_matches_r_for_two_groups_on_each_scale() {
    assert_aldex2_matches_r(&TWO_GROUPS, "clr", "--adjust bh --gamma 0");
    assert_aldex2_matches_r(&TWO_GROUPS, "gamma", "--adjust bh --gamma 0.5");
    assert_aldex2_matches_r(&TWO_GROUPS, "load", "--adjust bh --load load --gamma 0.3");
}

#[test]
fn aldex2_matches_r_for_a_linear_model() {
    assert_aldex2_matches_r(&THREE_GROUPS, "clr", "--adjust holm --gamma 0");
    assert_aldex2_matches_r(&THREE_GROUPS, "gamma", "--adjust holm --gamma 0.5");
}
