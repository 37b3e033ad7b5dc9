//! How far a person has come in each built-in track, so that the gallery can say so and take them back there.

use super::{Position, Session};
use crate::app::storage::{Header, HostKind, Key};
use crate::scene::Lecture;

fn key(track: &str) -> Key {
    Key::note(&format!("place in {track}"))
}

impl Session {
    /// The step of a track that is on show and has yet to be noted. A step on a slide is no one's place.
    pub(super) fn new_place(&self) -> Option<Position> {
        let shown = self.built_in_step()?;
        Some(shown.position())
            .filter(|at| self.host_kind() == HostKind::Page && self.noted_place.as_ref() != Some(at))
    }

    pub(super) fn note_place(&mut self) {
        if let Some(at) = self.new_place() {
            self.store.set(&key(&at.lecture), Header::new(&at.step, 0), "null");
            self.noted_place = Some(at);
        }
    }

    /// The index of the step at which a track was left.
    pub fn place_in(&self, track: &Lecture) -> Option<usize> {
        track.index_of(&self.store.header(&key(&track.id))?.title)
    }
}
