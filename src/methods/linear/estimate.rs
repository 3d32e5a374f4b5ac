//! What one fit of a linear model gives.

use serde::{Deserialize, Serialize};

use crate::methods::Flaw;
use crate::stats::adjust::{Adjustment, ByAdjustment};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fitted<Remark> {
    /// There is a term for each group but the reference, and then the terms of each covariate.
    pub terms: Vec<Term>,
    /// The headings of each estimate's further statistics.
    pub further_headings: Vec<String>,
    pub remarks: Vec<Remark>,
    /// Whether the groups are the model's only term, and there are two of them.
    pub is_two_groups: bool,
}

impl<Remark> Fitted<Remark> {
    /// Stands for a fit that was not made, because it was known to have no marker.
    pub(super) fn without_terms() -> Self {
        Self { terms: Vec::new(), further_headings: Vec::new(), remarks: Vec::new(), is_two_groups: false }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    /// The group that it sets against the reference. A covariate has none.
    pub group: Option<String>,
    pub estimates: Vec<Estimate>,
}

/// One coefficient of one feature. What the model does not give is NaN.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Estimate {
    /// The log fold change, in the model's own base.
    pub lfc: f64,
    pub se: f64,
    /// These belong to the t distribution that gives its interval.
    pub degrees_of_freedom: f64,
    pub p_values: ByAdjustment<f64>,
    /// Whether it passed the sensitivity check, if there was one.
    pub is_robust: Option<ByAdjustment<bool>>,
    pub flaw: Option<Flaw>,
    /// The statistics that [`Fitted::further_headings`] names.
    pub further: Vec<f64>,
}

impl Estimate {
    pub fn new(lfc: f64, se: f64, degrees_of_freedom: f64, p: f64) -> Self {
        let p_values = ByAdjustment::new(|_| p);
        Self { lfc, se, degrees_of_freedom, p_values, is_robust: None, flaw: None, further: Vec::new() }
    }

    pub fn untested(flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), ..Self::new(f64::NAN, f64::NAN, f64::NAN, f64::NAN) }
    }
}

/// Adjusts the estimates' raw p-values as one family.
pub fn adjust(estimates: &mut [Estimate]) {
    let raw: Vec<f64> = estimates.iter().map(|estimate| estimate.p_values[Adjustment::None]).collect();
    for adjustment in Adjustment::ALL {
        for (estimate, q) in estimates.iter_mut().zip(adjustment.apply(raw.clone())) {
            estimate.p_values[adjustment] = q;
        }
    }
}
