//! Lemma 14: couplings bend one coordinate by any increasing curve, if they may borrow the other.

use std::sync::Arc;

use super::construction::Storage;
use super::test_points::{errors, lattice_with_edges};
use super::{Axis, Construction, Curve, Jet};
use crate::flow::{Norms, Point, Terms};

/// Approximates `y′ = u(y)`, to within about δ·(x²u″/2u′, u′x).
#[derive(Clone)]
pub struct Bend {
    /// It needs an inverse in closed form, since the layers amplify rounding by 1/δ.
    pub curve: Arc<dyn Curve>,
    /// δ, between 0 and 1. A smaller δ is more accurate, and makes the layers stretch more.
    pub delta: f64,
}

impl Bend {
    /// Three couplings: ψ₀ and ψ₁ are one.
    pub fn merged(&self) -> Construction {
        self.alone(false)
    }

    /// The paper's four couplings, ψ₀ to ψ₃.
    pub fn apart(&self) -> Construction {
        self.alone(true)
    }

    /// The map that is approximated.
    pub fn exact(&self, p: Point) -> Point {
        Point::new(p.x, self.curve.at(p.y).value)
    }

    /// The sup error on [−1, 1]².
    pub fn error(&self) -> f64 {
        errors(self.merged().stack(), &lattice_with_edges(), &|p| self.exact(p)).sup
    }

    /// The Jacobians' norms for the three couplings, on [−1, 1]².
    pub fn norms(&self) -> Norms {
        self.merged().stack().norms(&lattice_with_edges())
    }

    fn alone(&self, apart: bool) -> Construction {
        let mut built = Construction::default();
        self.add(&mut built, Axis::Y, apart);
        built
    }

    /// Adds ψ₀ to ψ₃ in turn. Unless they are `apart`, the first two are one coupling.
    pub(super) fn add(&self, built: &mut Construction, axis: Axis, apart: bool) {
        let delta = self.delta;
        let borrowed = axis.other();
        // Both ψ₁ and ψ₃ add how far a curve moves its input, over δ.
        let gap = move |u: Jet, y: f64| Terms::shift((u.value - y) / delta, (u.slope - 1.0) / delta);
        let [first, second, last] = [(); 3].map(|()| self.curve.clone());
        if apart {
            let stretch = move |y| {
                let u = first.at(y);
                Terms::shift(0.0, 0.0).scaled(u.slope, u.curvature)
            };
            built.couple(borrowed, Arc::new(stretch));
        }
        let store = move |y| {
            let u = second.at(y);
            if apart { gap(u, y) } else { gap(u, y).scaled(u.slope, u.curvature) }
        };
        built.store_next(Some(Storage::new(borrowed, delta)));
        built.couple(borrowed, Arc::new(store));
        built.linear(axis, [1.0, delta, 0.0]);
        built.store_next(None);
        built.couple(borrowed, Arc::new(move |y| gap(last.inverse(y), y)));
    }
}
