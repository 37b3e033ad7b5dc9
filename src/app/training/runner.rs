//! The trainer's side of the protocol. It runs in a worker, or between frames where there is none.

use super::protocol::{Length, Plan, Report, Request};
use crate::exhibit::objective;
use crate::flow::Architecture;
use crate::train::{Schedule, Trainer};

/// By this point of a fit its rate has fallen to that of following, so a drag takes over from it.
const HANDOVER: f64 = 0.78;
const STEPS_A_CLOCK_READING: u32 = 4;

#[derive(Default)]
pub struct Runner {
    run: Option<Run>,
    allowance: u32,
}

struct Run {
    job: u32,
    trainer: Trainer,
    model: Architecture,
    plan: Plan,
    steps: u32,
    /// The count of steps at which the plan began.
    first_step: u32,
    started: f64,
    progress: f64,
}

impl Runner {
    /// `now` is in seconds.
    pub fn handle_request(&mut self, request: Request, now: f64) {
        match request {
            Request::Start { job, scene, steps, plan } => {
                let seed = scene.seed_after(steps);
                self.run = objective(&scene, seed).map(|objective| {
                    let trainer = scene.trainer(objective, seed);
                    Run {
                        job,
                        trainer,
                        model: scene.model,
                        plan,
                        steps,
                        first_step: steps - plan.done.0,
                        started: now - plan.done.1,
                        progress: 0.0,
                    }
                });
            }
            Request::Retarget { job, target } => {
                let (Some(run), Some(target)) = (&mut self.run, target.distribution()) else { return };
                run.job = job;
                run.trainer.retarget(target);
                if run.plan.schedule == Schedule::Follow || run.progress >= HANDOVER {
                    run.plan = Plan::default_for(Schedule::Follow, &run.model);
                    run.first_step = run.steps;
                    run.progress = 0.0;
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
        let has_work = |run: &Run| run.progress < 1.0 && run.steps < allowance;
        let run = self.run.as_mut().filter(|run| has_work(run))?;
        let mut now = clock();
        let deadline = now + seconds;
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
        }
        Some(Report {
            job: run.job,
            rows: run.trainer.stack().rows(),
            steps: run.steps,
            seconds: clock() - run.started,
            rollbacks: run.trainer.rollbacks(),
            gave_up: run.trainer.has_given_up(),
            progress: run.progress,
        })
    }
}
