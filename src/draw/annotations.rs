//! What an exhibit can draw over a pane, at points of the plane: curves, dots, grids, labels and shaded squares.

use std::rc::Rc;

use super::timed::Formula;
use super::{Align, Colour, Detail, MapAtTime, Mark, Pane, Picture, Raster};
use crate::flow::Point;

impl Pane<'_> {
    /// `width` is in units of [`super::Camera::pen`]. A grid line is 1.4 wide, and an outline 2.2.
    pub fn curve(&self, picture: &mut Picture, points: &[Point], colour: Colour, width: f64) {
        picture.lines(vec![self.camera.path(points)], colour, width * self.camera.pen());
    }

    pub fn dashed(&self, picture: &mut Picture, points: &[Point], colour: Colour) {
        picture.dashes(vec![self.camera.path(points)], colour, 1.8 * self.camera.pen());
    }

    /// `radius` is in units of [`super::Camera::pen`]. A particle's is 2.
    pub fn dots(&self, picture: &mut Picture, points: &[Point], colour: Colour, radius: f64) {
        picture.dots(self.camera.path(points), colour, radius * self.camera.pen());
    }

    /// The pane's grid, moved by `map` in place of the pane's own map.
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

    /// The grid of a map that is being approximated. It is broad and pale, so that a thin grid shows on top of it.
    pub fn wanted_grid(&self, picture: &mut Picture, map: &dyn Fn(Point) -> Point) {
        if self.detail != Detail::Thumbnail {
            self.grid_of(picture, map, [self.theme.wanted(); 2], 3.8);
        }
    }

    /// A label at a point of the plane. Thumbnails have none.
    pub fn label(&self, picture: &mut Picture, text: &str, at: Point, align: Align, colour: Colour) {
        if self.detail != Detail::Thumbnail {
            picture.label(text, self.camera.to_pixel(at), self.em, align, colour);
        }
    }

    /// Shades [−reach, reach]², from a colour for each point of a [`crate::measure::lattice`].
    pub fn shade(&self, picture: &mut Picture, reach: f64, colours: &[Colour]) {
        let side = colours.len().isqrt();
        let length = 2.0 * reach * self.camera.scale;
        let pixels = colours.chunks(side).rev().flatten().map(|colour| colour.0).collect();
        let mut square = Picture::blank(length, length, self.theme.paper);
        square.marks.push(Mark::Raster(Rc::new(Raster { width: side, height: side, pixels })));
        let corner = self.camera.to_pixel(Point::new(-reach, reach));
        picture.inset(corner.x, corner.y, square);
    }
}
