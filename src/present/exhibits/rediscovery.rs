//! Shows how often each method finds its own markers again in subsets of the samples.

use super::Exhibit;
use super::curves::{self, Curve};
use crate::analysis::rediscovery::{Marker, MarkersByContender, Rediscovery};
use crate::cells;
use crate::present::tables::{Cell, Sheet};
use crate::stats::score::{F1, Measure, PRECISION, RECALL, Score, quartiles};
use crate::study::Note;
use crate::text::{counted, percent};

const MEASURES: [Measure; 3] = [PRECISION, RECALL, F1];

pub fn exhibit(rediscovery: &Rediscovery, done: &[Option<MarkersByContender>]) -> Exhibit {
    let subsets = &rediscovery.subsets;
    let Some(whole_study) = &done[0] else { return Exhibit::new("Finding the markers of the whole study.") };
    let curve = |(contender, markers): (usize, &Vec<Marker>)| {
        let score = |found: &Vec<Marker>| Score {
            hits: found.iter().filter(|marker| marker.is_among(markers)).count() as f64,
            found: found.len() as f64,
            markers: markers.len() as f64,
        };
        let scores = (0..subsets.sizes.len())
            .map(|size| rediscovery.found(done, contender, size).map(score).collect());
        Curve { label: subsets.contenders[contender].label(&rediscovery.spec), scores: scores.collect() }
    };
    let curves: Vec<Curve> = whole_study.iter().enumerate().map(curve).collect();
    let middle = subsets.sizes.len() / 2;
    let mut exhibit = Exhibit::new(format!(
        "With {} a group, {} typically finds {} of its {} again.",
        subsets.sizes[middle],
        curves[0].label,
        percent(quartiles(&curves[0].scores[middle], RECALL)[0], 2),
        counted(whole_study[0].len(), "marker")
    ));
    exhibit.notes.extend(rediscovery.refusals.iter().map(|refusal| Note::warning(refusal.to_string())));
    exhibit.notes.dedup();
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
    let mut scores = Vec::new();
    let mut rates = Vec::new();
    for (index, (contender, curve)) in subsets.contenders.iter().zip(&curves).enumerate() {
        for (&size, runs) in subsets.sizes.iter().zip(&curve.scores) {
            scores.push([cells![contender.id(), size], curves::cells(runs, &MEASURES)].concat());
        }
        let by_size = rediscovery.rates(done, index);
        for feature in whole_study[index].iter().map(|marker| marker.feature) {
            let rate_cells = by_size.iter().map(|(_, rates)| Cell::Number(rates[feature])).collect();
            rates.push(
                [cells![contender.id(), &*rediscovery.features_of(contender)[feature].name], rate_cells]
                    .concat(),
            );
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
