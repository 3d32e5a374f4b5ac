//! What a feature's name or lineage says that it is.

use super::lineage::{self, Taxon};
use super::origin::Origin;
use super::taxonomy::is_remainder;

/// The top steps of lineages that hold no animal or plant, whatever their later steps are called.
const MICROBIAL_DOMAINS: &[&str] = &["Bacteria", "Archaea", "Viruses", "Virus"];

/// Groups of animals and land plants, as NCBI, SILVA, PR2 and UNITE name them.
#[rustfmt::skip]
const HOST_GROUPS: &[&str] = &[
    "Metazoa", "Animalia", "Chordata", "Craniata", "Vertebrata", "Mammalia", "Aves", "Actinopteri", "Actinopterygii",
    "Amphibia", "Primates", "Hominidae", "Rodentia", "Muridae", "Arthropoda", "Insecta", "Arachnida", "Mollusca",
    "Annelida", "Nematoda", "Nematozoa", "Platyhelminthes", "Cnidaria", "Porifera", "Echinodermata", "Tunicata",
    "Viridiplantae", "Plantae", "Streptophyta", "Embryophyta", "Embryophyceae", "Tracheophyta", "Anthophyta",
    "Magnoliophyta", "Magnoliopsida", "Liliopsida",
];

/// Algae are protists, though some taxonomies file them under the plants.
#[rustfmt::skip]
const ALGAE: &[&str] = &[
    "Chlorophyta", "Rhodophyta", "Glaucophyta", "Prasinodermophyta", "Zygnemophyceae", "Zygnematophyceae",
    "Klebsormidiophyceae", "Charophyceae", "Coleochaetophyceae", "Florideophyceae", "Florideophycidae",
];

/// The usual hosts, for tables that give no lineage. Each also stands for its genus.
#[rustfmt::skip]
const HOST_SPECIES: &[[&str; 2]] = &[
    ["Homo", "sapiens"], ["Mus", "musculus"], ["Rattus", "norvegicus"], ["Rattus", "rattus"], ["Sus", "scrofa"],
    ["Bos", "taurus"], ["Bos", "indicus"], ["Ovis", "aries"], ["Capra", "hircus"], ["Equus", "caballus"],
    ["Canis", "lupus"], ["Canis", "familiaris"], ["Felis", "catus"], ["Oryctolagus", "cuniculus"],
    ["Macaca", "mulatta"], ["Macaca", "fascicularis"], ["Pan", "troglodytes"], ["Gallus", "gallus"],
    ["Meleagris", "gallopavo"], ["Danio", "rerio"], ["Salmo", "salar"], ["Oncorhynchus", "mykiss"],
    ["Drosophila", "melanogaster"], ["Apis", "mellifera"], ["Aedes", "aegypti"], ["Anopheles", "gambiae"],
    ["Caenorhabditis", "elegans"], ["Arabidopsis", "thaliana"], ["Zea", "mays"], ["Oryza", "sativa"],
    ["Triticum", "aestivum"], ["Hordeum", "vulgare"], ["Glycine", "max"], ["Solanum", "lycopersicum"],
    ["Solanum", "tuberosum"], ["Vitis", "vinifera"],
];
/// These may follow a host's species. Any other third word makes it something else, as in "Mus musculus polyomavirus".
const SUBSPECIES: &[&str] = &["familiaris", "domesticus", "domestica", "sapiens", "Japonica", "Indica"];
/// These genera are ordinary words too, so they count only with their species.
const AMBIGUOUS_GENERA: &[&str] = &["Glycine", "Pan"];
/// These name the host in any table, and never a prey or a crop.
const PLAIN_HOSTS: &[&str] = &["Homo", "human", "host"];

/// Words that say that a classifier found no name.
const NO_NAME: &[&str] = &[
    "unclassified",
    "unassigned",
    "unknown",
    "unidentified",
    "unmapped",
    "unaligned",
    "assigned",
    "hit",
    "hits",
];
/// Words that add nothing to a name, such as the endings of mothur and PR2.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "no", "not", "blast", "mapped", "reads", "sequences", "taxid", "group", "sp", "ge", "fa", "or", "cl", "ph", "xx",
    "xxx",
];

/// Pieces that are common in the names of bacteria, archaea and viruses, and rare in those of animals and plants.
#[rustfmt::skip]
const MICROBIAL_STEMS: &[&str] = &[
    "bacter", "bacill", "cocc", "monas", "clostrid", "vibrio", "spir", "plasma", "myces", "archae", "methano",
    "virus", "phage", "ella", "firmicutes", "escherichia", "blautia", "roseburia", "alistipes", "akkermansia",
    "dorea", "dialister", "neisseria", "haemophilus", "rothia", "rhizobium", "burkholderia", "candidatus",
];
const FUNGAL_STEMS: &[&str] =
    &["fungi", "mycota", "mycetes", "candida", "aspergillus", "malassezia", "penicillium"];

/// What a feature that is no host, organelle or remainder tells of the kind of survey that it comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Organism {
    /// A bacterium, an archaeon or a virus.
    Microbe,
    Fungus,
    OtherEukaryote,
    /// It has a name, which could be that of anything.
    Unrecognised,
    /// It has only an ID.
    Unnamed,
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|own| own.eq_ignore_ascii_case(word))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The words that say what a taxon is. "Chloroplast_unclassified" and "Chloroplast_ASV7" have one each.
fn telling_words(name: &str) -> impl Iterator<Item = &str> {
    words(name).filter(|word| {
        word.len() > 1 && !has_digit(word) && !is_among(word, NO_NAME) && !is_among(word, FILLERS)
    })
}

/// Whether a taxon's whole name is one of these. RDP's phylum "Cyanobacteria/Chloroplast" is thus no chloroplast.
fn is_called(name: &str, list: &[&str]) -> bool {
    let mut telling = telling_words(name);
    telling.next().is_some_and(|word| is_among(word, list)) && telling.next().is_none()
}

fn has_microbial_domain(text: &str) -> bool {
    // NCBI puts "cellular organisms" first.
    lineage::taxa(text).take(2).any(|taxon| is_among(taxon.name, MICROBIAL_DOMAINS))
}

/// Where the reads of a feature come from, if its lineage or bare name says that they are not of the community.
pub(super) fn origin(text: &str) -> Option<Origin> {
    if is_remainder(text) {
        return Some(Origin::Unmapped);
    }
    let is_microbial = has_microbial_domain(text);
    // Nearly every row of a usual table ends here, without its lineage being read to the end.
    if is_microbial
        && !["hloroplast", "itochondri", "hiX", "hix", "Sinsheimer"].iter().any(|part| text.contains(part))
    {
        return None;
    }
    let has = |test: &dyn Fn(&str) -> bool| lineage::taxa(text).any(|taxon| test(taxon.name));
    if has(&|name| is_called(name, &["chloroplast", "chloroplasts"]) || name.ends_with(":plas")) {
        Some(Origin::Chloroplast)
    } else if has(&|name| is_called(name, &["mitochondria", "mitochondrion"]) || name.ends_with(":mito")) {
        Some(Origin::Mitochondrion)
    } else if has(&is_phix) {
        Some(Origin::PhiX)
    } else if is_microbial {
        None
    } else if has(&is_host) && !has(&|name| is_called(name, ALGAE)) {
        Some(Origin::Host)
    } else {
        names_no_taxon(text).then_some(Origin::Unclassified)
    }
}

fn is_phix(name: &str) -> bool {
    words(name).any(|word| is_among(word, &["phiX", "phiX174", "Phix174microvirus", "Sinsheimervirus"]))
}

fn is_host(name: &str) -> bool {
    let mut telling = telling_words(name);
    let Some(first) = telling.next() else { return false };
    let mut of_genus = HOST_SPECIES.iter().filter(|[genus, _]| genus.eq_ignore_ascii_case(first));
    match telling.next() {
        Some(second) => {
            of_genus.any(|[_, species]| species.eq_ignore_ascii_case(second))
                && telling.all(|word| is_among(word, SUBSPECIES))
        }
        None if is_among(first, HOST_GROUPS) || is_among(first, PLAIN_HOSTS) => true,
        None => of_genus.next().is_some() && !is_among(first, AMBIGUOUS_GENERA),
    }
}

/// Whether a host's name leaves no doubt that it is the host.
pub(super) fn is_plainly_host(text: &str) -> bool {
    words(text).any(|word| is_among(word, PLAIN_HOSTS))
}

/// Whether a classifier placed the reads nowhere, not even in a domain.
fn names_no_taxon(text: &str) -> bool {
    let mut taxa = lineage::taxa(text);
    let Some(Taxon { name: top, .. }) = taxa.next() else {
        // The lineage is only its root.
        return !text.is_empty();
    };
    let says_so = match top {
        // mOTUs calls its remainder so.
        "-1" => true,
        // A lone "Other" pools named taxa, whereas a whole lineage of blanks is a classifier's failure.
        "" => lineage::taxa(text).nth(1).is_some(),
        _ => !has_digit(top) && words(top).any(|word| is_among(word, NO_NAME)),
    };
    says_so && lineage::taxa(text).all(|taxon| telling_words(taxon.name).next().is_none())
}

impl Organism {
    pub(super) fn of(text: &str) -> Self {
        if has_microbial_domain(text) {
            return Self::Microbe;
        }
        let text = text.to_ascii_lowercase();
        let has_any = |stems: &[&str]| stems.iter().any(|stem| text.contains(stem));
        if has_any(FUNGAL_STEMS) && !text.contains("candidatus") {
            Self::Fungus
        } else if text.contains("eukaryot") {
            Self::OtherEukaryote
        } else if has_any(MICROBIAL_STEMS) {
            Self::Microbe
        } else if has_digit(&text) && telling_words(&text).nth(1).is_none() {
            Self::Unnamed
        } else {
            Self::Unrecognised
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_database_s_spelling_is_recognised() {
        for (text, expected) in [
            ("k__Bacteria; p__Cyanobacteria; c__Chloroplast; o__Streptophyta; f__", Origin::Chloroplast),
            ("D_0__Bacteria;D_1__Cyanobacteria;D_2__Oxyphotobacteria;D_3__Chloroplast", Origin::Chloroplast),
            ("Bacteria(100);Cyanobacteria_Chloroplast(100);Chloroplast(99);", Origin::Chloroplast),
            ("Eukaryota:plas;Archaeplastida:plas", Origin::Chloroplast),
            ("Chloroplast_ge", Origin::Chloroplast),
            ("k__Bacteria; o__Rickettsiales; f__mitochondria; g__Zea", Origin::Mitochondrion),
            ("d__Bacteria;p__Pseudomonadota;o__Rickettsiales;f__Mitochondria", Origin::Mitochondrion),
            ("d__Viruses|f__Microviridae|s__Escherichia_virus_phiX174", Origin::PhiX),
            ("PhiX", Origin::PhiX),
            ("Homo sapiens (taxid 9606)", Origin::Host),
            ("s__Mus_musculus", Origin::Host),
            ("Canis lupus familiaris", Origin::Host),
            ("d__Eukaryota;p__Vertebrata;c__Mammalia", Origin::Host),
            ("k__Viridiplantae;p__Anthophyta", Origin::Host),
            ("UNCLASSIFIED", Origin::Unclassified),
            ("Unassigned;__;__", Origin::Unclassified),
            ("unknown;unknown_unclassified;", Origin::Unclassified),
            ("k__NA;p__NA", Origin::Unclassified),
            ("No blast hit", Origin::Unclassified),
            ("-1", Origin::Unclassified),
            ("UNINTEGRATED|g__Blautia.s__Blautia_obeum", Origin::Unmapped),
        ] {
            assert_eq!(origin(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn lookalikes_are_community() {
        for text in [
            "d__Bacteria|g__Candidatus_Midichloria|s__Candidatus_Midichloria_mitochondrii",
            "Bacteria;Cyanobacteria/Chloroplast;Cyanobacteria",
            "Eukaryota;Archaeplastida;Chloroplastida;Chlorophyta",
            "d__Eukaryota|k__Viridiplantae|p__Chlorophyta",
            "Eukaryota;Rhodophyta;Florideophyceae;Vertebrata",
            "k__Fungi;p__unidentified",
            "d__Eukaryota;__;__",
            "Bacteria;Bacteria_unclassified",
            "unclassified Bacteria",
            "unknown Clostridiales [meta_mOTU_v2_7795]",
            "Unknown_12",
            "Mus musculus polyomavirus 1",
            "Human betaherpesvirus 5",
            "Glycine",
            "mitochondrion organization",
            "K00001|unclassified",
            "Other",
            "",
        ] {
            assert_eq!(origin(text), None, "{text}");
        }
    }
}
