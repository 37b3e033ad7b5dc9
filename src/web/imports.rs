//! Users' files on their way in. The browser has already decoded them to text or pixels.

use wasm_bindgen::prelude::*;

use super::figure::Figure;
use super::refusal;
use super::to_json;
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

#[wasm_bindgen]
impl Figure {
    /// Like `load`, but it can be undone.
    pub fn open(&mut self, text: &str) -> Result<(), JsValue> {
        self.app.open(crate::exhibit::open(text).map_err(refusal)?);
        Ok(())
    }

    /// Empties the reader, and gives the table's counts as JSON.
    #[wasm_bindgen(js_name = importTable)]
    pub fn import_table(&mut self, reader: &mut TableReader) -> Result<String, JsValue> {
        let table = std::mem::take(&mut reader.0).finish().map_err(refusal)?;
        Ok(to_json(&self.app.import_table(table).map_err(refusal)?))
    }

    #[wasm_bindgen(js_name = importPicture)]
    pub fn import_picture(&mut self, rgba: &[u8], width: usize) -> Result<(), JsValue> {
        self.app.import_picture(rgba, width).map_err(refusal)
    }

    #[wasm_bindgen(js_name = importText)]
    pub fn import_text(&mut self, text: &str, rgba: &[u8], width: usize) -> Result<(), JsValue> {
        self.app.import_text(text, rgba, width).map_err(refusal)
    }
}
