//! Users' files on their way in. The browser has already decoded them to text or pixels.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::figure::Figure;
use super::{refusal, to_json};
use crate::app::Source;
use crate::app::action::{CarriedAction, ImportAction, TableAction, WritingAction};
use crate::scene::{self, Image, check_file_size, import};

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
    check_file_size(bytes as usize).map_err(refusal)
}

/// The checksum that a zip keeps of each of its files.
#[wasm_bindgen]
pub fn crc32(bytes: &[u8]) -> u32 {
    crc32fast::hash(bytes)
}

/// Whether text that starts so is a scene or a link, rather than a table.
#[wasm_bindgen(js_name = isScene)]
pub fn is_scene(start: &str) -> bool {
    scene::is_scene(start)
}

/// Whether text that starts so is a lecture in Markdown. `is_named` says whether its file is called Markdown.
#[wasm_bindgen(js_name = isMarkdownLecture)]
pub fn is_markdown_lecture(start: &str, is_named: bool) -> bool {
    scene::is_markdown_lecture(start, is_named)
}

#[wasm_bindgen(js_name = markdownToJson)]
pub fn markdown_to_json(markdown: &str) -> Result<String, JsValue> {
    scene::markdown_to_json(markdown).map_err(refusal)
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
        self.try_apply(source(by_person), ImportAction::Picture(picture))?;
        if by_person { self.try_apply(Source::Person, CarriedAction::OfferPicture) } else { Ok(()) }
    }

    /// Puts a data URL in the text of the step being written, after the line of the cursor at `at`.
    #[wasm_bindgen(js_name = addPictureToText)]
    pub fn add_picture_to_text(&mut self, data: String, words: String, at: usize) -> Result<(), JsValue> {
        self.try_apply(Source::Person, WritingAction::AddPicture { data, words, at })
    }

    #[wasm_bindgen(js_name = printPicture)]
    pub fn print_picture(&mut self, rgba: &[u8], width: usize) -> Result<(), JsValue> {
        self.try_apply(Source::Person, CarriedAction::Print(Image::new(rgba, width).map_err(refusal)?))
    }

    #[wasm_bindgen(js_name = importText)]
    pub fn import_text(
        &mut self,
        text: String,
        rgba: &[u8],
        width: usize,
        keeps_target: bool,
    ) -> Result<(), JsValue> {
        let picture = import::Picture::new(rgba, width).map_err(refusal)?;
        let action = if keeps_target { ImportAction::MoreText } else { ImportAction::Text };
        self.try_apply(Source::Person, action(text, picture))
    }
}
