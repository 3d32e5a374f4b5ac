//! What every linear model says of itself.

use std::fmt;

use super::{LinearModel, ModelError, Output, Remark};
use crate::methods::{Account, Criteria, Findings, Statement};
use crate::prepare::PreparedContrast;
use crate::study::Note;
use crate::text::{counted, percent, some_of};

/// Each message follows the name of the method.
impl fmt::Display for ModelError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotCounts => write!(
                out,
                "needs raw read counts, and this table holds other values. Use the counts, or the HLE-CI."
            ),
            Self::Dependent(name) => write!(
                out,
                "cannot tell {name} from the groups and the other columns: the model is rank-deficient. Do not adjust for it."
            ),
            Self::TooManyTerms { terms, samples, most } => write!(
                out,
                "has {terms} terms to fit to {samples} samples, and takes at most {most}. Adjust for less, or use the HLE-CI."
            ),
            Self::SmallGroup(group) => {
                write!(out, "needs at least two samples in each group, and {group} has fewer.")
            }
            Self::FewFeatures => {
                write!(out, "needs at least two features to tell a change from a change in depth.")
            }
            Self::ExactFit => write!(
                out,
                "cannot estimate the bias, since a feature fits the model exactly. Raise the minimum prevalence."
            ),
            Self::Pairs => write!(
                out,
                "cannot model pairs without a random effect, which hlebox lacks. Use another method, or compare the samples as independent."
            ),
            Self::Repeated => write!(
                out,
                "cannot model a subject's repeated samples without a random effect, which hlebox lacks. Use the HLE-CI, or keep one sample a subject."
            ),
            Self::PartlyLinked => write!(
                out,
                "cannot fit groups that share their subjects together with groups that do not, without a random effect. Choose one test group, or use the HLE-CI."
            ),
        }
    }
}

pub(super) fn account<M: LinearModel>(
    contrast: &PreparedContrast,
    findings: &Findings,
    by_rank: &[&Output<M::Remark>],
    options: &M::Options,
    criteria: Criteria,
) -> Account {
    let name = M::INFO.name;
    let base = if M::LOG_BASE == 2.0 { "base 2" } else { "natural logs" };
    let features = &contrast.features.tested;
    let mut notes = vec![Note::info(format!(
        "{name} takes the raw counts: nothing is rarefied, scaled or calibrated for it. Its lfc and se are in {base}."
    ))];
    if by_rank.len() > 1 {
        notes.push(Note::info("Each rank is fitted, and its p-values adjusted, by itself."));
    } else if features[0].rank != features[features.len() - 1].rank {
        notes.push(Note::info("All ranks are fitted together, as in the HLE-CI paper. That counts each read once for each rank."));
    }
    if contrast.cohort.grouping.groups.len() > 2 {
        notes.push(Note::info(
            "One model holds all groups. As in R, each contrast's p-values are adjusted by themselves.",
        ));
    }
    notes.extend(notes_of_fits::<M>(contrast, by_rank));

    let mut statements = M::statements(options);
    statements.extend(notes.iter().filter(|note| !note.warning).map(|note| Statement::new(&note.text, &[])));
    let intervals = if findings.features.iter().all(|finding| finding.effect().low.is_nan()) {
        format!("{name} gives no interval")
    } else {
        format!("{} intervals by {name}, not adjusted", percent(criteria.confidence, 8))
    };
    Account {
        quantity: M::quantity(options).map(str::to_owned),
        intervals,
        notes,
        statements,
        alternative: None,
    }
}

/// Gives each note once, with its ranks unless it holds for all of them.
fn notes_of_fits<M: LinearModel>(contrast: &PreparedContrast, by_rank: &[&Output<M::Remark>]) -> Vec<Note> {
    let mut notes: Vec<(Note, Vec<&str>)> = Vec::new();
    let mut first_feature = 0;
    for output in by_rank {
        let of_remark = |remark: &M::Remark| {
            if remark.is_caution() {
                Note::warning(remark.to_string())
            } else {
                Note::info(remark.to_string())
            }
        };
        let mut own: Vec<Note> = match &output.fitted {
            Ok(fitted) => fitted.remarks.iter().map(of_remark).collect(),
            Err(error) => vec![Note::warning(format!("{} {error}", M::INFO.name))],
        };
        if output.empty_samples > 0 {
            let samples = counted(output.empty_samples, "sample");
            own.push(Note::warning(format!(
                "{samples} with no read of any feature that passed the filters could not be used."
            )));
        }
        let rank = contrast.features.tested[first_feature].rank.name();
        for note in own {
            match notes.iter_mut().find(|(known, _)| *known == note) {
                Some((_, ranks)) => ranks.push(rank),
                None => notes.push((note, vec![rank])),
            }
        }
        first_feature += output.features;
    }
    let placed = |(note, ranks): (Note, Vec<&str>)| {
        if ranks.len() == by_rank.len() {
            return note;
        }
        Note { text: format!("{} (Ranks: {}.)", note.text, some_of(&ranks)), ..note }
    };
    notes.into_iter().map(placed).collect()
}
