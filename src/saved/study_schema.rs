//! The schema of `study.json`. It is kept apart from the structs in memory, so that those can change and it cannot.

use serde::{Deserialize, Serialize};

use crate::study::bias::{Evidence, Mock};
use crate::study::{Bias, Column, Kind, Metadata, Node, Rank, Sparse, Study, Table, Taxonomy, Tree};

const KINDS: [(Kind, &str); 4] = [
    (Kind::Counts, "counts"),
    (Kind::Proportions, "proportions"),
    (Kind::Percent, "percent"),
    (Kind::Other, "other"),
];

#[derive(Serialize, Deserialize)]
pub(super) struct StoredStudy {
    features: Vec<String>,
    pub samples: Vec<String>,
    kind: String,
    taxonomy: StoredTaxonomy,
    metadata: StoredMetadata,
    tree: Option<Vec<StoredNode>>,
    bias: Option<StoredBias>,
}

#[derive(Serialize, Deserialize)]
struct StoredTaxonomy {
    lineages: Vec<String>,
    ranks: Vec<String>,
    stacked: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredMetadata {
    columns: Vec<StoredColumn>,
    described: Vec<bool>,
}

#[derive(Serialize, Deserialize)]
struct StoredColumn {
    name: String,
    labels: Vec<String>,
    codes: Vec<Option<u32>>,
}

#[derive(Serialize, Deserialize)]
struct StoredNode {
    parent: Option<usize>,
    length: f64,
    name: String,
}

#[derive(Serialize, Deserialize)]
struct StoredBias {
    taxa: Vec<String>,
    taxon_of: Vec<Option<usize>>,
    evidence: StoredEvidence,
}

#[derive(Serialize, Deserialize)]
enum StoredEvidence {
    Efficiencies(Vec<f64>),
    Mocks(Vec<StoredMock>),
}

#[derive(Serialize, Deserialize)]
struct StoredMock {
    sample: usize,
    actual: Vec<f64>,
}

impl StoredStudy {
    pub fn of(Study { table, kind, taxonomy, metadata, tree, bias }: &Study) -> Self {
        let rows = || 0..table.features.len();
        let column = |Column { name, labels, codes }| StoredColumn { name, labels, codes };
        let node = |Node { parent, length, name }| StoredNode { parent, length, name };
        let mock = |Mock { sample, actual }| StoredMock { sample, actual };
        let stored_bias = |Bias { taxa, taxon_of, evidence }| {
            let evidence = match evidence {
                Evidence::Efficiencies(each) => StoredEvidence::Efficiencies(each),
                Evidence::Mocks(mocks) => StoredEvidence::Mocks(mocks.into_iter().map(mock).collect()),
            };
            StoredBias { taxa, taxon_of, evidence }
        };
        Self {
            features: table.features.clone(),
            samples: table.samples.clone(),
            kind: KINDS.iter().filter(|(own, _)| own == kind).map(|(_, word)| *word).collect(),
            taxonomy: StoredTaxonomy {
                lineages: rows().map(|row| taxonomy.lineage(row).to_owned()).collect(),
                ranks: rows().map(|row| taxonomy.rank(row).name().to_owned()).collect(),
                stacked: taxonomy.is_stacked(),
            },
            metadata: StoredMetadata {
                columns: metadata.columns.iter().cloned().map(column).collect(),
                described: metadata.described.clone(),
            },
            tree: tree.as_ref().map(|tree| tree.nodes().iter().cloned().map(node).collect()),
            bias: bias.clone().map(stored_bias),
        }
    }

    /// Returns None if it names a kind of values or a rank that does not exist.
    pub fn restore(self, values: Sparse) -> Option<Study> {
        let Self { features, samples, kind, taxonomy, metadata, tree, bias } = self;
        let column = |StoredColumn { name, labels, codes }| Column { name, labels, codes };
        let node = |StoredNode { parent, length, name }| Node { parent, length, name };
        let mock = |StoredMock { sample, actual }| Mock { sample, actual };
        let restored_bias = |StoredBias { taxa, taxon_of, evidence }| {
            let evidence = match evidence {
                StoredEvidence::Efficiencies(each) => Evidence::Efficiencies(each),
                StoredEvidence::Mocks(mocks) => Evidence::Mocks(mocks.into_iter().map(mock).collect()),
            };
            Bias { taxa, taxon_of, evidence }
        };
        let ranks = taxonomy.ranks.iter().map(|name| Rank::from_name(name)).collect::<Option<_>>()?;
        Some(Study {
            table: Table { features, samples, values },
            kind: KINDS.iter().find(|(_, word)| *word == kind)?.0,
            taxonomy: Taxonomy::from_parts(taxonomy.lineages, ranks, taxonomy.stacked),
            metadata: Metadata {
                columns: metadata.columns.into_iter().map(column).collect(),
                described: metadata.described,
            },
            tree: tree.map(|nodes| Tree::new(nodes.into_iter().map(node).collect())),
            bias: bias.map(restored_bias),
        })
    }
}
