//! Each method's markers, sought again in subsets.

use super::curves::{self, Curve};
use super::{Exhibit, Piece};
use crate::analysis::rediscovery::{Rediscovery, called_feature, has};
use crate::cells;
use crate::export::{Cell, Sheet};
use crate::numeric::text::{counted, percent};
use crate::stats::score::{F1, Measure, PRECISION, RECALL, Score, quartiles};
use crate::study::Note;

const MEASURES: [Measure; 3] = [PRECISION, RECALL, F1];

pub fn exhibit(rediscovery: &Rediscovery, done: &[Piece]) -> Exhibit {
    let (subsets, whole) = (&rediscovery.subsets, &done[0]);
    if whole.is_empty() {
        return Exhibit::new("Finding the markers of the whole study.");
    }
    let curve = |(caller, markers): (usize, &Vec<f64>)| {
        let score = |found: &Vec<f64>| Score {
            hits: found.iter().filter(|&&marker| has(markers, marker)).count() as f64,
            found: found.len() as f64,
            markers: markers.len() as f64,
        };
        let scores =
            (0..subsets.sizes.len()).map(|size| rediscovery.found(done, caller, size).map(score).collect());
        Curve { label: subsets.callers[caller].label(&rediscovery.spec), scores: scores.collect() }
    };
    let curves: Vec<Curve> = whole.iter().enumerate().map(curve).collect();
    let middle = subsets.sizes.len() / 2;
    let mut exhibit = Exhibit::new(format!(
        "With {} a group, {} typically finds {} of its {} again.",
        subsets.sizes[middle],
        curves[0].label,
        percent(quartiles(&curves[0].scores[middle], RECALL)[0], 2),
        counted(whole[0].len(), "marker")
    ));
    exhibit.notes.clone_from(&rediscovery.notes);
    exhibit.notes.push(Note::info(format!(
        "Every rule gets the same {} at each size, and is scored against its own markers in the whole study. That shows stability, not truth.",
        counted(subsets.runs, "subset")
    )));
    for measure in MEASURES {
        exhibit.add_figure(
            &format!("rediscovery-{}", measure.0),
            measure.1,
            curves::chart(
                &curves,
                curves::size_ruler("Size of each group", &subsets.sizes),
                measure,
                curves::QUARTILES,
            ),
        );
    }
    let (mut scores, mut rates) = (Vec::new(), Vec::new());
    for (index, (caller, curve)) in subsets.callers.iter().zip(&curves).enumerate() {
        for (&size, runs) in subsets.sizes.iter().zip(&curve.scores) {
            scores.push([cells![caller.id(), size], curves::cells(runs, &MEASURES)].concat());
        }
        let by_size = rediscovery.rates(done, index);
        for feature in whole[index].iter().map(|&marker| called_feature(marker)) {
            let own = by_size.iter().map(|(_, rates)| Cell::Number(rates[feature])).collect();
            rates.push([cells![caller.id(), &*rediscovery.features_of(*caller)[feature].name], own].concat());
        }
    }
    let named = |second: &str| ["method", second].map(str::to_owned).into_iter();
    exhibit.add_sheet(
        "rediscovery",
        "Scores, in percent",
        Sheet::new(named("n").chain(curves::columns(&MEASURES)), scores),
    );
    let columns = named("feature").chain(subsets.sizes.iter().map(|size| format!("rediscovered_{size}")));
    exhibit.add_sheet("rediscovery-rates", "Each marker's rediscovery rate", Sheet::new(columns, rates));
    exhibit
}
