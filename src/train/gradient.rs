//! The gradient of a batch's mean loss, and of the penalties that keep the picture legible.
//!
//! Each coupling pays (movement/2)·|after − before|² for each sample, and ½·∫(slope·θ′² + bending·θ″²)
//! for each output θ of its conditioner. Each linear layer pays (movement/2)·(a² + b² + shear²).

use super::tape::{BLOCK, Stakes, Tape, tape_for};
use super::{Batch, Loss, Objective, Settings, Weights};
use crate::density::{BATCH, QUADS};
use crate::flow::{Quad, Stack, splat};

const SHARE: f32 = 1.0 / BATCH as f32;

/// Working space for the gradient of one stack.
pub struct Gradient {
    /// One for each layer.
    tapes: Vec<Option<Box<dyn Tape>>>,
    pub by_weight: Weights,
}

impl Gradient {
    pub fn new(stack: &Stack) -> Self {
        Self { tapes: stack.layers.iter().map(tape_for).collect(), by_weight: Weights::of(stack) }
    }

    /// Leaves the gradient in `by_weight`, and returns the mean loss without the penalties.
    pub fn compute(
        &mut self,
        stack: &Stack,
        objective: &dyn Objective,
        batch: &Batch,
        settings: &Settings,
    ) -> f32 {
        for (tape, layer) in self.tapes.iter_mut().zip(&stack.layers) {
            tape.iter_mut().for_each(|tape| tape.open(layer, settings));
        }
        let stakes = Stakes {
            log_det: splat(objective.log_det_weight() * SHARE),
            movement: splat(settings.movement * SHARE),
        };
        let loss: f32 =
            (0..QUADS / BLOCK).map(|block| self.round_trip(stack, objective, batch, block, stakes)).sum();
        let mut filler = self.by_weight.filler();
        for (tape, layer) in self.tapes.iter().zip(&stack.layers) {
            tape.iter().for_each(|tape| tape.close(layer, &mut filler));
        }
        loss
    }

    /// Carries one block to the base, and its derivatives back up. Returns its share of the loss.
    fn round_trip(
        &mut self,
        stack: &Stack,
        objective: &dyn Objective,
        batch: &Batch,
        block: usize,
        stakes: Stakes,
    ) -> f32 {
        let column = |axis: usize| batch[axis].as_chunks::<BLOCK>().0[block];
        let (mut x, mut y) = (&mut column(0), &mut column(1));
        let (mut loss, mut log_det) = (Quad::ZERO, Quad::ZERO);
        for (tape, layer) in self.tapes.iter_mut().zip(&stack.layers).rev() {
            match tape {
                Some(tape) => tape.descend(layer, [x, y], &mut log_det),
                None => std::mem::swap(&mut x, &mut y),
            }
        }
        // From here on, the columns hold derivatives.
        for index in 0..BLOCK {
            let Loss { value, gradient } = objective.loss(block * BLOCK + index, [x[index], y[index]]);
            loss += value;
            x[index] = gradient[0] * splat(SHARE);
            y[index] = gradient[1] * splat(SHARE);
        }
        for tape in &mut self.tapes {
            match tape {
                Some(tape) => tape.ascend([x, y], stakes),
                None => std::mem::swap(&mut x, &mut y),
            }
        }
        (loss * splat(SHARE) + log_det * stakes.log_det).reduce_add()
    }
}
