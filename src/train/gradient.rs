//! The gradient of a batch's mean loss, and of the [`Penalties`].

use super::penalties::{Penalties, reach};
use super::tape::{BLOCK, LossWeights, Tape, tape_for};
use super::transport::{Transport, base_axes};
use super::{Batch, Loss, Objective, Weights};
use crate::density::{BATCH, QUADS};
use crate::flow::{Jacobian, Quad, Stack, splat};

/// Each sample's share of the batch's mean.
const SHARE: f32 = 1.0 / BATCH as f32;

/// Working space for the gradient of one stack.
pub struct Gradient {
    /// One tape for each layer, except for swaps.
    tapes: Vec<Option<Box<dyn Tape>>>,
    pub by_weight: Weights,
    axes: Jacobian,
}

impl Gradient {
    pub fn new(stack: &Stack) -> Self {
        Self {
            tapes: stack.layers.iter().map(tape_for).collect(),
            by_weight: Weights::of(stack),
            axes: base_axes(stack),
        }
    }

    /// Leaves the gradient in `by_weight`, and returns the mean loss without the penalties.
    pub fn compute(
        &mut self,
        stack: &Stack,
        objective: &dyn Objective,
        batch: &Batch,
        penalties: &Penalties,
    ) -> f32 {
        for (tape, layer) in self.tapes.iter_mut().zip(&stack.layers) {
            if let Some(tape) = tape {
                tape.begin_step(layer, penalties);
            }
        }
        let loss_weights = LossWeights {
            log_det: splat(objective.log_det_weight() * SHARE),
            movement: splat(penalties.movement * SHARE),
            straying: splat(penalties.straying * SHARE),
            reach: splat(reach(batch)),
        };
        let transport = Transport::new(batch, penalties.transport, self.axes);
        let loss: f32 = (0..QUADS / BLOCK)
            .map(|block| self.forward_and_backward(stack, objective, batch, block, loss_weights, &transport))
            .sum();
        let mut writer = self.by_weight.writer();
        for (index, (tape, layer)) in self.tapes.iter_mut().zip(&stack.layers).enumerate() {
            if let Some(tape) = tape.as_mut().filter(|_| writer.takes(index)) {
                tape.write_gradient(layer, &mut writer);
            }
        }
        loss
    }

    /// Carries one block to the base, and its derivatives back. Returns its share of the loss.
    fn forward_and_backward(
        &mut self,
        stack: &Stack,
        objective: &dyn Objective,
        batch: &Batch,
        block: usize,
        loss_weights: LossWeights,
        transport: &Transport,
    ) -> f32 {
        let column = |axis: usize| batch[axis].as_chunks::<BLOCK>().0[block];
        let (mut x, mut y) = (&mut column(0), &mut column(1));
        let (mut loss, mut log_det) = (Quad::ZERO, Quad::ZERO);
        for (tape, layer) in self.tapes.iter_mut().zip(&stack.layers).rev() {
            match tape {
                Some(tape) => tape.forward(layer, [x, y], &mut log_det),
                None => std::mem::swap(&mut x, &mut y),
            }
        }
        // From here on, the columns hold derivatives.
        for index in 0..BLOCK {
            let quad = block * BLOCK + index;
            let Loss { value, gradient } = objective.loss(quad, [x[index], y[index]]);
            loss += value;
            let start = [batch[0][quad], batch[1][quad]];
            x[index] = (gradient[0] + transport.gradient(0, start, x[index])) * splat(SHARE);
            y[index] = (gradient[1] + transport.gradient(1, start, y[index])) * splat(SHARE);
        }
        for tape in &mut self.tapes {
            match tape {
                Some(tape) => tape.backward([x, y], loss_weights),
                None => std::mem::swap(&mut x, &mut y),
            }
        }
        (loss * splat(SHARE) + log_det * loss_weights.log_det).reduce_add()
    }
}
