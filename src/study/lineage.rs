//! Lineages as Greengenes, SILVA, GTDB, mothur, Kraken and MetaPhlAn spell them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A level of a table. Each is a composition of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Rank {
    Domain,
    Kingdom,
    Phylum,
    Class,
    Order,
    Family,
    Genus,
    Species,
    Strain,
    Asv,
    /// The table's own rows, whatever they are.
    Feature,
    /// HUMAnN's share of a function that one species contributes.
    Strata,
}

/// Each rank in order, with its name and the letter of its prefix.
const RANKS: [(Rank, &str, &str); 12] = [
    (Rank::Domain, "domain", "d"),
    (Rank::Kingdom, "kingdom", "k"),
    (Rank::Phylum, "phylum", "p"),
    (Rank::Class, "class", "c"),
    (Rank::Order, "order", "o"),
    (Rank::Family, "family", "f"),
    (Rank::Genus, "genus", "g"),
    (Rank::Species, "species", "s"),
    (Rank::Strain, "strain", "t"),
    (Rank::Asv, "asv", "a"),
    (Rank::Feature, "feature", "-"),
    (Rank::Strata, "strata", "-"),
];

impl Rank {
    pub fn name(self) -> &'static str {
        RANKS[self as usize].1
    }

    pub fn prefix(self) -> &'static str {
        RANKS[self as usize].2
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = match name.trim().to_lowercase().as_str() {
            "superkingdom" => "domain".to_owned(),
            "otu" => "asv".to_owned(),
            other => other.to_owned(),
        };
        RANKS.iter().find(|rank| rank.1 == name).map(|rank| rank.0)
    }

    /// The rank at a zero-based depth of a lineage that has no prefixes.
    pub fn at_depth(depth: usize) -> Self {
        RANKS[(depth + 1).min(Self::Asv as usize)].0
    }

    fn from_prefix(prefix: &str) -> Option<Self> {
        match prefix.strip_prefix("D_") {
            Some(depth) => depth.parse().ok().map(Self::at_depth),
            None if prefix == "sk" => Some(Self::Domain),
            None => RANKS.iter().find(|rank| rank.2.eq_ignore_ascii_case(prefix)).map(|rank| rank.0),
        }
    }
}

/// One step of a lineage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Taxon<'a> {
    pub rank: Rank,
    /// Empty where the lineage is padded, as in `g__`.
    pub name: &'a str,
    /// The name with its prefix.
    pub spelling: &'a str,
}

pub fn separator(lineage: &str) -> char {
    if lineage.contains('|') { '|' } else { ';' }
}

/// The steps of a lineage, from the root down.
pub fn taxa(lineage: &str) -> impl Iterator<Item = Taxon<'_>> {
    let steps = lineage.trim_end_matches([';', '|', ' ', '"']).split(separator(lineage)).map(bare);
    steps.skip_while(|step| step.eq_ignore_ascii_case("root") || *step == "r__Root").enumerate().map(taxon)
}

/// The last step of a lineage, without reading the others where it has a prefix.
pub fn last_taxon(lineage: &str) -> Option<Taxon<'_>> {
    let last = bare(lineage.rsplit([';', '|']).next()?);
    if prefixed(last).is_some() { Some(taxon((0, last))) } else { taxa(lineage).last() }
}

pub fn has_rank_prefix(text: &str) -> bool {
    prefixed(text).is_some()
}

fn prefixed(step: &str) -> Option<(Rank, &str)> {
    let length = step.as_bytes().windows(2).take(5).position(|pair| pair == b"__")?;
    Some((Rank::from_prefix(&step[..length])?, &step[length + 2..]))
}

fn taxon((depth, spelling): (usize, &str)) -> Taxon<'_> {
    let (rank, name) = prefixed(spelling).unwrap_or((Rank::at_depth(depth), spelling));
    let is_padding = matches!(name, "__" | "NA" | "Other" | "None");
    Taxon { rank, name: if is_padding { "" } else { name }, spelling }
}

/// A step without spaces, stray quotes or mothur's `(100)`.
fn bare(step: &str) -> &str {
    let step = step.trim_matches([' ', '"']);
    match step.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, confidence)) if confidence.parse::<f64>().is_ok() => name.trim_matches('"'),
        _ => step,
    }
}

/// Restores the separators that R's `make.names` and LEfSe turn into dots.
pub fn undotted(name: &str) -> Cow<'_, str> {
    if !has_rank_prefix(name) || name.contains('|') || name.contains(';') || !name.contains('.') {
        return Cow::Borrowed(name);
    }
    let mut restored = String::new();
    for piece in name.split('.').filter(|piece| !piece.is_empty()) {
        if !restored.is_empty() {
            restored.push(if has_rank_prefix(piece) || piece == "__" { ';' } else { '.' });
        }
        restored.push_str(piece);
    }
    Cow::Owned(restored)
}

/// Joins names that came in one column a rank.
pub fn from_ranks<'a>(steps: impl IntoIterator<Item = (Rank, &'a str)>) -> String {
    let spelled = steps.into_iter().map(|(rank, name)| {
        let name = prefixed(name).map_or(name, |(_, name)| name).replace([';', '|'], ",");
        format!("{}__{name}", rank.prefix())
    });
    spelled.collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_taxa() {
        for lineage in [
            "k__Bacteria; p__Bacillota; c__",
            "k__Bacteria|p__Bacillota",
            "D_0__Bacteria;D_1__Bacillota;__",
            "Root;Bacteria;Bacillota;Other",
            "\"Bacteria\"(100);Bacillota(97.5);",
            &undotted("k__Bacteria..p__Bacillota"),
        ] {
            let named: Vec<_> =
                taxa(lineage).filter(|t| !t.name.is_empty()).map(|t| (t.rank, t.name)).collect();
            assert_eq!(named, [(Rank::Kingdom, "Bacteria"), (Rank::Phylum, "Bacillota")], "{lineage}");
        }
    }
}
