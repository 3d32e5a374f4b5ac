//! All that the user has chosen, as one value, and the names that each choice has outside the code.
//!
//! The command's options, the printed command, links, the saved file and the page's simple controls are all made
//! from the lists in this folder and from each method's own. To add a setting, give it a field and an entry.

mod analysis;
mod command;
mod controls;
mod depth;
mod views;

use serde::{Deserialize, Serialize};

pub use self::analysis::{Section, of_analysis};
pub use self::command::command;
pub use self::controls::{Control, Offer};
pub use self::views::of_views;
use crate::analysis::Spec;
use crate::design::Refusal;
use crate::methods::METHODS;
use crate::prepare::{Preparation, Rarefy, Scale};
use crate::present::Views;
use crate::setting::{Setting, SettingError, word};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Settings {
    /// What decides the results.
    pub spec: Spec,
    /// What the user is looking at.
    pub views: Views,
}

/// Every setting but the methods' own, in the order in which they are applied.
pub fn all() -> impl Iterator<Item = Setting<Settings>> {
    of_analysis().into_iter().flat_map(|(_, settings)| settings).chain(of_views())
}

impl Settings {
    /// Changes one setting by its name. A setting of the chosen method's own goes before any other of that name.
    ///
    /// # Errors
    /// Fails if there is no such setting, or it cannot take these words.
    pub fn set(&mut self, name: &str, words: &[String]) -> Result<(), SettingError> {
        match self.spec.method().set(&mut self.spec.options, name, words) {
            Err(unknown @ SettingError::Unknown(_)) => {
                all().find(|setting| setting.about.name == name).ok_or(unknown)?.write(self, words)
            }
            outcome => outcome,
        }
    }
}

impl Spec {
    /// Takes the filter, the scale and the methods' options of the HLE-CI paper. The design and the level stay.
    ///
    /// # Panics
    /// Panics if a method names a paper's option that it does not have.
    #[must_use]
    pub fn with_paper_settings(mut self) -> Self {
        self.preparation = Preparation {
            keep_host: true,
            rank: None,
            joint_ranks: true,
            min_reads: Some(0),
            rarefy: Rarefy::None,
            min_prevalence: 0.5,
            drop_unclassified: true,
            scale: Some(Scale::Tss),
            ..self.preparation
        };
        for method in METHODS {
            for (name, value) in method.info().paper_options {
                method.set(&mut self.options, name, &word(value)).expect("a method has its own options");
            }
        }
        self
    }

    /// Checks that each setting could have been set to what it is.
    ///
    /// # Errors
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Refusal> {
        let settings = Settings { spec: self.clone(), views: Views::default() };
        let check =
            |setting: Setting<Settings>| setting.write(&mut settings.clone(), &setting.read(&settings));
        all().try_for_each(check).map_err(|error| Refusal::OutOfRange(error.to_string()))
    }
}
