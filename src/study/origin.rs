//! Which rows of a table are not part of the community that the table is about.

use serde::{Deserialize, Serialize};

use super::organism::{self, Organism};
use super::taxonomy::is_remainder;
use super::{Rank, Study};

/// Where reads come from, if not from the community.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// An animal or a land plant, in a survey of microbes.
    Host,
    Chloroplast,
    Mitochondrion,
    /// The phage that Illumina runs are spiked with.
    PhiX,
    /// The classifier placed them nowhere, not even in a domain.
    Unclassified,
    /// HUMAnN found no function for them.
    Unmapped,
}

impl Origin {
    pub const ALL: [Self; 6] =
        [Self::Host, Self::Chloroplast, Self::Mitochondrion, Self::PhiX, Self::Unclassified, Self::Unmapped];
}

/// What a row is known by: its lineage, or else its name.
fn text_of(study: &Study, row: usize) -> &str {
    match study.taxonomy.lineage(row) {
        "" => &study.table.features[row],
        lineage => lineage,
    }
}

/// Gives each row's origin, or None for a row of the community. It looks at names alone, and never at the values,
/// since a host may well have most of the reads.
pub fn origins(study: &Study) -> Vec<Option<Origin>> {
    let by_name = |row: usize| match study.taxonomy.rank(row) {
        // A stratum shares the fate of its function, or the two would no longer add up.
        Rank::Strata => is_remainder(&study.table.features[row]).then_some(Origin::Unmapped),
        _ => organism::origin(text_of(study, row)),
    };
    let mut origins: Vec<Option<Origin>> = (0..study.table.features.len()).map(by_name).collect();
    if origins.iter().all(Option::is_none) {
        return origins;
    }

    let children = study.taxonomy.children();
    let leaves: Vec<usize> = (0..origins.len()).filter(|&row| children[row].is_empty()).collect();
    let subjects = subjects(study, &leaves, &origins);
    for origin in &mut origins {
        origin.take_if(|origin| subjects.contains(origin));
    }
    for row in study.taxonomy.ancestors_from_below(&children) {
        if children[row].iter().any(|&child| origins[child].is_none()) {
            origins[row] = None;
        } else if children[row].iter().all(|&child| origins[child] == Some(Origin::Host)) {
            // Kraken leaves a few host reads at "Eukaryota". With nothing else below it, they can only be the host's.
            origins[row] = Some(Origin::Host);
        }
    }
    if origins.iter().all(Option::is_some) {
        origins.fill(None);
    }
    origins
}

/// The origins that the table is about, and so keeps. Only leaves count, or a stacked host would count at each rank.
fn subjects(study: &Study, leaves: &[usize], origins: &[Option<Origin>]) -> Vec<Origin> {
    let count = |origin: Origin| leaves.iter().filter(|&&row| origins[row] == Some(origin)).count();
    let mut subjects = Vec::new();
    if count(Origin::Host) > 0 && !is_survey_of_microbes(study, leaves, origins) {
        subjects.extend([Origin::Host, Origin::Chloroplast, Origin::Mitochondrion]);
    }
    // Surveys of phytoplankton read plastids on purpose.
    if 4 * (count(Origin::Chloroplast) + count(Origin::Mitochondrion)) > 3 * leaves.len() {
        subjects.extend([Origin::Chloroplast, Origin::Mitochondrion]);
    }
    // Where most features have no name, the database is poor, and they are no remainder.
    if 2 * count(Origin::Unclassified) > leaves.len() {
        subjects.push(Origin::Unclassified);
    }
    subjects
}

/// Whether the animals and plants in a table are bystanders, as they are not in a survey of diet, eDNA or 18S.
fn is_survey_of_microbes(study: &Study, leaves: &[usize], origins: &[Option<Origin>]) -> bool {
    let texts_of = |origin: Option<Origin>| {
        leaves.iter().filter(move |&&row| origins[row] == origin).map(|&row| text_of(study, row))
    };
    let others: Vec<Organism> = texts_of(None).map(Organism::of).collect();
    let count = |organism: Organism| others.iter().filter(|&&own| own == organism).count();
    let hosts = texts_of(Some(Origin::Host)).count();
    let microbes = count(Organism::Microbe);
    let fungi = count(Organism::Fungus);
    let named = others.len() - count(Organism::Unnamed);

    // A quarter is enough, since only some bare names can be told to be those of microbes.
    let is_of_prokaryotes = 4 * microbes >= named && microbes + fungi >= hosts;
    let is_of_fungi = 5 * fungi >= 4 * named && fungi >= hosts;
    let has_no_other_eukaryotes = fungi + count(Organism::OtherEukaryote) == 0;
    let is_host_plain = named == 0 || texts_of(Some(Origin::Host)).all(organism::is_plainly_host);
    is_of_prokaryotes || is_of_fungi || (has_no_other_eukaryotes && is_host_plain && others.len() > hosts)
}
