//! Recognises the headings that common pipelines give their rows and columns.

use crate::study::{Rank, lineage};

/// Compares ignoring case and punctuation, so `#Sample ID` is `sampleid`.
fn is_one_of(heading: &str, names: &[&str]) -> bool {
    let mut letters = [0; 32];
    let mut length = 0;
    // No name in these lists has a digit and most IDs do, so this spares most of the comparisons.
    if heading.len() > letters.len() || heading.bytes().any(|byte| byte.is_ascii_digit()) {
        return false;
    }
    for letter in heading.chars().filter(|letter| letter.is_alphanumeric()) {
        length += letter.to_ascii_lowercase().encode_utf8(&mut letters[length..]).len();
    }
    names.iter().any(|name| name.as_bytes() == &letters[..length])
}

pub fn is_sample_id(heading: &str) -> bool {
    is_one_of(
        heading,
        &["sample", "samples", "sampleid", "sampleids", "samplename", "xsampleid", "run", "specimen"],
    )
}

pub fn is_feature_id(heading: &str) -> bool {
    const NAMES: [&str; 21] = [
        "otu",
        "otus",
        "otuid",
        "xotuid",
        "asv",
        "asvs",
        "asvid",
        "zotu",
        "feature",
        "features",
        "featureid",
        "taxon",
        "taxa",
        "cladename",
        "pathway",
        "genefamily",
        "gene",
        "genome",
        "observationname",
        "classification",
        "taxonomy",
    ];
    is_one_of(heading, &NAMES)
}

pub fn is_id(heading: &str) -> bool {
    is_sample_id(heading)
        || is_feature_id(heading)
        || is_one_of(heading, &["id", "name", "index", "rownames", "rowname"])
}

/// Recognises a column that holds whole lineages.
pub fn is_lineage(heading: &str) -> bool {
    is_one_of(heading, &["taxonomy", "taxon", "taxa", "lineage", "consensuslineage", "classification", "tax"])
}

/// Returns the rank that a column holds, from the rank's name or from a number as in phyloseq's `Rank1` and QIIME's
/// `Level 1`.
pub fn rank(heading: &str) -> Option<Rank> {
    if heading.len() > 16 {
        return None;
    }
    let heading = heading.to_lowercase();
    let depth = ["rank", "level", "taxonomy", "ta"].iter().find_map(|stem| heading.strip_prefix(stem));
    match depth.and_then(|depth| depth.trim_start_matches([' ', '_', '.']).parse::<usize>().ok()) {
        Some(depth @ 1..=8) => Some(Rank::at_depth(depth - 1)),
        _ => Rank::from_name(&heading).filter(|&rank| rank < Rank::Asv),
    }
}

/// Recognises a column that describes the features. It may hold numbers, but it is not a sample.
pub fn describes_features(heading: &str) -> bool {
    const NAMES: [&str; 13] = [
        "ncbitaxid",
        "cladetaxid",
        "taxid",
        "taxonid",
        "taxonomyid",
        "taxonomylvl",
        "confidence",
        "consensus",
        "sequence",
        "length",
        "taxlevel",
        "rankid",
        "daughterlevels",
    ];
    is_lineage(heading)
        || rank(heading).is_some()
        || heading.starts_with("blast_")
        || is_one_of(heading, &NAMES)
}

/// Recognises a row or column that describes the samples. It may hold numbers, but it is not a feature.
pub fn describes_samples(heading: &str) -> bool {
    const NAMES: [&str; 25] = [
        "class",
        "subclass",
        "group",
        "condition",
        "treatment",
        "diagnosis",
        "status",
        "subject",
        "subjectid",
        "patient",
        "patientid",
        "age",
        "bmi",
        "sex",
        "gender",
        "batch",
        "plate",
        "cage",
        "day",
        "week",
        "time",
        "timepoint",
        "visit",
        "replicate",
        "weight",
    ];
    heading.starts_with("#CLASS") || is_one_of(heading, &NAMES)
}

/// Recognises a total or a mean, which would count the same reads twice if it were analysed.
pub fn is_summary(heading: &str) -> bool {
    const NAMES: [&str; 20] = [
        "total",
        "totals",
        "sum",
        "grandtotal",
        "subtotal",
        "totalreads",
        "totalcount",
        "totalcounts",
        "totalabundance",
        "rowsum",
        "rowsums",
        "colsum",
        "colsums",
        "rowtotal",
        "columntotal",
        "librarysize",
        "observationsum",
        "mean",
        "average",
        "summe",
    ];
    is_one_of(heading, &NAMES)
}

/// Recognises an empty heading, or one that R, readr or pandas makes up in its place.
pub fn is_unnamed(heading: &str) -> bool {
    matches!(heading, "" | "X" | "...1" | "Unnamed: 0" | "#" | "No" | "No." | "Nr")
}

/// Tells whether an ID looks like a feature's: a lineage, a sequence, a sequence's hash, or a name such as `OTU7`.
pub fn names_feature(id: &str) -> bool {
    let start: String = id.chars().take(6).flat_map(char::to_lowercase).collect();
    let is_sequence_or_hash =
        id.len() >= 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit() || b"GTN".contains(&byte));
    lineage::has_rank_prefix(id)
        || id.contains([';', '|'])
        || is_sequence_or_hash
        || ["otu", "asv", "zotu", "featur", "taxon", "uniref", "denovo"]
            .iter()
            .any(|stem| start.starts_with(stem))
}

/// Recognises features whose name is one plain word, which would otherwise pass for a metadata heading.
pub fn is_broad_taxon(heading: &str) -> bool {
    const NAMES: [&str; 14] = [
        "root",
        "bacteria",
        "archaea",
        "eukaryota",
        "fungi",
        "viruses",
        "other",
        "others",
        "unassigned",
        "unclassified",
        "unknown",
        "unmapped",
        "unintegrated",
        "ungrouped",
    ];
    is_one_of(heading, &NAMES)
}
