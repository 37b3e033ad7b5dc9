//! The decision to save. A person's work is kept under the scene that it started from.

/// The browser's `localStorage`, or a stand-in for it.
pub trait Storage {
    fn get(&self, key: &str) -> Option<String>;

    fn set(&mut self, key: &str, value: &str) -> Result<(), StorageFull>;

    fn remove(&mut self, key: &str);
}

#[derive(Debug)]
pub struct StorageFull;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Status {
    /// No person has changed the scene. A program that drives the figure will do so again, so nothing is kept.
    #[default]
    Untouched,
    Saved,
    /// Training has finished since the last save.
    Outdated,
    /// A person has made a change since the last save.
    Edited,
}

#[derive(Default)]
pub struct Autosave {
    /// `None` where storage is forbidden.
    storage: Option<Box<dyn Storage>>,
    key: String,
    status: Status,
    /// What this figure last read or wrote. If storage holds anything else, another tab has saved later work.
    stored: Option<String>,
}

impl Autosave {
    pub fn new(storage: Option<Box<dyn Storage>>) -> Self {
        Self { storage, ..Self::default() }
    }

    /// Turns to another key, and gives what is kept under it.
    pub fn open(&mut self, key: String) -> Option<&str> {
        self.stored = self.storage.as_ref().and_then(|storage| storage.get(&key));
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
    pub fn save(&mut self, scene: impl FnOnce() -> String) -> Result<(), StorageFull> {
        let Some(storage) = self.storage.as_mut().filter(|_| self.status != Status::Untouched) else {
            self.status = if self.has_work() { Status::Saved } else { Status::Untouched };
            return Ok(());
        };
        if std::mem::replace(&mut self.status, Status::Saved) == Status::Edited
            || storage.get(&self.key) == self.stored
        {
            let scene = scene();
            storage.set(&self.key, &scene)?;
            self.stored = Some(scene);
        }
        Ok(())
    }

    pub fn discard(&mut self) {
        self.stand_back();
        self.stored = None;
        if let Some(storage) = &mut self.storage {
            storage.remove(&self.key);
        }
    }
}
