//! Keeps a construction in view as it shrinks to the unit square, lifts its strips into a staircase and returns.
//!
//! It scales each axis by itself, since the staircase is as many times taller than wide as it has strips.

use crate::construct::{Axis, Phase};
use crate::draw::{Align, Detail, Pane, Picture, TimedMap};
use crate::exhibit::PlayedConstruction;
use crate::flow::{Mapped, Point, Vector};

/// How far each way from the middle of the picture the unit square and the staircase reach.
const ROOM: f64 = 2.6;
/// Of a longer staircase the camera shows this many steps, or each would be too small to see.
const MAX_STEPS: f64 = 16.0;

/// An interval of one axis, as the picture's origin and unit.
#[derive(Clone, Copy)]
struct Window {
    middle: f64,
    unit: f64,
}

impl Window {
    const PLANE: Self = Self { middle: 0.0, unit: 1.0 };

    fn around(middle: f64, length: f64) -> Self {
        Self { middle, unit: length / 2.0 / ROOM }
    }

    fn upto(top: f64) -> Self {
        Self::around(top / 2.0, top)
    }

    /// The y that holds the strips of this x, once they have been lifted by `rise` for each unit of x.
    fn above(self, rise: f64, lifted: f64) -> Self {
        let between = |from: f64, to: f64| from + (to - from) * lifted;
        Self { middle: between(0.5, rise * self.middle), unit: between(0.5 / ROOM, rise * self.unit) }
    }
}

/// Whole strips around the one that the middle of the grid is in, where there is sure to be mass.
fn steps_in_view(played: &PlayedConstruction, start: Point, coupling: usize, strips: f64) -> Window {
    let mut middle = [start];
    let steps = strips.min(MAX_STEPS);
    played.carry(&mut middle, coupling as f64 + 1.0);
    let first = (middle[0].x * strips - steps / 2.0).round().min(strips - steps).max(0.0);
    Window::around((first + steps / 2.0) / strips, steps / strips)
}

/// A construction seen through a window that moves with it.
pub struct TrackedConstruction {
    pub played: PlayedConstruction,
    strips: usize,
    /// How many couplings at each end lead from the plane to the unit square, or back.
    scalings: usize,
    /// For x and for y, at the start and after each coupling.
    windows: Vec<[Window; 2]>,
}

impl TrackedConstruction {
    /// For a flow of the plane, whose first two couplings and last two scale y and then x.
    pub fn new(played: PlayedConstruction, strips: usize) -> Self {
        Self::starting(Window::PLANE, 2, played, strips)
    }

    /// For a map of the unit square, whose last coupling may make it up to twice as tall.
    pub fn from_unit_square(played: PlayedConstruction, strips: usize) -> Self {
        Self::starting(Window::upto(1.0), 0, played, strips)
    }

    fn starting(start: Window, scalings: usize, played: PlayedConstruction, strips: usize) -> Self {
        let mut windows = vec![[start; 2]];
        let last = played.couplings() - 1;
        for coupling in 0..=last {
            let [mut x, mut y] = windows[coupling];
            match (played.phase(coupling), played.borrowed(coupling as f64 + 1.0)) {
                _ if scalings == 0 && coupling == last => y = Window::upto(2.0),
                _ if scalings > 0 && coupling == 0 => y = Window::upto(1.0),
                _ if scalings > 0 && coupling + 1 == last => y = Window::PLANE,
                _ if coupling == last => x = Window::PLANE,
                // A stored coordinate holds u(y) − y, which lies either side of zero.
                (_, Some(borrowed)) => {
                    *(if borrowed.axis == Axis::X { &mut x } else { &mut y }) =
                        Window { middle: 0.0, unit: 0.6 / ROOM }
                }
                (Phase::Lift | Phase::Bend(Axis::Y), None) => {
                    x = steps_in_view(
                        &played,
                        Point::new(start.middle, start.middle),
                        coupling,
                        strips as f64,
                    );
                    y = x.above(strips as f64, 1.0);
                }
                _ => [x, y] = [Window::upto(1.0); 2],
            }
            windows.push([x, y]);
        }
        Self { played, strips, scalings, windows }
    }

    /// The point of the flow's plane at the picture's origin, and the picture's unit along each axis.
    fn window(&self, time: f64) -> (Point, Vector) {
        let coupling = self.played.current(time);
        let share = time - coupling as f64;
        let is_scaling = coupling < self.scalings || coupling + self.scalings >= self.played.couplings();
        let [x, y] = [0, 1].map(|axis| {
            let (from, to) = (self.windows[coupling][axis], self.windows[coupling + 1][axis]);
            let between = |from: f64, to: f64| from + (to - from) * share;
            // The unit keeps step with the layer: one that scales does so geometrically.
            let unit = if is_scaling {
                between(from.unit.ln(), to.unit.ln()).exp()
            } else {
                between(from.unit, to.unit)
            };
            Window { middle: between(from.middle, to.middle), unit }
        });
        let y = match self.played.phase(coupling) {
            Phase::Lift => x.above(self.strips as f64, share),
            Phase::Lower => x.above(self.strips as f64, 1.0 - share),
            _ => y,
        };
        (Point::new(x.middle, y.middle), Vector::new(x.unit, y.unit))
    }

    /// Where the picture has a point of the flow's plane at `time`.
    pub fn shown(&self, point: Point, time: f64) -> Point {
        let (middle, unit) = self.window(time);
        (point - middle).component_div(&unit).into()
    }

    /// Says what the picture's axes are while they are not the plane's own, and shows where the strips meet.
    pub fn annotate(&self, picture: &mut Picture, pane: &Pane) {
        let time = pane.instant.time;
        let last = self.played.couplings() as f64;
        let scalings = self.scalings as f64;
        if pane.detail == Detail::Thumbnail || time < scalings || time > last - scalings {
            return;
        }
        // A flow of the plane fills the stage, whose foot holds the hint.
        self.played.label_borrowed_axis(picture, pane, time, if self.scalings > 0 { 3.2 } else { 0.0 });
        let phase = self.played.phase(self.played.current(time));
        let (middle, unit) = self.window(time);
        let borrowed = self.played.borrowed(time).map(|borrowed| borrowed.axis);
        let strips = self.strips as f64;
        // Too many edges would hide the strips between them.
        if matches!(phase, Phase::Lift | Phase::Lower) && ROOM * unit.x * strips <= MAX_STEPS {
            for x in (0..=self.strips).map(|edge| self.shown(Point::new(edge as f64 / strips, 0.0), time).x) {
                let ends = [Point::new(x, -ROOM), Point::new(x, ROOM)];
                pane.curve(picture, &ends, pane.theme.muted.faded(0.4), 1.0);
            }
        }
        let gap = pane.em / pane.camera.scale;
        // In this order, no label's backing covers the descender of another's “y”.
        for end in [ROOM, -ROOM] {
            let at = (middle + unit * end).map(|at| (100.0 * at).round() / 100.0 + 0.0);
            if borrowed != Some(Axis::X) {
                let words = format!("x = {}", at.x);
                pane.label(picture, &words, Point::new(end, -ROOM - gap), Align::Middle, pane.theme.muted);
            }
            if borrowed != Some(Axis::Y) {
                let words = format!("y = {:.0}", at.y);
                pane.label(
                    picture,
                    &words,
                    Point::new(ROOM + 0.3 * gap, end),
                    Align::Start,
                    pane.theme.muted,
                );
            }
        }
    }
}

impl TimedMap for TrackedConstruction {
    fn carry(&self, points: &mut [Point], time: f64) {
        let (middle, unit) = self.window(time);
        self.played.carry(points, time);
        points.iter_mut().for_each(|point| *point = (*point - middle).component_div(&unit).into());
    }

    /// The determinant is the picture's, so that shades stay comparable as the camera moves.
    fn origins(&self, points: &[Point], time: f64) -> Vec<Mapped<f64>> {
        let (middle, unit) = self.window(time);
        let points: Vec<Point> =
            points.iter().map(|point| middle + point.coords.component_mul(&unit)).collect();
        let mut origins = self.played.origins(&points, time);
        let log_area = unit.product().ln();
        origins.iter_mut().for_each(|origin| origin.log_det += log_area);
        origins
    }

    fn cost(&self, time: f64) -> f64 {
        self.played.cost(time)
    }
}
