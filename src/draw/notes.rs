//! What an exhibit draws over a pane, at points of the plane: curves, dots, labels and shaded squares.

use std::rc::Rc;

use super::timed::Formula;
use super::{Align, Colour, Detail, MapAtTime, Mark, Pane, Picture, Pixel, Raster};
use crate::flow::Point;

/// About how wide a text is, in ems. Nothing here can measure one.
pub(super) fn width_of(text: &str) -> f64 {
    0.54 * text.chars().count() as f64
}

/// `steps + 1` points of a curve, for shares of its length from 0 to 1.
pub fn sampled(steps: usize, at: &dyn Fn(f64) -> Point) -> Vec<Point> {
    (0..=steps).map(|step| at(step as f64 / steps as f64)).collect()
}

/// A circle about the origin.
pub fn circle(radius: f64) -> Vec<Point> {
    sampled(96, &|turns| on_circle(radius, turns))
}

pub fn on_circle(radius: f64, turns: f64) -> Point {
    let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
    Point::new(cos, sin) * radius
}

impl Pane<'_> {
    /// `width` is in pens. A grid line is 1.4 wide, and an outline 2.2.
    pub fn curve(&self, picture: &mut Picture, points: &[Point], colour: Colour, width: f64) {
        picture.lines(vec![self.camera.path(points)], colour, width * self.camera.pen());
    }

    pub fn dashed(&self, picture: &mut Picture, points: &[Point], colour: Colour) {
        picture.dashes(vec![self.camera.path(points)], colour, 1.8 * self.camera.pen());
    }

    /// `radius` is in pens. A particle's is 2.
    pub fn dots(&self, picture: &mut Picture, points: &[Point], colour: Colour, radius: f64) {
        picture.dots(self.camera.path(points), colour, radius * self.camera.pen());
    }

    /// The sheet's grid as another map than the pane's own carries it.
    pub fn grid_of(
        &self,
        picture: &mut Picture,
        map: &dyn Fn(Point) -> Point,
        colours: [Colour; 2],
        weight: f64,
    ) {
        let map = Formula(|start, _| map(start));
        Pane { instant: MapAtTime::of(&map, self.instant.base, 0.0, 0.0), ..*self }
            .draw_grid(picture, colours, weight);
    }

    /// The same, broad and pale, as the map that another grid should come to lie on.
    pub fn wanted_grid(&self, picture: &mut Picture, map: &dyn Fn(Point) -> Point) {
        if self.detail != Detail::Thumbnail {
            self.grid_of(picture, map, [self.theme.wanted(); 2], 3.8);
        }
    }

    /// Words on a patch of paper, kept within the picture. Thumbnails go without.
    pub fn label(&self, picture: &mut Picture, text: &str, at: Point, align: Align, colour: Colour) {
        if self.detail == Detail::Thumbnail {
            return;
        }
        let (em, at) = (self.em, self.camera.to_pixel(at));
        let mut patch = Picture::blank((width_of(text) + 0.8) * em, 1.4 * em, self.theme.paper.faded(0.85));
        patch.text(text, Pixel { x: patch.width / 2.0, y: 1.05 * em }, em, Align::Middle, colour);
        let lead = match align {
            Align::Start => 0.0,
            Align::Middle => 0.5,
            Align::End => 1.0,
        };
        let x = (at.x - lead * patch.width).min(picture.width - patch.width).max(0.0);
        picture.inset(x, (at.y - 0.7 * em).min(picture.height - patch.height).max(0.0), patch);
    }

    /// Shades [−reach, reach]², from a colour for each point of a [`crate::measure::lattice`].
    pub fn shade(&self, picture: &mut Picture, reach: f64, colours: &[Colour]) {
        let (side, length) = (colours.len().isqrt(), 2.0 * reach * self.camera.scale);
        let pixels = colours.chunks(side).rev().flatten().map(|colour| colour.0).collect();
        let mut square = Picture::blank(length, length, self.theme.paper);
        square.marks.push(Mark::Raster(Rc::new(Raster { width: side, height: side, pixels })));
        let corner = self.camera.to_pixel(Point::new(-reach, reach));
        picture.inset(corner.x, corner.y, square);
    }
}
