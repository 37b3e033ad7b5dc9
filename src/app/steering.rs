//! When the model trains, and what becomes of the trainer's reports.

use super::App;
use super::lab::BENCHES;
use super::protocol::{Length, Plan, Report, Request};
use crate::scene::Refusal;
use crate::train::Schedule;

/// Following is given up for a whole schedule if it ends above this KL and well above the last fit's.
const POOR_FIT: f64 = 0.1;

/// The scene's own trainer comes first, and then those of the experiments.
pub const TRAINERS: usize = 1 + BENCHES;

/// Whether a schedule that has ended at this KL calls for a whole one. A whole one notes its KL instead.
pub(super) fn follows_poorly(schedule: Schedule, kl: f64, fitted_kl: &mut f64) -> bool {
    if schedule == Schedule::Fit {
        *fitted_kl = kl;
    }
    kl > POOR_FIT.max(1.5 * *fitted_kl)
}

impl App {
    /// Starts one whole schedule for a program, from the present weights, and returns the job's id.
    pub fn train(&mut self, length: Option<Length>) -> Result<u32, Refusal> {
        if self.scene.target.shapes.is_empty() {
            return Err("There is no target to train on. Add a shape first.".into());
        }
        let usual = Plan::usual(Schedule::Fit, &self.scene.model);
        self.training.paused = false;
        self.end_bypasses();
        Ok(self.training.start(
            self.with_weights(),
            Plan { length: length.unwrap_or(usual.length), ..usual },
            true,
        ))
    }

    pub fn set_autotrain(&mut self, on: bool) {
        if std::mem::replace(&mut self.manual, !on) != on {
            return;
        }
        self.restage();
        if !on {
            self.lab.cancel();
            self.training.stop_unless_asked();
        } else if !self.training.has_job() && self.stack == self.scene.fresh_stack() {
            self.refit();
        }
    }

    pub fn hear(&mut self, report: &Report) {
        let Some(news) = self.training.hear(report) else { return };
        self.stack.set_rows(&report.rows);
        self.weights_changed();
        if report.gave_up {
            self.notify(
                "Training kept diverging and has stopped at its last good weights. Lower the learning rate.",
            );
        } else if news.rolled_back {
            self.notify("Training diverged, so it rolled back to its last good weights and halved its rate.");
        }
        if !self.training.has_job() {
            self.revision += 1;
        }
        let ended = news.completed.and_then(|schedule| Some((schedule, self.kl()?)));
        if ended.is_some_and(|(schedule, kl)| follows_poorly(schedule, kl, &mut self.fitted_kl))
            && !report.gave_up
        {
            self.refit();
        }
    }

    /// What one of the [`TRAINERS`] is to be told.
    pub fn take_orders(&mut self, trainer: usize) -> Vec<Request> {
        match trainer.checked_sub(1) {
            Some(bench) => self.lab.take_orders(bench),
            None => self.training.take_orders(),
        }
    }

    pub fn hear_from(&mut self, trainer: usize, report: &Report) {
        match trainer.checked_sub(1) {
            Some(bench) if self.lab.hear(bench, report, self.fit.evaluator.as_deref()) => {
                self.revision += u32::from(!self.lab.has_job());
                self.screen.model_changed();
            }
            Some(_) => {}
            None => self.hear(report),
        }
    }

    /// A trainer has been lost and replaced: carry on from the last weights that it reported.
    pub fn restart_trainer(&mut self, trainer: usize) {
        match trainer.checked_sub(1) {
            Some(bench) => self.lab.restart(bench),
            None => self.training.restart(self.with_weights()),
        }
    }

    /// Out of sight, nothing trains of its own accord.
    pub fn suspend(&mut self, suspended: bool) {
        self.training.suspended = suspended;
        self.lab.suspend(suspended);
    }

    pub(super) fn is_training(&self) -> bool {
        self.training.is_running() || self.lab.is_running()
    }

    /// Whether the trainers could go without a job in view being cut short.
    pub fn is_idle(&self) -> bool {
        !self.is_training() && !self.awaits_training()
    }

    /// Whether anything on the stage has training left to do.
    pub(super) fn awaits_training(&self) -> bool {
        (self.training.has_job() && !self.training.benched) || self.lab.has_job()
    }

    /// Does the rest of the page's own jobs here and now.
    pub(super) fn finish_training(&mut self) {
        self.lab.finish(self.fit.evaluator.as_deref());
        self.screen.model_changed();
        if self.training.own_plan().is_some() && !self.training.benched {
            self.restart_trainer(0);
            self.training.run_here().inspect(|report| self.hear(report));
        }
    }

    /// Starts a schedule, whether or not training is automatic.
    pub(super) fn begin(&mut self, schedule: Schedule) {
        self.training.stop();
        if !self.scene.target.shapes.is_empty() {
            self.training.start(self.with_weights(), Plan::usual(schedule, &self.scene.model), false);
        }
    }

    /// Answers a large change with a whole schedule.
    pub(super) fn refit(&mut self) {
        if self.manual { self.training.stop() } else { self.begin(Schedule::Fit) }
    }

    /// Answers a small change of the target by carrying on.
    pub(super) fn follow(&mut self) {
        if self.training.retarget(&self.scene) {
            return;
        }
        if self.manual { self.training.stop() } else { self.begin(Schedule::Follow) }
    }

    /// Throws the weights away and trains again.
    pub(super) fn reset(&mut self) {
        self.training.stop();
        self.stack = self.scene.fresh_stack();
        self.scene.bypassed.clear();
        self.hand.bend = None;
        // A pause that protects a hand edit ends with the weights that it protects.
        self.training.paused &= !std::mem::take(&mut self.paused_for_hand);
        self.lab.forget();
        self.restage();
        self.set_time(self.duration());
        self.count_afresh();
        self.refit();
    }

    pub(super) fn count_afresh(&mut self) {
        (self.training.steps, self.fitted_kl) = (0, 0.0);
        self.fit.history.clear();
        self.revision += 1;
        self.weights_changed();
    }

    pub(super) fn weights_changed(&mut self) {
        self.fit.forget_weights();
        self.screen.model_changed();
    }
}
