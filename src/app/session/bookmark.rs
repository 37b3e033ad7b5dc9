//! A note of the step that was on show at an address, so that a reload returns to it.

use serde::{Deserialize, Serialize};

use super::{Mode, Position, Session};
use crate::app::storage::Header;

#[derive(Clone, PartialEq)]
pub struct Bookmark {
    address: String,
    /// `None` for the person's own scene.
    step: Option<NotedStep>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct NotedStep {
    lecture: String,
    step: String,
    writing: bool,
}

impl Session {
    /// `None` for a built-in step, which the address itself names, and for a lecture that is not in storage.
    fn present_bookmark(&self) -> Option<Bookmark> {
        let step = match self.shown() {
            None => None,
            Some(shown) if shown.open.is_editable() && shown.open.is_kept() => {
                let Position { lecture, step } = shown.position();
                Some(NotedStep { lecture, step, writing: self.mode.is_writing() })
            }
            Some(_) => return None,
        };
        Some(Bookmark { address: self.address.clone(), step })
    }

    /// Whether the bookmark is out of date.
    pub(super) fn is_bookmark_stale(&self) -> bool {
        self.host.is_some() && self.present_bookmark().is_some_and(|present| Some(present) != self.bookmark)
    }

    pub(super) fn write_bookmark(&mut self) {
        let Some((host, bookmark)) = self.host.as_ref().zip(self.present_bookmark()) else { return };
        let key = host.bookmark_key(&bookmark.address);
        match &bookmark.step {
            Some(step) => drop(self.store.set(&key, Header::default(), &serde_json::json!(step).to_string())),
            None if self.store.header(&key).is_some() => self.store.remove(&key),
            None => {}
        }
        self.bookmark = Some(bookmark);
    }

    /// Where the figure was when it was last saved at the present address, if that was in a lecture.
    pub fn read_bookmark(&mut self) -> Option<Mode> {
        self.bookmark = self.present_bookmark();
        let note = self.store.body(&self.host.as_ref()?.bookmark_key(&self.address))?;
        let NotedStep { lecture, step, writing } = serde_json::from_str(&note).ok()?;
        self.store.lectures().iter().find(|listed| listed.key.name() == lecture)?;
        let open = self.library.open(&self.store, &lecture).ok()?;
        let at = open.position(open.lecture().index_of(&step).unwrap_or(0));
        Some(if writing { Mode::Writing(at) } else { Mode::viewing(at) })
    }
}
