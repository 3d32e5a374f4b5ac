//! A methods paragraph with references, written from what an analysis really did. It names no sample or subject.

use super::cohort;
use crate::analysis::{Analysis, QUOTED_FDR, Report};
use crate::methods::{MarkerRule, Statement};
use crate::stats::adjust::Adjustment;
use crate::study::Rank;
use crate::text::{counted, grouped, percent, significant};

const BH: &str = "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to multiple testing. J R Stat Soc B 57:289-300.";
const HOLM: &str =
    "Holm S (1979). A simple sequentially rejective multiple test procedure. Scand J Stat 6:65-70.";
const AITCHISON: &str =
    "Aitchison J (1982). The statistical analysis of compositional data. J R Stat Soc B 44:139-177.";
const BIAS: &str = "McLaren MR, Willis AD, Callahan BJ (2019). Consistent and correctable bias in metagenomic sequencing experiments. eLife 8:e46923.";

/// Gives the paragraph, a blank line, and the references.
pub fn methods_text(analysis: &Analysis) -> String {
    let reports = || analysis.reports.iter();
    let first = &analysis.reports[0];
    let mut text = Paragraph::default();
    text.say(format!(
        "Differential abundance was analysed with hlebox {} (random seed {}).",
        env!("CARGO_PKG_VERSION"),
        first.spec.seed
    ));
    reports().flat_map(|report| report.removal_statements()).for_each(|sentence| text.say(sentence));
    reports().for_each(|report| text.samples(report));
    text.features(analysis);
    reports().for_each(|report| text.values(report));
    reports().flat_map(|report| &report.account.statements).for_each(|statement| text.state(statement));
    text.rule(first);
    reports().filter_map(|report| report.out_of_reach()).for_each(|sentence| text.say(sentence));
    reports()
        .flat_map(|report| report.typical_statements(&scope(report)))
        .for_each(|sentence| text.say(sentence));

    let references: Vec<String> = text
        .references
        .iter()
        .zip(1..)
        .map(|(reference, number)| format!("[{number}] {reference}"))
        .collect();
    format!("{}\n\n{}\n", text.sentences.join(" "), references.join("\n"))
}

#[derive(Default)]
struct Paragraph {
    sentences: Vec<String>,
    references: Vec<&'static str>,
}

/// Names a report's contrast, where the analysis has several.
fn scope(report: &Report) -> String {
    let contrast = &report.prepared.contrast;
    if report.contrasts > 1 {
        format!(" for {} against {}", contrast.test, contrast.reference)
    } else {
        String::new()
    }
}

impl Paragraph {
    /// What holds for several contrasts is said once.
    fn say(&mut self, sentence: String) {
        if !self.sentences.contains(&sentence) {
            self.sentences.push(sentence);
        }
    }

    fn cite(&mut self, reference: &'static str) -> String {
        let known = self.references.iter().position(|own| *own == reference);
        self.references.extend(known.is_none().then_some(reference));
        format!("[{}]", known.map_or(self.references.len(), |place| place + 1))
    }

    fn state(&mut self, statement: &Statement) {
        let mut sentence = statement.text.clone();
        for reference in &statement.references {
            sentence = sentence.replacen("[]", &self.cite(reference), 1);
        }
        self.say(sentence);
    }

    fn samples(&mut self, report: &Report) {
        let cohort = &report.prepared.cohort;
        cohort::statements(cohort).for_each(|sentence| self.say(sentence));
        let by_reason = cohort::left_out(cohort).into_iter();
        let lost: Vec<String> = by_reason
            .map(|(reason, samples)| format!("that {reason} (n = {})", grouped(samples.len())))
            .collect();
        let lost = if lost.is_empty() {
            String::new()
        } else {
            format!(", leaving out samples {}", lost.join(", and "))
        };
        self.say(format!("We compared {}{lost}.", report.design()));
        self.say(report.depth_statement(&scope(report)));
    }

    fn features(&mut self, analysis: &Analysis) {
        let first = &analysis.reports[0];
        let preparation = &first.spec.preparation;
        let ranks = first.counts_by_rank().into_iter().filter(|count| count.rank != Rank::Feature);
        let ranks: Vec<&str> = ranks.map(|count| count.rank.name()).collect();
        let ranks = if ranks.is_empty() { String::new() } else { format!(" ({})", ranks.join(", ")) };
        let present = match first.is_signed() {
            true => String::new(),
            false => {
                format!(" present in at least {} of the samples", percent(preparation.min_prevalence, 3))
            }
        };
        let unclassified = if preparation.drop_unclassified { ", excluding unclassified ones" } else { "" };
        let tested = |report: &Report| {
            let tested = report.findings.tested();
            match report.features().len() {
                passed if passed > tested => {
                    format!("{} of the {}{}", grouped(tested), counted(passed, "feature"), scope(report))
                }
                _ => format!("{}{}", counted(tested, "feature"), scope(report)),
            }
        };
        let each: Vec<String> = analysis.reports.iter().map(|report| tested(report)).collect();
        self.say(format!(
            "Features{ranks}{present} were kept{unclassified}, and we tested {}.",
            each.join("; ")
        ));
    }

    fn values(&mut self, report: &Report) {
        if report.prepared.calibrated.is_some() {
            let bias = self.cite(BIAS);
            self.say(format!("Values were divided by taxon-specific measurement efficiencies {bias}."));
        }
        if let Some(sentence) = report.log_ratio_sentence() {
            let aitchison = self.cite(AITCHISON);
            self.say(format!("{} {aitchison}.", sentence.trim_end_matches('.')));
        } else if !report.prepared.is_raw {
            self.say(format!("Each feature was measured by its {}.", report.value_title()));
        }
    }

    fn rule(&mut self, report: &Report) {
        match report.findings.rule {
            MarkerRule::Shuffled { rate } => {
                let family = if report.contrasts > 1 { ", taken over all contrasts," } else { "" };
                self.say(format!(
                    "A feature was a marker if its false discovery rate{family} was at most {}.",
                    percent(rate, 6)
                ));
            }
            MarkerRule::Interval { .. } => {
                let bh = self.cite(BH);
                let shuffles =
                    report.chance().map(|chance| format!("{} ", chance.shuffles)).unwrap_or_default();
                self.say(format!(
                    "A feature was a marker if its {} interval excluded zero. This rule does not control the false discovery rate, so we also counted the markers under {shuffles}permutations of the labels, and those that hold at a {} false discovery rate {bh}{}.",
                    report.level(),
                    percent(QUOTED_FDR, 2),
                    if report.contrasts > 1 { " over all contrasts" } else { "" }
                ));
            }
            MarkerRule::PValue { alpha, adjustment } => {
                let p = match adjustment {
                    Adjustment::None => "an unadjusted p-value".to_owned(),
                    Adjustment::Bh => format!("a Benjamini-Hochberg adjusted p-value {}", self.cite(BH)),
                    Adjustment::Holm => format!("a Holm-adjusted p-value {}", self.cite(HOLM)),
                };
                let check =
                    if report.checks_sensitivity() { " and passed the sensitivity check" } else { "" };
                self.say(format!("A marker had {p} of at most {}{check}.", significant(alpha, 3)));
            }
        }
    }
}
