//! Where the methods agree.

use std::collections::BTreeMap;

use super::{Exhibit, effect_against_effect};
use crate::analysis::{CalledFeature, Caller, Calls, Direction, Report};
use crate::cells;
use crate::export::{Cell, Sheet};
use crate::numeric::text::{counted, grouped};
use crate::plot::{Figure, Upset};
use crate::study::{Note, Rank};

/// Takes in one analysis after another.
#[derive(Default)]
pub struct Comparison {
    calls: Calls,
    callers: Vec<Caller>,
    notes: Vec<Note>,
    groups: [String; 2],
}

impl Comparison {
    /// The report is of [`Caller::spec`].
    pub fn add(&mut self, caller: Caller, report: &Report) {
        self.calls.add_by(caller, caller.label(&report.spec), report);
        self.callers.push(caller);
        self.groups =
            [Direction::Test, Direction::Reference].map(|direction| report.group_name(direction).to_owned());
    }

    /// Says why a method is missing.
    pub fn pass_over(&mut self, reason: &str) {
        if self.notes.iter().all(|note| note.text != reason) {
            self.notes.push(Note::warning(reason));
        }
    }

    fn members(&self, feature: &CalledFeature) -> Vec<bool> {
        (0..self.callers.len()).map(|caller| feature.direction(caller).is_some()).collect()
    }

    pub fn exhibit(&self) -> Exhibit {
        let (calls, rules) = (&self.calls, self.callers.len());
        let mut overlaps = BTreeMap::<Vec<bool>, usize>::new();
        let called = calls
            .features
            .values()
            .map(|feature| self.members(feature))
            .filter(|members| members.contains(&true));
        called.for_each(|members| *overlaps.entry(members).or_default() += 1);
        let (any, all) = (overlaps.values().sum(), overlaps.get(&vec![true; rules]).copied().unwrap_or(0));
        let lead = match rules {
            0 => return Exhibit { notes: self.notes.clone(), ..Exhibit::new("No method gave a result.") },
            _ if any == 0 => "No rule finds a marker.".to_owned(),
            1 => format!("{} by {}.", counted(any, "marker"), calls.labels[0]),
            _ => format!(
                "{} by at least one of {rules} rules, {} by all.",
                counted(any, "marker"),
                grouped(all)
            ),
        };
        let mut exhibit = Exhibit { notes: self.notes.clone(), leads_with_sheet: true, ..Exhibit::new(lead) };
        exhibit.add_sheet("markers-by-method", "Markers by rank and method", self.by_rank());
        exhibit.add_sheet("calls", "Which methods call each feature", self.by_feature());
        if rules > 1 && any > 0 {
            let mut overlaps: Vec<_> = overlaps.into_iter().rev().collect();
            overlaps.sort_by_key(|overlap| std::cmp::Reverse(overlap.1));
            let sets = calls
                .labels
                .iter()
                .enumerate()
                .map(|(caller, label)| format!("{label} ({})", grouped(calls.markers(caller))))
                .collect();
            let description =
                format!("UpSet plot of the overlaps between the methods' markers. {}", exhibit.lead);
            exhibit.add_figure("overlaps", "Overlaps", Figure::Upset(Upset { sets, overlaps, description }));
        }
        // One chart for each further method, since its rules share their effects.
        for other in (1..rules).filter(|&other| {
            self.callers[..other].iter().all(|caller| caller.method != self.callers[other].method)
        }) {
            let (method, first) = (self.callers[other].method, self.callers[0].method);
            exhibit.add_figure(
                &format!("effects-{}", method.id()),
                format!("{} against {}", method.name(), first.name()),
                effect_against_effect(calls, [0, other]),
            );
        }
        exhibit
    }

    fn by_rank(&self) -> Sheet {
        let mut ranks: Vec<Rank> = self.calls.features.keys().map(|(rank, _)| *rank).collect();
        ranks.dedup();
        ranks.retain(|_| {
            self.calls.features.keys().next().map(|key| key.0)
                != self.calls.features.keys().next_back().map(|key| key.0)
        });
        let row = |(caller, label): (usize, &String)| {
            let at = |rank: &Rank| {
                self.calls
                    .features
                    .iter()
                    .filter(|((own, _), feature)| own == rank && feature.direction(caller).is_some())
                    .count()
                    .into()
            };
            let tested =
                self.calls.features.values().filter(|feature| feature.call(caller).is_some()).count();
            [
                cells![&**label],
                ranks.iter().map(at).collect(),
                cells![self.calls.markers(caller), tested, self.calls.shared(0, caller)],
            ]
            .concat()
        };
        let columns = ["method"].into_iter().chain(ranks.iter().map(|rank| rank.name())).chain([
            "markers",
            "tested",
            "shared_with_first",
        ]);
        Sheet::new(columns, self.calls.labels.iter().enumerate().map(row))
    }

    /// Each cell names the group in which the feature is higher.
    fn by_feature(&self) -> Sheet {
        let count = |feature: &CalledFeature| {
            self.members(feature).into_iter().filter(|&is_called| is_called).count()
        };
        let mut features: Vec<_> = self.calls.features.iter().collect();
        features.sort_by_cached_key(|(_, feature)| std::cmp::Reverse(count(feature)));
        let row = |((_, name), feature): (&(Rank, String), &CalledFeature)| {
            let higher = |caller| {
                Cell::from(feature.direction(caller).map_or("", |direction| &self.groups[direction as usize]))
            };
            [
                cells![&*feature.short_name, count(feature)],
                (0..self.callers.len()).map(higher).collect(),
                cells![&**name],
            ]
            .concat()
        };
        let columns = ["name", "rules"]
            .into_iter()
            .chain(self.calls.labels.iter().map(|label| &**label))
            .chain(["feature"]);
        Sheet::new(columns, features.into_iter().map(row))
    }
}
