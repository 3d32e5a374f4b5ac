//! Joins the feature table, metadata, taxonomy, tree and calibration files into one study.

mod bias;
mod decimal_marks;
mod lineages;
mod samples;
mod second_tables;
mod tree;

use self::bias::BiasFile;
use super::grid::{CellGrid, TextTable, numbers};
use super::join::IdPlace;
use super::matrix::Matrix;
use super::overview::{Overview, PartSummary, StudySummary};
use super::part::{Content, FilePart};
use super::{Axis, Choices, ReadError, Reading, Role, roles};
use crate::study::{Kind, Note, Study, Taxonomy, Tree};

/// Metadata or taxonomy that has been read, but not yet joined to the feature table.
struct Unjoined {
    part: usize,
    table: TextTable,
    /// The places where its IDs may be. There is only one if the user chose the ID column.
    places: Vec<IdPlace>,
}

/// Everything that was read besides the feature table. Each `usize` is the index of the part that it came from.
#[derive(Default)]
struct Companions {
    metadata: Vec<Unjoined>,
    taxonomies: Vec<Unjoined>,
    trees: Vec<(usize, Tree)>,
    biases: Vec<(usize, BiasFile)>,
    /// Grids of numbers that are not the feature table. Some of them describe its samples.
    second_tables: Vec<(usize, CellGrid)>,
}

/// The user's choices, and the summaries that collect each part's notes and errors while the study is built.
struct Assembly<'a> {
    choices: &'a Choices,
    parts: Vec<PartSummary>,
}

/// Gives each part a role, reads it in that role, and joins the results.
pub fn assemble(parts: Vec<FilePart>, choices: &Choices) -> Reading {
    let roles = roles::assign(&parts, choices);
    let table = roles.iter().position(|&role| role == Role::Table).map(|index| parts[index].name.as_str());
    let choices = &choices.for_table(table);
    let mut assembly = Assembly { choices, parts: Vec::new() };
    let mut matrix = None;
    let mut companions = Companions::default();
    for (index, (part, role)) in parts.into_iter().zip(roles).enumerate() {
        assembly.parts.push(PartSummary {
            roles: roles::possible(&part),
            looks_like_table: roles::looks_like_table(&part),
            ..PartSummary::new(part.name, part.file, part.format, role)
        });
        let name = assembly.parts[index].name.clone();
        let outcome = part.content.and_then(|content| {
            match (content, role) {
                (Content::Grid(grid), Role::Table) => {
                    matrix = Some((index, grid.into_matrix(choices.id_column(&name), choices.decimal_mark)?));
                }
                (Content::Grid(grid), Role::Metadata) => {
                    companions.metadata.push(assembly.unjoined(index, grid.into_text_table()?)?)
                }
                (Content::Grid(grid), Role::Taxonomy) => {
                    companions.taxonomies.push(assembly.unjoined(index, grid.into_text_table()?)?)
                }
                (Content::Grid(grid), Role::Efficiencies) => {
                    companions.biases.push((index, BiasFile::Efficiencies(grid.into_text_table()?)));
                }
                (Content::Grid(grid), Role::Mock) => {
                    companions
                        .biases
                        .push((index, BiasFile::Mock(grid.into_matrix(None, choices.decimal_mark)?.into())));
                }
                (Content::Matrix(read), Role::Mock) => companions.biases.push((index, BiasFile::Mock(read))),
                (Content::Matrix(read), Role::Table) => matrix = Some((index, *read)),
                (Content::Tree(tree), Role::Tree) => companions.trees.push((index, tree)),
                (content, _) if choices.role(&name).is_none() => {
                    assembly.mark_unused(index, "it looks like a second feature table.");
                    if let Content::Grid(grid) = content {
                        companions.second_tables.push((index, grid));
                    }
                }
                _ => {}
            }
            Ok(())
        });
        if let Err(error) = outcome {
            assembly.fail(index, &error);
        }
    }
    companions.taxonomies.sort_by_key(|unjoined| assembly.precedence(unjoined.part));
    companions.trees.sort_by_key(|(part, _)| assembly.precedence(*part));
    companions.biases.sort_by_key(|(part, _)| assembly.precedence(*part));
    let built = matrix.and_then(|(index, matrix)| {
        assembly.study(index, matrix, companions).map_err(|error| assembly.fail(index, &error)).ok()
    });
    let (study, summary) = built.unzip();
    Reading { study, overview: Overview { parts: assembly.parts, study: summary } }
}

impl Assembly<'_> {
    /// Returns a key that decides between two parts that do one job equally well: the greater key wins. The order
    /// of the files must not decide, or the page and the command could differ.
    fn precedence(&self, part: usize) -> (bool, String) {
        let name = &self.parts[part].name;
        (self.choices.role(name).is_some(), name.clone())
    }

    fn note(&mut self, part: usize, note: Note) {
        self.parts[part].notes.push(note);
    }

    fn mark_unused(&mut self, part: usize, reason: &str) {
        self.parts[part].unused_because = Some(format!("not used: {reason}"));
    }

    /// Records an error against a part, or only marks the part as unused if it was never meant as data.
    fn fail(&mut self, part: usize, error: &ReadError) {
        let PartSummary { name, file, role, .. } = &self.parts[part];
        let is_clutter = matches!(
            error,
            ReadError::NoRows
                | ReadError::Ragged { .. }
                | ReadError::Binary
                | ReadError::Foreign(_)
                | ReadError::Empty
        );
        // A sheet of notes, a stray file in an archive or a file that was set aside is no reason to stop.
        let chosen_role = self.choices.role(name);
        let is_stray = name != file && is_clutter && *role != Role::Table && chosen_role.is_none();
        if is_stray || chosen_role == Some(Role::Unused) {
            self.parts[part].role = Role::Unused;
            return self.mark_unused(part, &error.to_string());
        }
        self.parts[part].error = Some(error.to_string());
        self.parts[part].needs_decimal_mark = matches!(error, ReadError::AmbiguousNumber { .. });
    }

    fn unjoined(&mut self, part: usize, mut table: TextTable) -> Result<Unjoined, ReadError> {
        self.parts[part].notes.append(&mut table.notes);
        self.parts[part].id_options = table.id_options();
        let places = match self.choices.id_column(&self.parts[part].name) {
            Some(name) => vec![table.id_place(name)?],
            None => table.id_places(),
        };
        Ok(Unjoined { part, table, places })
    }

    fn study(
        &mut self,
        part: usize,
        mut matrix: Matrix,
        Companions { mut metadata, taxonomies, trees, biases, second_tables }: Companions,
    ) -> Result<(Study, StudySummary), ReadError> {
        let samples_in = self.choices.samples_in.unwrap_or_else(|| self.sample_axis(&matrix, &metadata));
        let summary = &mut self.parts[part];
        if let Some(dialect) = matrix.dialect {
            summary.format = format!("{dialect}, {}", summary.format);
        }
        summary.id_options = std::mem::take(&mut matrix.id_options);
        summary.id_column = Some(matrix.corner.clone());
        summary.notes.append(&mut matrix.notes);
        let has_numeric_ids = matrix.rows.ids.iter().all(|id| numbers::looks_numeric(id.as_bytes()));
        let corner = matrix.corner.clone();
        let oriented = matrix.orient(samples_in, &mut summary.notes)?;
        let table = oriented.table;

        let lineages = self.lineages(&table.features, oriented.lineages, taxonomies);
        let taxonomy = Taxonomy::new(&table, lineages);
        let kind = self.choices.kind.unwrap_or_else(|| Kind::guess(&table.values, &taxonomy));
        if self.choices.kind == Some(Kind::Counts) && !table.values.has_only_counts() {
            return Err(ReadError::NotCounts);
        }
        metadata.extend(self.numeric_metadata(&table, second_tables));
        let described = self.describe_samples(part, &table.samples, oriented.sample_annotations, metadata);
        if has_numeric_ids && described.metadata_only.contains(&corner) {
            return Err(ReadError::NoIdColumn(corner));
        }
        let tree = self.tree(&table.features, trees);
        let bias = self.bias(&table, &taxonomy, biases);
        let study = Study { table, kind, taxonomy, metadata: described.metadata, tree, bias };
        let summary = StudySummary::new(&study, samples_in, described.metadata_only, described.mismatch);
        Ok((study, summary))
    }

    /// Decides whether the samples are the rows or the columns, by which of them has more IDs in the metadata.
    /// Inexact matching is slower, so it is tried only if no ID matches exactly.
    fn sample_axis(&self, matrix: &Matrix, metadata: &[Unjoined]) -> Axis {
        let matched = |ids: &[String], repair: bool| {
            metadata
                .iter()
                .map(|unjoined| unjoined.table.best_place(&unjoined.places, ids, repair).1)
                .max()
                .unwrap_or(0)
        };
        for repair in [false, true] {
            let rows = matched(&matrix.rows.ids, repair);
            let columns = matched(&matrix.columns.ids, repair);
            // Numbered features can match numbered samples, so only a clear lead decides.
            if rows > 2 * columns {
                return Axis::Rows;
            } else if columns > 2 * rows {
                return Axis::Columns;
            } else if rows > 0 {
                break;
            }
        }
        matrix.likely_sample_axis()
    }
}
