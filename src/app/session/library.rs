//! The lectures that this figure has opened, and what happens when another copy of one arrives.

use std::collections::BTreeMap;

use super::open_lecture::{OpenLecture, Origin, stored_lecture};
use crate::app::storage::{Header, Key, Store};
use crate::scene::{Lecture, Refusal, SavedLecture, digest, tracks};

/// How a lecture has arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via<'a> {
    /// As this `scene` attribute, which is opened again at every reload.
    Address(&'a str),
    /// A person has chosen it.
    File,
}

#[derive(Default)]
pub struct Library(BTreeMap<String, OpenLecture>);

fn track(id: &str) -> Option<&'static Lecture> {
    // Most ids are no track's, and need not wait for the tracks to be read.
    id.starts_with("warpweft-").then(tracks)?.iter().find(|track| track.id == id)
}

/// A copy of a track's file must not take the track's place.
fn renamed(lecture: Lecture) -> Lecture {
    if track(&lecture.id).is_some() { Lecture { id: digest(&lecture.id), ..lecture } } else { lecture }
}

impl Library {
    pub fn get(&self, id: &str) -> Option<&OpenLecture> {
        self.0.get(id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut OpenLecture> {
        self.0.get_mut(id)
    }

    pub fn all(&self) -> impl Iterator<Item = &OpenLecture> {
        self.0.values()
    }

    /// A lecture that is open already, built in or stored.
    pub fn open(&mut self, store: &Store, id: &str) -> Result<&mut OpenLecture, Refusal> {
        if !self.0.contains_key(id) {
            let open = match track(id) {
                Some(track) => OpenLecture::shared(store, track.clone(), Origin::BuiltIn),
                None => OpenLecture::shared(store, stored_lecture(store, id)?, Origin::of_stored(store, id)),
            };
            self.insert(open);
        }
        self.0.get_mut(id).ok_or_else(|| "There is no such lecture.".into())
    }

    /// Starts a lecture of the person's own, under a new id.
    pub fn add(&mut self, store: &Store, lecture: Lecture) -> &mut OpenLecture {
        let lecture = Lecture { id: store.new_id(), ..lecture };
        self.insert(OpenLecture::authored(store, lecture))
    }

    /// Opens a program's lecture exactly as it is given.
    pub fn load(&mut self, lecture: Lecture) -> &mut OpenLecture {
        self.insert(OpenLecture::private(renamed(lecture), Origin::Given))
    }

    /// Opens a track, in place of any part of it that a slide has brought.
    pub fn open_track(&mut self, store: &Store, track: &Lecture) {
        if self.get(&track.id).is_none_or(|open| open.origin != Origin::BuiltIn) {
            self.insert(OpenLecture::shared(store, track.clone(), Origin::BuiltIn));
        }
    }

    /// Opens the part of a lecture that a slide or a hand-in holds.
    pub fn receive_part(&mut self, store: &Store, lecture: Lecture, origin: Origin) -> &mut OpenLecture {
        self.insert(OpenLecture::shared(store, lecture, origin))
    }

    /// Opens a lecture that may be here already, in the same edition or another. Also gives a notice if
    /// one of two editions has been put aside.
    pub fn receive(
        &mut self,
        store: &Store,
        lecture: Lecture,
        via: Via,
    ) -> (&mut OpenLecture, Option<&'static str>) {
        let mut lecture = renamed(lecture);
        let listed = store.lectures();
        let source = if let Via::Address(address) = via { digest(address) } else { String::new() };
        let known = listed.iter().find(|listed| !source.is_empty() && listed.header.source == source);
        if let Some(known) = known {
            lecture.id = known.key.name().into();
        }
        // What a program loaded, or a part of the lecture, gives way to what is stored.
        self.0.retain(|id, open| *id != lecture.id || (open.is_shared() && open.is_editable()));

        let key = Key::lecture(&lecture.id);
        let header = store.header(&key).unwrap_or_default();
        if self.open(store, &lecture.id).is_err() {
            // Whatever is stored there cannot be read by this version, and is set aside if it is overwritten.
            let open = match store.header(&key) {
                Some(_) => OpenLecture::private(lecture, Origin::Given),
                None => OpenLecture::shared(store, lecture, Origin::Given),
            };
            return (self.insert(open), None);
        }
        let open = self.0.get_mut(&lecture.id).expect("it has just been opened");
        open.catch_up(store);
        // A copy for the class has no speaker's notes, and must not cost the speaker theirs.
        if !lecture.has_notes() && open.lecture().has_notes() {
            if open.lecture().without_notes().is_same_edition(&lecture) {
                return (open, None);
            }
            lecture.restore_notes(open.lecture());
        }
        if known.is_some() || open.lecture().is_same_edition(&lecture) {
            return (open, None);
        }
        // An edition that is newer than the last one received is accepted, even if edits made here are newer still.
        let is_correction = header.received > 0 && lecture.revised > header.received;
        // A file that is written by hand has no date, and a person opens it again once they have changed it.
        let is_undated = via == Via::File && lecture.revised == 0;
        if lecture.revised < open.lecture().revised && !is_correction && !is_undated && header.deleted == 0 {
            if via != Via::File {
                return (
                    open,
                    Some("This browser has a later version of this lecture, which is shown in its place."),
                );
            }
            store.add_copy(
                &key,
                Header::new(lecture.name(), lecture.revised),
                &SavedLecture::from(lecture).to_json(),
            );
            return (
                open,
                Some(
                    "This browser has a later version of this lecture, which is shown. The file’s version is under Yours.",
                ),
            );
        }
        if header.authored {
            store.set_aside(&key);
        }
        open.replace(lecture);
        (
            open,
            header
                .authored
                .then_some("This has taken the place of the version that you edited, which is under Yours."),
        )
    }

    /// Closes the part of a lecture that a slide or a hand-in has brought, if the whole can be opened in its place.
    pub fn close_part(&mut self, store: &Store, id: &str) {
        let is_part = self.get(id).is_some_and(|open| matches!(open.origin, Origin::Slide | Origin::HandIn));
        if is_part && (track(id).is_some() || store.header(&Key::lecture(id)).is_some()) {
            self.close(id);
        }
    }

    /// Closes a lecture that has been removed from storage for good.
    pub fn close(&mut self, id: &str) {
        self.0.remove(id);
    }

    /// Closes the lectures that hold nothing of a person's, apart from one. A program may load any number.
    pub fn close_unused(&mut self, but: Option<&str>) {
        self.0.retain(|id, open| {
            Some(&**id) == but || open.is_shared() || open.is_kept() || open.is_save_due()
        });
    }

    fn insert(&mut self, open: OpenLecture) -> &mut OpenLecture {
        self.0.entry(open.lecture().id.clone()).insert_entry(open).into_mut()
    }

    pub(super) fn save(&mut self, store: &Store) {
        self.0.values_mut().for_each(|open| open.save(store));
    }

    pub(super) fn catch_up(&mut self, store: &Store) {
        self.0.values_mut().for_each(|open| open.catch_up(store));
    }
}
