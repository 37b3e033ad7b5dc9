//! Undo and redo. One gesture is one step, with the weights as they were; training is never a step.

use super::App;
use super::imports::Import;
use crate::scene::Scene;

const MAX_STEPS: usize = 100;

struct Moment {
    scene: Scene,
    /// The weights, in an eighth of the room that their tables take.
    rows: Vec<Vec<f32>>,
    import: Option<Import>,
    was_training: bool,
    was_paused: bool,
}

#[derive(Default)]
pub(super) struct History {
    past: Vec<Moment>,
    future: Vec<Moment>,
    /// The kind of edit under way. More of the same joins its step.
    open: Option<String>,
}

impl History {
    /// The next edit is a new step, whatever its kind.
    pub fn close(&mut self) {
        self.open = None;
    }

    /// A table can take hundreds of megabytes, so only the latest file is kept.
    pub fn forget_files(&mut self) {
        self.past.iter_mut().for_each(|moment| moment.import = None);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

impl App {
    fn moment(&self) -> Moment {
        Moment {
            scene: self.scene.clone(),
            rows: self.stack.rows(),
            import: self.import.clone(),
            was_training: self.training.has_job(),
            was_paused: self.training.paused,
        }
    }

    /// Call this before an edit that may go on, such as a drag.
    pub(super) fn remember_once(&mut self, kind: &str) {
        if self.history.open.as_deref() != Some(kind) {
            self.remember();
            self.history.open = Some(kind.into());
        }
    }

    /// Call this before an edit.
    pub(super) fn remember(&mut self) {
        let moment = self.moment();
        let History { past, future, open } = &mut self.history;
        past.drain(..past.len().saturating_sub(MAX_STEPS - 1));
        past.push(moment);
        future.clear();
        *open = None;
    }

    /// Takes back the edit under way, as if it had never begun.
    pub(super) fn abandon_edit(&mut self) {
        if self.history.open.is_some() {
            self.undo(false);
            self.history.future.clear();
        }
    }

    pub(super) fn undo(&mut self, redo: bool) {
        let now = self.moment();
        let History { past, future, open } = &mut self.history;
        let (from, to) = if redo { (future, past) } else { (past, future) };
        let Some(Moment { scene, rows, import, was_training, was_paused }) = from.pop() else { return };
        to.push(now);
        *open = None;

        self.training.stop();
        self.training.paused = was_paused;
        self.stack = scene.fresh_stack();
        self.stack.set_rows(&rows);
        let duration = self.duration();
        // How the scene is looked at is no part of an edit.
        self.scene = Scene { view: self.scene.view, title: self.scene.title.clone(), ..scene };
        self.import = import.or(self.import.take());
        self.hand.let_go();
        self.edited();
        self.weights_changed();
        if self.duration() != duration {
            self.set_time(self.duration());
        }
        if was_training {
            self.refit();
        }
    }

    /// Like [`App::load`], as an edit of the user's own scene that can be undone, or as a visit to a lesson.
    pub fn open(&mut self, scene: Scene) {
        if !scene.lesson.is_empty() {
            return self.visit_scene(scene);
        }
        self.go_home();
        self.remember();
        let history = std::mem::take(&mut self.history);
        self.load(scene);
        self.history = history;
    }
}
