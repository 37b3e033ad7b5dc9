//! A lattice of equal cells over a square about the origin, for integrals by the midpoint rule.

use crate::flow::Point;

/// The centre of one of `side` cells across [−reach, reach].
pub fn cell_centre(reach: f64, side: usize, index: usize) -> f64 {
    ((2 * index + 1) as f64 / side as f64 - 1.0) * reach
}

pub fn cell_area(reach: f64, side: usize) -> f64 {
    (2.0 * reach / side as f64).powi(2)
}

/// The centres of `side`² cells over [−reach, reach]², row by row from the bottom.
pub fn lattice(reach: f64, side: usize) -> Vec<Point> {
    let at = |index| cell_centre(reach, side, index);
    (0..side * side).map(|index| Point::new(at(index % side), at(index / side))).collect()
}
