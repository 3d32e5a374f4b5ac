//! The ROC curve of each contrast, from samples held out a subject at a time.

use serde::{Deserialize, Serialize};

use crate::cells;
use crate::design::Refusal;
use crate::diversity::aitchison;
use crate::diversity::separability::{Classifier, roc};
use crate::prepare::{Community, CommunityContrast};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Guide, Ink, Ruler, Series, Style, Xy};
use crate::study::Note;
use crate::text::{significant, some_of};

/// Pieces for each contrast.
const PARTS: usize = 4;
/// With more samples than this, subjects are held out in so many folds.
const MOST_SINGLY: usize = 500;
const FOLDS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Separability(Community);

/// A sample's score from a fit that has not seen it, and whether it is in the test group.
pub type HeldOut = (f64, bool);

impl Separability {
    /// # Errors
    /// Fails past the limit on samples.
    pub fn new(community: Community) -> Result<Self, Refusal> {
        super::check_size(&community).map(|()| Self(community))
    }

    pub fn pieces(&self) -> usize {
        PARTS * self.0.contrasts.len()
    }

    pub fn drop_inputs(&mut self) {
        self.0.drop_inputs();
    }

    pub fn run(&self, piece: usize) -> Vec<HeldOut> {
        let (community, CommunityContrast { layout, units, .. }) =
            (&self.0, &self.0.contrasts[piece / PARTS]);
        let members = units
            .iter()
            .enumerate()
            .flat_map(|(place, unit)| unit.iter().map(move |&sample| (sample, place < layout.sizes()[0])));
        let (samples, is_test): (Vec<usize>, Vec<bool>) = members.unzip();
        // In the layout's order, so that every fold gets its share of each group.
        let mut subjects = Vec::new();
        let mut fold_of = |&sample: &usize| {
            let subject = community.samples[sample].subject;
            subjects.extend((!subjects.contains(&subject)).then_some(subject));
            subjects.iter().position(|&own| own == subject).unwrap_or(0)
                % if samples.len() > MOST_SINGLY { FOLDS } else { usize::MAX }
        };
        let folds: Vec<usize> = samples.iter().map(&mut fold_of).collect();
        let values = community.values.some_columns(&samples);
        let squares = aitchison(&values, community.offset(1.0)).squared();
        let (mut classifier, mut scores) = (Classifier::new(&squares, &is_test), Vec::new());
        for fold in (piece % PARTS..=folds.iter().copied().max().unwrap_or(0)).step_by(PARTS) {
            classifier.fit(|place| folds[place] == fold);
            (0..folds.len())
                .filter(|&place| folds[place] == fold)
                .for_each(|place| scores.push((classifier.scores[place], is_test[place])));
        }
        scores
    }

    pub fn exhibit(&self, done: &[Option<Vec<HeldOut>>]) -> Exhibit {
        let (mut series, mut rows, mut areas) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (CommunityContrast { contrast, .. }, parts)) in
            self.0.contrasts.iter().zip(done.chunks(PARTS)).enumerate()
        {
            if parts.iter().any(Option::is_none) {
                continue;
            }
            let scored = parts.iter().flatten().flatten().copied();
            let ((corners, area), groups) =
                (roc(scored.collect()), format!("{} vs {}", contrast.test, contrast.reference));
            series.push(Series::new(
                format!("{groups} (AUC {})", significant(area, 3)),
                Ink::Series(index + 1),
                Style::Line,
                corners.into_iter().map(|[x, y]| Dot::at(x, y)),
            ));
            areas.push(format!(
                "{}{} for {groups}",
                significant(area, 3),
                if area <= 0.5 { " (no better than chance)" } else { "" }
            ));
            rows.push(cells!["clr", "auc", area, f64::NAN, f64::NAN, f64::NAN, groups]);
        }
        if areas.is_empty() {
            return Exhibit::new("Fitting the classifier.");
        }
        let mut exhibit = Exhibit::new(format!("Held-out samples give an AUC of {}.", some_of(&areas)));
        let has_folds = self.0.contrasts.iter().any(|compared| compared.units.concat().len() > MOST_SINGLY);
        let held_out = if has_folds {
            format!("Past {MOST_SINGLY} samples, whole subjects are held out in {FOLDS} folds")
        } else {
            "Each sample, pair or subject is held out in turn".to_owned()
        };
        exhibit.notes.push(Note::info(format!("{held_out} from a ridge logistic regression on CLR values. 0.5 is chance, and holding out pulls a useless model below it. Strata are not adjusted for.")));
        let chart = Xy {
            across: Ruler::fraction("False positive rate"),
            upward: Ruler::fraction("True positive rate"),
            series,
            guides: vec![Guide::Diagonal],
            description: format!("ROC curve. {}", exhibit.lead),
        };
        exhibit.add_figure("roc", "ROC curve", chart);
        exhibit.add_sheet("auc", "Area under the curve", super::tests(rows));
        exhibit
    }
}
