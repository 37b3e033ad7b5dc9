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

mod storage;

mod session;

mod state;

mod controls;

pub mod action;

mod keys;

mod render;

mod article;

pub use action::Action;
pub use article::{Article, TrainedStep};
pub use changes::Changes;
pub use controls::lectures::clicker::Stop;
pub use controls::stage::pointer::Pointer;
pub use controls::{Readout, Shown};
pub use document::{Counts, Document, UndoStep, WeightsStatus};
pub use render::{ClipFrame, Gif, Output, Paint, Preview, Snapshot, Update, thumbnail};
pub use session::{Mode, Opening, Origin, Score};
pub use state::{Included, Source, State};
pub use storage::{BACKUP_HEADING, Fault, Header, Host, HostKind, Key, MemoryStorage, Storage, Store};
pub use training::{Length, Outcome, Report, Request, Runner, Speed, TRAINERS, Trigger};
pub use view::{Format, Playback, Presence, Sizes};

use std::rc::Rc;

use self::action::{HostAction, SceneAction};
use self::controls::files::share::Offer;
use crate::draw::{Detail, Pixel};
use crate::exhibit::ShownFlow;
use crate::flow::Point;
use crate::scene::{HandIn, Refusal};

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
    /// `None` if there is no target, or the stage does not show one flow.
    pub kl: Option<f64>,
    pub training: bool,
    pub frames: u32,
}

impl App {
    /// An app that waits for its first scene.
    pub fn new(storage: Rc<dyn Storage>) -> Self {
        let state = State::new(storage);
        let mut app = Self { state, renderer: Default::default(), unreported: Changes::empty() };
        app.update(HostAction::Tick(0.0));
        // The stand-in scene is not reported, or the page would put it in its address.
        app.take_changes();
        app
    }

    /// An app with a scene and no storage.
    pub fn open(scene: &str) -> Result<Self, Refusal> {
        let mut app = Self::new(Rc::new(MemoryStorage::default()));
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

    /// Whether the figure has first call on the clicker of a deck or a page that holds it.
    pub fn wants_clicker(&self) -> bool {
        controls::lectures::clicker::is_wanted(&self.state)
    }

    /// Where a press of that clicker takes it, if anywhere.
    pub fn next_stop(&self, backwards: bool) -> Option<Stop> {
        controls::lectures::clicker::next_stop(&self.state, backwards)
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

    /// What the Share dialog would export, as JSON.
    pub fn export_request(&self) -> String {
        Offer::chosen(&self.state).export_request().to_string()
    }

    /// What the Share dialog would give. A form that is not drawn has a plain picture of the stage.
    pub fn share_preview(&self) -> Result<Preview, Refusal> {
        let offer = Offer::chosen(&self.state);
        if let Some(code) = offer.qr() {
            return Ok(Preview::of_picture(code.picture(8.0)));
        }
        let mut snapshot = self.snapshot();
        let Some(format) = offer.form.format() else {
            return Ok(Preview::of_picture(snapshot.preview(1280.0, false)));
        };
        snapshot.choose(format, &offer.options().to_string())?;
        Preview::of(snapshot)
    }

    /// The viewer's hand-in, or what it still waits for.
    pub fn hand_in(&self) -> Result<HandIn, &'static str> {
        controls::lectures::exercise::finished_hand_in(&self.state)
    }

    pub fn stats(&self) -> Stats {
        let State { document, derived, training, .. } = &self.state;
        let kl = derived.kl(document).map(|estimate| estimate.shown());
        Stats { steps: document.log.steps, kl, training: training.is_running(), frames: self.frames() }
    }

    /// The flow on the stage, if there is exactly one.
    pub fn flow(&self) -> Result<ShownFlow<'_>, Refusal> {
        self.state.derived.flow(self.state.document.stack())
    }

    pub fn log_density(&self, points: &[Point]) -> Result<Vec<f64>, Refusal> {
        Ok(self.flow()?.log_density(self.state.document.scene().base, points))
    }

    /// The position at these shares of the stage's width and height, which no scaling by a host can upset.
    pub fn pixel_at(&self, [across, down]: [f64; 2]) -> Pixel {
        let [width, height] = self.state.context().size;
        Pixel { x: across * width, y: down * height }
    }

    /// Where the main pane shows a point of the plane, as such shares.
    pub fn shares_of(&self, point: Point) -> [f64; 2] {
        let camera = self.state.layout(Detail::Moving).camera_of(0);
        let at = camera.to_pixel(self.flow().map(ShownFlow::frames).unwrap_or_default()[1].to_stage(point));
        [at.x / camera.width, at.y / camera.height]
    }
}
