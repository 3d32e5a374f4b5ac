//! From the fits of each rank to the findings of one group against the reference.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Estimate, LinearModel, Output, Term};
use crate::methods::{
    Criteria, Finding, Findings, Flaw, MarkerRule, PValues, Placement, Statistic, TestResults, Unit,
};
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::Interval;
use crate::stats::{Direction, tails};

/// What stands for each feature of a rank that could not be fitted.
static NO_FIT: LazyLock<Estimate> = LazyLock::new(|| Estimate::untested(Flaw::NoFit));

pub(super) fn of_group<M: LinearModel>(
    group: &str,
    by_rank: &[&Output<M::Remark>],
    criteria: Criteria,
) -> Findings {
    let estimates = of_term(by_rank, |term| term.group.as_deref() == Some(group));
    let first_fit = by_rank.iter().find_map(|output| output.fitted.as_ref().ok());
    let adjustment = M::adjustment(criteria, first_fit.is_none_or(|fitted| fitted.is_two_groups));
    let is_checked = is_checked(&estimates);

    let mut criticals = BTreeMap::new();
    let mut fold_change = |estimate: &Estimate| {
        let &Estimate { lfc, se, degrees_of_freedom, flaw, .. } = estimate;
        if flaw.is_some() {
            return Interval::UNDEFINED;
        }
        let critical = || tails::student_critical(criteria.alpha(), degrees_of_freedom);
        let reach = se * *criticals.entry(degrees_of_freedom.to_bits()).or_insert_with(critical);
        let in_log2 = |value: f64| value * M::LOG_BASE.log2();
        Interval { estimate: in_log2(lfc), low: in_log2(lfc - reach), high: in_log2(lfc + reach) }
    };
    let finding = |estimate: &&Estimate| Finding {
        fold_change: (!criteria.only_markers).then(|| fold_change(estimate)),
        is_robust: is_checked.then(|| estimate.is_robust.unwrap_or_default()),
        flaw: estimate.flaw,
        ..Finding::leaning(Direction::of(estimate.lfc))
    };
    let test = TestResults {
        id: M::INFO.id,
        name: Some(M::INFO.name),
        headings: ByAdjustment::new(|adjustment| {
            if adjustment == Adjustment::None { "p" } else { "q" }.to_owned()
        }),
        p_values: PValues::adjusted_by(|adjustment| {
            estimates.iter().map(|estimate| estimate.p_values[adjustment]).collect()
        }),
        undefined: Vec::new(),
    };
    Findings {
        rule: MarkerRule::PValue { alpha: criteria.alpha(), adjustment },
        features: estimates.iter().map(finding).collect(),
        tests: vec![test],
        statistics: if criteria.only_markers {
            Vec::new()
        } else {
            statistics(&estimates, by_rank, adjustment)
        },
        log_base: Some(M::LOG_BASE),
        shuffled: None,
    }
}

/// Gives one term's estimates from each rank in turn.
fn of_term<'a, Remark>(
    by_rank: &[&'a Output<Remark>],
    is_wanted: impl Fn(&Term) -> bool,
) -> Vec<&'a Estimate> {
    let mut estimates = Vec::new();
    for output in by_rank {
        match output.fitted.iter().flat_map(|fitted| &fitted.terms).find(|term| is_wanted(term)) {
            Some(term) => estimates.extend(&term.estimates),
            None => estimates.extend(std::iter::repeat_n(&*NO_FIT, output.features)),
        }
    }
    estimates
}

fn is_checked(estimates: &[&Estimate]) -> bool {
    estimates.iter().any(|estimate| estimate.is_robust.is_some())
}

/// Makes the model's columns of the results table, from one group's estimates and those of the covariates.
fn statistics<Remark>(
    estimates: &[&Estimate],
    by_rank: &[&Output<Remark>],
    adjustment: Adjustment,
) -> Vec<Statistic> {
    let mut statistics = coefficients("", estimates, adjustment, Placement::BeforeMarker);
    statistics[..2].iter_mut().for_each(|statistic| statistic.is_listed = true);
    if is_checked(estimates) {
        let passed = |estimate: &&Estimate| f64::from(estimate.is_robust.is_some_and(|by| by[adjustment]));
        let values = estimates.iter().map(passed);
        statistics.push(Statistic::new("passed_ss", Unit::Flag, Placement::AfterMarker, values));
    }
    let Some(first_fit) = by_rank.iter().find_map(|output| output.fitted.as_ref().ok()) else {
        return statistics;
    };
    for (place, heading) in first_fit.further_headings.iter().enumerate() {
        let values =
            estimates.iter().map(|estimate| estimate.further.get(place).copied().unwrap_or(f64::NAN));
        statistics.push(Statistic::new(heading, Unit::Number, Placement::AfterMarker, values).listed());
    }
    for covariate in first_fit.terms.iter().filter(|term| term.group.is_none()) {
        let estimates = of_term(by_rank, |term| term.name == covariate.name);
        let ending = format!("_{}", covariate.name);
        statistics.extend(coefficients(&ending, &estimates, adjustment, Placement::Covariate));
    }
    statistics
}

fn coefficients(
    ending: &str,
    estimates: &[&Estimate],
    adjustment: Adjustment,
    placement: Placement,
) -> Vec<Statistic> {
    let statistic = |heading: &str, unit, value: &dyn Fn(&Estimate) -> f64| {
        let values = estimates.iter().map(|estimate| value(estimate));
        Statistic::new(format!("{heading}{ending}"), unit, placement, values)
    };
    vec![
        statistic("lfc", Unit::Number, &|estimate| estimate.lfc),
        statistic("se", Unit::Number, &|estimate| estimate.se),
        statistic("p", Unit::Probability, &|estimate| estimate.p_values[Adjustment::None]),
        statistic("q", Unit::Probability, &|estimate| estimate.p_values[adjustment]),
    ]
}
