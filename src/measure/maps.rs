//! How far apart two maps are, point by point.

use crate::flow::Point;

/// Distances between two maps over a square. The norms are means, so they do not grow with its area.
#[derive(Clone, Debug, PartialEq)]
pub struct MapErrors {
    /// At each point of the [`lattice`].
    pub distances: Vec<f64>,
    pub l1: f64,
    pub l2: f64,
    /// The greatest on the lattice. Between its points there may be greater.
    pub sup: f64,
}

impl MapErrors {
    /// From two maps' images of the same points.
    pub fn between(images: &[Point], others: &[Point]) -> Self {
        let distances: Vec<f64> = images.iter().zip(others).map(|(a, b)| (a - b).norm()).collect();
        let count = distances.len() as f64;
        Self {
            l1: distances.iter().sum::<f64>() / count,
            l2: (distances.iter().map(|distance| distance * distance).sum::<f64>() / count).sqrt(),
            sup: distances.iter().copied().fold(0.0, f64::max),
            distances,
        }
    }
}

/// The centres of `side`² cells over [−reach, reach]², row by row from the bottom.
pub fn lattice(reach: f64, side: usize) -> Vec<Point> {
    let at = |index: usize| ((2 * index + 1) as f64 / side as f64 - 1.0) * reach;
    (0..side * side).map(|index| Point::new(at(index % side), at(index / side))).collect()
}
