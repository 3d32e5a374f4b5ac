//! The overview of a community: diversity within and between samples, composition and separability.

mod alpha;
mod beta;
mod composition;
mod separability;

pub use self::alpha::alpha;
pub use self::beta::Beta;
pub use self::composition::composition;
pub use self::separability::Separability;
use crate::diversity::{MOST_SAMPLES, Phylogeny};
use crate::export::{Cell, Sheet};
use crate::numeric::text::{counted, percent};
use crate::prepare::{Community, PrepareError};
use crate::study::{Note, Study};

/// Every part's first sheet has these columns, so that the command line can print them as one.
fn tests(rows: impl IntoIterator<Item = Vec<Cell>>) -> Sheet {
    Sheet::new(["metric", "test", "statistic", "p", "low", "high", "groups"], rows)
}

fn check_size(community: &Community) -> Result<(), PrepareError> {
    let samples = community.samples.len();
    if samples > MOST_SAMPLES {
        Err(PrepareError::TooManySamples { samples, most: MOST_SAMPLES })
    } else {
        Ok(())
    }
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
