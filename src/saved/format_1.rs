//! The settings of format 1, and their migration. Its study and its results are stored as in format 2.
//!
//! These structs describe files that exist, so they never change.

use serde::Deserialize;

use super::settings::{Named, StoredSettings};

/// Format 1 left this column empty for a refitted ANCOM-BC2, so the numbers that it now has are no change of result.
pub(super) const LATER_FILLED_COLUMN: &str = "ss_score";
use crate::setting::word;

#[derive(Deserialize)]
pub(super) struct Spec {
    recipe: Recipe,
    method: String,
    model: Model,
    confidence: f64,
    seed: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recipe {
    group: Option<String>,
    reference: Option<String>,
    test: Option<String>,
    all_pairs: bool,
    subset: Vec<[String; 2]>,
    excluded: Vec<String>,
    design: Design,
    rank: Option<String>,
    rarefy: Rarefy,
    min_prevalence: f64,
    drop_unclassified: bool,
    scale: Option<String>,
    denominator: Option<String>,
    spike: Option<String>,
    load: Option<String>,
    calibrate: bool,
}

#[derive(Deserialize)]
struct Design {
    units: Units,
    strata: Vec<String>,
    bins: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Units {
    Unsaid,
    Samples,
    Subjects(String),
    Pairs(String),
    OneGroupEach(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Rarefy {
    Auto,
    None,
    Depth(f64),
}

/// Format 1 kept the options of all three models in one place.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Model {
    adjustment: Option<String>,
    joint_ranks: bool,
    structural_zeros: String,
    sensitivity: String,
    zeros: String,
    winsorise: bool,
    gamma: f64,
    instances: u32,
}

fn named(settings: Vec<(&str, Vec<String>)>) -> Named {
    settings.into_iter().map(|(name, words)| (name.to_owned(), words.into())).collect()
}

impl Spec {
    /// `guessed_load` is the column that the scale `load` took when none was named.
    pub fn migrated(self, guessed_load: Option<String>) -> StoredSettings {
        let Self { recipe, method, model, confidence, seed } = self;
        let optional = Vec::from_iter::<Option<String>>;
        // ALDEx2 took its loads from the scale that the HLE-CI used.
        let load_of_model =
            recipe.load.clone().or(guessed_load).filter(|_| recipe.scale.as_deref() == Some("load"));
        let mut analysis = vec![
            ("method", word(method)),
            ("confidence", word(confidence)),
            ("adjust", optional(model.adjustment)),
            ("group", optional(recipe.group)),
            ("all-pairs", word(recipe.all_pairs)),
            ("reference", optional(recipe.reference)),
            ("test", optional(recipe.test)),
            ("where", recipe.subset.concat()),
            ("exclude", recipe.excluded),
            ("stratify", recipe.design.strata),
            ("bins", word(recipe.design.bins)),
            ("rank", optional(recipe.rank)),
            ("joint-ranks", word(model.joint_ranks)),
            ("min-prevalence", word(recipe.min_prevalence)),
            ("drop-unclassified", word(recipe.drop_unclassified)),
            ("denominator", optional(recipe.denominator)),
            ("spike", optional(recipe.spike)),
            ("load", optional(recipe.load)),
            ("scale", optional(recipe.scale)),
            ("no-calibration", word(!recipe.calibrate)),
            ("seed", word(seed)),
        ];
        analysis.push(match recipe.rarefy {
            // Format 1 brought all samples to one depth where the groups differed in it.
            Rarefy::Auto => ("rarefy", word("common")),
            Rarefy::None => ("rarefy", word("none")),
            Rarefy::Depth(depth) => ("rarefy", word(depth)),
        });
        analysis.extend(match recipe.design.units {
            Units::Unsaid => vec![],
            Units::Samples => vec![("independent", word(true))],
            Units::Subjects(column) => vec![("subject", word(column))],
            Units::Pairs(column) => vec![("pair", word(column))],
            Units::OneGroupEach(column) => vec![("subject", word(column)), ("one-group-each", word(true))],
        });
        let methods = [
            (
                "ancombc2",
                vec![
                    ("structural-zeros", word(model.structural_zeros)),
                    ("sensitivity", word(model.sensitivity)),
                ],
            ),
            ("linda", vec![("zeros", word(model.zeros)), ("winsorise", word(model.winsorise))]),
            (
                "aldex2",
                vec![
                    ("load", optional(load_of_model)),
                    ("gamma", word(model.gamma)),
                    ("instances", word(model.instances)),
                ],
            ),
        ];
        StoredSettings {
            analysis: named(analysis),
            methods: methods.into_iter().map(|(id, options)| (id.to_owned(), named(options))).collect(),
            views: Named::new(),
        }
    }
}
