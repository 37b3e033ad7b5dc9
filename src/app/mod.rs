//! Live state, with no browser in it.
//!
//! Every input is an [`Action`]. Applying one changes the [`State`] and gives one report of [`Changes`], from
//! which the caches, the trainers, autosave and the pictures follow. Drawing only reads.

// Each module may use only those above it, and tests/architecture.rs holds them to that.
mod changes;

mod document;

mod derived;

mod training;

mod view;

mod session;

mod state;

mod controls;

pub mod action;

mod keys;

mod render;

mod handout;

pub use action::Action;
pub use changes::Changes;
pub use controls::pointer::Pointer;
pub use controls::{Readout, Shown};
pub use document::{Counts, Document, UndoStep, WeightsStatus};
pub use handout::HandoutStep;
pub use render::{ClipFrame, Gif, Paint, Snapshot, Update};
pub use session::{Autosave, Opening, Storage, StorageFull};
pub use state::{Source, State};
pub use training::{Length, Outcome, Report, Request, Runner, Speed, TRAINERS, Trigger};
pub use view::{Playback, Presence, Sizes};

use self::action::{HostAction, SceneAction};
use crate::draw::{Detail, Pixel};
use crate::flow::{Frame, Point, Stack};
use crate::scene::Refusal;

pub struct App {
    state: State,
    renderer: render::Renderer,
    /// The changes that the shell has not yet been told of.
    unreported: Changes,
}

/// What the element's `stats` gives.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Stats {
    pub steps: u32,
    /// `None` if there is no target.
    pub kl: Option<f64>,
    pub training: bool,
    pub frames: u32,
}

impl App {
    /// An app that waits for its first scene.
    pub fn new(storage: Option<Box<dyn Storage>>) -> Self {
        let state = State::new(Autosave::new(storage));
        let mut app = Self { state, renderer: Default::default(), unreported: Changes::empty() };
        app.update(HostAction::Tick(0.0));
        // The stand-in scene is not reported, or the page would put it in its address.
        app.take_changes();
        app
    }

    /// An app with a scene and no storage.
    pub fn open(scene: &str) -> Result<Self, Refusal> {
        let mut app = Self::new(None);
        app.apply(Source::Program, SceneAction::Load(scene.into()))?;
        Ok(app)
    }

    /// The one way for state to change.
    pub fn apply(&mut self, source: Source, action: impl Into<Action>) -> Result<Changes, Refusal> {
        let (outcome, changes) = self.state.change(source, |state| action.into().apply(state));
        self.renderer.follow(changes);
        self.unreported |= changes;
        outcome.map(|()| changes)
    }

    /// Applies an action of the program's that cannot be refused.
    pub fn update(&mut self, action: impl Into<Action>) -> Changes {
        self.apply(Source::Program, action).unwrap_or_default()
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn action_for_key(&self, key: &str) -> Option<Action> {
        keys::action_for_key(&self.state, key)
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.unreported)
    }

    /// What one of the [`TRAINERS`] is to be told.
    pub fn take_requests(&mut self, trainer: usize) -> Vec<Request> {
        self.state.training.take_requests(trainer)
    }

    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        self.state.training.take_outcomes()
    }

    pub fn needs_frame(&self) -> bool {
        self.renderer.needs_frame(&self.state)
    }

    /// How many pictures of the stage have been drawn.
    pub fn frames(&self) -> u32 {
        self.renderer.frames()
    }

    pub fn paint(&mut self, paint: Paint) -> Update {
        self.renderer.paint(&self.state, paint)
    }

    /// Has everything painted again, for canvases that are new.
    pub fn repaint(&mut self) {
        self.renderer.follow(Changes::DISPLAY);
    }

    pub fn readout(&self) -> Readout {
        controls::read(&self.state)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.state)
    }

    pub fn stats(&self) -> Stats {
        let State { document, derived, training, .. } = &self.state;
        let kl = derived.kl(document).map(|estimate| estimate.shown());
        Stats { steps: document.log.steps, kl, training: training.is_running(), frames: self.frames() }
    }

    fn flow(&self) -> &Stack {
        self.state.derived.flow(&self.state.document)
    }

    /// This and the next two are in the flow's own units.
    pub fn forward(&self, points: &mut [Point]) {
        let [start, end] = self.frames_of_ends();
        points.iter_mut().for_each(|point| *point = start.to_stage(*point));
        self.state.derived.forward(self.state.document.stack(), points);
        points.iter_mut().for_each(|point| *point = end.to_own(*point));
    }

    pub fn inverse(&self, points: &mut [Point]) {
        let [start, end] = self.frames_of_ends();
        points.iter_mut().for_each(|point| *point = end.to_stage(*point));
        match self.state.derived.exhibit().continuous_flow() {
            Some(flow) => flow.inverse(points),
            None => self.flow().inverse::<f64>(points, self.flow().duration()),
        }
        points.iter_mut().for_each(|point| *point = start.to_own(*point));
    }

    pub fn log_density(&self, points: &[Point]) -> Vec<f64> {
        match self.state.derived.exhibit().continuous_flow() {
            Some(flow) => points.iter().map(|&point| flow.log_density(point, 1.0)).collect(),
            None => {
                let ([_, end], flow) = (self.frames_of_ends(), self.flow());
                let points: Vec<Point> = points.iter().map(|&point| end.to_stage(point)).collect();
                let on_stage = self.state.document.scene().base.pushed::<f64>(flow, flow.duration(), &points);
                on_stage.into_iter().map(|log_density| log_density - end.log_area()).collect()
            }
        }
    }

    fn frames_of_ends(&self) -> [Frame; 2] {
        [0.0, self.flow().duration()].map(|time| self.flow().frame_at(time))
    }

    /// The position at these shares of the stage's width and height, which no scaling by a host can upset.
    pub fn pixel_at(&self, [across, down]: [f64; 2]) -> Pixel {
        let [width, height] = self.state.context().size;
        Pixel { x: across * width, y: down * height }
    }

    /// Where the main pane shows a point of the plane, as such shares.
    pub fn shares_of(&self, point: Point) -> [f64; 2] {
        let camera = self.state.layout(Detail::Moving).camera_of(0);
        let at = camera.to_pixel(self.frames_of_ends()[1].to_stage(point));
        [at.x / camera.width, at.y / camera.height]
    }
}
