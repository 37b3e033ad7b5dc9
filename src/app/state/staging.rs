//! Keeps the stage and the session in step.
//!
//! Every scene that can be on the stage lives in the session. After each action the stage is written back to it, and
//! if the session's scene has been replaced instead, by another tab or a file, the stage opens that as an edit that
//! can be undone. So no action has to remember to keep anything.

use std::sync::Arc;

use super::{Source, State};
use crate::app::changes::Changes;
use crate::app::document::Document;
use crate::app::session::{Mode, Opening, Position};
use crate::app::storage::{Cause, Listed};
use crate::app::training::Speed;
use crate::app::view::{Playback, Tab};
use crate::scene::SavedScene;

/// What ties a document to the session.
#[derive(Clone, Default)]
pub struct Staged {
    /// The session's scene as the document last read or wrote it.
    source: Arc<SavedScene>,
    /// The document in its saved form. It differs from the source by what the session does not keep, such as the
    /// weights that a step has trained for itself.
    pub scene: Arc<SavedScene>,
}

impl Staged {
    fn of(scene: Arc<SavedScene>) -> Self {
        Self { source: scene.clone(), scene }
    }
}

/// A document that has left the stage, and waits with its undo history.
pub struct Parked {
    mode: Mode,
    document: Document,
    time: Option<f64>,
    staged: Staged,
}

impl State {
    /// Changes what is on show.
    pub fn go(&mut self, mode: Mode) {
        self.park();
        self.load_stage(mode);
    }

    /// The same, for a scene that has no past to undo to.
    pub fn go_afresh(&mut self, mode: Mode) {
        self.park();
        self.parked.retain(|parked| !parked.mode.has_scene_of(&mode));
        self.load_stage(mode);
    }

    /// Sets or clears the viewer's work on a step, on show or not, as an edit that can be undone there.
    pub fn replace_work(&mut self, at: &Position, scene: Option<Arc<SavedScene>>, cause: Cause) {
        let mode = Mode::viewing(at.clone());
        let (old, is_work) = self.session.scene_for(&mode);
        let is_parked = self.parked.iter().any(|parked| parked.mode.has_scene_of(&mode));
        if is_work && !is_parked && !self.session.mode.has_scene_of(&mode) {
            let mut document = Document::new(&old);
            document.is_modified = true;
            self.parked.push(Parked { mode, document, time: old.view.time, staged: Staged::of(old) });
        }
        let Some(open) = self.session.library.get_mut(&at.lecture) else { return };
        let (store, is_kept) = (&self.session.store, open.keeps_work(&at.step));
        let is_replaced = scene.as_ref().is_some_and(|next| match is_kept {
            true => open.set_work_aside(store, &at.step, next),
            false => open.adopt_target(store, &next.target, cause),
        });
        open.set_work(store, &at.step, scene, cause);
        if is_replaced {
            self.announce("This has replaced work of yours. A copy of that is under Yours.");
        }
    }

    /// Has the layers start as the `autoplay` and `fragments` attributes say.
    pub fn begin_playback(&mut self) {
        if self.session.shown().is_some_and(|shown| !shown.step.builds.is_empty()) {
            return self.playback.set_autoplay(false);
        }
        let opening = self.session.opening;
        self.playback.set_autoplay(opening == Opening::Autoplay && !self.display.reduced_motion);
        if opening == Opening::Fragments {
            self.playback.go_to_start();
        }
    }

    /// Writes all that has changed to storage, with the time at which the layers stand.
    pub fn save(&mut self) {
        self.keep_stage(Cause::Progress);
        self.session.save();
    }

    /// Removes what has been deleted for good, and closes what was open of it.
    pub fn purge(&mut self) {
        let session = &mut self.session;
        for Listed { key, .. } in session.store.listing().iter().filter(|listed| listed.header.deleted > 0) {
            if session.mode.position().is_none_or(|at| at.lecture != key.name()) {
                session.library.close(key.name());
                self.parked.retain(|parked| parked.mode.position().is_none_or(|at| at.lecture != key.name()));
            }
        }
        session.store.purge();
    }

    fn park(&mut self) {
        let (mode, has_past) =
            (self.session.mode.clone(), self.document.can_undo() || self.document.can_redo());
        if let Mode::Viewing { at, .. } = &mode
            && let Some((open, store)) =
                self.session.shown_mut().filter(|(open, _)| !open.keeps_work(&at.step))
        {
            open.set_work(store, &at.step, None, Cause::Nothing);
        }
        if mode == Mode::Own || (has_past && !matches!(mode, Mode::Reviewing { .. })) {
            let mut document = std::mem::replace(&mut self.document, Document::new(&SavedScene::default()));
            document.close_step();
            if self.staged.scene.training.paused && !document.is_held() {
                document.hold();
            }
            self.parked.push(Parked {
                mode,
                document,
                time: self.playback.position(),
                staged: self.staged.clone(),
            });
        }
    }

    fn load_stage(&mut self, mode: Mode) {
        let session = &mut self.session;
        let (scene, is_work) = session.scene_for(&mode);
        match self.parked.iter().position(|parked| parked.mode.has_scene_of(&mode)) {
            Some(index) => {
                let Parked { document, time, staged, .. } = self.parked.swap_remove(index);
                self.document = document;
                self.document.report_loaded();
                self.playback = Playback::at(time);
                self.staged = staged;
            }
            None => {
                session.theme = scene.view.theme.or(session.theme);
                // Only a run that is made here can be replayed.
                let step = mode.position().and_then(|at| session.step_at(at)).map(|shown| shown.step);
                let replays = step.is_some_and(|step| step.builds.iter().any(|build| build.replays_training));
                let is_trained_afresh = replays && !is_work && matches!(mode, Mode::Viewing { .. });
                self.document = Document::new(&if is_trained_afresh {
                    scene.without_reproducible_weights()
                } else {
                    SavedScene::clone(&scene)
                });
                self.document.is_modified = is_work;
                self.playback = Playback::at(scene.view.time);
                self.staged = Staged::of(scene);
            }
        }
        // Slow motion is the point of one step, and would only puzzle in the next.
        if mode != Mode::Own || session.mode != Mode::Own {
            self.training.speed = Speed::Full;
        }
        if mode != Mode::Own {
            self.tab = Tab::Flow;
        }
        session.library.close_unused(mode.position().map(|at| &*at.lecture));
        session.mode = mode;
        session.address = session.present_address();
        if let Some((open, _)) = session.shown_mut() {
            open.close_step();
        }
        self.presentation.take_if(|_| !matches!(session.mode, Mode::Viewing { .. }));
        self.follow_session();
        self.open_builds();
    }

    /// Brings the stage into line with whatever has changed in the session.
    pub fn follow_session(&mut self) {
        let session = &mut self.session;
        if let Some(at) = session.mode.position().cloned()
            && let Some((open, _)) = session.shown_mut()
        {
            // If the step on show has been deleted, the one that took its place is shown.
            let Some(index) = open.lecture().index_of(&at.step) else {
                let at = open.position(open.last_index);
                return self.go(if self.session.mode.is_writing() {
                    Mode::Writing(at)
                } else {
                    Mode::viewing(at)
                });
            };
            open.last_index = index;
            open.follow_locked_target(&at.step);
        }
        let (scene, is_work) = session.scene_for(&session.mode);
        if !Arc::ptr_eq(&scene, &self.staged.source) {
            let is_replaced = scene != self.staged.source;
            if is_replaced {
                session.theme = scene.view.theme.or(session.theme);
                self.document.open(&scene);
                self.playback = Playback::at(scene.view.time);
                self.staged.scene = scene.clone();
            }
            self.document.is_modified = is_work;
            self.staged.source = scene;
            if is_replaced {
                self.open_builds();
            }
        }
        self.document.set_locks(self.session.locks());
        self.session.follow_gradebook();
    }

    /// Writes the stage back to the session, if these changes have touched it.
    pub(super) fn write_back(&mut self, source: Source, changes: Changes) {
        let has_stopped = changes.contains(Changes::TIME) && !self.playback.is_playing();
        let cause = match source {
            _ if changes.contains(Changes::LOADED) => return,
            Source::Person if changes.intersects(Changes::EDITED) => Cause::Edit,
            Source::Person if changes.intersects(Changes::RECORDED | Changes::PLAYED) => Cause::View,
            _ if changes.contains(Changes::FINISHED) => Cause::Result,
            _ if has_stopped || changes.intersects(Changes::RECORDED | Changes::TRAINED) => Cause::Progress,
            _ => return,
        };
        self.keep_stage(cause);
        match (&self.session.mode, cause) {
            // The author's own work as a viewer of this step is cleared, or they would see it in place of their edit.
            // An answer to an exercise is never cleared.
            (Mode::Writing(at), Cause::Edit)
                if self.session.shown().is_some_and(|shown| shown.step.goal.is_none()) =>
            {
                self.replace_work(&at.clone(), None, cause)
            }
            // If training alone meets the goal, the result is saved as the student's work.
            (Mode::Viewing { .. }, Cause::Result) if !self.document.is_modified && self.meets_goal() => {
                self.document.is_modified = true;
                self.keep_stage(Cause::Edit);
            }
            _ => {}
        }
    }

    fn meets_goal(&self) -> bool {
        let score = self.session.shown().and_then(|shown| shown.open.score(shown.step, &self.staged.scene));
        score.is_some_and(|score| score.is_met)
    }

    fn keep_stage(&mut self, cause: Cause) {
        let mut scene = self.stage_scene();
        scene.view.time.take_if(|_| self.playback.is_autoplaying());
        if cause == Cause::Progress && scene == *self.staged.scene {
            return;
        }
        self.staged.scene = Arc::new(scene);
        self.session.keep(self.staged.scene.clone(), cause, self.document.is_modified);
        self.staged.source = self.session.scene_for(&self.session.mode).0;
    }
}
