//! Moving, resizing and turning shapes, each by the rectangle around it.

use nalgebra::Rotation2;

use crate::density::{BOUND, Shape};
use crate::flow::{Point, Vector};

/// A rotated rectangle around a shape's core: a box itself, a stroke's points, two sd of a blob.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundingBox {
    pub centre: Point,
    pub half: Vector,
    pub angle: f64,
}

/// How far beyond a stroke's line its outline runs.
pub fn halo(blur: f64) -> f64 {
    (2.0 * blur).max(0.05)
}

/// Four decimals are finer than any screen, and keep links short.
pub(crate) fn tidy(value: f64) -> f64 {
    // Adding zero turns −0, which JavaScript does not write, into 0.
    (value * 1e4).round() / 1e4 + 0.0
}

/// The nearest point of the working square, as it is saved.
pub(crate) fn inside(point: Point) -> [f64; 2] {
    point.map(|coordinate| tidy(coordinate.clamp(-BOUND, BOUND))).into()
}

impl BoundingBox {
    pub fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Blob { mean, sd, angle, .. } => {
                Self { centre: mean.into(), half: Vector::from(sd) * 2.0, angle }
            }
            Shape::Box { centre, size, angle, .. } | Shape::Ink { centre, size, angle, .. } => {
                Self { centre: centre.into(), half: Vector::from(size) / 2.0, angle }
            }
            Shape::Stroke { ref points, .. } => Self::around(points.iter().map(|&point| point.into())),
        }
    }

    /// The least upright frame that holds these points.
    pub fn around(points: impl Iterator<Item = Point>) -> Self {
        let empty = (Point::new(f64::MAX, f64::MAX), Point::new(f64::MIN, f64::MIN));
        let (low, high) = points.fold(empty, |(low, high), point| (low.inf(&point), high.sup(&point)));
        Self { centre: low + (high - low) / 2.0, half: (high - low) / 2.0, angle: 0.0 }
    }

    /// A point's offset from the centre, along the frame's axes.
    pub fn local(&self, point: Point) -> Vector {
        Rotation2::new(-self.angle) * (point - self.centre)
    }

    pub fn at(&self, local: Vector) -> Point {
        self.centre + Rotation2::new(self.angle) * local
    }

    /// The point at these multiples of the half-sizes.
    pub fn at_share(&self, x: f64, y: f64) -> Point {
        self.at(Vector::new(x * self.half.x, y * self.half.y))
    }

    pub fn corners(&self) -> [Point; 4] {
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| self.at_share(x, y))
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half: self.half.add_scalar(margin), ..self }
    }

    /// `shape` refitted from its own frame to this one, and slid back into the working square if it has
    /// left it. `None` if it is too large for that.
    pub fn refit(mut self, shape: &Shape) -> Option<Shape> {
        let from = Self::of(shape);
        // A straight stroke has no thickness to stretch.
        let stretch = self.half.zip_map(&from.half, |to, from| if from > 1e-9 { to / from } else { 1.0 });
        let carried =
            |frame: &Self, point: [f64; 2]| frame.at(from.local(point.into()).component_mul(&stretch));
        let extent = match shape {
            Shape::Blob { .. } => Self::around([self.centre].into_iter()),
            Shape::Stroke { points, .. } => Self::around(points.iter().map(|&point| carried(&self, point))),
            _ => Self::around(self.corners().into_iter()),
        };
        let room = extent.half.map(|half| (BOUND - half).max(0.0));
        self.centre += extent.centre.coords.sup(&-room).inf(&room) - extent.centre.coords;

        let mut moved = shape.clone();
        let (middle, turned) = (self.centre.map(tidy).into(), tidy(self.angle));
        match &mut moved {
            Shape::Blob { mean, sd, angle, .. } => {
                (*mean, *sd, *angle) = (middle, (self.half / 2.0).map(tidy).into(), turned)
            }
            Shape::Box { centre, size, angle, .. } | Shape::Ink { centre, size, angle, .. } => {
                (*centre, *size, *angle) = (middle, (self.half * 2.0).map(tidy).into(), turned);
            }
            Shape::Stroke { points, .. } => {
                points.iter_mut().for_each(|point| *point = carried(&self, *point).map(tidy).into())
            }
        }
        super::check_shapes(std::slice::from_ref(&moved)).ok().map(|()| moved)
    }
}

pub(crate) fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let span = to - from;
    let along = ((point - from).dot(&span) / span.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (point - from - span * along).norm()
}

impl Shape {
    /// A stroke's segments; one point counts as a segment of no length.
    pub(crate) fn segments(points: &[[f64; 2]]) -> impl Iterator<Item = (Point, Point)> {
        points
            .iter()
            .zip(points.iter().skip(1).chain(points.last()))
            .map(|(&from, &to)| (from.into(), to.into()))
    }

    /// Whether a point lies inside the outline, or within `slack` of it.
    pub fn covers(&self, point: Point, slack: f64) -> bool {
        let frame = BoundingBox::of(self).grown(slack);
        let share = frame.local(point).component_div(&frame.half);
        match self {
            Self::Blob { .. } => share.norm() <= 1.0,
            Self::Stroke { points, blur, .. } => Self::segments(points)
                .any(|(from, to)| distance_to_segment(point, from, to) <= halo(*blur) + slack),
            _ => share.amax() <= 1.0,
        }
    }
}
