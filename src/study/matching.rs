//! Matching IDs between two files: exactly, then by undoing what programs are known to do to them.
//!
//! A repair must be one to one on both sides. There is no nearest-name guess: F21 is not F11.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

/// What a repair undoes, and the form that both sides share once it is undone.
type Repair = (&'static str, fn(&str) -> String);

const REPAIRS: [Repair; 7] = [
    ("how accents are encoded", |id| id.nfc().collect()),
    ("punctuation", punctuation_as_dots),
    ("R's X prefix", |id| punctuation_as_dots(without_r_prefix(id))),
    ("zeros lost from a number", as_number),
    ("upper and lower case", str::to_lowercase),
    ("a tool's suffix", |id| without_suffixes(id).to_owned()),
    ("several such changes", |id| {
        punctuation_as_dots(&as_number(without_r_prefix(without_suffixes(id)))).to_lowercase()
    }),
];

#[derive(Debug, Clone, Default)]
pub struct Matching {
    /// For each of the table's IDs, the index of its partner.
    pub partners: Vec<Option<usize>>,
    /// The table's IDs that needed a repair, and which.
    pub repaired: Vec<(usize, &'static str)>,
}

impl Matching {
    pub fn new(table: &[String], others: &[&str], repair: bool) -> Self {
        let index_of: HashMap<&str, usize> =
            others.iter().copied().zip(0..).filter(|(id, _)| !id.is_empty()).collect();
        let partners = table.iter().map(|id| index_of.get(id.as_str()).copied()).collect();
        let mut matching = Self { partners, repaired: Vec::new() };
        if repair {
            for (kind, key) in REPAIRS {
                matching.repair(kind, table.iter().map(|id| key(id)), others.iter().map(|id| key(id)));
            }
            if let Some(length) = shared_suffix(table) {
                let stems = table.iter().map(|id| id[..id.len() - length].to_owned());
                matching.repair("a suffix on every ID", stems, others.iter().map(|&id| id.to_owned()));
            }
        }
        matching
    }

    pub fn matched(&self) -> usize {
        self.partners.iter().flatten().count()
    }

    fn repair(
        &mut self,
        kind: &'static str,
        table: impl ExactSizeIterator<Item = String>,
        others: impl ExactSizeIterator<Item = String>,
    ) {
        if self.matched() >= table.len().min(others.len()) {
            return;
        }
        let mut taken = vec![false; others.len()];
        self.partners.iter().flatten().for_each(|&partner| taken[partner] = true);
        let others = unique_keys(others);
        for (key, index) in unique_keys(table) {
            if let (Some(index), Some(&Some(partner))) = (index, others.get(&key))
                && self.partners[index].is_none()
                && !taken[partner]
                && !key.is_empty()
            {
                self.partners[index] = Some(partner);
                self.repaired.push((index, kind));
            }
        }
        self.repaired.sort_unstable();
    }
}

/// Each key with its index, or with none if two IDs share it.
fn unique_keys(keys: impl Iterator<Item = String>) -> HashMap<String, Option<usize>> {
    let mut indices = HashMap::default();
    for (index, key) in keys.enumerate() {
        indices.entry(key).and_modify(|first| *first = None).or_insert(Some(index));
    }
    indices
}

fn punctuation_as_dots(id: &str) -> String {
    id.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '.' }).collect()
}

fn without_r_prefix(id: &str) -> &str {
    id.strip_prefix('X').filter(|rest| rest.starts_with(|next: char| !next.is_alphabetic())).unwrap_or(id)
}

/// `007` as `7` and `100.10` as `100.1`, which is what a spreadsheet keeps of them.
fn as_number(id: &str) -> String {
    let (whole, fraction) = id.split_once('.').unwrap_or((id, ""));
    if whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|digit| digit.is_ascii_digit()) {
        return id.to_owned();
    }
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    format!("{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').to_owned()
}

fn without_suffixes(mut id: &str) -> &str {
    const SUFFIXES: [&str; 32] = [
        "gz",
        "fastq",
        "fq",
        "fasta",
        "fa",
        "txt",
        "tsv",
        "bam",
        "out",
        "report",
        "kreport",
        "kreport2",
        "kraken",
        "kraken2",
        "bracken",
        "species",
        "mpa",
        "metaphlan",
        "profile",
        "profiled",
        "taxonomic",
        "bugs",
        "list",
        "abundance",
        "rpks",
        "cpm",
        "relab",
        "coverage",
        "kneaddata",
        "trimmed",
        "filt",
        "filtered",
    ];
    loop {
        let Some((stem, suffix)) = id.rsplit_once(['_', '.', '-']) else { return id };
        if SUFFIXES.iter().any(|known| known.eq_ignore_ascii_case(suffix)) {
            id = stem;
        } else if let Some(stem) = without_illumina_suffix(id) {
            id = stem;
        } else {
            return id;
        }
    }
}

/// `A_S12_L001_R1_001` as `A`.
fn without_illumina_suffix(id: &str) -> Option<&str> {
    let (stem, lane) = id.rsplit_once("_L00").or_else(|| Some((id.strip_suffix("_R1_001")?, "1")))?;
    let (name, number) = stem.rsplit_once("_S")?;
    (lane.starts_with(char::is_numeric) && number.parse::<u32>().is_ok()).then_some(name)
}

/// The length of an ending that starts at a separator and that every ID has.
fn shared_suffix(ids: &[String]) -> Option<usize> {
    let first = ids.first().filter(|_| ids.len() > 1)?;
    let mut endings = first.match_indices(['_', '.', '-', ' ']).map(|(start, _)| &first[start..]);
    let is_shared =
        |ending: &&str| ending.contains(char::is_alphabetic) && ids.iter().all(|id| id.ends_with(ending));
    endings.find(is_shared).map(str::len)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn partners(table: &[&str], others: &[&str]) -> Vec<Option<usize>> {
        Matching::new(&table.iter().map(|&id| id.to_owned()).collect::<Vec<_>>(), others, true).partners
    }

    #[test]
    fn known_changes_are_undone() {
        let table = ["X037.1", "7", "100.1", "ab", "c_profile", "D_S1_L001_R1_001.fastq.gz"];
        let others = ["037-1", "007", "100.10", "AB", "c", "D"];
        assert_eq!(partners(&table, &others), (0..6).map(Some).collect::<Vec<_>>());
    }

    #[test]
    fn near_and_ambiguous_ids_stay_apart() {
        assert_eq!(partners(&["F21", "7"], &["F11", "07", "007"]), [None, None]);
        assert_eq!(partners(&["a-1", "a_1"], &["a.1"]), [None, None]);
        assert_eq!(partners(&["A_pre", "B_pre"], &["A_post", "B_post"]), [None, None]);
    }
}
