//! Summarises what was read, so that the user can check every guess about the files and the study that they make.

use serde::Serialize;

use super::{Axis, Role};
use crate::numeric::{Sorted, vector};
use crate::study::{Column, Kind, Note, Rank, Study};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Overview {
    pub parts: Vec<PartSummary>,
    pub study: Option<StudySummary>,
}

/// A file, or a sheet of one.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PartSummary {
    pub name: String,
    pub file: String,
    pub format: String,
    pub role: Role,
    /// The roles that it could be given.
    pub roles: Vec<Role>,
    /// It holds numbers nearly throughout, as a feature table does, whatever role it was given.
    pub looks_like_table: bool,
    pub id_column: Option<String>,
    pub id_options: Vec<String>,
    pub notes: Vec<Note>,
    pub error: Option<String>,
    /// The reason why the part is not used, although it could be read.
    pub unused_because: Option<String>,
    /// The error would go if the decimal mark were given.
    pub needs_decimal_mark: bool,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StudySummary {
    pub samples: usize,
    pub features: usize,
    /// The sum of all cells.
    pub total: f64,
    pub kind: Kind,
    pub samples_in: Axis,
    /// How many samples have metadata. It is `None` if there is no metadata.
    pub matched_samples: Option<usize>,
    pub sample_ids: Vec<String>,
    pub table_only: Vec<String>,
    pub metadata_only: Vec<String>,
    /// Advice for the user, if there is metadata and none of its IDs matches a sample.
    pub mismatch: Option<String>,
    pub stacked: bool,
    pub ranks: Vec<Rank>,
    pub default_ranks: Vec<Rank>,
    pub features_with_lineage: usize,
    pub has_tree: bool,
    pub has_bias: bool,
    pub columns: Vec<ColumnSummary>,
    /// The column that groups the samples unless another is chosen.
    pub grouping: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColumnSummary {
    pub name: String,
    pub can_group: bool,
    pub distinct: usize,
    pub numeric: bool,
    pub is_load: bool,
    /// The question that is asked if the column is used as numbers while its decimal mark is open.
    pub decimal_question: Option<String>,
    /// The list is empty if the column has too many labels to show.
    pub groups: Vec<GroupSummary>,
    pub default_reference: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GroupSummary {
    pub label: String,
    pub samples: usize,
    /// The smallest, median and largest sample total.
    pub depth: [f64; 3],
}

impl PartSummary {
    pub(super) fn new(name: String, file: String, format: String, role: Role) -> Self {
        Self {
            name,
            file,
            format,
            role,
            roles: Vec::new(),
            looks_like_table: false,
            id_column: None,
            id_options: Vec::new(),
            notes: Vec::new(),
            error: None,
            unused_because: None,
            needs_decimal_mark: false,
        }
    }
}

impl Overview {
    /// Builds the overview of one file that holds a whole study, such as a saved analysis, which leaves nothing to
    /// guess.
    pub fn of_whole(name: &str, format: &str, study: Option<&Study>) -> Self {
        let part = PartSummary {
            roles: vec![Role::Table],
            ..PartSummary::new(name.to_owned(), name.to_owned(), format.to_owned(), Role::Table)
        };
        Self {
            parts: vec![part],
            study: study.map(|study| StudySummary::new(study, Axis::Columns, Vec::new(), None)),
        }
    }

    /// Lists each error, with the name of its file.
    pub fn errors(&self) -> Vec<String> {
        self.parts
            .iter()
            .filter_map(|part| Some(format!("{}: {}", part.name, part.error.as_ref()?)))
            .collect()
    }
}

impl StudySummary {
    pub(super) fn new(
        study: &Study,
        samples_in: Axis,
        metadata_only: Vec<String>,
        mismatch: Option<String>,
    ) -> Self {
        let Study { table, taxonomy, metadata, .. } = study;
        let undescribed = table.samples.iter().zip(&metadata.described).filter(|(_, described)| !**described);
        let table_only: Vec<String> = undescribed.map(|(id, _)| id.clone()).collect();
        let depths = if metadata.columns.is_empty() { Vec::new() } else { study.depths() };
        Self {
            samples: table.samples.len(),
            features: table.features.len(),
            total: vector::sum(table.values.values()),
            kind: study.kind,
            samples_in,
            matched_samples: (!metadata.described.is_empty())
                .then_some(table.samples.len() - table_only.len()),
            sample_ids: table.samples.clone(),
            table_only,
            metadata_only,
            mismatch,
            stacked: taxonomy.is_stacked(),
            ranks: taxonomy.available_ranks(),
            default_ranks: taxonomy.default_ranks(),
            features_with_lineage: taxonomy.features_with_lineage(),
            has_tree: study.tree.is_some(),
            has_bias: study.bias.is_some(),
            columns: metadata.columns.iter().map(|column| ColumnSummary::new(column, &depths)).collect(),
            grouping: metadata.obvious_grouping().map(|column| column.name.clone()),
        }
    }
}

impl ColumnSummary {
    fn new(column: &Column, depths: &[f64]) -> Self {
        const MOST_LISTED: usize = 60;
        let group = |(label, code): (&String, u32)| {
            let members =
                depths.iter().zip(&column.codes).filter(|(_, sample_code)| **sample_code == Some(code));
            let depths = Sorted::new(&members.map(|(depth, _)| *depth).collect::<Vec<_>>());
            GroupSummary {
                label: label.clone(),
                samples: depths.len(),
                depth: [0.0, 0.5, 1.0].map(|p| depths.quantile(p)),
            }
        };
        let listed = if column.labels.len() <= MOST_LISTED { &column.labels[..] } else { &[] };
        Self {
            name: column.name.clone(),
            can_group: column.can_group(),
            distinct: column.labels.len(),
            numeric: column.numbers().is_some(),
            is_load: column.is_load(),
            decimal_question: column.check_decimal_mark().err().map(|open| open.to_string()),
            groups: listed.iter().zip(0..).map(group).collect(),
            default_reference: (!listed.is_empty())
                .then(|| listed[column.default_reference() as usize].clone()),
        }
    }
}
