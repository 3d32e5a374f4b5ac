//! What the page needs to offer the settings without knowing any method.

use serde::Serialize;

use super::{Section, Settings, of_analysis};
use crate::analysis::{Contender, Report};
use crate::setting::{About, Form};

/// A setting that has an effect now, with its present words.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Control {
    pub name: &'static str,
    /// A control without a label is written by hand, or is not offered.
    pub label: Option<&'static str>,
    pub hint: Option<&'static str>,
    pub form: Form,
    pub words: Vec<String>,
}

/// An entry that a comparison of methods offers.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    pub contender: Contender,
    pub id: String,
    pub label: String,
    pub is_chosen: bool,
}

impl Control {
    fn new(About { name, label, hint, form, .. }: About, words: Vec<String>) -> Self {
        Self { name, label, hint, form, words }
    }
}

impl Settings {
    /// The controls of one section. The chosen method's own come last in the section on methods.
    pub fn controls(&self, wanted: Section) -> Vec<Control> {
        let general = of_analysis()
            .into_iter()
            .filter(|(section, _)| *section == wanted)
            .flat_map(|(_, settings)| settings);
        let mut controls: Vec<Control> = general
            .filter(|setting| setting.matters_in(self))
            .map(|setting| Control::new(setting.about.clone(), setting.read(self)))
            .collect();
        if wanted == Section::Method {
            let own = self.spec.method().options(&self.spec.options).into_iter();
            controls.extend(
                own.filter(|(.., matters)| *matters).map(|(about, words, _)| Control::new(about, words)),
            );
        }
        controls
    }

    /// The usual contenders, and the report's own rule if it is none of them. A slow method is off until it is asked for.
    pub fn offers(&self, report: &Report) -> Vec<Offer> {
        let mut contenders = Contender::usual(&self.spec);
        if !contenders.iter().any(|contender| contender.is_rule_of(report)) {
            contenders.push(report.contender());
        }
        let offer = |contender: Contender| {
            let id = contender.id();
            let switch = self.views.contenders.iter().find(|(own, _)| *own == id);
            let is_chosen =
                switch.map_or(!contender.spec(&self.spec).method().info().is_slow, |(_, is_on)| *is_on);
            Offer { label: contender.label(&self.spec), contender, id, is_chosen }
        };
        contenders.into_iter().map(offer).collect()
    }
}
