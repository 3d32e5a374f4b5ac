//! Any method behind one object, whatever the types of its options, steps and outputs.
//!
//! Options are kept as the words of their settings. Steps and outputs are packed as bytes, which they must be in
//! any case to cross between the page's workers.

use serde::{Deserialize, Serialize};

use super::{Account, ChanceTally, Criteria, Findings, Method, MethodInfo, Task};
use crate::design::Refusal;
use crate::packing::{pack, unpack};
use crate::prepare::{Dataset, Needs, PreparedContrast, Values};
use crate::setting::{About, SettingError};

/// The options that differ from their defaults, for all methods, so that a change of method loses none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodOptions(Vec<ChangedOption>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ChangedOption {
    method: String,
    name: String,
    words: Vec<String>,
}

impl MethodOptions {
    fn of<M: Method>(&self) -> M::Options {
        let mut options = M::Options::default();
        for setting in M::settings() {
            let is_own =
                |changed: &&ChangedOption| changed.method == M::INFO.id && changed.name == setting.about.name;
            if let Some(changed) = self.0.iter().find(is_own) {
                setting.write(&mut options, &changed.words).expect("an option was checked when it was set");
            }
        }
        options
    }

    fn replace<M: Method>(&mut self, options: &M::Options) {
        self.0.retain(|changed| changed.method != M::INFO.id);
        for setting in M::settings() {
            let words = setting.read(options);
            if words != setting.read(&M::Options::default()) {
                self.0.push(ChangedOption {
                    method: M::INFO.id.to_owned(),
                    name: setting.about.name.to_owned(),
                    words,
                });
            }
        }
        self.0.sort();
    }
}

/// The functions of [`Method`], for a method that is chosen while the program runs.
pub trait AnyMethod: Sync {
    fn info(&self) -> &'static MethodInfo;

    /// Each of its options, with its words and whether it has an effect.
    fn options(&self, options: &MethodOptions) -> Vec<(About, Vec<String>, bool)>;

    /// # Errors
    /// Fails if the method has no such option, or the option cannot take these words.
    fn set(&self, options: &mut MethodOptions, name: &str, words: &[String]) -> Result<(), SettingError>;

    fn needs(&self, options: &MethodOptions) -> Needs;

    fn rule_label(&self, options: &MethodOptions) -> Option<String>;

    /// # Errors
    /// Fails as [`Method::plan`] does.
    fn plan(
        &self,
        data: &Dataset,
        options: &MethodOptions,
        criteria: Criteria,
    ) -> Result<Vec<Task<Vec<u8>>>, Refusal>;

    fn run(&self, step: &[u8], values: &Values, progress: &dyn Fn(f64)) -> Vec<u8>;

    fn count_by_chance(&self, step: &[u8], values: &Values) -> Vec<ChanceTally>;

    fn conclude(
        &self,
        contrasts: &[PreparedContrast],
        outputs: &[&[u8]],
        options: &MethodOptions,
        criteria: Criteria,
    ) -> Vec<(Findings, Account)>;
}

impl<M: Method> AnyMethod for M {
    fn info(&self) -> &'static MethodInfo {
        M::INFO
    }

    fn options(&self, options: &MethodOptions) -> Vec<(About, Vec<String>, bool)> {
        let own = options.of::<M>();
        let settings = M::settings();
        settings
            .iter()
            .map(|setting| (setting.about.clone(), setting.read(&own), setting.matters_in(&own)))
            .collect()
    }

    fn set(&self, options: &mut MethodOptions, name: &str, words: &[String]) -> Result<(), SettingError> {
        let setting = M::settings().into_iter().find(|setting| setting.about.name == name);
        let mut own = options.of::<M>();
        setting.ok_or_else(|| SettingError::Unknown(name.to_owned()))?.write(&mut own, words)?;
        options.replace::<M>(&own);
        Ok(())
    }

    fn needs(&self, options: &MethodOptions) -> Needs {
        M::needs(&options.of::<M>())
    }

    fn rule_label(&self, options: &MethodOptions) -> Option<String> {
        M::rule_label(&options.of::<M>())
    }

    fn plan(
        &self,
        data: &Dataset,
        options: &MethodOptions,
        criteria: Criteria,
    ) -> Result<Vec<Task<Vec<u8>>>, Refusal> {
        let packed = |Task { values, step, counts_chance }| Task { values, step: pack(&step), counts_chance };
        Ok(M::plan(data, &options.of::<M>(), criteria)?.into_iter().map(packed).collect())
    }

    fn run(&self, step: &[u8], values: &Values, progress: &dyn Fn(f64)) -> Vec<u8> {
        pack(&M::run(&unpack(step), values, progress))
    }

    fn count_by_chance(&self, step: &[u8], values: &Values) -> Vec<ChanceTally> {
        M::count_by_chance(&unpack(step), values)
    }

    fn conclude(
        &self,
        contrasts: &[PreparedContrast],
        outputs: &[&[u8]],
        options: &MethodOptions,
        criteria: Criteria,
    ) -> Vec<(Findings, Account)> {
        let outputs = outputs.iter().map(|output| unpack(output)).collect();
        M::conclude(contrasts, outputs, &options.of::<M>(), criteria)
    }
}
