//! Every setting survives a saved file and the printed command, and no name from the data enters a link.

use std::collections::BTreeSet;

use hlebox::driver::{self, Plan};
use hlebox::formats::Choices;
use hlebox::methods::METHODS;
use hlebox::numeric::random::{Purpose, Stream, stream};
use hlebox::saved::{Contents, Results, Saved, SavedError, link_text, settings_of_link};
use hlebox::setting::{About, Form, word};
use hlebox::settings::{self, Settings};
use hlebox::study::Study;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::{Value, json};

use crate::analysis::null_counts;
use crate::saved::with_entry_edited;
use crate::support::{hlebox_with, metadata_of, settings_of, spec_of, study, table_of};

/// Every name in the study holds this word, and most hold something that a shell or a parser could trip on.
const SECRET: &str = "SECRET";
const GROUP: &str = "SECRET group";
const SITE: &str = "-SECRET's site";
const PAIR: &str = "SECRET $pair";
const LOAD: &str = "SECRET löad";
const LABELS: [&str; 3] = ["SECRET a&b", "--SECRET", "SECRET>=30"];
const FEATURE: &str = "f__F0;g__SECRET 0";

fn files() -> [(&'static str, String); 2] {
    let mut counts = null_counts(6, &[3000.0; 36], 0.7, 1);
    counts[0].iter_mut().for_each(|count| *count += 50.0);
    let mut table = table_of(&counts);
    for feature in 0..6 {
        table = table
            .replace(&format!("\nF{feature}\t"), &format!("\nf__F{};g__SECRET {feature}\t", feature % 3));
    }
    let metadata = metadata_of(&[GROUP, SITE, PAIR, LOAD].join("\t"), 36, |sample| {
        format!("{}\t{}\tP{}\t{}", LABELS[sample % 3], LABELS[sample / 12], sample / 3, 100 + sample * 7 % 31)
    });
    [
        ("table.tsv", table.replace("\tS1\t", "\tSECRET-1\t")),
        ("samples.tsv", metadata.replace("\nS1\t", "\nSECRET-1\t")),
    ]
}

/// Words that a setting of this form may take. They do not depend on whether it claims to hold names.
fn random_words(form: &Form, random: &mut Stream) -> Vec<String> {
    let lists: &[&[&str]] = match *form {
        Form::Flag => &[&["true"], &["false"]],
        Form::Choice(ref alternatives) => return word(alternatives.choose(random).unwrap().0),
        Form::Number { min, max, whole } => {
            let number = min + (max - min) * random.random::<f64>().powi(3);
            return word(if whole { number.round() } else { number });
        }
        Form::NumericColumn => &[&[LOAD]],
        Form::Text("COLUMN") => &[&[GROUP], &[SITE], &[PAIR]],
        Form::Text("LEVEL") => &[&[LABELS[0]], &[LABELS[1]], &[LABELS[2]]],
        Form::Text("FEATURE") => &[&[FEATURE]],
        Form::Text(_) => &[&[LOAD], &["genus"], &["family"], &["none"], &["2000"], &[]],
        Form::List("COLUMN") => &[&[SITE], &[SITE, LOAD]],
        Form::List("ID") => &[&["SECRET-1"], &["S4", "SECRET-1"]],
        Form::List(_) => {
            &[&[LABELS[0], LABELS[1]], &[FEATURE], &["5", "8"], &["markers"], &["delta", "0.33"], &[]]
        }
        Form::Assignments(_) => {
            &[&[SITE, LABELS[2]], &[SITE, LABELS[0], SITE, LABELS[1]], &["shift", "true"]]
        }
    };
    lists.choose(random).unwrap().iter().map(|&word| word.to_owned()).collect()
}

/// Changes about this share of the settings and of every method's options, in any order, as a user of the page could.
fn random_settings(share: f64, random: &mut Stream) -> Settings {
    let mut chosen = Settings::default();
    chosen.spec.design.group = Some(GROUP.to_owned());
    let mut general: Vec<_> = settings::all().collect();
    general.shuffle(random);
    // Words that a setting refuses leave it as it was. Each test checks that every setting does get changed.
    for setting in general {
        if random.random_bool(share) {
            setting.write(&mut chosen, &random_words(&setting.about.form, random)).ok();
        }
    }
    for method in METHODS {
        for (about, ..) in method.options(&chosen.spec.options) {
            if random.random_bool(0.5) {
                method.set(&mut chosen.spec.options, about.name, &random_words(&about.form, random)).ok();
            }
        }
    }
    chosen
}

/// One setting, or one option of a method, with its words.
struct Entry {
    name: String,
    about: About,
    words: Vec<String>,
    has_effect: bool,
}

fn entries(chosen: &Settings) -> Vec<Entry> {
    let mut entries = Vec::new();
    for setting in settings::all() {
        let name = setting.about.name.to_owned();
        entries.push(Entry {
            name,
            words: setting.read(chosen),
            has_effect: setting.matters_in(chosen),
            about: setting.about,
        });
    }
    for method in METHODS {
        let id = method.info().id;
        for (about, words, matters) in method.options(&chosen.spec.options) {
            let name = format!("{id} {}", about.name);
            entries.push(Entry { name, about, words, has_effect: matters && id == chosen.spec.method });
        }
    }
    entries
}

/// The entries that differ from their defaults.
fn changed(chosen: &Settings) -> impl Iterator<Item = Entry> {
    let pairs = entries(chosen).into_iter().zip(entries(&Settings::default()));
    pairs.filter(|(entry, default)| entry.words != default.words).map(|(entry, _)| entry)
}

fn names_of(is_wanted: impl Fn(&About) -> bool) -> BTreeSet<String> {
    entries(&Settings::default())
        .into_iter()
        .filter(|entry| is_wanted(&entry.about))
        .map(|entry| entry.name)
        .collect()
}

/// Gives a function that saves the study with any settings.
fn saver() -> impl Fn(&Settings) -> Vec<u8> {
    let study: Study = study(&files());
    let mut spec = spec_of("--independent");
    spec.design.group = Some(GROUP.to_owned());
    let results = Results::of(&driver::analyze(&study, &spec).unwrap());
    move |settings| {
        Contents { study: &study, settings, results: &results, notes: "", inputs: Vec::new() }.save().unwrap()
    }
}

fn opened(file: &[u8]) -> Result<Settings, SavedError> {
    Saved::open(file).map(|saved| saved.manifest.settings.unwrap())
}

#[test]
fn any_settings_survive_saving_and_opening() {
    let save = saver();
    let mut never_changed = names_of(|_| true);
    for round in 0..200 {
        let chosen = random_settings(0.6, &mut stream(1, Purpose::Example, round));
        assert_eq!(opened(&save(&chosen)).unwrap(), chosen, "round {round}");
        changed(&chosen).for_each(|entry| _ = never_changed.remove(&entry.name));
    }
    assert_eq!(never_changed, BTreeSet::new());
}

#[test]
fn the_printed_command_gives_the_same_settings_and_results() {
    let folder = tempfile::tempdir().unwrap();
    let files = files();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let study = study(&files);
    let names = files.map(|(name, _)| name.to_owned());
    let is_option = |about: &About| !about.help.is_empty();
    let in_effect = |chosen: &Settings| -> Vec<(String, Vec<String>)> {
        let options = entries(chosen).into_iter().filter(|entry| entry.has_effect && is_option(&entry.about));
        options.map(|entry| (entry.name, entry.words)).collect()
    };

    let mut never_printed = names_of(is_option);
    let mut runs = 0;
    for round in 0..3000 {
        let chosen = random_settings(0.3, &mut stream(2, Purpose::Example, round));
        let printed: Vec<String> =
            changed(&chosen).filter(|entry| entry.has_effect).map(|entry| entry.name).collect();
        // A run of the command is slow, so after the first few it must have an option that none had before.
        let is_wanted = runs < 20 || printed.iter().any(|name| never_printed.contains(name));
        if !is_wanted || Plan::of_analysis(&study, &chosen.spec).is_err() {
            continue;
        }
        let command = settings::command(&names, &Choices::default(), &chosen, false);
        let outcome = hlebox_with(folder.path(), &shlex::split(&command).unwrap()[1..]);
        assert!(outcome.succeeded, "{command}: {}", outcome.notes);
        let saved =
            Saved::open(&std::fs::read(folder.path().join("hlebox-results/analysis.hlebox")).unwrap())
                .unwrap();
        assert_eq!(in_effect(&saved.manifest.settings.unwrap()), in_effect(&chosen), "{command}");
        let expected = Results::of(&driver::analyze(&study, &chosen.spec).unwrap());
        assert!(saved.results.table == expected.table, "{command}");

        runs += 1;
        never_printed.retain(|name| !printed.contains(name));
        if runs >= 20 && never_printed.is_empty() {
            return;
        }
    }
    panic!("{runs} commands ran, and none had {never_printed:?}");
}

#[test]
fn a_link_holds_no_name_and_keeps_the_rest_of_the_analysis() {
    let views: Vec<&str> = settings::of_views().iter().map(|setting| setting.about.name).collect();
    for round in 0..200 {
        let mut chosen = random_settings(0.6, &mut stream(3, Purpose::Example, round));
        let text = link_text(&chosen);
        assert!(!text.contains(SECRET), "{text}");

        chosen.spec.preparation.scale.take_if(|scale| scale.needs_a_name());
        for (linked, entry) in entries(&settings_of_link(&text).unwrap()).into_iter().zip(entries(&chosen)) {
            if !entry.about.names_data && !views.contains(&entry.about.name) {
                assert_eq!(linked.words, entry.words, "{} in {text}", entry.name);
            }
        }
    }
}

#[test]
fn an_unknown_setting_is_refused_unless_it_is_of_a_view() {
    let chosen = settings_of("--method linda --winsorise --width 120");
    let file = saver()(&chosen);
    let with = |place: &str, name: &str, words: Value| {
        opened(&with_entry_edited(&file, "hlebox.json", |bytes| {
            let mut manifest: Value = serde_json::from_slice(&bytes).unwrap();
            manifest["settings"].pointer_mut(place).unwrap()[name] = words.clone();
            manifest.to_string().into()
        }))
    };
    for (place, name) in [("/analysis", "novelty"), ("/methods/linda", "novelty"), ("/analysis", "method")] {
        let refusal = with(place, name, json!("novelty")).unwrap_err().to_string();
        assert!(refusal.contains("“novelty”") && refusal.contains("newer hlebox"), "{refusal}");
    }
    assert_eq!(with("/views", "novelty", json!("on")).unwrap(), chosen);
    assert_eq!(with("/views", "chart", json!("novelty")).unwrap(), chosen);
    assert_eq!(with("/methods", "novelty", json!({ "depth": "3" })).unwrap(), chosen);
}

#[test]
fn a_methods_own_scale_leaves_that_of_the_hle_ci_alone() {
    let spec = spec_of("--scale clr --method aldex2 --load Cells --gamma 0.5 --method hle");
    assert_eq!(spec.preparation, spec_of("--scale clr").preparation);
    assert_eq!(spec.options, spec_of("--method aldex2 --load Cells --gamma 0.5").options);
}
