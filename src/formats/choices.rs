//! The guesses about files that a user can overrule.

use serde::{Deserialize, Serialize};

use crate::study::Kind;
pub use crate::study::numbers::DecimalMark;

/// What a file, or a sheet of one, is used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Table,
    Metadata,
    Taxonomy,
    Tree,
    /// A relative efficiency for each taxon.
    Efficiencies,
    /// The known composition of the table's mock communities.
    Mock,
    Unused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Axis {
    Rows,
    Columns,
}

/// The user's decisions about the files. Whatever is not given here is guessed. A part is a file, a sheet or an
/// archive's entry, and goes by the name that the overview shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    pub roles: Vec<(String, Role)>,
    pub id_columns: Vec<(String, String)>,
    /// If given, the orientation, kind and decimal mark hold only while this part is the table.
    pub table: Option<String>,
    pub samples_in: Option<Axis>,
    pub kind: Option<Kind>,
    pub decimal_mark: Option<DecimalMark>,
    /// Match sample IDs exactly, with no repair.
    pub exact_ids: bool,
}

impl Choices {
    /// Returns the choices that apply when `part` is the feature table. Those made for another table are dropped.
    pub(super) fn for_table(&self, part: Option<&str>) -> Self {
        if self.table.is_none() || self.table.as_deref() == part {
            return self.clone();
        }
        Self { samples_in: None, kind: None, decimal_mark: None, ..self.clone() }
    }

    pub(super) fn role(&self, part: &str) -> Option<Role> {
        self.roles.iter().rfind(|choice| choice.0 == part).map(|choice| choice.1)
    }

    pub(super) fn id_column(&self, part: &str) -> Option<&str> {
        self.id_columns.iter().rfind(|choice| choice.0 == part).map(|choice| choice.1.as_str())
    }
}
