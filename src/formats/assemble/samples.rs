//! Joins every metadata file to the table's samples.

use super::{Assembly, Unjoined};
use crate::formats::Role;
use crate::formats::join::{IdPlace, Joined};
use crate::formats::matrix::Annotation;
use crate::study::{Column, Metadata, Note};
use crate::text::{counted, some_of};

#[derive(Default)]
pub struct SampleDescriptions {
    pub metadata: Metadata,
    /// The IDs that the metadata has and the table lacks.
    pub metadata_only: Vec<String>,
    /// Advice for the user, if there is metadata and none of its IDs matches a sample.
    pub mismatch: Option<String>,
}

impl Assembly<'_> {
    pub(super) fn describe_samples(
        &mut self,
        table_part: usize,
        samples: &[String],
        embedded: Vec<Annotation>,
        files: Vec<Unjoined>,
    ) -> SampleDescriptions {
        let mut described = SampleDescriptions::default();
        if !embedded.is_empty() || !files.is_empty() {
            described.metadata.described = vec![!embedded.is_empty(); samples.len()];
        }
        let repair = !self.choices.exact_ids;
        let mut files: Vec<(Unjoined, (IdPlace, usize))> = files
            .into_iter()
            .map(|unjoined| {
                let exact = unjoined.table.best_place(&unjoined.places, samples, false);
                let best = if exact.1 == samples.len() {
                    exact
                } else {
                    unjoined.table.best_place(&unjoined.places, samples, repair)
                };
                (unjoined, best)
            })
            .collect();
        // When two files have a column of the same name, the first file keeps the name, so the best match goes
        // first.
        files.sort_by_key(|(unjoined, (_, matched))| {
            (*matched == 0, std::cmp::Reverse(*matched), self.parts[unjoined.part].name.clone())
        });

        let mut used_files: Vec<String> = Vec::new();
        for (unjoined, (place, matched)) in files {
            let part = unjoined.part;
            let is_chosen = self.choices.role(&self.parts[part].name).is_some();
            if self.parts[part].format == "worksheet"
                && used_files.contains(&self.parts[part].file)
                && !is_chosen
            {
                self.parts[part].role = Role::Unused;
                self.note(part, Note::info("Not used: another sheet is the metadata."));
                continue;
            }
            let aliases = if matched == 0 { self.aliases(&unjoined, &described.metadata) } else { None };
            let (ids, place) = aliases.as_ref().map_or((samples, place), |(ids, place)| (ids, *place));
            match unjoined.table.join(place, ids, repair, true) {
                Ok(joined) => self.add_file(part, samples, joined, &mut described),
                Err(error) => self.fail(part, &error),
            }
            used_files.push(self.parts[part].file.clone());
        }
        if !embedded.is_empty() {
            let names: Vec<&String> = embedded.iter().map(|column| &column.name).collect();
            self.note(table_part, Note::info(format!("Holds metadata of its own: {}.", some_of(&names))));
            self.add_columns(table_part, embedded, &mut described.metadata);
        }
        if described.metadata.described.contains(&true) {
            described.mismatch = None;
        }
        described
    }

    /// Looks among the columns already joined for one whose values this file uses as its IDs, such as run
    /// accessions. That lets a file be joined although it shares no ID with the table.
    fn aliases(&mut self, unjoined: &Unjoined, metadata: &Metadata) -> Option<(Vec<String>, IdPlace)> {
        let (column, ids, place) =
            metadata.columns.iter().filter(|column| column.labels.len() > 2).find_map(|column| {
                let is_one_to_one = column.labels.len() == column.codes.iter().flatten().count();
                let is_text = column.labels.iter().any(|label| label.contains(char::is_alphabetic));
                if !(is_one_to_one && is_text) {
                    return None;
                }
                let ids: Vec<String> = (0..column.codes.len())
                    .map(|sample| column.label(sample).unwrap_or("").to_owned())
                    .collect();
                let (place, matched) = unjoined.table.best_place(&unjoined.places, &ids, false);
                (2 * matched > column.labels.len()).then_some((column, ids, place))
            })?;
        self.note(
            unjoined.part,
            Note::info(format!("Joined through the IDs in another file's “{}”.", column.name)),
        );
        Some((ids, place))
    }

    fn add_file(
        &mut self,
        part: usize,
        samples: &[String],
        joined: Joined,
        described: &mut SampleDescriptions,
    ) {
        self.parts[part].id_column = Some(joined.id_column.clone());
        let matching = &joined.matching;
        if matching.matched() == 0 {
            let evidence = format!(
                "The table has {}; the metadata has {}. Use the same IDs in both, or choose another ID column.",
                some_of(samples),
                some_of(&joined.ids)
            );
            self.mark_unused(part, &format!("no sample ID matches. {evidence}"));
            described.mismatch.get_or_insert(format!(
                "No sample ID in {} matches the table. {evidence}",
                self.parts[part].name
            ));
            return;
        }
        if !matching.repaired.is_empty() {
            let mut kinds: Vec<&str> = matching.repaired.iter().map(|(_, kind)| *kind).collect();
            kinds.sort_unstable();
            kinds.dedup();
            let pair = |&(sample, _): &(usize, &str)| {
                Some(format!("{} = {}", samples[sample], joined.ids[matching.partners[sample]?]))
            };
            let pairs: Vec<String> = matching.repaired.iter().filter_map(pair).collect();
            let count = counted(pairs.len(), "ID");
            self.note(
                part,
                Note::warning(format!(
                    "Matched {count} after allowing for {}: {}.",
                    kinds.join(" and "),
                    some_of(&pairs)
                )),
            );
        }
        for (described, partner) in described.metadata.described.iter_mut().zip(&matching.partners) {
            *described |= partner.is_some();
        }
        described.metadata_only.extend(joined.unmatched());
        described.metadata_only.sort_unstable();
        described.metadata_only.dedup();
        self.add_columns(part, joined.columns, &mut described.metadata);
    }

    /// Adds a file's columns to the metadata. A column that agrees with an earlier one of the same name fills that
    /// one's gaps. One that disagrees is kept under a new name, so that nothing is lost.
    fn add_columns(&mut self, part: usize, columns: Vec<Annotation>, metadata: &mut Metadata) {
        let to_column = |(index, Annotation { name, cells }): (usize, Annotation)| {
            let name = if name.is_empty() { format!("Column {}", index + 2) } else { name };
            let cells: Vec<&str> = cells.iter().map(String::as_str).collect();
            Column::new(name, &cells, &mut self.parts[part].notes)
        };
        let mut columns: Vec<Column> = columns.into_iter().enumerate().map(to_column).collect();
        self.settle_decimal_marks(part, &mut columns);
        for (index, mut column) in columns.into_iter().enumerate() {
            if let Some(namesake) = metadata.columns.iter_mut().find(|namesake| namesake.name == column.name)
            {
                if let Some(merged) = namesake.merged_with(&column) {
                    *namesake = merged;
                    continue;
                }
                let renamed = format!("{} ({}, column {})", column.name, self.parts[part].name, index + 2);
                self.note(
                    part,
                    Note::warning(format!(
                        "Two columns called {} differ. This file's is now “{renamed}”.",
                        column.name
                    )),
                );
                column.name = renamed;
            }
            metadata.columns.push(column);
        }
    }
}
