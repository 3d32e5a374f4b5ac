//! Shows each rule's false positives when no feature differs, beside Table 1 of the HLE-CI paper.

use super::Exhibit;
use super::curves::{dodged, size_ruler};
use crate::cells;
use crate::present::plot::{Dot, Guide, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::Sheet;
use crate::simulate::rules::{ADJUSTED, FindingCounts, FindingRule, LEVELS, scores};
use crate::simulate::{Simulation, published};
use crate::stats::Test;
use crate::stats::adjust::Adjustment;
use crate::study::Note;
use crate::text::{grouped, percent};

/// How many of the null features one rule flagged at one group size.
struct FalsePositives {
    rule: FindingRule,
    size: usize,
    found: f64,
    features: f64,
}

impl FalsePositives {
    fn new(simulation: &Simulation, done: &[Option<FindingCounts>], rule: FindingRule, size: usize) -> Self {
        let pieces =
            (size..done.len()).step_by(simulation.sizes.len()).filter(|&piece| done[piece].is_some());
        let features = pieces.clone().map(|piece| simulation.features_in(piece)).sum();
        let found = if let FindingRule::Bh(test, alpha) = rule {
            let place = ADJUSTED.iter().position(|&adjusted| adjusted == test).unwrap_or(0);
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

    fn standard_error(&self) -> f64 {
        (self.rate() * (1.0 - self.rate()) / self.features).sqrt()
    }

    fn published(&self) -> Option<f64> {
        Some(published::false_positives(self.rule, self.size)? / published::NULL_FEATURES as f64)
    }

    /// Returns our rate minus the paper's, in standard errors of the difference.
    fn z_score(&self) -> Option<f64> {
        let paper_rate = self.published()?;
        let runs = published::NULL_FEATURES as f64;
        let pooled = (self.found + paper_rate * runs) / (self.features + runs);
        Some(if pooled == 0.0 {
            0.0
        } else {
            (self.rate() - paper_rate) / (pooled * (1.0 - pooled) * (1.0 / self.features + 1.0 / runs)).sqrt()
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
            percent(self.standard_error(), 2)
        )
    }
}

pub(super) fn exhibit(simulation: &Simulation, done: &[Option<FindingCounts>]) -> Exhibit {
    let sizes = &simulation.sizes;
    let by_rule: Vec<Vec<FalsePositives>> = FindingRule::all()
        .into_iter()
        .map(|rule| (0..sizes.len()).map(|size| FalsePositives::new(simulation, done, rule, size)).collect())
        .collect();
    let rate_at_last_size = |test| {
        by_rule
            .iter()
            .find(|counts| counts[0].rule == FindingRule::Raw(test, LEVELS[0]))
            .map_or(f64::NAN, |counts| counts[sizes.len() - 1].rate())
    };
    let mut exhibit = Exhibit::new(match rate_at_last_size(Test::Hle) {
        rate if rate.is_nan() => "Drawing features.".to_owned(),
        rate => format!(
            "With no true difference and {} a group, the 95% HLE-CI flags {} of features, and Mann-Whitney {}.",
            sizes[sizes.len() - 1],
            percent(rate, 2),
            percent(rate_at_last_size(Test::Mwu), 2)
        ),
    });
    let curves = |is_shown: &dyn Fn(FindingRule) -> bool, guides| {
        let shown: Vec<&Vec<FalsePositives>> =
            by_rule.iter().filter(|counts| is_shown(counts[0].rule)).collect();
        let series = |(index, counts): (usize, &&Vec<FalsePositives>)| {
            let dot = |(size, count): (usize, &FalsePositives)| Dot {
                span: Some(
                    [-2.0, 2.0].map(|errors| (count.rate() + errors * count.standard_error()).max(0.0)),
                ),
                ..Dot::at(dodged(size, index, shown.len()), count.rate()).with_tip(count.tip())
            };
            let name = if let FindingRule::Raw(test, _) = counts[0].rule {
                test.name().to_owned()
            } else {
                counts[0].rule.label()
            };
            Series::new(name, Ink::Series(index), Style::Joined, counts.iter().enumerate().map(dot))
        };
        // This unseen point makes the axis reach down to zero.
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
            &|rule| matches!(rule, FindingRule::Raw(_, level) if level == alpha),
            vec![Guide::Level(alpha, String::new())],
        );
        exhibit.add_figure(&format!("null-{alpha}"), format!("Tests at α = {alpha}"), chart);
    }
    exhibit.add_figure(
        "null-delta",
        "Thresholds on Cliff's δ",
        curves(&|rule| matches!(rule, FindingRule::Delta(_) | FindingRule::DeltaAndRanks(_)), Vec::new()),
    );
    let counts: Vec<&FalsePositives> = by_rule.iter().flatten().collect();
    add_comparison_with_paper(&mut exhibit, &counts);
    let row = |count: &&FalsePositives| {
        let paper =
            [count.published().map(|rate| (rate * count.features * 100.0).round() / 100.0), count.z_score()]
                .map(|value| value.unwrap_or(f64::NAN));
        cells![
            count.rule.id(),
            count.rule.alpha(),
            count.found,
            count.size,
            count.features,
            count.standard_error() * count.features,
            paper[0],
            paper[1]
        ]
    };
    let columns =
        ["rule", "alpha", "false_positives", "n", "features", "standard_error", "paper", "errors_from_paper"];
    exhibit.add_sheet("null", "False positives", Sheet::new(columns, counts.iter().map(row)));
    exhibit
}

fn add_comparison_with_paper(exhibit: &mut Exhibit, counts: &[&FalsePositives]) {
    let compared = counts.iter().filter_map(|count| {
        Some((count, count.published()?, count.z_score().filter(|z_score| !z_score.is_nan())?))
    });
    let (near, far): (Vec<_>, Vec<_>) = compared.partition(|(_, _, z_score)| z_score.abs() <= 4.0);
    if near.is_empty() && far.is_empty() {
        return;
    }
    let text = format!(
        "{} of {} cells of the paper's Table 1 are matched within four standard errors.",
        grouped(near.len()),
        near.len() + far.len()
    );
    exhibit.notes.push(Note::info(&text));
    if far.iter().any(|(count, ..)| matches!(count.rule, FindingRule::Raw(Test::Hle, _))) {
        exhibit.notes.push(Note::info("The HLE-CI is a little stricter here, since its upper bound mirrors the lower one. The paper's lies one rank lower."));
    }
    let series = |name: &str, ink, cells: &[(&&FalsePositives, f64, f64)]| {
        let drawn = cells.iter().filter(|(count, paper_rate, _)| count.found > 0.0 && *paper_rate > 0.0);
        Series::new(
            name,
            ink,
            Style::Points,
            drawn.map(|(count, paper_rate, _)| Dot::at(*paper_rate, count.rate()).with_tip(count.tip())),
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
