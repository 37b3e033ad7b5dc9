//! Maximum likelihood, on fresh samples of a target p or on a finite set of points.
//!
//! The loss of a sample is −log q(x) = −log base(z) − log |det dz/dx|. Over p, its mean is KL(p ‖ q) plus the entropy
//! of p.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::{BATCH, Batch, Loss, Objective, batch_of};
use crate::density::{Base, Random, Target};
use crate::flow::{Point, Quad, Stack, Vector};

pub struct Likelihood {
    pub base: Base,
    pub target: Target,
}

pub struct FiniteLikelihood {
    pub base: Base,
    /// One or more.
    pub points: Vec<Point>,
    /// Whether the schedule's blur is added to them.
    pub is_blurred: bool,
}

fn base_loss(base: Base, [x, y]: [Quad; 2]) -> Loss {
    Loss {
        value: -base.log_density(x, y),
        gradient: [base.neg_log_density_slope(x), base.neg_log_density_slope(y)],
    }
}

impl Objective for Likelihood {
    fn next_batch(&mut self, _: &Stack, random: &mut Random, noise: f64) -> Batch {
        self.target.batch(random, noise)
    }

    fn loss(&self, _: usize, z: [Quad; 2]) -> Loss {
        base_loss(self.base, z)
    }

    fn log_det_weight(&self) -> f32 {
        -1.0
    }
}

impl Objective for FiniteLikelihood {
    /// The points in turn from a random start, going round, so that a small set is seen whole at every step.
    fn next_batch(&mut self, _: &Stack, random: &mut Random, noise: f64) -> Batch {
        let first = random.random_range(0..self.points.len() as u32) as usize;
        let mut points: Vec<Point> = self.points.iter().cycle().skip(first).take(BATCH).copied().collect();
        if self.is_blurred && noise > 0.0 {
            for point in &mut points {
                *point += noise * Vector::new(random.sample(StandardNormal), random.sample(StandardNormal));
            }
        }
        batch_of(&points)
    }

    fn loss(&self, _: usize, z: [Quad; 2]) -> Loss {
        base_loss(self.base, z)
    }

    fn log_det_weight(&self) -> f32 {
        -1.0
    }
}
