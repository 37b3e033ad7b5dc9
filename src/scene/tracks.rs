//! The built-in lectures, which are documents like any other. They are in the folder lessons.

use std::sync::LazyLock;

use super::{Lecture, Scene, SceneOrLecture, Step};

const TRACKS: [&str; 4] = [
    include_str!("../../lessons/flows.json"),
    include_str!("../../lessons/universality.json"),
    include_str!("../../lessons/proof.json"),
    include_str!("../../lessons/exercises.json"),
];

pub fn tracks() -> &'static [Lecture] {
    static ALL: LazyLock<Vec<Lecture>> = LazyLock::new(|| {
        let read = |json| match SceneOrLecture::from_json(json) {
            Ok(SceneOrLecture::Lecture(lecture)) => lecture,
            other => panic!("a built-in lecture is not valid: {:?}", other.err()),
        };
        TRACKS.map(read).into()
    });
    &ALL
}

/// The steps of every track.
pub fn steps() -> impl Iterator<Item = &'static Step> {
    tracks().iter().flat_map(|track| &track.steps).map(|step| &**step)
}

impl Step {
    /// The built-in step of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        // Most scenes are no step, and need not wait for the tracks to be read.
        (!name.is_empty()).then(steps)?.find(|step| step.name.eq_ignore_ascii_case(name))
    }

    /// The scene of a built-in step, which names the step.
    pub fn lesson_scene(&self) -> Scene {
        Scene { lesson: self.name.clone(), ..self.scene.0.clone() }
    }
}
