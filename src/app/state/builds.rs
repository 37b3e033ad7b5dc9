//! Puts the stage where a step's builds say, at once or in motion.

use super::State;
use crate::app::changes::Changes;
use crate::app::session::Mode;
use crate::app::view::{BuildProgress, Presence, Rewind, Sweep};
use crate::exhibit::parameters_of;
use crate::scene::{Parameters, Scene, Step};

/// The sweep from a scene's parameters to those that a step has after so many presses. What no build has set so far
/// is as the author wrote it, and what no build ever sets is left to the viewer.
pub fn sweep_to(step: &Step, presses: usize, scene: &Scene) -> Sweep {
    let (from, written, pose) =
        (parameters_of(scene), parameters_of(&step.scene.scene()), step.pose_after(presses));
    let mut to = Parameters::default();
    for name in step.builds.iter().flat_map(|build| build.parameters.names()) {
        let value = pose.parameters.get(name).or(written.get(name)).filter(|_| from.get(name).is_some());
        value.into_iter().for_each(|value| to.set(name, value.clone()));
    }
    Sweep { from, to, share: 0.0 }
}

impl State {
    /// Puts a step that has just come on show at its opening. An author is shown the scene as they left it, and a
    /// viewer's own work is not touched until they press.
    pub(super) fn open_builds(&mut self) {
        self.builds = BuildProgress::default();
        self.presentation.iter_mut().for_each(|presentation| presentation.ink.clear());
        if self.is_posed() {
            self.go_to_press(0, true);
        }
    }

    /// Whether the stage is only where a step's builds have put it, and so is neither a viewer's work nor the written scene.
    pub(super) fn is_posed(&self) -> bool {
        let has_builds = self.session.shown().is_some_and(|shown| !shown.step.builds.is_empty());
        has_builds && matches!(self.session.mode, Mode::Viewing { .. }) && !self.document.is_modified
    }

    /// Takes the stage to where it stands after so many presses.
    pub fn go_to_press(&mut self, presses: usize, at_once: bool) {
        let Some(step) = self.session.shown().map(|shown| shown.step.clone()) else { return };
        if step.builds.is_empty() {
            return;
        }
        let (before, pose) = (step.pose_after(self.builds.presses), step.pose_after(presses));
        let is_forward = presses > self.builds.presses;
        let at_once = at_once || self.display.reduced_motion;
        self.end_sweep();
        self.builds.presses = presses.min(step.presses());

        self.builds.sweep = Some(sweep_to(&step, presses, self.document.scene())).filter(Sweep::moves);
        if at_once {
            self.end_sweep();
        }

        // An author's stage is the written scene, which must keep the depth that the step opens with.
        if step.builds.iter().any(|build| build.couplings.is_some()) && !self.session.mode.is_writing() {
            self.document.pose_depth(pose.couplings.unwrap_or(step.scene.model.couplings));
        }

        if let Some(time) = step.time_after(presses) {
            if at_once { self.playback.stand_at(time) } else { self.playback.step_to(time, false) }
        }

        self.builds.holds_training = pose.is_untrained;
        if step.builds.iter().any(|build| build.replays_training) {
            let is_replayed =
                is_forward && !at_once && step.build_of(presses).is_some_and(|build| build.replays_training);
            if before.is_untrained || is_replayed || self.rewind.is_replaying() {
                self.rewind = if is_replayed { Rewind::Replaying(0.0) } else { Rewind::Present };
            }
        }
        self.document.report_builds();
    }

    pub fn tick_sweep(&mut self, seconds: f64) {
        let Some(sweep) = &mut self.builds.sweep else { return };
        sweep.tick(seconds);
        self.document.pose(&sweep.values(self.document.scene()));
        self.builds.sweep.take_if(|sweep| sweep.share >= 1.0);
    }

    fn end_sweep(&mut self) {
        self.tick_sweep(f64::INFINITY);
    }

    /// A printer is shown a step after its last build, unless the stage holds someone's work.
    pub fn set_presence(&mut self, presence: Presence) {
        self.display.presence = presence;
        if presence == Presence::Printing {
            if self.is_posed() {
                self.builds.before_printing.get_or_insert(self.builds.presses);
                self.go_to_press(usize::MAX, true);
            }
        } else if let Some(presses) = self.builds.before_printing.take() {
            self.go_to_press(presses, true);
        }
    }

    /// Keeps the stage at the start of the run while its replay is still to come, unless the viewer takes over.
    pub(super) fn hold_training(&mut self, changes: Changes) {
        if changes.intersects(Changes::TARGET | Changes::MODEL) && !changes.contains(Changes::LOADED) {
            self.builds.holds_training = false;
        }
        if self.builds.holds_training && !self.document.log.recording.snapshots().is_empty() {
            self.builds.holds_training = false;
            self.rewind = Rewind::Still(0.0);
        }
    }

    /// Brings the marks on the stage into line with the step and its builds.
    pub(super) fn update_marks(&mut self) -> Changes {
        let shows_all = self.session.mode.is_writing() || self.display.presence == Presence::Printing;
        let presses = if shows_all { usize::MAX } else { self.builds.presses };
        let marks = self.session.shown().map(|shown| shown.step.marks_after(presses)).unwrap_or_default();
        Changes::BUILDS.when(std::mem::replace(&mut self.builds.marks, marks) != self.builds.marks)
    }
}
