//! How the HLE-CI and its options are named and described.

use super::batch::Output;
use super::{Options, Rule};
use crate::methods::{Account, Alternative, Criteria, Statement};
use crate::prepare::PreparedContrast;
use crate::setting::Setting;
use crate::study::Note;
use crate::text::{grouped, percent};

const HODGES: &str = "Hodges JL, Lehmann EL (1963). Estimates of location based on rank tests. Ann Math Stat 34:598-611.";
const HLE_CI: &str = "The Use of Confidence Intervals in Differential Abundance Analysis of Microbiome Data. Code and data: github.com/VeaLi/hle-ci-for-microbial-daa.";
const JIANG: &str = "Jiang L, et al. (2017). Discrete false-discovery rate improves identification of differentially abundant microbes. mSystems 2:e00092-17.";
const NEWCOMBE: &str = "Newcombe RG (1998). Interval estimation for the difference between independent proportions: comparison of eleven methods. Stat Med 17:873-890.";

pub(super) fn settings() -> Vec<Setting<Options>> {
    let rules = [(Rule::Fdr, "fdr", "False discovery rate"), (Rule::Interval, "interval", "Interval excludes zero")];
    let rule = "What makes a marker: a false discovery rate held by shuffled labels, or the paper's rule that the interval excludes zero";
    vec![
        Setting::<Options>::choice("rule", rule, &rules, |options| &mut options.rule).labelled("A marker needs"),
        Setting::<Options>::number("fdr", "The false discovery rate", 0.0001..=0.5, |options| &mut options.fdr)
            .labelled("False discovery rate")
            .only_if(|options| options.rule == Rule::Fdr),
    ]
}

pub(super) fn rule_label(options: &Options) -> Option<String> {
    (options.rule == Rule::Fdr).then(|| format!("{} FDR by shuffles", percent(options.fdr, 6)))
}

pub(super) fn account(contrast: &PreparedContrast, contrasts: usize, output: &Output, options: &Options, criteria: Criteria) -> Account {
    let level = percent(criteria.confidence, 8);
    let differences = if output.weighs_subjects {
        "all differences between the groups' samples, with each subject weighing the same"
    } else if contrast.layout.is_paired() {
        "the Walsh averages of the within-pair differences"
    } else if contrast.layout.is_plain() {
        "all differences between the groups"
    } else {
        "all differences between the groups within strata"
    };
    let estimate = format!(
        "For each feature we estimated the Hodges-Lehmann shift, the median of {differences} [], with its {level} confidence interval (HLE-CI; normal approximation, no correction for ties) []."
    );
    let mut account = Account {
        intervals: format!("{level} intervals; an arrow runs to infinity"),
        statements: vec![Statement::new(estimate, &[HODGES, HLE_CI])],
        alternative: Some(match options.rule {
            Rule::Fdr => Alternative { label: "Use the paper's rule", setting: "rule", word: "interval" },
            Rule::Interval => Alternative { label: "Control the false discovery rate", setting: "rule", word: "fdr" },
        }),
        ..Account::default()
    };
    if contrasts > 1 {
        account.notes.push(Note::info(format!("The features of all {contrasts} contrasts are judged as one family.")));
    }
    if output.weighs_subjects {
        account.notes.push(Note::info(
            "One group has more samples a subject, which alone would make the subjects' means differ. So the effects compare all samples, with each subject weighing the same, and the baseline tests are not run.",
        ));
    }
    if let Some(shuffled) = output.shuffled.as_ref().filter(|_| options.rule == Rule::Fdr) {
        let labellings = grouped(shuffled.chance.labellings());
        let shuffles = match shuffled.chance.is_exhaustive() {
            true => format!("all {labellings} ways to assign the labels"),
            false => format!("{} permutations of the labels", grouped(shuffled.chance.labellings() - 1)),
        };
        let within = if contrast.layout.is_paired() {
            " within pairs"
        } else if contrast.layout.is_plain() {
            ""
        } else {
            " within strata"
        };
        let subjects = if contrast.cohort.has_repeats() { ", moving each subject's samples together" } else { "" };
        account.notes.push(Note::info(format!("The false discovery rate is estimated from {shuffles}{within}{subjects} (seed {}).", criteria.seed)));
        account.statements.extend([
            Statement::new(
                "A feature's evidence was the strongest of four standardised comparisons: of its amount, its rank, its presence, and its rank among the samples that have it.",
                &[],
            ),
            Statement::new(
                format!("The false discovery rate was estimated from {shuffles}{within}{subjects}, for higher and lower features apart []."),
                &[JIANG],
            ),
            Statement::new(
                "A marker whose interval included zero was described by its difference in prevalence, with Newcombe's interval [], or by its fold change among the samples that have it.",
                &[NEWCOMBE],
            ),
        ]);
    }
    account
}
