//! How much a stack stretches, as a whole and on the way.

use super::{Jacobian, Point, Stack};

/// The most by which a matrix lengthens a vector.
pub fn operator_norm(m: Jacobian) -> f64 {
    let (a, b, c, d) = (m[(0, 0)], m[(0, 1)], m[(1, 0)], m[(1, 1)]);
    ((a + d).hypot(b - c) + (a - d).hypot(b + c)) / 2.0
}

/// The largest operator norms of Jacobians along some points' paths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Norms {
    /// Of any one layer.
    pub layer: f64,
    /// Of all layers together.
    pub stack: f64,
}

impl Stack {
    /// Over the paths of these base points.
    pub fn norms(&self, starts: &[Point]) -> Norms {
        let mut most = Norms::default();
        for &start in starts {
            let mut note = |step| most.layer = most.layer.max(operator_norm(step));
            let whole = self.chain(start, self.duration(), &mut note);
            most.stack = most.stack.max(operator_norm(whole));
        }
        most
    }
}
