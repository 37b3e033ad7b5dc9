//! Where the document came from, where it is saved, and what waits while a lecture is on show.

mod autosave;
mod marks;
mod shelf;

pub use autosave::{Autosave, Saved, Storage, StorageFull};
pub use marks::{Marks, Row};
pub use shelf::{OpenLecture, Shelf, digest};

use crate::app::document::Document;
use crate::scene::ThemeName;

/// A visit to a lecture.
#[derive(Default)]
pub struct Visit {
    /// The user's own document and its time, unless the figure opened on a lesson.
    pub own: Option<(Document, Option<f64>)>,
    /// The lecture's place on the shelf. `None` until the figure has opened its first scene.
    pub lecture: Option<usize>,
    /// The places of the lecture and the step that the present step was reached from, if it is a digression.
    pub came_from: Option<[usize; 2]>,
    /// The student whose hand-in is on the stage, in place of the step's own scene.
    pub guest: Option<String>,
}

/// The attributes that say how a scene begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Opening {
    #[default]
    AtRest,
    Autoplay,
    /// At the base, for a clicker to step through.
    Fragments,
}

#[derive(Default)]
pub struct Session {
    pub autosave: Autosave,
    /// `Some` while the document is not the user's own.
    pub visit: Option<Visit>,
    pub shelf: Shelf,
    /// The place on the shelf of the lecture that was last written in, which new steps are added to.
    pub last_written: Option<usize>,
    /// The table of hand-ins, and whether it is on show.
    pub marks: Option<Marks>,
    pub shows_marks: bool,
    /// The name that goes on a hand-in.
    pub student: String,
    pub opening: Opening,
    /// Tells this figure's autosaves from those of other pages and figures.
    pub scope: String,
    /// Whether the figure is the app's own page, and not an element in someone else's.
    pub is_page: bool,
    /// The last `scene` attribute that was not a lesson's.
    pub own_start: String,
    /// The scene that the page's address should name: a lesson's step, or where the user's own work began.
    pub address: String,
    /// The theme that a person or a scene last chose. It stays while other scenes come and go.
    pub theme: Option<ThemeName>,
    /// What "Back to start" opens: the `scene` attribute, or what a program has loaded since.
    pub origin: String,
}

impl Session {
    /// The lecture on show.
    pub fn lecture(&self) -> Option<&OpenLecture> {
        self.shelf.lectures.get(self.visit.as_ref()?.lecture?)
    }

    pub fn lecture_mut(&mut self) -> Option<&mut OpenLecture> {
        self.shelf.lectures.get_mut(self.visit.as_ref()?.lecture?)
    }

    pub fn shelf(&mut self) -> &mut Shelf {
        self.shelf.fill(&self.scope, &self.autosave);
        &mut self.shelf
    }

    pub fn has_exercises(&self) -> bool {
        self.lecture().is_some_and(|open| open.lecture.exercises().next().is_some())
    }

    pub fn guest(&self) -> Option<&str> {
        self.visit.as_ref()?.guest.as_deref()
    }

    pub fn is_save_due(&self) -> bool {
        self.autosave.is_due() || self.shelf.lectures.iter().any(|open| open.autosave.is_due())
    }

    /// A note in storage of the lecture that was on show at this address, so that a reload returns to it.
    pub fn bookmark(&self) -> Autosave {
        self.autosave.beside(&format!("{} bookmark {}", self.scope, digest(&self.address)))
    }
}
