//! Simulated studies.

pub mod example;
