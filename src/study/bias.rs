//! What is known of how efficiently each taxon is measured.

use foldhash::HashMap;

use super::{Study, Taxonomy, lineage};

#[derive(Debug, Clone)]
pub struct Bias {
    pub taxa: Vec<String>,
    /// For each row of the table, the taxon that it belongs to.
    pub taxon_of: Vec<Option<usize>>,
    pub evidence: Evidence,
}

#[derive(Debug, Clone)]
pub enum Evidence {
    /// One for each taxon.
    Efficiencies(Vec<f64>),
    Mocks(Vec<Mock>),
}

/// A sample of the table whose composition is known.
#[derive(Debug, Clone)]
pub struct Mock {
    pub sample: usize,
    /// One amount for each taxon, in any unit.
    pub actual: Vec<f64>,
}

impl Bias {
    /// A row belongs to the taxon of its own name, else to the finest one in its lineage.
    pub fn new(taxa: Vec<String>, evidence: Evidence, features: &[String], taxonomy: &Taxonomy) -> Self {
        let key = |name: &str| name.to_lowercase().replace('_', " ");
        let known: HashMap<String, usize> = taxa.iter().map(|name| key(name)).zip(0..).collect();
        let taxon_of = |(row, name): (usize, &String)| {
            let mut names = Vec::new();
            let mut parent = "";
            for taxon in lineage::taxa(taxonomy.lineage(row)).filter(|taxon| !taxon.name.is_empty()) {
                names.extend([
                    taxon.name.to_owned(),
                    taxon.spelling.to_owned(),
                    format!("{parent} {}", taxon.name),
                ]);
                parent = taxon.name;
            }
            names.push(name.clone());
            names.iter().rev().find_map(|name| known.get(&key(name)).copied())
        };
        Self { taxon_of: features.iter().enumerate().map(taxon_of).collect(), taxa, evidence }
    }

    /// For each taxon, its value in each sample. Where ranks are stacked, only its coarsest rows count.
    pub fn observed(&self, study: &Study) -> Vec<Vec<f64>> {
        let mut rows = vec![Vec::new(); self.taxa.len()];
        self.taxon_of
            .iter()
            .enumerate()
            .for_each(|(row, taxon)| taxon.iter().for_each(|&taxon| rows[taxon].push(row)));
        let total = |rows: Vec<usize>| {
            let coarsest = rows.iter().map(|&row| study.taxonomy.rank(row)).min();
            study
                .table
                .values
                .column_totals(rows.into_iter().filter(|&row| Some(study.taxonomy.rank(row)) == coarsest))
        };
        rows.into_iter().map(total).collect()
    }
}
