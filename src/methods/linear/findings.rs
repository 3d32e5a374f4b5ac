//! From the fits of each rank to the findings of one group against the reference.

use std::collections::BTreeMap;

use super::{Estimate, LinearModel, Output, Term};
use crate::methods::{
    Criteria, Finding, Findings, Flaw, MarkerRule, PValues, Placement, Statistic, TestResults, Unit,
};
use crate::stats::adjust::{Adjustment, ByAdjustment};
use crate::stats::hodges_lehmann::Interval;
use crate::stats::{Direction, tails};

pub(super) fn of_group<M: LinearModel>(
    group: &str,
    by_rank: &[&Output<M::Remark>],
    criteria: Criteria,
) -> Findings {
    let no_fit = Estimate::untested(Flaw::NoFit);
    let estimates = of_term(by_rank, &no_fit, |term| term.group.as_deref() == Some(group));
    let first_fit = by_rank.iter().find_map(|output| output.fitted.as_ref().ok());
    let usual = M::usual_adjustment(first_fit.is_none_or(|fitted| fitted.is_two_groups));
    let adjustment = criteria.adjustment.unwrap_or(usual);
    let is_checked = estimates.iter().any(|estimate| estimate.is_robust.is_some());

    let mut statistics = coefficients("", &estimates, adjustment, Placement::BeforeMarker);
    statistics[..2].iter_mut().for_each(|statistic| statistic.is_listed = true);
    if is_checked {
        let passed =
            estimates.iter().map(|own| f64::from(own.is_robust.is_some_and(|robust| robust[adjustment])));
        statistics.push(Statistic::new("passed_ss", Unit::Flag, Placement::AfterMarker, passed));
    }
    for (place, heading) in first_fit.iter().flat_map(|fitted| &fitted.further_headings).enumerate() {
        let values =
            estimates.iter().map(|estimate| estimate.further.get(place).copied().unwrap_or(f64::NAN));
        statistics.push(Statistic::new(heading, Unit::Number, Placement::AfterMarker, values).listed());
    }
    for covariate in first_fit.iter().flat_map(|fitted| &fitted.terms).filter(|term| term.group.is_none()) {
        let estimates = of_term(by_rank, &no_fit, |term| term.name == covariate.name);
        statistics.extend(coefficients(
            &format!("_{}", covariate.name),
            &estimates,
            adjustment,
            Placement::Covariate,
        ));
    }

    let mut criticals = BTreeMap::new();
    let finding = |estimate: &&Estimate| {
        let &Estimate { lfc, se, degrees_of_freedom, flaw, is_robust, .. } = *estimate;
        let critical = || tails::student_critical(criteria.alpha(), degrees_of_freedom);
        let reach = se * *criticals.entry(degrees_of_freedom.to_bits()).or_insert_with(critical);
        let [estimate, low, high] = [lfc, lfc - reach, lfc + reach].map(|value| value * M::LOG_BASE.log2());
        Finding {
            fold_change: Some(if flaw.is_some() {
                Interval::UNDEFINED
            } else {
                Interval { estimate, low, high }
            }),
            is_robust: is_checked.then(|| is_robust.unwrap_or_default()),
            flaw,
            ..Finding::leaning(Direction::of(lfc))
        }
    };
    let test = TestResults {
        id: M::INFO.id,
        name: Some(M::INFO.name),
        headings: ByAdjustment::new(|adjustment| {
            if adjustment == Adjustment::None { "p" } else { "q" }.to_owned()
        }),
        p_values: PValues::adjusted_by(|adjustment| {
            estimates.iter().map(|own| own.p_values[adjustment]).collect()
        }),
        undefined: Vec::new(),
    };
    Findings {
        rule: MarkerRule::PValue { alpha: criteria.alpha(), adjustment },
        features: estimates.iter().map(finding).collect(),
        tests: vec![test],
        statistics,
        log_base: Some(M::LOG_BASE),
        shuffled: None,
    }
}

/// One term's estimates from each rank in turn. A rank that could not be fitted gives `no_fit` for each feature.
fn of_term<'a, Remark>(
    by_rank: &[&'a Output<Remark>],
    no_fit: &'a Estimate,
    is_wanted: impl Fn(&Term) -> bool,
) -> Vec<&'a Estimate> {
    let mut estimates = Vec::new();
    for output in by_rank {
        match output.fitted.iter().flat_map(|fitted| &fitted.terms).find(|term| is_wanted(term)) {
            Some(term) => estimates.extend(&term.estimates),
            None => estimates.extend(std::iter::repeat_n(no_fit, output.features)),
        }
    }
    estimates
}

fn coefficients(
    ending: &str,
    estimates: &[&Estimate],
    adjustment: Adjustment,
    placement: Placement,
) -> Vec<Statistic> {
    let statistic = |heading: &str, unit, value: &dyn Fn(&Estimate) -> f64| {
        Statistic::new(format!("{heading}{ending}"), unit, placement, estimates.iter().map(|own| value(own)))
    };
    vec![
        statistic("lfc", Unit::Number, &|estimate| estimate.lfc),
        statistic("se", Unit::Number, &|estimate| estimate.se),
        statistic("p", Unit::Probability, &|estimate| estimate.p_values[Adjustment::None]),
        statistic("q", Unit::Probability, &|estimate| estimate.p_values[adjustment]),
    ]
}
