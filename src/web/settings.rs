//! The settings, as the page changes, offers and links to them.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Fallible, each_to_ts};
use crate::analysis::Spec;
use crate::diversity::Metric;
use crate::formats::Choices;
use crate::saved;
use crate::setting::{About, SettingError};
use crate::settings::{self, Control, Section, Settings};

#[wasm_bindgen(js_name = defaultSettings)]
pub fn default_settings() -> Fallible<Ts<Settings>> {
    Ok(Settings::default().into_ts()?)
}

/// Changes one setting by its name. It fails, saying what the setting takes, if the words do not suit it.
#[wasm_bindgen(js_name = withSetting)]
pub fn with_setting(settings: Ts<Settings>, name: &str, words: Vec<String>) -> Fallible<Ts<Settings>> {
    let mut settings = settings.to_rust()?;
    match settings.set(name, &words) {
        Ok(()) => Ok(settings.into_ts()?),
        // The message stands under the setting's own field, where its name on the command line would mean nothing.
        Err(SettingError::Invalid { found, expected, .. }) => {
            Err(JsError::new(&format!("“{found}” was not used. This takes {expected}.")))
        }
        Err(error) => Err(error.into()),
    }
}

/// The control of one of the views' settings, which belong to no section.
#[wasm_bindgen(js_name = viewControl)]
pub fn view_control(settings: Ts<Settings>, name: &str) -> Fallible<Ts<Control>> {
    let found = settings::of_views().into_iter().find(|setting| setting.about.name == name);
    let setting = found.ok_or_else(|| SettingError::Unknown(name.to_owned()))?;
    let words = setting.read(&settings.to_rust()?);
    let About { name, label, hint, form, .. } = setting.about;
    Ok(Control { name, label, hint, form, words }.into_ts()?)
}

#[wasm_bindgen(js_name = withPaperSettings)]
pub fn with_paper_settings(spec: Ts<Spec>) -> Fallible<Ts<Spec>> {
    Ok(spec.to_rust()?.with_paper_settings().into_ts()?)
}

#[wasm_bindgen]
pub fn controls(settings: Ts<Settings>, section: Ts<Section>) -> Fallible<Vec<Ts<Control>>> {
    each_to_ts(settings.to_rust()?.controls(section.to_rust()?))
}

/// What the page needs to know of the chosen method.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MethodFacts {
    name: &'static str,
    takes_scaled_values: bool,
    takes_pairs: bool,
    /// Its adjustment decides the markers, and is not only a matter of the table's columns.
    is_adjusted: bool,
}

#[wasm_bindgen(js_name = methodFacts)]
pub fn method_facts(spec: Ts<Spec>) -> Fallible<Ts<MethodFacts>> {
    let spec = spec.to_rust()?;
    let info = spec.method().info();
    let takes_scaled_values = spec.takes_scaled_values();
    Ok(MethodFacts {
        name: info.name,
        takes_scaled_values,
        takes_pairs: info.takes_pairs,
        is_adjusted: info.is_adjusted,
    }
    .into_ts()?)
}

#[derive(Serialize, Tsify)]
pub struct NamedMetric(Metric, &'static str);

/// The distances that a study allows, each with its name.
#[wasm_bindgen]
pub fn metrics(has_tree: bool) -> Fallible<Vec<Ts<NamedMetric>>> {
    let allowed = Metric::ALL.into_iter().filter(|metric| has_tree || !metric.needs_tree());
    each_to_ts(allowed.map(|metric| NamedMetric(metric, metric.name())).collect())
}

#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> Fallible<u32> {
    crate::numeric::random::fresh_seed().map_err(|error| JsError::new(&error.to_string()))
}

#[wasm_bindgen(js_name = linkText)]
pub fn link_text(settings: Ts<Settings>) -> Fallible<String> {
    Ok(saved::link_text(&settings.to_rust()?))
}

/// Gives nothing if the link is mangled.
#[wasm_bindgen(js_name = settingsOfLink)]
pub fn settings_of_link(text: &str) -> Fallible<Option<Ts<Settings>>> {
    Ok(saved::settings_of_link(text).map(|settings| settings.into_ts()).transpose()?)
}

#[wasm_bindgen(js_name = commandFor)]
pub fn command_for(
    files: Vec<String>,
    choices: Ts<Choices>,
    settings: Ts<Settings>,
    is_saved: bool,
) -> Fallible<String> {
    Ok(settings::command(&files, &choices.to_rust()?, &settings.to_rust()?, is_saved))
}
