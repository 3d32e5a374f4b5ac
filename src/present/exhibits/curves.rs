//! Draws scores against sample size, for the rediscovery view and the simulations.

use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::Cell;
use crate::stats::score::{Measure, Score, mean_and_error, quartiles};
use crate::text::percent;

/// One rule's scores, by group size and then by run.
pub struct Curve {
    pub label: String,
    pub scores: Vec<Vec<Score>>,
}

pub fn size_ruler(title: &str, sizes: &[usize]) -> Ruler {
    Ruler { title: title.to_owned(), ..Ruler::categories(sizes.iter().map(ToString::to_string)) }
}

/// Returns the x position of a curve's point at a size. The curves are set slightly apart, so that their error bars
/// do not hide one another.
pub fn dodged(size: usize, curve: usize, curves: usize) -> f64 {
    size as f64 + (curve as f64 - (curves - 1) as f64 / 2.0) * (0.4 / curves as f64).min(0.06)
}

/// A function that summarises scores as a centre and two bounds, and the words that describe it.
pub type Spread = (fn(&[Score], Measure) -> [f64; 3], &'static str);
pub const QUARTILES: Spread = (quartiles, "median and quartiles");
pub const MEAN: Spread = (mean_and_error, "mean ± 2 SE");

pub fn chart(curves: &[Curve], across: Ruler, measure: Measure, (spread, shown): Spread) -> Xy {
    let series = |(index, curve): (usize, &Curve)| {
        let dot = |(size, scores): (usize, &Vec<Score>)| {
            let values @ [centre, low, high] = spread(scores, measure);
            let [middle, first, third] = values.map(|value| percent(value, 3));
            let tip = format!("{}\nn = {}: {middle} ({first} to {third})", curve.label, across.ticks[size].1);
            Dot {
                span: Some([low, high]),
                ..Dot::at(dodged(size, index, curves.len()), centre).with_tip(tip)
            }
        };
        Series::new(&curve.label, Ink::Series(index), Style::Joined, curve.scores.iter().enumerate().map(dot))
    };
    Xy {
        series: curves.iter().enumerate().map(series).collect(),
        description: format!(
            "{} of each rule against sample size, as {shown}. The table has the values.",
            measure.1
        ),
        upward: Ruler::fraction(format!("{} ({shown})", measure.1)),
        guides: Vec::new(),
        across,
    }
}

/// Names the columns that [`cells`] fills.
pub fn columns(measures: &[Measure]) -> impl Iterator<Item = String> {
    measures.iter().flat_map(|measure| ["median", "q1", "q3"].map(|ending| format!("{}_{ending}", measure.0)))
}

/// Returns each measure's median and quartiles, in percent.
pub fn cells(scores: &[Score], measures: &[Measure]) -> Vec<Cell> {
    measures
        .iter()
        .flat_map(|&measure| quartiles(scores, measure))
        .map(|value| Cell::Number(100.0 * value))
        .collect()
}
