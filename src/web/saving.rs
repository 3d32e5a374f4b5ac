//! Saving an analysis, and what comes with one that was opened.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Fallible;
use super::jobs::PackedPlan;
use super::results::Results;
use super::workspace::{SlicedFile, Workspace, source};
use crate::driver::{self, Plan, Request, Started};
use crate::packing::{pack, unpack};
use crate::present::exhibits::Exhibit;
use crate::present::tables::Names;
use crate::saved::{self, Coded, Contents, Disclosure, InputFile, Level, Manifest};
use crate::settings::Settings;
use crate::study::Note;

/// What the user chose to put in a file.
#[derive(Deserialize, Tsify)]
pub struct Sharing {
    level: Level,
    /// The columns whose real values may leave.
    ticked: Vec<String>,
    notes: String,
}

#[derive(Serialize, Tsify)]
pub struct Opened {
    manifest: Manifest,
    /// The saved results, if there are no data.
    exhibit: Option<Exhibit>,
}

#[wasm_bindgen]
impl Workspace {
    /// None unless the file was a saved analysis.
    pub fn opened(&self) -> Fallible<Option<Ts<Opened>>> {
        let opened = |(manifest, results): &(Manifest, saved::Results)| Opened {
            manifest: manifest.clone(),
            exhibit: manifest.settings.is_none().then(|| results.exhibit()),
        };
        Ok(self.saved.as_ref().map(|saved| opened(saved).into_ts()).transpose()?)
    }

    #[wasm_bindgen(js_name = savedResults)]
    pub fn saved_results(&self) -> Option<Vec<u8>> {
        self.saved.as_ref().map(|(_, results)| pack(results))
    }

    pub fn disclosures(&self, settings: Ts<Settings>, sharing: Ts<Sharing>) -> Fallible<Ts<Disclosure>> {
        let Sharing { level, ticked, notes } = sharing.to_rust()?;
        Ok(Disclosure::new(self.study()?, &settings.to_rust()?, level, &ticked, &notes)?.into_ts()?)
    }

    /// Plans the analysis of the coded copy.
    #[wasm_bindgen(js_name = analyzeCoded)]
    pub fn analyze_coded(&self, settings: Ts<Settings>, ticked: Vec<String>) -> Fallible<PackedPlan> {
        let coded = Coded::new(self.study()?, &settings.to_rust()?, &ticked)?;
        PackedPlan::new(Started::Planned(Plan::of_analysis(&coded.study, &coded.settings.spec)?))
    }

    /// As [`Self::start`], for the coded copy.
    #[wasm_bindgen(js_name = startCoded)]
    pub fn start_coded(
        &self,
        settings: Ts<Settings>,
        ticked: Vec<String>,
        request: Ts<Request>,
    ) -> Fallible<PackedPlan> {
        let coded = Coded::new(self.study()?, &settings.to_rust()?, &ticked)?;
        PackedPlan::new(driver::start(&coded.study, &coded.settings.spec, request.to_rust()?)?)
    }

    /// `results` is from [`Results::to_save`]: of the coded copy, unless everything is saved.
    pub fn save(&self, settings: Ts<Settings>, results: &[u8], sharing: Ts<Sharing>) -> Fallible<Vec<u8>> {
        let Sharing { level, ticked, notes } = sharing.to_rust()?;
        let study = self.study()?;
        let settings = &settings.to_rust()?;
        let results = &unpack(results);
        Ok(match level {
            Level::Coded => Coded::new(study, settings, &ticked)?.save(results, &notes)?,
            Level::Results => Coded::new(study, settings, &ticked)?.save_results_only(results, &notes)?,
            Level::Everything => {
                let inputs = match &self.saved {
                    Some((manifest, _)) => manifest.inputs.clone(),
                    None => self.sources.iter().map(InputFile::of).collect(),
                };
                Contents { study, settings, results, notes: &notes, inputs }.save()?
            }
        })
    }
}

#[wasm_bindgen]
impl Results {
    #[wasm_bindgen(js_name = toSave)]
    pub fn to_save(&self) -> Vec<u8> {
        pack(&saved::Results::of(&self.analysis))
    }

    /// A warning, unless these results were found to equal the saved ones.
    #[wasm_bindgen(js_name = compareWith)]
    pub fn compare_with(&self, saved: &[u8]) -> Fallible<Ts<Note>> {
        Ok(unpack::<saved::Results>(saved).compare_with(&self.analysis).into_ts()?)
    }
}

#[wasm_bindgen(js_name = savedTsv)]
pub fn saved_tsv(saved: &[u8]) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    unpack::<saved::Results>(saved).sheet().write_tsv(Names::SafeInSpreadsheets, &mut bytes)?;
    Ok(bytes)
}

#[wasm_bindgen(js_name = isSaved)]
pub fn is_saved(file: SlicedFile) -> bool {
    saved::is_saved(&source(file))
}

/// A saved file's archive, which may be encrypted.
#[wasm_bindgen(js_name = payloadOf)]
pub fn payload_of(file: SlicedFile) -> Fallible<Vec<u8>> {
    let source = source(file);
    saved::payload(&source).map_err(|error| JsError::new(&format!("{}: {error}", source.name())))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Archive(saved::Archive);

#[wasm_bindgen]
impl Archive {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Fallible<()> {
        Ok(self.0.add(name, bytes)?)
    }

    pub fn finish(self) -> Fallible<Vec<u8>> {
        Ok(self.0.finish()?)
    }
}
