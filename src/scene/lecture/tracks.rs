//! The built-in lectures, which are documents like any other. They are in the folder lessons.

use std::sync::{Arc, LazyLock};

use super::{Layout, Lecture, Step};
use crate::scene::{Mixture, SavedScene, SceneOrLecture};

const TRACKS: [&str; 5] = [
    include_str!("../../../lessons/why.md"),
    include_str!("../../../lessons/flows.md"),
    include_str!("../../../lessons/universality.md"),
    include_str!("../../../lessons/proof.md"),
    include_str!("../../../lessons/exercises.md"),
];

/// The id of the track that takes the short way to the theorem. Its steps all show the viewer's own target.
pub const SHORT_TRACK: &str = "warpweft-why";

/// The names of steps that have been cut or merged, each with the step that took its place. Links and slides still use
/// them, so none may ever be taken out.
const FORMER_NAMES: &[(&str, &str)] = &[
    ("how-far-flows-reach", "why-universal"),
    ("blurring", "two-moves"),
    ("one-coordinate-at-a-time", "two-moves"),
    ("no-training", "more-strips"),
    ("the-price", "trained-and-built"),
    ("fitting-a-map", "the-theorem"),
    ("three-kinds-of-closeness", "many-maps"),
    ("no-promise", "depth-helps"),
    ("far-in-kl", "the-thread"),
    ("bridges", "price-of-a-gap"),
    ("no-padding", "what-is-proved"),
    ("three-classes", "the-argument"),
    ("linear-layers", "permutations-suffice"),
    ("flow-endpoints", "small-pieces"),
    ("errors-add-up", "mean-errors-do-not"),
    ("choosing-in-order", "mean-errors-do-not"),
    ("higher-dimensions", "the-proof-in-short"),
    ("the-whole-argument", "the-proof-in-short"),
];

pub fn tracks() -> &'static [Lecture] {
    static ALL: LazyLock<Vec<Lecture>> = LazyLock::new(|| {
        let read = |markdown| match SceneOrLecture::open(markdown) {
            Ok(SceneOrLecture::Lecture(saved)) => saved.lecture,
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

/// The track that has a step of this name, which is also the step's id.
pub fn track_of(step: &str) -> Option<&'static Lecture> {
    (!step.is_empty()).then(tracks)?.iter().find(|track| track.step(step).is_some())
}

impl Lecture {
    /// This lecture with one target in every step. A step that had its target's usual depth takes the new one's.
    pub fn with_target(&self, target: &Mixture) -> Self {
        let mut lecture = self.clone();
        for step in &mut lecture.steps {
            let scene = Arc::make_mut(&mut Arc::make_mut(step).scene);
            if scene.model.couplings == scene.target.default_depth() {
                scene.model.couplings = target.default_depth();
            }
            scene.target = target.clone();
        }
        lecture
    }
}

impl Step {
    /// The built-in step of this name, or the one that took its place.
    pub fn named(name: &str) -> Option<&'static Self> {
        let former = FORMER_NAMES.iter().find(|(former, _)| former.eq_ignore_ascii_case(name));
        let name = former.map_or(name, |&(_, present)| present);
        // Most scenes are no step, and need not wait for the tracks to be read.
        (!name.is_empty()).then(steps)?.find(|step| step.name.eq_ignore_ascii_case(name))
    }

    /// The built-in step that a stored scene is work on. A step that took another's place takes only those scenes
    /// that its own words are about, so any other opens by itself.
    pub fn of_scene(scene: &SavedScene) -> Option<&'static Self> {
        let is_about_it =
            |step: &Self| step.layout != Layout::Words && step.scene.exhibit.name == scene.exhibit.name;
        Self::named(&scene.lesson)
            .filter(|step| step.name.eq_ignore_ascii_case(&scene.lesson) || is_about_it(step))
    }

    /// The scene of a built-in step, which names the step.
    pub fn lesson_scene(&self) -> SavedScene {
        SavedScene { lesson: self.name.clone(), ..SavedScene::clone(&self.scene) }
    }
}
