//! The options that make a [`Spec`].

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::input::{Files, Input};
use super::models::ModelOptions;
use super::{assignment, tell, word};
use crate::analysis::Spec;
use crate::formats::SharedSource;
use crate::numeric::text::some_of;
use crate::prepare::{Design, PrepareError, Rarefy, Recipe, Scale, Units};
use crate::saved::{Manifest, Results};
use crate::study::{Note, Rank, Study, numbers};

/// Files and settings.
#[derive(clap::Args)]
pub struct Job {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    design: DesignOptions,
    #[command(flatten)]
    model: ModelOptions,
}

/// What a job's files and options come to.
pub struct Loaded {
    pub study: Study,
    pub spec: Spec,
    pub sources: Vec<SharedSource>,
    /// Of a saved analysis.
    pub saved: Option<(Manifest, Results)>,
}

impl Job {
    /// The files that the job reads.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.paths()
    }

    /// As [`Self::open`], for a command that needs only the study and the settings.
    pub fn load(&self) -> Result<(Study, Spec)> {
        self.open().map(|loaded| (loaded.study, loaded.spec))
    }

    /// Reads the files, and tells how they were read. Options override a saved analysis's settings.
    pub fn open(&self) -> Result<Loaded> {
        let Files { study, overview, sources, saved } = self.input.read()?;
        let summary = overview.study.context("no feature table")?;
        if let Some(mismatch) = summary.mismatch {
            bail!(mismatch);
        }
        for part in &overview.parts {
            let unused = part.unused_because.iter().map(Note::warning);
            unused
                .chain(part.notes.iter().cloned())
                .for_each(|note| tell(&format!("{}: ", part.name), &note));
        }
        if !summary.metadata_only.is_empty() {
            tell(
                "",
                &Note::warning(format!(
                    "In the metadata but not the table: {}.",
                    some_of(&summary.metadata_only)
                )),
            );
        }
        let base = saved.as_ref().and_then(|(manifest, _)| manifest.spec.clone()).unwrap_or_default();
        let mut spec = self.model.apply(self.settings.clone().apply(base));
        spec.recipe.design = self.design.clone().apply(spec.recipe.design);
        if let (Some(spike), Some(mark)) = (&mut spec.recipe.spike, self.input.decimal_mark) {
            *spike = numbers::unambiguous(spike, mark);
        }
        // A command that has no use for some setting would otherwise accept any number in it.
        spec.check()?;
        spec.recipe.check()?;
        Ok(Loaded { study, spec, sources, saved })
    }
}

/// Names the option that settles a choice.
pub fn with_option(error: PrepareError) -> anyhow::Error {
    let option = |units: &Units| match units {
        Units::Subjects(name) => format!("--subject {name}"),
        Units::Pairs(name) => format!("--pair {name}"),
        Units::OneGroupEach(name) => format!("--subject {name} --one-group-each"),
        Units::Samples | Units::Unsaid => "--independent".to_owned(),
    };
    let remedy = match &error {
        PrepareError::NoGrouping(_) | PrepareError::SeveralGroupings(_) => " Use --group COLUMN.".to_owned(),
        PrepareError::Repeated(kinship) => kinship
            .options
            .iter()
            .map(|(units, title, effect)| format!("\n  {}\n      {title}. {effect}", option(units)))
            .collect(),
        PrepareError::PartlyPaired { column, .. } => {
            format!(" Use --pair {column}, or add --one-group-each.")
        }
        PrepareError::NoDenominator => " Use --denominator FEATURE.".to_owned(),
        PrepareError::SeveralContrasts => " Use --test LEVEL.".to_owned(),
        PrepareError::NoLoad => " Use --load COLUMN.".to_owned(),
        PrepareError::OpenNumber(numbers::OpenNumber::InColumn { .. }) => {
            " Use --decimal-mark point|comma.".to_owned()
        }
        _ => String::new(),
    };
    anyhow!("{error}{remedy}")
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Design")]
struct DesignOptions {
    /// Compare within the pairs that this column names
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["subject", "independent"])]
    pair: Option<String>,
    /// Average each subject's samples; paired if every subject is in both groups
    #[arg(long, value_name = "COLUMN", conflicts_with = "independent")]
    subject: Option<String>,
    /// Keep a subject that is in both groups in one, drawn by the seed
    #[arg(long, requires = "subject")]
    one_group_each: bool,
    /// Declare the samples independent, though a column suggests otherwise
    #[arg(long)]
    independent: bool,
    /// Adjust for this column: the HLE-CI compares within its levels, and a model gets a term for it; can be repeated
    #[arg(long, visible_alias = "covariate", value_name = "COLUMN")]
    stratify: Vec<String>,
    /// Cut a column of measurements into this many quantile bins; 0 takes each value as a level [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    bins: Option<u32>,
}

impl DesignOptions {
    fn apply(self, base: Design) -> Design {
        let subjects =
            self.subject.map(if self.one_group_each { Units::OneGroupEach } else { Units::Subjects });
        let samples = if self.independent { Units::Samples } else { base.units };
        Design {
            units: self.pair.map(Units::Pairs).or(subjects).unwrap_or(samples),
            strata: given(self.stratify, base.strata),
            bins: self.bins.unwrap_or(base.bins),
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Analysis")]
struct Settings {
    /// The metadata column that holds the groups [default: the only one that fits]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// The group to compare against [default: a control-like label, else the first]
    #[arg(long, value_name = "LEVEL")]
    reference: Option<String>,
    /// The group to compare; effects are test minus reference [default: each of the others]
    #[arg(long, value_name = "LEVEL")]
    test: Option<String>,
    /// Compare every group with every other
    #[arg(long, conflicts_with = "test")]
    all_pairs: bool,
    /// Keep only samples with this label; repeat it for more labels or columns
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = assignment)]
    subset: Vec<(String, String)>,
    /// Leave out this sample; can be repeated
    #[arg(long, value_name = "ID")]
    exclude: Vec<String>,
    /// Start from the HLE-CI paper's settings: 50% prevalence, no unclassified features, no rarefying. Or from the defaults, not a saved analysis's settings
    #[arg(long, value_parser = ["paper", "default"])]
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
    /// What the values are measured against [default: tss, the sample's total]
    #[arg(long, value_name = "tss|none|clr|alr|load|reference", value_parser = word::<Scale>)]
    scale: Option<Scale>,
    /// The feature that the scales alr and reference divide by
    #[arg(long, value_name = "FEATURE")]
    denominator: Option<String>,
    /// The denominator's known abundance, for a spike-in
    #[arg(long, value_name = "NUMBER|COLUMN", value_parser = super::numbers::spike)]
    spike: Option<String>,
    /// The column of measured total loads, for the scale load
    #[arg(long, value_name = "COLUMN")]
    load: Option<String>,
    /// Do not divide by the efficiencies that a file gives
    #[arg(long)]
    no_calibration: bool,
    /// The level of the intervals [default: 0.95]
    #[arg(long, value_name = "X")]
    confidence: Option<f64>,
    /// For every random draw [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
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

fn given<T>(values: Vec<T>, base: Vec<T>) -> Vec<T> {
    if values.is_empty() { base } else { values }
}

impl Settings {
    fn apply(self, base: Spec) -> Spec {
        let Spec { recipe: base, method, model, confidence, seed } = match self.preset.as_deref() {
            Some("paper") => base.with_paper_settings(),
            Some(_) => Spec::default(),
            None => base,
        };
        // A denominator or a load that no scale used would be silently ignored.
        let implied = self.load.as_ref().map(|_| Scale::Load).or(self
            .denominator
            .as_ref()
            .map(|_| base.scale.filter(|scale| scale.has_denominator()).unwrap_or(Scale::Reference)));
        let is_regrouped = self.group.is_some() && self.group != base.group;
        let recipe = Recipe {
            group: self.group.or(base.group),
            reference: self.reference.or(base.reference.filter(|_| !is_regrouped)),
            test: self.test.or(base.test.filter(|_| !is_regrouped && !self.all_pairs)),
            all_pairs: self.all_pairs || base.all_pairs,
            subset: given(self.subset, base.subset),
            excluded: given(self.exclude, base.excluded),
            design: base.design,
            rank: self.rank.or(base.rank),
            rarefy: self.rarefy.unwrap_or(base.rarefy),
            min_prevalence: self.min_prevalence.unwrap_or(base.min_prevalence),
            drop_unclassified: self.drop_unclassified || base.drop_unclassified,
            scale: self.scale.or(implied).or(base.scale),
            denominator: self.denominator.or(base.denominator),
            spike: self.spike.or(base.spike),
            load: self.load.or(base.load),
            calibrate: base.calibrate && !self.no_calibration,
        };
        Spec {
            recipe,
            method,
            model,
            confidence: self.confidence.unwrap_or(confidence),
            seed: self.seed.unwrap_or(seed),
        }
    }
}
