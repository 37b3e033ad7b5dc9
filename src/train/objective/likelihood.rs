//! Maximum likelihood on fresh samples of a target p.
//!
//! The loss of a sample is −log q(x) = −log base(z) − log |det dz/dx|. Its mean is KL(p ‖ q) plus the entropy of p.

use super::{Batch, Loss, Objective};
use crate::density::{Base, Random, Target};
use crate::flow::{Quad, Stack};

pub struct Likelihood {
    pub base: Base,
    pub target: Target,
}

impl Objective for Likelihood {
    fn next_batch(&mut self, _: &Stack, random: &mut Random, noise: f64) -> Batch {
        self.target.batch(random, noise)
    }

    fn loss(&self, _: usize, [x, y]: [Quad; 2]) -> Loss {
        Loss {
            value: -self.base.log_density(x, y),
            gradient: [self.base.neg_log_density_slope(x), self.base.neg_log_density_slope(y)],
        }
    }

    fn log_det_weight(&self) -> f32 {
        -1.0
    }

    fn retarget(&mut self, target: Target) {
        self.target = target;
    }
}
