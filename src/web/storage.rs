//! The browser's `localStorage`.

use crate::app::{Storage, StorageFull};

/// `None` in a sandbox, where even asking for it throws.
pub fn local_storage() -> Option<Box<dyn Storage>> {
    Some(Box::new(web_sys::window()?.local_storage().ok()??))
}

impl Storage for web_sys::Storage {
    fn get(&self, key: &str) -> Option<String> {
        self.get_item(key).ok()?
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), StorageFull> {
        self.set_item(key, value).map_err(|_| StorageFull)
    }

    fn remove(&mut self, key: &str) {
        _ = self.remove_item(key);
    }

    fn keys(&self) -> Vec<String> {
        (0..self.length().unwrap_or(0)).filter_map(|index| self.key(index).ok()?).collect()
    }

    fn now(&self) -> u64 {
        js_sys::Date::now() as u64
    }
}
