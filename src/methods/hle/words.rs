//! The HLE-CI's account of itself.

use crate::methods::{Account, Criteria, Statement};
use crate::prepare::PreparedContrast;
use crate::study::Note;
use crate::text::percent;

const HODGES: &str = "Hodges JL, Lehmann EL (1963). Estimates of location based on rank tests. Ann Math Stat 34:598-611.";
const HLE_CI: &str = "The Use of Confidence Intervals in Differential Abundance Analysis of Microbiome Data. Code and data: github.com/VeaLi/hle-ci-for-microbial-daa.";

pub(super) fn account(contrast: &PreparedContrast, contrasts: usize, criteria: Criteria) -> Account {
    let level = percent(criteria.confidence, 8);
    let differences = if contrast.layout.is_paired() {
        "the Walsh averages of the within-pair differences"
    } else if contrast.layout.is_plain() {
        "all differences between the groups"
    } else {
        "all differences between the groups within strata"
    };
    let estimate = format!(
        "For each feature we estimated the Hodges-Lehmann shift, the median of {differences} [], with its {level} confidence interval (HLE-CI; normal approximation, no correction for ties) []."
    );
    let family = format!("The p-values of all {contrasts} contrasts are adjusted as one family.");
    Account {
        quantity: None,
        intervals: format!("{level} intervals; an arrow runs to infinity"),
        notes: Vec::from_iter((contrasts > 1).then(|| Note::info(family))),
        statements: vec![Statement::new(estimate, &[HODGES, HLE_CI])],
    }
}
