//! A flow is a list of layers from the base to the target, g = gₙ∘…∘g₁.
//!
//! By the chain rule its Jacobian is the product of theirs, and its log-determinant is the sum of theirs.

use serde::{Deserialize, Serialize};

use super::{Architecture, Coupling, Jacobian, Lane, Layer, Mapped, Point, pack, unpack};

/// Time runs from 0 at the base to [`Stack::duration`] at the target, one unit a layer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stack {
    pub layers: Vec<Layer>,
}

/// Points go through all layers in blocks of this many lanes, which stay in the fastest cache.
const BLOCK: usize = 128;

impl Stack {
    /// The identity, as affine couplings with swaps between them.
    pub fn identity(couplings: usize) -> Self {
        Architecture { couplings, ..Architecture::default() }.fresh(0)
    }

    pub fn duration(&self) -> f64 {
        self.layers.len() as f64
    }

    /// Whether any layer is exact. Such a stack needs `f64` lanes: its layers amplify rounding.
    pub fn is_exact(&self) -> bool {
        self.layers.iter().any(|layer| layer.exact().is_some())
    }

    /// The trained couplings.
    pub fn couplings(&self) -> impl DoubleEndedIterator<Item = &Coupling> {
        self.layers.iter().filter_map(Layer::coupling)
    }

    /// Every trained weight, layer by layer, in rows of numbers of a like size.
    pub fn rows(&self) -> Vec<Vec<f32>> {
        self.layers.iter().flat_map(Layer::rows).collect()
    }

    /// Replaces the weights. Rows of any other shape than [`Stack::rows`] gives change nothing.
    pub fn set_rows(&mut self, mut rows: &[Vec<f32>]) {
        if !self.layers.iter().flat_map(Layer::row_lengths).eq(rows.iter().map(Vec::len)) {
            return;
        }
        for layer in &mut self.layers {
            let (own, rest) = rows.split_at(layer.row_lengths().len());
            layer.set_rows(own);
            rows = rest;
        }
    }

    /// Whether an odd number of swaps are complete at `time`.
    pub fn is_swapped(&self, time: f64) -> bool {
        self.layers.iter().take(time as usize).filter(|layer| layer.is_swap()).count() % 2 == 1
    }

    /// Only swaps turn the plane over, so their parity decides which maps a stack can approach in the sup
    /// norm. Adds or removes a swap at the base if the parity is wrong, and says whether it did.
    pub fn match_parity(&mut self, mirrored: bool) -> bool {
        let is_wrong = self.is_swapped(self.duration()) != mirrored;
        match self.layers.first() {
            Some(Layer::Swap) if is_wrong => drop(self.layers.remove(0)),
            _ if is_wrong => self.layers.insert(0, Layer::Swap),
            _ => (),
        }
        is_wrong
    }

    /// The layers that have begun by `time`, each with the fraction of it that has played.
    fn begun(&self, time: f64) -> impl DoubleEndedIterator<Item = (&Layer, f64)> {
        let fractions = self.layers.iter().enumerate().map(move |(i, layer)| (layer, time - i as f64));
        fractions.filter(|(_, fraction)| *fraction > 0.0).map(|(layer, fraction)| (layer, fraction.min(1.0)))
    }

    /// Carries base points to where they are at `time`.
    pub fn to_target<L: Lane>(&self, points: &mut [Mapped<L>], time: f64) {
        for block in points.chunks_mut(BLOCK) {
            self.begun(time).for_each(|(layer, fraction)| layer.to_target(block, fraction));
        }
    }

    /// Carries points from where they are at `time` back to the base.
    pub fn to_base<L: Lane>(&self, points: &mut [Mapped<L>], time: f64) {
        for block in points.chunks_mut(BLOCK) {
            self.begun(time).rev().for_each(|(layer, fraction)| layer.to_base(block, fraction));
        }
    }

    /// [`Stack::to_target`] for plain points, computed in lanes of type `L`.
    pub fn forward<L: Lane>(&self, points: &mut [Point], time: f64) {
        let mut lanes = pack::<L>(points);
        self.to_target(&mut lanes, time);
        unpack(&lanes, points);
    }

    /// [`Stack::to_base`] for plain points, computed in lanes of type `L`.
    pub fn inverse<L: Lane>(&self, points: &mut [Point], time: f64) {
        let mut lanes = pack::<L>(points);
        self.to_base(&mut lanes, time);
        unpack(&lanes, points);
    }

    /// Moves points from where they are at one time to where they are at another. The layers before both times are
    /// left out, since a point far from the mass may not survive the way to the base and back.
    pub fn carry_between(&self, points: &mut [Point], from: f64, to: f64) {
        let (mut lanes, shared) = (pack::<f64>(points), from.min(to) as usize);
        let back = Vec::from_iter(self.begun(from).skip(shared));
        back.into_iter().rev().for_each(|(layer, fraction)| layer.to_base(&mut lanes, fraction));
        self.begun(to).skip(shared).for_each(|(layer, fraction)| layer.to_target(&mut lanes, fraction));
        unpack(&lanes, points);
    }

    /// The derivative of [`Stack::forward`] at a base point.
    pub fn jacobian(&self, start: Point, time: f64) -> Jacobian {
        self.chain(start, time, &mut |_| ())
    }

    /// The chain rule, which also hands each layer's Jacobian to `observe`.
    pub(super) fn chain(&self, start: Point, time: f64, observe: &mut dyn FnMut(Jacobian)) -> Jacobian {
        let mut at = [Mapped { x: start.x, y: start.y, log_det: 0.0 }];
        self.begun(time).fold(Jacobian::identity(), |so_far, (layer, fraction)| {
            let step = layer.jacobian(Point::new(at[0].x, at[0].y), fraction);
            layer.to_target(&mut at, fraction);
            observe(step);
            step * so_far
        })
    }
}
