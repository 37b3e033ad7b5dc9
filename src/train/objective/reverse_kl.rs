//! Reverse KL, which needs the target's density p and none of its samples.
//!
//! KL(q ‖ p) is the mean over the base of r(z) = log base(z) − log |det Dg(z)| − log p(g(z)). Its gradient is that of
//! moving the samples x = g(z) with both densities held still, since the rest has mean zero. With the inverse map f,
//! ∂g/∂θ = −Dg·∂f/∂θ, so this is the gradient of the loss −∇r·f(x), which is linear in f.

use super::{BATCH, Batch, Loss, Objective, Penalties, batch_of};
use crate::density::{Base, QUADS, Random, Scored, Target};
use crate::flow::{Lane, Point, Quad, Stack, Vector, pack};

/// The step by which g and its log-determinant are differentiated. Single precision allows no less.
const STEP: f64 = 1.0 / 512.0;
/// The lattice of the target's log-densities covers this far each way, with this many nodes a side.
const REACH: f64 = 6.0;
const NODES: usize = 385;
const SPACING: f64 = 2.0 * REACH / (NODES - 1) as f64;

pub struct ReverseKl {
    base: Base,
    target: Target,
    /// The target's log-density at each node, or NaN until it is needed. To evaluate it for every sample would take
    /// many times as long as the rest of a step.
    nodes: Vec<f64>,
    /// r and −∇r for the latest batch.
    losses: [Loss; QUADS],
}

impl ReverseKl {
    pub fn new(base: Base, target: Target) -> Self {
        let losses = [Loss { value: Quad::ZERO, gradient: [Quad::ZERO; 2] }; QUADS];
        Self { base, target: target.simplified(), nodes: vec![f64::NAN; NODES * NODES], losses }
    }

    fn node(&mut self, column: usize, row: usize) -> f64 {
        let node = &mut self.nodes[row * NODES + column];
        if node.is_nan() {
            *node = self.target.log_density([column, row].map(|at| at as f64 * SPACING - REACH).into());
        }
        *node
    }

    /// The log-density and its central differences, between the four nearest nodes. The score of a Gaussian is exact.
    fn scored(&mut self, at: Point) -> Scored {
        let place = at.map(|at| ((at + REACH) / SPACING).clamp(1.0, NODES as f64 - 2.001));
        let [column, row] = [place.x, place.y].map(|place| (place as usize).max(1));
        let (mut log_density, mut score) = (0.0, Vector::zeros());
        for (i, j) in [(column, row), (column + 1, row), (column, row + 1), (column + 1, row + 1)] {
            let share = (1.0 - (place.x - i as f64).abs()) * (1.0 - (place.y - j as f64).abs());
            let rise = Vector::new(
                self.node(i + 1, j) - self.node(i - 1, j),
                self.node(i, j + 1) - self.node(i, j - 1),
            );
            log_density += share * self.node(i, j);
            score += share / (2.0 * SPACING) * rise;
        }
        // Beyond the lattice, the log-density goes on straight.
        Scored { log_density: log_density + score.dot(&(at - place.map(|at| at * SPACING - REACH))), score }
    }
}

impl Objective for ReverseKl {
    fn next_batch(&mut self, stack: &Stack, random: &mut Random, _: f64) -> Batch {
        let starts: Vec<Point> = (0..BATCH).map(|_| self.base.sample(random)).collect();
        let [ends, across, up] = [Vector::zeros(), Vector::x(), Vector::y()].map(|direction| {
            let mut lanes =
                pack::<Quad>(&Vec::from_iter(starts.iter().map(|start| start + STEP * direction)));
            stack.to_target(&mut lanes, stack.duration());
            lanes
        });
        let points = Vec::from_iter(
            (0..BATCH).map(|i| Point::new(ends[i / 4].x.get(i % 4), ends[i / 4].y.get(i % 4))),
        );
        for (quad, z) in pack::<Quad>(&starts).into_iter().enumerate() {
            let target = [0, 1, 2, 3].map(|lane| self.scored(points[4 * quad + lane]));
            let score = [0, 1].map(|axis| Quad::from_fn(|lane| target[lane].score[axis]));
            let end = ends[quad];
            let gradient = [(z.x, across[quad]), (z.y, up[quad])].map(|(z, moved)| {
                let rise =
                    moved.log_det - end.log_det + score[0] * (moved.x - end.x) + score[1] * (moved.y - end.y);
                self.base.neg_log_density_slope(z) + rise * Quad::of(1.0 / STEP)
            });
            let log_target = Quad::from_fn(|lane| target[lane].log_density);
            self.losses[quad] =
                Loss { value: self.base.log_density(z.x, z.y) - end.log_det - log_target, gradient };
        }
        batch_of(&points)
    }

    fn loss(&self, index: usize, _: [Quad; 2]) -> Loss {
        self.losses[index]
    }

    fn log_det_weight(&self) -> f32 {
        0.0
    }

    /// The cost of transport compares a sample of the target with its origin, and there are no such samples here.
    fn adapt(&self, penalties: Penalties) -> Penalties {
        Penalties { transport: 0.0, ..penalties }
    }
}
