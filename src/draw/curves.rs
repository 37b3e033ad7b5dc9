//! Curves of the plane as lists of points, ready to be mapped and drawn.

use crate::flow::Point;

/// `steps + 1` points of a curve, for evenly spaced parameters from 0 to 1.
pub fn sampled(steps: usize, at: &dyn Fn(f64) -> Point) -> Vec<Point> {
    (0..=steps).map(|step| at(step as f64 / steps as f64)).collect()
}

/// A circle about the origin.
pub fn circle(radius: f64) -> Vec<Point> {
    sampled(96, &|fraction| on_circle(radius, fraction))
}

/// The point that lies this fraction of the way round a circle about the origin, anticlockwise from the x axis.
pub fn on_circle(radius: f64, fraction: f64) -> Point {
    let (sin, cos) = (fraction * std::f64::consts::TAU).sin_cos();
    Point::new(cos, sin) * radius
}
