//! A layer that is known only by its values on a lattice. It can stand for any invertible map, and is never trained.
//!
//! Part-way, the map f becomes `(1 − fraction)·p + fraction·f(p)`, which is invertible if f is triangular and
//! increasing, as couplings and autoregressive layers are. Any other map has its mean rotation taken out first, and
//! played as a rotation, since a straight path to a half turn would pass through a single point.

mod frame;
mod origins;
mod samples;
mod spline;

use std::sync::{Arc, Mutex, OnceLock};

pub use frame::Frame;
use origins::Origins;
pub use samples::Samples;
use spline::Spline;

use super::{Jacobian, Lane, Linear, Mapped, Point, Vector};

#[derive(Debug)]
pub struct Sampled {
    /// What its maker calls it.
    pub name: String,
    /// The flow's own units before the layer and after it.
    frames: [Frame; 2],
    spline: Spline,
    /// The rotation that is played as one, in radians.
    angle: f32,
    whole: OnceLock<Arc<Origins>>,
    /// The inverse at the last fraction short of 1 that was asked for.
    part_way: Mutex<Option<(f64, Arc<Origins>)>>,
}

/// A scene holds each sampled layer once and shares it, so a layer equals only itself.
impl PartialEq for Sampled {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The map `p ↦ of_point·p + of_image·f(p)`.
struct PartWay<'a> {
    spline: &'a Spline,
    of_point: Jacobian,
    of_image: Jacobian,
}

/// The floor keeps the density finite where a cell is squeezed flat.
fn log_det(jacobian: &Jacobian) -> f64 {
    (jacobian.m11 * jacobian.m22 - jacobian.m12 * jacobian.m21).abs().max(1e-30).ln()
}

impl PartWay<'_> {
    fn at(&self, point: Point) -> (Vector, Jacobian) {
        let (image, jacobian) = self.spline.at(point);
        // Plain numbers, since a build for size does not inline the library's products.
        let times = |matrix: &Jacobian, [x, y]: [f64; 2], [dx, dy]: [f64; 2]| {
            let [[a, c], [b, d]] = matrix.data.0;
            [a * x + b * y + dx, c * x + d * y + dy]
        };
        let ([by_x, by_y], [plus_x, plus_y]) = (jacobian.data.0, self.of_point.data.0);
        let [x, y] =
            times(&self.of_image, image.data.0[0], times(&self.of_point, [point.x, point.y], [0.0; 2]));
        let ([xx, yx], [xy, yy]) = (times(&self.of_image, by_x, plus_x), times(&self.of_image, by_y, plus_y));
        (Vector::new(x, y), Jacobian::new(xx, xy, yx, yy))
    }

    fn far_jacobian(&self) -> Jacobian {
        self.of_point + self.of_image * self.spline.mean
    }

    /// The origin of `image` and the Jacobian there, by Newton's method. A step that does harm is halved.
    fn solve(&self, image: Vector, mut origin: Point) -> (Point, Jacobian) {
        let (mut reached, mut jacobian) = self.at(origin);
        let mut length = 1.0;
        for _ in 0..60 {
            let miss = image - reached;
            let is_done = miss.norm() <= f64::TOLERANCE * (1.0 + image.norm());
            let Some(inverse) = jacobian.try_inverse().filter(|_| !is_done) else { break };
            let next = origin + inverse * miss * length;
            let there = self.at(next);
            if (image - there.0).norm() < miss.norm() {
                (origin, (reached, jacobian), length) = (next, there, 1.0);
            } else {
                length /= 2.0;
            }
        }
        (origin, jacobian)
    }
}

impl Sampled {
    /// Takes samples of a map that keeps the plane's orientation, from the stage's coordinates to the stage's.
    pub fn new(name: String, frames: [Frame; 2], samples: &Samples) -> Self {
        let spline = Spline::new(samples);
        let m = spline.mean;
        let is_triangular = m.m12.abs().min(m.m21.abs()) < 1e-4 * m.m11.min(m.m22);
        let angle = if is_triangular { 0.0 } else { (m.m21 - m.m12).atan2(m.m11 + m.m22) as f32 };
        Self { name, frames, spline, angle, whole: OnceLock::new(), part_way: Mutex::default() }
    }

    /// The number of samples each way.
    pub fn side(&self) -> usize {
        self.spline.side
    }

    fn played(&self, fraction: f64) -> PartWay<'_> {
        let turn = |share: f64| Linear::rotation(self.angle).matrix(share).0;
        let (of_point, of_image) = (turn(fraction) * (1.0 - fraction), turn(fraction - 1.0) * fraction);
        PartWay { spline: &self.spline, of_point, of_image }
    }

    fn origins(&self, fraction: f64) -> Arc<Origins> {
        let make = || Arc::new(Origins::new(&self.played(fraction)));
        if fraction == 1.0 {
            return self.whole.get_or_init(make).clone();
        }
        let mut kept = self.part_way.lock().expect("a panic ends the program");
        kept.take_if(|kept| kept.0 != fraction);
        kept.get_or_insert_with(|| (fraction, make())).1.clone()
    }

    pub(super) fn to_target<L: Lane>(&self, points: &mut [Mapped<L>], fraction: f64) {
        let map = self.played(fraction);
        move_each(points, |x, y| {
            let (image, jacobian) = map.at(Point::new(x, y));
            [image.x, image.y, log_det(&jacobian)]
        });
    }

    /// Lanes that draw read the table of origins. One `f64` starts from it, and finds the exact inverse.
    pub(super) fn to_base<L: Lane>(&self, points: &mut [Mapped<L>], fraction: f64) {
        let (map, origins) = (self.played(fraction), self.origins(fraction));
        move_each(points, |x, y| {
            let [origin_x, origin_y, change, _] = origins.at(x as f32, y as f32);
            if L::WIDTH > 1 {
                return [origin_x.into(), origin_y.into(), change.into()];
            }
            let (origin, jacobian) =
                map.solve(Vector::new(x, y), Point::new(origin_x.into(), origin_y.into()));
            [origin.x, origin.y, -log_det(&jacobian)]
        });
    }

    pub(super) fn jacobian(&self, at: Point, fraction: f64) -> Jacobian {
        self.played(fraction).at(at).1
    }
}

/// Applies a map that gives a point's new x and y and its log-determinant.
#[inline(always)]
fn move_each<L: Lane>(points: &mut [Mapped<L>], map: impl Fn(f64, f64) -> [f64; 3]) {
    for point in points {
        let mut moved = [[0.0; 3]; 4];
        for (index, moved) in moved[..L::WIDTH].iter_mut().enumerate() {
            *moved = map(point.x.get(index), point.y.get(index));
        }
        point.x = L::from_fn(|index| moved[index][0]);
        point.y = L::from_fn(|index| moved[index][1]);
        point.log_det = point.log_det + L::from_fn(|index| moved[index][2]);
    }
}
