//! Saving an analysis, and what comes with one that was opened.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::results::Results;
use super::workspace::{SlicedFile, Workspace, source};
use super::{Fallible, pack, unpack};
use crate::analysis::Spec;
use crate::exhibit::Exhibit;
use crate::export::{self, Names};
use crate::formats::Choices;
use crate::saved::{self, Contents, InputFile, Level, Manifest};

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
            exhibit: manifest.spec.is_none().then(|| results.exhibit()),
        };
        Ok(self.saved.as_ref().map(|saved| opened(saved).into_ts()).transpose()?)
    }

    #[wasm_bindgen(js_name = savedResults)]
    pub fn saved_results(&self) -> Fallible<Option<Vec<u8>>> {
        self.saved.as_ref().map(|(_, results)| pack(results)).transpose()
    }

    pub fn disclosures(&self, spec: Ts<Spec>, level: Ts<Level>, has_notes: bool) -> Fallible<Vec<String>> {
        Ok(saved::disclosures(self.study()?, &spec.to_rust()?, level.to_rust()?, has_notes))
    }

    /// `results` is from [`Results::to_save`].
    pub fn save(&self, spec: Ts<Spec>, results: &[u8], notes: &str, level: Ts<Level>) -> Fallible<Vec<u8>> {
        let level = level.to_rust()?;
        let inputs = match &self.saved {
            Some((manifest, _)) => manifest.inputs.clone(),
            None => self.sources.iter().filter(|_| level == Level::Everything).map(InputFile::of).collect(),
        };
        Ok(Contents {
            study: self.study()?,
            spec: &spec.to_rust()?,
            results: &unpack(results)?,
            notes,
            inputs,
        }
        .save(level)?)
    }
}

#[wasm_bindgen]
impl Results {
    #[wasm_bindgen(js_name = toSave)]
    pub fn to_save(&self) -> Fallible<Vec<u8>> {
        pack(&saved::Results::of(&self.analysis))
    }

    #[wasm_bindgen(js_name = differenceFrom)]
    pub fn difference_from(&self, saved: &[u8]) -> Fallible<Option<String>> {
        Ok(unpack::<saved::Results>(saved)?.difference(&self.analysis))
    }

    pub fn methods(&self) -> String {
        export::methods(&self.analysis)
    }
}

#[wasm_bindgen(js_name = savedTsv)]
pub fn saved_tsv(saved: &[u8]) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    unpack::<saved::Results>(saved)?.sheet().write_tsv(Names::SafeInSpreadsheets, &mut bytes)?;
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

#[wasm_bindgen(js_name = commandFor)]
pub fn command_for(
    files: Vec<String>,
    choices: Ts<Choices>,
    spec: Ts<Spec>,
    is_saved: bool,
) -> Fallible<String> {
    Ok(export::command(&files, &choices.to_rust()?, &spec.to_rust()?, is_saved))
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
