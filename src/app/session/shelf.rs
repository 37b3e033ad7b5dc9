//! The lectures that can be shown: the built-in tracks, and those that the user has written or opened.

use std::cell::RefCell;

use super::{Autosave, Saved, StorageFull};
use crate::app::document::{History, UndoStep};
use crate::exhibit;
use crate::scene::{Lecture, SceneOrLecture, Step, tracks};

/// A lecture, with its own undo history and its own autosave.
pub struct OpenLecture {
    pub lecture: Lecture,
    /// What tells it from the others in storage.
    pub id: String,
    /// The `scene` attribute that it came from, if it came from one.
    pub address: Option<String>,
    pub is_built_in: bool,
    pub is_writing: bool,
    pub history: History<Lecture>,
    pub autosave: Autosave,
    /// The text that was last turned into HTML, and the result.
    pub rendered: RefCell<(String, String)>,
}

#[derive(Default)]
pub struct Shelf {
    /// Empty until the first is wanted. The tracks come first.
    pub lectures: Vec<OpenLecture>,
    /// The start of their autosaves' names.
    prefix: String,
}

fn read(stored: &str) -> Option<Lecture> {
    if let Ok(SceneOrLecture::Lecture(lecture)) = exhibit::open_any(stored) { Some(lecture) } else { None }
}

impl OpenLecture {
    fn new(lecture: Lecture, id: String, autosave: Autosave) -> Self {
        let (history, rendered) = Default::default();
        Self {
            lecture,
            id,
            address: None,
            is_built_in: false,
            is_writing: false,
            history,
            autosave,
            rendered,
        }
    }

    /// Whether a viewer's work on the present step is kept. A built-in lesson always opens as it was written.
    pub fn keeps_work(&self) -> bool {
        !self.is_built_in || self.lecture.step().goal.is_some()
    }

    /// Whether a program loaded it, and no person has used it.
    pub fn is_spare(&self) -> bool {
        !self.is_built_in && self.address.is_none() && !self.autosave.has_work() && !self.history.can_undo()
    }

    /// Takes up what another tab has saved since, as a change that can be undone. Says whether there was any.
    pub fn refresh(&mut self) -> bool {
        let Some(stored) = self.autosave.newer().and_then(read) else { return false };
        let before = self.lecture.clone();
        self.restore(stored);
        // This tab stays at its own step, which the other may have moved. Of steps with its words, it is the nearest.
        let (steps, own) = (&self.lecture.steps, before.step());
        let differs = |place: usize| (steps[place].title != own.title, steps[place].text != own.text);
        let nearest = (0..steps.len()).min_by_key(|&place| (differs(place), place.abs_diff(before.place)));
        self.lecture.place = nearest.unwrap_or(0);
        self.history.begin(UndoStep::Single, before);
        true
    }

    /// Of a built-in track only the work is taken, since its words may have been improved.
    fn restore(&mut self, stored: Lecture) {
        if !self.is_built_in {
            self.lecture = stored;
            return;
        }
        for step in self.lecture.steps_mut() {
            step.clear_work();
            let is_work = |other: &&Step| other.name == step.name && other.start.is_some();
            if let Some(work) = stored.steps.iter().map(|other| &**other).find(is_work) {
                step.set_work(work.scene.0.clone());
            }
        }
    }

    pub fn save(&mut self) -> Result<Saved, StorageFull> {
        self.autosave.save(|| self.lecture.to_json())
    }
}

impl Shelf {
    /// Reads the tracks and the lectures in storage, unless that has been done.
    pub fn fill(&mut self, scope: &str, storage: &Autosave) {
        if !self.lectures.is_empty() {
            return;
        }
        self.prefix = format!("{scope} lecture ");
        for track in tracks() {
            let autosave = storage.beside(&format!("{scope} track {}", track.title));
            let work = autosave.stored().and_then(read);
            let mut open =
                OpenLecture { is_built_in: true, ..OpenLecture::new(track.clone(), String::new(), autosave) };
            work.into_iter().for_each(|work| open.restore(work));
            self.lectures.push(open);
        }
        for id in std::collections::BTreeSet::from_iter(storage.names_after(&self.prefix)) {
            let autosave = storage.beside(&format!("{}{id}", self.prefix));
            let stored = autosave.stored().and_then(read);
            self.lectures.extend(stored.map(|lecture| OpenLecture::new(lecture, id, autosave)));
        }
    }

    /// The place of the lecture with this id, which is added if it is not there.
    pub fn find_or_add(&mut self, id: String, lecture: Lecture, storage: &Autosave) -> usize {
        self.find(&id).unwrap_or_else(|| {
            let autosave = storage.beside(&format!("{}{id}", self.prefix));
            self.lectures.push(OpenLecture::new(lecture, id, autosave));
            self.lectures.len() - 1
        })
    }

    /// Adds a lecture under a new id, and gives its place.
    pub fn add(&mut self, lecture: Lecture, storage: &Autosave) -> usize {
        let id = (storage.now()..).map(|time| format!("t{time}")).find(|id| self.find(id).is_none());
        self.find_or_add(id.unwrap_or_default(), lecture, storage)
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.lectures.iter().position(|open| !open.is_built_in && open.id == id)
    }

    /// The places of the track that has a step of this name, and of that step.
    pub fn built_in(name: &str) -> Option<(usize, usize)> {
        let place =
            |track: &Lecture| track.steps.iter().position(|step| step.name.eq_ignore_ascii_case(name));
        tracks().iter().enumerate().find_map(|(index, track)| Some((index, place(track)?)))
    }
}

/// A short name for a text that may be megabytes long. It is FNV-1a, and must stay so for autosaves to be found.
pub fn digest(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}
