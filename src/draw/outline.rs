//! The target's shapes as closed curves in the plane.

use super::{Camera, Path};
use crate::density::Shape;
use crate::flow::Point;

/// The outlines of a list of shapes. Tracing a stroke takes time, so only changed shapes are traced again.
#[derive(Clone, Default)]
pub struct Outlines(Vec<(Shape, Vec<Vec<Point>>)>);

impl Outlines {
    pub fn of(shapes: &[Shape]) -> Self {
        let mut outlines = Self::default();
        outlines.update(shapes);
        outlines
    }

    pub fn update(&mut self, shapes: &[Shape]) {
        let mut old = std::mem::take(&mut self.0).into_iter();
        let renew = |shape: &Shape| {
            old.next().filter(|old| old.0 == *shape).unwrap_or_else(|| (shape.clone(), shape.outline()))
        };
        self.0 = shapes.iter().map(renew).collect();
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.0.iter().map(|(shape, _)| shape)
    }

    /// The outline of one shape, or of all.
    pub fn paths(&self, camera: &Camera, only: Option<usize>) -> Vec<Path> {
        let shapes = self.0.iter().enumerate().filter(|(index, _)| only.is_none_or(|only| only == *index));
        shapes.flat_map(|(_, (_, curves))| curves).map(|curve| camera.path(curve)).collect()
    }
}
