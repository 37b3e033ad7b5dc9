//! The shell's store of records, which is www/storage/store.ts, and what goes in and out of it without a figure.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::refusal;
use crate::app::{BACKUP_HEADING, Fault, Key, Storage, Store};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type BrowserStore;

    #[wasm_bindgen(method, js_name = header)]
    fn read_header(this: &BrowserStore, key: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = body)]
    fn read_body(this: &BrowserStore, key: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = keys)]
    fn read_keys(this: &BrowserStore, start: &str) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn write(this: &BrowserStore, key: &str, header: Option<&str>, body: Option<&str>);
    #[wasm_bindgen(method, getter, js_name = fault)]
    fn fault_name(this: &BrowserStore) -> Option<String>;
    #[wasm_bindgen(method, js_name = unsavedKeys)]
    fn unsaved_keys(this: &BrowserStore) -> Vec<String>;
    #[wasm_bindgen(method, js_name = date)]
    fn local_date(this: &BrowserStore, time: f64) -> String;
}

impl Storage for BrowserStore {
    fn header(&self, key: &str) -> Option<String> {
        self.read_header(key)
    }

    fn body(&self, key: &str) -> Option<String> {
        self.read_body(key)
    }

    fn keys(&self, start: &str) -> Vec<String> {
        self.read_keys(start)
    }

    fn set(&self, key: &str, header: &str, body: &str) {
        self.write(key, Some(header), Some(body));
    }

    fn remove(&self, key: &str) {
        self.write(key, None, None);
    }

    fn fault(&self) -> Option<(Fault, Vec<String>)> {
        let fault = if self.fault_name()? == "full" { Fault::Full } else { Fault::Forbidden };
        Some((fault, self.unsaved_keys()))
    }

    fn now(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    fn date(&self, time: u64) -> String {
        self.local_date(time as f64)
    }

    fn random(&self) -> u64 {
        (js_sys::Math::random() * 2_f64.powi(53)) as u64
    }
}

#[wasm_bindgen]
pub struct Records(Store);

#[wasm_bindgen]
impl Records {
    #[wasm_bindgen(constructor)]
    pub fn new(store: BrowserStore) -> Self {
        Self(Store::new(Rc::new(store)))
    }

    /// Takes in an entry of `localStorage` that an earlier version wrote.
    pub fn migrate(&self, key: &str, value: &str) {
        self.0.migrate(key, value);
    }

    #[wasm_bindgen(js_name = backupHeading)]
    pub fn backup_heading() -> String {
        BACKUP_HEADING.into()
    }

    #[wasm_bindgen(js_name = backupLine)]
    pub fn backup_line(&self, key: String) -> Option<String> {
        self.0.backup_line(&Key::parse(key)?)
    }

    #[wasm_bindgen(js_name = restoreLine)]
    pub fn restore_line(&self, line: &str) -> Result<(), JsValue> {
        self.0.restore_line(line).map_err(refusal)
    }
}
