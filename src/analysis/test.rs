//! The tests that give a p-value for each feature.

use serde::{Deserialize, Serialize};

use crate::stats::Layout;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Test {
    Hle,
    T,
    Welch,
    LogT,
    LogWelch,
    Mwu,
    Bm,
    Mood,
    Presence,
    /// That of the analysis's model, in place of all others.
    Model,
}

/// Each test in order, with its column in tables and its name.
const TESTS: [(Test, &str, &str); Test::COUNT] = [
    (Test::Hle, "p_hle", "HLE-CI"),
    (Test::T, "p_t", "Student t"),
    (Test::Welch, "p_welch", "Welch t"),
    (Test::LogT, "p_log_t", "Student t on logs"),
    (Test::LogWelch, "p_log_welch", "Welch t on logs"),
    (Test::Mwu, "p_mwu", "Mann-Whitney"),
    (Test::Bm, "p_bm", "Brunner-Munzel"),
    (Test::Mood, "p_mood", "Mood's median"),
    (Test::Presence, "p_presence", "Fisher on presence"),
];

impl Test {
    pub const COUNT: usize = 9;

    pub fn all() -> [Self; Self::COUNT] {
        TESTS.map(|test| test.0)
    }

    pub fn column(self) -> &'static str {
        TESTS.get(self as usize).map_or("p", |test| test.1)
    }

    pub fn name(self) -> &'static str {
        TESTS.get(self as usize).map_or("Model", |test| test.2)
    }

    /// The name of the form that it takes in a design, if it has one.
    pub fn name_in(self, layout: &Layout) -> Option<&'static str> {
        let [paired, stratified] = match self {
            _ if layout.is_plain() || self == Self::Hle => return Some(self.name()),
            Self::T => ["Paired t", "Linear model"],
            Self::LogT => ["Paired t on logs", "Linear model on logs"],
            Self::Mwu => ["Signed-rank", "Van Elteren"],
            Self::Presence => ["McNemar on presence", "Mantel-Haenszel on presence"],
            _ => return None,
        };
        Some(if layout.is_paired() { paired } else { stratified })
    }
}
