//! One `<warp-weft>`, as the shell sees it.

use std::rc::Rc;

use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ShadowRoot};

use super::panels::Panels;
use super::storage::BrowserStore;
use super::surfaces::Surfaces;
use super::worker::seconds;
use super::{refusal, to_json};
use crate::app::action::{CameraAction, HostAction, PointerAction, SceneAction, ViewAction};
use crate::app::{Action, App, Host, Length, Opening, Paint, Pointer, Report, Source, TRAINERS, Trigger};
use crate::flow::Point;

#[wasm_bindgen]
pub struct Figure {
    pub(super) app: App,
    panels: Panels,
    surfaces: Surfaces,
    pixel_ratio: f64,
}

/// A figure's state without its hold on the page, which a browser is then free to collect.
#[wasm_bindgen]
pub struct Parked(App);

fn points(flat: &[f64]) -> Result<Vec<Point>, JsValue> {
    match flat.as_chunks::<2>() {
        (pairs, []) => Ok(pairs.iter().map(|&pair| pair.into()).collect()),
        _ => Err(refusal(format!(
            "Points are pairs, [x0, y0, x1, y1, …], but this list has {} numbers.",
            flat.len()
        ))),
    }
}

impl Figure {
    /// Applies an action whose refusal is thrown to the caller.
    pub(super) fn try_apply(&mut self, source: Source, action: impl Into<Action>) -> Result<(), JsValue> {
        self.app.apply(source, action).map(drop).map_err(refusal)
    }

    /// What [`Figure::paint_now`] would paint. The very first picture does not wait for the panels.
    fn immediate_paint(&self) -> Paint {
        if self.app.frames() == 0 { Paint::Stage } else { Paint::Everything }
    }

    /// Applies an action whose refusal is shown on the stage.
    fn apply(&mut self, source: Source, action: Result<impl Into<Action>, String>) {
        if let Err(words) = action.and_then(|action| self.app.apply(source, action)) {
            self.app.update(ViewAction::Notify(words));
            // A control may still show the choice that was refused.
            self.panels.forget();
        }
    }
}

#[wasm_bindgen]
impl Figure {
    #[wasm_bindgen(constructor)]
    pub fn new(root: ShadowRoot, store: BrowserStore, parked: Option<Parked>) -> Result<Self, JsValue> {
        let panels = Panels::new(root);
        let surfaces = Surfaces::new(&panels)?;
        let mut app = parked.map_or_else(|| App::new(Rc::new(store)), |parked| parked.0);
        app.repaint();
        Ok(Self { app, panels, surfaces, pixel_ratio: 1.0 })
    }

    pub fn park(self) -> Parked {
        Parked(self.app)
    }

    // A person's input.

    /// Applies the action that a control names, with the control's value.
    pub fn control(&mut self, name: &str, value: &str) {
        self.apply(Source::Person, Action::parse(name, value));
    }

    /// Says whether the key meant anything.
    pub fn key(&mut self, key: &str) -> bool {
        let Some(action) = self.app.action_for_key(key) else { return false };
        self.apply(Source::Person, Ok(action));
        true
    }

    /// Whether there is a shape or a probe for the arrows to move.
    #[wasm_bindgen(js_name = needsArrows)]
    pub fn needs_arrows(&self) -> bool {
        self.app.action_for_key("ArrowUp").is_some()
    }

    /// `x` and `y` are shares of the stage's width and height.
    pub fn pointer(&mut self, event: &str, x: f64, y: f64, coarse: bool, shift: bool) {
        let pointer = Pointer { at: self.app.pixel_at([x, y]), coarse, shift };
        let action = match event {
            "pointerdown" => PointerAction::Down(pointer),
            "pointermove" => PointerAction::Move(pointer),
            "pointerup" => PointerAction::Up,
            "pointerleave" => PointerAction::Leave(pointer),
            _ => PointerAction::Cancel,
        };
        self.apply(Source::Person, Ok(action));
    }

    /// Whether the latest press has taken hold of something.
    #[wasm_bindgen(js_name = hasHold)]
    pub fn has_hold(&self) -> bool {
        self.app.state().editor.has_hold()
    }

    /// Magnifies the stage, and brings what was at one position to another.
    pub fn zoom(&mut self, from_x: f64, from_y: f64, to_x: f64, to_y: f64, factor: f64) {
        let [from, to] = [[from_x, from_y], [to_x, to_y]].map(|shares| self.app.pixel_at(shares));
        self.apply(Source::Person, Ok(CameraAction::Pinch { from, to, factor }));
    }

    // The host's input.

    /// Opens the `scene` attribute. The app's own page also gives the attribute that it had before any lecture.
    pub fn start(&mut self, attribute: String, host: Ts<Host>, own_start: String) -> Result<(), JsValue> {
        let host = host.to_rust().map_err(refusal)?;
        self.apply(Source::Program, Ok(SceneAction::Start { attribute, host, own_start }));
        Ok(())
    }

    /// Like loading a scene, but as a person's edit that can be undone.
    pub fn open(&mut self, text: String) -> Result<(), JsValue> {
        self.try_apply(Source::Person, SceneAction::Open(text))
    }

    pub fn load(&mut self, text: String) -> Result<(), JsValue> {
        self.try_apply(Source::Program, SceneAction::Load(text))
    }

    #[wasm_bindgen(js_name = wantsClicker)]
    pub fn wants_clicker(&self) -> bool {
        self.app.wants_clicker()
    }

    /// Trains on this thread, for a printer.
    #[wasm_bindgen(js_name = finishTraining)]
    pub fn finish_training(&mut self) {
        // It is done twice, because a short run that ends with a high KL starts a full one.
        for _ in 0..2 {
            self.app.update(HostAction::FinishTraining(seconds));
        }
    }

    #[wasm_bindgen(js_name = setOpening)]
    pub fn set_opening(&mut self, autoplay: bool, fragments: bool) {
        let opening = match (fragments, autoplay) {
            (true, _) => Opening::Fragments,
            (false, true) => Opening::Autoplay,
            (false, false) => Opening::AtRest,
        };
        self.app.update(HostAction::Opening(opening));
    }

    pub fn autotrain(&mut self, on: bool) {
        self.app.update(HostAction::Trigger(if on { Trigger::EveryEdit } else { Trigger::RequestOnly }));
    }

    /// Starts a run, and gives the id that its outcome will have.
    pub fn train(&mut self, steps: Option<u32>, seconds: Option<f64>) -> Result<u32, JsValue> {
        let length = steps.map(Length::Steps).or(seconds.map(Length::Seconds));
        self.try_apply(Source::Program, HostAction::Train(length))?;
        Ok(self.app.state().training.job_id())
    }

    #[wasm_bindgen(js_name = onReport)]
    pub fn on_report(&mut self, trainer: usize, json: &str, weights: &[f32]) -> Result<(), JsValue> {
        let report: Report = serde_json::from_str(json).map_err(refusal)?;
        self.try_apply(Source::Program, HostAction::Report(trainer, report.with_weights(weights)))
    }

    // What the shell has to do after an action.

    /// How many trainers it may have requests for.
    pub fn trainers(&self) -> usize {
        TRAINERS
    }

    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests(&mut self, trainer: usize) -> Vec<String> {
        self.app.take_requests(trainer).iter().map(to_json).collect()
    }

    /// Whether closing the page would lose work that the person would miss.
    #[wasm_bindgen(js_name = isAtRisk)]
    pub fn is_at_risk(&self) -> bool {
        self.app.state().session.fault().is_some()
    }

    #[wasm_bindgen(js_name = isTraining)]
    pub fn is_training(&self) -> bool {
        self.app.state().training.is_running()
    }

    // Reading.

    pub fn save(&self) -> String {
        self.app.state().saved().to_json()
    }

    pub fn stats(&self) -> String {
        to_json(&self.app.stats())
    }

    pub fn time(&self) -> f64 {
        self.app.state().playback.time()
    }

    #[wasm_bindgen(js_name = isPlaying)]
    pub fn is_playing(&self) -> bool {
        self.app.state().playback.is_playing()
    }

    pub fn duration(&self) -> f64 {
        self.app.state().playback.duration()
    }

    pub fn transform(&self, flat: &[f64], forward: bool) -> Result<Vec<f64>, JsValue> {
        let mut points = points(flat)?;
        let flow = self.app.flow().map_err(refusal)?;
        if forward {
            flow.forward(&mut points)
        } else {
            flow.inverse(&mut points)
        }
        Ok(points.iter().flat_map(|point| [point.x, point.y]).collect())
    }

    #[wasm_bindgen(js_name = logDensity)]
    pub fn log_density(&self, flat: &[f64]) -> Result<Vec<f64>, JsValue> {
        self.app.log_density(&points(flat)?).map_err(refusal)
    }

    /// Where a point of the plane is, as shares of the stage's width and height.
    pub fn locate(&self, x: f64, y: f64) -> Vec<f64> {
        self.app.shares_of(Point::new(x, y)).into()
    }

    // Drawing.

    /// Reads the sizes again, and says whether they have changed.
    pub fn measure(&mut self, pixel_ratio: f64) -> Result<bool, JsValue> {
        self.pixel_ratio = pixel_ratio;
        let has_new_stills =
            self.surfaces.label_stills(&self.panels, &self.app.state().playback.timeline().stills())?;
        if has_new_stills {
            self.app.repaint();
        }
        let changes = self.app.update(HostAction::Resize(self.surfaces.measure(pixel_ratio)));
        Ok(has_new_stills || !changes.is_empty())
    }

    /// Reads the colours again.
    pub fn restyle(&mut self, swatches: &Element) {
        self.app.update(HostAction::Theme(Surfaces::theme(swatches)));
    }

    #[wasm_bindgen(js_name = needsFrame)]
    pub fn needs_frame(&self) -> bool {
        self.app.needs_frame()
    }

    /// Lets `seconds` pass, and paints what has changed.
    pub fn frame(&mut self, seconds: f64) -> Result<(), JsValue> {
        self.app.update(HostAction::Tick(seconds));
        self.paint(Paint::Frame(seconds))
    }

    /// Does one slice of the measuring that painting now would need, and says whether there was any left.
    pub fn prepare(&self) -> bool {
        self.immediate_paint() == Paint::Everything && self.app.state().derived.prepare()
    }

    /// Paints now, since no frame may come.
    #[wasm_bindgen(js_name = paintNow)]
    pub fn paint_now(&mut self) -> Result<(), JsValue> {
        self.paint(self.immediate_paint())
    }

    fn paint(&mut self, paint: Paint) -> Result<(), JsValue> {
        self.measure(self.pixel_ratio)?;
        let update = self.app.paint(paint);
        let state = self.app.state();
        self.surfaces.paint(&update, &state.display.theme)?;
        self.surfaces.mark(state.playback.timeline().position(state.shown_time()))?;
        update.readout.map_or(Ok(()), |readout| self.panels.show(readout))?;
        // What the panels now say may have shown a chart, which no later frame would notice.
        if !self.app.needs_frame() {
            self.measure(self.pixel_ratio)?;
        }
        Ok(())
    }
}
