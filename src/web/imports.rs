//! Users' files on their way in. The browser has already decoded them to text or pixels.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::figure::Figure;
use super::{refusal, to_json};
use crate::app::Source;
use crate::app::action::{ImportAction, TableAction};
use crate::scene::{self, check_size, import};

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

/// Whether text that starts so is a scene or a link, rather than a table.
#[wasm_bindgen(js_name = isScene)]
pub fn is_scene(start: &str) -> bool {
    scene::is_scene(start)
}

/// An import by `importData` is a program's, and is not autosaved.
fn source(by_person: bool) -> Source {
    if by_person { Source::Person } else { Source::Program }
}

#[wasm_bindgen]
impl Figure {
    /// Empties the reader. Gives, as JSON, the table's `counts` or else the `problem` for which it waits in the view.
    #[wasm_bindgen(js_name = importTable)]
    pub fn import_table(&mut self, reader: &mut TableReader, by_person: bool) -> Result<String, JsValue> {
        let table = std::mem::take(&mut reader.0).finish().map_err(refusal)?;
        self.try_apply(source(by_person), TableAction::Import(table.into()))?;
        if by_person {
            self.try_apply(Source::Person, TableAction::ShowTable)?;
        }
        let state = self.app.state();
        Ok(to_json(&match state.table_view.draft() {
            Some(draft) => json!({ "problem": draft.problem() }),
            None => json!({ "counts": state.document.import().map(|(import, _)| &import.counts) }),
        }))
    }

    #[wasm_bindgen(js_name = importPicture)]
    pub fn import_picture(&mut self, rgba: &[u8], width: usize, by_person: bool) -> Result<(), JsValue> {
        let picture = import::Picture::new(rgba, width).map_err(refusal)?;
        self.try_apply(source(by_person), ImportAction::Picture(picture))
    }

    #[wasm_bindgen(js_name = importText)]
    pub fn import_text(
        &mut self,
        text: String,
        rgba: &[u8],
        width: usize,
        keeps_preset: bool,
    ) -> Result<(), JsValue> {
        let picture = import::Picture::new(rgba, width).map_err(refusal)?;
        let action = if keeps_preset { ImportAction::MoreText } else { ImportAction::Text };
        self.try_apply(Source::Person, action(text, picture))
    }
}
