//! An example for Lemma 13, on the unit square: u = 0.3x + (1 + x/2)·y/(y + κ(1 − y)), κ = exp(1.5·sin 2πx).

use std::f64::consts::TAU;
use std::sync::Arc;

use super::probes::{errors, mapped, spread};
use super::{Axis, Construction, Phase, Strips};
use crate::flow::{Point, Terms};
use crate::measure::MapErrors;

/// Approximates `y ← u(x, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Staircase(pub Strips);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaircaseErrors {
    /// Of the couplings. It vanishes as the strips multiply.
    pub l1: f64,
    /// Of the couplings. It does not, because of the ramps.
    pub sup: f64,
    /// Of the paper's fₙ, which jumps where the couplings have ramps.
    pub sharp_sup: f64,
}

impl Staircase {
    /// The map that is approximated.
    pub fn exact(p: Point) -> Point {
        restored(p.x, normalised(p.x, p.y))
    }

    /// The paper's fₙ: each strip moves as its middle does.
    pub fn sharp(self, p: Point) -> Point {
        let strip = ((p.x * self.0.count as f64) as usize).min(self.0.count - 1);
        restored(p.x, normalised(self.0.middle(strip), p.y))
    }

    /// Lifts, bends and lowers the strips, and undoes the normalisation: six couplings.
    pub fn couplings(self) -> Construction {
        let mut built = Construction::default();
        self.0.add(&mut built, Axis::Y, self.0.tabulate(&|x, level| warp(1.0 / kappa(x), level)));
        built.begin(Phase::Rescale);
        built.couple(Axis::Y, "restore the top and bottom", Arc::new(edges));
        built
    }

    pub fn errors(self) -> StaircaseErrors {
        let built = self.couplings();
        let mut probes = spread(4096);
        let l1 = errors(built.stack(), &probes, &Self::exact).l1;
        probes.extend(self.0.on_ramps());
        let sharp = MapErrors::between(&mapped(&probes, &|p| self.sharp(p)), &mapped(&probes, &Self::exact));
        StaircaseErrors { l1, sup: errors(built.stack(), &probes, &Self::exact).sup, sharp_sup: sharp.sup }
    }
}

fn kappa(x: f64) -> f64 {
    (1.5 * (TAU * x).sin()).exp()
}

/// Fixes 0, 1 and all beyond them. The reciprocal of κ gives the inverse.
fn warp(kappa: f64, y: f64) -> f64 {
    if (0.0..1.0).contains(&y) { y / (y + kappa * (1.0 - y)) } else { y }
}

/// u₀, which is u with its bottom and top brought to 0 and 1.
fn normalised(x: f64, y: f64) -> f64 {
    warp(kappa(x), y)
}

/// The coupling that turns u₀ into u. Far to the left its scale is held, to keep it positive.
fn edges(x: f64) -> Terms {
    Terms::shift(0.3 * x, 0.3).scaled(1.0 + x.max(-1.0) / 2.0, if x > -1.0 { 0.5 } else { 0.0 })
}

fn restored(x: f64, level: f64) -> Point {
    let Terms { scale, shift } = edges(x);
    Point::new(x, level * scale.value + shift.value)
}
