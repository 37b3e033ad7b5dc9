//! Where the document came from, where it is saved, and what waits while a lesson is on show.

mod autosave;

pub use autosave::{Autosave, Saved, Storage, StorageFull};

use crate::app::document::Document;
use crate::scene::ThemeName;

/// A visit to the lessons. The present step is the one that the document's scene names.
#[derive(Default)]
pub struct Visit {
    /// The user's own document and its time, unless the figure opened on a lesson.
    pub own: Option<(Document, Option<f64>)>,
    /// The step that was opened, before any that it led to.
    pub first_step: String,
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
