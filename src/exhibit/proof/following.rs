//! The camera that follows a construction on the unit square, up the staircase and back.
//!
//! It scales each axis by itself, since the staircase is as many times taller than wide as it has strips.

use crate::construct::{Axis, Phase};
use crate::draw::{Align, Detail, Pane, Picture, TimedMap};
use crate::exhibit::Folded;
use crate::flow::{Mapped, Point, Vector};

/// How far each way from the middle of the picture the unit square and the staircase reach.
const ROOM: f64 = 2.6;
/// Beyond this many strips, their edges would hide them.
const MOST_EDGES: usize = 32;

/// An interval of one axis, as the picture's origin and unit.
#[derive(Clone, Copy)]
struct Window {
    middle: f64,
    unit: f64,
}

impl Window {
    const PLANE: Self = Self { middle: 0.0, unit: 1.0 };

    fn upto(top: f64) -> Self {
        Self { middle: top / 2.0, unit: top / 2.0 / ROOM }
    }
}

pub struct Following {
    pub folded: Folded,
    strips: usize,
    /// How many couplings at each end lead from the plane to the unit square, or back.
    scalings: usize,
    /// For x and for y, at the start and after each coupling.
    windows: Vec<[Window; 2]>,
}

impl Following {
    /// For a flow of the plane, whose first two couplings and last two scale y and then x.
    pub fn new(folded: Folded, strips: usize) -> Self {
        Self::starting(Window::PLANE, 2, folded, strips)
    }

    /// For a map of the unit square, whose last coupling may make it up to twice as tall.
    pub fn from_unit_square(folded: Folded, strips: usize) -> Self {
        Self::starting(Window::upto(1.0), 0, folded, strips)
    }

    fn starting(start: Window, scalings: usize, folded: Folded, strips: usize) -> Self {
        let (mut windows, last) = (vec![[start; 2]], folded.couplings() - 1);
        for coupling in 0..=last {
            let [mut x, mut y] = windows[coupling];
            match (folded.phase(coupling), folded.borrowed(coupling as f64 + 1.0)) {
                _ if scalings == 0 && coupling == last => y = Window::upto(2.0),
                _ if scalings > 0 && coupling == 0 => y = Window::upto(1.0),
                _ if scalings > 0 && coupling + 1 == last => y = Window::PLANE,
                _ if coupling == last => x = Window::PLANE,
                // A stored coordinate holds u(y) − y, which lies either side of zero.
                (_, Some(loan)) => {
                    *(if loan.axis == Axis::X { &mut x } else { &mut y }) =
                        Window { middle: 0.0, unit: 0.6 / ROOM }
                }
                (Phase::Lift | Phase::Bend(Axis::Y), None) => {
                    [x, y] = [Window::upto(1.0), Window::upto(strips as f64)]
                }
                _ => [x, y] = [Window::upto(1.0); 2],
            }
            windows.push([x, y]);
        }
        Self { folded, strips, scalings, windows }
    }

    /// The point of the flow's plane at the picture's origin, and the picture's unit along each axis.
    fn window(&self, time: f64) -> (Point, Vector) {
        let coupling = self.folded.current(time);
        let share = time - coupling as f64;
        let is_scaling = coupling < self.scalings || coupling + self.scalings >= self.folded.couplings();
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
        (Point::new(x.middle, y.middle), Vector::new(x.unit, y.unit))
    }

    /// Where the picture has a point of the flow's plane at `time`.
    pub fn shown(&self, point: Point, time: f64) -> Point {
        let (middle, unit) = self.window(time);
        (point - middle).component_div(&unit).into()
    }

    /// Says what the picture's axes are while they are not the plane's own, and shows where the strips meet.
    pub fn annotate(&self, picture: &mut Picture, pane: &Pane) {
        let (time, last) = (pane.pose.time, self.folded.couplings() as f64);
        let scalings = self.scalings as f64;
        if pane.detail == Detail::Thumbnail || time < scalings || time > last - scalings {
            return;
        }
        // A flow of the plane fills the stage, whose foot holds the hint.
        self.folded.note_loan_above(picture, pane, time, if self.scalings > 0 { 3.2 } else { 0.0 });
        let (phase, (middle, _)) = (self.folded.phase(self.folded.current(time)), self.window(time));
        let shown = |x: f64, y: f64| self.shown(Point::new(x, y), time);
        let loan = self.folded.borrowed(time).map(|loan| loan.axis);
        if matches!(phase, Phase::Lift | Phase::Lower) && self.strips <= MOST_EDGES {
            for x in (0..=self.strips).map(|edge| shown(edge as f64 / self.strips as f64, 0.0).x) {
                pane.curve(
                    picture,
                    &[Point::new(x, -ROOM), Point::new(x, ROOM)],
                    pane.theme.muted.faded(0.4),
                    1.0,
                );
            }
        }
        let (gap, top) = (pane.em / pane.camera.scale, 2.0 * middle.y);
        // In this order no patch of paper cuts the tail off a y.
        for end in [1.0, 0.0] {
            if loan != Some(Axis::X) {
                let at = Point::new(shown(end, 0.0).x, -ROOM - gap);
                pane.label(picture, &format!("x = {end}"), at, Align::Middle, pane.theme.muted);
            }
            if loan != Some(Axis::Y) {
                let at = Point::new(ROOM + 0.3 * gap, shown(0.0, end * top).y);
                pane.label(picture, &format!("y = {:.0}", end * top), at, Align::Start, pane.theme.muted);
            }
        }
    }
}

impl TimedMap for Following {
    fn carry(&self, points: &mut [Point], time: f64) {
        let (middle, unit) = self.window(time);
        self.folded.carry(points, time);
        points.iter_mut().for_each(|point| *point = (*point - middle).component_div(&unit).into());
    }

    /// The determinant is the picture's, so that shades stay comparable as the camera moves.
    fn origins(&self, points: &[Point], time: f64) -> Vec<Mapped<f64>> {
        let (middle, unit) = self.window(time);
        let points: Vec<Point> =
            points.iter().map(|point| middle + point.coords.component_mul(&unit)).collect();
        let (mut origins, log_area) = (self.folded.origins(&points, time), unit.product().ln());
        origins.iter_mut().for_each(|origin| origin.log_det += log_area);
        origins
    }

    fn cost(&self, time: f64) -> f64 {
        self.folded.cost(time)
    }
}
