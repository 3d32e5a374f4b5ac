//! The options that make a [`Spec`].

use super::word;
use crate::analysis::Spec;
use crate::prepare::{Rarefy, Scale};
use crate::study::Rank;

#[derive(clap::Args)]
#[command(next_help_heading = "Analysis")]
pub struct Settings {
    /// The metadata column that holds the groups [default: the only one that fits]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// The group to compare against [default: a control-like label, else the first]
    #[arg(long, value_name = "LEVEL")]
    reference: Option<String>,
    /// The group to compare; effects are test minus reference
    #[arg(long, value_name = "LEVEL")]
    test: Option<String>,
    /// Start from the HLE-CI paper's settings: 50% prevalence, no unclassified features, no rarefying
    #[arg(long, value_parser = ["paper"])]
    preset: Option<String>,
    /// Analyse one rank, such as genus [default: the table as given]
    #[arg(long, value_name = "NAME", value_parser = rank)]
    rank: Option<Rank>,
    /// Test features present in at least this fraction of the samples [default: 0.1]
    #[arg(long, value_name = "X")]
    min_prevalence: Option<f64>,
    /// Do not test unclassified features
    #[arg(long)]
    drop_unclassified: bool,
    /// Equalise depth: when it differs between the groups, never, or to a number of reads [default: auto]
    #[arg(long, value_name = "auto|none|DEPTH", value_parser = rarefy)]
    rarefy: Option<Rarefy>,
    /// Compare shares of each sample's total, or the values as given [default: tss]
    #[arg(long, value_name = "tss|none", value_parser = word::<Scale>)]
    scale: Option<Scale>,
    /// The level of the intervals
    #[arg(long, value_name = "X", default_value_t = Spec::default().confidence)]
    confidence: f64,
    /// For rarefying and the chance count
    #[arg(long, value_name = "N", default_value_t = Spec::default().seed)]
    seed: u32,
}

fn rank(name: &str) -> Result<Rank, &'static str> {
    Rank::from_name(name).ok_or(
        "expected domain, kingdom, phylum, class, order, family, genus, species, strain, asv or strata",
    )
}

fn rarefy(text: &str) -> Result<Rarefy, &'static str> {
    text.parse()
        .map(Rarefy::Depth)
        .or_else(|_| word(text))
        .map_err(|_| "expected auto, none or a number of reads")
}

impl Settings {
    pub fn spec(self) -> Spec {
        let mut spec = Spec { confidence: self.confidence, seed: self.seed, ..Spec::default() };
        if self.preset.is_some() {
            spec = spec.with_paper_settings();
        }
        let recipe = &mut spec.recipe;
        (recipe.group, recipe.reference, recipe.test, recipe.rank) =
            (self.group, self.reference, self.test, self.rank);
        recipe.min_prevalence = self.min_prevalence.unwrap_or(recipe.min_prevalence);
        recipe.drop_unclassified |= self.drop_unclassified;
        recipe.rarefy = self.rarefy.unwrap_or(recipe.rarefy);
        recipe.scale = self.scale.or(recipe.scale);
        spec
    }
}
