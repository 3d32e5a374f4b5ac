//! Microbiome differential abundance with Hodges-Lehmann confidence intervals.
//!
//! Files become a study, a study and a spec become an analysis, and [`present`] turns that into words, tables and
//! charts. `docs/architecture.md` describes the layers, and has a glossary of the code's terms.
//!
//! ```
//! use hlebox::analysis::Spec;
//! use hlebox::formats::{self, Choices, MemorySource};
//! use hlebox::stats::Direction;
//!
//! let table = "taxon,A1,A2,A3,A4,A5,A6,B1,B2,B3,B4,B5,B6
//! Blautia,10,12,11,14,13,15,40,42,45,41,44,43
//! Dorea,50,40,45,55,42,58,51,41,46,54,43,57
//! Roseburia,40,48,44,31,45,27,9,17,9,5,13,0";
//! let groups: String = (1..=6).map(|n| format!("A{n},control\nB{n},treated\n")).collect();
//! let files = [
//!     MemorySource::shared("table.csv", table.as_bytes()),
//!     MemorySource::shared("samples.csv", format!("sample,group\n{groups}").as_bytes()),
//! ];
//! let study = formats::read(&files, &Choices::default()).study.expect("a feature table");
//!
//! let analysis = hlebox::driver::analyze(&study, &Spec::default())?;
//!
//! let report = &analysis.reports[0];
//! assert_eq!(report.features()[0].name, "Blautia");
//! assert_eq!(report.direction(0), Some(Direction::Test));
//! assert!(report.headline().sentence().starts_with("2 of 3 features differ between treated and control"));
//! # Ok::<(), hlebox::design::Refusal>(())
//! ```

pub mod analysis;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod design;
pub mod diversity;
pub mod driver;
pub mod formats;
pub mod lessons;
pub mod methods;
pub mod numeric;
mod packing;
pub mod prepare;
pub mod present;
pub mod saved;
pub mod setting;
pub mod settings;
pub mod simulate;
pub mod stats;
pub mod study;
pub mod text;
#[cfg(target_arch = "wasm32")]
mod web;
