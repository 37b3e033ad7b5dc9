//! An app with its trainers on the same thread, and short ways to work it.

use warpweft::app::{App, Layout, Pointer, Report, Runner, Shown, TRAINERS};
use warpweft::density::Shape;
use warpweft::flow::Point;

pub const TWO_BLOBS: &str = r#"{"version": 1, "model": {"couplings": 4}, "target": {"shapes": [
    {"kind": "blob", "mean": [-1, 0], "sd": [0.3, 0.3]}, {"kind": "blob", "mean": [1, 0], "sd": [0.3, 0.3]}]}}"#;

pub struct Rig {
    pub app: App,
    runners: [Runner; TRAINERS],
}

impl Rig {
    pub fn new(scene: &str) -> Self {
        let mut app = App::new(warpweft::exhibit::open(scene).unwrap());
        app.set_layout(Layout { stage: [480.0, 270.0], still: 30.0, ratio: 1.0, ..Layout::default() });
        Self { app, runners: Default::default() }
    }

    pub fn fitted(scene: &str) -> Self {
        let mut rig = Self::new(scene);
        rig.settle();
        rig
    }

    /// Delivers the orders and lets the trainer do all that it may. The report is not yet delivered.
    pub fn work(&mut self) -> Option<Report> {
        self.work_on(0)
    }

    pub fn work_on(&mut self, trainer: usize) -> Option<Report> {
        self.app
            .take_orders(trainer)
            .into_iter()
            .for_each(|order| self.runners[trainer].handle_request(order, 0.0));
        self.runners[trainer].work(1.0, &|| 0.0)
    }

    pub fn settle(&mut self) {
        while let Some((trainer, report)) =
            (0..TRAINERS).find_map(|trainer| Some((trainer, self.work_on(trainer)?)))
        {
            self.app.hear_from(trainer, &report);
        }
    }

    pub fn press(&mut self, command: &str, value: &str) {
        self.app.command(command, value).unwrap();
    }

    pub fn pointer(&self, [x, y]: [f64; 2]) -> Pointer {
        Pointer { at: self.app.pixel_at(self.app.shares_of(Point::new(x, y))), coarse: false, shift: false }
    }

    pub fn hold(&mut self, way: &[[f64; 2]]) {
        self.app.pointer_down(self.pointer(way[0]));
        way[1..].iter().for_each(|&point| self.app.pointer_move(self.pointer(point)).unwrap());
    }

    pub fn drag(&mut self, way: &[[f64; 2]]) {
        self.hold(way);
        self.app.pointer_up().unwrap();
    }

    pub fn shapes(&self) -> Vec<Shape> {
        self.app.save().target.shapes
    }

    /// The value of the exhibit's figure whose label starts so.
    pub fn figure(&self, label: &str) -> f64 {
        let metrics = self.app.metrics();
        metrics
            .iter()
            .find(|figure| figure.label.starts_with(label))
            .unwrap_or_else(|| panic!("no {label} in {metrics:?}"))
            .value
    }

    pub fn text(&self, name: &str) -> String {
        let words = |(key, shown)| match shown {
            Shown::Text(words) if key == name => Some(words),
            _ => None,
        };
        self.app.readout().into_iter().find_map(words).unwrap()
    }
}
