//! Users' files on their way in. The browser has already decoded them to text or pixels.

use wasm_bindgen::prelude::*;

use super::figure::Figure;
use super::{refusal, to_json};
use crate::app::action::ImportAction;
use crate::app::{ImportedFile, Source};
use crate::scene::{check_size, import};

#[wasm_bindgen]
#[derive(Default)]
pub struct TableReader(import::TableReader);

#[wasm_bindgen]
impl TableReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn counting() -> Self {
        Self(import::TableReader::counting())
    }

    pub fn feed(&mut self, text: &str) -> Result<(), JsValue> {
        self.0.feed(text).map_err(refusal)
    }
}

/// Refuses a scene by its size, before it is read or copied into wasm.
#[wasm_bindgen(js_name = checkSceneSize)]
pub fn check_scene_size(bytes: f64) -> Result<(), JsValue> {
    check_size(bytes as usize).map_err(refusal)
}

/// An import by `importData` is a program's, and is not autosaved.
fn source(by_person: bool) -> Source {
    if by_person { Source::Person } else { Source::Program }
}

#[wasm_bindgen]
impl Figure {
    /// Empties the reader, and gives the table's counts as JSON.
    #[wasm_bindgen(js_name = importTable)]
    pub fn import_table(&mut self, reader: &mut TableReader, by_person: bool) -> Result<String, JsValue> {
        let table = std::mem::take(&mut reader.0).finish().map_err(refusal)?;
        self.try_apply(source(by_person), ImportAction::File(ImportedFile::table(table)))?;
        Ok(to_json(&self.app.state().document.import().map(|(import, _)| &import.counts)))
    }

    #[wasm_bindgen(js_name = importPicture)]
    pub fn import_picture(&mut self, rgba: &[u8], width: usize, by_person: bool) -> Result<(), JsValue> {
        self.try_apply(
            source(by_person),
            ImportAction::File(ImportedFile::picture(rgba, width).map_err(refusal)?),
        )
    }

    #[wasm_bindgen(js_name = importText)]
    pub fn import_text(&mut self, text: String, rgba: &[u8], width: usize) -> Result<(), JsValue> {
        let picture = import::Picture::new(rgba, width).map_err(refusal)?;
        self.try_apply(Source::Person, ImportAction::Text(text, picture))
    }
}
