//! The overview of a community: diversity within and between samples, composition and separability.

mod alpha;
mod beta;
mod composition;
mod separability;

pub use self::alpha::alpha;
pub use self::beta::{Beta, BetaPiece};
pub use self::composition::composition;
pub use self::separability::Separability;
use super::Exhibit;
use crate::design::{Linking, Refusal};
use crate::diversity::{MOST_SAMPLES, Phylogeny};
use crate::prepare::{Calibrated, Community, Removed};
use crate::present::tables::{Cell, Sheet};
use crate::present::words::cohort;
use crate::study::{Kind, Note, Study};
use crate::text::{counted, grouped, percent, some_of};

/// The level at which the parts that have no interval are read.
const ALPHA: f64 = 0.05;

/// Every part's first sheet has these columns, so that the command line can print them as one.
fn tests(rows: impl IntoIterator<Item = Vec<Cell>>) -> Sheet {
    Sheet::new(["metric", "test", "statistic", "p", "low", "high", "groups"], rows)
}

/// What one independent observation of the community is called.
fn unit(community: &Community) -> &'static str {
    let has_subjects = community.cohort.has_repeats() || community.cohort.linking != Linking::Independent;
    if has_subjects { "subject" } else { "sample" }
}

fn check_size(community: &Community) -> Result<(), Refusal> {
    let samples = community.samples.len();
    if samples > MOST_SAMPLES { Err(Refusal::TooManySamples { samples, most: MOST_SAMPLES }) } else { Ok(()) }
}

/// The study's tree over the community's features, and what it lacks.
fn phylogeny(study: &Study, community: &Community) -> (Option<Phylogeny>, Option<Note>) {
    let Some(tree) = &study.tree else { return (None, None) };
    let Some(phylogeny) = Phylogeny::new(tree, &community.features) else {
        return (
            None,
            Some(Note::info(
                "The tree's tips are not features of this rank. For Faith's PD and UniFrac, take the table as given.",
            )),
        );
    };
    let lacking: Vec<usize> =
        (0..community.features.len()).filter(|&feature| phylogeny.tips[feature].is_none()).collect();
    let share = lacking.iter().map(|&feature| community.values.row_total(feature)).sum::<f64>()
        / community.values.values().iter().sum::<f64>();
    let text = format!(
        "The tree lacks {} ({} of the total), which Faith's PD and UniFrac leave out.",
        counted(lacking.len(), "feature"),
        percent(share, 2)
    );
    (Some(phylogeny), (!lacking.is_empty()).then(|| Note::warning(text)))
}

/// How the community was prepared, and which samples and groups it lacks.
fn add_notes(exhibit: &mut Exhibit, community: &Community) {
    let notes = &mut exhibit.notes;
    notes.push(match community.depth {
        Some(depth) => Note::info(format!(
            "Counts are rarefied to {} reads a sample, and no feature is filtered.",
            grouped(depth)
        )),
        None if community.kind == Kind::Counts => {
            Note::warning("Counts are not rarefied, so a deeper sample looks richer.")
        }
        None => Note::warning(
            "The table holds no counts, so it cannot be rarefied: a deeper sample may look richer.",
        ),
    });
    notes.extend(community.removed.as_ref().map(Removed::note));
    notes.extend(community.calibrated.map(Calibrated::note));
    notes.extend(cohort::notes(&community.cohort));
    for (reason, samples) in cohort::left_out(&community.cohort) {
        notes.push(Note::warning(format!(
            "Left out, as they {reason}: {}.",
            counted(samples.len(), "sample")
        )));
        exhibit.named_samples.push(Note::info(format!("The samples that {reason}: {}.", some_of(&samples))));
    }
}
