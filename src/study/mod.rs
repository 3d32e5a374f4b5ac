//! What was measured: the feature table, its taxonomy, and what is known of each sample.

pub mod lineage;
pub mod matching;
pub mod metadata;
mod note;
mod sparse;
mod table;
pub mod taxonomy;
mod tree;

pub use lineage::Rank;
pub use metadata::{Column, Metadata};
pub use note::Note;
pub use sparse::Sparse;
pub use table::{Kind, MOST_READS, Table};
pub use taxonomy::Taxonomy;
pub use tree::{Node, Tree};

/// Features and samples are in the order of their IDs, so the order in the files changes nothing.
#[derive(Debug, Clone)]
pub struct Study {
    pub table: Table,
    pub kind: Kind,
    pub taxonomy: Taxonomy,
    pub metadata: Metadata,
    pub tree: Option<Tree>,
}

impl Study {
    /// Each sample's total in the rank with the most reads: its sequencing depth, for counts.
    pub fn depths(&self) -> Vec<f64> {
        let by_rank = self.taxonomy.totals_by_rank(&self.table.values);
        by_rank
            .into_iter()
            .max_by(|a, b| a.iter().sum::<f64>().total_cmp(&b.iter().sum()))
            .unwrap_or_default()
    }
}
