//! The page's example: a made-up study of cases and their housemates. Only the taxon names are real.

use std::fmt::Write;

use rand::RngExt;
use rand_distr::{Distribution, Poisson, StandardNormal};

use crate::numeric::random::{Purpose, Stream, stream};

const HOUSEHOLDS: usize = 40;

/// A family's lineage, then each genus with its typical log abundance and its planted log2 fold change.
type Family = (&'static str, &'static [(&'static str, f64, f64)]);

const FAMILIES: [Family; 14] = [
    (
        "p__Bacillota;c__Clostridia;o__Lachnospirales;f__Lachnospiraceae",
        &[
            ("Blautia", 2.5, 0.0),
            ("Roseburia", 1.8, -1.6),
            ("Dorea", 0.8, 0.0),
            ("Coprococcus", 0.6, -1.2),
            ("Anaerostipes", 1.0, 0.0),
            ("Lachnospira", 0.5, 0.0),
            ("Hungatella", -2.0, 2.0),
        ],
    ),
    (
        "p__Bacillota;c__Clostridia;o__Oscillospirales;f__Ruminococcaceae",
        &[("Faecalibacterium", 2.6, -1.8), ("Ruminococcus", 1.5, 0.0), ("Subdoligranulum", 1.2, 0.0)],
    ),
    (
        "p__Bacillota;c__Clostridia;o__Oscillospirales;f__Oscillospiraceae",
        &[("Oscillibacter", 0.2, 0.0), ("Flavonifractor", -1.2, 1.2)],
    ),
    (
        "p__Bacillota;c__Bacilli;o__Lactobacillales;f__Streptococcaceae",
        &[("Streptococcus", 0.0, 1.5), ("Lactococcus", -2.0, 0.0)],
    ),
    (
        "p__Bacillota;c__Negativicutes;o__Veillonellales;f__Veillonellaceae",
        &[("Veillonella", -1.0, 2.2), ("Dialister", 0.3, 0.0)],
    ),
    (
        "p__Bacteroidota;c__Bacteroidia;o__Bacteroidales;f__Bacteroidaceae",
        &[("Bacteroides", 3.3, 0.0), ("Phocaeicola", 2.8, 0.0)],
    ),
    (
        "p__Bacteroidota;c__Bacteroidia;o__Bacteroidales;f__Prevotellaceae",
        &[("Prevotella", 1.6, 0.0), ("Paraprevotella", -0.6, 0.0)],
    ),
    ("p__Bacteroidota;c__Bacteroidia;o__Bacteroidales;f__Rikenellaceae", &[("Alistipes", 1.5, -0.9)]),
    ("p__Bacteroidota;c__Bacteroidia;o__Bacteroidales;f__Tannerellaceae", &[("Parabacteroides", 1.3, 0.0)]),
    (
        "p__Actinomycetota;c__Actinomycetes;o__Bifidobacteriales;f__Bifidobacteriaceae",
        &[("Bifidobacterium", 1.4, 0.0)],
    ),
    (
        "p__Actinomycetota;c__Coriobacteriia;o__Coriobacteriales;f__Coriobacteriaceae",
        &[("Collinsella", 0.6, 0.0)],
    ),
    (
        "p__Pseudomonadota;c__Gammaproteobacteria;o__Enterobacterales;f__Enterobacteriaceae",
        &[("Escherichia", -0.5, 2.8), ("Klebsiella", -2.2, 1.5)],
    ),
    (
        "p__Pseudomonadota;c__Gammaproteobacteria;o__Burkholderiales;f__Sutterellaceae",
        &[("Sutterella", -0.2, 0.0)],
    ),
    (
        "p__Verrucomicrobiota;c__Verrucomicrobiia;o__Verrucomicrobiales;f__Akkermansiaceae",
        &[("Akkermansia", 0.2, -2.2)],
    ),
];

/// How many variants each genus has.
const VARIANTS: usize = 10;

fn normal(random: &mut Stream) -> f64 {
    StandardNormal.sample(random)
}

/// Samples alternate between a control and the case of the same household.
fn is_case(sample: usize) -> bool {
    sample % 2 == 1
}

fn is_second_run(sample: usize) -> bool {
    sample >= HOUSEHOLDS
}

/// One variant's cells in each sample.
fn abundances(level: f64, log2_fold: f64, random: &mut Stream) -> Vec<f64> {
    let run_effect = 0.3 * normal(random);
    let absence = 0.45 * random.random::<f64>().powi(2);
    let households: Vec<f64> = (0..HOUSEHOLDS).map(|_| 0.8 * normal(random)).collect();
    let abundance = |sample: usize| {
        let planted = f64::from(is_case(sample)) * log2_fold * std::f64::consts::LN_2;
        let log = level
            + households[sample / 2]
            + planted
            + f64::from(is_second_run(sample)) * run_effect
            + 0.9 * normal(random);
        if random.random_bool(absence) { 0.0 } else { log.exp() }
    };
    (0..2 * HOUSEHOLDS).map(abundance).collect()
}

/// A tree that follows the families and genera, with the variants in table order.
fn tree(random: &mut Stream) -> String {
    let clade = |members: Vec<String>, length: f64| format!("({}):{length}", members.join(","));
    let mut tips = (1..).map(|number| format!("ASV{number}:{:.4}", 0.002 + 0.02 * random.random::<f64>()));
    let mut family = |(_, genera): Family| {
        clade(genera.iter().map(|_| clade(tips.by_ref().take(VARIANTS).collect(), 0.06)).collect(), 0.2)
    };
    clade(FAMILIES.map(&mut family).into(), 0.0) + ";\n"
}

/// The example's files, by name, the same on every call.
pub fn files() -> Vec<(&'static str, String)> {
    let random = &mut stream(1, Purpose::Example, 0);
    let mut variants: Vec<(String, Vec<f64>)> = Vec::new();
    for (family, genera) in FAMILIES {
        for &(genus, level, log2_fold) in genera {
            for variant in 0..VARIANTS {
                let own_fold =
                    if random.random_bool(0.7) { log2_fold * (1.0 + 0.25 * normal(random)) } else { 0.0 };
                let cells = abundances(level - 0.55 * variant as f64, own_fold, random);
                variants.push((format!("k__Bacteria;{family};g__{genus}"), cells));
            }
        }
    }
    let samples = 0..2 * HOUSEHOLDS;
    let loads: Vec<f64> =
        samples.clone().map(|sample| variants.iter().map(|(_, cells)| cells[sample]).sum()).collect();
    let depths: Vec<f64> = samples.clone().map(|_| 30_000.0 * (0.3 * normal(random)).exp()).collect();

    let mut table = "#OTU ID".to_owned();
    let mut metadata = "Sample\tGroup\tHousehold\tRun\tLoad\n".to_owned();
    for sample in samples.clone() {
        let group = if is_case(sample) { "Case" } else { "Control" };
        let run = 1 + usize::from(is_second_run(sample));
        let _ = write!(table, "\tS{:02}", sample + 1);
        let _ = writeln!(
            metadata,
            "S{:02}\t{group}\tH{:02}\tRun {run}\t{:.3e}",
            sample + 1,
            sample / 2 + 1,
            loads[sample] * 1e8
        );
    }
    table += "\ttaxonomy\n";
    for (index, (lineage, cells)) in variants.iter().enumerate() {
        let _ = write!(table, "ASV{}", index + 1);
        for sample in samples.clone() {
            let reads = Poisson::new(depths[sample] * cells[sample] / loads[sample])
                .map_or(0.0, |reads| reads.sample(random));
            let _ = write!(table, "\t{reads}");
        }
        let _ = writeln!(table, "\t{lineage}");
    }
    vec![
        ("simulated-counts.tsv", table),
        ("simulated-samples.tsv", metadata),
        ("simulated-tree.nwk", tree(random)),
    ]
}
