//! Live state, with no browser in it. Data flows one way:
//! gesture → edit → scene → trainer → weights → picture.

mod captions;
mod commands;
mod edits;
mod export;
mod fit;
mod gesture;
mod gif;
mod grips;
mod history;
mod imports;
mod keys;
mod lab;
mod playback;
mod playing;
mod programme;
mod protocol;
mod readout;
mod runner;
mod screen;
mod staging;
mod steering;
mod tinker;
mod tools;
mod training;
mod viewport;
mod visits;

pub use self::gif::Gif;
pub use export::Snapshot;
pub use gesture::Pointer;
pub use programme::menus;
pub use protocol::{Length, Report, Request};
pub use readout::Shown;
pub use runner::Runner;
pub use screen::{Layout, Update};
pub use steering::TRAINERS;

use self::playing::Autoplay;
use crate::draw::{Outlines, Timeline};
use crate::flow::{Point, Stack};
use crate::scene::Scene;

#[derive(Default)]
pub struct App {
    /// Without its weights and time, which change too often to live there.
    scene: Scene,
    stack: Stack,
    outlines: Outlines,
    staged: staging::Staged,
    timeline: Timeline,
    lab: lab::Lab,
    /// The user's own scene, during a lesson.
    home: Option<Box<visits::Home>>,
    /// The step that was opened, before any that it led to.
    first_step: String,
    playback: playback::Playback,
    autoplay: Autoplay,
    pub training: training::Training,
    /// Whether it trains only when asked.
    manual: bool,
    /// Whether training is paused only so as to leave a hand edit alone.
    paused_for_hand: bool,
    fit: fit::Fit,
    /// The KL that the last whole schedule reached.
    fitted_kl: f64,
    hand: gesture::Hand,
    screen: screen::Screen,
    history: history::History,
    import: Option<imports::Import>,
    tab: Tab,
    notice: String,
    pub reduced_motion: bool,
    /// Counts changes that a host would want to hear of: edits, settings and finished training.
    pub revision: u32,
}

/// The pages of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tab {
    #[default]
    Flow,
    Target,
    Look,
    Model,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Stats {
    pub steps: u32,
    pub kl: Option<f64>,
    pub training: bool,
    pub frames: u32,
}

impl App {
    pub fn new(scene: Scene) -> Self {
        let mut app = Self::default();
        app.load(scene);
        app
    }

    /// Replaces the scene. One with weights is left as it is; one without starts training.
    pub fn load(&mut self, mut scene: Scene) {
        self.leave_for(&scene);
        self.lab.forget();
        self.training.stop();
        self.training.paused = !scene.bypassed.is_empty();
        self.history = Default::default();
        self.paused_for_hand = self.training.paused;
        self.hand.probe_is_pinned = scene.view.probe.is_some() && !scene.view.pair;
        self.hand.tool = if self.hand.probe_is_pinned { tools::Tool::Probe } else { tools::Tool::Select };
        self.stack = scene.stack();
        let untrained = scene.weights.take().is_none();
        if untrained {
            scene.bypassed.clear();
            self.training.paused = false;
        }
        let time = scene.view.time.take();
        if !scene.lesson.is_empty() {
            self.tab = Tab::Flow;
        }
        self.scene = scene;
        self.autoplay = Autoplay::Off;
        self.hand.let_go();
        self.notice.clear();
        self.target_changed();
        self.playback = Default::default();
        self.playback.time = time.unwrap_or(f64::MAX).clamp(0.0, self.duration());
        self.count_afresh();
        if untrained {
            self.refit();
        }
    }

    /// A model that is off the stage and waits for its training has no weights worth keeping.
    pub fn save(&self) -> Scene {
        let mut scene = self.with_weights();
        scene.weights.take_if(|_| self.training.benched && self.is_untrained());
        scene
    }

    fn is_untrained(&self) -> bool {
        self.training.own_plan().is_some() || self.stack == self.scene.fresh_stack()
    }

    fn with_weights(&self) -> Scene {
        let mut scene = Scene { weights: Some(self.stack.clone()), ..self.scene.clone() };
        scene.view.time = Some(self.playback.time).filter(|&time| time < self.duration());
        scene
    }

    /// The scene to come back to. Half-trained weights would never be trained further, so they are left out.
    pub fn autosave(&self) -> Option<Scene> {
        if self.is_in_lesson() {
            return self.home_to_autosave();
        }
        let mut scene = self.save();
        if self.is_untrained() {
            scene.weights = None;
        }
        if self.autoplay == Autoplay::Playing {
            scene.view.time = None;
        }
        Some(scene)
    }

    pub fn forward(&self, points: &mut [Point]) {
        self.flow().forward::<f64>(points, self.flow().duration());
    }

    pub fn inverse(&self, points: &mut [Point]) {
        self.flow().inverse::<f64>(points, self.flow().duration());
    }

    pub fn log_density(&self, points: &[Point]) -> Vec<f64> {
        self.scene.base.pushed::<f64>(self.flow(), self.flow().duration(), points)
    }

    /// The KL that is shown, or `None` if there is no target.
    pub fn kl(&self) -> Option<f64> {
        self.fit.kl(&self.scene, self.flow()).map(crate::measure::Estimate::shown)
    }

    pub fn stats(&self) -> Stats {
        Stats {
            steps: self.training.steps,
            kl: self.kl(),
            training: self.is_training(),
            frames: self.frames(),
        }
    }

    pub fn notify(&mut self, words: &str) {
        words.clone_into(&mut self.notice);
    }
}
