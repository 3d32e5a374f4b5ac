//! The HLE-CI's own test and the baseline tests, each of which gives a p-value for a feature.

use super::Layout;

/// The sizes of Cliff's delta from which a difference is called small, medium and large.
pub const DELTA_THRESHOLDS: [f64; 3] = [0.15, 0.33, 0.47];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
}

impl Test {
    pub const ALL: [Self; 9] = [
        Self::Hle,
        Self::T,
        Self::Welch,
        Self::LogT,
        Self::LogWelch,
        Self::Mwu,
        Self::Bm,
        Self::Mood,
        Self::Presence,
    ];

    /// Returns the word that stands for the test in the headings of tables.
    pub fn id(self) -> &'static str {
        match self {
            Self::Hle => "hle",
            Self::T => "t",
            Self::Welch => "welch",
            Self::LogT => "log_t",
            Self::LogWelch => "log_welch",
            Self::Mwu => "mwu",
            Self::Bm => "bm",
            Self::Mood => "mood",
            Self::Presence => "presence",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hle => "HLE-CI",
            Self::T => "Student t",
            Self::Welch => "Welch t",
            Self::LogT => "Student t on logs",
            Self::LogWelch => "Welch t on logs",
            Self::Mwu => "Mann-Whitney",
            Self::Bm => "Brunner-Munzel",
            Self::Mood => "Mood's median",
            Self::Presence => "Fisher on presence",
        }
    }

    /// Returns the name of the test's paired or stratified form, as the layout requires, or `None` if it has no
    /// such form.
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
