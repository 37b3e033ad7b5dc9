//! What is on show, and whose scene the stage is: the person's own, a step as its author wrote it, a viewer's work on
//! a step, or a student's answer.

mod bookmark;
mod gradebook;
mod library;
mod open_lecture;
mod own;
mod place;
mod score;
mod track_target;

use std::rc::Rc;
use std::sync::Arc;

pub use gradebook::{Gradebook, Row};
pub use library::{Library, Via};
pub use open_lecture::{OpenLecture, Origin, RenderedTexts, stored_lecture};
pub use own::OwnScene;
pub use score::Score;

use crate::app::storage::{Cause, Fault, Header, Host, HostKind, Key, Kind, Storage, Store};
use crate::scene::{HandIn, Lecture, Lock, SavedScene, Step, ThemeName};

/// A `scene` attribute that starts so names a scene or a lecture in this browser's storage.
pub const STORED_SCENE: &str = "#yours.";
pub const STORED_LECTURE: &str = "#lecture.";

/// A step, by its lecture's id and its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub lecture: String,
    pub step: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Mode {
    /// The stage is the person's own scene.
    #[default]
    Own,
    /// The stage is the viewer's work on a step, which begins as the author's scene.
    Viewing {
        at: Position,
        /// The step to return to, if this one is only being visited.
        came_from: Option<Position>,
    },
    /// The stage is the author's scene.
    Writing(Position),
    /// The stage is a student's answer, and nothing done to it is kept.
    Reviewing { at: Position, hand_in: Rc<HandIn>, answer: Arc<SavedScene> },
}

impl Mode {
    pub fn viewing(at: Position) -> Self {
        Self::Viewing { at, came_from: None }
    }

    pub fn position(&self) -> Option<&Position> {
        match self {
            Self::Own => None,
            Self::Viewing { at, .. } | Self::Writing(at) | Self::Reviewing { at, .. } => Some(at),
        }
    }

    pub fn is_writing(&self) -> bool {
        matches!(self, Self::Writing(_))
    }

    /// Whether the stage is the same person's scene in both.
    pub fn has_scene_of(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.position() == other.position()
    }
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

/// The step on show.
#[derive(Clone, Copy)]
pub struct ShownStep<'a> {
    pub open: &'a OpenLecture,
    pub lecture: &'a Lecture,
    pub index: usize,
    pub step: &'a Arc<Step>,
}

impl ShownStep<'_> {
    pub fn position(&self) -> Position {
        self.open.position(self.index)
    }
}

pub struct Session {
    /// It changes only through `State::go`.
    pub mode: Mode,
    pub own: OwnScene,
    pub library: Library,
    /// The hand-ins of the lecture that was last marked.
    pub gradebook: Option<Gradebook>,
    pub store: Store,
    /// `None` until the figure has opened its `scene` attribute.
    pub host: Option<Host>,
    /// The `scene` attribute that would open what is on show, for the page's address.
    pub address: String,
    pub opening: Opening,
    /// The theme that a person or a scene last chose. It stays while other scenes come and go.
    pub theme: Option<ThemeName>,
    /// When the person last saved a backup, after which only later work can be lost.
    pub backed_up: u64,
    /// The bookmark that this figure last read or wrote.
    bookmark: Option<bookmark::Bookmark>,
    /// The step of a track that this figure last noted as the person's place.
    noted_place: Option<Position>,
}

impl Session {
    pub fn new(storage: Rc<dyn Storage>) -> Self {
        Self {
            mode: Mode::Own,
            own: OwnScene::placeholder(),
            library: Library::default(),
            gradebook: None,
            store: Store::new(storage),
            host: None,
            address: String::new(),
            opening: Opening::default(),
            theme: None,
            backed_up: 0,
            bookmark: None,
            noted_place: None,
        }
    }

    pub fn host_kind(&self) -> HostKind {
        self.host.as_ref().map(|host| host.kind).unwrap_or_default()
    }

    /// The `scene` attribute that would open what is on show. Only the page can change its own, so in any other
    /// figure a stored lecture is found again through a bookmark.
    pub fn present_address(&self) -> String {
        let address = |ShownStep { open, lecture, step, .. }: ShownStep| match open.origin {
            Origin::BuiltIn => Some(format!("#{}", step.name)),
            _ if open.address.is_some() => open.address.clone(),
            _ => (self.host_kind() == HostKind::Page && open.is_editable() && open.is_shared())
                .then(|| format!("{STORED_LECTURE}{}", lecture.id)),
        };
        self.shown().and_then(address).unwrap_or_else(|| self.own.attribute.clone())
    }

    pub fn step_at(&self, at: &Position) -> Option<ShownStep<'_>> {
        let open = self.library.get(&at.lecture)?;
        let (lecture, index) = (open.lecture(), open.lecture().index_of(&at.step)?);
        Some(ShownStep { open, lecture, index, step: &lecture.steps[index] })
    }

    pub fn shown(&self) -> Option<ShownStep<'_>> {
        self.step_at(self.mode.position()?)
    }

    /// The step on show, if it is one of a built-in track.
    pub fn built_in_step(&self) -> Option<ShownStep<'_>> {
        self.shown().filter(|shown| shown.open.origin == Origin::BuiltIn)
    }

    /// The step on show, if it is being written.
    pub fn written(&self) -> Option<ShownStep<'_>> {
        self.shown().filter(|_| self.mode.is_writing())
    }

    pub fn written_mut(&mut self) -> Option<(&mut OpenLecture, &Store)> {
        self.mode.is_writing().then(|| self.shown_mut())?
    }

    /// The lecture on show, to change, with the store that it is kept in.
    pub fn shown_mut(&mut self) -> Option<(&mut OpenLecture, &Store)> {
        Some((self.library.get_mut(&self.mode.position()?.lecture)?, &self.store))
    }

    /// The table of hand-ins, if it is on show.
    pub fn shown_gradebook(&self) -> Option<&Gradebook> {
        self.gradebook.as_ref().filter(|gradebook| gradebook.page.is_some())
    }

    /// Shows the table of the lecture on show.
    pub fn open_gradebook(&mut self) -> Option<(&mut Gradebook, &Store)> {
        let lecture = self.library.get(&self.mode.position()?.lecture)?.lecture();
        let gradebook = self.gradebook.get_or_insert_with(|| Gradebook::new(&self.store, lecture));
        gradebook.follow(&self.store, lecture);
        gradebook.page.get_or_insert(0);
        Some((gradebook, &self.store))
    }

    /// Has a table on show follow its lecture, and puts it away once that is being written or has been left.
    pub fn follow_gradebook(&mut self) {
        let Some(id) = self.shown_gradebook().map(|gradebook| &gradebook.lecture().id) else { return };
        if !self.mode.is_writing()
            && self.shown().is_some_and(|shown| shown.lecture.id == *id && shown.open.can_mark())
        {
            self.open_gradebook();
        } else {
            self.hide_gradebook();
        }
    }

    pub fn hide_gradebook(&mut self) {
        self.gradebook.iter_mut().for_each(|gradebook| gradebook.page = None);
    }

    /// The scene that a mode puts on the stage, and whether it is a viewer's work.
    pub fn scene_for(&self, mode: &Mode) -> (Arc<SavedScene>, bool) {
        match (mode, mode.position().and_then(|at| self.step_at(at))) {
            (Mode::Reviewing { answer, .. }, _) => (answer.clone(), false),
            (Mode::Viewing { .. }, Some(ShownStep { open, step, .. })) => {
                let work = open.work(&step.id);
                (work.unwrap_or(&step.scene).clone(), work.is_some())
            }
            (_, Some(ShownStep { step, .. })) => (step.scene.clone(), false),
            (_, None) => (self.own.scene.clone(), false),
        }
    }

    /// The writer of a step may change its target and its model, and sees training as their students will.
    pub fn locks(&self) -> Vec<Lock> {
        let locks = self.shown().into_iter().flat_map(|shown| shown.step.locks.iter().copied());
        match self.mode {
            Mode::Reviewing { .. } => vec![Lock::Target, Lock::Model, Lock::Training],
            Mode::Writing(_) => locks.filter(|&lock| lock == Lock::Training).collect(),
            Mode::Own | Mode::Viewing { .. } => locks.collect(),
        }
    }

    pub fn is_save_due(&self) -> bool {
        self.own.autosave.is_due()
            || self.library.all().any(OpenLecture::is_save_due)
            || self.is_bookmark_stale()
            || self.new_place().is_some()
    }

    /// Writes whatever has changed to storage.
    pub fn save(&mut self) {
        let has_changed = self.own.autosave.is_due() || self.library.all().any(OpenLecture::is_save_due);
        self.own.save(&self.store, self.theme);
        self.library.save(&self.store);
        self.note_place();
        // A reload returns to wherever work was last done, in any tab.
        if has_changed || self.is_bookmark_stale() {
            self.write_bookmark();
        }
    }

    /// Takes up what other tabs have saved.
    pub fn catch_up(&mut self) {
        self.store.forget_listing();
        self.own.catch_up(&self.store);
        self.library.catch_up(&self.store);
        if let Some(gradebook) = &mut self.gradebook {
            gradebook.catch_up(&self.store);
        }
    }

    /// Why work that the person would miss is not being kept, if it is not. Shapes that are dragged about on a slide
    /// or in someone else's page are not such work.
    pub fn fault(&self) -> Option<Fault> {
        let is_answer = |key: &Key| {
            self.library.all().any(|open| {
                open.lecture().exercises().any(|(_, step)| Key::work(&open.lecture().id, &step.id) == *key)
            })
        };
        self.store.fault(self.backed_up, |key| match key.kind() {
            Kind::Lecture => self.store.header(key).is_some_and(|header| header.authored),
            Kind::HandIn => true,
            Kind::Work => self.host_kind() == HostKind::Page || is_answer(key),
            Kind::Scene => self.host_kind() == HostKind::Page,
            Kind::Note => false,
        })
    }

    /// The name that goes on a hand-in.
    pub fn student(&self) -> String {
        self.store.header(&Key::note("student")).unwrap_or_default().title
    }

    pub fn set_student(&self, name: &str) {
        self.store.set(&Key::note("student"), Header::new(name, 0), "null");
    }

    /// Puts the stage's scene where it belongs. `is_modified` is false while it is still as the viewer was given it.
    pub fn keep(&mut self, scene: Arc<SavedScene>, cause: Cause, is_modified: bool) {
        let open = self.mode.position().and_then(|at| self.library.get_mut(&at.lecture));
        match (&self.mode, open) {
            (Mode::Own, _) => self.own.set(scene, cause),
            (Mode::Viewing { at, .. }, Some(open)) => {
                if cause == Cause::Edit {
                    open.edit_target(&scene.target);
                }
                open.set_work(&self.store, &at.step, is_modified.then_some(scene), cause);
            }
            (Mode::Writing(at), Some(open)) => open.set_scene(&self.store, &at.step, scene, cause),
            _ => {}
        }
    }
}
