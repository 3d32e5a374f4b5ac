//! Where the methods agree.

use std::collections::BTreeMap;

use super::{Exhibit, effect_against_effect};
use crate::analysis::{CalledFeature, Calls, Contender, Spec};
use crate::cells;
use crate::design::{Contrast, Refusal};
use crate::present::plot::{Figure, Upset};
use crate::present::tables::{Cell, Sheet};
use crate::stats::Direction;
use crate::study::{Note, Rank};
use crate::text::{counted, grouped};

/// The calls of several contenders on the same two groups.
pub struct Comparison<'a> {
    pub spec: &'a Spec,
    pub contrast: &'a Contrast,
    /// There is one for each analysis of the calls.
    pub contenders: Vec<&'a Contender>,
    pub calls: Calls,
    /// Why some methods gave no result.
    pub refusals: &'a [Refusal],
    /// Whether the analysis has further groups, which take no part here.
    pub is_narrowed: bool,
}

impl Comparison<'_> {
    fn label(&self, contender: usize) -> String {
        self.contenders[contender].label(self.spec)
    }

    /// For each contender, whether it calls the feature a marker.
    fn called_by(&self, feature: &CalledFeature) -> Vec<bool> {
        (0..self.contenders.len()).map(|contender| feature.direction(contender).is_some()).collect()
    }

    fn notes(&self) -> Vec<Note> {
        let mut notes: Vec<Note> =
            self.refusals.iter().map(|refusal| Note::warning(refusal.to_string())).collect();
        notes.dedup();
        let Contrast { test, reference } = self.contrast;
        notes.extend(self.is_narrowed.then(|| Note::info(format!(
            "Every method is given the samples of {test} and {reference} alone. Under Results all groups are analysed together, so the markers there can differ."
        ))));
        notes
    }

    pub fn exhibit(&self) -> Exhibit {
        let rules = self.contenders.len();
        let mut overlaps = BTreeMap::<Vec<bool>, usize>::new();
        for called in self
            .calls
            .features
            .values()
            .map(|feature| self.called_by(feature))
            .filter(|called| called.contains(&true))
        {
            *overlaps.entry(called).or_default() += 1;
        }
        let by_any: usize = overlaps.values().sum();
        let by_all = overlaps.get(&vec![true; rules]).copied().unwrap_or(0);
        let lead = match rules {
            0 => return Exhibit { notes: self.notes(), ..Exhibit::new("No method gave a result.") },
            _ if by_any == 0 => "No rule finds a marker.".to_owned(),
            1 => format!("{} by {}.", counted(by_any, "marker"), self.label(0)),
            _ => format!(
                "{} by at least one of {rules} rules, {} by all.",
                counted(by_any, "marker"),
                grouped(by_all)
            ),
        };
        let mut exhibit = Exhibit { notes: self.notes(), leads_with_sheet: true, ..Exhibit::new(lead) };
        exhibit.add_sheet("markers-by-method", "Markers by rank and method", self.by_rank());
        exhibit.add_sheet("calls", "Which methods call each feature", self.by_feature());

        if rules > 1 && by_any > 0 {
            let mut overlaps: Vec<_> = overlaps.into_iter().rev().collect();
            overlaps.sort_by_key(|overlap| std::cmp::Reverse(overlap.1));
            let sets = (0..rules)
                .map(|own| format!("{} ({})", self.label(own), grouped(self.calls.markers(own))))
                .collect();
            let description =
                format!("UpSet plot of the overlaps between the methods' markers. {}", exhibit.lead);
            exhibit.add_figure("overlaps", "Overlaps", Figure::Upset(Upset { sets, overlaps, description }));
        }
        // Each further method gets one chart, since its rules share their effects.
        let method = |contender: usize| self.contenders[contender].spec(self.spec).method().info();
        for other in
            (1..rules).filter(|&other| (0..other).all(|earlier| method(earlier).id != method(other).id))
        {
            exhibit.add_figure(
                &format!("effects-{}", method(other).id),
                format!("{} against {}", method(other).name, method(0).name),
                effect_against_effect(&self.calls, [0, other], [&self.label(0), &self.label(other)]),
            );
        }
        exhibit
    }

    fn by_rank(&self) -> Sheet {
        let features = || self.calls.features.values();
        let ranks = Some(self.calls.ranks()).filter(|ranks| ranks.len() > 1).unwrap_or_default();
        let row = |contender: usize| {
            let markers_at = |rank: &Rank| {
                features()
                    .filter(|own| own.feature.rank == *rank && own.direction(contender).is_some())
                    .count()
                    .into()
            };
            let tested = features().filter(|feature| feature.call(contender).is_some()).count();
            let totals = cells![self.calls.markers(contender), tested, self.calls.shared(0, contender)];
            [cells![self.label(contender)], ranks.iter().map(markers_at).collect(), totals].concat()
        };
        let columns = ["method"].into_iter().chain(ranks.iter().map(|rank| rank.name()));
        Sheet::new(
            columns.chain(["markers", "tested", "shared_with_first"]),
            (0..self.contenders.len()).map(row),
        )
    }

    /// Each cell names the group in which the feature is higher.
    fn by_feature(&self) -> Sheet {
        let is_among_ranks = self.calls.ranks().len() > 1;
        let count = |feature: &CalledFeature| {
            self.called_by(feature).into_iter().filter(|&is_called| is_called).count()
        };
        let mut features: Vec<&CalledFeature> = self.calls.features.values().collect();
        features.sort_by_cached_key(|feature| std::cmp::Reverse(count(feature)));
        let row = |called: &CalledFeature| {
            let higher = |contender| {
                Cell::from(match called.direction(contender) {
                    Some(Direction::Test) => &*self.contrast.test,
                    Some(Direction::Reference) => &self.contrast.reference,
                    None => "",
                })
            };
            let groups = (0..self.contenders.len()).map(higher).collect();
            [
                cells![called.feature.label(is_among_ranks), count(called)],
                groups,
                cells![&*called.feature.name],
            ]
            .concat()
        };
        let labels = (0..self.contenders.len()).map(|contender| self.label(contender));
        let columns =
            ["name".to_owned(), "rules".to_owned()].into_iter().chain(labels).chain(["feature".to_owned()]);
        Sheet::new(columns, features.into_iter().map(row))
    }
}
