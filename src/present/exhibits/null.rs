//! False positives under the null: the paper's Table 1.

use super::Exhibit;
use super::curves::{dodged, size_ruler};
use crate::cells;
use crate::present::plot::{Dot, Guide, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::Sheet;
use crate::simulate::rules::{ADJUSTED, LEVELS, Rule, Tally, scores};
use crate::simulate::{Simulation, published};
use crate::stats::Test;
use crate::stats::adjust::Adjustment;
use crate::study::Note;
use crate::text::{grouped, percent};

/// One rule at one size.
struct Count {
    rule: Rule,
    size: usize,
    found: f64,
    features: f64,
}

impl Count {
    fn new(simulation: &Simulation, done: &[Option<Tally>], rule: Rule, size: usize) -> Self {
        let pieces =
            (size..done.len()).step_by(simulation.sizes.len()).filter(|&piece| done[piece].is_some());
        let features = pieces.clone().map(|piece| simulation.features_in(piece)).sum();
        let found = if let Rule::Bh(test, alpha) = rule {
            let place = ADJUSTED.iter().position(|&own| own == test).unwrap_or(0);
            let small = pieces
                .flat_map(|piece| &done[piece])
                .flat_map(|tally| &tally.small_p_values[place])
                .copied()
                .filter(|&p| p <= alpha);
            Adjustment::Bh.apply_within(small.collect(), features).into_iter().filter(|&q| q <= alpha).count()
                as f64
        } else {
            scores(done, rule, [size, simulation.sizes.len()], 0).iter().map(|score| score.found).sum()
        };
        Self { rule, size: simulation.sizes[size], found, features: features as f64 }
    }

    fn rate(&self) -> f64 {
        self.found / self.features
    }

    fn error(&self) -> f64 {
        (self.rate() * (1.0 - self.rate()) / self.features).sqrt()
    }

    fn published(&self) -> Option<f64> {
        Some(published::false_positives(self.rule, self.size)? / published::NULL_FEATURES as f64)
    }

    /// Ours less the paper's, in standard errors of the difference.
    fn gap(&self) -> Option<f64> {
        let theirs = self.published()?;
        let runs = published::NULL_FEATURES as f64;
        let pooled = (self.found + theirs * runs) / (self.features + runs);
        Some(if pooled == 0.0 {
            0.0
        } else {
            (self.rate() - theirs) / (pooled * (1.0 - pooled) * (1.0 / self.features + 1.0 / runs)).sqrt()
        })
    }

    fn tip(&self) -> String {
        let paper =
            self.published().map(|rate| format!("\nThe paper: {}", percent(rate, 3))).unwrap_or_default();
        format!(
            "{}\nn = {}: {} ± {}{paper}",
            self.rule.label(),
            self.size,
            percent(self.rate(), 3),
            percent(self.error(), 2)
        )
    }
}

pub(super) fn exhibit(simulation: &Simulation, done: &[Option<Tally>]) -> Exhibit {
    let sizes = &simulation.sizes;
    let by_rule: Vec<Vec<Count>> = Rule::all()
        .into_iter()
        .map(|rule| (0..sizes.len()).map(|size| Count::new(simulation, done, rule, size)).collect())
        .collect();
    let last = |test| {
        by_rule
            .iter()
            .find(|counts| counts[0].rule == Rule::Raw(test, LEVELS[0]))
            .map_or(f64::NAN, |counts| counts[sizes.len() - 1].rate())
    };
    let mut exhibit = Exhibit::new(match last(Test::Hle) {
        rate if rate.is_nan() => "Drawing features.".to_owned(),
        rate => format!(
            "With no true difference and {} a group, the 95% HLE-CI flags {} of features, and Mann-Whitney {}.",
            sizes[sizes.len() - 1],
            percent(rate, 2),
            percent(last(Test::Mwu), 2)
        ),
    });
    let curves = |is_shown: &dyn Fn(Rule) -> bool, guides| {
        let shown: Vec<&Vec<Count>> = by_rule.iter().filter(|counts| is_shown(counts[0].rule)).collect();
        let series = |(index, counts): (usize, &&Vec<Count>)| {
            let dot = |(size, count): (usize, &Count)| Dot {
                span: Some([-2.0, 2.0].map(|errors| (count.rate() + errors * count.error()).max(0.0))),
                ..Dot::at(dodged(size, index, shown.len()), count.rate()).with_tip(count.tip())
            };
            let name = if let Rule::Raw(test, _) = counts[0].rule {
                test.name().to_owned()
            } else {
                counts[0].rule.label()
            };
            Series::new(name, Ink::Series(index), Style::Joined, counts.iter().enumerate().map(dot))
        };
        let floor = Series::new("", Ink::Neutral, Style::Line, [Dot::at(0.0, 0.0)]);
        Xy {
            across: size_ruler("Samples a group", sizes),
            upward: Ruler { percent: true, ..Ruler::new("False positives (± 2 SE)") },
            series: shown.iter().enumerate().map(series).chain([floor]).collect(),
            guides,
            description: "Each rule's false positive rate against sample size. The table has the values."
                .into(),
        }
    };
    for alpha in LEVELS {
        let chart = curves(
            &|rule| matches!(rule, Rule::Raw(_, own) if own == alpha),
            vec![Guide::Level(alpha, String::new())],
        );
        exhibit.add_figure(&format!("null-{alpha}"), format!("Tests at α = {alpha}"), chart);
    }
    exhibit.add_figure(
        "null-delta",
        "Thresholds on Cliff's δ",
        curves(&|rule| matches!(rule, Rule::Delta(_) | Rule::DeltaAndRanks(_)), Vec::new()),
    );
    let counts: Vec<&Count> = by_rule.iter().flatten().collect();
    add_comparison(&mut exhibit, &counts);
    let row = |count: &&Count| {
        let paper =
            [count.published().map(|rate| (rate * count.features * 100.0).round() / 100.0), count.gap()]
                .map(|value| value.unwrap_or(f64::NAN));
        cells![
            count.rule.id(),
            count.rule.alpha(),
            count.found,
            count.size,
            count.features,
            count.error() * count.features,
            paper[0],
            paper[1]
        ]
    };
    let columns =
        ["rule", "alpha", "false_positives", "n", "features", "standard_error", "paper", "errors_from_paper"];
    exhibit.add_sheet("null", "False positives", Sheet::new(columns, counts.iter().map(row)));
    exhibit
}

fn add_comparison(exhibit: &mut Exhibit, counts: &[&Count]) {
    let compared = counts
        .iter()
        .filter_map(|count| Some((count, count.published()?, count.gap().filter(|gap| !gap.is_nan())?)));
    let (near, far): (Vec<_>, Vec<_>) = compared.partition(|(_, _, gap)| gap.abs() <= 4.0);
    if near.is_empty() && far.is_empty() {
        return;
    }
    let text = format!(
        "{} of {} cells of the paper's Table 1 are matched within four standard errors.",
        grouped(near.len()),
        near.len() + far.len()
    );
    exhibit.notes.push(Note::info(&text));
    if far.iter().any(|(count, ..)| matches!(count.rule, Rule::Raw(Test::Hle, _))) {
        exhibit.notes.push(Note::info("The HLE-CI is a little stricter here, since its upper bound mirrors the lower one. The paper's lies one rank lower."));
    }
    let series = |name: &str, ink, cells: &[(&&Count, f64, f64)]| {
        let drawn = cells.iter().filter(|(count, theirs, _)| count.found > 0.0 && *theirs > 0.0);
        Series::new(
            name,
            ink,
            Style::Points,
            drawn.map(|(count, theirs, _)| Dot::at(*theirs, count.rate()).with_tip(count.tip())),
        )
    };
    let ruler = |title: &str| Ruler { percent: true, ..Ruler::new(title).logarithmic() };
    let series = vec![
        series("Within four standard errors", Ink::Series(2), &near),
        series("Further apart", Ink::Series(1), &far),
    ];
    exhibit.add_figure(
        "null-paper",
        "Ours beside the paper's Table 1",
        Xy {
            across: ruler("False positives, the paper"),
            upward: ruler("False positives, here"),
            series,
            guides: vec![Guide::Diagonal],
            description: text,
        },
    );
}
