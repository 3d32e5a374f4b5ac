//! Results in plain words. Each sentence is written from the typed result, so it cannot disagree with it.

pub mod cohort;
mod depth;
pub mod effect;
mod methods_text;
mod names;
mod question;
mod reach;
mod refusal;
mod removed;
mod report;
mod steps;
mod typical;
mod verdict;

pub use self::methods_text::methods_text;
pub use self::question::Question;
pub use self::reach::unreachable_level;
pub use self::report::{Advice, Headline, delta_size};
