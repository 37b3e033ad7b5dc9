//! One diffeomorphism taken through the whole proof: F = W∘h on [−2, 2]², where h is the twist and W is affine.

use super::twist::{CUT, PER_FACTOR, SHRINKING};
use crate::construct::{AffineMap, Construction, Strips, from_unit_square, spread, twist};
use crate::draw::TimedMap;
use crate::exhibit::PlayedConstruction;
use crate::flow::{Jacobian, Point, Vector};
use crate::measure::MapErrors;

const W: AffineMap =
    AffineMap { matrix: Jacobian::new(0.85, 0.3, -0.2, 0.9), shift: Vector::new(0.05, -0.05) };

/// How far the proof has taken h apart.
#[derive(Clone, Copy)]
pub enum Reduction {
    /// h itself.
    Whole,
    Pieces,
    Moves,
    /// This many of the pieces are made of couplings, and the rest are still exact.
    Couplings(usize),
}

pub struct WorkedExample {
    /// W and h, as couplings.
    affine: Construction,
    twist: PlayedConstruction,
}

impl WorkedExample {
    pub const BUILT: Reduction = Reduction::Couplings(CUT.pieces);

    pub fn new(strips: usize) -> Self {
        Self {
            affine: W.couplings().unwrap_or_default(),
            twist: PlayedConstruction::new(CUT.couplings(Strips::new(strips))),
        }
    }

    /// F
    pub fn exact(start: Point) -> Point {
        W.apply(twist(start, CUT.angle))
    }

    pub fn couplings(&self) -> usize {
        self.twist.couplings() + self.affine.stack().layers.iter().filter(|layer| layer.is_coupling()).count()
    }

    /// Where what stands for F at this point of the proof takes a point.
    pub fn apply(&self, reduction: Reduction, start: Point) -> Point {
        let mut end = [match reduction {
            Reduction::Whole => twist(start, CUT.angle),
            Reduction::Pieces => (0..CUT.pieces).fold(start, |p, _| CUT.piece(p)),
            Reduction::Moves => CUT.factored(start, CUT.duration()),
            Reduction::Couplings(pieces) => {
                let mut point = [start];
                self.twist.carry(&mut point, SHRINKING + PER_FACTOR * 2.0 * pieces as f64);
                twist(from_unit_square(point[0]), CUT.share() * (CUT.pieces - pieces) as f64)
            }
        }];
        self.affine.stack().carry(&mut end, self.affine.stack().duration());
        end[0]
    }

    /// Its errors against F, at points spread evenly over the square.
    pub fn errors(&self, reduction: Reduction) -> MapErrors {
        let pair =
            |share| (self.apply(reduction, from_unit_square(share)), Self::exact(from_unit_square(share)));
        let (found, wanted): (Vec<Point>, Vec<Point>) = spread(1024).into_iter().map(pair).unzip();
        MapErrors::between(&found, &wanted)
    }
}
