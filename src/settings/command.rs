//! The `hlebox` command that gives an analysis's results again.

use serde::Serialize;

use super::{Settings, all};
use crate::formats::Choices;
use crate::methods::MethodOptions;
use crate::setting::{About, Form};
use crate::text::word_for;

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

    fn setting(&mut self, about: &About, words: &[String]) {
        match about.form {
            Form::Flag => self.flag(about.name, words == ["true"]),
            Form::Assignments(_) => self.each(about.name, words.chunks(2).map(|pair| pair.join("="))),
            _ => self.each(about.name, words),
        }
    }

    /// Adds each option that has an effect and differs from its default. The seed is always given.
    fn settings(&mut self, settings: &Settings) {
        let defaults = Settings::default();
        for setting in all().filter(|setting| !setting.about.help.is_empty() && setting.matters_in(settings))
        {
            let words = setting.read(settings);
            if words != setting.read(&defaults) || setting.about.name == "seed" {
                self.setting(&setting.about, &words);
            }
        }
        let method = settings.spec.method();
        let usual = method.options(&MethodOptions::default());
        for ((about, words, matters), (_, usual, _)) in
            method.options(&settings.spec.options).into_iter().zip(usual)
        {
            if matters && words != usual {
                self.setting(&about, &words);
            }
        }
    }
}

/// For a POSIX shell.
fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).unwrap_or_default().into_owned()
}

/// It writes `hlebox-results/results.tsv`. With `is_saved`, the file has settings of its own to set aside.
pub fn command(files: &[String], choices: &Choices, settings: &Settings, is_saved: bool) -> String {
    let mut words = Words(vec!["hlebox analyze".to_owned()]);
    words.0.extend(
        files
            .iter()
            .map(|file| quoted(&if file.starts_with('-') { format!("./{file}") } else { file.clone() })),
    );
    words.each("preset", is_saved.then_some("default"));
    words.reading(choices);
    words.settings(settings);
    words.each("out", ["hlebox-results"]);
    words.0.join(" ")
}
