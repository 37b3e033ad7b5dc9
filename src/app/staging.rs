//! Which exhibit is on the stage, and keeping it in step with the scene.

use std::rc::Rc;

use super::{App, Tab};
use crate::draw::{Detail, StageLayout, Timeline};
use crate::exhibit::{CONSTRUCTED, Exhibit, ExhibitInfo, Playground, Scale, StageContext};
use crate::flow::{Method, Point, Stack};
use crate::scene::{ExhibitConfig, ParameterValue, Refusal, inside, steps};

#[derive(Clone)]
pub(super) struct Staged {
    pub exhibit: Rc<dyn Exhibit>,
    /// Whether that is the playground, by choice or for want of a target.
    pub is_playground: bool,
}

impl Default for Staged {
    fn default() -> Self {
        Self { exhibit: Rc::new(Playground), is_playground: true }
    }
}

impl App {
    pub(super) fn stage(&self) -> StageContext<'_> {
        StageContext {
            scene: &self.scene,
            view: self.scene.view,
            stack: &self.stack,
            trials: &self.lab.trials,
            evaluator: self.fit.evaluator.as_deref(),
            outlines: &self.outlines,
            theme: self.theme(),
            size: self.stage_size(),
            time: self.time(),
            detail: Detail::Moving,
            is_training: self.training.is_running(),
            legend: self.tab == Tab::Look,
        }
    }

    pub(super) fn layout(&self, detail: Detail) -> StageLayout<'_> {
        self.staged.exhibit.layout(&StageContext { detail, ..self.stage() })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The flow of `forward`, `inverse` and `logDensity`.
    pub(super) fn flow(&self) -> &Stack {
        self.staged.exhibit.flow().unwrap_or(&self.stack)
    }

    /// Builds the exhibit again. A time at the end stays at the end, however long the timeline becomes.
    pub(super) fn restage(&mut self) {
        let entry = ExhibitInfo::of(&self.scene);
        self.staged = match (entry.build)(&self.scene, self.fit.evaluator.as_ref()) {
            Some(exhibit) => Staged { exhibit, is_playground: entry.name.is_empty() },
            None => Staged::default(),
        };
        self.training.benched = !self.staged.exhibit.shows_model();
        let specs = self.staged.exhibit.trials();
        // Trials that cannot follow a drag wait for its end.
        let waits = self.manual || (self.hand.is_busy() && !specs.iter().any(|spec| spec.follows()));
        self.lab.plan(&self.scene, specs, waits);
        self.retime();
        self.fit.forget_weights();
        self.screen.model_changed();
    }

    pub(super) fn retime(&mut self) {
        let timeline = self.staged.exhibit.timeline(&self.stage());
        let (before, after) = (self.duration(), timeline.duration());
        if before != after {
            self.playback.pause();
            self.playback.time = if self.time() == before { after } else { self.time().min(after) };
        }
        self.timeline = timeline;
    }

    /// Puts an exhibit on the stage, with the target and model as they are.
    pub(super) fn show(&mut self, name: &str) -> Result<(), Refusal> {
        ExhibitInfo::named(name).ok_or_else(|| format!("There is no exhibit “{name}”."))?;
        // Within the lecture, an exhibit comes with its words.
        let step =
            steps().iter().find(|step| self.is_in_lesson() && ExhibitInfo::of(&step.scene()).name == name);
        if let Some(step) = step {
            self.digress(step);
            return Ok(());
        }
        self.remember();
        self.change_exhibit(name);
        Ok(())
    }

    /// Whoever draws on the playground that stands in for an exhibit stays there.
    pub(super) fn keep_stand_in(&mut self) {
        if self.staged.is_playground && !ExhibitInfo::of(&self.scene).name.is_empty() {
            let tool = self.hand.tool;
            self.change_exhibit("");
            self.hand.tool = tool;
        }
    }

    fn change_exhibit(&mut self, name: &str) {
        self.scene.exhibit = ExhibitConfig::named(name);
        self.scene.model.method = if name == CONSTRUCTED { Method::Construct } else { Method::Train };
        let view = &mut self.scene.view;
        (view.centre, view.zoom, view.probe, view.pair) = ([0.0; 2], 1.0, None, false);
        self.hand = super::gesture::Hand { has_edited: self.hand.has_edited, ..Default::default() };
        (self.tab, self.revision) = (Tab::Flow, self.revision + 1);
        self.restage();
        self.set_time(self.duration());
    }

    /// Sets the exhibit's dial in this place from the value of its control.
    pub(super) fn turn_dial(&mut self, place: usize, position: &str) -> Result<(), Refusal> {
        let Some(parameter) = ExhibitInfo::of(&self.scene).parameters.get(place) else { return Ok(()) };
        if let Scale::Couplings = parameter.scale {
            return self.command("couplings", position);
        }
        let mut scene = self.scene.clone();
        match (&parameter.scale, parameter.setting(position)) {
            (Scale::Strips, ParameterValue::Number(strips)) => scene.model.strips = strips as usize,
            (_, setting) => scene.exhibit.parameters.set(parameter.name, setting),
        }
        parameter.check(&scene)?;
        // What was dragged belongs to the thing that the first menu chose.
        if place == 0 && matches!(parameter.scale, Scale::Choice(_)) {
            scene.exhibit.points.clear();
        }
        self.remember_once(parameter.name);
        (self.scene, self.revision) = (scene, self.revision + 1);
        self.restage();
        Ok(())
    }

    pub(super) fn set_points(&mut self, points: &[Point]) {
        self.remember_once("gesture");
        self.scene.exhibit.points = points.iter().copied().map(inside).collect();
        self.revision += 1;
        self.restage();
    }

    /// Takes a trial's model to the playground, as an edit that can be undone.
    pub(super) fn adopt(&mut self, trial: usize) {
        let Some(trial) = self.lab.trials.get(trial).filter(|trial| trial.spec.map_is_mirrored.is_none())
        else {
            return;
        };
        let (model, stack, is_done) = (trial.spec.model, trial.stack.clone(), trial.is_done());
        self.remember();
        self.training.stop();
        (self.scene.model, self.stack) = (model, stack);
        self.scene.bypassed.clear();
        self.change_exhibit("");
        self.count_afresh();
        if !is_done {
            self.refit();
        }
    }
}
