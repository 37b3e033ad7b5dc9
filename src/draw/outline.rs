//! The target's shapes as closed curves in the plane.

use super::contour::zero_curves;
use super::{Camera, Path, circle};
use crate::density::{Cells, Shape, Source};
use crate::flow::{Point, Vector};
use crate::scene::{BoundingBox, distance_to_segment, halo};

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
            old.next().filter(|old| old.0 == *shape).unwrap_or_else(|| (shape.clone(), trace(shape)))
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

fn trace(shape: &Shape) -> Vec<Vec<Point>> {
    let frame = BoundingBox::of(shape);
    match shape {
        Shape::Blob { .. } => vec![circle(1.0).iter().map(|on| frame.at_share(on.x, on.y)).collect()],
        // A table is shown by its points and axes instead.
        Shape::Ink { source: Some(Source::Table { .. }), .. } => Vec::new(),
        Shape::Ink { cells, .. } => around_ink(cells, frame),
        Shape::Box { .. } => vec![frame.corners().into_iter().cycle().take(5).collect()],
        Shape::Stroke { points, blur, .. } => around_stroke(points, halo(*blur), frame),
    }
}

/// Where the ink is half as dense as at a typical one of its points.
fn around_ink(cells: &Cells, frame: BoundingBox) -> Vec<Vec<Point>> {
    let [columns, rows] = cells.counts();
    let level = 0.5 * cells.masses().iter().map(|mass| mass * mass).sum::<f64>();
    let mut excess = vec![-level; (columns + 2) * (rows + 2)];
    for (index, mass) in cells.masses().iter().enumerate() {
        excess[(index / columns + 1) * (columns + 2) + index % columns + 1] += mass;
    }
    let share = |node: f64, count: usize| (2.0 * node - 1.0) / count as f64 - 1.0;
    let mut curves = zero_curves(&excess, columns + 2);
    curves
        .iter_mut()
        .flatten()
        .for_each(|node| *node = frame.at_share(share(node.x, columns), share(node.y, rows)));
    curves
}

/// The edge of all points within `radius` of a polyline, which may cross itself.
fn around_stroke(points: &[[f64; 2]], radius: f64, frame: BoundingBox) -> Vec<Vec<Point>> {
    // A long scribble is traced more coarsely, so that it can still be dragged.
    let length: f64 = Shape::segments(points).map(|(from, to)| (to - from).norm()).sum();
    let radius = radius.max((length / 1000.0).min(0.3));
    let cell = radius / if points.len() < 1000 && length < 100.0 { 4.0 } else { 1.5 };
    let reach = Vector::repeat(radius + 2.0 * cell);
    let origin = frame.centre - frame.half - reach;
    let node_at = |point: Point| ((point - origin) / cell).map(|position| position.round() as usize);
    let size = node_at(frame.centre + frame.half + reach).add_scalar(2);
    let mut depth = vec![-radius; size.x * size.y];
    // Short pieces have small boxes around them.
    let pieces = |(from, to): (Point, Point)| {
        let count = ((to - from).norm() / (3.0 * radius)).ceil().max(1.0);
        let at = move |index: usize| from + (to - from) * (index as f64 / count);
        (0..count as usize).map(move |index| (at(index), at(index + 1)))
    };
    for (from, to) in Shape::segments(points).flat_map(pieces) {
        let (low, high) = (node_at(from.inf(&to) - reach), node_at(from.sup(&to) + reach));
        for row in low.y..=high.y {
            for column in low.x..=high.x {
                let point = origin + Vector::new(column as f64, row as f64) * cell;
                let node = &mut depth[row * size.x + column];
                *node = node.max(radius - distance_to_segment(point, from, to));
            }
        }
    }
    let mut curves = zero_curves(&depth, size.x);
    curves.iter_mut().flatten().for_each(|point| *point = origin + point.coords * cell);
    curves
}
