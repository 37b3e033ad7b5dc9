//! One `<warp-weft>`, as the shell sees it.

use wasm_bindgen::prelude::*;
use web_sys::ShadowRoot;

use super::exports::Export;
use super::panels::Panels;
use super::refusal;
use super::surfaces::Surfaces;
use super::to_json;
use crate::app::{App, Length, Pointer, Update};
use crate::draw::charts::Chart;
use crate::flow::Point;
use crate::scene::Scene;

#[wasm_bindgen]
pub struct Figure {
    pub(super) app: App,
    panels: Panels,
    surfaces: Surfaces,
    density: f64,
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

#[wasm_bindgen]
impl Figure {
    #[wasm_bindgen(constructor)]
    pub fn new(root: ShadowRoot) -> Result<Self, JsValue> {
        let panels = Panels::new(root);
        let surfaces = Surfaces::new(&panels)?;
        Ok(Self { app: App::new(Scene::default()), panels, surfaces, density: 1.0 })
    }

    pub fn park(self) -> Parked {
        Parked(self.app)
    }

    pub fn resume(&mut self, parked: Parked) {
        self.app = parked.0;
        self.app.repaint();
    }

    // The scene and its model.

    pub fn load(&mut self, text: &str) -> Result<(), JsValue> {
        self.app.load(crate::exhibit::open(text).map_err(refusal)?);
        Ok(())
    }

    pub fn save(&self) -> String {
        self.app.save().to_json()
    }

    pub fn autosave(&self) -> Option<String> {
        self.app.autosave().as_ref().map(Scene::to_json)
    }

    #[wasm_bindgen(js_name = isInLesson)]
    pub fn is_in_lesson(&self) -> bool {
        self.app.is_in_lesson()
    }

    pub fn revision(&self) -> u32 {
        self.app.revision
    }

    pub fn export(&self) -> Export {
        Export::new(self.app.snapshot())
    }

    pub fn carry(&self, flat: &[f64], forward: bool) -> Result<Vec<f64>, JsValue> {
        let mut points = points(flat)?;
        if forward {
            self.app.forward(&mut points)
        } else {
            self.app.inverse(&mut points)
        }
        Ok(points.iter().flat_map(|point| [point.x, point.y]).collect())
    }

    #[wasm_bindgen(js_name = logDensity)]
    pub fn log_density(&self, flat: &[f64]) -> Result<Vec<f64>, JsValue> {
        Ok(self.app.log_density(&points(flat)?))
    }

    pub fn stats(&self) -> String {
        to_json(&self.app.stats())
    }

    // Playing the layers.

    #[wasm_bindgen(getter)]
    pub fn time(&self) -> f64 {
        self.app.time()
    }

    #[wasm_bindgen(setter)]
    pub fn set_time(&mut self, time: f64) {
        self.app.set_time(time);
    }

    pub fn duration(&self) -> f64 {
        self.app.duration()
    }

    pub fn play(&mut self) {
        self.app.play();
    }

    pub fn pause(&mut self) {
        self.app.pause();
    }

    pub fn step(&mut self, backwards: bool) -> bool {
        self.app.step(backwards)
    }

    pub fn autoplay(&mut self, on: bool) {
        self.app.set_autoplay(on);
    }

    #[wasm_bindgen(js_name = reduceMotion)]
    pub fn reduce_motion(&mut self, on: bool) {
        self.app.reduced_motion = on;
    }

    // Training.

    pub fn train(&mut self, steps: Option<u32>, seconds: Option<f64>) -> Result<u32, JsValue> {
        self.app.train(steps.map(Length::Steps).or(seconds.map(Length::Seconds))).map_err(refusal)
    }

    pub fn autotrain(&mut self, on: bool) {
        self.app.set_autotrain(on);
    }

    pub fn suspend(&mut self, suspended: bool) {
        self.app.suspend(suspended);
    }

    #[wasm_bindgen(js_name = isIdle)]
    pub fn is_idle(&self) -> bool {
        self.app.is_idle()
    }

    /// How many trainers it may have orders for.
    pub fn trainers(&self) -> usize {
        crate::app::TRAINERS
    }

    pub fn orders(&mut self, trainer: usize) -> Vec<String> {
        self.app.take_orders(trainer).iter().map(to_json).collect()
    }

    pub fn hear(&mut self, trainer: usize, report: &str) -> Result<(), JsValue> {
        self.app.hear_from(trainer, &serde_json::from_str(report).map_err(refusal)?);
        Ok(())
    }

    pub fn outcomes(&mut self) -> String {
        to_json(&self.app.training.take_outcomes())
    }

    #[wasm_bindgen(js_name = restartTrainer)]
    pub fn restart_trainer(&mut self, trainer: usize) {
        self.app.restart_trainer(trainer);
    }

    /// Ends any call of `train` where it stands.
    #[wasm_bindgen(js_name = endRequest)]
    pub fn end_request(&mut self) {
        self.app.training.stop_if_asked();
    }

    // Input. A refusal of something that the user did is shown, not thrown.

    pub fn command(&mut self, name: &str, value: &str) {
        if let Err(refusal) = self.app.command(name, value) {
            self.app.notify(&refusal);
            // The control still shows the choice that was refused.
            self.panels.forget();
        }
    }

    /// Whether there is a shape or a probe for the arrows to move.
    #[wasm_bindgen(js_name = needsArrows)]
    pub fn needs_arrows(&self) -> bool {
        self.app.command_for_key("ArrowUp").is_some()
    }

    /// Says whether the key meant anything.
    pub fn key(&mut self, key: &str) -> bool {
        self.app.command_for_key(key).map(|(name, value)| self.command(name, value)).is_some()
    }

    /// `x` and `y` are shares of the stage's width and height, which no scaling by a host can upset.
    pub fn pointer(&mut self, event: &str, x: f64, y: f64, coarse: bool, shift: bool) {
        let (pointer, mut outcome) = (Pointer { at: self.app.pixel_at([x, y]), coarse, shift }, Ok(()));
        match event {
            "pointerdown" => self.app.pointer_down(pointer),
            "pointermove" => outcome = self.app.pointer_move(pointer),
            "pointerup" => outcome = self.app.pointer_up(),
            "pointerleave" => self.app.pointer_leave(),
            _ => self.app.pointer_cancel(),
        }
        outcome.unwrap_or_else(|refusal| self.app.notify(&refusal));
    }

    /// Magnifies the stage, and brings what was at one position to another.
    pub fn zoom(&mut self, from_x: f64, from_y: f64, to_x: f64, to_y: f64, factor: f64) {
        self.app.zoom(self.app.pixel_at([from_x, from_y]), self.app.pixel_at([to_x, to_y]), factor);
    }

    /// A pointer on the chart of curves. Its position and the chart's size are in ems.
    #[wasm_bindgen(js_name = curvePointer)]
    pub fn curve_pointer(&mut self, event: &str, x: f64, y: f64, width: f64, height: f64) {
        let place = Chart::read_curves([x, y], [width, height]);
        match event {
            "pointerdown" => self.app.grab_curve(place),
            "pointermove" => self.app.drag_curve(place),
            _ => self.app.release_curve(),
        }
    }

    /// Where a point of the plane is, as shares of the stage's width and height.
    pub fn locate(&self, x: f64, y: f64) -> Vec<f64> {
        self.app.shares_of(Point::new(x, y)).into()
    }

    pub fn notify(&mut self, words: &str) {
        self.app.notify(words);
    }

    // Drawing.

    /// Reads the sizes again, and says whether they have changed.
    pub fn measure(&mut self, density: f64) -> Result<bool, JsValue> {
        self.density = density;
        let rebuilt = self.surfaces.label_stills(&self.panels, &self.app.timeline().stills())?;
        if rebuilt {
            self.app.repaint();
        }
        Ok(self.app.set_layout(self.surfaces.measure(density)) || rebuilt)
    }

    /// Reads the colours again, and has everything painted anew.
    pub fn restyle(&mut self) -> Result<(), JsValue> {
        self.app.set_theme(Surfaces::theme(&self.panels)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = needsFrame)]
    pub fn needs_frame(&self) -> bool {
        self.app.needs_frame()
    }

    pub fn frame(&mut self, seconds: f64) -> Result<(), JsValue> {
        self.paint(|app| app.frame(seconds))
    }

    #[wasm_bindgen(js_name = openingFrame)]
    pub fn opening_frame(&mut self) -> Result<(), JsValue> {
        self.paint(App::stage_alone)
    }

    #[wasm_bindgen(js_name = wholeFrame)]
    pub fn whole_frame(&mut self) -> Result<(), JsValue> {
        self.paint(App::whole_frame)
    }

    /// Paints the fitted picture for a printer, which will not wait for a worker or another frame.
    pub fn print(&mut self) -> Result<(), JsValue> {
        self.paint(App::printed_frame)
    }

    fn paint(&mut self, frame: impl FnOnce(&mut App) -> Update) -> Result<(), JsValue> {
        self.measure(self.density)?;
        let update = frame(&mut self.app);
        self.surfaces.paint(&update, self.app.theme())?;
        self.surfaces.mark(self.app.position())?;
        self.panels.show(update.readout)?;
        // What the panels now say may have shown a chart, which no later frame would notice.
        if !self.app.needs_frame() {
            self.measure(self.density)?;
        }
        Ok(())
    }
}
