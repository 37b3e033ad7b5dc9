//! The trainer's side of the protocol. It runs in a worker, or between frames where there is none.

use super::protocol::{Length, Plan, Recorded, Report, Request};
use crate::density::Dataset;
use crate::exhibit::{Losses, objective};
use crate::scene::TrainingJob;
use crate::train::{Schedule, Trainer};

/// By this point of a fit its rate has fallen to that of following, so a drag takes over from it.
const HANDOVER: f64 = 0.42;
const STEPS_A_CLOCK_READING: u32 = 4;

#[derive(Default)]
pub struct Runner {
    run: Option<ActiveJob>,
    allowance: u32,
}

struct ActiveJob {
    job: u32,
    trainer: Trainer,
    /// What was asked for. The trainer has the latest weights.
    work: TrainingJob,
    dataset: Option<Dataset>,
    /// The losses on the dataset since the plan began.
    losses: Vec<Losses>,
    steps_to_record: Vec<u32>,
    plan: Plan,
    steps: u32,
    /// The count of steps at which the plan began.
    first_step: u32,
    started: f64,
    progress: f64,
}

impl ActiveJob {
    /// Measures the losses at the end, and at steps that lie evenly on a logarithmic axis.
    fn record_losses(&mut self) {
        let Some(dataset) = &self.dataset else { return };
        let steps = self.steps - self.first_step;
        let due = self.losses.last().map_or(Losses::FIRST_STEP, |last| last.steps + last.steps / 6);
        if steps >= due || self.progress >= 1.0 {
            let [training, held_out] = dataset.losses(self.work.base, self.trainer.stack());
            self.losses.push(Losses { steps, training, held_out });
        }
    }
}

impl Runner {
    /// `now` is in seconds.
    pub fn handle_request(&mut self, request: Request, now: f64) {
        match request {
            Request::Start { job, work, steps, plan } => {
                let seed = work.seed_after(steps);
                self.run = objective(&work, seed).map(|objective| {
                    let trainer = work.trainer(objective, seed);
                    ActiveJob {
                        job,
                        trainer,
                        dataset: work.dataset(),
                        work: *work,
                        losses: Vec::new(),
                        steps_to_record: Vec::new(),
                        plan,
                        steps,
                        first_step: steps - plan.done.0,
                        started: now - plan.done.1,
                        progress: 0.0,
                    }
                });
            }
            Request::Retarget { job, target } => {
                let Some(run) = &mut self.run else { return };
                run.work.target = target;
                let Some(objective) = objective(&run.work, run.work.seed_after(run.steps)) else { return };
                run.job = job;
                run.steps_to_record.clear();
                run.trainer.retarget(objective);
                run.dataset = run.work.dataset();
                if run.plan.schedule == Schedule::Follow || run.progress >= HANDOVER {
                    run.plan = Plan::of_steps(Schedule::Follow, run.work.steps_to_follow);
                    run.losses.clear();
                    run.first_step = run.steps;
                    run.progress = 0.0;
                }
            }
            Request::Record(steps) => {
                if let Some(run) = &mut self.run {
                    run.steps_to_record = steps;
                }
            }
            Request::Allow(steps) => self.allowance = steps,
        }
    }

    /// Trains for this many steps, however long they take, and reports; `None` if there was nothing to do.
    pub fn take_steps(&mut self, steps: u32, clock: &dyn Fn() -> f64) -> Option<Report> {
        self.allowance = self.run.as_ref()?.steps + steps;
        self.work(f64::INFINITY, clock)
    }

    /// Trains for about `seconds` by `clock`, and reports; `None` if there was nothing to do.
    pub fn work(&mut self, seconds: f64, clock: &dyn Fn() -> f64) -> Option<Report> {
        let allowance = self.allowance;
        let has_work = |run: &ActiveJob| run.progress < 1.0 && run.steps < allowance;
        let run = self.run.as_mut().filter(|run| has_work(run))?;
        let mut now = clock();
        let (deadline, mut recorded) = (now + seconds, Vec::new());
        while has_work(run) && now < deadline {
            run.trainer.step(run.plan.schedule, run.progress);
            run.steps += 1;
            if run.steps % STEPS_A_CLOCK_READING == 0 {
                now = clock();
            }
            run.progress = match run.plan.length {
                _ if run.trainer.has_given_up() => 1.0,
                Length::Steps(steps) => f64::from(run.steps - run.first_step) / f64::from(steps),
                Length::Seconds(seconds) => (now - run.started) / seconds,
            };
            run.record_losses();
            if run.steps_to_record.binary_search(&run.steps).is_ok() {
                recorded.push(Recorded { steps: run.steps, rows: run.trainer.stack().rows() });
            }
        }
        Some(Report {
            job: run.job,
            rows: run.trainer.stack().rows(),
            steps: run.steps,
            seconds: clock() - run.started,
            rollbacks: run.trainer.rollbacks(),
            gave_up: run.trainer.has_given_up(),
            progress: run.progress,
            losses: run.losses.clone(),
            recorded,
        })
    }
}
