//! A methods paragraph with references, written from what an analysis really did. It names no sample or subject.

use crate::analysis::{Analysis, QUOTED_FDR, Report};
use crate::models::{Method, StructuralZeros};
use crate::numeric::text::{counted, grouped, percent, significant};
use crate::prepare::{Equalised, Scale};
use crate::stats::adjust::Adjustment;
use crate::stats::shuffle::SHUFFLES;
use crate::study::Kind;

const HODGES: &str =
    "Hodges JL, Lehmann EL (1963). Estimates of location based on rank tests. Ann Math Stat 34:598-611.";
const HLE_CI: &str = "The Use of Confidence Intervals in Differential Abundance Analysis of Microbiome Data. Code and data: github.com/VeaLi/hle-ci-for-microbial-daa.";
const BH: &str = "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to multiple testing. J R Stat Soc B 57:289-300.";
const HOLM: &str =
    "Holm S (1979). A simple sequentially rejective multiple test procedure. Scand J Stat 6:65-70.";
const AITCHISON: &str =
    "Aitchison J (1982). The statistical analysis of compositional data. J R Stat Soc B 44:139-177.";
const BIAS: &str = "McLaren MR, Willis AD, Callahan BJ (2019). Consistent and correctable bias in metagenomic sequencing experiments. eLife 8:e46923.";
const ANCOMBC2: &str = "Lin H, Peddada SD (2024). Multigroup analysis of compositions of microbiomes with covariate adjustments and repeated measures. Nat Methods 21:83-91.";
const LINDA: &str = "Zhou H, He K, Chen J, Zhang X (2022). LinDA: linear models for differential abundance analysis of microbiome compositional data. Genome Biol 23:95.";
const ALDEX2: &str = "Fernandes AD, et al. (2014). Unifying the analysis of high-throughput sequencing datasets. Microbiome 2:15.";
const SCALE: &str = "Nixon MP, Gloor GB, Silverman JD (2025). Incorporating scale uncertainty in microbiome and gene expression analysis as an extension of normalization. Genome Biol 26.";

#[derive(Default)]
struct Text {
    sentences: Vec<String>,
    references: Vec<&'static str>,
}

impl Text {
    fn say(&mut self, sentence: String) {
        if !self.sentences.contains(&sentence) {
            self.sentences.push(sentence);
        }
    }

    fn cite(&mut self, reference: &'static str) -> String {
        if !self.references.contains(&reference) {
            self.references.push(reference);
        }
        format!("[{}]", self.references.iter().position(|own| *own == reference).unwrap_or(0) + 1)
    }

    fn samples(&mut self, report: &Report) {
        let (outline, contrast) = (&report.outline, &report.outline.contrast);
        let lost: Vec<String> = outline
            .left_out
            .iter()
            .map(|lost| format!("that {} (n = {})", lost.reason, grouped(lost.samples.len())))
            .collect();
        let lost = if lost.is_empty() {
            String::new()
        } else {
            format!(", leaving out samples {}", lost.join(", and "))
        };
        self.say(format!("We compared {}{lost}.", report.design()));
        let scope = if report.contrasts > 1 {
            format!(" for {} against {}", contrast.test, contrast.reference)
        } else {
            String::new()
        };
        let reads = if outline.kind == Kind::Counts {
            "Counts"
        } else {
            "The read counts implied by the relative abundances"
        };
        self.say(match outline.equalised {
            Equalised::Rarefied { depth } => format!(
                "{reads} were rarefied without replacement to {} reads a sample{scope}.",
                grouped(depth)
            ),
            Equalised::Thinned => format!(
                "{reads} were rarefied, within each pair, to the depth of its shallower sample{scope}."
            ),
            Equalised::Floored { floor } => format!(
                "To equalise depth{scope}, relative abundances below {} were set to zero.",
                percent(floor, 2)
            ),
            Equalised::NotNeeded => format!(
                "Depth did not differ between the groups{scope} (rank test, p ≥ 0.1), and was not equalised."
            ),
            Equalised::Unequal => format!(
                "Depth differed between the groups{scope} (rank test, p < 0.1), and was not equalised."
            ),
            Equalised::NotAsked => "Depth was not equalised.".to_owned(),
        });
    }

    fn features(&mut self, report: &Report) {
        let (recipe, outline) = (&report.spec.recipe, &report.outline);
        let ranks: Vec<&str> = report
            .counts_by_rank()
            .iter()
            .map(|count| count.rank.name())
            .filter(|&rank| rank != "feature")
            .collect();
        let ranks = if ranks.is_empty() { String::new() } else { format!(" ({})", ranks.join(", ")) };
        let tested = if report.contrasts > 1 {
            "features".to_owned()
        } else {
            counted(report.results.len(), "feature")
        };
        let present = if outline.signed {
            String::new()
        } else {
            format!(" present in at least {} of the samples", percent(recipe.min_prevalence, 3))
        };
        self.say(format!(
            "We tested the {tested}{ranks}{present}{}.",
            if recipe.drop_unclassified { ", excluding unclassified ones" } else { "" }
        ));
        if outline.calibrated {
            let bias = self.cite(BIAS);
            self.say(format!("Values were divided by taxon-specific measurement efficiencies {bias}."));
        }
        outline.treatments.iter().for_each(|sentence| self.say(sentence.clone()));
    }

    fn hle(&mut self, report: &Report) {
        let ratios = if report.outline.scale.is_log_ratio() {
            format!(" {}", self.cite(AITCHISON))
        } else {
            String::new()
        };
        let (hodges, paper, bh) = (self.cite(HODGES), self.cite(HLE_CI), self.cite(BH));
        let of = if report.outline.layout.is_paired() {
            "the Walsh averages of the within-pair differences"
        } else if report.outline.layout.is_plain() {
            "all differences between the groups"
        } else {
            "all differences between the groups within strata"
        };
        self.say(format!("For each feature's {}{ratios} we estimated the Hodges-Lehmann shift, the median of {of} {hodges}.", report.value_title()));
        self.say(format!("A feature was a marker if its {} confidence interval (normal approximation, no correction for ties) excluded zero {paper}.", report.level()));
        self.say(format!(
            "This rule does not control the false discovery rate, so we also counted the markers under {SHUFFLES} permutations of the labels, and those that hold at a {} false discovery rate {bh}{}.",
            percent(QUOTED_FDR, 2),
            if report.contrasts > 1 { " over all contrasts" } else { "" }
        ));
    }

    fn model(&mut self, report: &Report, adjustment: Adjustment) {
        let (spec, name) = (&report.spec, report.spec.method.name());
        let (source, version) = match spec.method {
            Method::Linda => (LINDA, "LinDA 0.2.0"),
            Method::Aldex2 => (ALDEX2, "ALDEx2 1.38"),
            Method::Ancombc2 | Method::Hle => (ANCOMBC2, "ANCOMBC 2.8"),
        };
        let mut cited = self.cite(source);
        if spec.method == Method::Aldex2 && (spec.model.gamma > 0.0 || report.outline.scale == Scale::Load) {
            cited += &self.cite(SCALE);
        }
        self.say(format!(
            "Markers were found by {name} {cited}, reimplemented after the R package {version}."
        ));
        report
            .model
            .iter()
            .flat_map(|model| report.model_notes(model))
            .filter(|note| !note.warning)
            .for_each(|note| self.say(note.text));
        if spec.method == Method::Ancombc2 && spec.model.structural_zeros != StructuralZeros::Off {
            let bound = if spec.model.structural_zeros == StructuralZeros::Bound {
                ", or with a lower prevalence bound of zero there,"
            } else {
                ""
            };
            self.say(format!(
                "Features absent from a group{bound} were taken as structural zeros and not tested."
            ));
        }
        let p = match adjustment {
            Adjustment::None => "an unadjusted p-value".to_owned(),
            Adjustment::Bh => format!("a Benjamini-Hochberg adjusted p-value {}", self.cite(BH)),
            Adjustment::Holm => format!("a Holm-adjusted p-value {}", self.cite(HOLM)),
        };
        let check = if report.checks_sensitivity() { " and passed the sensitivity check" } else { "" };
        self.say(format!("A marker had {p} of at most {}{check}.", significant(spec.alpha(), 3)));
    }
}

/// The paragraph, a blank line, and the references.
pub fn methods(analysis: &Analysis) -> String {
    let (first, mut text) = (&analysis.reports[0], Text::default());
    text.say(format!(
        "Differential abundance was analysed with hlebox {} (random seed {}).",
        env!("CARGO_PKG_VERSION"),
        first.spec.seed
    ));
    if !first.outline.conditions.is_empty() {
        text.say(format!("Samples were restricted by {}.", first.outline.conditions.join(" and ")));
    }
    analysis.reports.iter().for_each(|report| text.samples(report));
    text.features(first);
    match &first.model {
        Some(model) => text.model(first, model.adjustment),
        None => text.hle(first),
    }
    let references: Vec<String> = text
        .references
        .iter()
        .zip(1..)
        .map(|(reference, number)| format!("[{number}] {reference}"))
        .collect();
    format!("{}\n\n{}\n", text.sentences.join(" "), references.join("\n"))
}
