//! The options that set up an analysis. They are made from the lists of settings, and from each method's own.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::{assignment, tell};
use crate::methods::{AnyMethod, METHODS, MethodOptions};
use crate::setting::{About, Form, word};
use crate::settings::{self, Settings};
use crate::study::Note;

const PRESET: &str = "preset";

/// The options that were given, each with its words.
pub struct Options {
    preset: Option<String>,
    given: BTreeMap<&'static str, Vec<String>>,
}

/// Every option once, with the heading that it stands under and its default words.
fn offered() -> Vec<(About, &'static str, Vec<String>)> {
    let defaults = Settings::default();
    let mut options = Vec::new();
    for (section, settings) in settings::of_analysis() {
        options.extend(
            settings
                .into_iter()
                .map(|setting| (setting.about.clone(), section.title(), setting.read(&defaults))),
        );
    }
    for method in METHODS {
        for (about, words, _) in method.options(&MethodOptions::default()) {
            if options.iter().all(|(known, ..)| known.name != about.name) {
                options.push((about, method.info().name, words));
            }
        }
    }
    options
}

fn argument(about: &About, heading: &'static str, default: &[String]) -> Arg {
    let help = match default {
        [word] if about.form != Form::Flag => format!("{} [default: {word}]", about.help),
        _ => about.help.to_owned(),
    };
    let argument = Arg::new(about.name).long(about.name).help(help).help_heading(heading);
    match &about.form {
        Form::Flag => argument.action(ArgAction::SetTrue),
        Form::Choice(alternatives) => {
            argument.value_name(alternatives.iter().map(|(word, _)| *word).collect::<Vec<_>>().join("|"))
        }
        Form::Number { whole, .. } => argument.value_name(if *whole { "N" } else { "X" }),
        Form::Text(name) => argument.value_name(name),
        Form::NumericColumn => argument.value_name("COLUMN"),
        Form::List(name) => argument.value_name(name).action(ArgAction::Append),
        Form::Assignments(name) => {
            argument.value_name(name).action(ArgAction::Append).value_parser(assignment)
        }
    }
}

fn given_words(about: &About, matches: &ArgMatches) -> Option<Vec<String>> {
    match about.form {
        Form::Flag => matches.get_flag(about.name).then(|| word(true)),
        Form::Assignments(_) => {
            let pairs = matches.get_many::<(String, String)>(about.name)?;
            Some(pairs.flat_map(|(name, value)| [name.clone(), value.clone()]).collect())
        }
        _ => Some(matches.get_many::<String>(about.name)?.cloned().collect()),
    }
}

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        let preset = Arg::new(PRESET).long(PRESET).value_parser(["paper", "default"]).help_heading("Method").help(
            "Start from the HLE-CI paper's settings: 50% prevalence, no unclassified features, no rarefying. Or from the defaults, not a saved analysis's settings",
        );
        command
            .arg(preset)
            .args(offered().iter().map(|(about, heading, default)| argument(about, heading, default)))
            .mut_arg("stratify", |option| option.visible_alias("covariate"))
            .mut_arg("all-pairs", |option| option.conflicts_with("test"))
            .mut_arg("pair", |option| option.conflicts_with_all(["subject", "independent"]))
            .mut_arg("subject", |option| option.conflicts_with("independent"))
            .mut_arg("one-group-each", |option| option.requires("subject"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given =
            offered().into_iter().filter_map(|(about, ..)| Some((about.name, given_words(&about, matches)?)));
        Ok(Self { preset: matches.get_one(PRESET).cloned(), given: given.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

impl Options {
    /// Applies the options to a saved analysis's settings, or to the defaults. An option of a method's own must
    /// belong to one of the methods that run, which are `others` or else the settings' own.
    pub fn apply(&self, mut settings: Settings, others: &[&dyn AnyMethod]) -> Result<Settings> {
        match self.preset.as_deref() {
            Some("paper") => settings.spec = settings.spec.with_paper_settings(),
            Some(_) => settings = Settings::default(),
            None => {}
        }
        let mut unused = self.given.clone();
        let mut general = Vec::new();
        for setting in settings::all() {
            if let Some(words) = unused.remove(setting.about.name) {
                setting.write(&mut settings, &words).map_err(|error| anyhow!("--{error}"))?;
                general.push(setting);
            }
        }
        let own = [settings.spec.method()];
        for method in if others.is_empty() { &own } else { others } {
            for (About { name, .. }, ..) in method.options(&settings.spec.options) {
                let Some(words) = self.given.get(name) else { continue };
                method.set(&mut settings.spec.options, name, words).map_err(|error| anyhow!("--{error}"))?;
                unused.remove(name);
                general.retain(|setting| setting.about.name != name);
            }
        }
        if let Some(name) = unused.keys().next() {
            let has_it = |method: &&&dyn AnyMethod| {
                method.options(&settings.spec.options).iter().any(|(about, ..)| about.name == *name)
            };
            let owners: Vec<&str> = METHODS.iter().filter(has_it).map(|method| method.info().id).collect();
            bail!(
                "--{name} is an option of {}, which is not run here. Leave it out, or choose that method.",
                owners.join(" and ")
            );
        }
        if others.is_empty() && !settings.spec.takes_scaled_values() {
            for setting in general.iter().filter(|setting| !setting.matters_in(&settings)) {
                let method = settings.spec.method().info().name;
                tell(
                    "",
                    &Note::warning(format!(
                        "--{} has no effect on {method}, which takes the raw counts.",
                        setting.about.name
                    )),
                );
            }
        }
        Ok(settings)
    }
}
