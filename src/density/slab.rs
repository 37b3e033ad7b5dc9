//! A rotated product of two blurred intervals. Blobs, boxes and the segments of strokes are all slabs.
//! An ink is a slab whose mass is shared unevenly among cells.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::{Cells, LOG_ROOT_TAU, Shape, ink};
use crate::flow::{Point, Vector};

#[derive(Clone, Debug)]
pub(super) struct Slab {
    pub weight: f64,
    pub centre: Point,
    /// The unit vector along the first interval.
    pub axis: Vector,
    pub size: Vector,
    pub blur: Vector,
    pub cells: Option<Cells>,
}

impl Slab {
    /// The slabs of a shape; their weights sum to the shape's.
    pub fn of(shape: &Shape) -> Vec<Self> {
        let single = |centre: [f64; 2], angle: f64, size: [f64; 2], blur: [f64; 2]| {
            let axis = Vector::new(angle.cos(), angle.sin());
            vec![Self {
                weight: shape.weight(),
                centre: centre.into(),
                axis,
                size: size.into(),
                blur: blur.into(),
                cells: if let Shape::Ink { cells, .. } = shape { Some(cells.clone()) } else { None },
            }]
        };
        match *shape {
            Shape::Blob { mean, sd, angle, .. } => single(mean, angle, [0.0; 2], sd),
            Shape::Box { centre, size, angle, blur, .. } | Shape::Ink { centre, size, angle, blur, .. } => {
                single(centre, angle, size, [blur; 2])
            }
            Shape::Stroke { ref points, blur, weight } => {
                let segments = points.windows(2).map(|ends| (Point::from(ends[0]), Point::from(ends[1])));
                let length: f64 = segments.clone().map(|(from, to)| (to - from).norm()).sum();
                if length == 0.0 {
                    return single(points[0], 0.0, [0.0; 2], [blur; 2]);
                }
                let slab = |(from, to): (Point, Point)| {
                    let span = (to - from).norm();
                    (span > 0.0).then(|| Self {
                        weight: weight * span / length,
                        centre: from + (to - from) / 2.0,
                        axis: (to - from) / span,
                        size: Vector::new(span, 0.0),
                        blur: Vector::repeat(blur),
                        cells: None,
                    })
                };
                segments.filter_map(slab).collect()
            }
        }
    }

    pub fn weighted(self, factor: f64) -> Self {
        Self { weight: self.weight * factor, ..self }
    }

    /// The log of weight × density.
    pub fn log_mass(&self, at: Point) -> f64 {
        let offset = self.offset(at);
        let along = |axis: usize| log_blurred_interval(offset[axis], self.size[axis], self.blur[axis]);
        self.weight.ln()
            + match &self.cells {
                Some(cells) => ink::log_density(cells, self.size, self.blur.x, offset),
                None => along(0) + along(1),
            }
    }

    /// A ceiling on [`Slab::log_mass`] that takes no logarithm, since log z < √z.
    pub fn log_ceiling(&self, at: Point) -> f64 {
        let gap = (self.offset(at).abs() - self.size / 2.0).map(|gap| gap.max(0.0));
        (self.weight / (TAU * self.blur.x * self.blur.y)).sqrt()
            - 0.5 * gap.component_div(&self.blur).norm_squared()
    }

    /// The work of [`Slab::log_mass`], where a plain slab counts as 1.
    pub fn cost(&self) -> usize {
        self.cells.as_ref().map_or(1, |cells| ink::cost(cells, self.size, self.blur.x))
    }

    /// Where a point lies along the slab's own axes.
    fn offset(&self, at: Point) -> Vector {
        let offset = at - self.centre;
        Vector::new(self.axis.dot(&offset), self.axis.perp(&offset))
    }
}

/// The log-density at `u` of Uniform(−length/2, length/2) plus Gaussian noise of sd `blur`.
pub(super) fn log_blurred_interval(u: f64, length: f64, blur: f64) -> f64 {
    // Far shorter than its blur, an interval is a point, and the difference below would be all rounding.
    if length < 1e-5 * blur {
        return -0.5 * (u / blur).powi(2) - blur.ln() - LOG_ROOT_TAU;
    }
    let (near, far) = ((u.abs() - length / 2.0) / blur, (u.abs() + length / 2.0) / blur);
    if near < 30.0 {
        let tail = |z: f64| 0.5 * libm::erfc(z * FRAC_1_SQRT_2);
        return ((tail(near) - tail(far)) / length).ln();
    }
    // The tails underflow here, so use Mills' ratio.
    let log_tail = |z: f64| -0.5 * z * z - LOG_ROOT_TAU + ((1.0 - 1.0 / (z * z) + 3.0 / z.powi(4)) / z).ln();
    log_tail(near) + (-(log_tail(far) - log_tail(near)).exp_m1() / length).ln()
}
