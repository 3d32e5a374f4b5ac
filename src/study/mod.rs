//! What was measured: the feature table, its taxonomy, and what is known of each sample.

pub mod bias;
pub mod lineage;
pub mod matching;
pub mod metadata;
mod note;
pub mod numbers;
mod numeric_columns;
mod organism;
mod origin;
mod removal;
mod sparse;
mod table;
pub mod taxonomy;
mod tree;

pub use bias::Bias;
pub use lineage::Rank;
pub use metadata::{Column, Metadata};
pub use note::Note;
pub use origin::{Origin, origins};
pub use removal::Removal;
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
    pub bias: Option<Bias>,
}

impl Study {
    /// Each sample's total in the rank with the most reads: its sequencing depth, for counts.
    pub fn depths(&self) -> Vec<f64> {
        self.depths_among(&self.taxonomy.own_ranks())
    }

    /// As [`Self::depths`], among some ranks only.
    pub fn depths_among(&self, ranks: &[Rank]) -> Vec<f64> {
        let totals =
            ranks.iter().map(|&rank| self.table.values.column_totals(self.taxonomy.rows_behind(rank)));
        totals.max_by(|a, b| a.iter().sum::<f64>().total_cmp(&b.iter().sum())).unwrap_or_default()
    }
}
