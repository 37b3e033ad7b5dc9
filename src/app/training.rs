//! The page's side of the protocol, and the first of the two clocks: pause, step and slow motion.

use serde::Serialize;

use super::Runner;
use super::protocol::{Plan, Report, Request};
use crate::scene::Scene;
use crate::train::{BATCH, Schedule};

/// One step moves nothing that a class could see.
pub const STRIDE: u32 = 10;

/// What a call of `train` came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub job: u32,
    pub steps: u32,
    pub batch: usize,
    pub seconds: f64,
}

struct Job {
    /// Reports from this id on descend from the same start.
    first: u32,
    plan: Plan,
    /// A program is waiting for it, so it runs flat out whatever the controls say.
    asked: bool,
    origin: u32,
    seconds: f64,
    rollbacks: u32,
}

#[derive(Default)]
pub struct Training {
    /// Since the last load or reset.
    pub steps: u32,
    pub paused: bool,
    pub slow: bool,
    pub suspended: bool,
    /// Whether its model is off the stage, so that there is no hurry.
    pub benched: bool,
    job: Option<Job>,
    latest: u32,
    /// How far a paused or slow job may go.
    credit: f64,
    granted: u32,
    orders: Vec<Request>,
    outcomes: Vec<Outcome>,
}

/// What a report meant.
pub struct News {
    pub rolled_back: bool,
    /// The schedule that has just ended, unless a program had asked for it.
    pub completed: Option<Schedule>,
}

impl Training {
    pub fn has_job(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.asked || !(self.paused || self.suspended || self.benched))
    }

    /// What the page is training of its own accord, unless the user has paused it.
    pub fn own_plan(&self) -> Option<Plan> {
        self.job.as_ref().filter(|job| !job.asked && !self.paused).map(|job| job.plan)
    }

    /// Whether it needs [`Training::tick`] to go on.
    pub fn is_paced(&self) -> bool {
        self.slow && self.is_running()
    }

    /// Starts a job in place of any other, and returns its id.
    pub fn start(&mut self, scene: Scene, plan: Plan, asked: bool) -> u32 {
        self.stop();
        self.latest += 1;
        let (job, steps) = (self.latest, self.steps);
        self.job = Some(Job { first: job, plan, asked, origin: steps, seconds: 0.0, rollbacks: 0 });
        self.credit = f64::from(steps);
        self.orders = vec![Request::Start { job, scene: Box::new(scene), steps, plan }];
        job
    }

    /// Turns the page's own job towards this scene's target; `false` if there is no such job.
    pub fn retarget(&mut self, scene: &Scene) -> bool {
        let Some(job) = self.job.as_mut().filter(|job| !job.asked) else { return false };
        job.plan = Plan::usual(Schedule::Follow, &scene.model);
        self.latest += 1;
        self.orders.retain(|order| !matches!(order, Request::Retarget { .. }));
        self.orders.push(Request::Retarget { job: self.latest, target: scene.target.clone() });
        true
    }

    pub fn stop(&mut self) {
        if let Some(Job { first, origin, seconds, .. }) = self.job.take().filter(|job| job.asked) {
            self.outcomes.push(Outcome { job: first, steps: self.steps - origin, batch: BATCH, seconds });
        }
    }

    pub fn pause(&mut self) {
        self.stop_if_asked();
        self.paused = true;
        self.credit = 0.0;
    }

    /// Lets a paused job take one stride.
    pub fn step(&mut self) {
        self.credit = self.credit.max(f64::from(self.steps)) + f64::from(STRIDE);
    }

    /// Slow motion gathers pace, since most of what can be seen happens in the first few hundred steps.
    pub fn tick(&mut self, seconds: f64) {
        if let Some(job) = self.job.as_ref().filter(|_| self.is_paced()) {
            let pace = (20.0 + 0.35 * f64::from(self.steps - job.origin)).min(2500.0);
            self.credit =
                self.credit.clamp(f64::from(self.steps), f64::from(self.steps) + pace) + pace * seconds;
        }
    }

    /// Takes in a report, or returns `None` if it is of a job that has been replaced.
    pub fn hear(&mut self, report: &Report) -> Option<News> {
        let job = self.job.as_mut().filter(|job| report.job >= job.first)?;
        let rolled_back = report.rollbacks > job.rollbacks;
        (self.steps, job.seconds, job.rollbacks) = (report.steps, report.seconds, report.rollbacks);
        // A report that crossed a retarget in the post is not the end.
        let ended = report.progress >= 1.0 && report.job == self.latest;
        let completed = (ended && !job.asked).then_some(job.plan.schedule);
        if ended {
            self.stop();
        }
        Some(News { rolled_back, completed })
    }

    /// Hands what is left of the job to a new trainer, which knows nothing.
    pub fn restart(&mut self, scene: Scene) {
        self.granted = 0;
        self.orders.clear();
        let Some(job) = &mut self.job else { return };
        let done = (self.steps - job.origin, job.seconds);
        let plan = if job.asked { Plan { done, ..job.plan } } else { job.plan };
        self.orders.push(Request::Start {
            job: self.latest,
            scene: Box::new(scene),
            steps: self.steps,
            plan,
        });
    }

    /// Carries out the orders that are waiting, to the end of the job, with no worker.
    pub fn run_here(&mut self) -> Option<Report> {
        let mut runner = Runner::default();
        self.orders
            .drain(..)
            .chain([Request::Allow(u32::MAX)])
            .for_each(|order| runner.handle_request(order, 0.0));
        runner.work(f64::INFINITY, &|| 0.0)
    }

    pub fn stop_if_asked(&mut self) {
        if self.job.as_ref().is_some_and(|job| job.asked) {
            self.stop();
        }
    }

    pub fn stop_unless_asked(&mut self) {
        self.job.take_if(|job| !job.asked);
    }

    pub fn take_orders(&mut self) -> Vec<Request> {
        let allowance = match &self.job {
            None => 0,
            Some(job) if job.asked => u32::MAX,
            Some(_) if self.suspended || self.benched => 0,
            Some(_) if self.paused || self.slow => self.credit as u32,
            Some(_) => u32::MAX,
        };
        if std::mem::replace(&mut self.granted, allowance) != allowance {
            self.orders.insert(0, Request::Allow(allowance));
        }
        // Orders wait while nothing may run, so that a hidden figure starts no worker.
        let ready = if allowance == 0 {
            self.orders.iter().take_while(|order| matches!(order, Request::Allow(_))).count()
        } else {
            self.orders.len()
        };
        self.orders.drain(..ready).collect()
    }

    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        std::mem::take(&mut self.outcomes)
    }
}
