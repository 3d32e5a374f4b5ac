//! The settings of the page's views, under the names that they have in a saved file.

use super::Settings;
use super::analysis::rank;
use crate::design::Contrast;
use crate::diversity::Metric;
use crate::methods::Aspect;
use crate::present::ChartKind;
use crate::present::plot::VolcanoForm;
use crate::present::tables::Show;
use crate::setting::{Form, Setting, parse_flag, word};
use crate::stats::adjust::Adjustment;

type Entry = Setting<Settings>;

const CHARTS: [(ChartKind, &str, &str); 4] = [
    (ChartKind::Volcano, "volcano", "Volcano"),
    (ChartKind::Forest, "forest", "Forest"),
    (ChartKind::Boxes, "boxes", "HLE-boxes"),
    (ChartKind::Tipping, "tipping", "Tipping points"),
];
const FORMS: [(VolcanoForm, &str, &str); 3] = [
    (VolcanoForm::Effect, "effect", ""),
    (VolcanoForm::Delta, "delta", ""),
    (VolcanoForm::Prevalence, "prevalence", ""),
];
const ADJUSTMENTS: [(Adjustment, &str, &str); 3] = [
    (Adjustment::None, "none", "Raw p-values"),
    (Adjustment::Bh, "bh", "Benjamini-Hochberg"),
    (Adjustment::Holm, "holm", "Holm"),
];
const METRICS: [(Metric, &str, &str); 5] = [
    (Metric::Braycurtis, "braycurtis", ""),
    (Metric::Jaccard, "jaccard", ""),
    (Metric::Aitchison, "aitchison", ""),
    (Metric::UnweightedUnifrac, "unweighted_unifrac", ""),
    (Metric::WeightedUnifrac, "weighted_unifrac", ""),
];

/// Those that have a help text are options of `hlebox analyze` too.
pub fn of_views() -> Vec<Entry> {
    let text = Form::Text("");
    vec![
        Entry::number("width", "The width of the charts in files, in millimetres", 80.0..=400.0, |own| {
            &mut own.views.chart_width
        }),
        Entry::number(
            "bias-factor",
            "Count the markers that survive this factor of difference in total load or mean efficiency",
            1.0..=1e6,
            |own| &mut own.views.bias_factor,
        ),
        contrast(),
        Entry::name("feature", "", text.clone(), |own| &mut own.views.feature),
        Entry::choice("chart", "", &CHARTS, |own| &mut own.views.chart),
        Entry::choice("volcano-effect", "", &FORMS, |own| &mut own.views.volcano_form),
        optional_word("volcano-test", |own| &mut own.views.volcano_test),
        Entry::flag("log-axis", "", |own| &mut own.views.log_axis),
        Entry::choice("table-adjustment", "", &ADJUSTMENTS, |own| &mut own.views.query.adjustment),
        Entry::of_field(
            "search",
            "",
            text.clone(),
            |own| &mut own.views.query.search,
            |search| word(search),
            |words| Ok(words.concat()),
        )
        .naming_data(),
        Entry::of_field(
            "show",
            "",
            Form::List(""),
            |own| &mut own.views.query.show,
            filter_as_words,
            filter_from_words,
        ),
        rank("table-rank", "", |own| &mut own.views.query.rank),
        optional_word("sort-by", |own| &mut own.views.query.sort_by),
        Entry::flag("descending", "", |own| &mut own.views.query.descending),
        switches("columns", |own| &mut own.views.columns),
        Entry::choice("distance", "", &METRICS, |own| &mut own.views.metric),
        Entry::name("colour", "", text, |own| &mut own.views.colour),
        rank("composition-rank", "", |own| &mut own.views.composition_rank),
        switches("compared", |own| &mut own.views.contenders),
        Entry::of_field(
            "subset-sizes",
            "",
            Form::List(""),
            |own| &mut own.views.subset_sizes,
            |sizes| sizes.iter().map(ToString::to_string).collect(),
            |words| words.iter().map(|word| word.parse().map_err(|_| "whole numbers".to_owned())).collect(),
        ),
        Entry::number("subset-runs", "", 1..=1000, |own| &mut own.views.subset_runs),
    ]
}

fn contrast() -> Entry {
    let show = |shown: &Option<Contrast>| {
        shown.iter().flat_map(|own| [own.test.clone(), own.reference.clone()]).collect()
    };
    let parse = |words: &[String]| match words {
        [] => Ok(None),
        [test, reference] => Ok(Some(Contrast { test: test.clone(), reference: reference.clone() })),
        _ => Err("two groups".to_owned()),
    };
    Entry::of_field("contrast", "", Form::List(""), |own| &mut own.views.contrast, show, parse).naming_data()
}

/// One of the product's own words, such as a test's ID, or none.
fn optional_word(name: &'static str, field: fn(&mut Settings) -> &mut Option<String>) -> Entry {
    Entry::of_field(
        name,
        "",
        Form::Text(""),
        field,
        |word| word.iter().cloned().collect(),
        |words| Ok(words.first().cloned()),
    )
}

/// Things that the user turned on or off, each followed by `true` or `false`.
fn switches(name: &'static str, field: fn(&mut Settings) -> &mut Vec<(String, bool)>) -> Entry {
    let show = |switches: &Vec<(String, bool)>| {
        switches.iter().flat_map(|(id, is_on)| [id.clone(), is_on.to_string()]).collect()
    };
    let parse = |words: &[String]| {
        words.chunks(2).map(|pair| Ok((pair[0].clone(), parse_flag(&pair[1..])?))).collect()
    };
    Entry::of_field(name, "", Form::Assignments(""), field, show, parse)
}

/// A filter's word, and what makes the filter from the word that follows it.
type Filter = (&'static str, fn(&str) -> Option<Show>);

const FILTERS: [Filter; 17] = [
    ("all", |_| Some(Show::All)),
    ("markers", |_| Some(Show::Markers)),
    ("markers-or-leads", |_| Some(Show::MarkersOrLeads)),
    ("leads", |_| Some(Show::Leads)),
    ("abundance", |_| Some(Show::DiffersIn(Aspect::Abundance))),
    ("presence", |_| Some(Show::DiffersIn(Aspect::Presence))),
    ("carriers", |_| Some(Show::DiffersIn(Aspect::Carriers))),
    ("interval-markers", |_| Some(Show::IntervalMarkers)),
    ("higher-in-test", |_| Some(Show::HigherInTest)),
    ("higher-in-reference", |_| Some(Show::HigherInReference)),
    ("controlled", |_| Some(Show::Controlled)),
    ("only-presence", |_| Some(Show::OnlyPresence)),
    ("flagged", |_| Some(Show::Flagged)),
    ("survives", |factor| factor.parse().ok().map(Show::Survives)),
    ("significant", |test| Some(Show::Significant(test.to_owned()))),
    ("delta", |least| least.parse().ok().map(Show::Delta)),
    ("delta-and-ranks", |least| least.parse().ok().map(Show::DeltaAndRankTest)),
];

fn filter_as_words(show: &Show) -> Vec<String> {
    let detail = match show {
        Show::Survives(number) | Show::Delta(number) | Show::DeltaAndRankTest(number) => {
            Some(number.to_string())
        }
        Show::Significant(test) => Some(test.clone()),
        _ => None,
    };
    let filter =
        FILTERS.iter().find(|(_, make)| make(detail.as_deref().unwrap_or("")).as_ref() == Some(show));
    filter.map(|(name, _)| (*name).to_owned()).into_iter().chain(detail).collect()
}

fn filter_from_words(words: &[String]) -> Result<Show, String> {
    let nth = |place: usize| words.get(place).map_or("", String::as_str);
    let filter = FILTERS.iter().find(|(name, _)| *name == nth(0));
    filter.and_then(|(_, make)| make(nth(1))).ok_or_else(|| "one of the table's filters".to_owned())
}
