//! The cost of transport, (μ/2)·|z − x̃|² between a sample x and its end z at the base.
//!
//! The likelihood does not care which point goes where, so alone it shears and swirls the plane for nothing.
//! Among the maps that fit, this cost prefers the optimal transport, which by Brenier's theorem has no swirl.
//!
//! x̃ is x with the batch centred and scaled to the size of the base. That leaves the optimal map the same, but
//! stops the cost from pulling the model off a target that is small or far from the origin.
//!
//! z is in the target's axes, because the mixing layer at the base of every architecture undoes all the others.

use super::Batch;
use crate::density::BATCH;
use crate::flow::{Quad, splat};

/// The cost of transport for one batch.
pub struct Transport {
    weight: Quad,
    mean: [Quad; 2],
    scale: Quad,
}

impl Transport {
    /// `weight` is μ.
    pub fn new(batch: &Batch, weight: f32) -> Self {
        let mut mean = [Quad::ZERO; 2];
        let mut variance = 0.0;
        for (mean, column) in mean.iter_mut().zip(batch) {
            *mean = splat(average(column.iter().copied()));
            variance += average(column.iter().map(|&x| (x - *mean) * (x - *mean))) / 2.0;
        }
        Self { weight: splat(weight), mean, scale: splat(1.0 / variance.max(f32::MIN_POSITIVE).sqrt()) }
    }

    /// The cost's derivative by z, along one axis.
    #[inline(always)]
    pub fn gradient(&self, axis: usize, x: Quad, z: Quad) -> Quad {
        self.weight * (z - (x - self.mean[axis]) * self.scale)
    }
}

fn average(column: impl Iterator<Item = Quad>) -> f32 {
    column.fold(Quad::ZERO, |sum, value| sum + value).reduce_add() / BATCH as f32
}
