//! The ROC curve of each contrast, from subjects of both groups that are held out together.
//!
//! Each group's subjects are dealt into parts. For each part of the test group and each part of the reference group,
//! a classifier is fitted to the rest, and then compares the samples of the two parts.

use serde::{Deserialize, Serialize};

use super::ALPHA;
use crate::cells;
use crate::design::Refusal;
use crate::diversity::aitchison;
use crate::diversity::roc::{Roc, Standing};
use crate::diversity::separability::Classifier;
use crate::prepare::{Community, CommunityContrast};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Guide, Ink, Ruler, Series, Style, Xy};
use crate::present::words::unreachable_level;
use crate::stats::Layout;
use crate::study::Note;
use crate::text::{significant, some_of};

/// The fits of each contrast are shared among so many pieces of work.
const PIECES: usize = 4;
/// A group is dealt into at most so many parts. The number of fits is the square of this.
const MOST_PARTS: usize = 8;
/// A contrast with more samples than this has fewer parts, since each fit is slow and has plenty to learn from.
const MANY_SAMPLES: usize = 500;
const PARTS_OF_MANY: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Separability(Community);

/// One sample of a contrast.
struct Dealt {
    /// Its place among the community's samples.
    sample: usize,
    is_test: bool,
    /// The two samples of a pair have the same part.
    part: usize,
    /// Samples are compared only within a stratum.
    stratum: usize,
}

impl Separability {
    /// # Errors
    /// Fails past the limit on samples.
    pub fn new(community: Community) -> Result<Self, Refusal> {
        super::check_size(&community).map(|()| Self(community))
    }

    pub fn pieces(&self) -> usize {
        PIECES * self.0.contrasts.len()
    }

    pub fn drop_inputs(&mut self) {
        self.0.drop_inputs();
    }

    /// Gives each test sample's standing in the fits of this piece.
    pub fn run(&self, piece: usize) -> Vec<Standing> {
        let community = &self.0;
        let compared = &community.contrasts[piece / PIECES];
        if !can_hold_out(&compared.layout) {
            return Vec::new();
        }
        let dealt = deal(community, compared);
        let samples: Vec<usize> = dealt.iter().map(|own| own.sample).collect();
        let is_test: Vec<bool> = dealt.iter().map(|own| own.is_test).collect();
        let squares = aitchison(&community.values.some_columns(&samples), community.offset(1.0)).squared();
        let mut classifier = Classifier::new(&squares, &is_test);
        let mut standings = vec![Standing::default(); is_test.partition_point(|&is_test| is_test)];

        let places_of = |is_test: bool, part: usize| -> Vec<usize> {
            (0..dealt.len())
                .filter(|&place| dealt[place].is_test == is_test && dealt[place].part == part)
                .collect()
        };
        let [test_parts, reference_parts] =
            compared.layout.sizes().map(|size| size.min(most_parts(compared)));
        for fit in (piece % PIECES..test_parts * reference_parts).step_by(PIECES) {
            let parts = [fit / reference_parts, fit % reference_parts];
            classifier.fit(|place| {
                let Dealt { part, is_test, .. } = dealt[place];
                if compared.layout.is_paired() {
                    parts.contains(&part)
                } else {
                    part == parts[usize::from(!is_test)]
                }
            });
            let references = places_of(false, parts[1]);
            for test in places_of(true, parts[0]) {
                for &reference in references.iter().filter(|&&own| dealt[own].stratum == dealt[test].stratum)
                {
                    standings[test].compare(classifier.scores[test], classifier.scores[reference]);
                }
            }
        }
        standings
    }

    pub fn exhibit(&self, done: &[Option<Vec<Standing>>]) -> Exhibit {
        let mut series = Vec::new();
        let mut rows = Vec::new();
        let mut areas = Vec::new();
        let mut too_small = Vec::new();
        let mut first_reason = None;
        for (index, (compared, pieces)) in self.0.contrasts.iter().zip(done.chunks(PIECES)).enumerate() {
            let Some(standings) = merged(pieces) else { continue };
            let groups = format!("{} vs {}", compared.contrast.test, compared.contrast.reference);
            let unreachable = unreachable_level(&compared.layout, 1.0 - ALPHA, super::unit(&self.0));
            let is_telling = unreachable.is_none() && !standings.is_empty();
            if !is_telling {
                too_small.push(groups.clone());
                first_reason = first_reason.or(unreachable);
            }
            let roc = (!standings.is_empty()).then(|| Roc::new(&standings));
            let area = roc.as_ref().map_or(f64::NAN, |roc| roc.area);
            rows.push(cells!["clr", "auc", area, f64::NAN, f64::NAN, f64::NAN, &*groups]);
            let Some(Roc { corners, .. }) = roc else { continue };

            let shown = significant(area, 3);
            let remark = if is_telling && area <= 0.5 { " (no better than chance)" } else { "" };
            areas.push(format!("{shown}{remark} for {groups}"));
            let name = format!("{groups} (AUC {shown}{})", if is_telling { "" } else { ", too few to tell" });
            let dots = corners.into_iter().map(|[x, y]| Dot::at(x, y));
            series.push(Series::new(name, Ink::Series(index + 1), Style::Line, dots));
        }
        if rows.is_empty() {
            return Exhibit::new("Fitting the classifier.");
        }
        let mut sentences = Vec::new();
        if !too_small.is_empty() {
            sentences.push(format!(
                "The groups are too small to show whether they can be told apart ({}): chance alone could give any AUC.",
                some_of(&too_small)
            ));
        }
        if !areas.is_empty() {
            sentences.push(format!("Held-out samples give an AUC of {}.", some_of(&areas)));
        }
        let mut exhibit = Exhibit::new(sentences.join(" "));
        exhibit.notes.extend(first_reason.map(Note::warning));
        if !series.is_empty() {
            exhibit.notes.push(Note::info(
                "The AUC is how often a classifier tells which of two samples is from which group, having seen neither of their subjects. 0.5 is chance, and 1 is always. The classifier is a ridge logistic regression on CLR values.",
            ));
            let chart = Xy {
                across: Ruler::fraction("False positive rate"),
                upward: Ruler::fraction("True positive rate"),
                series,
                guides: vec![Guide::Diagonal],
                description: format!("ROC curve. {}", exhibit.lead),
            };
            exhibit.add_figure("roc", "ROC curve", chart);
        }
        exhibit.add_sheet("auc", "Area under the curve", super::tests(rows));
        exhibit
    }
}

/// Whether both groups are still there to learn from once a subject of each is held out.
fn can_hold_out(layout: &Layout) -> bool {
    let held_out = if layout.is_paired() { 2 } else { 1 };
    layout.sizes().into_iter().all(|subjects| subjects > held_out)
}

fn most_parts(compared: &CommunityContrast) -> usize {
    let samples: usize = compared.units.iter().map(Vec::len).sum();
    if samples > MANY_SAMPLES { PARTS_OF_MANY } else { MOST_PARTS }
}

/// Deals the subjects in the layout's order, so that each part gets its share of each stratum. Test samples come first.
fn deal(community: &Community, compared: &CommunityContrast) -> Vec<Dealt> {
    let tests = compared.layout.sizes()[0];
    let parts = most_parts(compared);
    let mut dealt = Vec::new();
    for (place, unit) in compared.units.iter().enumerate() {
        let is_test = place < tests;
        let part = if is_test { place % parts } else { (place - tests) % parts };
        let stratum = if compared.layout.is_paired() { 0 } else { community.samples[unit[0]].block };
        dealt.extend(unit.iter().map(|&sample| Dealt { sample, is_test, part, stratum }));
    }
    dealt
}

/// The standings over all fits of a contrast, once all of its pieces are done.
fn merged(pieces: &[Option<Vec<Standing>>]) -> Option<Vec<Standing>> {
    let mut standings = pieces[0].clone()?;
    for piece in &pieces[1..] {
        standings.iter_mut().zip(piece.as_ref()?).for_each(|(standing, &more)| standing.merge(more));
    }
    Some(standings)
}
