//! Settings as a file or a link holds them: by the names that they have on the command line, and as words.
//!
//! This schema knows nothing of the structs in memory. A later setting is one more name, so it needs no new format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{FORMAT, format_1};
use crate::methods::{self, METHODS};
use crate::setting::{About, Setting, SettingError, word};
use crate::settings::{self, Settings};

/// A setting whose default changes results is listed here with the word that keeps them as they were before it
/// existed. A file that does not name the setting gets that word. The first name is that of a method, if it is one's own.
const FORMERLY: &[(Option<&str>, &str, &str)] =
    &[(None, "min-reads", "0"), (None, "keep-host", "true"), (Some("hle"), "rule", "interval")];

/// One word is written as a string, and any other number of them as a list.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Words {
    One(String),
    Several(Vec<String>),
}

impl From<Vec<String>> for Words {
    fn from(words: Vec<String>) -> Self {
        <[String; 1]>::try_from(words).map_or_else(Self::Several, |[word]| Self::One(word))
    }
}

impl Words {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Several(words) => words,
        }
    }
}

pub(super) type Named = BTreeMap<String, Words>;

/// Every setting is written, even at its default, so that a later change of default cannot alter the analysis.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct StoredSettings {
    pub analysis: Named,
    /// Each method's own options, by its ID.
    pub methods: BTreeMap<String, Named>,
    #[serde(default)]
    pub views: Named,
}

fn of_analysis() -> Vec<Setting<Settings>> {
    settings::of_analysis().into_iter().flat_map(|(_, settings)| settings).collect()
}

impl StoredSettings {
    pub fn of(settings: &Settings, is_stored: fn(&About) -> bool) -> Self {
        let named = |list: Vec<Setting<Settings>>| {
            let stored = list.into_iter().filter(|setting| is_stored(&setting.about));
            stored.map(|setting| (setting.about.name.to_owned(), setting.read(settings).into())).collect()
        };
        let mut stored = Self {
            analysis: named(of_analysis()),
            methods: BTreeMap::new(),
            views: named(settings::of_views()),
        };
        for method in METHODS {
            let options =
                method.options(&settings.spec.options).into_iter().filter(|(about, ..)| is_stored(about));
            let options = options.map(|(about, words, _)| (about.name.to_owned(), words.into())).collect();
            stored.methods.insert(method.info().id.to_owned(), options);
        }
        stored
    }

    /// A setting that this version lacks is refused if it could change a result, and passed over if it is of a view.
    pub fn restore(mut self) -> Result<Settings, SettingError> {
        for &(method, name, former) in FORMERLY {
            let named =
                method.map_or(&mut self.analysis, |id| self.methods.entry(id.to_owned()).or_default());
            named.entry(name.to_owned()).or_insert_with(|| word(former).into());
        }
        let mut settings = Settings::default();
        for setting in of_analysis() {
            if let Some(words) = self.analysis.remove(setting.about.name) {
                setting.write(&mut settings, words.as_slice())?;
            }
        }
        if let Some(unknown) = self.analysis.into_keys().next() {
            return Err(SettingError::Unknown(unknown));
        }
        // The options of a method that this version lacks cannot matter, or the choice of method would have failed.
        for (method, options) in
            self.methods.iter().filter_map(|(id, options)| Some((methods::named(id)?, options)))
        {
            for (name, words) in options {
                method.set(&mut settings.spec.options, name, words.as_slice())?;
            }
        }
        for setting in settings::of_views() {
            if let Some(words) = self.views.get(setting.about.name) {
                setting.write(&mut settings, words.as_slice()).ok();
            }
        }
        Ok(settings)
    }
}

#[derive(Serialize, Deserialize)]
struct Link {
    format: u32,
    #[serde(flatten)]
    settings: StoredSettings,
}

/// The settings less every name and label from the user's files, and less whatever needs one.
fn without_names(settings: &Settings) -> StoredSettings {
    let mut settings = settings.clone();
    settings.spec.preparation.scale.take_if(|scale| scale.needs_a_name());
    StoredSettings::of(&settings, |about| !about.names_data)
}

/// The text that a link carries. It holds what decides the results, and nothing from the user's files.
pub fn link_text(settings: &Settings) -> String {
    let link =
        Link { format: FORMAT, settings: StoredSettings { views: Named::new(), ..without_names(settings) } };
    serde_json::to_string(&link).unwrap_or_default()
}

/// Reads the text of a link of any format. Returns None if it is mangled.
pub fn settings_of_link(text: &str) -> Option<Settings> {
    let stored = match serde_json::from_str::<Link>(text) {
        Ok(link) => Some(link.settings).filter(|_| link.format <= FORMAT)?,
        Err(_) => serde_json::from_str::<format_1::Spec>(text).ok()?.migrated(None),
    };
    without_names(&stored.restore().ok()?).restore().ok()
}
