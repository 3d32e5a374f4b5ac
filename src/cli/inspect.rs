//! `hlebox inspect` shows what was read from each file, and the study that the files make.

use std::io::{self, Write};

use anyhow::{Context, Result};

use super::input::Input;
use super::printable;
use crate::formats::{PartSummary, StudySummary};
use crate::text::{counted, grouped, significant, some_of, word_for};

#[derive(clap::Args)]
pub struct Inspect {
    #[command(flatten)]
    input: Input,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Inspection {
    #[serde(flatten)]
    study: StudySummary,
    files: Vec<PartSummary>,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let overview = self.input.read()?.overview;
        let inspection =
            Inspection { study: overview.study.context("no feature table")?, files: overview.parts };
        let text = if self.json {
            serde_json::to_string_pretty(&inspection)?
        } else {
            printable(&inspection.lines().join("\n"))
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

impl Inspection {
    fn lines(&self) -> Vec<String> {
        let study = &self.study;
        let mut lines = Vec::new();
        for part in &self.files {
            lines.push(format!("{}: {} ({})", part.name, word_for(part.role), part.format));
            lines.extend(
                part.unused_because
                    .iter()
                    .chain(part.notes.iter().map(|note| &note.text))
                    .map(|text| format!("  {text}")),
            );
        }
        lines.push(format!(
            "{} (in {}), {}; {}, total {}",
            counted(study.samples, "sample"),
            word_for(study.samples_in),
            counted(study.features, "feature"),
            word_for(study.kind),
            if (1e7..1e15).contains(&study.total) {
                grouped(study.total.round())
            } else {
                significant(study.total, 7)
            }
        ));
        let ranks: Vec<&str> = study.ranks.iter().map(|rank| rank.name()).collect();
        lines.push(format!("Ranks{}: {}", if study.stacked { " (stacked)" } else { "" }, ranks.join(", ")));
        lines.extend(
            study.matched_samples.map(|matched| format!("Samples with metadata: {}", grouped(matched))),
        );
        for (place, ids) in [("table", &study.table_only), ("metadata", &study.metadata_only)] {
            lines.extend((!ids.is_empty()).then(|| format!("Only in the {place}: {}", some_of(ids))));
        }
        for column in study.columns.iter().filter(|column| column.can_group) {
            let groups: Vec<String> =
                column.groups.iter().map(|group| format!("{} ({})", group.label, group.samples)).collect();
            lines.push(format!("Grouping {}: {}", column.name, groups.join(", ")));
        }
        lines
    }
}
