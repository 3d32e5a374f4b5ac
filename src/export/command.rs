//! The `hlebox` command that gives an analysis's results again.

use serde::Serialize;

use crate::analysis::Spec;
use crate::formats::Choices;
use crate::models::{Method, ModelSettings};
use crate::numeric::text::word_for;
use crate::prepare::{Design, Rarefy, Recipe, Units};

struct Words(Vec<String>);

impl Words {
    /// Joined by `=`, so that a value is never taken for an option.
    fn each(&mut self, option: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
        self.0.extend(values.into_iter().map(|value| format!("--{option}={}", quoted(value.as_ref()))));
    }

    fn changed<T: PartialEq + Serialize>(&mut self, option: &str, value: T, default: T) {
        self.each(option, (value != default).then(|| word_for(value)));
    }

    fn flag(&mut self, option: &str, is_set: bool) {
        self.0.extend(is_set.then(|| format!("--{option}")));
    }

    fn reading(
        &mut self,
        Choices { roles, id_columns, samples_in, kind, decimal_mark, exact_ids, table: _ }: &Choices,
    ) {
        self.each("role", roles.iter().map(|(part, role)| format!("{part}={}", word_for(role))));
        self.each("id-column", id_columns.iter().map(|(part, column)| format!("{part}={column}")));
        self.changed("samples-in", *samples_in, None);
        self.changed("kind", *kind, None);
        self.changed("decimal-mark", *decimal_mark, None);
        self.flag("exact-ids", *exact_ids);
    }

    // Every field is named here, so that a new one cannot be forgotten.
    fn recipe(&mut self, recipe: &Recipe) {
        let Recipe {
            group,
            reference,
            test,
            all_pairs,
            subset,
            excluded,
            design: Design { units, strata, bins },
            rank,
            rarefy,
            min_prevalence,
            drop_unclassified,
            scale,
            denominator,
            spike,
            load,
            calibrate,
        } = recipe;
        let usual = Recipe::default();
        for (option, value) in [("group", group), ("reference", reference), ("test", test)] {
            self.each(option, value);
        }
        self.flag("all-pairs", *all_pairs && test.is_none());
        self.each("where", subset.iter().map(|(column, label)| format!("{column}={label}")));
        self.each("exclude", excluded);
        self.each(if matches!(units, Units::Pairs(_)) { "pair" } else { "subject" }, units.column());
        self.flag("one-group-each", matches!(units, Units::OneGroupEach(_)));
        self.flag("independent", *units == Units::Samples);
        self.each("stratify", strata);
        self.changed("bins", *bins, usual.design.bins);
        self.each("rank", rank.map(|rank| rank.name()));
        match rarefy {
            Rarefy::Depth(depth) => self.each("rarefy", [depth.to_string()]),
            _ => self.changed("rarefy", *rarefy, usual.rarefy),
        }
        self.changed("min-prevalence", *min_prevalence, usual.min_prevalence);
        self.flag("drop-unclassified", *drop_unclassified);
        self.changed("scale", *scale, None);
        if scale.is_some() {
            for (option, value) in [("denominator", denominator), ("spike", spike), ("load", load)] {
                self.each(option, value);
            }
        }
        self.flag("no-calibration", !calibrate);
    }

    fn model(
        &mut self,
        ModelSettings {
            adjustment,
            joint_ranks,
            structural_zeros,
            sensitivity,
            zeros,
            winsorise,
            gamma,
            instances,
        }: ModelSettings,
    ) {
        let usual = ModelSettings::default();
        self.changed("adjust", adjustment, None);
        self.flag("joint-ranks", joint_ranks);
        self.changed("structural-zeros", structural_zeros, usual.structural_zeros);
        self.changed("sensitivity", sensitivity, usual.sensitivity);
        self.changed("zeros", zeros, usual.zeros);
        self.flag("winsorise", winsorise);
        self.changed("gamma", gamma, usual.gamma);
        self.changed("instances", instances, usual.instances);
    }
}

/// For a POSIX shell.
fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).unwrap_or_default().into_owned()
}

/// It writes `hlebox-results/results.tsv`. With `is_saved`, the file has settings of its own to set aside.
pub fn command(files: &[String], choices: &Choices, spec: &Spec, is_saved: bool) -> String {
    let mut words = Words(vec!["hlebox analyze".to_owned()]);
    words.0.extend(
        files
            .iter()
            .map(|file| quoted(&if file.starts_with('-') { format!("./{file}") } else { file.clone() })),
    );
    words.each("preset", is_saved.then_some("default"));
    words.reading(choices);
    words.recipe(&spec.recipe);
    words.changed("method", spec.method, Method::Hle);
    words.model(if spec.method == Method::Hle {
        ModelSettings { adjustment: spec.model.adjustment, ..ModelSettings::default() }
    } else {
        spec.model
    });
    words.changed("confidence", spec.confidence, Spec::default().confidence);
    words.each("seed", [spec.seed.to_string()]);
    words.each("out", ["hlebox-results"]);
    words.0.join(" ")
}
