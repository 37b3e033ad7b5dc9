//! The decision to save. A person's work is kept under the scene that it started from.

use std::cell::RefCell;
use std::rc::Rc;

/// The browser's `localStorage`, or a stand-in for it.
pub trait Storage {
    fn get(&self, key: &str) -> Option<String>;

    fn set(&mut self, key: &str, value: &str) -> Result<(), StorageFull>;

    fn remove(&mut self, key: &str);

    fn keys(&self) -> Vec<String>;

    /// The time, in any unit, by which autosaves are told from older ones.
    fn now(&self) -> u64;
}

/// The start of every key. The host page's own keys are never touched.
const PREFIX: &str = "warpweft ";
/// The start of a stored scene, which its time follows. A reader of scenes ignores the field.
const STAMP: &str = r#"{"saved":"#;

#[derive(Debug)]
pub struct StorageFull;

#[derive(Debug, PartialEq)]
pub enum Saved {
    Simply,
    /// The oldest autosaves of other scenes were removed to make room.
    OverOlderWork,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Status {
    /// No person has changed the scene. A program that drives the figure will do so again, so nothing is kept.
    #[default]
    Untouched,
    Saved,
    /// Training has finished, or the view has changed, since the last save.
    Outdated,
    /// A person has made a change since the last save.
    Edited,
}

#[derive(Default)]
pub struct Autosave {
    /// `None` where storage is forbidden.
    storage: Option<Rc<RefCell<Box<dyn Storage>>>>,
    key: String,
    status: Status,
    /// What this figure last read or wrote. If storage holds anything else, another tab has saved later work.
    stored: Option<String>,
}

impl Autosave {
    pub fn new(storage: Option<Box<dyn Storage>>) -> Self {
        Self { storage: storage.map(|storage| Rc::new(storage.into())), ..Self::default() }
    }

    /// Another autosave in the same storage, under this name.
    pub fn beside(&self, name: &str) -> Self {
        let mut other = Self { storage: self.storage.clone(), ..Self::default() };
        other.open(name);
        other
    }

    /// The names in storage that start so, without that start.
    pub fn names_after(&self, start: &str) -> Vec<String> {
        let keys = self.storage.iter().flat_map(|storage| storage.borrow().keys());
        keys.filter_map(|key| Some(key.strip_prefix(PREFIX)?.strip_prefix(start)?.into())).collect()
    }

    pub fn now(&self) -> u64 {
        self.storage.as_ref().map_or(0, |storage| storage.borrow().now())
    }

    /// What this figure last read or wrote.
    pub fn stored(&self) -> Option<&str> {
        self.stored.as_deref()
    }

    /// Reads the storage again, and gives what another tab has put there since.
    pub fn newer(&mut self) -> Option<&str> {
        let found = self.storage.as_ref()?.borrow().get(&self.key)?;
        if self.stored.as_ref() == Some(&found) || self.status == Status::Edited {
            return None;
        }
        self.status = Status::Saved;
        Some(self.stored.insert(found))
    }

    /// Turns to another name, and gives what is kept under it.
    pub fn open(&mut self, name: &str) -> Option<&str> {
        let key = format!("{PREFIX}{name}");
        self.stored = self.storage.as_ref().and_then(|storage| storage.borrow().get(&key));
        self.status = if self.stored.is_some() { Status::Saved } else { Status::Untouched };
        self.key = key;
        self.stored.as_deref()
    }

    /// Whether the scene is a person's work, which "Back to start" would discard.
    pub fn has_work(&self) -> bool {
        self.status != Status::Untouched
    }

    pub fn is_due(&self) -> bool {
        matches!(self.status, Status::Outdated | Status::Edited)
    }

    pub fn on_edit(&mut self) {
        self.status = Status::Edited;
    }

    /// A change of view is kept, but never in place of another tab's work.
    pub fn on_view_change(&mut self) {
        if self.status != Status::Edited {
            self.status = Status::Outdated;
        }
    }

    pub fn on_training_finished(&mut self) {
        if self.status == Status::Saved {
            self.status = Status::Outdated;
        }
    }

    /// Keeps nothing more until a person changes what a program has put there.
    pub fn stand_back(&mut self) {
        self.status = Status::Untouched;
    }

    /// Only a person's own edit may overwrite what another tab has saved.
    pub fn save(&mut self, scene: impl FnOnce() -> String) -> Result<Saved, StorageFull> {
        if !self.has_work() {
            return Ok(Saved::Simply);
        }
        let is_edited = std::mem::replace(&mut self.status, Status::Saved) == Status::Edited;
        let storage = self.storage.as_ref().map(|storage| storage.borrow_mut());
        let Some(mut storage) = storage.filter(|storage| is_edited || storage.get(&self.key) == self.stored)
        else {
            return Ok(Saved::Simply);
        };
        let scene = scene().replacen('{', &format!("{STAMP}{},", storage.now()), 1);
        let saved = match storage.set(&self.key, &scene) {
            Ok(()) => Saved::Simply,
            Err(StorageFull) => {
                make_room(storage.as_mut(), &self.key, &scene).map(|()| Saved::OverOlderWork)?
            }
        };
        self.stored = Some(scene);
        Ok(saved)
    }

    pub fn discard(&mut self) {
        self.stand_back();
        self.stored = None;
        if let Some(storage) = &self.storage {
            storage.borrow_mut().remove(&self.key);
        }
    }
}

/// Removes other autosaves, the oldest first, until this one fits. If it never does, they are all put back.
fn make_room(storage: &mut dyn Storage, key: &str, scene: &str) -> Result<(), StorageFull> {
    let others = storage.keys().into_iter().filter(|other| other.starts_with(PREFIX) && other != key);
    let mut others: Vec<(String, String)> =
        others.filter_map(|other| Some((storage.get(&other)?, other))).collect();
    // Scenes that were stored without a time come first.
    others.sort_by_key(|(stored, _)| {
        stored.strip_prefix(STAMP).and_then(|rest| rest.split(',').next()?.parse::<u64>().ok())
    });
    for (_, other) in &others {
        storage.remove(other);
        if storage.set(key, scene).is_ok() {
            return Ok(());
        }
    }
    others.iter().try_for_each(|(stored, other)| storage.set(other, stored))?;
    Err(StorageFull)
}
