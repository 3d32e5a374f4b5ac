//! One choice that the user can make, under the name that it has everywhere outside the code.
//!
//! A [`Setting`] reads a field as words and writes it from words. The command's options, the printed command, the
//! page's simple controls, links and the saved file are all made from lists of settings, so a new one is declared once.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Serialize;

/// The kind of value that a setting takes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// Its one word is `true` or `false`.
    Flag,
    /// Each alternative has a word and a label.
    Choice(Vec<(&'static str, &'static str)>),
    Number {
        min: f64,
        max: f64,
        whole: bool,
    },
    /// It has one word or none. The text names the word in the command's help.
    Text(&'static str),
    /// It has the name of a metadata column of numbers, or no word.
    NumericColumn,
    /// It has any number of words.
    List(&'static str),
    /// Its words are names and values in turn, which the command takes as `NAME=VALUE`.
    Assignments(&'static str),
}

impl Form {
    /// Offers those of some alternatives that have a word.
    pub fn of_choice<V>(alternatives: &[(V, &'static str, &'static str)]) -> Self {
        let named = alternatives.iter().filter(|(_, word, _)| !word.is_empty());
        Self::Choice(named.map(|&(_, word, label)| (word, label)).collect())
    }
}

#[derive(Debug, Clone)]
pub struct About {
    /// The command's option without its dashes, which is also the key in a saved file. It never changes.
    pub name: &'static str,
    pub help: &'static str,
    pub form: Form,
    /// The label of its control on the page. A setting without one has a control that is written by hand.
    pub label: Option<&'static str>,
    pub hint: Option<&'static str>,
    /// Its words come from the user's files, so it must stay out of links.
    pub names_data: bool,
}

type Read<T> = Box<dyn Fn(&T) -> Vec<String>>;
type Write<T> = Box<dyn Fn(&mut T, &[String]) -> Result<(), String>>;
type Field<T, V> = fn(&mut T) -> &mut V;

/// A setting of some value of type `T`.
pub struct Setting<T> {
    pub about: About,
    read: Read<T>,
    write: Write<T>,
    matters: fn(&T) -> bool,
}

impl<T: Clone + 'static> Setting<T> {
    /// A setting that does its own reading and writing. `write` says what it expected if it refuses the words.
    pub fn new(
        name: &'static str,
        help: &'static str,
        form: Form,
        read: impl Fn(&T) -> Vec<String> + 'static,
        write: impl Fn(&mut T, &[String]) -> Result<(), String> + 'static,
    ) -> Self {
        let about = About { name, help, form, label: None, hint: None, names_data: false };
        Self { about, read: Box::new(read), write: Box::new(write), matters: |_| true }
    }

    /// A setting of one field, which is written as words by `show` and parsed from them by `parse`.
    pub fn of_field<V: 'static>(
        name: &'static str,
        help: &'static str,
        form: Form,
        field: Field<T, V>,
        show: impl Fn(&V) -> Vec<String> + 'static,
        parse: impl Fn(&[String]) -> Result<V, String> + 'static,
    ) -> Self {
        let read = move |target: &T| show(field(&mut target.clone()));
        let write = move |target: &mut T, words: &[String]| parse(words).map(|value| *field(target) = value);
        Self::new(name, help, form, read, write)
    }

    pub fn flag(name: &'static str, help: &'static str, field: Field<T, bool>) -> Self {
        Self::of_field(name, help, Form::Flag, field, |value| word(value), parse_flag)
    }

    /// Each alternative has its value, its word and its label. A value that has no word is written as no word.
    pub fn choice<V: Copy + PartialEq + 'static>(
        name: &'static str,
        help: &'static str,
        alternatives: &[(V, &'static str, &'static str)],
        field: Field<T, V>,
    ) -> Self {
        let form = Form::of_choice(alternatives);
        let for_showing = alternatives.to_vec();
        let for_parsing = alternatives.to_vec();
        let show = move |value: &V| word_of(&for_showing, *value);
        Self::of_field(name, help, form, field, show, move |words| value_of(&for_parsing, words))
    }

    pub fn number<V: Number>(
        name: &'static str,
        help: &'static str,
        range: RangeInclusive<V>,
        field: Field<T, V>,
    ) -> Self {
        let form =
            Form::Number { min: (*range.start()).into(), max: (*range.end()).into(), whole: V::IS_WHOLE };
        let parse = move |words: &[String]| {
            let kind = if V::IS_WHOLE { "a whole number" } else { "a number" };
            let value =
                words.first().and_then(|word| word.parse().ok()).filter(|value| range.contains(value));
            value.ok_or_else(|| format!("{kind} from {} to {}", range.start(), range.end()))
        };
        Self::of_field(name, help, form, field, |value| word(value), parse)
    }

    /// A name or a label from the user's files, if one was given.
    pub fn name(name: &'static str, help: &'static str, form: Form, field: Field<T, Option<String>>) -> Self {
        let show = |value: &Option<String>| value.iter().cloned().collect();
        Self::of_field(name, help, form, field, show, |words| Ok(words.first().cloned())).naming_data()
    }

    /// Any number of names or labels from the user's files.
    pub fn names(
        name: &'static str,
        help: &'static str,
        each: &'static str,
        field: Field<T, Vec<String>>,
    ) -> Self {
        Self::of_field(name, help, Form::List(each), field, Vec::clone, |words| Ok(words.to_vec()))
            .naming_data()
    }

    /// Gives it a control on the page.
    #[must_use]
    pub fn labelled(mut self, label: &'static str) -> Self {
        self.about.label = Some(label);
        self
    }

    #[must_use]
    pub fn hinted(mut self, hint: &'static str) -> Self {
        self.about.hint = Some(hint);
        self
    }

    #[must_use]
    pub fn naming_data(mut self) -> Self {
        self.about.names_data = true;
        self
    }

    /// Says when it has an effect. Where it has none, the page hides it and the printed command leaves it out.
    #[must_use]
    pub fn only_if(self, matters: fn(&T) -> bool) -> Self {
        Self { matters, ..self }
    }

    /// Adds what else must change whenever it is written. `follow` gets the value before and the value after.
    #[must_use]
    pub fn then(self, follow: fn(&T, &mut T)) -> Self {
        let write = self.write;
        let write = Box::new(move |target: &mut T, words: &[String]| {
            let before = target.clone();
            write(target, words).map(|()| follow(&before, target))
        });
        Self { write, ..self }
    }

    pub fn matters_in(&self, target: &T) -> bool {
        (self.matters)(target)
    }

    pub fn read(&self, target: &T) -> Vec<String> {
        (self.read)(target)
    }

    /// # Errors
    /// Fails, leaving the target as it was, if the setting cannot take these words.
    pub fn write(&self, target: &mut T, words: &[String]) -> Result<(), SettingError> {
        (self.write)(target, words).map_err(|expected| SettingError::Invalid {
            name: self.about.name.to_owned(),
            found: words.join(" "),
            expected,
        })
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SettingError {
    #[error("{name} takes {expected}, not “{found}”")]
    Invalid { name: String, found: String, expected: String },
    #[error("this version has no setting “{0}”")]
    Unknown(String),
}

pub trait Number: Copy + PartialOrd + Display + FromStr + Into<f64> + 'static {
    const IS_WHOLE: bool;
}

impl Number for f64 {
    const IS_WHOLE: bool = false;
}

impl Number for u32 {
    const IS_WHOLE: bool = true;
}

/// A value as the only word of a setting.
pub fn word(value: impl ToString) -> Vec<String> {
    vec![value.to_string()]
}

/// # Errors
/// Fails unless the only word is `true` or `false`.
pub fn parse_flag(words: &[String]) -> Result<bool, String> {
    words.first().and_then(|word| word.parse().ok()).ok_or_else(|| "true or false".to_owned())
}

/// The word of one of some alternatives, unless it has none.
pub fn word_of<V: PartialEq>(alternatives: &[(V, &str, &str)], value: V) -> Vec<String> {
    let found = alternatives.iter().find(|(own, word, _)| *own == value && !word.is_empty());
    found.map(|(_, word, _)| (*word).to_owned()).into_iter().collect()
}

/// # Errors
/// Fails, listing the words, if none of the alternatives has the one that is given.
pub fn value_of<V: Copy>(alternatives: &[(V, &str, &str)], words: &[String]) -> Result<V, String> {
    let given = words.first().map_or("", String::as_str);
    let found = alternatives.iter().find(|(_, word, _)| word.eq_ignore_ascii_case(given));
    found.map(|&(value, ..)| value).ok_or_else(|| {
        let words: Vec<&str> =
            alternatives.iter().map(|(_, word, _)| *word).filter(|word| !word.is_empty()).collect();
        format!("one of {}", words.join(", "))
    })
}
