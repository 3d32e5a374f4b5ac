//! The settings that decide a result. Each is an option of the command under its name.

use serde::Deserialize;

use super::{Settings, depth};
use crate::design::Units;
use crate::methods::{self, METHODS};
use crate::prepare::Scale;
use crate::setting::{Form, Setting, parse_flag, value_of, word, word_of};
use crate::stats::adjust::Adjustment;
use crate::study::{Rank, numbers};

type Entry = Setting<Settings>;

/// Where a setting stands, on the page and in the command's help.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Section {
    Method,
    Comparison,
    Design,
    Features,
    Values,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Method => "Method",
            Self::Comparison => "Comparison",
            Self::Design => "Design",
            Self::Features => "Features",
            Self::Values => "Scale, depth and seed",
        }
    }
}

/// The settings are applied in this order, so one may undo what an earlier one implies.
pub fn of_analysis() -> [(Section, Vec<Entry>); 5] {
    [
        (Section::Method, method()),
        (Section::Comparison, comparison()),
        (Section::Design, design()),
        (Section::Features, features()),
        (Section::Values, values()),
    ]
}

const ADJUSTMENTS: [(Option<Adjustment>, &str, &str); 4] = [
    (None, "", ""),
    (Some(Adjustment::Bh), "bh", "Benjamini-Hochberg"),
    (Some(Adjustment::Holm), "holm", "Holm"),
    (Some(Adjustment::None), "none", "None"),
];

fn method() -> Vec<Entry> {
    let methods = METHODS.iter().map(|method| (method.info().id, method.info().name)).collect();
    let choose = |settings: &mut Settings, words: &[String]| {
        let ids: Vec<&str> = METHODS.iter().map(|method| method.info().id).collect();
        let method =
            words.first().and_then(|id| methods::named(id)).ok_or(format!("one of {}", ids.join(", ")))?;
        settings.spec = settings.spec.with_method(method.info().id);
        Ok(())
    };
    vec![
        Entry::new(
            "method",
            "What decides the markers",
            Form::Choice(methods),
            |own| word(&own.spec.method),
            choose,
        )
        .labelled("Markers by"),
        Entry::number("confidence", "The level of the intervals", 0.5..=0.999_999_999, |own| {
            &mut own.spec.confidence
        }),
        adjustment(),
    ]
}

/// Where the adjustment is no part of the method's rule, it is the table's, and only adds columns.
fn adjustment() -> Entry {
    let read = |own: &Settings| match own.spec.method().info().is_adjusted {
        true => word_of(&ADJUSTMENTS, own.spec.adjustment),
        false => word_of(
            &ADJUSTMENTS,
            Some(own.views.query.adjustment).filter(|&chosen| chosen != Adjustment::None),
        ),
    };
    let write = |own: &mut Settings, words: &[String]| {
        let adjustment = value_of(&ADJUSTMENTS, words)?;
        match own.spec.method().info().is_adjusted {
            true => own.spec.adjustment = adjustment,
            false => own.views.query.adjustment = adjustment.unwrap_or_default(),
        }
        Ok(())
    };
    let help = "How a model's p-values are adjusted, by default as in its R package. For the HLE-CI, it adds each test's adjusted values";
    Entry::new("adjust", help, Form::of_choice(&ADJUSTMENTS), read, write)
}

fn comparison() -> Vec<Entry> {
    let column = Form::Text("COLUMN");
    let level = Form::Text("LEVEL");
    vec![
        Entry::name(
            "group",
            "The metadata column that holds the groups [default: the only one that fits]",
            column,
            |own| &mut own.spec.design.group,
        )
        .then(|before, after| {
            if after.spec.design.group != before.spec.design.group {
                after.spec.design.reference = None;
                after.spec.design.test = None;
            }
        }),
        Entry::flag("all-pairs", "Compare every group with every other", |own| {
            &mut own.spec.design.all_pairs
        })
        .then(|_, after| drop(after.spec.design.test.take_if(|_| after.spec.design.all_pairs)))
        .only_if(|own| own.spec.design.test.is_none()),
        Entry::name(
            "reference",
            "The group to compare against [default: a control-like label, else the first]",
            level.clone(),
            |own| &mut own.spec.design.reference,
        ),
        Entry::name(
            "test",
            "The group to compare; effects are test minus reference [default: each of the others]",
            level,
            |own| &mut own.spec.design.test,
        ),
    ]
}

fn design() -> Vec<Entry> {
    let conditions = |words: &[String]| {
        Ok(words.as_chunks().0.iter().map(|[name, label]| (name.clone(), label.clone())).collect())
    };
    vec![
        Entry::of_field(
            "where",
            "Keep only samples with this label; repeat it for more labels or columns",
            Form::Assignments("COLUMN=VALUE"),
            |own| &mut own.spec.design.subset,
            |subset| subset.iter().flat_map(|(name, label)| [name.clone(), label.clone()]).collect(),
            conditions,
        )
        .naming_data(),
        Entry::names("exclude", "Leave out this sample; can be repeated", "ID", |own| {
            &mut own.spec.design.excluded
        }),
        units_by_column("pair", "Compare within the pairs that this column names", Units::Pairs, |units| {
            matches!(units, Units::Pairs(_))
        }),
        units_by_column(
            "subject",
            "Average each subject's samples; paired if every subject is in both groups",
            Units::Subjects,
            |units| matches!(units, Units::Subjects(_) | Units::OneGroupEach(_)),
        ),
        units_by_flag(
            "one-group-each",
            "Keep a subject that is in several groups in one, drawn by the seed",
            |units| units.column().map_or(Units::Unsaid, |column| Units::OneGroupEach(column.to_owned())),
            |units| matches!(units, Units::OneGroupEach(_)),
        ),
        units_by_flag(
            "independent",
            "Declare the samples independent, though a column suggests otherwise",
            |_| Units::Samples,
            |units| *units == Units::Samples,
        ),
        Entry::names(
            "stratify",
            "Adjust for this column: the HLE-CI compares within its levels, and a model gets a term for it; can be repeated",
            "COLUMN",
            |own| &mut own.spec.design.covariates,
        ),
        Entry::number(
            "bins",
            "Cut a column of measurements into this many quantile bins; 0 takes each value as a level",
            0..=100,
            |own| &mut own.spec.design.bins,
        )
        .only_if(|own| own.spec.takes_scaled_values()),
    ]
}

/// Four settings share the units, so each of them changes the units only when it is given.
fn units_by_column(
    name: &'static str,
    help: &'static str,
    units: fn(String) -> Units,
    is_given: fn(&Units) -> bool,
) -> Entry {
    let read = move |own: &Settings| {
        let units = &own.spec.design.units;
        units.column().filter(|_| is_given(units)).map(word).unwrap_or_default()
    };
    let write = move |own: &mut Settings, words: &[String]| {
        words.iter().for_each(|column| own.spec.design.units = units(column.clone()));
        Ok(())
    };
    Entry::new(name, help, Form::Text("COLUMN"), read, write).naming_data()
}

fn units_by_flag(
    name: &'static str,
    help: &'static str,
    change: fn(&Units) -> Units,
    is_given: fn(&Units) -> bool,
) -> Entry {
    let write = move |own: &mut Settings, words: &[String]| {
        if parse_flag(words)? {
            own.spec.design.units = change(&own.spec.design.units);
        }
        Ok(())
    };
    // What is said of the units is said of one study, so a link does not pass it on.
    Entry::new(name, help, Form::Flag, move |own| word(is_given(&own.spec.design.units)), write).naming_data()
}

/// A rank, or no word for the default.
pub(super) fn rank(
    name: &'static str,
    help: &'static str,
    field: fn(&mut Settings) -> &mut Option<Rank>,
) -> Entry {
    let expected =
        "one of domain, kingdom, phylum, class, order, family, genus, species, strain, asv, strata";
    let show = |rank: &Option<Rank>| rank.map(|rank| word(rank.name())).unwrap_or_default();
    let parse = move |words: &[String]| {
        words.first().map(|name| Rank::from_name(name).ok_or(expected.to_owned())).transpose()
    };
    Entry::of_field(name, help, Form::Text("NAME"), field, show, parse)
}

fn features() -> Vec<Entry> {
    vec![
        rank("rank", "Analyse one rank, such as genus [default: the table as given]", |own| {
            &mut own.spec.preparation.rank
        }),
        Entry::flag(
            "joint-ranks",
            "Fit a model to stacked ranks as one table, as the paper's settings do",
            |own| &mut own.spec.preparation.joint_ranks,
        )
        .only_if(|own| !own.spec.takes_scaled_values()),
        Entry::number(
            "min-prevalence",
            "Test features present in at least this fraction of the samples",
            0.0..=1.0,
            |own| &mut own.spec.preparation.min_prevalence,
        ),
        Entry::flag("drop-unclassified", "Do not test unclassified features", |own| {
            &mut own.spec.preparation.drop_unclassified
        })
        .labelled("Drop unclassified"),
        Entry::flag(
            "keep-host",
            "Keep host, organelle, PhiX and unclassified reads in the table and its totals",
            |own| &mut own.spec.preparation.keep_host,
        )
        .labelled("Keep host reads"),
    ]
}

const SCALES: [(Option<Scale>, &str, &str); 8] = [
    (None, "", ""),
    (Some(Scale::Tss), "tss", "Share of the sample (TSS)"),
    (Some(Scale::Typical), "typical", "Ratio to the typical feature"),
    (Some(Scale::Clr), "clr", "Centred log ratio (CLR)"),
    (Some(Scale::Alr), "alr", "Log ratio to a feature (ALR)"),
    (Some(Scale::Reference), "reference", "Ratio to a feature or spike-in"),
    (Some(Scale::Load), "load", "Share times measured load"),
    (Some(Scale::None), "none", "As given"),
];

/// Whether the method takes scaled values, and the scale passes a test.
fn is_on_scale(settings: &Settings, test: fn(Scale) -> bool) -> bool {
    settings.spec.takes_scaled_values() && settings.spec.preparation.scale.is_some_and(test)
}

fn values() -> Vec<Entry> {
    let is_scaled = |own: &Settings| own.spec.takes_scaled_values();
    vec![
        depth::min_reads(),
        depth::rarefy().only_if(is_scaled),
        // A denominator or a load that no scale used would be ignored, so each implies its scale.
        Entry::name(
            "denominator",
            "The feature that the scales alr and reference divide by",
            Form::Text("FEATURE"),
            |own| &mut own.spec.preparation.denominator,
        )
        .then(|_, after| {
            let preparation = &mut after.spec.preparation;
            if preparation.denominator.is_some() && !preparation.scale.is_some_and(Scale::has_denominator) {
                preparation.scale = Some(Scale::Reference);
            }
        })
        .only_if(|own| is_on_scale(own, Scale::has_denominator)),
        spike().only_if(|own| is_on_scale(own, |scale| scale == Scale::Reference)),
        Entry::name("load", "The column of measured total loads of microbes", Form::NumericColumn, |own| {
            &mut own.spec.preparation.load
        })
        .then(|_, after| {
            if after.spec.preparation.load.is_some() {
                after.spec.preparation.scale = Some(Scale::Load);
            }
        })
        .only_if(|own| is_on_scale(own, |scale| scale == Scale::Load)),
        Entry::choice(
            "scale",
            "What the values are measured against [default: tss, the sample's total]",
            &SCALES,
            |own| &mut own.spec.preparation.scale,
        )
        .only_if(is_scaled),
        Entry::of_field(
            "no-calibration",
            "Do not divide by the efficiencies that a file gives",
            Form::Flag,
            |own| &mut own.spec.preparation.calibrate,
            |calibrate| word(!calibrate),
            |words| parse_flag(words).map(|is_off| !is_off),
        )
        .naming_data()
        .only_if(is_scaled),
        Entry::number("seed", "The seed of every random draw", 0..=u32::MAX, |own| &mut own.spec.seed),
    ]
}

/// A spike-in is an amount or the name of a column, so only text that is a number is judged here.
fn spike() -> Entry {
    let parse = |words: &[String]| {
        let amount = words
            .first()
            .and_then(|text| text.parse().ok().or_else(|| numbers::read_typed(text).ok().flatten()));
        match amount {
            Some(amount) if !(numbers::is_usable(amount) && amount > 0.0) => {
                Err("an amount above zero, or the name of a column".to_owned())
            }
            _ => Ok(words.first().cloned()),
        }
    };
    let help = "The denominator's known abundance, for a spike-in";
    let show = |spike: &Option<String>| spike.iter().cloned().collect();
    Entry::of_field(
        "spike",
        help,
        Form::Text("NUMBER|COLUMN"),
        |own| &mut own.spec.preparation.spike,
        show,
        parse,
    )
    .naming_data()
}
