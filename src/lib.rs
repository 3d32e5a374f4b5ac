//! Microbiome differential abundance with Hodges-Lehmann confidence intervals.
//!
//! Files become a study ([`formats::read`]), a study and a spec become a report ([`analysis`]), and
//! a report becomes charts and tables ([`plot`], [`export`]). See `docs/architecture.md`.

pub mod analysis;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod diversity;
pub mod exhibit;
pub mod export;
pub mod formats;
pub mod lessons;
pub mod models;
pub mod numeric;
pub mod plot;
pub mod prepare;
pub mod saved;
pub mod simulate;
pub mod stats;
pub mod study;
#[cfg(target_arch = "wasm32")]
mod web;
