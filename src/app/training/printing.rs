//! Training for a printer, which will not wait for a worker. It is done on this thread, so it must be brief.

use super::control::{Charting, Run};
use super::slot::Owner;
use super::{POINTS_A_RUN, Runner, TRAINERS, Training};
use crate::app::changes::Changes;
use crate::app::derived::Derived;
use crate::app::document::Document;

/// This many figures train in full for one print. Any more share the same work.
const FULL_FIGURES: f64 = 4.0;
/// A run that is cut to less than this share of its steps no longer looks fitted.
const MIN_SHARE: f64 = 0.1;

/// The runs that were cut short for a printer, and are to be done in full afterwards.
#[derive(Default)]
pub struct Shortened {
    pub model: bool,
    trials: bool,
}

impl Training {
    /// Whether the stage has training left to do, now or once a print is over.
    pub fn has_work_left(&self) -> bool {
        self.is_awaited() || self.shortened.model || self.shortened.trials
    }

    /// Does the rest of the stage's training here, as one of this many figures that a printer waits for.
    pub fn finish_here(
        &mut self,
        document: &mut Document,
        derived: &Derived,
        figures: u32,
        clock: &dyn Fn() -> f64,
    ) {
        let share = (FULL_FIGURES / f64::from(figures)).clamp(MIN_SHARE, 1.0);
        // Trainers take turns here, but their curves are charted as if they had worked side by side.
        let mut times = [self.scheduler.clock; TRAINERS];
        while let Some(trainer) = (0..TRAINERS).find(|&trainer| self.is_due(trainer)) {
            let shortened = if trainer == 0 { &mut self.shortened.model } else { &mut self.shortened.trials };
            *shortened |= share < 1.0;
            let steps = self.slot(trainer).shorten(share);
            let (scene, mut runner) = (self.scene_in(trainer, document), Runner::default());
            if let Some(request) = self.slot(trainer).hand_over(scene) {
                runner.handle_request(request, clock());
            }
            let (job, began) = (self.slot(trainer).latest_id(), times[trainer]);
            while let Some(report) = runner.take_steps(steps.div_ceil(POINTS_A_RUN), clock) {
                times[trainer] = began + report.seconds;
                self.scheduler.clock = times[trainer];
                self.take_report(trainer, &report, document, derived, Charting::EveryReport);
            }
            // A job that could not run at all must not be tried for ever.
            if self.slot(trainer).latest_id() == job {
                self.slot(trainer).stop();
            }
        }
        self.scheduler.clock = times[1..].iter().copied().fold(0.0, f64::max);
    }

    pub fn redo_shortened_runs(&mut self, document: &mut Document) {
        let Shortened { model, trials } = std::mem::take(&mut self.shortened);
        if model {
            document.refit();
        }
        if trials {
            self.scheduler.run();
            self.changes |= Changes::TRIALS;
        }
    }

    fn is_due(&self, trainer: usize) -> bool {
        match trainer.checked_sub(1) {
            Some(slot) => self.has_trial_job() && self.scheduler.slots[slot].trainer.has_job(),
            None => self.is_awaited() && self.model.owner() == Some(Owner::App) && self.run == Run::Running,
        }
    }
}
