//! What leaves the figure as a file, a link or a hand-in.

use std::sync::Arc;

use super::State;
use crate::app::session::{Mode, Origin, ShownStep};
use crate::app::view::Film;
use crate::scene::{HandIn, SavedLecture, SavedScene, SceneOrLecture};

/// What goes along with the words and scenes that a lecture's author wrote for its viewers. By default, nothing does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Included {
    /// The viewer's work, and the step that they are at.
    pub work: bool,
    /// The speaker's notes.
    pub notes: bool,
}

impl State {
    /// The scene with its weights and time. The weights are left out if the model has waited off the stage from the
    /// start, and so has never been trained.
    pub(super) fn stage_scene(&self) -> SavedScene {
        let Self { document, training, .. } = self;
        let mut scene = document.saved();
        scene.view.time = self.playback.position();
        scene.view.theme = self.session.theme;
        scene.weights.take_if(|_| !self.derived.exhibit().shows_model() && document.has_fresh_weights());
        scene.training.unfinished =
            scene.weights.is_some() && !document.shapes().is_empty() && training.would_continue(document);
        scene.training.paused = training.waits_to_be_asked(document);
        scene.training.stopped = training.stop(document).filter(|_| !document.has_fresh_weights());
        scene
    }

    /// The scene on the stage, which names its step if that is built in.
    pub fn saved_scene(&self) -> SavedScene {
        let lesson = self.session.built_in_step().map(|shown| shown.step.name.clone()).unwrap_or_default();
        SavedScene { lesson, ..self.stage_scene() }
    }

    /// What `save` gives: all that `load` needs in order to show the same again.
    pub fn saved(&self) -> SceneOrLecture {
        let mut saved = self.shared(Included { work: true, notes: true });
        // A step that has only trained itself or been looked at has no work, so its own scene shows how it stands.
        if let (SceneOrLecture::Lecture(saved), Mode::Viewing { at, .. }) = (&mut saved, &self.session.mode) {
            let scene = Arc::new(self.stage_scene());
            match saved.lecture.step_mut(&at.step) {
                // Builds start from the written scene, so the stage must not take its place part-way through them.
                Some(step) if self.is_posed() && step.goal.is_none() => {}
                Some(step) if step.goal.is_none() && !self.document.is_modified => step.scene = scene,
                _ => drop(saved.work.insert(at.step.clone(), scene)),
            }
        }
        saved
    }

    /// What a link or an export holds. A built-in step goes as one scene, since every copy of the page has its words.
    pub fn shared(&self, included: Included) -> SceneOrLecture {
        match self.session.built_in_step() {
            Some(shown) if shown.step.goal.is_some() && !included.work => shown.step.lesson_scene().into(),
            Some(_) => self.saved_scene().into(),
            None => self.shared_lecture(included).map_or_else(|| self.saved_scene().into(), Into::into),
        }
    }

    /// What a clip of the stage can be of.
    pub fn films(&self) -> Vec<Film> {
        let has_run =
            self.derived.exhibit().shows_model() && self.document.log.recording.snapshots().len() > 1;
        let can_be_made = |film: &Film| match film {
            Film::Layers => true,
            Film::Training => has_run,
            // A new depth is trained afresh, which a clip cannot wait for.
            Film::Builds => self.session.shown().is_some_and(|ShownStep { step, .. }| {
                step.presses() > 0
                    && step
                        .builds
                        .iter()
                        .all(|build| build.couplings.is_none() && (has_run || !build.replays_training))
            }),
        };
        Film::ALL.into_iter().filter(can_be_made).collect()
    }

    /// The lecture on show as a Markdown file, with its notes and solutions.
    pub fn markdown(&self) -> Option<String> {
        Some(SavedLecture::from(self.session.shown()?.lecture.clone()).to_markdown())
    }

    /// The whole of the lecture on show, even if it is built in.
    pub fn shared_lecture(&self, included: Included) -> Option<SavedLecture> {
        let ShownStep { open, lecture, index, .. } = self.session.shown()?;
        let mut saved =
            SavedLecture::from(if included.notes { lecture.clone() } else { lecture.without_notes() });
        saved.slide = open.origin == Origin::Slide;
        if saved.slide || included.work {
            saved.step = index;
        }
        if included.work {
            saved.work = open.all_work();
            return Some(saved);
        }
        // An exercise that was written by hand or in an older version may hold its solution.
        for step in saved.lecture.steps.iter_mut().filter(|step| step.goal.is_some()) {
            let unsolved = step.scene.unsolved();
            if unsolved.stack() != step.scene.stack()
                && open.score(step, &step.scene).is_some_and(|score| score.is_met)
            {
                Arc::make_mut(step).scene = Arc::new(unsolved);
            }
        }
        Some(saved)
    }

    /// The viewer's work on the exercises, with the one on show as it stands.
    pub fn hand_in(&self) -> Option<HandIn> {
        let Mode::Viewing { at, .. } = &self.session.mode else { return None };
        let shown = self.session.shown()?;
        let mut work = shown.open.all_work();
        work.insert(at.step.clone(), self.staged.scene.clone());
        Some(HandIn::new(&self.session.student(), shown.lecture, &work))
            .filter(|made| !made.answers.steps.is_empty())
    }
}
