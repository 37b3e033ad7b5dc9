//! A construction as it is animated. Its swaps are hidden. A coordinate that it borrows as storage takes huge
//! values, so that one is scaled down to stay in view.

use crate::construct::{Axis, Borrowed, Construction};
use crate::draw::{Align, Pane, Picture, Pixel, TimedMap, rounded};
use crate::flow::{Mapped, Point, Stack, Vector};

/// Its time is counted in couplings. The construction must have an even number of swaps.
pub struct PlayedConstruction {
    pub construction: Construction,
    /// The index in the stack of each coupling.
    couplings: Vec<usize>,
}

impl PlayedConstruction {
    pub fn new(construction: Construction) -> Self {
        let layers = &construction.stack().layers;
        Self {
            couplings: (0..layers.len()).filter(|&index| layers[index].is_coupling()).collect(),
            construction,
        }
    }

    pub fn couplings(&self) -> usize {
        self.couplings.len()
    }

    /// Which coupling is playing at `time` or has just played, from 0; the first at the start.
    pub fn current(&self, time: f64) -> usize {
        (time.ceil() as usize).clamp(1, self.couplings()) - 1
    }

    /// Converts a time in couplings to the stack's time, in which swaps count too.
    fn stack_time(&self, time: f64) -> f64 {
        let coupling = self.current(time);
        self.construction.paced(self.couplings[coupling] as f64 + (time - coupling as f64).min(1.0))
    }

    pub fn borrowed(&self, time: f64) -> Option<Borrowed> {
        self.construction.borrowed(self.stack_time(time))
    }

    /// Whether the stack has x and y exchanged, and the factors by which the picture scales them.
    fn framing(&self, time: f64) -> (bool, Vector) {
        let mut scale = Vector::repeat(1.0);
        if let Some(borrowed) = self.borrowed(time) {
            scale[usize::from(borrowed.axis == Axis::Y)] = borrowed.scale;
        }
        (self.construction.stack().is_swapped(self.stack_time(time)), scale)
    }

    /// Says which coordinate is drawn rescaled, this many ems above the foot of a pane.
    pub fn label_borrowed_axis(&self, picture: &mut Picture, pane: &Pane, time: f64, ems: f64) {
        let Some(Borrowed { axis, scale, .. }) = self.borrowed(time) else { return };
        let words =
            format!("{} is borrowed: drawn × {}", if axis == Axis::X { "x" } else { "y" }, rounded(scale));
        let foot = pane.camera.to_plane(Pixel { x: picture.width / 2.0, y: picture.height - ems * pane.em });
        pane.label(picture, &words, foot, Align::Middle, pane.theme.target);
    }
}

fn exchanged(point: Point, swapped: bool) -> Point {
    if swapped { point.yx() } else { point }
}

impl TimedMap for PlayedConstruction {
    fn carry(&self, points: &mut [Point], time: f64) {
        let (swapped, scale) = self.framing(time);
        self.construction.stack().carry(points, self.stack_time(time));
        points
            .iter_mut()
            .for_each(|point| *point = exchanged(*point, swapped).coords.component_mul(&scale).into());
    }

    /// The determinant includes the picture's scaling of a borrowed coordinate.
    fn origins(&self, points: &[Point], time: f64) -> Vec<Mapped<f64>> {
        let (swapped, scale) = self.framing(time);
        let unscaled = |point: &Point| exchanged(point.coords.component_div(&scale).into(), swapped);
        let points: Vec<Point> = points.iter().map(unscaled).collect();
        let mut origins = self.construction.stack().origins(&points, self.stack_time(time));
        let log_scale = scale.product().ln();
        origins.iter_mut().for_each(|origin| origin.log_det -= log_scale);
        origins
    }

    fn cost(&self, time: f64) -> f64 {
        Stack::cost(self.construction.stack(), self.stack_time(time))
    }
}
