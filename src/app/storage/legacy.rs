//! Migrates what versions 1 and 2 kept in `localStorage`. It is not removed, since the page deletes no work unasked.

use serde::Deserialize;

use super::{Header, Host, HostKind, Key, Store};
use crate::exhibit;
use crate::scene::{Lecture, SavedLecture, SavedScene, SceneOrLecture, Work, digest, tracks};

/// Version 2 put the time of saving in each value.
#[derive(Deserialize)]
struct Stamped {
    saved: u64,
}

impl Store {
    /// Takes in one entry, unless it has been taken in before and has not changed. Its key is
    /// `warpweft ADDRESS ELEMENT NAME`, where the name is `lecture ID`, `track TITLE` or a `scene` attribute.
    pub fn migrate(&self, key: &str, value: &str) {
        let ["warpweft", address, element, name] = Vec::from_iter(key.splitn(4, ' '))[..] else { return };
        let (note, mark) = (Key::note(key), format!("\"{}\"", digest(value)));
        if self.body(&note).as_ref() == Some(&mark) {
            return;
        }
        let edited = serde_json::from_str(value).map_or_else(|_| self.now(), |Stamped { saved }| saved);
        match (exhibit::open_stored(value), name.strip_prefix("track ")) {
            (Ok(SceneOrLecture::Scene(scene)), _) => {
                let kind = if element == "warpweft-page" { HostKind::Page } else { HostKind::Element };
                let key = Host { kind, address: address.into(), element: element.into() }.scene_key(name);
                let scene = SavedScene { lesson: String::new(), ..*scene };
                self.merge(&key, Header::new(&scene.description(), edited), &scene.to_json());
            }
            (Ok(SceneOrLecture::Lecture(saved)), Some(title)) => {
                if let Some(track) = tracks().iter().find(|track| track.title == title) {
                    self.migrate_work(track, &saved.work, edited);
                }
            }
            (Ok(SceneOrLecture::Lecture(saved)), None) => self.migrate_lecture(key, saved, edited),
            // A bookmark holds no work.
            (Err(_), _) => {}
        }
        self.set(&note, Header::default(), &mark);
    }

    fn migrate_lecture(&self, old_key: &str, saved: SavedLecture, edited: u64) {
        let SavedLecture { mut lecture, work, .. } = saved;
        // The old id of a lecture from a link was the link's digest, which is how the link finds it now.
        let source = old_key.rsplit(' ').next().unwrap_or_default().to_owned();
        // Lectures that were kept apart stay apart, though their titles and scenes may be the same.
        if self.header(&Key::lecture(&lecture.id)).is_some_and(|other| other.source != source) {
            lecture.id = digest(&source);
        }
        self.migrate_work(&lecture, &work, edited);
        let header = Header { authored: true, source, ..Header::new(lecture.name(), edited) };
        self.merge(&Key::lecture(&lecture.id), header, &SavedLecture::from(lecture).to_json());
    }

    fn migrate_work(&self, lecture: &Lecture, work: &Work, edited: u64) {
        for (step, scene) in work {
            let header = Header::new(&lecture.work_title(step), edited);
            self.merge(&Key::work(&lecture.id, step), header, &scene.to_json());
        }
    }
}
