//! The settings that deal with sequencing depth.

use super::Settings;
use crate::prepare::Rarefy;
use crate::setting::{Form, Setting, value_of, word, word_of};

type Entry = Setting<Settings>;

pub(super) fn min_reads() -> Entry {
    let show = |least: &Option<u32>| least.map_or_else(|| word("auto"), word);
    let parse = |words: &[String]| match words.first().map(String::as_str) {
        None | Some("auto") => Ok(None),
        Some(number) => number.parse().map(Some).map_err(|_| "auto or a whole number of reads".to_owned()),
    };
    let help = "Leave out samples with fewer reads; auto leaves out only failed libraries, and 0 keeps all";
    Entry::of_field(
        "min-reads",
        help,
        Form::Text("auto|N"),
        |own| &mut own.spec.preparation.min_reads,
        show,
        parse,
    )
    .labelled("Fewest reads a sample")
}

pub(super) fn rarefy() -> Entry {
    const RULES: [(Rarefy, &str, &str); 3] =
        [(Rarefy::Common, "common", ""), (Rarefy::Auto, "auto", ""), (Rarefy::None, "none", "")];
    let show = |rarefy: &Rarefy| match *rarefy {
        Rarefy::Depth(depth) => word(depth),
        rule => word_of(&RULES, rule),
    };
    let parse = |words: &[String]| match words.first().map(|word| word.parse::<f64>()) {
        Some(Ok(depth)) if depth >= 1.0 && depth.fract() == 0.0 => Ok(Rarefy::Depth(depth)),
        _ => value_of(&RULES, words).map_err(|rules| format!("{rules}, or a whole number of reads")),
    };
    let help = "Equalise depth: where the groups differ in it, by matching them (auto) or at one depth (common); never; or at a number of reads";
    Entry::of_field(
        "rarefy",
        help,
        Form::Text("auto|common|none|DEPTH"),
        |own| &mut own.spec.preparation.rarefy,
        show,
        parse,
    )
}
