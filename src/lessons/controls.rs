//! The controls that a student can change. Each has a list of allowed values, called stops, so no value is ever out
//! of range.

use serde::Serialize;

use crate::numeric::random::{Purpose, Stream, stream};
use crate::text::significant;

/// The ID of the control that the page shows as a button.
const DRAW: &str = "draw";

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LessonControl {
    pub id: String,
    pub label: String,
    /// Controls of one group stand together.
    pub group: String,
    /// The allowed values in ascending order, each with its label.
    pub stops: Vec<(f64, String)>,
    /// The value that the control starts with.
    pub first: f64,
    /// Whether the page shows the control as a menu. Otherwise it is a slider.
    pub is_choice: bool,
}

impl LessonControl {
    pub(super) fn among(id: &str, label: &str, stops: impl IntoIterator<Item = f64>, first: f64) -> Self {
        let stops = stops.into_iter().map(|stop| (stop, significant(stop, 4))).collect();
        Self { id: id.into(), label: label.into(), group: String::new(), stops, first, is_choice: false }
    }

    /// Makes a slider from `low` to `high`, with `per_unit` evenly spaced stops in each unit.
    pub(super) fn even(id: &str, label: &str, [low, high]: [i32; 2], per_unit: i32, first: f64) -> Self {
        Self::among(
            id,
            label,
            (low * per_unit..=high * per_unit).map(|stop| f64::from(stop) / f64::from(per_unit)),
            first,
        )
    }

    /// Makes a slider with round stops from 10 to the power `low` up to 10 to the power `high`.
    pub(super) fn decades(id: &str, label: &str, [low, high]: [i32; 2], first: f64) -> Self {
        let round = |tenths: f64, power: i32| {
            if power > 0 { tenths * 10_f64.powi(power - 1) } else { tenths / 10_f64.powi(1 - power) }
        };
        let stops = (low..high).flat_map(|power| {
            [10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 80.0].map(|tenths| round(tenths, power))
        });
        Self::among(id, label, stops.chain([round(10.0, high)]), first)
    }

    pub(super) fn choice(id: &str, label: &str, options: &[&str]) -> Self {
        Self {
            stops: (0..).map(f64::from).zip(options.iter().map(|&option| option.to_owned())).collect(),
            is_choice: true,
            ..Self::among(id, label, [], 0.0)
        }
    }

    /// Makes a slider from 0 to `most` for each label. Their IDs are the prefix followed by 1, 2, 3 and so on.
    pub(super) fn each(prefix: &str, group: &str, labels: &[&str], most: i32, firsts: &[f64]) -> Vec<Self> {
        let control = |(index, (label, &first)): (usize, (&&str, &f64))| Self {
            group: group.into(),
            ..Self::even(&format!("{prefix}{}", index + 1), label, [0, most], 1, first)
        };
        labels.iter().zip(firsts).enumerate().map(control).collect()
    }

    /// Makes the button that draws new random data. Its value is the seed.
    pub(super) fn draw(label: &str) -> Self {
        Self::even(DRAW, label, [1, 200], 1, 1.0)
    }
}

/// The value of each control.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Knobs(Vec<(String, f64)>);

impl Knobs {
    pub(super) fn new(controls: &[LessonControl], settings: &[(String, f64)]) -> Self {
        let value = |control: &LessonControl| {
            let wanted = settings
                .iter()
                .find(|(id, value)| *id == control.id && value.is_finite())
                .map_or(control.first, |setting| setting.1);
            let stops = control.stops.iter().map(|stop| stop.0);
            let wanted = wanted.clamp(control.stops[0].0, control.stops[control.stops.len() - 1].0);
            (
                control.id.clone(),
                stops
                    .min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
                    .unwrap_or(control.first),
            )
        };
        Self(controls.iter().map(value).collect())
    }

    pub(super) fn get(&self, id: &str) -> f64 {
        self.0.iter().find(|knob| knob.0 == id).map_or(f64::NAN, |knob| knob.1)
    }

    pub(super) fn whole(&self, id: &str) -> usize {
        self.get(id) as usize
    }

    /// Returns the values of the sliders that [`LessonControl::each`] made with this prefix.
    pub(super) fn each<const COUNT: usize>(&self, prefix: &str) -> [f64; COUNT] {
        std::array::from_fn(|index| self.get(&format!("{prefix}{}", index + 1)))
    }

    /// Returns a random stream. Each purpose within a lesson has its own, so that moving one control does not
    /// redraw what another shows.
    pub(super) fn random(&self, purpose: u64) -> Stream {
        stream(self.whole(DRAW) as u32, Purpose::Lessons, purpose)
    }
}
