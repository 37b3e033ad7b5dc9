//! What is on show as text: a link, or a file of JSON, HTML, Markdown or Python. `work` and `notes` are those of [`Included`].

use wasm_bindgen::prelude::*;

use super::figure::Figure;
use super::refusal;
use crate::app::Included;
use crate::scene::check_file_size;

/// Refuses a file that the page could not open again.
pub(super) fn checked(file: String) -> Result<String, JsValue> {
    let words =
        "This lecture is too large to be opened again from one file. Divide it, or back it up under Yours.";
    check_file_size(file.len()).map(|()| file).map_err(|_| refusal(words))
}

#[wasm_bindgen]
impl Figure {
    pub fn link(&self, work: bool, notes: bool) -> Result<String, JsValue> {
        let shared = self.app.state().shared(Included { work, notes });
        shared.link_refusal().map_or_else(|| Ok(shared.link()), |words| Err(refusal(words)))
    }

    pub fn json(&self, work: bool, notes: bool) -> Result<String, JsValue> {
        checked(self.app.state().shared(Included { work, notes }).to_json())
    }

    pub fn page(&self, template: &str, work: bool, notes: bool) -> Result<String, JsValue> {
        let shared = self.app.state().shared(Included { work, notes });
        checked(shared.to_json()).map(|_| shared.page(template))
    }

    pub fn markdown(&self) -> Result<String, JsValue> {
        let none = "Markdown needs a lecture. Add this scene as a step to start one.";
        checked(self.app.state().markdown().ok_or_else(|| refusal(none))?)
    }

    pub fn python(&self) -> Result<String, JsValue> {
        self.app.state().python().map_err(refusal)
    }
}
