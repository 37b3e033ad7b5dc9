//! What the browser keeps for a person: records, each with a key, a short header and a body of JSON.
//!
//! Nothing here removes a record that a person made, unless they have confirmed it. A deleted record is only marked,
//! and one that would be overwritten unseen is copied first.

mod autosave;
mod backup;
mod key;
mod legacy;
mod listing;
mod memory;

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use autosave::{Autosave, Cause};
pub use backup::BACKUP_HEADING;
pub use key::{Host, HostKind, Key, Kind};
pub use listing::Listed;
pub use memory::MemoryStorage;

use crate::flow::is_default;
use crate::scene::{VERSION, digest};

/// The browser's storage, or a stand-in for it. It answers at once, from memory, and writes in the background.
pub trait Storage {
    fn header(&self, key: &str) -> Option<String>;

    fn body(&self, key: &str) -> Option<String>;

    /// The keys that start so, in any order.
    fn keys(&self, start: &str) -> Vec<String>;

    fn set(&self, key: &str, header: &str, body: &str);

    fn remove(&self, key: &str);

    /// Why writing has failed, and the keys of the records that would be lost with the page.
    fn fault(&self) -> Option<(Fault, Vec<String>)>;

    /// The time in milliseconds since 1970.
    fn now(&self) -> u64;

    /// A time as the person's own calendar and clock would give it.
    fn date(&self, time: u64) -> String;

    fn random(&self) -> u64;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Full,
    Forbidden,
}

/// What is known of a record without reading its body. Times are those of [`Storage::now`], and 0 is never.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub title: String,
    /// The version of the body's format.
    pub version: u32,
    /// When it was last written, for any reason.
    pub saved: u64,
    /// When a person last changed it. A record that has only been looked at holds no work.
    pub edited: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub deleted: u64,
    /// Whether it was made in this browser, so that it may exist nowhere else. Lectures and the short track's target say so.
    #[serde(skip_serializing_if = "is_default")]
    pub authored: bool,
    /// For a lecture, the date of the last edition that came from elsewhere, which any edits made here are based on.
    #[serde(skip_serializing_if = "is_default")]
    pub received: u64,
    /// For a lecture, the digest of the address that it came from. For a deleted scene, the key that it had.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
}

impl Header {
    /// The header of something that a person has made at this time.
    pub fn new(title: &str, edited: u64) -> Self {
        Self { title: title.into(), version: VERSION, edited, ..Self::default() }
    }
}

/// The records of a [`Storage`], by their types.
pub struct Store {
    storage: Rc<dyn Storage>,
    /// The list is shown with every readout, and is made again only after a write.
    listing: RefCell<Option<Rc<[Listed]>>>,
}

impl Store {
    pub fn new(storage: Rc<dyn Storage>) -> Self {
        Self { storage, listing: RefCell::default() }
    }

    pub fn header(&self, key: &Key) -> Option<Header> {
        Some(serde_json::from_str(&self.storage.header(key)?).unwrap_or_default())
    }

    pub fn body(&self, key: &Key) -> Option<String> {
        self.storage.body(key)
    }

    /// The keys under a folder, in order.
    pub fn keys(&self, folder: &str) -> Vec<Key> {
        let keys = self.storage.keys(folder).into_iter().filter_map(Key::parse);
        std::collections::BTreeSet::from_iter(keys).into_iter().collect()
    }

    /// Writes a record, and gives its header with the time of writing.
    pub fn set(&self, key: &Key, header: Header, body: &str) -> Header {
        let header = Header { saved: self.after(self.header(key).map_or(0, |old| old.saved)), ..header };
        self.storage.set(key, &serde_json::json!(header).to_string(), body);
        self.forget_listing();
        header
    }

    pub fn remove(&self, key: &Key) {
        self.storage.remove(key);
        self.forget_listing();
    }

    pub fn remove_all(&self, folder: &str) {
        self.keys(folder).iter().for_each(|key| self.remove(key));
    }

    /// Copies a record that is about to be overwritten, if it holds anything that a person made.
    pub fn set_aside(&self, key: &Key) {
        if let Some((header, body)) = self.header(key).zip(self.body(key)) {
            self.add_copy(key, header, &body);
        }
    }

    /// Keeps another version of a record under a key of its own. Work on a step becomes a scene.
    pub fn add_copy(&self, original: &Key, header: Header, body: &str) {
        let key_named = match original.kind() {
            _ if header.edited == 0 || body == Autosave::CLEARED => return,
            Kind::Lecture => Key::lecture,
            Kind::Work | Kind::Scene => Key::scene,
            Kind::HandIn | Kind::Note => return,
        };
        // The key comes from the body, so that one version is kept once. A copy that has since been edited keeps its key.
        let mut key = key_named(&digest(body));
        while self.body(&key).is_some_and(|kept| kept != body) {
            key = key_named(&digest(&key));
        }
        let title = format!("{} (earlier version)", header.title);
        self.set(&key, Header { title, source: String::new(), ..header }, body);
    }

    /// Takes in a record from elsewhere. Of two that differ, the one edited last keeps the key, and both are kept.
    fn merge(&self, key: &Key, header: Header, body: &str) {
        let Some(kept) = self.header(key) else { return drop(self.set(key, header, body)) };
        let is_same = header.edited == kept.edited || self.body(key).is_none_or(|kept| kept == body);
        if is_same {
            if header.deleted == 0 && kept.deleted > 0 {
                self.undelete(key);
            }
        } else if header.edited > kept.edited {
            self.set_aside(key);
            self.set(key, header, body);
        } else {
            self.add_copy(key, header, body);
        }
    }

    /// Why a person's work is not safe, if any that `matters` has been made since this time and could not be written.
    pub fn fault(&self, since: u64, matters: impl Fn(&Key) -> bool) -> Option<Fault> {
        let (fault, unsaved) = self.storage.fault()?;
        let is_at_risk =
            |key: Key| matters(&key) && self.header(&key).is_some_and(|header| header.edited > since);
        unsaved.into_iter().filter_map(Key::parse).any(is_at_risk).then_some(fault)
    }

    /// The present time, or one just after `time` if the clock has not passed it.
    pub fn after(&self, time: u64) -> u64 {
        self.storage.now().max(time.saturating_add(1))
    }

    pub fn now(&self) -> u64 {
        self.storage.now()
    }

    pub fn date(&self, time: u64) -> String {
        self.storage.date(time)
    }

    /// An id for a new lecture or step.
    pub fn new_id(&self) -> String {
        format!("{:012x}", self.storage.random() % (1 << 48))
    }
}
