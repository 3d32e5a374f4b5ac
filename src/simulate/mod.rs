//! Simulated studies: the page's example, the HLE-CI paper's experiments, and power on the user's data.

pub mod draws;
pub mod example;
mod power;
pub mod published;
pub mod rules;
mod simulation;

pub use self::power::{Planting, Power};
pub use self::simulation::{Markers, Simulation};
