//! The only module that knows the browser. It paints canvases and fills in the panels; the shell in
//! `www` listens for events and passes them here as plain data.

mod canvas;
mod documents;
mod exports;
mod figure;
mod gallery;
mod imports;
mod lectures;
mod panels;
mod shell;
mod storage;
mod surfaces;
mod worker;

use wasm_bindgen::prelude::*;

/// Has `tell` called with the message of a panic. The module is unusable afterwards.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(tell: js_sys::Function) {
    thread_local!(static TELL: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
    TELL.with(|cell| _ = cell.set(tell));
    std::panic::set_hook(Box::new(|panic| {
        TELL.with(|cell| _ = cell.get().map(|tell| tell.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
}

fn refusal(words: impl ToString) -> JsValue {
    JsError::new(&words.to_string()).into()
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises")
}
