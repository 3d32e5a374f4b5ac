//! Where each row of a table stands: its lineage, its rank, and whether the ranks are stacked.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::lineage::{self, Rank};
use super::{Sparse, Table};

#[derive(Debug, Clone)]
pub struct Taxonomy {
    /// There is one for each feature, which is empty if it is not known.
    lineages: Vec<String>,
    ranks: Vec<Rank>,
    /// The table holds several ranks, or totals and strata, which must never be summed together.
    stacked: bool,
}

/// A feature of the analysis and the rows of the table that sum to it.
#[derive(Debug, Clone)]
pub struct Aggregate {
    pub name: String,
    pub lineage: String,
    pub rows: Vec<usize>,
}

impl Taxonomy {
    /// `assigned` holds a lineage for each feature, or is empty, in which case the names may be lineages.
    pub fn new(table: &Table, assigned: Vec<String>) -> Self {
        let names = &table.features;
        let flat = |lineages, rank| Self { lineages, ranks: vec![rank; names.len()], stacked: false };
        if names.iter().any(|name| is_stratum(name)) {
            let ranks =
                names.iter().map(|name| if name.contains('|') { Rank::Strata } else { Rank::Feature });
            return Self {
                lineages: vec![String::new(); names.len()],
                ranks: ranks.collect(),
                stacked: true,
            };
        }
        let from_names = are_lineages(names);
        let lineages: Vec<String> = if from_names {
            names.iter().map(|name| lineage::undotted(name).into_owned()).collect()
        } else {
            vec![String::new(); names.len()]
        };
        let last_rank =
            |lineage: &String| lineage::last_taxon(lineage).map_or(Rank::Feature, |taxon| taxon.rank);
        if from_names && is_stacked(&lineages, &table.values) {
            return Self { ranks: lineages.iter().map(last_rank).collect(), lineages, stacked: true };
        }
        if !assigned.is_empty() {
            return flat(assigned, Rank::Feature);
        }
        let middle = lineages.get(names.len() / 2).filter(|_| from_names).map_or(Rank::Feature, last_rank);
        let others =
            lineages.iter().filter(|lineage| lineage.contains([';', '|']) && last_rank(lineage) != middle);
        let rank = if others.count() == 0 { middle } else { Rank::Feature };
        flat(lineages, rank)
    }

    /// A taxonomy as it was once worked out, with a lineage and a rank for each feature.
    pub fn from_parts(lineages: Vec<String>, ranks: Vec<Rank>, stacked: bool) -> Self {
        Self { lineages, ranks, stacked }
    }

    /// The taxonomy of some of the rows.
    #[must_use]
    pub fn some_rows(&self, rows: &[usize]) -> Self {
        Self {
            lineages: rows.iter().map(|&row| self.lineages[row].clone()).collect(),
            ranks: rows.iter().map(|&row| self.ranks[row]).collect(),
            stacked: self.stacked,
        }
    }

    /// For each row, the rows directly below it, whose reads it holds too. Only stacked ranks have any.
    pub(super) fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.lineages.len()];
        if self.stacked {
            parent_links(&self.lineages).for_each(|(parent, child)| children[parent].push(child));
        }
        children
    }

    /// The rows that have children, each after all of its descendants.
    pub(super) fn ancestors_from_below(&self, children: &[Vec<usize>]) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..children.len()).filter(|&row| !children[row].is_empty()).collect();
        rows.sort_by_key(|&row| std::cmp::Reverse(self.lineages[row].len()));
        rows
    }

    /// Whether it describes so many features.
    pub fn fits(&self, features: usize) -> bool {
        self.lineages.len() == features && self.ranks.len() == features
    }

    pub fn is_stacked(&self) -> bool {
        self.stacked
    }

    pub fn features_with_lineage(&self) -> usize {
        self.lineages.iter().filter(|lineage| !lineage.is_empty()).count()
    }

    /// The ranks of the table's own rows.
    pub fn own_ranks(&self) -> Vec<Rank> {
        self.ranks.iter().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The ranks analysed unless one is chosen. HUMAnN's strata are only on request.
    pub fn default_ranks(&self) -> Vec<Rank> {
        let mut ranks = self.own_ranks();
        if ranks.len() > 1 {
            ranks.retain(|&rank| rank != Rank::Strata);
        }
        ranks
    }

    /// The table's own ranks and those that its rows can be summed to.
    pub fn available_ranks(&self) -> Vec<Rank> {
        let mut ranks: BTreeSet<Rank> = self.own_ranks().into_iter().collect();
        if !self.stacked {
            let known = self.lineages.iter().filter(|lineage| !lineage.is_empty());
            let taxa = known.flat_map(|lineage| lineage::taxa(lineage));
            ranks.extend(taxa.filter(|taxon| !taxon.name.is_empty()).map(|taxon| taxon.rank));
        }
        ranks.into_iter().collect()
    }

    pub fn rows_of(&self, rank: Rank) -> impl Iterator<Item = usize> + '_ {
        (0..self.ranks.len()).filter(move |&row| self.ranks[row] == rank)
    }

    /// The rows that make up a rank: its own, or all of them if it is summed from their lineages.
    pub fn rows_behind(&self, rank: Rank) -> impl Iterator<Item = usize> + '_ {
        (0..self.ranks.len()).filter(move |&row| !self.stacked || self.ranks[row] == rank)
    }

    pub fn rank(&self, row: usize) -> Rank {
        self.ranks[row]
    }

    /// Empty if unknown.
    pub fn lineage(&self, row: usize) -> &str {
        &self.lineages[row]
    }

    /// For each of the table's own ranks, each sample's total.
    pub fn totals_by_rank(&self, values: &Sparse) -> Vec<Vec<f64>> {
        self.own_ranks().into_iter().map(|rank| values.column_totals(self.rows_of(rank))).collect()
    }

    /// The features at a rank. Rows are summed by whole lineage, so two families' `g__uncultured` stay apart.
    pub fn aggregates(&self, names: &[String], rank: Rank) -> Vec<Aggregate> {
        if self.ranks.contains(&rank) {
            let own = |row: usize| Aggregate {
                name: names[row].clone(),
                lineage: self.lineages[row].clone(),
                rows: vec![row],
            };
            return self.rows_of(rank).map(own).collect();
        }
        let mut rows_by_lineage: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (row, lineage) in self.lineages.iter().enumerate() {
            rows_by_lineage.entry(cut_at(lineage, rank)).or_default().push(row);
        }
        rows_by_lineage
            .into_iter()
            .map(|(name, rows)| Aggregate { lineage: name.clone(), name, rows })
            .collect()
    }
}

/// A lineage down to a rank, ending in `unclassified` if it has no name there.
fn cut_at(lineage: &str, rank: Rank) -> String {
    let named: Vec<_> =
        lineage::taxa(lineage).filter(|taxon| taxon.rank <= rank && !taxon.name.is_empty()).collect();
    let mut steps: Vec<&str> = named.iter().map(|taxon| taxon.spelling).collect();
    let unclassified = format!("{}__unclassified", rank.prefix());
    if named.last().is_none_or(|taxon| taxon.rank != rank) {
        steps.push(&unclassified);
    }
    steps.join(lineage::separator(lineage).encode_utf8(&mut [0; 4]))
}

/// HUMAnN writes `function|g__Genus.s__Species` or `function|unclassified`.
fn is_stratum(name: &str) -> bool {
    memchr::memchr(b'|', name.as_bytes()).is_some_and(|bar| {
        let function = &name[..bar];
        let taxon = &name[bar + 1..];
        let is_species = taxon.starts_with("g__") || taxon.starts_with("s__");
        !lineage::has_rank_prefix(name)
            && !taxon.contains('|')
            && (is_species || (taxon == "unclassified" && function.contains(char::is_numeric)))
    })
}

/// Most names have a rank prefix, or are paths from a few roots, unlike `gi|123|ref` or `OTU1;size=5`.
fn are_lineages(names: &[String]) -> bool {
    if 2 * names.iter().filter(|name| lineage::has_rank_prefix(name.trim_start_matches('"'))).count()
        > names.len()
    {
        return true;
    }
    let paths = names.iter().filter_map(|name| {
        memchr::memchr2(b';', b'|', name.as_bytes()).map(|at| (&name[..at], &name[at + 1..]))
    });
    let roots: Vec<&str> =
        paths.filter(|(_, rest)| !rest.starts_with(char::is_numeric)).map(|(root, _)| root).collect();
    2 * roots.len() > names.len() && 2 * roots.iter().collect::<HashSet<_>>().len() <= roots.len()
}

/// Gives a parent and a child for each row whose lineage continues that of another. The parent is the nearest such row.
fn parent_links(lineages: &[String]) -> impl Iterator<Item = (usize, usize)> + '_ {
    let rows: HashMap<&str, usize> = lineages.iter().map(String::as_str).zip(0..).collect();
    lineages.iter().enumerate().filter_map(move |(row, lineage)| {
        let mut ancestors = lineage.rmatch_indices([';', '|']).map(|(end, _)| &lineage[..end]);
        Some((*ancestors.find_map(|ancestor| rows.get(ancestor))?, row))
    })
}

/// Some rows are the ancestors of others and hold at least their sum. A short lineage in a flat
/// table holds only the reads that could not be placed deeper, which is usually less.
fn is_stacked(lineages: &[String], values: &Sparse) -> bool {
    let mut children_totals: BTreeMap<usize, f64> = BTreeMap::new();
    for (parent, child) in parent_links(lineages) {
        *children_totals.entry(parent).or_default() += values.row_total(child);
    }
    let holding =
        children_totals.iter().filter(|&(&parent, &total)| values.row_total(parent) >= 0.98 * total);
    !children_totals.is_empty()
        && (10 * holding.count() >= 8 * children_totals.len() || values.has_negative_values())
}

/// Whether a feature has no name of its own at its rank.
pub fn is_unclassified(name: &str, lineage: &str, rank: Rank) -> bool {
    let says_so = |text: &str| {
        let text = text.to_ascii_lowercase();
        text.contains("unclass") || text.starts_with("unassigned") || text.starts_with("unknown")
    };
    let is_padded =
        rank < Rank::Asv && lineage::last_taxon(lineage).is_some_and(|taxon| taxon.name.is_empty());
    says_so(lineage) || (name != lineage && says_so(name)) || (is_padded && !lineage.is_empty())
}

/// HUMAnN's rows for reads with no function. Even where they are kept in a sample's total, they are not tested.
pub fn is_remainder(name: &str) -> bool {
    ["UNMAPPED", "UNINTEGRATED", "UNGROUPED", "READS_UNMAPPED"].iter().any(|remainder| {
        name.strip_prefix(remainder).is_some_and(|rest| rest.is_empty() || rest.starts_with('|'))
    })
}

/// A name short enough for a chart: the last taxon, with its parent where it says little alone.
pub fn short_name(name: &str, lineage: &str) -> String {
    let is_sequence = name.len() > 40 && name.bytes().all(|base| b"ACGTN".contains(&base));
    let id = if is_sequence {
        format!("seq {:06x}", crate::numeric::random::key_of(name) >> 40)
    } else if name.len() == 32 && name.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        name[..8].to_owned()
    } else {
        name.to_owned()
    };
    let Some(last) = lineage::last_taxon(lineage).filter(|_| !lineage.is_empty()) else { return id };
    let is_vague = |name: &str| {
        let vague = [
            "uncultured",
            "unclassified",
            "unidentified",
            "unknown",
            "metagenome",
            "gut_metagenome",
            "incertae",
        ];
        name.is_empty()
            || vague
                .iter()
                .any(|word| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
    };
    let is_epithet =
        |taxon: &lineage::Taxon| taxon.rank == Rank::Species && taxon.name.starts_with(char::is_lowercase);
    let is_own_name = lineage::undotted(name) == lineage;
    let taxon = if is_vague(last.name) || is_epithet(&last) {
        let named: Vec<_> = lineage::taxa(lineage).filter(|taxon| !is_vague(taxon.name)).collect();
        match named.as_slice() {
            [] => "Unclassified".to_owned(),
            [.., genus, species] if is_epithet(species) => format!("{} {}", genus.name, species.name),
            [.., parent] if is_own_name && is_vague(last.name) => {
                format!("{} ({})", parent.name, if last.name.is_empty() { "unclassified" } else { last.name })
            }
            [.., parent] => parent.name.to_owned(),
        }
    } else {
        last.name.to_owned()
    };
    let taxon = taxon.replace('_', " ");
    if is_own_name { taxon } else { format!("{taxon} · {id}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_say_enough() {
        let own = |lineage| short_name(lineage, lineage);
        assert_eq!(own("k__Bacteria|g__Escherichia|s__Escherichia_coli"), "Escherichia coli");
        assert_eq!(own("k__Bacteria; g__Escherichia; s__coli"), "Escherichia coli");
        assert_eq!(own("k__Bacteria;f__Rikenellaceae;g__uncultured"), "Rikenellaceae (uncultured)");
        assert_eq!(short_name("OTU_7", "k__Bacteria;g__Blautia;s__"), "Blautia · OTU_7");
        assert_eq!(short_name("OTU_7", ""), "OTU_7");
    }
}
