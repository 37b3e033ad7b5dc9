//! Trains an exhibit's trials, a few at a time, each on a trainer of its own.

use super::protocol::{Length, Plan, Report, Request};
use super::steering::follows_poorly;
use super::training::Training;
use crate::exhibit::{Trial, TrialSpec};
use crate::measure::Evaluator;
use crate::scene::Scene;
use crate::train::Schedule;

/// Two, so that both sides of a comparison can follow one drag.
pub const BENCHES: usize = 2;
/// A trial's curve looks back this many seconds.
const MEMORY: f64 = 15.0;

#[derive(Default)]
struct Bench {
    training: Training,
    trial: usize,
    /// The KL that its last whole schedule reached.
    fitted_kl: f64,
}

/// Its results outlast the exhibit, so that coming back to an experiment does not run it again.
#[derive(Default)]
pub struct Lab {
    pub trials: Vec<Trial>,
    /// All of the scene that the trials depend on.
    brief: Scene,
    benches: [Bench; BENCHES],
    in_use: bool,
    suspended: bool,
    /// Whether the trials have yet to be started.
    waiting: bool,
    /// Seconds for which anything has been training.
    clock: f64,
}

impl Lab {
    /// Turns to these trials. Those that are under way go on if nothing has changed, or only the target that
    /// they follow. With `waits`, new ones are left for [`Lab::run`].
    pub fn plan(&mut self, scene: &Scene, specs: Vec<TrialSpec>, waits: bool) {
        self.in_use = !specs.is_empty();
        self.suspend(self.suspended);
        if !self.in_use {
            return;
        }
        let Scene { base, rate, target, exhibit, .. } = scene.clone();
        let before =
            std::mem::replace(&mut self.brief, Scene { base, rate, target, exhibit, ..Scene::default() });
        let same_trials = self.trials.iter().map(|trial| &trial.spec).eq(&specs)
            && (base, rate) == (before.base, before.rate);
        if same_trials && self.brief == before {
            // They may have been scored in haste, during a drag that has now ended.
            self.trials.iter_mut().filter(|trial| trial.spec.follows()).for_each(Trial::forget_scores);
            return if self.waiting && !waits {
                self.fill_benches()
            };
        }
        if same_trials && specs[0].follows() {
            return (0..self.trials.len()).for_each(|trial| self.follow(trial, waits));
        }
        self.start_afresh(specs, waits);
    }

    fn start_afresh(&mut self, specs: Vec<TrialSpec>, waits: bool) {
        self.cancel();
        (self.trials, self.clock) = (specs.into_iter().map(Trial::new).collect(), 0.0);
        self.waiting = waits;
        if !waits {
            self.fill_benches();
        }
    }

    /// Has the next [`Lab::plan`] start afresh, even with trials that could follow.
    pub fn forget(&mut self) {
        if self.trials.first().is_some_and(|trial| trial.spec.follows()) {
            self.cancel();
            self.trials.clear();
        }
    }

    /// Runs the trials that have not finished, or all of them again if all have.
    pub fn run(&mut self) {
        if self.trials.iter().all(Trial::is_done) {
            return self.start_afresh(self.trials.iter().map(|trial| trial.spec).collect(), false);
        }
        self.fill_benches();
    }

    /// Stops, and keeps what has been finished.
    pub fn cancel(&mut self) {
        self.benches.iter_mut().for_each(|bench| bench.training.stop());
    }

    pub fn suspend(&mut self, suspended: bool) {
        self.suspended = suspended;
        self.benches.iter_mut().for_each(|bench| bench.training.suspended = suspended || !self.in_use);
    }

    pub fn is_in_use(&self) -> bool {
        self.in_use
    }

    pub fn has_job(&self) -> bool {
        self.in_use && self.benches.iter().any(|bench| bench.training.has_job())
    }

    pub fn is_running(&self) -> bool {
        self.has_job() && !self.suspended
    }

    /// From 0 to 1, by the work that each trial takes.
    pub fn progress(&self) -> f64 {
        let work = |trial: &Trial| trial.spec.model.couplings as f64 + 4.0;
        let done: f64 = self.trials.iter().map(|trial| trial.progress * work(trial)).sum();
        done / self.trials.iter().map(work).sum::<f64>().max(1.0)
    }

    fn scene_of(&self, trial: usize) -> Scene {
        let Trial { spec, stack, .. } = &self.trials[trial];
        Scene { model: spec.model, seed: spec.seed, weights: Some(stack.clone()), ..self.brief.clone() }
    }

    fn begin(&mut self, bench: usize, trial: usize, schedule: Schedule) {
        let (scene, spec) = (self.scene_of(trial), self.trials[trial].spec);
        let length = match schedule {
            Schedule::Fit => Length::Steps(spec.steps),
            Schedule::Follow => Plan::usual(schedule, &spec.model).length,
        };
        self.trials[trial].progress = 0.0;
        let bench = &mut self.benches[bench];
        // Steps are counted into the seed, and a trial's result must not depend on what ran before it.
        (bench.trial, bench.training.steps) = (trial, 0);
        bench.training.start(
            scene,
            Plan { schedule, length, fits_map: spec.map_is_mirrored.is_some(), done: (0, 0.0) },
            false,
        );
    }

    fn fill_benches(&mut self) {
        self.waiting = false;
        for trial in 0..self.trials.len() {
            let is_on = |bench: &Bench| bench.training.has_job() && bench.trial == trial;
            // A trial that follows keeps to the bench of its own number.
            let suits = |bench: &usize| {
                !self.benches[*bench].training.has_job()
                    && (*bench == trial || !self.trials[trial].spec.follows())
            };
            if let Some(bench) = (0..BENCHES)
                .find(suits)
                .filter(|_| !self.trials[trial].is_done() && !self.benches.iter().any(is_on))
            {
                self.begin(bench, trial, Schedule::Fit);
            }
        }
    }

    fn follow(&mut self, trial: usize, waits: bool) {
        let scene = self.scene_of(trial);
        self.trials[trial].forget_scores();
        (self.trials[trial].retargeted, self.trials[trial].progress) = (self.clock, 0.0);
        if waits {
            self.cancel();
        } else if !self.benches[trial].training.retarget(&scene) {
            self.begin(trial, trial, Schedule::Follow);
        }
    }

    /// Takes in a bench's report, and says whether there is anything new to see.
    pub fn hear(&mut self, bench: usize, report: &Report, evaluator: Option<&Evaluator>) -> bool {
        let Bench { training, trial: index, fitted_kl } = &mut self.benches[bench];
        let Some(news) = training.hear(report) else { return false };
        let (index, trial) = (*index, &mut self.trials[*index]);
        trial.progress = if news.completed.is_some() { 1.0 } else { report.progress.min(0.999) };
        let is_seen = trial.spec.live || trial.is_done();
        if is_seen {
            trial.stack.set_rows(&report.rows);
            trial.forget_scores();
        }
        if let Some((schedule, evaluator)) = news.completed.zip(evaluator).filter(|_| trial.spec.follows()) {
            let kl = trial.kl(evaluator, self.brief.base);
            if follows_poorly(schedule, kl, fitted_kl) && !report.gave_up {
                self.begin(bench, index, Schedule::Fit);
            }
        }
        if news.completed.is_some() {
            self.fill_benches();
        }
        is_seen
    }

    pub fn tick(&mut self, seconds: f64) {
        self.clock += if self.is_running() { seconds } else { 0.0 };
    }

    /// Adds the present KL to the curves of the trials that follow the target.
    pub fn record(&mut self, evaluator: &Evaluator) {
        for trial in self.trials.iter_mut().filter(|trial| self.in_use && trial.spec.follows()) {
            let (now, kl) = (self.clock, trial.kl(evaluator, self.brief.base));
            trial.history.retain(|&(earlier, _)| earlier < now && earlier + MEMORY >= now);
            trial.history.push((now, kl));
        }
    }

    pub fn take_orders(&mut self, bench: usize) -> Vec<Request> {
        self.benches[bench].training.take_orders()
    }

    /// A bench's trainer has been replaced by one that knows nothing.
    pub fn restart(&mut self, bench: usize) {
        let Bench { training, trial, .. } = &mut self.benches[bench];
        let (trial, had_job) = (*trial, training.has_job());
        training.stop();
        training.restart(Scene::default());
        if had_job {
            self.begin(bench, trial, Schedule::Fit);
        }
    }

    /// Does the rest of the work here and now.
    pub fn finish(&mut self, evaluator: Option<&Evaluator>) {
        while let Some(bench) = self.benches.iter().position(|bench| self.in_use && bench.training.has_job())
        {
            self.restart(bench);
            match self.benches[bench].training.run_here() {
                Some(report) => _ = self.hear(bench, &report, evaluator),
                None => self.cancel(),
            }
        }
    }
}
