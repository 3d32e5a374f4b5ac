//! Saving an analysis, and what comes with one that was opened.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::results::Results;
use super::workspace::{PackedPlan, SlicedFile, Workspace, source};
use super::{Fallible, pack, unpack};
use crate::analysis::Spec;
use crate::exhibit::Exhibit;
use crate::export::{self, Names};
use crate::formats::Choices;
use crate::saved::{self, Coded, Contents, Disclosure, InputFile, Level, Manifest};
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
            exhibit: manifest.spec.is_none().then(|| results.exhibit()),
        };
        Ok(self.saved.as_ref().map(|saved| opened(saved).into_ts()).transpose()?)
    }

    #[wasm_bindgen(js_name = savedResults)]
    pub fn saved_results(&self) -> Fallible<Option<Vec<u8>>> {
        self.saved.as_ref().map(|(_, results)| pack(results)).transpose()
    }

    pub fn disclosures(&self, spec: Ts<Spec>, sharing: Ts<Sharing>) -> Fallible<Ts<Disclosure>> {
        let Sharing { level, ticked, notes } = sharing.to_rust()?;
        Ok(Disclosure::new(self.study()?, &spec.to_rust()?, level, &ticked, &notes)?.into_ts()?)
    }

    /// The coded copy of the analysis, ready to be planned and run like any other.
    pub fn coded(&self, spec: Ts<Spec>, ticked: Vec<String>) -> Fallible<CodedWorkspace> {
        let coded = Coded::new(self.study()?, &spec.to_rust()?, &ticked)?;
        Ok(CodedWorkspace {
            spec: coded.spec,
            workspace: Self { study: Some(coded.study), ..Self::default() },
        })
    }

    /// `results` is from [`Results::to_save`]: of the coded copy, unless everything is saved.
    pub fn save(&self, spec: Ts<Spec>, results: &[u8], sharing: Ts<Sharing>) -> Fallible<Vec<u8>> {
        let Sharing { level, ticked, notes } = sharing.to_rust()?;
        let study = self.study()?;
        let spec = &spec.to_rust()?;
        let results = &unpack(results)?;
        Ok(match level {
            Level::Coded => Coded::new(study, spec, &ticked)?.save(results, &notes)?,
            Level::Results => Coded::new(study, spec, &ticked)?.save_results_only(results, &notes)?,
            Level::Everything => {
                let inputs = match &self.saved {
                    Some((manifest, _)) => manifest.inputs.clone(),
                    None => self.sources.iter().map(InputFile::of).collect(),
                };
                Contents { study, spec, results, notes: &notes, inputs }.save()?
            }
        })
    }
}

/// A coded study with its settings.
#[wasm_bindgen]
pub struct CodedWorkspace {
    workspace: Workspace,
    spec: Spec,
}

#[wasm_bindgen]
impl CodedWorkspace {
    pub fn spec(&self) -> Fallible<Ts<Spec>> {
        Ok(self.spec.clone().into_ts()?)
    }

    pub fn plan(&self) -> Fallible<PackedPlan> {
        self.workspace.plan(self.spec()?)
    }
}

#[wasm_bindgen]
impl Results {
    #[wasm_bindgen(js_name = toSave)]
    pub fn to_save(&self) -> Fallible<Vec<u8>> {
        pack(&saved::Results::of(&self.analysis))
    }

    /// A warning, unless these results were found to equal the saved ones.
    #[wasm_bindgen(js_name = compareWith)]
    pub fn compare_with(&self, saved: &[u8]) -> Fallible<Ts<Note>> {
        Ok(unpack::<saved::Results>(saved)?.compare_with(&self.analysis).into_ts()?)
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
