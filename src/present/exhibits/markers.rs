//! Shows how well planted markers are found: in the HLE-CI paper's Tables 2 to 4, and in the user's own data.

use super::curves::{self, Curve, MEAN, QUARTILES, size_ruler};
use super::{Exhibit, null};
use crate::cells;
use crate::present::plot::{Figure, Ink, Row, Rows};
use crate::present::tables::{Cell, Sheet};
use crate::simulate::rules::{FindingCounts, FindingRule, scores};
use crate::simulate::{Markers, Power, Simulation, published};
use crate::stats::score::{
    F1, FDR, Measure, PRECISION, RECALL, Score, mean_and_error, median_error, quartiles,
};
use crate::study::Note;
use crate::text::{counted, grouped, percent, significant};

const MEASURES: [Measure; 4] = [F1, PRECISION, RECALL, FDR];
const POWER: Measure = ("power", "Power", RECALL.2);

/// Every rule's scores at every size.
struct ScoresByRule<'a> {
    sizes: &'a [usize],
    rules: Vec<(FindingRule, Vec<Vec<Score>>)>,
}

impl<'a> ScoresByRule<'a> {
    fn new(sizes: &'a [usize], done: &[Option<FindingCounts>], markers: usize) -> Self {
        let of_rule = |rule| {
            (rule, (0..sizes.len()).map(|size| scores(done, rule, [size, sizes.len()], markers)).collect())
        };
        Self { sizes, rules: FindingRule::all().into_iter().map(of_rule).collect() }
    }

    fn charted_curves(&self) -> Vec<Curve> {
        let find_rule = |wanted: &FindingRule| self.rules.iter().find(|(rule, _)| rule == wanted);
        FindingRule::CHARTED
            .iter()
            .filter_map(find_rule)
            .map(|(rule, scores)| Curve { label: rule.label(), scores: scores.clone() })
            .collect()
    }

    fn by_rule_and_size(&self) -> impl Iterator<Item = (FindingRule, usize, &[Score])> {
        self.rules.iter().flat_map(|(rule, scores)| {
            self.sizes.iter().zip(scores).map(|(&size, scores)| (*rule, size, &scores[..]))
        })
    }

    fn at_last_size(&self) -> impl Iterator<Item = (FindingRule, usize, &[Score])> {
        self.by_rule_and_size()
            .skip(self.sizes.len() - 1)
            .step_by(self.sizes.len())
            .filter(|(.., scores)| !scores.is_empty())
    }
}

pub fn simulation(simulation: &Simulation, done: &[Option<FindingCounts>]) -> Exhibit {
    match simulation.markers {
        Some(markers) => with_markers(simulation, markers, done),
        None => null::exhibit(simulation, done),
    }
}

fn with_markers(simulation: &Simulation, markers: Markers, done: &[Option<FindingCounts>]) -> Exhibit {
    let results = ScoresByRule::new(&simulation.sizes, done, markers.count);
    let is_published = !markers.whole_counts && (markers.count, simulation.features) == (10, 1000);
    let paper = |rule, size| published::f1(markers.shift, rule, size).filter(|_| is_published);
    let mut ranked: Vec<_> =
        results.at_last_size().map(|(rule, size, scores)| (rule, size, quartiles(scores, F1))).collect();
    ranked.sort_by(|a, b| b.2[0].total_cmp(&a.2[0]));
    let Some(&(best, size, [f1, ..])) = ranked.first() else { return Exhibit::new("Drawing features.") };
    let mut exhibit = Exhibit::new(format!(
        "With {} among {}, a {} shift and {size} a group, the best median F1 is {}, by {}.",
        counted(markers.count, "marker"),
        counted(simulation.features, "feature"),
        percent(markers.shift, 3),
        percent(f1, 3),
        best.label()
    ));
    // The paper rounds to one decimal, so its quartiles are widened by half of that.
    let is_within = |(rule, size, scores): (FindingRule, usize, &[Score])| {
        paper(rule, size)
            .map(|[_, low, high]| (low - 0.05..=high + 0.05).contains(&(100.0 * quartiles(scores, F1)[0])))
    };
    let compared: Vec<bool> = results.by_rule_and_size().filter_map(is_within).collect();
    if !compared.is_empty() {
        let within = compared.iter().filter(|&&is_within| is_within).count();
        exhibit.notes.push(Note::info(format!(
            "{within} of {} medians lie within the paper's quartiles.",
            compared.len()
        )));
    }
    if !markers.whole_counts {
        exhibit.notes.push(Note::warning("A constant that is not a whole number breaks ties in the markers only, which favours the HLE-CI. Try whole counts too."));
    }
    let charted_curves = results.charted_curves();
    for measure in MEASURES {
        exhibit.add_figure(
            measure.0,
            measure.1,
            curves::chart(&charted_curves, size_ruler("Samples a group", results.sizes), measure, QUARTILES),
        );
    }
    let row = |(rule, size, [median, low, high]): (FindingRule, usize, [f64; 3])| Row {
        label: rule.label(),
        values: [low, median, high].map(|value| 100.0 * value),
        other: paper(rule, size).map(|[median, ..]| median),
        ink: Ink::Series(2),
        aside: significant(100.0 * median, 3),
        feature: None,
    };
    let all_rules = Rows {
        rows: ranked.into_iter().map(row).collect(),
        title: "F1, percent".into(),
        caption: format!(
            "Median and quartiles{}",
            if compared.is_empty() { "" } else { "; a ring is the paper's median" }
        ),
        description: format!("Every rule's F1 with {size} a group. {}", exhibit.lead),
        ..Rows::default()
    };
    exhibit.add_figure("rules", format!("Every rule, with {size} a group"), Figure::Rows(all_rules));
    let row = |(rule, size, scores): (FindingRule, usize, &[Score])| {
        let paper_cells = paper(rule, size).unwrap_or([f64::NAN; 3]).map(Cell::Number).into();
        let size_and_error = cells![size, 100.0 * median_error(scores, F1)];
        [
            cells![rule.id(), rule.alpha()],
            curves::cells(scores, &[F1]),
            size_and_error,
            paper_cells,
            curves::cells(scores, &MEASURES[1..]),
        ]
        .concat()
    };
    let named = |names: &'static [&str]| names.iter().map(|&name| name.to_owned());
    let columns = named(&["rule", "alpha"])
        .chain(curves::columns(&[F1]))
        .chain(named(&["n", "f1_error", "paper_median", "paper_q1", "paper_q3"]))
        .chain(curves::columns(&MEASURES[1..]));
    exhibit.add_sheet(
        "markers",
        "Scores, in percent",
        Sheet::new(columns, results.by_rule_and_size().map(row)),
    );
    exhibit
}

pub fn power(power: &Power, done: &[Option<FindingCounts>]) -> Exhibit {
    let planting = &power.planting;
    let results = ScoresByRule::new(&planting.sizes, done, planting.markers);
    let means = |(rule, size, scores): (FindingRule, usize, &[Score])| {
        (rule, size, [POWER, FDR].map(|measure| mean_and_error(scores, measure)[0]))
    };
    let all: Vec<_> = results.at_last_size().map(means).collect();
    let Some(&(_, size, [found, false_share])) = all.first() else {
        return Exhibit::new("Planting markers.");
    };
    let mut exhibit = Exhibit::new(format!(
        "With {size} a group, the 95% HLE-CI finds {} of {}-fold changes, and {} of its findings are false.",
        percent(found, 2),
        significant(planting.fold, 3),
        percent(false_share, 2)
    ));
    let controlled = all
        .iter()
        .filter(|(.., [found, false_share])| *false_share <= 0.1 && *found > 0.0)
        .max_by(|a, b| a.2[0].total_cmp(&b.2[0]));
    exhibit.notes.push(Note::info(controlled.map_or(
        "No rule finds any with a false discovery rate of 10% or less.".to_owned(),
        |(rule, _, [found, _])| {
            format!(
                "Of the rules with a false discovery rate of 10% or less, {} finds most: {}.",
                rule.label(),
                percent(*found, 2)
            )
        },
    )));
    exhibit.notes.push(Note::info(format!(
        "Each run splits some of your {} at random, as independent samples, and changes {} of the {} tested at the rank “{}”, up and down in turn. {}",
        counted(power.samples.height(), "sample"),
        grouped(planting.markers),
        counted(power.samples.width(), "feature"),
        power.rank.name(),
        if power.has_reads { "Each sample's reads are then drawn again." } else { "The table has no counts, so no reads are drawn again." }
    )));
    let charted_curves = results.charted_curves();
    for measure in [POWER, FDR] {
        exhibit.add_figure(
            measure.0,
            measure.1,
            curves::chart(&charted_curves, size_ruler("Samples a group", results.sizes), measure, MEAN),
        );
    }
    let row = |(rule, size, scores): (FindingRule, usize, &[Score])| {
        let measured = [POWER, FDR, F1]
            .map(|measure| mean_and_error(scores, measure))
            .into_iter()
            .flat_map(|[mean, _, high]| [100.0 * mean, 50.0 * (high - mean)]);
        [cells![rule.id(), rule.alpha(), size], measured.map(Cell::Number).collect()].concat()
    };
    let columns = ["rule", "alpha", "n", "power", "power_error", "fdr", "fdr_error", "f1", "f1_error"];
    exhibit.add_sheet("power", "Means, in percent", Sheet::new(columns, results.by_rule_and_size().map(row)));
    exhibit
}
